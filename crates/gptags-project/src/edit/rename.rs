//! Renames a tag and all under it.

use super::Edit;
use super::file::{COMMENTS, REDIRECTS, TAGS, TYPES};
use super::list::{Entry, json};
use super::rewire::{self, GivenUp};
use crate::error::{Error, ErrorKind, legal};
use crate::plan::Plan;
use crate::project::Project;
use crate::scan::Usages;
use gptags_format::document::Document;
use gptags_format::merge::Merged;
use gptags_format::name;

/// How to rename a tag.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RenameOptions {
    /// Allows a new name that exists already: the two tags become one.
    pub merge: bool,
    /// Whether the name that is given up gets a redirect. By default it does, unless the rename takes back the last one
    /// and the lock does not have that name.
    pub redirect: Option<bool>,
}

impl Project {
    /// Renames a tag and all under it in every tag file, with comments and types, and writes the redirect. Source and
    /// data files are rewritten; the plan's notes list what was left in them.
    pub fn rename(&self, old: &str, new: &str, options: &RenameOptions) -> Result<Plan, Error> {
        let usages = self.usages();
        self.check_rename(old, new, options)?;
        let mut edit = Edit::new(self);
        let shipped = self.lock().is_some_and(|lock| {
            !lock.faults.is_empty() || lock.entries.iter().any(|(tag, _)| name::is_within(&tag.value, old))
        });
        let undo = rewire::is_undo(self.merged(), old, new) && !shipped;
        let given_up = if options.redirect.unwrap_or(!undo) { GivenUp::Redirect } else { GivenUp::Forget };
        if undo && options.redirect.is_none() {
            let message = format!("this takes back the rename of `{new}`, so `{old}` gets no redirect");
            edit.note(old, message, "if a save that holds it must load, rename with --redirect");
        }
        for file in self.files_naming(old).filter(|file| !file.faults.is_empty() || holds(file, old)) {
            edit.rename_keys(file, old, new)?;
        }
        let registered: Vec<&Document> = self.files().iter().filter(|file| file.registered).collect();
        edit.rewire(self.merged(), &registered, old, new, given_up)?;
        for draft in self.files_naming(old).filter(|file| !file.registered) {
            edit.file(draft.path())?.edit(REDIRECTS, |list| {
                for entry in &mut list.entries {
                    name::renamed(&entry.text(), old, new).into_iter().for_each(|target| entry.value = json(&target));
                }
                list.entries.retain(|entry| entry.key != entry.text());
            });
        }
        // A library's file must do without the others, so it gets all that its own tags need.
        let mut kept = Vec::new();
        for library in usages.code.libraries.iter().filter(|library| library.merged.vocabulary.find(old).is_some()) {
            if let Ok(file) = self.file(&library.path) {
                edit.rewire(&library.merged, &[file], old, new, given_up)?;
                kept.extend(edit.keep_orphan(old, new, &usages, file, |other| other.path() == file.path())?);
            }
        }
        if let Some(home) = self.home(old).filter(|_| kept.is_empty()) {
            edit.keep_orphan(old, new, &usages, home, |other| other.registered || !home.registered)?;
        }
        edit.notes.extend(
            self.case_twin(new).filter(|twin| !twin.tag.as_ref().is_some_and(|tag| tag.eq_ignore_ascii_case(old))),
        );
        edit.finish_with(&usages, Some((old, new)))
    }

    fn check_rename(&self, old: &str, new: &str, options: &RenameOptions) -> Result<(), Error> {
        self.tag(old)?;
        legal(new)?;
        if old == new {
            return Err(Error::new(ErrorKind::Invalid, format!("`{old}` has that name already"), ""));
        }
        // It cannot be told whether a broken file has the new name as a tag or as an old name.
        self.files_naming(new).try_for_each(|file| self.whole(file))?;
        if name::is_under(new, old) {
            let message =
                format!("`{old}` cannot move under itself: it would stay a tag, and so could not be redirected");
            return Err(Error::new(
                ErrorKind::Invalid,
                message,
                format!("add `{new}`, and move the children one by one"),
            ));
        }
        if self.hierarchy().get(new).is_some() && !options.merge {
            let help = format!(
                "choose another name, such as `{new}.{}`, or make the two one tag with --merge",
                name::leaf(old)
            );
            return Err(Error::new(ErrorKind::Exists, format!("`{new}` exists already"), help));
        }
        for node in self.hierarchy().family(old) {
            let renamed = [new, &node.name[old.len()..]].concat();
            legal(&renamed)?;
            if name::is_within(&renamed, old) {
                let message = format!("`{}` would become `{renamed}`, a name that is given up", node.name);
                return Err(Error::new(ErrorKind::OldName, message, "rename that child first"));
            }
            let ours = node.value_type.unwrap_or_default();
            if let Some(theirs) = self.hierarchy().get(&renamed).map(|twin| twin.value_type.unwrap_or_default())
                && theirs != ours
            {
                let message =
                    format!("`{}` is {ours} but `{renamed}` is {theirs}, so saved values would be misread", node.name);
                return Err(Error::new(ErrorKind::Invalid, message, "give them one type first"));
            }
            // Redirects are rewired for registered tags only. A draft's must not become an old name either.
            if !node.registered && node.name == old {
                self.check_name(new)?;
            } else if !node.registered && self.merged().vocabulary.redirects.contains_key(&renamed) {
                return Err(self.old_name(&renamed));
            }
        }
        Ok(())
    }
}

