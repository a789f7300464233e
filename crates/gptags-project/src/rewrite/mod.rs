//! Rewrites source and data files after the vocabulary has changed.

mod constants;
mod tag_files;
mod untraced;
mod use_tree;
mod variants;

use crate::workspace::SourceText;
use crate::{Change, Error, ErrorKind, Plan, Replacement, Workspace};
use gptags_format::diagnostic::{Diagnostic, Kind, Severity};
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{name, rule};
use gptags_scan::{Doubt, Form, Quoting, Use};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

/// The replacements in each file, and what could not be replaced.
struct Rewrite<'a> {
    workspace: &'a Workspace,
    after: &'a Vocabulary,
    /// The old name and the new one.
    renaming: Option<(&'a str, &'a str)>,
    replacements: BTreeMap<&'a str, Vec<Replacement>>,
    /// Each with the file that its span is in.
    notes: Vec<(&'a str, Diagnostic)>,
}

/// Adds to `plan` what makes source and data right for the vocabulary `after` it. `renaming` is the old name and the new.
pub(crate) fn extend(
    plan: &mut Plan,
    workspace: &Workspace,
    after: &Vocabulary,
    renaming: Option<(&str, &str)>,
) -> Result<(), Error> {
    let settings_errors = &workspace.search().settings.errors;
    if !settings_errors.is_empty() {
        let message = "the settings in Cargo.toml have an error, so it is not known which files may be changed";
        return Err(Error::new(ErrorKind::Broken, message, "repair them first").with(settings_errors.clone()));
    }
    let mut rewrite = Rewrite { workspace, after, renaming, replacements: BTreeMap::new(), notes: Vec::new() };
    plan.notes.extend(workspace.unsearched());
    if let Some((old, new)) = renaming {
        workspace.check_effects_stay_apart(old, new)?;
        rewrite.names(old, new);
        plan.notes.extend(tag_files::notes(&rewrite, old, new));
        let libraries = workspace.search().libraries.iter().filter(|library| library.vocabulary.find(old).is_some());
        for library in libraries.filter(|library| workspace.file(&library.path).is_err()) {
            let message =
                format!("the library's {} has `{old}` too, and is not one of the project's files", library.path);
            let help = "the library goes on using the old id; rename the tag there with --root";
            plan.notes.push(Diagnostic::warning(Kind::NotRewritten, message).help(help).about(old));
        }
    }
    variants::rewrite(&mut rewrite)?;
    constants::rewrite(&mut rewrite)?;
    plan.changes.extend(rewrite.changes()?);
    plan.notes.extend(workspace.with_places(rewrite.notes));
    Ok(())
}

/// The note for a use that is left as it is.
fn not_rewritten(found: &Use, renamed: &str, why: &str) -> Diagnostic {
    let severity = if found.form == Form::Mention { Severity::Note } else { Severity::Warning };
    let note = Diagnostic::note(Kind::NotRewritten, format!("`{}` was not rewritten: {why}", found.name));
    Diagnostic { severity, ..note.help(format!("if it means the tag, change it to `{renamed}`")).about(&found.name) }
}

impl<'a> Rewrite<'a> {
    /// The index that a tag of today has afterwards, if it still exists.
    fn renamed(&self, tag: &str) -> Option<usize> {
        let renamed = self.renaming.and_then(|(old, new)| name::renamed(tag, old, new));
        self.after.find(renamed.as_deref().unwrap_or(tag))
    }

    /// Turns the replacements into changes. It is refused if a data file would no longer parse, or get a key twice.
    fn changes(&mut self) -> Result<Vec<Change>, Error> {
        let (workspace, mut changes, mut errors) = (self.workspace, Vec::new(), Vec::new());
        let mut files = Vec::from_iter(std::mem::take(&mut self.replacements));
        // A diff shows the Rust files before the data files.
        files.sort_by_key(|(path, _)| workspace.is_data(path));
        for (path, mut replacements) in files {
            let source = workspace.source_text(path)?;
            replacements.retain(|replacement| source.text.as_str()[replacement.span.clone()] != replacement.text);
            // A name in a comment goes with a path or a `use` item that is replaced around it.
            replacements.sort_by_key(|replacement| (replacement.span.start, replacement.span.end));
            replacements.dedup_by(|later, earlier| later.span.start < earlier.span.end);
            if workspace.leads_outside(path) {
                let left = Diagnostic::warning(Kind::NotRewritten, "this was not rewritten")
                    .help("a link leads out of the project to this file");
                self.notes.extend(replacements.into_iter().map(|it| (path, left.clone().at_span(it.span))));
            } else if !replacements.is_empty() {
                errors.extend(workspace.damage(&source, &replacements));
                changes.push(Change::replace(source, replacements));
            }
        }
        refuse_damage("the rename", errors).map(|()| changes)
    }

