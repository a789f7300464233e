//! The vocabulary that a macro checks against.

use crate::missing;
use gptags_build::name_table::{Meaning, NameTable, Origin};
use gptags_build::root;
use gptags_format::name;
use proc_macro2::Group;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

/// An editor's macro server lives through many builds, so it must not keep every vocabulary that it has met.
const KEPT: usize = 8;

pub(crate) struct Names {
    pub(crate) table: NameTable,
    /// `None` for a library's own vocabulary.
    pub(crate) origin: Option<Origin>,
}

impl Names {
    /// Opens the group only the first time that its digest is seen.
    pub(crate) fn cached(digest: String, group: &Group) -> Arc<Self> {
        static CACHE: Mutex<Vec<(String, Arc<Names>)>> = Mutex::new(Vec::new());
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, names)) = cache.iter().find(|(other, _)| *other == digest) {
            return names.clone();
        }
        let mut texts = group.stream().into_iter().map(|literal| literal.to_string().trim_matches('"').to_owned());
        let table = NameTable(texts.next().unwrap_or_default());
        let names = Arc::new(Self { table, origin: texts.next().and_then(|text| Origin::decode(&text)) });
        cache.insert(0, (digest, names.clone()));
        cache.truncate(KEPT);
        names
    }

    /// Refuses to check one project against the tags of another, with which it shares a target folder.
    pub(crate) fn check_project(&self) -> Result<(), String> {
        let root = self.origin.as_ref().and_then(|origin| origin.root.as_deref());
        let package = std::env::var_os("CARGO_PRIMARY_PACKAGE").and(std::env::var_os("CARGO_MANIFEST_DIR"));
        match (root, package.as_deref().map(Path::new)) {
            (Some(root), Some(package)) if !root::contains(root, package) => Err(format!(
                "gptags was built with the tags under {}, but this package is in {}; {}",
                root.display(),
                package.display(),
                root::advice()
            )),
            _ => Ok(()),
        }
    }

    /// What a name means today, or why it means nothing and what to do.
    pub(crate) fn find(&self, text: &str) -> Result<Meaning<'_>, String> {
        name::check(text).map_err(|error| error.message)?;
        self.table.find(text).ok_or_else(|| missing::explain(self, text))
    }
}
