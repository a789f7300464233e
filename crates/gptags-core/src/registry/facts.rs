//! What a source declares besides its tags, and how the facts of all sources are joined.
//!
//! A new field of the tag files gets a place in [`Facts`], in [`Joined`], and in `publish` for readers to see.

use super::id_map::IdMap;
use gptags_format::diagnostic::Diagnostic;
use gptags_format::history::{Earlier, Histories, Meaning};
use gptags_format::name;
use gptags_format::notes::{Note, Notes};
use gptags_format::redirects::Redirects;
use gptags_format::tables::{self, Tables};
use gptags_format::validity::{self, Declaration};
use gptags_format::value::ValueType;
use gptags_format::vocabulary::Vocabulary;
use std::collections::{BTreeMap, BTreeSet};

/// Whether the registry keeps comments and metadata.
pub(super) const KEEPS_NOTES: bool = cfg!(feature = "meta");

/// The facts of one source. Each list is by the name of the tag that a fact is about.
#[derive(Clone, Default)]
pub(super) struct Facts {
    pub(super) types: Vec<(String, ValueType)>,
    pub(super) families: Vec<(String, String)>,
    /// The key, or `None` for a comment, and the text.
    pub(super) notes: Vec<(String, (Option<String>, String))>,
    pub(super) redirects: BTreeMap<String, String>,
    /// A history belongs to a name and not to a tag, so it never follows a redirect.
    pub(super) history: Histories,
    pub(super) scopes: BTreeSet<String>,
}

fn owned_notes<'a>(notes: impl Iterator<Item = Note<'a>>) -> Vec<(String, (Option<String>, String))> {
    let owned = notes.map(|note| (note.tag.to_owned(), (note.key.map(str::to_owned), note.text.to_owned())));
    if KEEPS_NOTES { owned.collect() } else { Vec::new() }
}

impl Facts {
    pub(super) fn of_vocabulary(vocabulary: &Vocabulary) -> Self {
        Self {
            types: vocabulary.types.clone().into_iter().collect(),
            families: vocabulary.families.clone().into_iter().collect(),
            notes: owned_notes(vocabulary.notes()),
            redirects: vocabulary.redirects.clone(),
            history: vocabulary.history.clone(),
            scopes: vocabulary.scopes.clone(),
        }
    }

    pub(super) fn of_baked(tables: &Tables, source: &tables::Source) -> Self {
        let owned = |&(first, second): &(&str, &str)| (first.to_owned(), second.to_owned());
        let typed = |index| {
            let ty = tables.slot(tables.id(index)).map(|slot| slot.value_type()).unwrap_or_default();
            (tables.name(index).to_owned(), ty)
        };
        let mut history = Histories::new();
        for &(name, value_type, became, drops) in source.history {
            history.entry(name.to_owned()).or_default().push(Earlier {
                value_type,
                became: Meaning::parse(became),
                drops,
            });
        }
        Self {
            history,
            types: tables.members(source.typed.clone()).map(typed).collect(),
            families: source.families.iter().map(owned).collect(),
            notes: owned_notes(source.notes.iter().copied()),
            redirects: source.redirects.iter().map(owned).collect(),
            scopes: source.scopes.iter().map(|&scope| scope.to_owned()).collect(),
        }
    }

