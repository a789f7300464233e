//! A tag file as a flat map of all that it says, in which two versions can be compared key by key.

use crate::edit::describe::set_member;
use crate::edit::facts::join_comments;
use crate::edit::list::{Entry, List, json};
use crate::edit::open_file::{COMMENTS, HISTORY, META, OpenFile, REDIRECTS, SCOPES, TAGS, TYPES};
use gptags_format::limits;
use gptags_format::value::FAMILY_PREFIX;
use gptags_format::vocabulary::Vocabulary;
use std::collections::{BTreeMap, BTreeSet};

/// The fields that are merged entry by entry. Any other is merged as a whole.
pub(super) const LISTS: [&str; 7] = [TAGS, COMMENTS, TYPES, REDIRECTS, SCOPES, META, HISTORY];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    /// A whole field.
    Field(String),
    /// An entry of a field.
    Entry(&'static str, String),
    /// A tag, and a key of its metadata.
    Meta(String, String),
}

impl Key {
    /// The name that it is about: a tag, or an old name.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Field(_) | Self::Entry(SCOPES, _) => None,
            Self::Entry(_, name) | Self::Meta(name, _) => Some(name),
        }
    }
}

/// Some JSON as it is written; empty for an item of a list. Two are equal if they mean the same.
#[derive(Clone, Debug)]
pub(super) struct Json(pub String);

impl Json {
    fn value(&self) -> Option<serde_json::Value> {
        serde_json::from_str(&self.0).ok()
    }

    pub fn items(&self) -> Vec<serde_json::Value> {
        serde_json::from_str(&self.0).unwrap_or_default()
    }

    pub fn text(&self) -> String {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.value().is_some_and(|value| Some(value) == other.value())
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Entries(pub BTreeMap<Key, Json>);

impl Entries {
    /// Reads a file without errors. Of its fields, only `lists` are taken apart.
    pub fn read(file: &OpenFile, lists: &[&'static str]) -> Self {
        let mut entries = Self::default();
        for field in file.fields() {
            let Some(&list) = lists.iter().find(|list| **list == field.key) else {
                entries.add(Key::Field(field.key.clone()), field.value.clone());
                continue;
            };
            for entry in List::parse(&field.value).into_iter().flat_map(|list| list.entries).map(Entry::plain) {
                if list == META {
                    for member in List::parse(&entry.value).into_iter().flat_map(|list| list.entries) {
                        entries.add(Key::Meta(entry.key.clone(), member.key), member.value);
                    }
                } else {
                    entries.add(Key::Entry(list, entry.key), entry.value);
                }
            }
        }
        entries
    }

    /// Of two values for one key the first stays, but comments are joined.
    fn add(&mut self, key: Key, value: String) {
        let is_comment = matches!(key, Key::Entry(COMMENTS, _));
        let stays = self.0.entry(key).or_insert_with(|| Json(value.clone()));
        if is_comment && stays.0 != value {
            stays.0 = json(&join_comments(&stays.text(), &Json(value).text()));
        }
    }

    /// The names and values in one field.
    pub fn field(&self, field: &'static str) -> impl Iterator<Item = (&str, &Json)> {
        self.0.range(Key::Entry(field, String::new())..).map_while(move |(key, value)| match key {
            Key::Entry(own, name) if *own == field => Some((name.as_str(), value)),
            _ => None,
        })
    }

    pub fn get(&self, field: &'static str, name: &str) -> Option<&Json> {
        self.0.get(&Key::Entry(field, name.to_owned()))
    }

    /// A tag's type, without its family.
    pub fn value_type(&self, tag: &str) -> String {
        let declared = self.get(TYPES, tag).map_or_else(|| "u64".to_owned(), Json::text);
        declared.split(':').next().unwrap_or_default().to_owned()
    }

    pub fn redirects(&self) -> BTreeMap<String, String> {
        self.field(REDIRECTS).map(|(old, new)| (old.to_owned(), new.text())).collect()
    }

    /// The listed tags and their parents.
    pub fn tree(&self) -> Vocabulary {
        Vocabulary::from_names(self.field(TAGS).map(|(tag, _)| tag).collect(), limits::TAGS).unwrap_or_default()
    }

    /// The same, with each tag called by its `new_name`.
    pub fn renamed(&self, new_name: impl Fn(&str) -> String) -> Self {
        // Where two tags become one, what was said of the one that keeps its name comes first.
        let mut entries = Vec::from_iter(self.0.iter().map(|(key, value)| {
            let new_key = match key {
                Key::Entry(field @ (TAGS | COMMENTS | TYPES), tag) => Key::Entry(field, new_name(tag)),
                Key::Meta(tag, member) => Key::Meta(new_name(tag), member.clone()),
                _ => key.clone(),
            };
            let family = family(key, value).map(|family| json(&[FAMILY_PREFIX, &new_name(&family)].concat()));
            (new_key != *key, new_key, family.unwrap_or_else(|| value.0.clone()))
        }));
        entries.sort_by_key(|(is_renamed, ..)| *is_renamed);
        let mut renamed = Self::default();
        entries.into_iter().for_each(|(_, key, value)| renamed.add(key, value));
        renamed
    }

    /// The text of `file`, which says `said`, changed as little as possible to say these entries.
    pub fn write(&self, mut file: OpenFile, said: &Self) -> String {
        let keys = BTreeSet::from_iter(self.0.keys().chain(said.0.keys()));
        let mut lists = BTreeMap::<&'static str, BTreeMap<&str, Option<&Json>>>::new();
        for key in keys.into_iter().filter(|key| self.0.get(key) != said.0.get(key)) {
            match (key, self.0.get(key)) {
                (Key::Field(field), Some(value)) => file.set(field, value.0.clone()),
                (Key::Field(field), None) => file.remove(field),
                (Key::Entry(field, name), value) => drop(lists.entry(field).or_default().insert(name, value)),
                (Key::Meta(tag, member), value) => {
                    file.edit(META, |list| set_member(list, tag, member, value.map(Json::text).as_deref()));
                }
            }
        }
        for (field, changes) in lists {
            file.edit(field, |list| {
                list.take(|name| matches!(changes.get(name), Some(None)));
                let entries = changes.iter().filter_map(|(name, value)| Some(Entry::raw(name, (*value)?.0.clone())));
                list.replace(entries);
            });
        }
        file.text()
    }
}

/// The family that an entry names, if it is a type such as `tag:Classes`.
pub(super) fn family(key: &Key, value: &Json) -> Option<String> {
    matches!(key, Key::Entry(TYPES, _)).then(|| value.text().strip_prefix(FAMILY_PREFIX).map(str::to_owned)).flatten()
}
