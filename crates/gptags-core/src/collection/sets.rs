//! Questions about two stores. Those that take an optional view follow the hierarchy with one, and are exact without.

use super::contains_under;
use crate::registry::{Lookup, Registry, View};
use crate::store::Store;

#[inline]
fn has(view: Option<View<'_>>, store: &Store, id: u64) -> bool {
    view.map_or_else(|| store.holds(id), |view| contains_under(view, store, id))
}

/// Whether `store` contains each tag of `other`.
#[inline(always)]
pub fn contains_all(lookup: &Lookup, store: &Store, other: &Store) -> bool {
    count_contained_quickly(lookup, store, other)
        .map_or_else(|| !any_answer_is(false, lookup.registry, store, other), |count| count == other.len())
}

/// Whether `store` contains some tag of `other`.
#[inline(always)]
pub fn contains_any(lookup: &Lookup, store: &Store, other: &Store) -> bool {
    count_contained_quickly(lookup, store, other)
        .map_or_else(|| any_answer_is(true, lookup.registry, store, other), |count| count > 0)
}

/// How many tags of `other` the store contains, if they are a few baked ones and range tests can tell.
///
/// It does not stop at the first answer that settles the matter: a mispredicted branch costs more than a few tests.
#[inline(always)]
fn count_contained_quickly(lookup: &Lookup, store: &Store, other: &Store) -> Option<usize> {
    store.count_ranges_held(other, |id| Some(lookup.slot(id)?.range()), lookup.registry.flags())
}

/// Whether `contains` gives this answer for some tag of `other`.
#[inline(never)]
fn any_answer_is(answer: bool, registry: &Registry, store: &Store, other: &Store) -> bool {
    registry.read(|view| other.iter().any(|entry| contains_under(view, store, entry.id) == answer))
}

/// The entries that do not match a tag.
pub fn excluding(view: Option<View<'_>>, store: &Store, id: u64) -> Store {
    store.iter().filter(|entry| entry.id != id && !view.is_some_and(|view| view.is_under(entry.id, id))).collect()
}

/// The entries of `store` whose tag `other` contains.
pub fn shared(view: Option<View<'_>>, store: &Store, other: &Store) -> Store {
    store.iter().filter(|entry| has(view, other, entry.id)).collect()
}

/// The entries of each side whose tag the other side does not contain.
pub fn exclusive(view: Option<View<'_>>, a: &Store, b: &Store) -> Store {
    let only_a = a.iter().filter(|entry| !has(view, b, entry.id));
    only_a.chain(b.iter().filter(|entry| !has(view, a, entry.id))).collect()
}

/// Each id whose value differs, with its value before and after. Both sides are ids with values, by ascending id.
#[inline]
pub fn changes(
    mut before: impl Iterator<Item = (u64, u64)>,
    mut after: impl Iterator<Item = (u64, u64)>,
) -> impl Iterator<Item = (u64, u64, u64)> {
    let (mut next_before, mut next_after) = (before.next(), after.next());
    std::iter::from_fn(move || {
        loop {
            match (next_before, next_after) {
                (Some((id, old)), Some((other, new))) if id == other => {
                    (next_before, next_after) = (before.next(), after.next());
                    if old != new {
                        return Some((id, old, new));
                    }
                }
                (Some((id, old)), next) if next.is_none_or(|(other, _)| id < other) => {
                    next_before = before.next();
                    return Some((id, old, 0));
                }
                (_, next) => {
                    next_after = after.next();
                    return next.map(|(id, new)| (id, 0, new));
                }
            }
        }
    })
}
