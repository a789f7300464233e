//! Sets what the files say about tags: comments, types and metadata. Also the scopes.

use super::Edit;
use super::facts::{facts, scopes_home};
use super::list::{Entry, List};
use super::open_file::{COMMENTS, META, SCOPES, TYPES};
use crate::validate::Effect;
use crate::{Declared, Error, ErrorKind, Plan, Workspace};
use gptags_format::file::TagFile;
use gptags_format::name;
use std::collections::{BTreeMap, BTreeSet};

/// A tag's new comment or type.
pub(super) struct Description<'a> {
    /// `None` removes it.
    pub text: Option<String>,
    /// The file that declares it, unless a registered one does already.
    pub home: &'a str,
}

impl<'a> Description<'a> {
    pub fn comment(comment: &str, home: &'a str) -> Self {
        Self { text: (!comment.trim().is_empty()).then(|| comment.to_owned()), home }
    }

    pub fn value_type(declared: Option<&Declared>, home: &'a str) -> Self {
        Self { text: declared.map(Declared::to_string), home }
    }
}

impl Workspace {
    /// Gives a tag one comment in place of all that it has. A blank one removes them.
    pub fn set_comment(&self, tag: &str, comment: &str) -> Result<Plan, Error> {
        let mut edit = Edit::new(self);
        edit.describe(COMMENTS, &[(tag, Description::comment(comment, self.home_of(tag)?))].into())?;
        edit.finish(Effect::KeepsTags)
    }

    /// Declares the type of some tags, or with `None` removes the declaration. Saves are not converted, so for a
    /// tag that has shipped it is refused: use [`retype`](Self::retype).
    pub fn set_type(&self, tags: &[&str], declared: Option<&Declared>) -> Result<Plan, Error> {
        declared.and_then(|it| it.family.as_ref()).map(|family| self.tag(family)).transpose()?;
        let mut types = BTreeMap::new();
        for &tag in tags {
            types.insert(tag, Description::value_type(declared, self.home_of(tag)?));
        }
        let mut edit = Edit::new(self);
        edit.describe(TYPES, &types)?;
        edit.finish(Effect::KeepsTags)
    }

    /// Sets one key of a tag's metadata, or with `None` removes it.
    pub fn set_meta(&self, tag: &str, key: &str, value: Option<&str>) -> Result<Plan, Error> {
        let home = self.home_of(tag)?;
        if key.trim().is_empty() && value.is_some() {
            return Err(Error::new(ErrorKind::Invalid, "metadata needs a key", "name one, such as `icon`"));
        }
        let has_key = |file: &&TagFile| file.meta.iter().any(|(it, own, _)| it.value == tag && own.value == key);
        let holders: Vec<&TagFile> = self.files().iter().filter(has_key).collect();
        let home = (value.is_some() && !holders.iter().any(|file| file.registered)).then_some(home);
        let mut edit = Edit::new(self);
        for path in holders.iter().map(|file| file.path()).chain(home) {
            if !edit.file(path)?.edit(META, |list| set_member(list, tag, key, value)) {
                let message = format!("in {path}, the \"meta\" of `{tag}` is not an object, and would be lost");
                return Err(Error::new(ErrorKind::Broken, message, "repair it first"));
            }
        }
        edit.finish(Effect::KeepsTags)
    }

    /// Declares a scope in a registered file, or takes it out of all of them.
    pub fn declare_scope(&self, scope: &str, is_declared: bool) -> Result<Plan, Error> {
        let mut edit = Edit::new(self);
        if !is_declared {
            let holders = self.files().iter().filter(|file| file.scopes.iter().any(|own| own.value == scope));
            for file in holders.filter(|file| file.registered) {
                edit.file(file.path())?.edit(SCOPES, |list| list.take(|own| own == scope));
            }
        } else if scope != name::SOURCE_SCOPE && !self.vocabulary().scopes.contains(scope) {
            name::check_scope(scope)?;
            let home = scopes_home(self.files().iter()).map_or_else(|| self.default_file("scopes"), Ok)?;
            edit.file_or_new(home)?.edit(SCOPES, |list| list.insert([Entry::item(scope)]));
        }
        edit.finish(Effect::KeepsTags)
    }

    /// The [`home_file`](Self::home_file) of a tag that must exist.
    pub(super) fn home_of(&self, tag: &str) -> Result<&str, Error> {
        self.tag(tag)?;
        Ok(self.home_file(tag).map_or("", TagFile::path))
    }
}

/// Sets a member of the object that `list` has for a tag. Returns false if it has something else for that tag.
pub(crate) fn set_member(list: &mut List, tag: &str, key: &str, value: Option<&str>) -> bool {
    list.merge([Entry::raw(tag, "{}".to_owned())], |_, _| {});
    for entry in list.entries.iter_mut().filter(|entry| entry.key == tag) {
        if !entry.value.starts_with('{') {
            return false;
        }
        entry.edit_object(|members| members.set(key, value));
    }
    list.entries.retain(|entry| !entry.value.is_empty());
    true
}

impl Edit<'_> {
    /// Changes comments or types wherever they are declared, and declares those that the build would not see otherwise.
    pub(super) fn describe(
        &mut self,
        field: &'static str,
        tags: &BTreeMap<&str, Description<'_>>,
    ) -> Result<(), Error> {
        let mut texts = BTreeMap::<&str, BTreeMap<&str, Option<&str>>>::new();
        let mut built = BTreeSet::new();
        for file in self.workspace.files() {
            for fact in facts(file).filter(|fact| fact.field == field) {
                let Some(new) = tags.get(fact.key) else { continue };
                texts.entry(file.path()).or_default().insert(fact.key, new.text.as_deref());
                built.extend(file.registered.then_some(fact.key));
            }
        }
        for (tag, new) in tags.iter().filter(|(tag, new)| new.text.is_some() && !built.contains(*tag)) {
            texts.entry(new.home).or_default().insert(tag, new.text.as_deref());
        }
        for (path, texts) in texts {
            self.file(path)?.edit(field, |list| list.set_all(&texts));
        }
        Ok(())
    }
}
