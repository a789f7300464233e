//! Unreal ignores case, so of several spellings of a name the first one is imported.

use super::Origin;
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::name;
use std::collections::{BTreeMap, HashMap};

/// Names and their parents, by the spelling that came first.
pub(super) struct Spellings {
    keep_case: bool,
    firsts: HashMap<String, String>,
}

impl Spellings {
    pub fn new(keep_case: bool) -> Self {
        Self { keep_case, firsts: HashMap::new() }
    }

    /// What all spellings of a name have in common.
    pub fn key(&self, name: &str) -> String {
        if self.keep_case { name.to_owned() } else { name.to_ascii_lowercase() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.firsts.get(&self.key(name)).map(String::as_str)
    }

    /// The name, with as much of it as is known in the known spelling.
    pub fn spell(&self, name: &str) -> String {
        let known = name::lineage(name).find_map(|part| self.get(part)).unwrap_or_default();
        [known, &name[known.len()..]].concat()
    }

    /// Takes in a name, and gives its spelling.
    pub fn add(&mut self, name: &str) -> String {
        let spelled = self.spell(name);
        for part in name::lineage(&spelled) {
            if self.firsts.insert(self.key(part), part.to_owned()).is_some() {
                break;
            }
        }
        spelled
    }
}

/// The changes of case, gathered by segment: one early `Weaponset` can change hundreds of names.
#[derive(Default)]
pub(super) struct Respellings {
    /// For a segment as written and as imported: where it was met first, and how often.
    segments: BTreeMap<(String, String), (String, usize)>,
    /// How many names changed.
    pub count: usize,
}

impl Respellings {
    pub fn note(&mut self, written: &str, imported: &str, origin: &Origin<'_>) {
        self.count += usize::from(written != imported);
        for (written, imported) in written.split('.').zip(imported.split('.')).filter(|(a, b)| a != b) {
            let first = || (origin.text.place(origin.span.clone()).to_string(), 0);
            self.segments.entry((written.to_owned(), imported.to_owned())).or_insert_with(first).1 += 1;
        }
    }

    /// One line for each segment.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.segments.iter().map(|((written, imported), (first, count))| {
            let names = if *count == 1 { "at".to_owned() } else { format!("in {count} names, from") };
            let message =
                format!("`{written}` is imported as `{imported}`, the spelling that came first, {names} {first}");
            Diagnostic::warning(Kind::Respelled, message)
        })
    }
}
