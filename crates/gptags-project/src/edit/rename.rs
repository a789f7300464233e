//! Renames a tag and all under it.

use super::Edit;
use super::list::{Entry, json};
use super::open_file::{COMMENTS, REDIRECTS, TAGS, TYPES};
use super::redirects::{self, OldName};
use crate::validate::Effect;
use crate::{Error, ErrorKind, Plan, Workspace, has_errors};
use gptags_format::file::TagFile;
use gptags_format::name;
use gptags_format::vocabulary::Vocabulary;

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

impl Workspace {
    /// Renames a tag and all under it in every tag file, with comments and types, and writes the redirect. Source and
    /// data files are rewritten; the plan's notes list what was left in them.
    pub fn rename(&self, old: &str, new: &str, options: &RenameOptions) -> Result<Plan, Error> {
        self.check_rename(old, new, options)?;
        let mut edit = Edit::new(self);
        let shipped = self.lock().is_some_and(|lock| {
            has_errors(&lock.diagnostics) || lock.entries.iter().any(|(tag, _)| name::is_within(&tag.value, old))
        });
        let undo = redirects::is_undo(self.vocabulary(), old, new) && !shipped;
        let old_name = if options.redirect.unwrap_or(!undo) { OldName::Redirect } else { OldName::Forget };
        if undo && options.redirect.is_none() {
            let message = format!("this takes back the rename of `{new}`, so `{old}` gets no redirect");
            edit.note(old, message, "if a save that holds it must load, rename with --redirect");
        }
        for file in self.files_naming(old).filter(|file| has_errors(&file.diagnostics) || holds(file, old)) {
            edit.rename_keys(file, old, new)?;
        }
        let registered: Vec<&TagFile> = self.files().iter().filter(|file| file.registered).collect();
        edit.write_redirects(self.vocabulary(), &registered, old, new, old_name)?;
        for draft in self.files_naming(old).filter(|file| !file.registered) {
            edit.file(draft.path())?.edit(REDIRECTS, |list| {
                for entry in &mut list.entries {
                    name::renamed(&entry.text(), old, new).into_iter().for_each(|target| entry.value = json(&target));
                }
                list.entries.retain(|entry| entry.key != entry.text());
            });
        }
        // A library's file is compiled without the others, so it needs its own redirects and parents.
        let mut kept = Vec::new();
        for library in self.search().libraries.iter().filter(|library| library.vocabulary.find(old).is_some()) {
            if let Ok(file) = self.file(&library.path) {
                edit.write_redirects(&library.vocabulary, &[file], old, new, old_name)?;
                kept.extend(edit.keep_orphan(old, new, file, |other| other.path() == file.path())?);
            }
        }
        if let Some(home) = self.home_file(old).filter(|_| kept.is_empty()) {
            edit.keep_orphan(old, new, home, |other| other.registered || !home.registered)?;
        }
        edit.notes.extend(
            self.case_clash(new).filter(|other| !other.tag.as_ref().is_some_and(|tag| tag.eq_ignore_ascii_case(old))),
        );
        edit.finish(Effect::Renames(old, new))
    }

    fn check_rename(&self, old: &str, new: &str, options: &RenameOptions) -> Result<(), Error> {
        self.tag(old)?;
        name::check(new)?;
        if old == new {
            return Err(Error::new(ErrorKind::Invalid, format!("`{old}` has that name already"), ""));
        }
        // A broken file might have the new name, as a tag or as an old name.
        self.files_naming(new).try_for_each(|file| self.check_valid(file))?;
        if name::is_under(new, old) {
            let message =
                format!("`{old}` cannot move under itself: it would stay a tag, and so could not be redirected");
            return Err(Error::new(
                ErrorKind::Invalid,
                message,
                format!("add `{new}`, and move the children one by one"),
            ));
        }
        if self.tags().get(new).is_some() && !options.merge {
            let help = format!(
                "choose another name, such as `{new}.{}`, or make the two one tag with --merge",
                name::leaf(old)
            );
            return Err(Error::new(ErrorKind::Exists, format!("`{new}` exists already"), help));
        }
        for member in self.tags().family(old) {
            let renamed = [new, &member.name[old.len()..]].concat();
            name::check(&renamed)?;
            if name::is_within(&renamed, old) {
                let message = format!("`{}` would become `{renamed}`, a name that is given up", member.name);
                return Err(Error::new(ErrorKind::OldName, message, "rename that child first"));
            }
            let ours = member.value_type().unwrap_or_default();
            if let Some(theirs) = self.tags().get(&renamed).map(|other| other.value_type().unwrap_or_default())
                && theirs != ours
            {
                let message = format!(
                    "`{}` is {ours} but `{renamed}` is {theirs}, so saved values would be misread",
                    member.name
                );
                return Err(Error::new(ErrorKind::Invalid, message, "give them one type first"));
            }
            // A draft's tag gets no redirects, so check here that it does not take an old name.
            if !member.facts.registered && member.name == old {
                self.check_name(new)?;
            } else if !member.facts.registered && self.vocabulary().redirects.contains_key(&renamed) {
                return Err(self.old_name_error(&renamed));
            }
        }
        Ok(())
    }
}

/// Whether a file has a listing, a comment or a type in a family.
fn holds(file: &TagFile, family: &str) -> bool {
    let keys = file.comments.iter().map(|(tag, _)| tag).chain(file.types.iter().map(|(tag, _)| tag));
    keys.chain(&file.tags).any(|tag| name::is_within(&tag.value, family))
}

impl Edit<'_> {
    /// Lists in `home` the nearest parent of `old` that would vanish from the files for which `counts` holds, but is needed.
    fn keep_orphan<'n>(
        &mut self,
        old: &'n str,
        new: &str,
        home: &TagFile,
        counts: impl Fn(&TagFile) -> bool,
    ) -> Result<Option<&'n str>, Error> {
        let workspace = self.workspace;
        let is_orphaned = |parent: &&str| {
            let others = workspace.tags().family(parent).filter(|member| !name::is_within(member.name, old));
            let mut listings = others.flat_map(|member| &member.facts.listings);
            !name::is_within(new, parent) && !listings.any(|listing| counts(&workspace.files()[listing.file]))
        };
        let mut orphans = name::lineage(old).skip(1).take_while(is_orphaned);
        let Some((parent, reason)) = orphans.find_map(|parent| Some((parent, workspace.reason_to_keep(parent)?)))
        else {
            return Ok(None);
        };
        self.keep_parent(parent, home.path(), reason).map(|()| Some(parent))
    }

    fn rename_keys(&mut self, file: &TagFile, old: &str, new: &str) -> Result<(), Error> {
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
    fn write_redirects(
        &mut self,
        before: &Vocabulary,
        files: &[&TagFile],
        old: &str,
        new: &str,
        old_name: OldName,
    ) -> Result<(), Error> {
        let workspace = self.workspace;
        let shipped = workspace.lock().into_iter().flat_map(|lock| &lock.entries).map(|(tag, _)| &*tag.value).collect();
        let after = redirects::after_rename(before, old, new, old_name, &shipped)
            .map_err(|reused| workspace.old_name_error(&reused))?;
        let before = &before.redirects;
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
        let home = if let [only] = files { Some(*only) } else { workspace.home_file(old) };
        if let Some(home) = home.filter(|_| !added.is_empty()) {
            self.file(home.path())?.edit(REDIRECTS, |list| {
                added.retain(|entry| list.get_mut(&entry.key).is_none());
                list.insert(added);
            });
        }
        Ok(())
    }
}
