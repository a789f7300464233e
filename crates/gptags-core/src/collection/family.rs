//! Questions about a tag and its descendants in one store.

use crate::number::Number;
use crate::registry::ordinals::UNKNOWN;
use crate::registry::{Lookup, Registry, View, flag};
use crate::store::{Entry, Store};
use gptags_format::tables::{OrdinalRange, Slot};
use gptags_format::value::ValueType;

/// Whether the store holds a tag or a descendant of it: one lookup and one range test, as a rule.
#[inline(always)]
pub fn contains(lookup: &Lookup, store: &Store, id: u64) -> bool {
    contains_resolved(lookup.registry, store, id, lookup.slot(id))
}

/// [`contains`] for a tag that has been looked up already. `slot` is `None` if the tag is not baked.
#[inline(always)]
pub fn contains_resolved(registry: &Registry, store: &Store, id: u64, slot: Option<Slot>) -> bool {
    match slot {
        Some(slot) => match store.any_in_quickly(slot.range(), registry.flags()) {
            Some(answer) => answer,
            None => contains_marked(registry, store, id, slot),
        },
        None => contains_added(registry, store, id),
    }
}

// These are not rare, but `cold` lets the caller's common path run straight through.
#[cold]
#[inline(never)]
fn contains_marked(registry: &Registry, store: &Store, id: u64, slot: Slot) -> bool {
    let (range, flags) = (slot.range(), registry.flags());
    store.any_in_marked(range, flags).unwrap_or_else(|| contains_range(registry, store, id, range, flags))
}

#[cold]
#[inline(never)]
fn contains_added(registry: &Registry, store: &Store, id: u64) -> bool {
    let flags = registry.flags();
    match registry.added_range(id, flags) {
        Some(range) => {
            store.any_in_quickly(range, flags).unwrap_or_else(|| contains_range(registry, store, id, range, flags))
        }
        None => contains_now(registry, store, id),
    }
}

/// [`contains`], given the range that held just the family under `flags`.
#[inline(never)]
fn contains_range(registry: &Registry, store: &Store, id: u64, range: OrdinalRange, flags: u8) -> bool {
    store.any_in(range, flags).unwrap_or_else(|| match store.stale_mask() & flag::ADDED {
        0 => registry.read(|view| has_live_member(view, store, id, range)),
        _ => contains_now(registry, store, id),
    })
}

/// [`contains`] for a store whose numbers are right, but may be those of tags that are no longer registered.
#[inline]
fn has_live_member(view: View<'_>, store: &Store, id: u64, range: OrdinalRange) -> bool {
    store.find_in(range, |held| held == id || view.is_live(held))
}

#[inline(never)]
pub(super) fn contains_now(registry: &Registry, store: &Store, id: u64) -> bool {
    registry.read(|view| contains_under(view, store, id))
}

/// [`contains`] in one state of the registry.
#[inline]
pub fn contains_under(view: View<'_>, store: &Store, id: u64) -> bool {
    match view.exact_range(id).filter(|_| !has_unknown_ordinals(view, store)) {
        Some(range) => store.any_in(range, view.flags()).unwrap_or_else(|| has_live_member(view, store, id, range)),
        None => store.holds(id) || find_descendant(view, store, id, |_| true),
    }
}

/// Whether the store may hold a tag that was registered only after it was added.
#[inline]
fn has_unknown_ordinals(view: View<'_>, store: &Store) -> bool {
    store.stale_mask() & view.flags() & flag::ADDED != 0
}

/// Offers `found` each held descendant of a tag, in no order, until it returns true.
#[inline]
fn find_descendant(view: View<'_>, store: &Store, id: u64, mut found: impl FnMut(u64) -> bool) -> bool {
    let Some(family) = view.family(id).filter(|family| !family.is_alone) else { return false };
    let mut confirm = |held| view.is_below(held, family) && found(held);
    store.find_in(family.range, &mut confirm)
        || has_unknown_ordinals(view, store) && store.find_in(OrdinalRange { start: UNKNOWN, len: 1 }, confirm)
}

/// Whether the store holds a descendant of a tag.
pub fn contains_descendant(view: View<'_>, store: &Store, id: u64) -> bool {
    find_descendant(view, store, id, |_| true)
}

/// Whether a tag is registered, and the store holds nothing but its descendants.
pub fn contains_only_descendants(view: View<'_>, store: &Store, id: u64) -> bool {
    view.family(id).is_some_and(|family| store.unordered().all(|entry| view.is_below(entry.id, family)))
}

/// Whether a tag is registered, and the store holds all of its descendants.
pub fn contains_all_descendants(view: View<'_>, store: &Store, id: u64) -> bool {
    fn below(view: View<'_>, store: &Store, id: u64) -> bool {
        view.unsorted_children(Some(id)).all(|child| store.holds(child) && below(view, store, child))
    }
    view.is_live(id) && below(view, store, id)
}

fn for_each_member(view: View<'_>, store: &Store, id: u64, mut visit: impl FnMut(u64)) {
    if store.holds(id) {
        visit(id);
    }
    find_descendant(view, store, id, |held| {
        visit(held);
        false
    });
}

/// How many of a family are held.
pub fn count(view: View<'_>, store: &Store, id: u64) -> usize {
    let mut count = 0;
    for_each_member(view, store, id, |_| count += 1);
    count
}

/// The entries of a family.
pub fn matching(view: View<'_>, store: &Store, id: u64) -> Store {
    let mut members = Store::new();
    for_each_member(view, store, id, |id| {
        members.insert(Entry { id, value: store.get(id).unwrap_or(0), ordinal: view.ordinal(id) });
    });
    members
}

/// The entries that hold numbers, by ascending id, so that a sum of floats is the same everywhere.
fn numbers<'a>(view: View<'a>, store: &'a Store) -> impl Iterator<Item = (Entry, Number)> + use<'a> {
    store.iter().filter_map(move |entry| match view.value_type(entry.id) {
        ValueType::Tag => None,
        ty => Some((entry, Number::read(ty, entry.value))),
    })
}

/// The sum of a family's values, each read in its own type.
pub fn sum(view: View<'_>, store: &Store, id: u64) -> Number {
    numbers(view, &matching(view, store, id)).fold(Number::Whole(0), |sum, (_, number)| sum.plus(number))
}

/// The entry of a family with the largest value; of equals, the one with the lowest id.
pub fn max(view: View<'_>, store: &Store, id: u64) -> Option<Entry> {
    let members = matching(view, store, id);
    let ordered = numbers(view, &members).filter(|(_, number)| !number.double().is_nan());
    ordered.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(entry, _)| entry)
}
