//! The project's libraries of effects, as the game would load them.

use crate::{Error, ErrorKind, Workspace};
use gptags_effects::{Library, library};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::name;
use gptags_scan::{Findings, Form, Syntax, Use, is_library};
use std::collections::{HashMap, HashSet};

/// How the error for a tag that should be an effect ends.
pub(crate) const IS_NO_EFFECT: &str = "is no effect";

impl Workspace {
    /// Calls `work` while `gptags` has the project's tags, and the library has those of its files of effects that load.
    pub fn as_the_game<R>(&self, work: impl FnOnce() -> R) -> Result<R, Error> {
        // Finding the files may need the registry too, so it cannot happen inside.
        let texts = self.effect_texts();
        let result = self.tags().game.run(self.vocabulary(), || with_libraries(&texts, work));
        result.map_err(|error| Error::new(ErrorKind::Broken, error.to_string(), "repair the tags first"))
    }

    /// Calls `work` while the library has those of the project's files of effects that load with this thread's registry.
    pub fn with_libraries<R>(&self, work: impl FnOnce() -> R) -> R {
        with_libraries(&self.effect_texts(), work)
    }

    /// The file and the line where an effect is defined. Of several, it is the one whose source would win.
    pub fn place_of_effect(&self, name: &str) -> Option<(String, usize)> {
        let quoted = format!("\"{name}\"");
        let is_definition = |before: &str| before.trim_end().trim_end_matches([':', ' ', '"']).ends_with("tag");
        self.effect_texts().into_iter().rev().find_map(|(path, text)| {
            let (at, _) = text.match_indices(&quoted).find(|(at, _)| is_definition(&text[..*at]))?;
            Some((path.to_owned(), text[..at].matches('\n').count() + 1))
        })
    }

    fn effect_texts(&self) -> Vec<(&str, String)> {
        let text = |path| Some((path, self.source_text(path).ok()?.text.as_str().to_owned()));
        self.search().effect_files().filter_map(text).collect()
    }

    /// Refuses a rename that would give two effects one tag.
    pub(crate) fn check_effects_stay_apart(&self, old: &str, new: &str) -> Result<(), Error> {
        let checked = self.tags().get(new).and_then(|_| self.check_libraries());
        let defined = checked.map(|checked| checked.defined).unwrap_or_default();
        let merged = defined.iter().filter_map(|tag| Some((tag, name::renamed(tag, old, new)?)));
        merged.filter(|(_, new)| defined.contains(new)).min().map_or(Ok(()), |(old, new)| {
            let message = format!("`{old}` and `{new}` are both effects, and a tag has only one");
            Err(Error::new(ErrorKind::WouldBreak, message, "first remove one of the two definitions"))
        })
    }

