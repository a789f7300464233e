//! Keeps what the check of a plan has worked out, so that writing that plan need not parse and join the files again.

use super::{LOCK, Search, Workspace, holds_tags};
use crate::{Change, Plan, Tags};
use gptags_format::file::TagFile;
use gptags_format::lock::Lock;
use std::path::Path;
use std::sync::PoisonError;

/// The state that some changes lead to. It is held by the [`Tags`] that it starts from, and so goes when those do.
#[derive(Debug)]
pub(crate) struct Foreseen {
    /// Those of the tag files and the lock.
    changes: Vec<Change>,
    written: Vec<TagFile>,
    tags: Tags,
}

fn tag_changes(plan: &Plan) -> impl Iterator<Item = &Change> {
    plan.changes.iter().filter(|change| holds_tags(&change.path))
}

impl Workspace {
    /// Remembers the tag files that a plan writes and the tags after it, in place of the last plan's.
    pub(crate) fn foresee(&self, plan: &Plan, written: Vec<TagFile>, tags: Tags) {
        let foreseen = Foreseen { changes: tag_changes(plan).cloned().collect(), written, tags };
        *self.tags().foreseen.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(foreseen));
    }

    /// Moves to the state after a plan, if that is the one remembered. The files must still be read afterwards: that
    /// then finds nothing new, unless something else has changed them.
    pub(crate) fn advance(&mut self, plan: &Plan) {
        let foreseen = self.tags.get_mut().and_then(|tags| tags.foreseen.get_mut().ok()?.take());
        let Some(foreseen) = foreseen.filter(|it| it.changes.iter().eq(tag_changes(plan))) else { return };
        let Foreseen { changes, written, tags } = *foreseen;
        for Change { path, after, .. } in changes {
            self.files.retain(|file| file.path() != path);
            if path == LOCK {
                self.lock = after.as_deref().map(Lock::parse);
            }
            self.bytes.remove(&path);
            self.bytes.extend(after.map(|bytes| (path, bytes)));
        }
        self.files.extend(written);
        self.files.sort_by(|a, b| Path::new(a.path()).cmp(Path::new(b.path())));
        self.tags = tags.into();
        self.search.get_mut().into_iter().for_each(Search::forget_findings);
    }
}
