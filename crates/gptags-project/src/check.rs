//! The check of a whole project: its tag files, and what its source and data files name.

use crate::{Workspace, has_errors};
use gptags_format::diagnostic::{self, Diagnostic, Kind, Severity};
use gptags_format::{name, suggest};
use gptags_scan::{Form, Use};
use std::collections::HashSet;
use std::sync::PoisonError;

/// A suggestion compares with every tag, so only this many unknown names get one.
const SUGGESTIONS: usize = 50;

impl Workspace {
    /// The [`problems`](Self::problems) of the tag files and the [`source_problems`](Self::source_problems), in reading
    /// order.
    pub fn check(&self, allowed: &[String]) -> Vec<Diagnostic> {
        let libraries = &self.search().libraries;
        let mut problems = self.problems().to_vec();
        // A library's file may be a draft or outside the project, but its errors still stop the compiler.
        for library in libraries.iter().filter(|library| !self.file(&library.path).is_ok_and(|file| file.registered)) {
            problems.retain(|problem| !library.errors.iter().any(|error| problem.place == error.place));
            problems.extend_from_slice(&library.errors);
        }
        problems.extend(self.source_problems(allowed));
        diagnostic::sort(&mut problems);
        problems
    }

    /// The unknown and old names in source and data files, and the files that could not be searched.
    ///
    /// `allowed` are families that the game makes at run time, or that are no tags at all: strings may name them.
    pub fn source_problems(&self, allowed: &[String]) -> Vec<Diagnostic> {
        let mut problems = self.unsearched();
        // The tags of a file that cannot be read would all seem unknown.
        if self.tags().errors.iter().any(|error| error.kind.hides_tags()) {
            return problems;
        }
        let rust_files = self.search().program.files.iter();
        let registered = rust_files.flat_map(|file| &file.outline.registered).collect();
        let mut checker = Checker { workspace: self, allowed, registered, suggested: HashSet::new() };
        let mut unplaced = Vec::new();
        for (path, findings) in self.findings() {
            unplaced.extend(findings.errors.iter().map(|error| (path, error.clone())));
            for found in &findings.uses {
                let problem = checker.problem(path, found);
                unplaced.extend(problem.map(|problem| (path, problem.at_span(found.span.clone()).about(&found.name))));
            }
        }
        problems.extend(self.with_places(unplaced));
        problems
    }
}

struct Checker<'a> {
    workspace: &'a Workspace,
    allowed: &'a [String],
    /// The names that the source registers at run time.
    registered: Vec<&'a String>,
    /// The unknown names that got a suggestion.
    suggested: HashSet<&'a str>,
}

impl<'a> Checker<'a> {
    fn problem(&mut self, path: &str, found: &'a Use) -> Option<Diagnostic> {
        let (workspace, name) = (self.workspace, found.name.as_str());
        let tag = found.tag.map(|index| workspace.tags().at(index)).filter(|tag| tag.name == name);
        let is_built = !found.in_library_macro && tag.is_some_and(|tag| tag.facts.registered);
        if is_built || !found.certain || matches!(found.form, Form::Mention | Form::Constant) {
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
            (None, None) => (format!("unknown tag `{name}`"), self.advice(found)),
        };
        // A plain Rust string is often wrong on purpose, in a test, or is only hashed.
        let is_rust_string = found.form != Form::Macro && workspace.search().program.find(path).is_some();
        let severity = if is_rust_string { Severity::Warning } else { Severity::Error };
        Some(Diagnostic { severity, ..Diagnostic::error(Kind::UnknownTag, message).help(help) })
    }

    /// Whether a string may have this name, although the build has no such tag.
    fn is_allowed(&self, found: &Use, is_old: bool) -> bool {
        let name = found.name.as_str();
        let exists_at_run_time = || {
            self.workspace.search().libraries.iter().any(|library| library.vocabulary.resolve(name).is_some())
                || self.registered.iter().any(|made| name::is_within(made, name))
        };
        found.ignored
            || self.allowed.iter().any(|family| name::is_within(name, family))
            || (!is_old && exists_at_run_time())
    }

    fn advice(&mut self, found: &'a Use) -> String {
        let (tags, name) = (self.workspace.tags(), found.name.as_str());
        if self.suggested.len() < SUGGESTIONS || self.suggested.contains(name) {
            self.suggested.insert(name);
            let mut known = tags.suggestions.lock().unwrap_or_else(PoisonError::into_inner);
            let nearest = known.entry(name.to_owned()).or_insert_with(|| suggest::advice(name, tags.built.names(), ""));
            if !nearest.is_empty() {
                return nearest.clone();
            }
        }
        match found.form {
            Form::Macro => format!("add it with `cargo gptags add {name}`"),
            _ => format!("add it with `cargo gptags add {name}`; if it is no tag, check with `--allow {name}`"),
        }
    }
}
