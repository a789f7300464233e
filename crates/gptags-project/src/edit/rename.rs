//! Renames a tag and all under it.

use super::facts::{DESCRIPTIONS, facts, join};
use super::history::Unit;
use super::list::{Entry, json};
use super::open_file::{REDIRECTS, TAGS, TYPES};
use super::redirects;
use super::{Edit, check_valid};
use crate::validate::Effect;
use crate::{Error, ErrorKind, Plan, Tag, Workspace, has_errors};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::name;
use gptags_format::value::FAMILY_PREFIX;

/// How to rename a tag.
#[derive(Clone, Debug, Default)]
pub struct RenameOptions {
    /// Allows a new name that exists already: the two tags become one.
    pub merge: bool,
    /// Whether the name that is given up gets a redirect. By default it does, unless the rename takes back the last one
    /// and that name has not shipped.
    pub redirect: Option<bool>,
}

impl Workspace {
    /// Renames a tag and all under it in every tag file, with their facts, and writes the redirect. Source and
    /// data files are rewritten; the plan's notes list what was left in them.
    pub fn rename(&self, old: &str, new: &str, options: &RenameOptions) -> Result<Plan, Error> {
        self.check_rename(old, new, options)?;
        let mut edit = Edit::new(self);
        let shipped = self.lock().is_some_and(|lock| has_errors(&lock.diagnostics))
            || self.shipped().keys().any(|saved| name::is_within(saved, old));
        let takes_back = self.vocabulary().redirects.get(new).is_some_and(|target| target == old);
        let undo = takes_back && !shipped && !self.is_in_a_history(old);
        let is_redirected = options.redirect.unwrap_or(!undo);
        if undo && options.redirect.is_none() {
            let message = format!("this takes back the rename of `{new}`, so `{old}` gets no redirect");
            edit.note(old, message, "if a save that holds it must load, rename with --redirect");
        }
        for file in self.files_naming(old).filter(|file| has_errors(&file.diagnostics) || holds(file, old)) {
            edit.file(file.path())?.edit(TAGS, |list| list.rename(old, new, |_, _| {}));
            edit.rename_descriptions(file.path(), old, new)?;
            edit.retarget_families(file.path(), |family| name::renamed(family, old, new))?;
        }
        for unit in self.units_with(old) {
            edit.write_redirects(&unit, old, new, is_redirected)?;
        }
        for draft in self.files_naming(old).filter(|file| !file.registered) {
            edit.retarget_redirects(draft.path(), |target| name::renamed(target, old, new))?;
        }
        // A library's file is compiled without the others, so it needs its own parents.
        let mut kept = Vec::new();
        for library in self.search().libraries.iter().filter(|library| library.vocabulary.find(old).is_some()) {
            if let Ok(file) = self.file(&library.path) {
                kept.extend(edit.keep_orphan(old, new, file, |other| other.path() == file.path())?);
            }
        }
        if let Some(home) = self.home_file(old).filter(|_| kept.is_empty()) {
            edit.keep_orphan(old, new, home, |other| other.registered || !home.registered)?;
        }
        edit.notes.extend(
            self.case_clash(new).filter(|other| !other.tag.as_ref().is_some_and(|tag| tag.eq_ignore_ascii_case(old))),
        );
        edit.notes.extend(self.tags().family(old).flat_map(|member| self.overruled_meta(member, old, new)));
        // A draft's tag may have joined the build, or a parent have left it.
        if self.files().iter().any(|file| !file.registered) {
            let drafted = self.tags().family(old).filter(|member| !member.facts.registered);
            edit.joined.extend(drafted.filter_map(|member| name::renamed(member.name, old, new)));
            edit.carry_facts(None)?;
        }
        edit.finish(Effect::Renames(old, new))
    }

    /// Gives the comments, types and metadata that one file has under an old name to the tag that has it now.
    pub(crate) fn move_facts(&self, path: &str, old: &str, new: &str) -> Result<Plan, Error> {
        let mut edit = Edit::new(self);
        edit.rename_descriptions(path, old, new)?;
        edit.finish(Effect::KeepsTags)
    }

    /// Whether a tag of a family has earlier meanings, or is what one became.
    fn is_in_a_history(&self, family: &str) -> bool {
        let built = self.vocabulary();
        built.history.keys().any(|name| name::is_within(name, family))
            || built.saved_meanings().iter().any(|(_, outcome)| name::is_within(&outcome.tag, family))
    }

