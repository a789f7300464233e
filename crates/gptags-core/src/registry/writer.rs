//! What only writers need to know: which source declares what. Of the tags, it holds only those that differ from the
//! baked tables, so adding a tag costs no more in a large game.

use super::facts::{self, Facts, Named, SourceKind, Types};
use super::id_map::{IdMap, IdSet};
use super::ordinals::FreeOrdinals;
use super::recent::RecentChanges;
use gptags_format::history::Histories;
use gptags_format::notes::Notes;
use gptags_format::redirects::Redirects;
use gptags_format::tables::{self, Tables};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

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

pub(super) struct Source {
    pub(super) members: Members,
    pub(super) facts: Facts,
}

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
    /// The tags whose reasons say `unregistered`.
    pub(super) unregistered: BTreeSet<u64>,
    pub(super) sources: BTreeMap<String, Source>,
    /// The facts of every vocabulary that joined the defaults permanently.
    pub(super) permanent: Facts,
    /// This and the next five are the facts of all sources together.
    pub(super) types: Types,
    pub(super) families: BTreeMap<String, String>,
    pub(super) scopes: BTreeSet<String>,
    pub(super) notes: Notes,
    pub(super) redirects: Redirects,
    pub(super) history: Histories,
    /// The undeclared ids whose histories are kept after their sources have gone.
    pub(super) remembered: IdSet,
    /// How many tags are declared.
    pub(super) declared_count: usize,
    /// Each declared tag, paired with each of its old ids.
    pub(super) old_ids: BTreeSet<(u64, u64)>,
    pub(super) counts: Counts,
    /// For each parent of run-time tags (0 for the roots), the ordinals that are left for more children.
    pub(super) free_ordinals: IdMap<FreeOrdinals>,
    /// The parent (or 0) and the id of each live run-time tag. The lists of children that readers walk are in this order.
    pub(super) children: BTreeSet<(u64, u64)>,
    pub(super) recent: RecentChanges,
    /// How many baked files declare each baked tag. It is counted when a baked file is first replaced or removed.
    file_counts: OnceCell<Vec<u32>>,
}

impl Writer {
    pub(super) fn new(tables: &Tables) -> Self {
        let source = |file| Source { members: Members::Baked(file), facts: Facts::of_baked(tables, file) };
        let sources: BTreeMap<_, _> = tables.sources.iter().map(|file| (file.path.to_owned(), source(file))).collect();
        let all = sources.iter().map(|(name, source)| Named { name, kind: SourceKind::GameFile, facts: &source.facts });
        // The build has checked these files, so there are no errors.
        let (all, errors) = (Vec::from_iter(all), &mut Vec::new());
        let redirects = facts::join_redirects(&all, errors);
        Self {
            types: facts::join_types(&all, errors),
            families: facts::join_families(&all, &redirects, errors),
            history: facts::join_histories(&all, errors),
            scopes: facts::join_scopes(&all),
            notes: if facts::KEEPS_NOTES { facts::join_notes(&all) } else { Notes::default() },
            redirects,
            sources,
            declared_count: tables.count(),
            old_ids: tables.old_ids().filter_map(|old| Some((tables.redirect(old)?, old))).collect(),
            ..Self::default()
        }
    }

    pub(super) fn old_ids_of(&self, id: u64) -> impl Iterator<Item = u64> {
        self.old_ids.range((id, 0)..=(id, u64::MAX)).map(|&(_, old)| old)
    }

    pub(super) fn reasons(&self, id: u64) -> Reasons {
        self.reasons.get(&id).copied().unwrap_or_default()
    }

    /// Whether a tag is among the defaults.
    pub(super) fn is_default(&self, tables: &Tables, id: u64, reasons: Reasons) -> bool {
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
