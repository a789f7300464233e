//! The problems of the tag files themselves.

use crate::hierarchy::{Listing, Node};
use crate::problem::{self, Problem, ProblemKind, Severity};
use crate::project::Project;
use std::collections::HashMap;

impl Project {
    /// All that fails the build, as errors; then as warnings the faults of drafts, duplicates, and names that differ
    /// only by case. In reading order. No source or data file is read.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = self.faults(&self.merged().faults);
        let in_drafts = self.faults(self.files().iter().filter(|file| !file.registered).flat_map(|file| &file.faults));
        problems.extend(in_drafts.into_iter().map(|problem| Problem { severity: Severity::Warning, ..problem }));
        let unlisted = self.found().warnings.iter();
        problems.extend(unlisted.map(|warning| Problem::new(Severity::Warning, ProblemKind::NotSearched, warning, "")));
        self.duplicates(&mut problems);
        self.case_twins(&mut problems);
        problem::sort(&mut problems);
        problems
    }

    fn warning(&self, kind: ProblemKind, node: &Node, at: &Listing, message: String, help: &str) -> Problem {
        let problem = Problem::new(Severity::Warning, kind, message, help);
        problem.at(&self.files()[at.file].text, at.span.clone()).about(&node.name)
    }

    fn duplicates(&self, problems: &mut Vec<Problem>) {
        for node in self.hierarchy().nodes().iter().filter(|node| node.is_duplicate()) {
            let first = &node.listings[0];
            let place = self.files()[first.file].text.place(first.span.clone());
            for again in &node.listings[1..] {
                let message = format!("`{}` is listed again; the first is at {place}", node.name);
                problems.push(self.warning(ProblemKind::Duplicate, node, again, message, "keep one"));
            }
        }
    }

    /// Only siblings are compared: below two parents that differ by case, every pair would be the same slip again.
    fn case_twins(&self, problems: &mut Vec<Problem>) {
        let nodes = self.hierarchy().nodes();
        let listing = |index: usize| nodes[index..].iter().find_map(|node| node.listings.first());
        let mut firsts = HashMap::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            let leaf = gptags_format::name::leaf(&node.name).to_ascii_lowercase();
            let first = *firsts.entry((node.parent, leaf)).or_insert(index);
            if first != index
                && let Some((here, there)) = listing(index).zip(listing(first))
            {
                let place = self.files()[there.file].text.place(there.span.clone());
                let message = format!("`{}` and `{}` ({place}) differ only by case", node.name, nodes[first].name);
                let help = "they are two tags; if one is meant, join them with `cargo gptags mv --merge`";
                problems.push(self.warning(ProblemKind::Case, node, here, message, help));
            }
        }
    }
}
