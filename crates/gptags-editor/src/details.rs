//! What the page asks about one name.

use crate::edit;
use crate::refusal::Refusal;
use crate::snapshot::sentence;
use gptags_project::{Listing, Problem, Project, Usage};
use serde::Serialize;

const MOST_USAGES: usize = 200;
const MOST_CHARACTERS: usize = 400;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Details {
    /// As text, because a JavaScript number cannot hold 64 bits.
    id: String,
    shipped: bool,
    old_names: Vec<String>,
    listings: Vec<Line>,
}

impl Details {
    pub fn new(project: &Project, name: &str) -> Result<Self, Refusal> {
        let node = project.tag(name)?;
        let line = |listing: &Listing| {
            let place = project.files()[listing.file].text.place(listing.span.clone());
            Line { path: place.path, line: place.line, text: String::new() }
        };
        Ok(Self {
            id: node.id.to_string(),
            shipped: node.shipped,
            old_names: node.old_names.clone(),
            listings: node.listings.iter().map(line).collect(),
        })
    }
}

/// A line of a file.
#[derive(PartialEq, Serialize)]
pub(crate) struct Line {
    path: String,
    line: usize,
    text: String,
}

impl Line {
    pub fn of_problem(problem: &Problem) -> Option<Self> {
        let place = problem.place.as_ref()?;
        let text = problem.excerpt.as_ref().map_or(&problem.message, |excerpt| &excerpt.line);
        Some(Self { path: place.path.clone(), line: place.line, text: shortened(text.trim()) })
    }
}

/// A file can be one huge line.
pub(crate) fn shortened(line: &str) -> String {
    line.char_indices().nth(MOST_CHARACTERS).map_or_else(|| line.to_owned(), |(end, _)| format!("{}…", &line[..end]))
}

#[derive(Serialize)]
pub(crate) struct Usages {
    usages: Vec<Line>,
    total: usize,
}

impl Usages {
    pub fn new(mut lines: impl Iterator<Item = Line>) -> Self {
        let usages: Vec<_> = lines.by_ref().take(MOST_USAGES).collect();
        Self { total: usages.len() + lines.count(), usages }
    }

    pub fn of(found: Vec<Usage>) -> Self {
        let mut lines: Vec<_> = (found.into_iter())
            .map(|Usage { place, excerpt, written, .. }| {
                let text = shortened(excerpt.map_or(written, |excerpt| excerpt.line).trim());
                Line { path: place.path, line: place.line, text }
            })
            .collect();
        lines.dedup();
        Self::new(lines.into_iter())
    }
}

/// The verdict on a name that is being typed for a new tag.
#[derive(Serialize)]
pub(crate) struct Verdict {
    fault: Option<String>,
    warning: Option<String>,
}

impl Verdict {
    pub fn new(project: &Project, name: &str) -> Self {
        match edit::check_new(project, name) {
            Ok(()) => Self { fault: None, warning: project.case_twin(name).as_ref().map(sentence) },
            Err(refusal) => Self { fault: Some(refusal.into_message()), warning: None },
        }
    }
}
