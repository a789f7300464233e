//! Rewrites source and data files after the vocabulary has changed.

mod constants;
mod use_tree;

use crate::{Change, Error, Plan, Replacement, Workspace};
use gptags_format::diagnostic::{Diagnostic, Kind, Severity};
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{name, rule};
use gptags_scan::{Form, Quoting, Use};
use std::collections::BTreeMap;
use std::ops::Range;

/// The replacements in each file, and what could not be replaced.
struct Rewrite<'a> {
    workspace: &'a Workspace,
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
    let mut rewrite = Rewrite { workspace, replacements: BTreeMap::new(), notes: Vec::new() };
    plan.notes.extend(workspace.unsearched());
    if let Some((old, new)) = renaming {
        rewrite.names(old, new);
        let libraries = workspace.search().libraries.iter().filter(|library| library.vocabulary.find(old).is_some());
        for library in libraries.filter(|library| workspace.file(&library.path).is_err()) {
            let message =
                format!("the library's {} has `{old}` too, and is not one of the project's files", library.path);
            let help = "the library goes on using the old id; rename the tag there with --root";
            plan.notes.push(Diagnostic::warning(Kind::NotRewritten, message).help(help).about(old));
        }
    }
    constants::rewrite(&mut rewrite, after, renaming)?;
    let mut files = Vec::from_iter(rewrite.replacements);
    // A diff shows the Rust files before the data files.
    files.sort_by_key(|(path, _)| workspace.search().program.find(path).is_none());
    for (path, mut replacements) in files {
        let source = workspace.source_text(path)?;
        replacements.retain(|replacement| source.text.as_str()[replacement.span.clone()] != replacement.text);
        if workspace.leads_outside(path) {
            let left = Diagnostic::warning(Kind::NotRewritten, "this was not rewritten")
                .help("a link leads out of the project to this file");
            rewrite.notes.extend(replacements.into_iter().map(|it| (path, left.clone().at_span(it.span))));
        } else if !replacements.is_empty() {
            plan.changes.push(Change::replace(source, replacements));
        }
    }
    plan.notes.extend(workspace.with_places(rewrite.notes));
    Ok(())
}

impl<'a> Rewrite<'a> {
    fn replace(&mut self, path: &'a str, span: Range<usize>, text: String) {
        self.replacements.entry(path).or_default().push(Replacement { span, text });
    }

    fn note(&mut self, path: &'a str, found: &Use, note: Diagnostic) {
        self.notes.push((path, note.at_span(found.span.clone()).about(&found.name)));
    }

    /// Renames what is written as a name. Constants are left to [`constants`].
    fn names(&mut self, old: &str, new: &str) {
        let workspace = self.workspace;
        for (path, found) in workspace.uses().filter(|(_, found)| !(found.form == Form::Constant && found.certain)) {
            let renamed = name::renamed(workspace.meaning(found), old, new);
            let Some(renamed) = renamed.filter(|renamed| *renamed != found.name) else { continue };
            match self.new_text(path, found, &renamed) {
                Ok(text) => self.replace(path, found.span.clone(), text),
                Err(why) => {
                    let severity = if found.form == Form::Mention { Severity::Note } else { Severity::Warning };
                    let left =
                        Diagnostic::note(Kind::NotRewritten, format!("`{}` was not rewritten: {why}", found.name))
                            .help(format!("if it means the tag, change it to `{renamed}`"));
                    self.note(path, found, Diagnostic { severity, ..left });
                }
            }
        }
        let is_new =
            |found: &&Use| found.certain && found.tag.is_some() && found.name == new && workspace.meaning(found) == new;
        for (path, findings) in workspace.findings() {
            if let Some(found) = findings.uses.iter().find(is_new).filter(|_| self.replacements.contains_key(path)) {
                let help = "check that no map or `match` in it has the name twice now";
                self.note(path, found, Diagnostic::warning(Kind::SideEffect, "this file used both tags").help(help));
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
        match found.form {
            _ if library
                .is_some_and(|library| found.in_library_macro || library.vocabulary.resolve(&found.name).is_some()) =>
            {
                Err("it belongs to a library's own vocabulary")
            }
            _ if found.ignored => Err("its line says to ignore it"),
            _ if found.tag.is_none() => Err("no tag file has it"),
            Form::Mention if !found.certain => Err("it is only mentioned here"),
            Form::Constant => Err("this path cannot be traced to gptags"),
            _ if !found.certain => Err("it may be an ordinary word"),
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
