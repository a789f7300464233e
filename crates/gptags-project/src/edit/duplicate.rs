//! Resolves a tag that is listed more than once.

use super::Edit;
use super::facts::DESCRIPTIONS;
use super::open_file::{TAGS, TYPES};
use crate::validate::Effect;
use crate::{Error, ErrorKind, Plan, Workspace};
use std::collections::{BTreeSet, HashSet};

impl Workspace {
    /// Keeps a tag's first listing in one file, and drops all its others. Its children stay where they are.
    pub fn keep_one_listing(&self, tag: &str, file: &str) -> Result<Plan, Error> {
        let listings = &self.tag(tag)?.facts.listings;
        let holders = BTreeSet::from_iter(listings.iter().map(|listing| self.files()[listing.file].path()));
        if !holders.contains(file) {
            let message = format!("`{tag}` is not listed in {file}");
            return Err(Error::new(ErrorKind::NotFound, message, "name a file that lists it"));
        }
        self.keep_listings(file, holders, |key| key == tag)
    }

    /// Resolves all duplicates between two files: `other` loses each tag that `keep` lists. If the two are the same
    /// file, it loses its repeats.
    pub fn keep_listings_in(&self, keep: &str, other: &str) -> Result<Plan, Error> {
        let listed =
            |path| self.file(path).map(|file| HashSet::<_>::from_iter(file.tags.iter().map(|tag| &*tag.value)));
        let (kept, discarded) = (listed(keep)?, listed(other)?);
        self.keep_listings(keep, [other].into(), |key| kept.contains(key) && discarded.contains(key))
    }

    /// Leaves some tags listed once in `keep` and not in the `others`, whose facts go there. Its own types stay, and a
    /// draft keeps nothing.
    fn keep_listings(
        &self,
        keep: &str,
        mut others: BTreeSet<&str>,
        is_kept: impl Fn(&str) -> bool,
    ) -> Result<Plan, Error> {
        others.remove(keep);
        let (kept, mut edit, mut seen) = (self.file(keep)?, Edit::new(self), HashSet::new());
        edit.file(keep)?.edit(TAGS, |list| list.take(|key| is_kept(key) && !seen.insert(key.to_owned())));
        let typed = HashSet::<_>::from_iter(kept.types.iter().map(|(tag, _)| &*tag.value));
        for path in &others {
            edit.file(path)?.edit(TAGS, |list| list.take(&is_kept));
            edit.file(path)?.edit(TYPES, |list| list.take(|key| is_kept(key) && typed.contains(key)));
        }
        edit.carry_facts(Some(keep))?;
        for path in others.iter().filter(|path| kept.registered && self.file(path).is_ok_and(|it| !it.registered)) {
            for field in DESCRIPTIONS {
                edit.file(path)?.edit(field, |list| list.take(&is_kept));
            }
        }
        edit.finish(Effect::RemovesTags)
    }
}
