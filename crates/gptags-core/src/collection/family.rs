//! Questions about a family, which is a tag and its descendants, in one store.
//!
//! Each entry carries its tag's ordinal, and a family is one range of ordinals. So `contains` is a lookup and a test:
//!
//! ```text
//! "Effects.Debuff" --perfect hash--> 30..40 --is any held ordinal in it?--> [12, 35, 71] --> yes
//! ```
//!
//! That is the whole answer unless the registry has changed in a way that concerns the store. The registry's flags say
//! how it has changed, and the store's stale mask says which changes concern it. If the two share a flag:
//!
//! - a tag was unregistered, so each entry that the range finds is checked against the registry; or
//! - a tag may have been registered after it was added, so the entries that have no ordinal are checked as well.

use crate::number::Number;
use crate::registry::ordinals::UNKNOWN;
use crate::registry::{Lookup, Registry, View, flag};
use crate::store::{Entry, Store};
use gptags_format::tables::{OrdinalRange, Slot};
use gptags_format::value::ValueType;

/// Whether the store holds a tag or a descendant of it.
#[inline(always)]
pub fn contains(lookup: &Lookup, store: &Store, id: u64) -> bool {
    contains_resolved(lookup.registry, store, id, lookup.slot(id))
}

/// [`contains`] for a tag that has been looked up already. `slot` is `None` if the tag is not baked.
#[inline(always)]
pub fn contains_resolved(registry: &Registry, store: &Store, id: u64, slot: Option<Slot>) -> bool {
    let Some(slot) = slot else { return contains_run_time_tag(registry, store, id) };
    store
        .any_in_quickly(slot.range(), registry.flags())
        .unwrap_or_else(|| contains_in_any_form(registry, store, id, slot))
}

// These are not rare, but `cold` lets the caller's code for the inline form run straight through.
#[cold]
#[inline(never)]
fn contains_in_any_form(registry: &Registry, store: &Store, id: u64, slot: Slot) -> bool {
    store.any_in(slot.range(), registry.flags()).unwrap_or_else(|| contains_now(registry, store, id))
}

#[cold]
#[inline(never)]
fn contains_run_time_tag(registry: &Registry, store: &Store, id: u64) -> bool {
    let flags = registry.flags();
    let answer = registry.added_range(id, flags).and_then(|range| store.any_in(range, flags));
    answer.unwrap_or_else(|| contains_now(registry, store, id))
}

/// [`contains_under`] the registry's present state.
#[inline(never)]
pub(super) fn contains_now(registry: &Registry, store: &Store, id: u64) -> bool {
    registry.read(|view| contains_under(view, store, id))
}

/// [`contains`] in one state of the registry.
#[inline]
pub fn contains_under(view: View<'_>, store: &Store, id: u64) -> bool {
    match view.exact_range(id).filter(|_| !has_unknown_ordinals(view, store)) {
        Some(range) => store.any_in(range, view.flags()).unwrap_or_else(|| has_live_member(view, store, id, range)),
        None => store.holds(id) || contains_descendant(view, store, id),
    }
}

/// [`contains`] for a store whose ordinals are right, but may be those of tags that are no longer registered.
#[inline(never)]
fn has_live_member(view: View<'_>, store: &Store, id: u64, range: OrdinalRange) -> bool {
    store.find_in(range, |held| held == id || view.is_live(held))
}

/// Whether the store may hold a tag that was registered only after it was added.
#[inline]
fn has_unknown_ordinals(view: View<'_>, store: &Store) -> bool {
    store.stale_mask() & view.flags() & flag::ADDED != 0
}

/// Offers `found` each held descendant of a tag, in any order, until it returns true.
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
    view.family(id).is_some_and(|family| store.iter().all(|entry| view.is_below(entry.id, family)))
}

/// Whether a tag is registered, and the store holds all of its descendants.
pub fn contains_all_descendants(view: View<'_>, store: &Store, id: u64) -> bool {
    fn holds_all_below(view: View<'_>, store: &Store, id: u64) -> bool {
        view.unsorted_children(Some(id)).all(|child| store.holds(child) && holds_all_below(view, store, child))
    }
    view.is_live(id) && holds_all_below(view, store, id)
}

