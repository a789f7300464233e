//! The check of a whole project: its tag files, and what its source and data files name.

use crate::problem::{self, Problem, ProblemKind, Severity};
use crate::project::Project;
use crate::scan::source::Syntax;
use crate::scan::{Form, Hit, Usages};
use gptags_format::fault::Kind;
use gptags_format::{name, suggest};
use std::collections::HashMap;

/// Suggestions scan every name, so only this many unknown names get them.
const SUGGESTIONS: usize = 50;

impl Project {
    /// The [`problems`](Self::problems), and the unknown and old names in source and data files, in reading order.
    ///
    /// `allowed` are families that the game makes at run time, or that are no tags at all: text may name them.
    pub fn check(&self, usages: &Usages, allowed: &[String]) -> Vec<Problem> {
        let mut problems = self.problems();
        problems.extend(usages.unread.iter().cloned());
        for library in
            usages.code.libraries.iter().filter(|library| !self.file(&library.path).is_ok_and(|file| file.registered))
        {
            let faults = library.merged.faults.iter();
            problems.retain(|problem| !faults.clone().any(|fault| problem.place.as_ref() == Some(&fault.place)));
            problems.extend(self.faults(faults));
        }
        // The tags of a file that cannot be read would all seem unknown.
        let unread = |kind| matches!(kind, Kind::Unreadable | Kind::Syntax | Kind::Field | Kind::Limit);
        if !self.merged().faults.iter().any(|fault| unread(fault.kind)) {
            problems.extend(usages.faults.iter().cloned());
            let mut judge = Judge {
                project: self,
                usages,
                allowed,
                advice: HashMap::new(),
                registered: usages.code.registered(&usages.sources),
            };
            let is_live = |hit: &Hit| !hit.local && self.hierarchy().get(&hit.name).is_some_and(|node| node.registered);
            let hits = usages.all().filter(|(_, hit, _)| {
                hit.certain && !matches!(hit.form, Form::Mention | Form::Constant) && !is_live(hit)
            });
            problems.extend(hits.filter_map(|(file, hit, _)| Some(usages.problem(file, hit, judge.hit(file, hit)?))));
        }
        problem::sort(&mut problems);
        problems
    }
}

struct Judge<'a> {
    project: &'a Project,
    usages: &'a Usages,
    allowed: &'a [String],
    registered: Vec<String>,
    advice: HashMap<&'a str, String>,
}

impl<'a> Judge<'a> {
    fn hit(&mut self, file: usize, hit: &'a Hit) -> Option<Problem> {
        let (tag, source) = (hit.name.as_str(), &self.usages.sources[file]);
        let library = self.usages.code.library(file).filter(|_| hit.local);
        let merged = library.map_or(self.project.merged(), |library| &library.merged);
        let today = merged.resolve(tag).map(|index| merged.vocabulary.name(index));
        if today == Some(tag) || (hit.form != Form::Macro && self.is_excused(file, hit, today.is_some())) {
            return None;
        }
        if let Some(today) = today {
            let message = format!("`{tag}` was renamed to `{today}`");
            return Some(Problem::new(Severity::Warning, ProblemKind::OldName, message, "write the new name"));
        }
        let draft = self.project.hierarchy().get(tag).map(|node| self.project.files()[node.files[0]].path());
        let (message, help) = match (library, draft) {
            (Some(library), _) if !library.merged.faults.is_empty() => return None,
            (Some(library), _) => {
                let help = suggest::advice(tag, merged.vocabulary.names(), "add it there");
                (format!("`{tag}` is not in this library's {}", library.path), help)
            }
            (None, Some(draft)) => {
                (format!("`{tag}` is only in the draft {draft}"), "set \"registered\": true there".to_owned())
            }
            (None, None) => (format!("unknown tag `{tag}`"), self.advice(hit)),
        };
        // A string in Rust is as often a test's wrong name on purpose, or one that is only hashed.
        let severity =
            if source.syntax == Syntax::Rust && hit.form != Form::Macro { Severity::Warning } else { Severity::Error };
        Some(Problem::new(severity, ProblemKind::UnknownTag, message, help))
    }

    fn is_excused(&self, file: usize, hit: &Hit, is_old: bool) -> bool {
        let tag = hit.name.as_str();
        let in_library = || self.usages.code.libraries.iter().any(|library| library.merged.resolve(tag).is_some());
        self.allowed.iter().any(|family| name::is_within(tag, family))
            || (!is_old && (in_library() || self.registered.iter().any(|made| name::is_within(made, tag))))
            || self.usages.is_excused(file, hit)
    }

    fn advice(&mut self, hit: &'a Hit) -> String {
        if self.advice.len() < SUGGESTIONS {
            let names = self.project.merged().vocabulary.names();
            self.advice.entry(&hit.name).or_insert_with(|| suggest::advice(&hit.name, names, ""));
        }
        match self.advice.get(hit.name.as_str()).filter(|advice| !advice.is_empty()) {
            Some(advice) => advice.clone(),
            None if hit.form == Form::Macro => format!("add it with `cargo gptags add {}`", hit.name),
            None => format!("add it with `cargo gptags add {0}`; if it is no tag, check with `--allow {0}`", hit.name),
        }
    }
}
