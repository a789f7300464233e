//! The check of a whole project: its tag files, and what its source and data files name.

use crate::{Workspace, has_errors};
use gptags_format::diagnostic::{self, Diagnostic, Kind, Severity};
use gptags_format::{name, suggest};
use gptags_scan::{Findings, Form, Use};
use std::collections::HashSet;
use std::sync::PoisonError;

/// A suggestion compares with every tag, so only this many unknown names get one.
const SUGGESTIONS: usize = 50;

impl Workspace {
    /// The [`problems`](Self::problems) of the tag files and the [`source_problems`](Self::source_problems), in reading
    /// order.
    pub fn check(&self, allowed: &[String]) -> Vec<Diagnostic> {
        let mut problems = self.problems_with_libraries();
        problems.extend(self.source_problems(allowed));
        diagnostic::sort(&mut problems);
        problems
    }

    fn problems_with_libraries(&self) -> Vec<Diagnostic> {
        let libraries = &self.search().libraries;
        let mut problems = self.problems().to_vec();
        // A library's file may be a draft or outside the project, but its errors still stop the compiler.
        for library in libraries.iter().filter(|library| !self.file(&library.path).is_ok_and(|file| file.registered)) {
            problems.retain(|problem| !library.errors.iter().any(|error| problem.place == error.place));
            problems.extend_from_slice(&library.errors);
        }
        problems
    }

    /// What is wrong in Rust and data files and in the settings, and the files that could not be searched.
    ///
    /// `allowed` are families that the game makes at run time, or that are no tags at all: strings may name them. Those
    /// of the setting `allow` count too.
    pub fn source_problems(&self, allowed: &[String]) -> Vec<Diagnostic> {
        let (findings, mut problems) = self.checked_findings(|found| !self.is_built(found));
        problems.extend(self.problems_in(findings, allowed));
        problems
    }

    /// What [`check`](Self::check) says of the file at a path from the root, without checking the others.
    pub fn file_problems(&self, path: &str) -> Vec<Diagnostic> {
        let mut problems = self.problems_with_libraries();
        problems.extend_from_slice(&self.search().settings.errors);
        problems.retain(|problem| problem.path() == Some(path));
        problems.extend(self.problems_in(self.findings_of(path).map(|findings| (path, findings)), &[]));
        diagnostic::sort(&mut problems);
        problems
    }

    /// Whether a use has today's name of a tag that the build bakes.
    pub(crate) fn is_built(&self, found: &Use) -> bool {
        found.tag.map(|index| self.tags().at(index)).is_some_and(|tag| tag.name == found.name && tag.facts.registered)
    }

    fn problems_in<'a>(
        &'a self,
        files: impl IntoIterator<Item = (&'a str, &'a Findings)>,
        allowed: &'a [String],
    ) -> Vec<Diagnostic> {
        // The tags of a file that cannot be read would all seem unknown.
        if self.tags().errors.iter().any(|error| error.kind.hides_tags()) {
            return Vec::new();
        }
        let rust_files = self.search().program.files.iter();
        let mut checker = Checker {
            workspace: self,
            allowed: allowed.iter().chain(&self.search().settings.allow).map(String::as_str).collect(),
            registered: rust_files.flat_map(|file| &file.outline.registered).flat_map(|it| name::lineage(it)).collect(),
            suggested: HashSet::new(),
        };
        let files = Vec::from_iter(files);
        let mut unplaced = self.effect_problems(&files);
        unplaced.retain(|(_, problem)| !problem.tag.as_ref().is_some_and(|name| checker.allows(name)));
        for (path, findings) in files {
            let errors = findings.errors.iter().filter(|it| !it.tag.as_ref().is_some_and(|name| checker.allows(name)));
            unplaced.extend(errors.map(|error| (path, error.clone())));
            for found in &findings.uses {
                let problem = checker.problem(path, found);
                unplaced.extend(problem.map(|problem| (path, problem.at_span(found.span.clone()).about(&found.name))));
            }
        }
        self.with_places(unplaced)
    }
}

