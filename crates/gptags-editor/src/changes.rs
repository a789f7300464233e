//! What has changed in the tags since the last commit, as the page lists it.

use gptags_project::Uncommitted;
use serde::Serialize;
use std::collections::BTreeSet;

const MOST_LISTED: usize = 500;

#[derive(Serialize)]
pub(crate) struct Changes {
    total: usize,
    listed: Vec<Change>,
    /// Every tag of today that has changed.
    tags: BTreeSet<String>,
}

#[derive(Serialize)]
struct Change {
    text: String,
    /// Today's name of the tag that it is about.
    tag: Option<String>,
}

impl From<Uncommitted> for Changes {
    fn from(Uncommitted { changes, tags, .. }: Uncommitted) -> Self {
        let total = changes.len();
        let listed = changes.into_iter().take(MOST_LISTED).map(|(text, tag)| Change { text, tag }).collect();
        Self { total, listed, tags }
    }
}
