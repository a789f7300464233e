//! The writer's record of who declares what. It holds only what differs from the baked tables, so its size and the
//! cost of a change do not grow with them.

use super::id_map::{IdMap, IdSet};
use super::ordinals::Room;
use super::overlay::Node;
use gptags_format::name;
use gptags_format::redirects::Redirects;
use gptags_format::tables::{self, Tables};
use gptags_format::value::ValueType;
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// Why a tag exists.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Account {
    /// How many run-time sources declare it.
    pub(super) sources: u32,
    /// How many of the baked files that declare it have been replaced or removed.
    pub(super) dropped: u32,
    /// It is among the defaults for good.
    pub(super) permanent: bool,
    /// `register` added it.
    pub(super) registered: bool,
    /// `unregister` took it away from the defaults, until the next reset.
    pub(super) masked: bool,
}

/// The tags of a source, with their parents.
pub(super) enum Members {
    Baked(&'static tables::Source),
    Added(IdSet),
}

/// What a source says of types and renames.
#[derive(Clone, Default)]
pub(super) struct Rules {
    pub(super) types: Vec<(String, ValueType)>,
    pub(super) redirects: BTreeMap<String, String>,
}

pub(super) struct Source {
    pub(super) members: Members,
    pub(super) rules: Rules,
}

pub(super) type Types = IdMap<(String, ValueType)>;

/// How many tags give cause for each flag of the state word.
#[derive(Default)]
pub(super) struct Counts {
    pub(super) hidden: usize,
    pub(super) retired: usize,
    pub(super) added: usize,
    pub(super) retyped: usize,
}

#[derive(Default)]
pub(super) struct Ledger {
    pub(super) accounts: IdMap<Account>,
    pub(super) sources: BTreeMap<String, Source>,
    /// The rules of all that was merged for good.
    pub(super) permanent: Rules,
    /// The types and redirects of all sources together.
    pub(super) types: Types,
    pub(super) redirects: Redirects,
    /// How many tags are registered, or would be after a reset.
    pub(super) present: usize,
    pub(super) old_ids: usize,
    pub(super) counts: Counts,
    /// For each parent of run-time tags, or 0 for the roots: the last in its list, and the ordinals that are left.
    pub(super) children: IdMap<(&'static Node, Room)>,
    /// How many baked files declare each baked tag. It is counted only when one of them goes.
    holders: OnceCell<Vec<u32>>,
}

impl Ledger {
    pub(super) fn new(tables: &Tables) -> Self {
        let mut ledger = Self { present: tables.count(), old_ids: tables.old_id_count(), ..Self::default() };
        let mut redirects = BTreeMap::new();
        for source in tables.sources {
            let mut rules = Rules::default();
            for index in tables.members(source.typed.clone()) {
                let ty = tables.slot(tables.id(index)).map(|slot| slot.value_type()).unwrap_or_default();
                rules.types.push((tables.name(index).to_owned(), ty));
            }
            rules.redirects.extend(source.redirects.iter().map(|&(old, new)| (old.to_owned(), new.to_owned())));
            ledger.types.extend(rules.types.iter().map(|typed| (name::id(&typed.0), typed.clone())));
            for (old, new) in &rules.redirects {
                redirects.entry(old.clone()).or_insert_with(|| new.clone());
            }
            ledger.sources.insert(source.path.to_owned(), Source { members: Members::Baked(source), rules });
        }
        Self { redirects: Redirects::new(redirects), ..ledger }
    }

    pub(super) fn account(&self, id: u64) -> Account {
        self.accounts.get(&id).copied().unwrap_or_default()
    }

    /// Whether a tag is among the defaults.
    fn is_default(&self, tables: &Tables, id: u64, account: Account) -> bool {
        let still_baked = |index: usize| account.dropped == 0 || account.dropped < self.holders(tables)[index];
        account.sources > 0 || account.permanent || tables.index(id).is_some_and(still_baked)
    }

    /// Whether a tag is registered, or would be after a reset. Conflicts and limits go by this, so a reset cannot fail.
    pub(super) fn is_present(&self, tables: &Tables, id: u64, account: Account) -> bool {
        account.registered || self.is_default(tables, id, account)
    }

    pub(super) fn is_live(&self, tables: &Tables, id: u64, account: Account) -> bool {
        account.registered || !account.masked && self.is_default(tables, id, account)
    }

    fn holders(&self, tables: &Tables) -> &[u32] {
        self.holders.get_or_init(|| {
            let mut holders = vec![0; tables.count()];
            let members = tables.sources.iter().flat_map(|source| baked_members(tables, source));
            members.for_each(|index| holders[index] += 1);
            holders
        })
    }
}

/// The index of each tag that a baked file lists or implies, once.
pub(super) fn baked_members(tables: &Tables, source: &tables::Source) -> Vec<usize> {
    let (mut members, mut previous) = (Vec::new(), None);
    // They ascend in pre-order, so an ancestor that comes no later than the previous one was counted with it.
    for listed in tables.members(source.listed.clone()) {
        let lineage = std::iter::successors(Some(listed), |&index| tables.parent(index));
        members.extend(lineage.take_while(|&index| Some(index) > previous));
        previous = Some(listed);
    }
    members
}