    /// The name of the tag that each fact is about.
    pub(super) fn tags_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let types = self.types.iter_mut().map(|(tag, _)| tag);
        types.chain(self.families.iter_mut().map(|(tag, _)| tag)).chain(self.notes.iter_mut().map(|(tag, _)| tag))
    }

    /// Whether a fact is about a tag that `is_wanted`. A tag with a family has a type too.
    pub(super) fn is_about(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.types.iter().any(|(tag, _)| is_wanted(tag)) || self.notes.iter().any(|(tag, _)| is_wanted(tag))
    }

    /// Adds the facts of another source after these, without repeats.
    pub(super) fn extend(&mut self, other: Self) {
        fn append<T: Ord>(list: &mut Vec<T>, mut more: Vec<T>) {
            let known = BTreeSet::from_iter(list.iter());
            more.retain(|item| !known.contains(item));
            list.extend(more);
        }
        append(&mut self.types, other.types);
        append(&mut self.families, other.families);
        append(&mut self.notes, other.notes);
        self.scopes.extend(other.scopes);
        for (old, new) in other.redirects {
            self.redirects.entry(old).or_insert(new);
        }
        for (name, entries) in other.history {
            let known = self.history.entry(name).or_default();
            known.extend(entries.into_iter().skip(known.len()));
        }
    }
}

/// What kind of source some facts come from. For metadata, an earlier kind overrides a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SourceKind {
    Mod,
    Permanent,
    /// A baked file, or what a hot reload has put in its place.
    GameFile,
}

/// A source's facts, and its name for errors.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub(super) name: &'a str,
    pub(super) kind: SourceKind,
    pub(super) facts: &'a Facts,
}

pub(super) type Types = IdMap<(String, ValueType)>;

/// The facts of all sources together, but for the redirects and histories. A change leaves `None` for each kind that it does not touch.
#[derive(Default)]
pub(super) struct Joined {
    pub(super) types: Option<Types>,
    pub(super) families: Option<BTreeMap<String, String>>,
    pub(super) scopes: Option<BTreeSet<String>>,
    pub(super) notes: Option<Notes>,
}

pub(super) fn join_redirects(all: &[Named<'_>], errors: &mut Vec<Diagnostic>) -> Redirects {
    let declarations = all.iter().flat_map(|source| {
        let origin = source.name;
        source.facts.redirects.iter().map(move |(old, new)| Declaration { name: old, value: new.as_str(), origin })
    });
    validity::join_redirects(declarations, |_, error| errors.push(error))
}

pub(super) fn join_histories(all: &[Named<'_>], errors: &mut Vec<Diagnostic>) -> Histories {
    let declarations = all.iter().flat_map(|source| {
        let origin = source.name;
        source.facts.history.iter().map(move |(name, entries)| Declaration { name, value: entries.as_slice(), origin })
    });
    validity::join_histories(declarations, |_, error| errors.push(error))
}

pub(super) fn join_types(all: &[Named<'_>], errors: &mut Vec<Diagnostic>) -> Types {
    let declarations = all.iter().flat_map(|source| {
        source.facts.types.iter().map(|(name, ty)| Declaration { name, value: *ty, origin: source.name })
    });
    let types = validity::join_types(declarations, |_, error| errors.push(error));
    types.into_iter().map(|(name, ty)| (name::id(&name), (name, ty))).collect()
}

pub(super) fn join_families(
    all: &[Named<'_>],
    redirects: &Redirects,
    errors: &mut Vec<Diagnostic>,
) -> BTreeMap<String, String> {
    let declarations = all.iter().flat_map(|source| {
        let origin = source.name;
        source.facts.families.iter().map(move |(name, family)| Declaration { name, value: family.as_str(), origin })
    });
    validity::join_families(declarations, redirects, |_, error| errors.push(error))
}

pub(super) fn join_scopes(all: &[Named<'_>]) -> BTreeSet<String> {
    all.iter().flat_map(|source| &source.facts.scopes).cloned().collect()
}

/// Named sources are taken in the order of their names, so that the result does not depend on which was added first.
pub(super) fn join_notes(all: &[Named<'_>]) -> Notes {
    let mut sorted = all.to_vec();
    sorted.sort_by_key(|source| (source.kind, Some(source.name).filter(|_| source.kind != SourceKind::Permanent)));
    let notes = sorted.iter().flat_map(|source| &source.facts.notes);
    notes.map(|(tag, (key, text))| Note { tag, key: key.as_deref(), text }).collect()
}
