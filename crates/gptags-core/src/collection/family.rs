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

use crate::registry::ordinals::UNKNOWN;
use crate::registry::{Lookup, Registry, View, flag};
use crate::store::Store;
use gptags_format::tables::{OrdinalRange, Slot};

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
    store.find_in(range, |held, _| held == id || view.is_live(held))
}

/// Whether the store may hold a tag that was registered only after it was added.
#[inline]
fn has_unknown_ordinals(view: View<'_>, store: &Store) -> bool {
    store.stale_mask() & view.flags() & flag::ADDED != 0
}

/// Offers `found` the id and the value of each held descendant of a tag, in any order, until it returns true.
pub(super) fn find_descendant(view: View<'_>, store: &Store, id: u64, found: &mut dyn FnMut(u64, u64) -> bool) -> bool {
    let Some(family) = view.family(id).filter(|family| !family.is_alone) else { return false };
    let unknown = has_unknown_ordinals(view, store).then_some(OrdinalRange { start: UNKNOWN, len: 1 });
    let mut ranges = [family.range].into_iter().chain(unknown);
    ranges.any(|range| store.find_in(range, |held, value| view.is_below(held, family) && found(held, value)))
}

/// Whether the store holds a descendant of a tag.
pub fn contains_descendant(view: View<'_>, store: &Store, id: u64) -> bool {
    find_descendant(view, store, id, &mut |_, _| true)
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