struct Checker<'a> {
    workspace: &'a Workspace,
    allowed: HashSet<&'a str>,
    /// The names that the source registers at run time, and their parents.
    registered: HashSet<&'a str>,
    /// The unknown names that got a suggestion.
    suggested: HashSet<&'a str>,
}

impl<'a> Checker<'a> {
    fn problem(&mut self, path: &str, found: &'a Use) -> Option<Diagnostic> {
        let (workspace, name) = (self.workspace, found.name.as_str());
        let is_built = !found.in_library_macro && workspace.is_built(found);
        if is_built || !found.is_certain() || matches!(found.form, Form::Mention | Form::Constant) {
            return None;
        }
        let library = workspace.search().library_of(path).filter(|_| found.in_library_macro);
        let vocabulary = library.map_or(workspace.vocabulary(), |library| &library.vocabulary);
        let today = vocabulary.resolve(name).map(|index| vocabulary.name(index));
        if today == Some(name) || (found.form != Form::Macro && self.is_allowed(found, today.is_some())) {
            return None;
        }
        if let Some(today) = today {
            let message = format!("`{name}` was renamed to `{today}`");
            return Some(Diagnostic::warning(Kind::OldName, message).help("write the new name"));
        }
        let tag = found.tag.map(|index| workspace.tags().at(index)).filter(|tag| tag.name == name);
        let (message, help) = match (library, tag) {
            (Some(library), _) if has_errors(&library.errors) => return None,
            (Some(library), _) => {
                let help = suggest::advice(name, vocabulary.names(), "add it there");
                (format!("`{name}` is not in this library's {}", library.path), help)
            }
            (None, Some(tag)) => {
                let draft = workspace.files()[tag.facts.files[0]].path();
                (format!("`{name}` is only in the draft {draft}"), "set \"registered\": true there".to_owned())
            }
            (None, None) => (format!("unknown tag `{name}`"), self.advice(path, found)),
        };
        // A plain Rust string is often wrong on purpose, in a test, or is only hashed.
        let is_rust_string = found.form != Form::Macro && workspace.search().program.find(path).is_some();
        let severity = if is_rust_string { Severity::Warning } else { Severity::Error };
        Some(Diagnostic { severity, ..Diagnostic::error(Kind::UnknownTag, message).help(help) })
    }

    fn allows(&self, name: &str) -> bool {
        name::lineage(name).any(|family| self.allowed.contains(family))
    }

    /// Whether a string may have this name, although the build has no such tag.
    fn is_allowed(&self, found: &Use, is_old: bool) -> bool {
        let name = found.name.as_str();
        let exists_at_run_time = || {
            self.workspace.search().libraries.iter().any(|library| library.vocabulary.resolve(name).is_some())
                || self.registered.contains(name)
        };
        found.ignored || self.allows(name) || (!is_old && exists_at_run_time())
    }

    fn advice(&mut self, path: &str, found: &'a Use) -> String {
        let nearest = self.nearest(found);
        let first = nearest.clone().unwrap_or_else(|| format!("add it with `cargo gptags add {}`", found.name));
        let (then, table) = (if nearest.is_some() { " If" } else { "; if" }, "[package.metadata.gptags] in Cargo.toml");
        match found.form {
            Form::Macro => first,
            _ if self.workspace.is_data(path) => {
                format!("{first}{then} it is no tag, put it in `allow`, or its file in `exclude`, under {table}")
            }
            _ if nearest.is_some() => first,
            _ => format!("{first}{then} it is no tag, put it in `allow` under {table}"),
        }
    }

    /// "did you mean ..?", if a tag is near.
    fn nearest(&mut self, found: &'a Use) -> Option<String> {
        let (tags, name) = (self.workspace.tags(), found.name.as_str());
        if self.suggested.len() == SUGGESTIONS && !self.suggested.contains(name) {
            return None;
        }
        self.suggested.insert(name);
        let mut known = tags.suggestions.lock().unwrap_or_else(PoisonError::into_inner);
        let nearest = known.entry(name.to_owned()).or_insert_with(|| suggest::advice(name, tags.built.names(), ""));
        Some(nearest.clone()).filter(|nearest| !nearest.is_empty())
    }
}
