//! What only writers need to know: which source declares what. Of the tags, it holds only those that differ from the
//! baked tables, so a change costs no more in a large game.

use super::id_map::{IdMap, IdSet};
use super::ordinals::FreeOrdinals;
use super::overlay::Node;
use gptags_format::name;
use gptags_format::redirects::Redirects;
use gptags_format::tables::{self, Tables};
use gptags_format::value::ValueType;
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// The reasons for which a tag is live, or is not.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Reasons {
    /// How many run-time sources declare it.
    pub(super) sources: u32,
    /// How many of the baked files that declare it have been replaced or removed.
    pub(super) removed_files: u32,
    /// It has joined the defaults permanently.
    pub(super) permanent: bool,
    /// `register` added it, until the next reset.
    pub(super) temporary: bool,
    /// `unregister` took it away from the defaults, until the next reset.
    pub(super) unregistered: bool,
}

/// The tags of a source, with their parents.
pub(super) enum Members {
    Baked(&'static tables::Source),
    Added(IdSet),
}

/// What a source declares besides its tags.
#[derive(Clone, Default)]
pub(super) struct Facts {
    pub(super) types: Vec<(String, ValueType)>,
    pub(super) redirects: BTreeMap<String, String>,
}

pub(super) struct Source {
    pub(super) members: Members,
    pub(super) facts: Facts,
}

pub(super) type Types = IdMap<(String, ValueType)>;

/// For each flag of the state word, how many tags it is true of.
#[derive(Default)]
pub(super) struct Counts {
    pub(super) retired_baked: usize,
    pub(super) retired: usize,
    pub(super) added: usize,
    pub(super) retyped: usize,
}

#[derive(Default)]
pub(super) struct Writer {
    pub(super) reasons: IdMap<Reasons>,
    pub(super) sources: BTreeMap<String, Source>,
    /// The facts of every vocabulary that joined the defaults permanently.
    pub(super) permanent: Facts,
    /// The types and redirects of all sources together.
    pub(super) types: Types,
    pub(super) redirects: Redirects,
    /// How many tags are declared.
    pub(super) declared_count: usize,
    pub(super) old_ids: usize,
    pub(super) counts: Counts,
    /// For each parent of run-time tags (0 for the roots): its newest child, and the ordinals left for more children.
    pub(super) children: IdMap<(&'static Node, FreeOrdinals)>,
    /// How many baked files declare each baked tag. It is counted when a baked file is first replaced or removed.
    file_counts: OnceCell<Vec<u32>>,
}

impl Writer {
    pub(super) fn new(tables: &Tables) -> Self {
        let mut writer = Self { declared_count: tables.count(), old_ids: tables.old_id_count(), ..Self::default() };
        let mut redirects = BTreeMap::new();
        for source in tables.sources {
            let mut facts = Facts::default();
            for index in tables.members(source.typed.clone()) {
                let ty = tables.slot(tables.id(index)).map(|slot| slot.value_type()).unwrap_or_default();
                facts.types.push((tables.name(index).to_owned(), ty));
            }
            facts.redirects.extend(source.redirects.iter().map(|&(old, new)| (old.to_owned(), new.to_owned())));
            writer.types.extend(facts.types.iter().map(|typed| (name::id(&typed.0), typed.clone())));
            for (old, new) in &facts.redirects {
                redirects.entry(old.clone()).or_insert_with(|| new.clone());
            }
            writer.sources.insert(source.path.to_owned(), Source { members: Members::Baked(source), facts });
        }
        Self { redirects: Redirects::new(redirects), ..writer }
    }

    pub(super) fn reasons(&self, id: u64) -> Reasons {
        self.reasons.get(&id).copied().unwrap_or_default()
    }

    /// Whether a tag is among the defaults.
    fn is_default(&self, tables: &Tables, id: u64, reasons: Reasons) -> bool {
        let still_baked =
            |index: usize| reasons.removed_files == 0 || reasons.removed_files < self.file_counts(tables)[index];
        reasons.sources > 0 || reasons.permanent || tables.index(id).is_some_and(still_baked)
    }

    /// Whether a tag is live, or would be after a reset. Conflicts and limits count such tags, so a reset cannot fail.
    pub(super) fn is_declared(&self, tables: &Tables, id: u64, reasons: Reasons) -> bool {
        reasons.temporary || self.is_default(tables, id, reasons)
    }

    pub(super) fn is_live(&self, tables: &Tables, id: u64, reasons: Reasons) -> bool {
        reasons.temporary || !reasons.unregistered && self.is_default(tables, id, reasons)
    }

    fn file_counts(&self, tables: &Tables) -> &[u32] {
        self.file_counts.get_or_init(|| {
            let mut file_counts = vec![0; tables.count()];
            let members = tables.sources.iter().flat_map(|source| baked_members(tables, source));
            members.for_each(|index| file_counts[index] += 1);
            file_counts
        })
    }
}

/// The index of each tag that a baked file lists or implies, once.
pub(super) fn baked_members(tables: &Tables, source: &tables::Source) -> Vec<usize> {
    let (mut members, mut previous) = (Vec::new(), None);
    // The listed tags ascend in pre-order, so an ancestor at or before the previous one has been added already.
    for listed in tables.members(source.listed.clone()) {
        let lineage = std::iter::successors(Some(listed), |&index| tables.parent(index));
        members.extend(lineage.take_while(|&index| Some(index) > previous));
        previous = Some(listed);
    }
    members
}
