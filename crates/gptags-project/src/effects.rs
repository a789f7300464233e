//! The project's libraries of effects, as the game would load them.

use crate::{Error, ErrorKind, Workspace};
use gptags_effects::{Library, library};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_scan::{Findings, Syntax, Use};
use std::collections::HashSet;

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

    /// What is wrong with the libraries together, and each use in `files` that needs an effect where there is none.
    pub(crate) fn effect_problems<'a>(&'a self, files: &[(&'a str, &'a Findings)]) -> Vec<(&'a str, Diagnostic)> {
        let needs_effect =
            |found: &&Use| found.is_effect && found.is_certain() && !found.ignored && self.is_built(found);
        let is_concerned = |(path, it): &(&str, &Findings)| {
            gptags_scan::is_library(path) || it.uses.iter().any(|found| needs_effect(&found))
        };
        if !files.iter().any(is_concerned) {
            return Vec::new();
        }
        let texts = self.effect_texts();
        let loaded = self.tags().game.run(self.vocabulary(), || check_libraries(&texts));
        let Ok(Checked { defined, refused, problems }) = loaded else { return Vec::new() };

        let mut found = Vec::new();
        for &(path, findings) in files {
            // A fault that the search has found is told already, and an unknown name may be a mod's.
            let is_clean =
                findings.errors.is_empty() && findings.uses.iter().all(|it| !it.is_certain() || self.is_built(it));
            found.extend(refused.iter().filter(|it| it.0 == path && is_clean).cloned());
            for (_, tag, problem) in problems.iter().filter(|it| it.0 == path) {
                let is_definition = |it: &&Use| !it.in_rule && self.meaning(it) == tag;
                let span = findings.uses.iter().rfind(is_definition).map_or(0..0, |it| it.span.clone());
                found.push((path, problem.clone().at_span(span)));
            }
        }
        // Code can define an effect too, and then names its tag outside any rule. So can a library that does not load.
        let may_define = |path: &str| {
            self.search().kind(path).is_some_and(|kind| matches!(kind.syntax, Syntax::Rust | Syntax::Lua))
                || refused.iter().any(|it| it.0 == path)
        };
        let (all, _) = self.checked_findings(|_| false);
        let in_code = all.iter().filter(|(path, _)| may_define(path)).flat_map(|(_, findings)| &findings.uses);
        let in_code = HashSet::<_>::from_iter(in_code.filter(|it| !it.in_rule).map(|it| self.meaning(it)));
        for &(path, findings) in files {
            let is_missing = |it: &&Use| !defined.contains(self.meaning(it)) && !in_code.contains(self.meaning(it));
            for Use { name, span, .. } in findings.uses.iter().filter(needs_effect).filter(is_missing) {
                let error = Diagnostic::error(Kind::Query, format!("`{name}` is no effect"));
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
    checked.defined.extend(libraries.iter().flat_map(|(_, it)| it.effects()).map(|effect| effect.tag().to_string()));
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
    serde_json::from_str(text).map_err(|error| at(&error.to_string(), error.line(), error.column()))
}
