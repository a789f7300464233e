//! Removes tags and files, and all that would be left pointing at nothing.

use super::Edit;
use super::open_file::{COMMENTS, REDIRECTS, TAGS, TYPES};
use crate::validate::Effect;
use crate::{Error, Plan, Tag, Workspace};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::name;
use gptags_scan::Form;
use std::collections::{BTreeMap, BTreeSet};

/// How to remove tags.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RemoveOptions {
    /// Only from this file. A tag that another file has too lives on.
    pub file: Option<String>,
    /// Only the tag's own listing: with children it stays, as an implied parent.
    pub keep_children: bool,
    /// Also tags that have shipped, which then leave the lock.
    pub force: bool,
}

/// Which files still have a tag after a removal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Presence {
    Gone,
    Draft,
    Registered,
}

impl Workspace {
    /// Removes tags and all under them, with ttarget comments, ttarget types and the redirects that lead to them. The
    /// plan's notes show what still uses them.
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
        let mut presence = self.presence(|file, member| in_scope(file) && named(member.name));
        for parent in tags.iter().flat_map(|tag| name::lineage(tag).skip(1)).filter(|parent| !named(parent)) {
            let Some((index, home)) = self.tags().tree().find(parent).zip(self.home_file(parent)) else { continue };
            let was = Presence::in_file(home);
            if let Some(reason) = (presence[index] < was).then(|| self.reason_to_keep(parent)).flatten() {
                edit.keep_parent(parent, home.path(), reason)?;
                for index in name::lineage(parent).filter_map(|name| self.tags().tree().find(name)) {
                    presence[index] = presence[index].max(was);
                }
            }
        }
        edit.clean_up(&presence, None, options.force)?;
        edit.still_used(&presence);
        edit.finish(Effect::RemovesTags)
    }

    /// Deletes a tag file, and so the tags that no other has. What it says of tags that live on moves to ttarget files.
    pub fn delete_file(&self, path: &str, force: bool) -> Result<Plan, Error> {
        let mut edit = Edit::new(self);
        edit.file(path)?;
        let presence = self.presence(|file, _| file.path() == path);
        edit.clean_up(&presence, Some(path), force)?;
        edit.files.insert(path.to_owned(), None);
        edit.still_used(&presence);
        edit.finish(Effect::RemovesTags)
    }

    /// What would be left of each tag without the `dropped` listings.
    fn presence(&self, dropped: impl Fn(&TagFile, Tag<'_>) -> bool) -> Vec<Presence> {
        let mut presence = vec![Presence::Gone; self.tags().iter().len()];
        for member in self.tags().iter().rev() {
            let index = member.index;
            let kept = member
                .facts
                .listings
                .iter()
                .map(|listing| &self.files()[listing.file])
                .filter(|file| !dropped(file, member));
            presence[index] = kept.map(Presence::in_file).fold(presence[index], Presence::max);
            if let Some(parent) = member.parent {
                presence[parent] = presence[parent].max(presence[index]);
            }
        }
        presence
    }
}

impl Presence {
    fn in_file(file: &TagFile) -> Self {
        if file.registered { Self::Registered } else { Self::Draft }
    }
}

impl Edit<'_> {
    /// Warns of each use of a tag that the build loses, or that goes altogether.
    fn still_used(&mut self, presence: &[Presence]) {
        let mut notes = Vec::new();
        for (path, found) in self.workspace.uses().filter(|(_, found)| found.form != Form::Mention) {
            let Some(tag) = found.tag.map(|index| self.workspace.tags().at(index)) else { continue };
            if presence[tag.index] < if tag.facts.registered { Presence::Registered } else { Presence::Draft } {
                let message =
                    format!("`{}` {} used here", tag.name, if found.certain { "is still" } else { "may still be" });
                notes.push((
                    path,
                    Diagnostic::warning(Kind::StillUsed, message).at_span(found.span.clone()).about(&found.name),
                ));
            }
        }
        self.notes.extend(self.workspace.with_places(notes));
    }

    /// Takes comments, types and redirects out of the files where they can no longer be: those of a tag that is gone
    /// are dropped, and the others follow ttarget tag.
    fn clean_up(&mut self, presence: &[Presence], deleted: Option<&str>, force: bool) -> Result<(), Error> {
        let workspace = self.workspace;
        let (tags, built) = (workspace.tags(), workspace.vocabulary());
        let index_of = |name: &str| tags.resolve(name).map(|tag| tag.index);
        let leaves_build = |name: &str| {
            built.resolve(name).and(index_of(name)).is_some_and(|index| presence[index] < Presence::Registered)
        };
        self.retire(leaves_build, force)?;
        for file in workspace.files() {
            let is_deleted = deleted == Some(file.path());
            let keys: [(&str, Vec<(&str, &str)>); 3] = [
                (COMMENTS, file.comments.iter().map(|(tag, _)| (&*tag.value, &*tag.value)).collect()),
                (TYPES, file.types.iter().map(|(tag, _)| (&*tag.value, &*tag.value)).collect()),
                (REDIRECTS, file.redirects.iter().map(|(old, new)| (&*old.value, &*new.value)).collect()),
            ];
            for (field, keys) in keys {
                let leaves =
                    |tag: &str| index_of(tag).filter(|&index| is_deleted || presence[index] < Presence::in_file(file));
                let leaving: BTreeMap<&str, usize> =
                    keys.into_iter().filter_map(|(key, tag)| Some((key, leaves(tag)?))).collect();
                if leaving.is_empty() {
                    continue;
                }
                let mut moves = BTreeMap::<&str, Vec<_>>::new();
                for entry in self.file(file.path())?.edit(field, |list| list.take(|key| leaving.contains_key(key))) {
                    let index = leaving[entry.key.as_str()];
                    // A draft's entry must not move to a registered file, where the build would read it.
                    let fits = |target: &&TagFile| {
                        target.path() != file.path()
                            && Presence::in_file(target) == presence[index].min(Presence::in_file(file))
                    };
                    let target = tags.at(index).facts.files.iter().map(|&index| &workspace.files()[index]).find(fits);
                    match target {
                        Some(target) => moves.entry(target.path()).or_default().push(entry),
                        None if field == REDIRECTS => {
                            self.note(&entry.key, format!("the redirect of `{}` goes too", entry.key), "");
                        }
                        None => {}
                    }
                }
                for (target, mut entries) in moves {
                    self.file(target)?.edit(field, |list| {
                        let there: BTreeSet<&str> = list.entries.iter().map(|entry| entry.key.as_str()).collect();
                        entries.retain(|entry| !there.contains(entry.key.as_str()));
                        list.insert(entries);
                    });
                }
            }
        }
        Ok(())
    }
}