    /// A warning for each key of a merged tag's metadata to which the other tag gives another value.
    fn overruled_meta(&self, tag: Tag<'_>, old: &str, new: &str) -> Vec<Diagnostic> {
        let Some(other) = name::renamed(tag.name, old, new).and_then(|name| self.tags().get(&name)) else {
            return Vec::new();
        };
        let clashes = tag.meta().filter_map(|(key, ours)| {
            let (_, theirs) = other.meta().find(|&(other, theirs)| other == key && theirs != ours)?;
            let [key, ours, theirs] = [key, ours, theirs].map(name::quoted);
            let message = format!("the metadata {key} is {ours} for `{}` but {theirs} for `{}`", tag.name, other.name);
            Some(
                Diagnostic::warning(Kind::SideEffect, message)
                    .help("only one can stay; check that it is the right one"),
            )
        });
        clashes.map(|warning| warning.about(other.name)).collect()
    }

    fn check_rename(&self, old: &str, new: &str, options: &RenameOptions) -> Result<(), Error> {
        self.tag(old)?;
        name::check(new)?;
        if old == new {
            return Err(Error::new(ErrorKind::Invalid, format!("`{old}` has that name already"), ""));
        }
        if options.redirect == Some(false) && self.is_in_a_history(old) {
            let message = format!("a history leads to `{old}`, so it needs a redirect");
            return Err(Error::new(ErrorKind::Invalid, message, "rename it without --no-redirect"));
        }
        // A broken file might have the new name, as a tag or as an old name.
        self.files_naming(new).try_for_each(check_valid)?;
        if name::is_under(new, old) {
            let message =
                format!("`{old}` cannot move under itself: it would stay a tag, and so could not be redirected");
            return Err(Error::new(
                ErrorKind::Invalid,
                message,
                format!("make it a parent with `cargo gptags split {old} {new}`, and move any children one by one"),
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
                let help = format!("give them one type first, with `cargo gptags retype {} {theirs}`", member.name);
                return Err(Error::new(ErrorKind::Invalid, message, help));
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

/// Whether a file names a tag of a family anywhere but in its redirects and histories.
fn holds(file: &TagFile, family: &str) -> bool {
    let listed = file.tags.iter().chain(file.families.iter().map(|(_, family)| family)).map(|tag| tag.value.as_str());
    let described = facts(file).filter(|fact| DESCRIPTIONS.contains(&fact.field)).map(|fact| fact.key);
    listed.chain(described).any(|tag| name::is_within(tag, family))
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

    fn rename_descriptions(&mut self, path: &str, old: &str, new: &str) -> Result<(), Error> {
        let tags = self.workspace.tags();
        for field in DESCRIPTIONS {
            let join = |stays: &mut Entry, goes: &Entry| join(field, stays, goes, tags.get(&stays.key));
            self.file(path)?.edit(field, |list| list.rename(old, new, join));
        }
        Ok(())
    }

    /// Gives each type such as `tag:Classes` the family that `new_name` returns, if any.
    pub(super) fn retarget_families(
        &mut self,
        path: &str,
        new_name: impl Fn(&str) -> Option<String>,
    ) -> Result<(), Error> {
        self.file(path)?.edit(TYPES, |list| {
            for entry in &mut list.entries {
                if let Some(family) = entry.text().strip_prefix(FAMILY_PREFIX).and_then(&new_name) {
                    entry.value = json(&[FAMILY_PREFIX, &family].concat());
                }
            }
        });
        Ok(())
    }

    /// Gives each redirect the target that `new_name` returns, if any. One that then leads to itself goes.
    pub(super) fn retarget_redirects(
        &mut self,
        path: &str,
        new_name: impl Fn(&str) -> Option<String>,
    ) -> Result<(), Error> {
        self.file(path)?.edit(REDIRECTS, |list| {
            for entry in &mut list.entries {
                new_name(&entry.text()).into_iter().for_each(|target| entry.value = json(&target));
            }
            list.entries.retain(|entry| entry.key != entry.text());
        });
        Ok(())
    }

    /// Writes the redirects of a unit, and what its histories need. A redirect that exists changes where it stands.
    fn write_redirects(&mut self, unit: &Unit<'_>, old: &str, new: &str, is_redirected: bool) -> Result<(), Error> {
        let Unit { vocabulary: before, files } = unit;
        let workspace = self.workspace;
        let shipped = workspace.shipped();
        let shipped = shipped.keys().map(String::as_str).collect();
        let after = redirects::after_rename(before, old, new, is_redirected, &shipped).map_err(|reused| {
            let mut error = workspace.old_name_error(&reused);
            error.help += ", and then rename with --merge";
            error
        })?;
        self.extend_histories(unit, super::meanings::rename(before, &after, old, new))?;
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
        if !added.is_empty() {
            self.file(workspace.home_in(unit, old)?)?.edit(REDIRECTS, |list| {
                added.retain(|entry| list.get_mut(&entry.key).is_none());
                list.insert(added);
            });
        }
        Ok(())
    }
}
