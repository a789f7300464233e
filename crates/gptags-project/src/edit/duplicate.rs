//! Resolves a tag that is listed more than once.

use super::Edit;
use super::open_file::TAGS;
use crate::validate::Effect;
use crate::{Error, ErrorKind, Plan, Workspace};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashSet};

impl Workspace {
    /// Keeps a tag's first listing in one file, and drops all its others. Its children stay where they are.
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
        edit.carry_facts(Some(file))?;
        edit.finish(Effect::RemovesTags)
    }

    /// Resolves all duplicates between two files: `other` loses each tag that `keep` lists. If the two are the same
    /// file, it loses its repeats.
    pub fn keep_listings_in(&self, keep: &str, other: &str) -> Result<Plan, Error> {
        self.check_valid(self.file(keep)?)?;
        let kept = self.file(keep)?.tags.iter().filter(|_| keep != other).map(|tag| tag.value.clone());
        let seen = RefCell::new(kept.collect::<HashSet<_>>());
        let is_repeat = |key: &str| {
            if keep == other { !seen.borrow_mut().insert(key.to_owned()) } else { seen.borrow().contains(key) }
        };
        let mut edit = Edit::new(self);
        edit.file(other)?.edit(TAGS, |list| list.take(is_repeat));
        edit.carry_facts(Some(keep))?;
        edit.finish(Effect::RemovesTags)
    }
}