    /// Loads the libraries with their unknown names registered, since those may be a mod's and must not hide other faults.
    fn check_libraries(&self) -> Option<Checked<'_>> {
        let texts = self.effect_texts();
        let uses = texts.iter().filter_map(|(path, _)| self.findings_of(path)).flat_map(|findings| &findings.uses);
        let names = uses.filter(|found| found.is_certain()).map(|found| found.name.as_str());
        let unknown = Vec::from_iter(names.filter(|name| self.vocabulary().resolve(name).is_none()));
        self.tags().game.run_with(self.vocabulary(), &unknown, || check_libraries(&texts)).ok()
    }

    /// Whether a use outside the libraries may define an effect: as the `tag` of a record, or anywhere in code.
    fn may_define(&self, path: &str, found: &Use, is_granted: bool) -> bool {
        let Ok(source) = self.source_text(path) else { return true };
        let before = source.text.as_str().get(..found.span.start).unwrap_or_default();
        let is_sign = |next: char| next.is_whitespace() || "\"':=(".contains(next);
        let before = before.trim_end_matches(is_sign).trim_end_matches("tag!").trim_end_matches("gptags::");
        let follows = |word: &&str| before.trim_end_matches(is_sign).ends_with(word);
        let is_code = self.search().kind(path).is_some_and(|kind| matches!(kind.syntax, Syntax::Rust | Syntax::Lua));
        ["tag", "builder"].iter().any(follows)
            || is_code && !is_granted && !["dispel", "stacks", "remaining", "contains", "get"].iter().any(follows)
    }

    /// What is wrong with the libraries together, and each use in `files` that needs an effect where there is none.
    pub(crate) fn effect_problems<'a>(&'a self, files: &[(&'a str, &'a Findings)]) -> Vec<(&'a str, Diagnostic)> {
        let needs_effect =
            |found: &&Use| found.is_effect && found.is_certain() && !found.ignored && self.is_built(found);
        // A game without effects may have commands of its own that read alike, and a test may bring its own library.
        let has_libraries = self.search().effect_files().next().is_some();
        let has_effects = |path: &str| has_libraries || self.search().kind(path).is_some_and(|kind| kind.has_effects);
        let files = Vec::from_iter(files.iter().filter(|(path, _)| has_effects(path)));
        let is_test = |path: &str| path.split('/').any(|folder| folder == "tests");
        let is_concerned =
            |(path, it): &&(&str, &Findings)| is_library(path) || it.uses.iter().any(|found| needs_effect(&found));
        if !files.iter().any(is_concerned) {
            return Vec::new();
        }
        let Some(Checked { defined, granted, refused, problems }) = self.check_libraries() else { return Vec::new() };

        let (all, _) = self.checked_findings(|_| false);
        let mut elsewhere = HashMap::<&str, Vec<(&str, &Use)>>::new();
        for &(path, findings) in all.iter().filter(|it| !is_library(it.0) || refused.iter().any(|file| file.0 == it.0))
        {
            for found in findings.uses.iter().filter(|found| found.form != Form::Mention) {
                elsewhere.entry(self.meaning(found)).or_default().push((path, found));
            }
        }
        let mut is_effect = HashMap::new();
        let mut is_missing = |found: &&'a Use| {
            let tag = self.meaning(found);
            let mut uses = elsewhere.get(tag).into_iter().flatten().filter(|(_, found)| !found.in_rule);
            let is_defined_elsewhere = || uses.any(|(path, found)| self.may_define(path, found, granted.contains(tag)));
            !defined.contains(tag) && !*is_effect.entry(tag).or_insert_with(is_defined_elsewhere)
        };

        let mut found = Vec::new();
        for &(path, findings) in files {
            // A fault that the search has found is told already, and an unknown name may be a mod's.
            let unknown = findings.uses.iter().filter(|it| self.vocabulary().resolve(&it.name).is_none());
            let is_told = |error: &Diagnostic| {
                !findings.errors.is_empty()
                    || unknown.clone().any(|it| error.message.contains(&format!("`{}`", it.name)))
            };
            found.extend(refused.iter().filter(|it| it.0 == path && !is_told(&it.1)).cloned());
            for (_, tag, problem) in problems.iter().filter(|it| it.0 == path) {
                // An effect with only a tag is a mark, if the game asks for it.
                if !(problem.message.ends_with("only a `tag`") && elsewhere.contains_key(&**tag)) {
                    let is_definition = |it: &&Use| !it.in_rule && self.meaning(it) == tag;
                    let span = findings.uses.iter().rfind(is_definition).map_or(0..0, |it| it.span.clone());
                    found.push((path, problem.clone().about(tag).at_span(span)));
                }
            }
            let needed = findings.uses.iter().filter(|found| needs_effect(found) && !is_test(path));
            for Use { name, span, .. } in needed.filter(&mut is_missing) {
                let error = Diagnostic::error(Kind::Query, format!("`{name}` {IS_NO_EFFECT}"));
                let help = "name an effect's `tag`, or define it in a file called *.effects.json";
                found.push((path, error.help(help).about(name).at_span(span.clone())));
            }
        }
        found
    }
}

fn with_libraries<R>(texts: &[(&str, String)], work: impl FnOnce() -> R) -> R {
    let loaded = texts.iter().filter_map(|(path, text)| Some((path, load(path, text).ok()?)));
    loaded.for_each(|(path, effects)| _ = library::set_source(path, effects));
    let result = work();
    texts.iter().for_each(|(path, _)| _ = library::remove_source(path));
    result
}

#[derive(Default)]
struct Checked<'a> {
    defined: HashSet<String>,
    granted: HashSet<String>,
    /// The files that do not load.
    refused: Vec<(&'a str, Diagnostic)>,
    /// Each with its file, and the name of its effect or range.
    problems: Vec<(String, String, Diagnostic)>,
}

fn check_libraries<'a>(texts: &[(&'a str, String)]) -> Checked<'a> {
    let (mut checked, mut libraries) = (Checked::default(), Vec::new());
    for (path, text) in texts {
        match load(path, text) {
            Ok(library) => libraries.push((*path, library)),
            Err(error) => checked.refused.push((path, error)),
        }
    }
    for effect in libraries.iter().flat_map(|(_, library)| library.effects()) {
        checked.defined.insert(effect.tag().to_string());
        checked.granted.extend(effect.grants().iter().map(ToString::to_string));
    }
    let libraries = Vec::from_iter(libraries.iter().map(|(path, library)| (*path, library)));
    // An `apply` of a tag that is no effect is found in every file alike, with its place.
    for problem in library::check(&libraries).into_iter().filter(|problem| problem.undefined.is_none()) {
        checked.problems.push((
            problem.source,
            problem.tag.to_string(),
            Diagnostic::error(Kind::Field, problem.message),
        ));
    }
    checked
}

fn load(path: &str, text: &str) -> Result<Library, Diagnostic> {
    let at = |message: &str, line: usize, column: usize| {
        let start = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum::<usize>();
        let start = text[start..].char_indices().nth(column.saturating_sub(1)).map_or(start, |(at, _)| start + at);
        let message = message.trim_end_matches(&format!(" at line {line} column {column}")).lines().next();
        Diagnostic::error(Kind::Field, message.unwrap_or_default()).at_span(start..start)
    };
    if path.to_ascii_lowercase().ends_with(".ron") {
        return ron::from_str(text).map_err(|it| at(&it.code.to_string(), it.span.start.line, it.span.start.col));
    }
    // An unknown name would hide a later slip in the syntax.
    let parsed = serde_json::from_str::<serde_json::Value>(text).and_then(|_| serde_json::from_str(text));
    parsed.map_err(|error| at(&error.to_string(), error.line(), error.column()))
}
