//! Rewrites source and data files after the vocabulary has changed.

mod constants;
mod use_tree;

use crate::plan::{Change, Plan};
use crate::problem::{self, Problem, ProblemKind, Severity};
use crate::project::Project;
use crate::scan::literal::Quoting;
use crate::scan::{Form, Hit, Usages};
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{name, query};
use std::collections::BTreeMap;
use std::ops::Range;

/// The replacements in each source, and what could not be replaced.
pub(crate) struct Rewrite<'a> {
    project: &'a Project,
    usages: &'a Usages,
    /// The old name and the new, if the change is a rename.
    renaming: Option<(&'a str, &'a str)>,
    patches: BTreeMap<usize, Vec<(Range<usize>, String)>>,
    notes: Vec<Problem>,
}

impl<'a> Rewrite<'a> {
    /// Adds to `plan` what makes the source right for the vocabulary `after` it. Constants can change their names
    /// without any rename, when a sibling with the same spelling in Rust comes or goes.
    pub fn extend(
        plan: &mut Plan,
        project: &'a Project,
        usages: &'a Usages,
        after: &Vocabulary,
        renaming: Option<(&'a str, &'a str)>,
    ) {
        let mut rewrite = Self { project, usages, renaming, patches: BTreeMap::new(), notes: usages.unread.clone() };
        if let Some((old, new)) = renaming {
            rewrite.names(old, new);
        }
        constants::rewrite(&mut rewrite, after);
        let root = project.root().canonicalize().unwrap_or_default();
        for (file, mut patches) in rewrite.patches {
            let source = &usages.sources[file];
            let (path, text) = (source.text.path(), source.text.as_str());
            patches.sort_by_key(|(span, _)| span.start);
            if crate::apply::inside(&root, path).is_err() {
                let left = Problem::new(
                    Severity::Warning,
                    ProblemKind::NotRewritten,
                    "this was not rewritten",
                    "a link leads out of the project to this file",
                );
                rewrite.notes.extend(patches.into_iter().map(|(span, _)| left.clone().at(&source.text, span)));
                continue;
            }
            let (mut out, mut done) = (String::with_capacity(text.len()), 0);
            for (span, replacement) in patches {
                out.extend([&text[done..span.start], &replacement]);
                done = span.end;
            }
            let after = Some(source.encode(&(out + &text[done..])));
            plan.changes.push(Change { path: path.to_owned(), before: Some(source.bytes.clone()), after });
        }
        problem::sort(&mut rewrite.notes);
        plan.notes.extend(rewrite.notes);
    }

    fn patch(&mut self, file: usize, span: Range<usize>, replacement: String) {
        if self.usages.sources[file].text.as_str()[span.clone()] != replacement {
            self.patches.entry(file).or_default().push((span, replacement));
        }
    }

    fn names(&mut self, old: &str, new: &str) {
        let usages = self.usages;
        for (file, hit, tag) in usages.all().filter(|(_, hit, _)| !(hit.form == Form::Constant && hit.certain)) {
            let Some(renamed) =
                name::renamed(tag.unwrap_or(&hit.name), old, new).filter(|renamed| *renamed != hit.name)
            else {
                continue;
            };
            match self.replacement(file, hit, tag, &renamed) {
                Ok(replacement) => self.patch(file, hit.span.clone(), replacement),
                Err(why) => {
                    let severity = if hit.form == Form::Mention { Severity::Note } else { Severity::Warning };
                    let message = format!("`{}` was not rewritten: {why}", hit.name);
                    let left = Problem::new(
                        severity,
                        ProblemKind::NotRewritten,
                        message,
                        format!("if it means the tag, change it to `{renamed}`"),
                    );
                    self.notes.push(usages.problem(file, hit, left));
                }
            }
        }
        let has_both = |(file, hit, tag): &(usize, &Hit, Option<&str>)| {
            hit.certain && *tag == Some(new) && self.patches.contains_key(file) && hit.name == new
        };
        let mut both: Vec<_> = usages.all().filter(has_both).collect();
        both.dedup_by_key(|(file, ..)| *file);
        for (file, hit, _) in both {
            let help = "check that no map or `match` in it has the name twice now";
            let twice = Problem::new(Severity::Warning, ProblemKind::SideEffect, "this file used both tags", help);
            self.notes.push(usages.problem(file, hit, twice));
        }
        for library in usages.code.libraries.iter().filter(|library| library.merged.vocabulary.find(old).is_some()) {
            if self.project.file(&library.path).is_err() {
                let message =
                    format!("the library's {} has `{old}` too, and is not one of the project's files", library.path);
                let help = "the library goes on using the old id; rename the tag there with --root";
                self.notes.push(Problem::new(Severity::Warning, ProblemKind::NotRewritten, message, help).about(old));
            }
        }
    }

    fn replacement(&self, file: usize, hit: &Hit, tag: Option<&str>, renamed: &str) -> Result<String, &'static str> {
        let library = self.usages.code.library(file).filter(|library| self.project.file(&library.path).is_err());
        let mut written = String::new();
        let _ = query::write_name(&mut written, renamed);
        let needs_quotes = written != renamed;
        let is_scalar =
            ["yes", "no", "on", "off", "null", "true", "false"].iter().any(|word| word.eq_ignore_ascii_case(renamed));
        match hit.form {
            _ if library.is_some_and(|library| hit.local || library.merged.resolve(&hit.name).is_some()) => {
                Err("it belongs to a library's own vocabulary")
            }
            _ if self.usages.is_excused(file, hit) => Err("its line says to ignore it"),
            _ if tag.is_none() => Err("no tag file has it"),
            Form::Mention if !hit.certain => Err("it is only mentioned here"),
            Form::Constant => Err("this path cannot be traced to gptags"),
            _ if !hit.certain => Err("it may be an ordinary word"),
            _ if hit.in_query && needs_quotes => hit
                .quoting
                .quote()
                .map(|quote| [quote, renamed, quote].concat())
                .ok_or("the new name needs quotes, which cannot stand here"),
            _ if hit.quoting == Quoting::Bare && !hit.in_query && (needs_quotes || is_scalar) => {
                Err("the new name needs quotes here")
            }
            _ => Ok(renamed.to_owned()),
        }
    }
}
