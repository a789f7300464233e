//! A store with subscribers: the changes that can be made to a collection.

mod family;
mod redirects;
pub mod sets;
mod subscribers;

pub use family::{contains, contains_all_descendants, contains_descendant, contains_only_descendants, contains_under};
pub use family::{contains_resolved, count, matching, max, sum};
pub use redirects::followed;
pub use subscribers::{Callback, Interest};

use crate::number::{self, Number};
use crate::registry::{Lookup, Registry};
use crate::store::{Entry, Store};
use crate::subscription::SubscriptionId;
use gptags_format::rule::Arithmetic;
use std::fmt;
use subscribers::Subscribers;

/// Three cache lines, aligned so that the numbers of a small collection lie in one.
#[derive(Default)]
#[repr(C, align(64))]
pub struct Collection {
    /// Its entries. None has the value 0.
    pub store: Store,
    subscribers: Option<Box<Subscribers>>,
}

/// A collection in the middle of a change to several tags, which its subscribers hear of at the end.
pub struct Batch<'a> {
    store: &'a mut Store,
    /// The value that each touched tag had at first; `None` when nobody listens.
    before: Option<Store>,
}

impl Batch<'_> {
    /// Gives a tag a value, where 0 removes it.
    pub fn put(&mut self, entry: Entry) {
        let old = put(self.store, entry);
        if let Some(before) = self.before.as_mut().filter(|before| entry.id != 0 && !before.holds(entry.id)) {
            before.insert(Entry { value: old, ..entry });
        }
    }

    /// As [`Batch::put`], finding the number.
    pub fn set(&mut self, lookup: &Lookup, id: u64, value: u64) {
        self.put(Entry { id, value, ordinal: lookup.describe(id).1 });
    }

    /// Gives a tag the value 1, in its type.
    pub fn add(&mut self, lookup: &Lookup, id: u64) {
        self.put(one(lookup, id));
    }
}

#[inline(always)]
fn put(store: &mut Store, entry: Entry) -> u64 {
    if entry.value == 0 || entry.id == 0 { store.remove(entry.id) } else { store.insert(entry) }.unwrap_or(0)
}

#[inline(always)]
fn one(lookup: &Lookup, id: u64) -> Entry {
    let (ty, ordinal) = lookup.describe(id);
    Entry { id, value: number::one(ty), ordinal }
}

/// Shows the names, sorted, with each value in its type.
pub fn debug(registry: &Registry, store: &Store, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut shown: Vec<_> =
        registry.read(|view| store.iter().map(|it| (view.show(it.id), view.show_value(it.id, it.value))).collect());
    shown.sort_unstable();
    let mut map = f.debug_map();
    for (name, value) in shown {
        map.entry(&format_args!("{name}"), &format_args!("{value}"));
    }
    map.finish()
}

impl From<Store> for Collection {
    #[inline]
    fn from(store: Store) -> Self {
        Self { store, subscribers: None }
    }
}

impl Collection {
    /// No tags and no subscribers.
    pub const fn new() -> Self {
        Self { store: Store::new(), subscribers: None }
    }

    #[inline(always)]
    fn put(&mut self, registry: &Registry, entry: Entry) {
        let old = put(&mut self.store, entry);
        if let Some(subscribers) = &mut self.subscribers {
            subscribers.tell_one(registry, &self.store, entry.id, old, entry.value);
        }
    }

    /// Gives a tag the value 1, in its type.
    #[inline(always)]
    pub fn add(&mut self, lookup: &Lookup, id: u64) {
        self.put(lookup.registry, one(lookup, id));
    }

    /// Removes a tag.
    #[inline(always)]
    pub fn remove(&mut self, registry: &Registry, id: u64) {
        self.put(registry, Entry { id, value: 0, ordinal: 0 });
    }

    /// Gives a tag these bits.
    #[inline(always)]
    pub fn set(&mut self, lookup: &Lookup, id: u64, value: u64) {
        self.put(lookup.registry, Entry { id, value, ordinal: lookup.describe(id).1 });
    }

    /// Does arithmetic on a tag's value, in its declared type.
    #[inline(always)]
    pub fn apply(&mut self, lookup: &Lookup, id: u64, arithmetic: Arithmetic, operand: Number) {
        let (ty, ordinal) = lookup.describe(id);
        let value = number::calculate(ty, self.store.get(id).unwrap_or(0), arithmetic, operand);
        self.put(lookup.registry, Entry { id, value, ordinal });
    }

    /// Changes several tags, and then tells the subscribers the net change of each, by ascending id.
    pub fn batch(&mut self, registry: &Registry, change: impl FnOnce(&mut Batch<'_>)) {
        let mut batch = Batch { store: &mut self.store, before: self.subscribers.is_some().then(Store::new) };
        change(&mut batch);
        if let (Some(before), Some(subscribers)) = (batch.before, &mut self.subscribers) {
            let changes = before.iter().map(|old| (old.id, old.value, self.store.get(old.id).unwrap_or(0)));
            subscribers.tell(registry, &self.store, changes);
        }
    }

    /// Takes new contents, and tells the subscribers the difference.
    pub fn replace(&mut self, registry: &Registry, store: Store) {
        let before = std::mem::replace(&mut self.store, store);
        if let Some(subscribers) = &mut self.subscribers {
            subscribers.tell(registry, &self.store, sets::changes(&before, &self.store));
        }
    }

    /// Applies each entry of another store.
    pub fn merge(&mut self, lookup: &Lookup, other: &Store, arithmetic: Arithmetic) {
        self.batch(lookup.registry, |batch| {
            for Entry { id, value, .. } in other.unordered() {
                let (ty, ordinal) = lookup.describe(id);
                let value =
                    number::calculate(ty, batch.store.get(id).unwrap_or(0), arithmetic, Number::read(ty, value));
                batch.put(Entry { id, value, ordinal });
            }
        });
    }

    /// Removes the tags of another store.
    pub fn remove_all(&mut self, registry: &Registry, other: &Store) {
        self.batch(registry, |batch| other.unordered().for_each(|entry| batch.put(Entry { value: 0, ..entry })));
    }

    /// Numbers the entries afresh, and tells presence subscribers what a change of the registry did.
    pub fn refresh(&mut self, registry: &Registry) {
        let renumbered = registry.read(|view| {
            let entries = || self.store.unordered().map(|entry| Entry { ordinal: view.ordinal(entry.id), ..entry });
            (self.store.has_outdated_stale_mask() || !entries().eq(self.store.unordered())).then(|| entries().collect())
        });
        if let Some(store) = renumbered {
            self.store = store;
        }
        if let Some(subscribers) = &mut self.subscribers {
            subscribers.tell_presence(registry, &self.store);
        }
    }

    /// Moves each value that is under an old id to the tag that the id now leads to.
    pub fn follow_redirects(&mut self, registry: &Registry) {
        if let Some(store) = registry.read(|view| followed(view, &self.store)) {
            self.replace(registry, store);
        }
        self.refresh(registry);
    }

    /// Adds a subscriber.
    pub fn subscribe(&mut self, registry: &Registry, interest: Interest, callback: Callback) -> SubscriptionId {
        self.subscribers.get_or_insert_default().add(registry, &self.store, interest, callback)
    }

    /// Removes a subscriber.
    pub fn unsubscribe(&mut self, id: SubscriptionId) {
        self.subscribers.take_if(|subscribers| subscribers.remove_and_is_empty(id));
    }
}