    fn replace(&mut self, path: &'a str, span: Range<usize>, text: String) {
        self.replacements.entry(path).or_default().push(Replacement { span, text });
    }

    /// Renames what is written as a name. Constants are left to [`constants`], and variants to [`variants`].
    fn names(&mut self, old: &str, new: &str) {
        let workspace = self.workspace;
        let is_concerned = |found: &Use| [old, new].iter().any(|it| name::is_within(workspace.meaning(found), it));
        for (path, findings) in workspace.findings_for(is_concerned) {
            // For each name within the new one: the first use that has it afterwards, until a warning is given.
            let mut firsts = HashMap::<String, Option<&Use>>::new();
            // A save goes on loading, through the redirect.
            if findings.uses.iter().any(|found| found.doubt == Some(Doubt::Saved)) {
                let first = findings.uses.iter().find(|found| name::is_within(workspace.meaning(found), old));
                let note = Diagnostic::note(Kind::NotRewritten, "this file is a save, so it was not rewritten");
                self.notes.extend(first.map(|found| (path, note.about(&found.name).at_span(found.span.clone()))));
                continue;
            }
            for found in &findings.uses {
                let meaning = workspace.meaning(found);
                let renamed = name::renamed(meaning, old, new);
                let after = renamed.as_deref().unwrap_or(meaning);
                if found.is_certain() && found.tag.is_some() && name::is_within(after, new) {
                    let first = firsts.entry(after.to_owned()).or_insert(Some(found));
                    if let Some(other) = first.take_if(|other| other.tag != found.tag) {
                        let message =
                            format!("`{}` and `{}` in this file both become `{after}`", other.name, found.name);
                        let warning = Diagnostic::warning(Kind::SideEffect, message).about(&found.name);
                        let help = "check that no list, table or `match` has the tag twice now";
                        self.notes.push((path, warning.help(help).at_span(found.span.clone())));
                    }
                }
                let is_traced = found.form == Form::Constant && found.is_certain();
                let Some(renamed) = renamed.filter(|renamed| *renamed != found.name && !is_traced) else { continue };
                match self.new_text(path, found, &renamed) {
                    Ok(text) => self.replace(path, found.span.clone(), text),
                    Err(why) => {
                        self.notes.push((path, not_rewritten(found, &renamed, why).at_span(found.span.clone())))
                    }
                }
            }
        }
    }

    /// What to write in place of a use, or why it must stay.
    fn new_text(&self, path: &str, found: &Use, renamed: &str) -> Result<String, &'static str> {
        let library =
            self.workspace.search().library_of(path).filter(|library| self.workspace.file(&library.path).is_err());
        let mut written = String::new();
        let _ = rule::write_name(&mut written, renamed);
        let needs_quotes = written != renamed;
        let is_scalar =
            ["yes", "no", "on", "off", "null", "true", "false"].iter().any(|word| word.eq_ignore_ascii_case(renamed));
        match found.doubt {
            _ if library
                .is_some_and(|library| found.in_library_macro || library.vocabulary.resolve(&found.name).is_some()) =>
            {
                Err("it belongs to a library's own vocabulary")
            }
            _ if found.ignored => Err("its line says to ignore it"),
            _ if found.tag.is_none() => Err("no tag file has it"),
            Some(doubt) => Err(doubt.reason()),
            _ if found.in_query && needs_quotes => found
                .quoting
                .quote()
                .map(|quote| [quote, renamed, quote].concat())
                .ok_or("the new name needs quotes, which cannot stand here"),
            _ if found.quoting == Quoting::Bare && !found.in_query && (needs_quotes || is_scalar) => {
                Err("the new name needs quotes here")
            }
            _ => Ok(renamed.to_owned()),
        }
    }
}

impl Workspace {
    /// Why a data file would no longer load with some replacements.
    pub(crate) fn damage(&self, source: &SourceText, replacements: &[Replacement]) -> Vec<Diagnostic> {
        let Some(kind) = self.search().kind(source.text.path()).filter(|kind| kind.is_data) else { return Vec::new() };
        let found = gptags_scan::check_rewrite(kind.syntax, source.text.as_str(), replacements);
        found.into_iter().map(|error| error.clone().at(&source.text, error.span)).collect()
    }
}

/// Refuses an edit, called `what`, if it has any [damage](Workspace::damage).
pub(crate) fn refuse_damage(what: &str, errors: Vec<Diagnostic>) -> Result<(), Error> {
    let Some(path) = errors.first().and_then(Diagnostic::path) else { return Ok(()) };
    Err(Error::new(ErrorKind::WouldBreak, format!("{what} would damage {path}"), "").with(errors))
}
