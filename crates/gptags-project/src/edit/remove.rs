//! Removes tags and files, and all that would be left pointing at nothing.

use super::Edit;
use super::open_file::TAGS;
use crate::validate::Effect;
use crate::{Error, Plan, Workspace};
use gptags_format::file::TagFile;
use gptags_format::history::Loader;
use gptags_format::name;
use std::collections::HashSet;

/// How to remove tags.
#[derive(Clone, Debug, Default)]
pub struct RemoveOptions {
    /// Only from this file. A tag that another file has too lives on.
    pub file: Option<String>,
    /// Only the tag's own listing: with children it stays, as an implied parent.
    pub keep_children: bool,
    /// Also tags that have shipped. They leave the lock, and their histories note the removal.
    pub force: bool,
}

impl Workspace {
    /// Removes tags and all under them, with their facts and the redirects that lead to them. The plan's
    /// notes show what still uses them.
    pub fn remove(&self, tags: &[&str], options: &RemoveOptions) -> Result<Plan, Error> {
        let mut edit = Edit::new(self);
        let in_scope = |file: &TagFile| options.file.as_ref().is_none_or(|only| only == file.path());
        let named =
            |key: &str| tags.iter().any(|&tag| key == tag || (!options.keep_children && name::is_under(key, tag)));
        for tag in tags {
            self.check_listed_in(tag, options.file.as_deref())?;
            for file in self.files_naming(tag).filter(|file| in_scope(file)) {
                edit.file(file.path())?.edit(TAGS, |list| list.take(named));
            }
        }
        let (left, mut kept) = (edit.tags_now(), HashSet::new());
        for parent in tags.iter().flat_map(|tag| name::lineage(tag).skip(1)).filter(|parent| !named(parent)) {
            let Some(home) = self.home_file(parent) else { continue };
            // A draft does not keep a registered parent in the build.
            let stays = left.get(parent).is_some_and(|left| left.facts.registered || !home.registered)
                || kept.contains(&(parent, home.registered));
            if let Some(reason) = (!stays).then(|| self.reason_to_keep(parent)).flatten() {
                edit.keep_parent(parent, home.path(), reason)?;
                kept.extend(name::lineage(parent).map(|above| (above, home.registered)));
            }
        }
        edit.clean_up(options.force)?;
        edit.finish(Effect::RemovesTags)
    }

    /// Deletes a tag file, and so the tags that no other has. What it says of tags that live on moves to their files.
    pub fn delete_file(&self, path: &str, force: bool) -> Result<Plan, Error> {
        let mut edit = Edit::new(self);
        edit.file(path)?;
        self.check_not_linked(path)?;
        edit.deleted.insert(path.to_owned());
        edit.clean_up(force)?;
        edit.finish(Effect::RemovesTags)
    }
}

impl Edit<'_> {
    /// Takes the tags that leave the build out of the lock, and lets the facts follow their tags.
    fn clean_up(&mut self, force: bool) -> Result<(), Error> {
        let (left, loader) = (self.tags_now(), Loader::new(self.workspace.vocabulary()));
        self.retire(|saved| loader.tag(saved).is_some_and(|tag| left.built.find(tag).is_none()), force)?;
        self.carry_facts(None)?;
        self.retire_meanings()?;
        self.note_removals()
    }
}