/// Visits the id of each held member of a family, in any order.
fn for_each_member_id(view: View<'_>, store: &Store, id: u64, mut visit: impl FnMut(u64)) {
    let mut visit_and_go_on = |held| {
        visit(held);
        false
    };
    match view.exact_range(id).filter(|_| store.stale_mask() & view.flags() == 0) {
        Some(range) => store.find_in(range, visit_and_go_on),
        None => store.holds(id) && visit_and_go_on(id) || find_descendant(view, store, id, visit_and_go_on),
    };
}

/// Visits the id and the value of each held member of a family, by ascending id. That order makes a sum of floats the
/// same everywhere.
#[inline(always)]
fn for_each_member(view: View<'_>, store: &Store, id: u64, mut visit: impl FnMut(u64, u64)) {
    match view.exact_range(id).and_then(|range| store.few_in(range, view.flags())) {
        Some(members) => members.for_each(|entry| visit(entry.id, entry.value)),
        None => sort_and_visit_members(view, store, id, &mut visit),
    }
}

/// [`for_each_member`] for a large store, or one whose ordinals may be stale. Up to 32 members allocate nothing.
#[inline(never)]
fn sort_and_visit_members(view: View<'_>, store: &Store, id: u64, visit: &mut dyn FnMut(u64, u64)) {
    let (mut few, mut more, mut count) = ([0; 32], Vec::new(), 0);
    for_each_member_id(view, store, id, |member| {
        match few.get_mut(count) {
            Some(place) => *place = member,
            None => more.push(member),
        }
        count += 1;
    });
    let members = if more.is_empty() {
        &mut few[..count]
    } else {
        more.extend(few);
        &mut more[..]
    };
    members.sort_unstable();
    members.iter().for_each(|&member| visit(member, store.value(member)));
}

/// How many of a family are held.
#[inline]
pub fn count(view: View<'_>, store: &Store, id: u64) -> usize {
    let few = view.exact_range(id).and_then(|range| store.few_in(range, view.flags()));
    few.map_or_else(|| count_one_by_one(view, store, id), Iterator::count)
}

fn count_one_by_one(view: View<'_>, store: &Store, id: u64) -> usize {
    let mut count = 0;
    for_each_member_id(view, store, id, |_| count += 1);
    count
}

/// The entries of a family.
pub fn matching(view: View<'_>, store: &Store, id: u64) -> Store {
    let mut members = crate::store::Builder::default();
    for_each_member(view, store, id, |id, value| members.push(Entry { id, value, ordinal: view.ordinal(id) }));
    members.finish()
}

/// A value as a number, unless the tag's values are tags.
#[inline(always)]
fn number(view: View<'_>, id: u64, value: u64) -> Option<Number> {
    match view.value_type(id) {
        ValueType::U64 => Some(Number::Whole(value.into())),
        ValueType::Tag => None,
        other => Some(Number::read(other, value)),
    }
}

/// The sum of a family's values, each read in its own type.
#[inline]
pub fn sum(view: View<'_>, store: &Store, id: u64) -> Number {
    let mut sum = Number::Whole(0);
    for_each_member(view, store, id, |id, value| {
        if let Some(number) = number(view, id, value) {
            sum = sum.plus(number);
        }
    });
    sum
}

/// The entry of a family with the largest value; of equals, the one with the lowest id.
#[inline]
pub fn max(view: View<'_>, store: &Store, id: u64) -> Option<Entry> {
    let mut largest: Option<(Number, u64, u64)> = None;
    for_each_member(view, store, id, |id, value| {
        let Some(number) = number(view, id, value) else { return };
        // NaN is not equal to itself, and is never the largest.
        if largest.map_or(number.partial_cmp(&number).is_some(), |(so_far, ..)| number > so_far) {
            largest = Some((number, id, value));
        }
    });
    largest.map(|(_, id, value)| Entry { id, value, ordinal: view.ordinal(id) })
}
