//! The `.gptags` file that an import makes.

use super::destination::{Existing, some_of};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::name;
use std::collections::{BTreeMap, BTreeSet, HashSet};

#[derive(Default, serde::Serialize)]
pub(super) struct NewFile {
    pub registered: bool,
    pub tags: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub comments: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub redirects: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub meta: BTreeMap<String, BTreeMap<&'static str, String>>,
}

impl NewFile {
    pub fn bytes(&self) -> Vec<u8> {
        (serde_json::to_string_pretty(self).expect("strings are always JSON") + "\n").into_bytes()
    }

    /// Leaves only what an update adds, and tells where the project goes on to differ from the input.
    pub fn keep_only_news(&mut self, existing: &Existing<'_>) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        let mut note = |what: &str, names: Vec<&str>, help: &str| {
            let message = || format!("{what}: {}", some_of(&names));
            notes.extend((!names.is_empty()).then(|| Diagnostic::note(Kind::SideEffect, message()).help(help)));
        };
        let imported: HashSet<&str> = self.tags.iter().flat_map(|tag| name::lineage(tag)).collect();
        let own = existing.destination.updated.iter().flat_map(|file| &file.tags).map(|tag| tag.value.as_str());
        let absent = own.filter(|tag| !imported.contains(tag)).collect();
        note("these tags are not in the input, and stay", absent, "`cargo gptags rm` removes one");

        let vocabulary = &existing.vocabulary;
        let differs = |tag: &String| vocabulary.comments.get(tag).is_some_and(|own| *own != self.comments[tag]);
        let commented = self.comments.keys().filter(|tag| differs(tag)).map(String::as_str).collect();
        note("these tags have another comment in the input, and keep their own", commented, "");

        let listed: HashSet<&str> = existing.files().flat_map(|file| &file.tags).map(|tag| &*tag.value).collect();
        let is_draft = |tag: &str| listed.contains(tag) && !existing.has(tag);
        self.tags.retain(|tag| !listed.contains(tag.as_str()));
        self.comments.retain(|tag, _| !vocabulary.comments.contains_key(tag) && !is_draft(tag));
        self.types.retain(|tag, _| !existing.has(tag) && !is_draft(tag));
        self.redirects.retain(|old, _| !vocabulary.redirects.contains_key(old));
        notes
    }
}
