//! What the page asks about one name.

use crate::refusal::Refusal;
use crate::snapshot::sentence;
use gptags_format::diagnostic::{Diagnostic, Place};
use gptags_project::{Listing, Use, Workspace};
use serde::Serialize;

const MOST_USAGES: usize = 500;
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
    pub fn new(workspace: &Workspace, name: &str) -> Result<Self, Refusal> {
        let tag = workspace.tag(name)?;
        let line = |listing: &Listing| {
            let place = workspace.place(listing);
            Line { path: place.path, line: place.line, text: String::new() }
        };
        Ok(Self {
            id: tag.id().to_string(),
            shipped: tag.facts.shipped,
            old_names: tag.facts.old_names.clone(),
            listings: tag.facts.listings.iter().map(line).collect(),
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
    pub fn of_problem(problem: &Diagnostic) -> Option<Self> {
        Some(Self::at(problem.place.as_ref()?, &problem.message))
    }

    /// The line at a place, or `otherwise` if that is too long to show.
    fn at(place: &Place, otherwise: &str) -> Self {
        let text = place.excerpt.as_ref().map_or(otherwise, |excerpt| &excerpt.line);
        Self { path: place.path.clone(), line: place.line, text: shortened(text.trim()) }
    }
}

/// Cuts a line short, since a file can be one huge line.
pub(crate) fn shortened(line: &str) -> String {
    line.char_indices().nth(MOST_CHARACTERS).map_or_else(|| line.to_owned(), |(end, _)| format!("{}…", &line[..end]))
}

#[derive(Serialize)]
pub(crate) struct Usages {
    usages: Vec<Line>,
    total: usize,
}

impl Usages {
    pub fn new(mut lines: impl Iterator<Item = Line>, most: usize) -> Self {
        let usages: Vec<_> = lines.by_ref().take(most).collect();
        Self { total: usages.len() + lines.count(), usages }
    }

    pub fn of(workspace: &Workspace, tag: &str, family: bool) -> Self {
        let line = |(place, found): (Place, &Use)| Line::at(&place, &found.name);
        let mut lines: Vec<_> = workspace.usages(tag, family).into_iter().map(line).collect();
        lines.dedup();
        Self::new(lines.into_iter(), MOST_USAGES)
    }
}

/// What is wrong with a name that is being typed for a new tag, if anything.
#[derive(Serialize)]
pub(crate) struct NameCheck {
    fault: Option<String>,
    warning: Option<String>,
}

impl NameCheck {
    pub fn new(workspace: &Workspace, name: &str) -> Self {
        match workspace.check_unlisted(name) {
            Ok(()) => Self {
                fault: None,
                warning: workspace.case_clash(name).or_else(|| workspace.mistyped_parent(name)).as_ref().map(sentence),
            },
            Err(error) => Self { fault: Some(error.to_string()), warning: None },
        }
    }
}
