//! Copies a tag and all under it.

use super::Edit;
use super::list::Entry;
use super::open_file::{COMMENTS, META, TAGS, TYPES};
use crate::validate::Effect;
use crate::{Error, ErrorKind, Plan, Workspace};
use gptags_format::name;
use std::collections::BTreeMap;

impl Workspace {
    /// Adds a copy of a tag and all under it, with their comments, types and metadata. Each goes to the file of its
    /// original. A type that names a copied family names the copy.
    pub fn copy_family(&self, from: &str, to: &str) -> Result<Plan, Error> {
        self.tag(from)?;
        self.check_name(to)?;
        if self.tags().get(to).is_some() {
            return Err(Error::new(ErrorKind::Exists, format!("`{to}` exists already"), "choose another name"));
        }
        let copied = |name: &str| name::renamed(name, from, to).unwrap_or_else(|| name.to_owned());
        let mut entries = BTreeMap::<(&str, &'static str), Vec<Entry>>::new();
        for tag in self.tags().family(from) {
            let (name, home) = (copied(tag.name), self.home_of(tag.name)?);
            self.check_name(&name)?;
            let mut add = |field, entry| entries.entry((home, field)).or_default().push(entry);
            if !tag.is_implied() {
                add(TAGS, Entry::item(&name));
            }
            if let Some(comment) = tag.comment() {
                add(COMMENTS, Entry::member(&name, comment));
            }
            if let Some(mut declared) = tag.declared() {
                declared.family = tag.family().map(copied);
                add(TYPES, Entry::member(&name, &declared.to_string()));
            }
            let mut meta = Entry::item(&name);
            meta.edit_object(|members| members.insert(tag.meta().map(|(key, value)| Entry::member(key, value))));
            if !meta.value.is_empty() {
                add(META, meta);
            }
        }
        let mut edit = Edit::new(self);
        for ((path, field), entries) in entries {
            edit.file(path)?.edit(field, |list| list.replace(entries));
        }
        edit.notes.extend(self.case_clash(to).into_iter().chain(self.hidden_duplicate(to)));
        edit.carry_facts(None)?;
        edit.finish(Effect::KeepsTags)
    }
}
