//! Resolves a tag that is listed more than once.

use super::Edit;
use super::open_file::TAGS;
use crate::validate::Effect;
use crate::{Error, ErrorKind, Plan, Workspace};
use std::cell::Cell;
use std::collections::BTreeSet;

impl Workspace {
    /// Keeps a tag's first listing in one file, and drops all its others. Its children, comment and type stay put.
    pub fn keep_one_listing(&self, tag: &str, file: &str) -> Result<Plan, Error> {
        let holders: Vec<&str> = self.tag(tag)?.facts.listings.iter().map(|at| self.files()[at.file].path()).collect();
        let Some(first) = holders.iter().position(|&path| path == file) else {
            let message = format!("`{tag}` is not listed in {file}");
            return Err(Error::new(ErrorKind::NotFound, message, "name a file that lists it"));
        };
        let mut edit = Edit::new(self);
        let others = holders[..first].iter().chain(&holders[first + 1..]);
        for &path in others.collect::<BTreeSet<_>>() {
            let kept = Cell::new(path != file);
            edit.file(path)?.edit(TAGS, |list| list.take(|key| key == tag && kept.replace(true)));
        }
        edit.finish(Effect::KeepsTags)
    }
}
