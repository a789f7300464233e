//! The tags that are there already, where an import goes.

use super::repair::UNREAL_NAME;
use super::spellings::Spellings;
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::merge;
use gptags_format::name::{self, quoted};
use gptags_format::redirects::Redirects;
use gptags_format::vocabulary::Vocabulary;
use std::collections::HashSet;

/// Where an import goes. The default is a file on its own.
#[derive(Clone, Debug, Default)]
pub struct Destination<'a> {
    /// The project's other tag files. A redirect may lead to their tags.
    pub others: Vec<&'a TagFile>,
    /// For an update, the file as it is now. The import then holds only what the project lacks.
    pub updated: Option<&'a TagFile>,
}

/// A [`Destination`], ready for questions.
pub(super) struct Existing<'a> {
    pub destination: &'a Destination<'a>,
    pub vocabulary: Vocabulary,
    pub redirects: Redirects,
    /// Its tags and old names.
    spellings: Spellings,
}

impl<'a> Existing<'a> {
    pub fn new(destination: &'a Destination<'a>, keep_case: bool) -> Self {
        let updated = destination.updated.map(|file| TagFile { registered: true, ..file.clone() });
        let (vocabulary, _) = merge::part(destination.others.iter().copied().chain(&updated));
        let mut spellings = Spellings::new(keep_case);
        for name in vocabulary.names().chain(vocabulary.redirects.keys().map(String::as_str)) {
            spellings.add(name);
        }
        Self { destination, redirects: Redirects::new(vocabulary.redirects.clone()), vocabulary, spellings }
    }

    pub fn is_update(&self) -> bool {
        self.destination.updated.is_some()
    }

    pub fn files(&self) -> impl Iterator<Item = &'a TagFile> {
        self.destination.others.iter().copied().chain(self.destination.updated)
    }

    /// Its tags and old names, drafts' too.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let listed = self.files().flat_map(|file| &file.tags).map(|tag| tag.value.as_str());
        listed.chain(self.vocabulary.redirects.keys().map(String::as_str))
    }

    pub fn has(&self, name: &str) -> bool {
        self.vocabulary.find(name).is_some()
    }

    /// A name, with as much of it as is known in the project's spelling.
    pub fn spell(&self, name: &str) -> String {
        let is_exact = self.has(name) || self.vocabulary.redirects.contains_key(name);
        if is_exact { name.to_owned() } else { self.spellings.spell(name) }
    }

    /// The Unreal name and today's name of each tag that an earlier import repaired.
    pub fn earlier_repairs(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let meta = self.files().flat_map(|file| &file.meta).filter(|(_, key, _)| key.value == UNREAL_NAME);
        meta.map(|(tag, _, unreal)| (unreal.value.as_str(), tag.value.as_str()))
    }
}

/// What is lost when a tag file is replaced by an import: one warning for each field.
pub fn losses(old: &TagFile, imported: &[u8]) -> Vec<Diagnostic> {
    use serde_json::Value;
    let new: Value = serde_json::from_slice(imported).unwrap_or_default();
    let Ok(Value::Object(fields)) = serde_json::from_str(old.text.as_str()) else {
        let message = format!("{} cannot be read as a tag file, so all that it holds is dropped", old.path());
        return vec![Diagnostic::warning(Kind::LeftOut, message)];
    };
    let lost = fields.iter().filter(|(field, _)| *field != "registered").filter_map(|(field, value)| {
        let names: Vec<&str> = match value {
            Value::Array(items) => {
                let kept = new[field].as_array().into_iter().flatten().filter_map(Value::as_str);
                let kept: HashSet<&str> = kept.flat_map(name::lineage).collect();
                items.iter().map(|item| item.as_str().unwrap_or("...")).filter(|item| !kept.contains(item)).collect()
            }
            Value::Object(members) => {
                members.iter().filter(|(key, value)| new[field][key] != **value).map(|(key, _)| key.as_str()).collect()
            }
            _ => return Some(format!("its field {}", quoted(field))),
        };
        (!names.is_empty()).then(|| format!("{} from {}", some_of(&names), quoted(field)))
    });
    let warning = |what| Diagnostic::warning(Kind::LeftOut, format!("replacing {} drops {what}", old.path()));
    let mut warnings: Vec<Diagnostic> = lost.map(warning).collect();
    if let Some(last) = warnings.last_mut() {
        last.help = "use --update in place of --force to keep what the file has".to_owned();
    }
    warnings
}

/// Names for a message: the first few, and how many more there are.
pub(super) fn some_of(names: &[&str]) -> String {
    const SHOWN: usize = 20;
    let shown = names.iter().take(SHOWN).map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}