/// Whether a file has a listing, a comment or a type in a family.
fn holds(file: &Document, family: &str) -> bool {
    let keys = file.comments.iter().map(|(tag, _)| tag).chain(file.types.iter().map(|(tag, _)| tag));
    keys.chain(&file.tags).any(|tag| name::is_within(&tag.value, family))
}

impl Edit<'_> {
    /// Lists in `home` the nearest parent of `old` that would vanish from the files that `count`, and must not.
    fn keep_orphan<'n>(
        &mut self,
        old: &'n str,
        new: &str,
        usages: &Usages,
        home: &Document,
        counts: impl Fn(&Document) -> bool,
    ) -> Result<Option<&'n str>, Error> {
        let project = self.project;
        let is_orphaned = |parent: &&str| {
            let others = project.hierarchy().family(parent).iter().filter(|node| !name::is_within(&node.name, old));
            let mut listings = others.flat_map(|node| &node.listings);
            !name::is_within(new, parent) && !listings.any(|listing| counts(&project.files()[listing.file]))
        };
        let mut orphans = name::lineage(old).skip(1).take_while(is_orphaned);
        let Some((parent, reason)) = orphans.find_map(|parent| Some((parent, project.anchor(parent, usages)?))) else {
            return Ok(None);
        };
        self.keep_parent(parent, home.path(), reason).map(|()| Some(parent))
    }

    fn rename_keys(&mut self, file: &Document, old: &str, new: &str) -> Result<(), Error> {
        let file = self.file(file.path())?;
        file.edit(TAGS, |list| list.rename(old, new, |_, _| {}));
        file.edit(TYPES, |list| list.rename(old, new, |_, _| {}));
        let join = |stays: &mut Entry, goes: &Entry| {
            if !stays.text().contains(&goes.text()) {
                stays.value = json([stays.text(), goes.text()].join("\n").trim());
            }
        };
        file.edit(COMMENTS, |list| list.rename(old, new, join));
        Ok(())
    }

    /// Writes the redirects of the vocabulary that `files` make up. One that exists changes where it stands.
    fn rewire(
        &mut self,
        before: &Merged,
        files: &[&Document],
        old: &str,
        new: &str,
        given_up: GivenUp,
    ) -> Result<(), Error> {
        let project = self.project;
        let shipped = project.lock().into_iter().flat_map(|lock| &lock.entries).map(|(tag, _)| &*tag.value).collect();
        let after = rewire::rewire(before, old, new, given_up, &shipped).map_err(|reused| project.old_name(&reused))?;
        let before = &before.vocabulary.redirects;
        for file in files {
            for (key, _) in &file.redirects {
                let target = after.get(&key.value);
                if target != before.get(&key.value) {
                    self.file(file.path())?.edit(REDIRECTS, |list| list.set(&key.value, target.map(String::as_str)));
                }
            }
        }
        let mut added: Vec<Entry> = after
            .iter()
            .filter(|(key, _)| !before.contains_key(*key))
            .map(|(key, target)| Entry::member(key, target))
            .collect();
        let home = if let [only] = files { Some(*only) } else { project.home(old) };
        if let Some(home) = home.filter(|_| !added.is_empty()) {
            self.file(home.path())?.edit(REDIRECTS, |list| {
                added.retain(|entry| list.get_mut(&entry.key).is_none());
                list.insert(added);
            });
        }
        Ok(())
    }
}
