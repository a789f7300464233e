//! The entries of a collection: a map from id to value that can also find entries by their tags' ordinals.
//!
//! A store is a row of *slots*, sorted by id. A slot with the value 0 is a *gap*.
//!
//! ```text
//! id         0x1f..   0x52..   0x9c..   0xd0..   u64::MAX
//! value           3        0      100        1          0
//! ordinal        40   VACANT       12       17     VACANT
//!                        gap                          gap
//! ```
//!
//! - The value of `0x9c..` is in the first slot whose id is at least that. Here it is 100.
//! - A family is a range of ordinals. The family `10..20` is held, since 12 and 17 are in it: one vector test says so.
//! - Removing `0x52..` only made its slot a gap. If the tag comes back, it takes the same slot again.
//! - Adding `0xa7..` moves `0x9c..` one step, into the nearest gap, and takes its place.
//! - Iterating passes over the gaps, so ids come in ascending order with no sort.
//!
//! The three forms differ only in where the row is kept, and in what speeds up a search of it:
//!
//! | Form | Slots | An id is found by | A range of ordinals is tested by |
//! |---|---|---|---|
//! | [`Inline`] | 9, in the store itself | a binary search | a vector test |
//! | [`Medium`] | 32, with ids and values on the heap | a vector test of the ids' first bytes | a vector test |
//! | [`Large`] | 1.3 to 2 for each entry, on the heap | a guess from the id, which is a hash | a second row, sorted by ordinal |
//!
//! # Invariants
//!
//! - Ids never decrease along the row, gaps included. If several slots have the same id, only the first can be in use.
//! - A slot's ordinal is [`VACANT`] exactly when its value is 0. No entry has the id 0.
//! - The heap holds at most 64 bytes for each entry.
//! - The stale mask includes [`ordinals::stale_mask`] of every entry.

mod builder;
mod by_ordinal;
mod inline;
mod iter;
mod large;
mod medium;
mod row;
mod spread;

pub use builder::Builder;
pub use iter::Iter;

use crate::registry::ordinals::VACANT;
use crate::registry::{flag, ordinals};
use gptags_format::tables::OrdinalRange;
use inline::Inline;
use iter::Selection;
use large::Large;
use medium::Medium;
use row::Row;

/// A tag that is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its id, never 0.
    pub id: u64,
    /// The bits of its value, never 0.
    pub value: u64,
    /// Its place in the hierarchy when it was added.
    pub ordinal: u32,
}

/// The range that holds the ordinal of every entry, and of no gap.
const EVERY_ORDINAL: OrdinalRange = OrdinalRange { start: 0, len: VACANT };

/// What each form starts with.
#[derive(Clone, Copy)]
struct Head {
    /// See [`Store::stale_mask`].
    stale_mask: u8,
    /// How many entries there are. The large form keeps its own count, since this one wraps.
    len: u8,
}

/// With `repr(u8)` the head is at the same place in each form, in the cache line of the first ordinals.
#[derive(Clone)]
#[repr(u8)]
enum Form {
    Inline(Head, Inline),
    Medium(Head, Medium),
    Large(Head, Large),
}

/// The entries of a collection. The value 0 means absent.
#[derive(Clone)]
pub struct Store(Form);

/// Runs the same code on whichever form a store has.
macro_rules! with_form {
    ($form:expr, $head:pat, $row:pat => $body:expr) => {
        match $form {
            Form::Inline($head, $row) => $body,
            Form::Medium($head, $row) => $body,
            Form::Large($head, $row) => $body,
        }
    };
}

fn stale_mask_of(entries: impl Iterator<Item = Entry>) -> u8 {
    // Any baked tag may be unregistered, so that flag concerns every store.
    entries.fold(flag::HIDDEN, |mask, entry| mask | ordinals::stale_mask(entry.ordinal))
}

impl Store {
    /// No entries.
    pub const fn new() -> Self {
        Self(Form::Inline(Head { stale_mask: flag::HIDDEN, len: 0 }, Inline::new()))
    }

    /// The smallest form with room for `room` entries, holding these, which must be in ascending order of id.
    fn from_sorted(entries: impl Iterator<Item = Entry> + Clone, room: usize) -> Self {
        let head = Head { stale_mask: stale_mask_of(entries.clone()), len: entries.clone().count() as u8 };
        Self(if room <= inline::SLOTS {
            Form::Inline(head, Inline::new().filled(entries))
        } else if room <= medium::SLOTS {
            Form::Medium(head, Medium::new().filled(entries))
        } else {
            Form::Large(head, Large::new(entries.collect()))
        })
    }

    /// How many entries there are.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Form::Inline(head, _) | Form::Medium(head, _) => head.len.into(),
            Form::Large(_, large) => large.len(),
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of an id, or 0.
    #[inline(always)]
    pub fn value(&self, id: u64) -> u64 {
        match &self.0 {
            Form::Inline(_, row) => row.value(id),
            _ => self.value_in_any_form(id),
        }
    }

    /// Not inlined, so that each caller carries only the code for the inline form.
    #[inline(never)]
    fn value_in_any_form(&self, id: u64) -> u64 {
        with_form!(&self.0, _, row => row.value(id))
    }

    /// The value of an id that is held.
    #[inline(always)]
    pub fn get(&self, id: u64) -> Option<u64> {
        Some(self.value(id)).filter(|&value| value != 0)
    }

    /// Whether an id is held.
    #[inline(always)]
    pub fn holds(&self, id: u64) -> bool {
        self.value(id) != 0
    }

    /// The entries, by ascending id.
    #[inline(always)]
    pub fn iter(&self) -> Iter<'_> {
        with_form!(&self.0, _, row => Iter::new(row.pairs(), row.ordinals(), row.first_slots_in(EVERY_ORDINAL), self.len()))
    }

    /// Each id with its value, by ascending id.
    #[inline(always)]
    pub fn pairs(&self) -> impl Iterator<Item = (u64, u64)> {
        self.iter().map(|entry| (entry.id, entry.value))
    }

    /// The registry flags under which an ordinal here may be out of date, or belong to a tag that is not registered.
    #[inline(always)]
    pub(crate) fn stale_mask(&self) -> u8 {
        with_form!(&self.0, head, _ => head.stale_mask)
    }

    /// Whether the stale mask has a flag only because of entries that have since been removed.
    pub(crate) fn has_outdated_stale_mask(&self) -> bool {
        self.stale_mask() != stale_mask_of(self.iter())
    }

    /// Whether any ordinal is in a range; `None` if the ordinals may be stale under the registry's `flags`.
    #[inline(always)]
    pub(crate) fn any_in(&self, range: OrdinalRange, flags: u8) -> Option<bool> {
        with_form!(&self.0, head, row => (head.stale_mask & flags == 0).then(|| row.any_in(range)))
    }

    /// [`Store::any_in`] for the inline form alone, which is short enough to inline anywhere.
    #[inline(always)]
    pub(crate) fn any_in_quickly(&self, range: OrdinalRange, flags: u8) -> Option<bool> {
        match &self.0 {
            Form::Inline(head, row) if head.stale_mask & flags == 0 => Some(row.any_in(range)),
            _ => None,
        }
    }

    /// How many of some ranges hold an ordinal. `None` if one of them is, or as for [`Store::any_in`].
    #[inline(always)]
    pub(crate) fn count_ranges_held(
        &self,
        mut ranges: impl Iterator<Item = Option<OrdinalRange>>,
        flags: u8,
    ) -> Option<usize> {
        if self.stale_mask() & flags != 0 {
            return None;
        }
        with_form!(&self.0, _, row => ranges.try_fold(0, |count, range| Some(count + usize::from(row.any_in(range?)))))
    }

    /// The ids, if the store has the inline form.
    #[inline(always)]
    pub(crate) fn few_ids(&self) -> Option<impl Iterator<Item = u64>> {
        let Form::Inline(_, row) = &self.0 else { return None };
        Some(row.first_entries_in(EVERY_ORDINAL).map(|entry| entry.id))
    }

    /// The entries whose ordinal is in a range, by ascending id. `None` for the large form, and if the ordinals may be
    /// stale under the registry's `flags`.
    #[inline(always)]
    pub(crate) fn few_in(&self, range: OrdinalRange, flags: u8) -> Option<Selection<'_>> {
        match &self.0 {
            Form::Inline(head, row) if head.stale_mask & flags == 0 => Some(row.first_entries_in(range)),
            Form::Medium(head, row) if head.stale_mask & flags == 0 => Some(row.first_entries_in(range)),
            _ => None,
        }
    }

    /// Offers `found` each id whose ordinal is in a range, in any order, until it returns true.
    #[inline]
    pub(crate) fn find_in(&self, range: OrdinalRange, mut found: impl FnMut(u64) -> bool) -> bool {
        match &self.0 {
            Form::Large(_, large) => large.ids_in(range).any(found),
            _ => self.few_in(range, 0).into_iter().flatten().any(|entry| found(entry.id)),
        }
    }

    /// Gives an id the value that `change` makes of its present one, and returns both values.
    ///
    /// Only a new entry takes the ordinal. The id 0 is never held.
    #[inline(always)]
    pub fn update(&mut self, id: u64, ordinal: u32, change: impl FnOnce(u64) -> u64) -> (u64, u64) {
        let (slot, pair) = with_form!(&mut self.0, _, row => row.find_mut(id));
        let old = pair.value_of(id);
        let new = change(old);
        match (old, new) {
            (0, 0) => {}
            (0, _) => self.add_at(slot, id, new, ordinal),
            (_, 0) => self.remove_at(slot),
            _ => pair.value = new,
        }
        (old, new)
    }

    /// Gives an id a value, where 0 removes it, and returns the value that it had.
    #[inline]
    pub fn set(&mut self, entry: Entry) -> u64 {
        self.update(entry.id, entry.ordinal, |_| entry.value).0
    }

    /// Adds an entry, given the slot that the search for its id ended at.
    #[inline(never)]
    fn add_at(&mut self, slot: usize, id: u64, value: u64, ordinal: u32) {
        if id == 0 {
            return;
        }
        with_form!(&mut self.0, head, row => if row.has_room(head.len) {
            head.stale_mask |= ordinals::stale_mask(ordinal);
            head.len = head.len.wrapping_add(1);
            return row.add(slot, Entry { id, value, ordinal });
        });
        self.grow_and_add(id, value, ordinal);
    }

    #[cold]
    #[inline(never)]
    fn grow_and_add(&mut self, id: u64, value: u64, ordinal: u32) {
        self.resize(self.len() + 1);
        self.set(Entry { id, value, ordinal });
    }

    #[inline(never)]
    fn remove_at(&mut self, slot: usize) {
        let is_oversized = with_form!(&mut self.0, head, row => {
            row.remove(slot);
            head.len = head.len.wrapping_sub(1);
            row.is_oversized(head.len)
        });
        if is_oversized {
            self.resize(self.len());
        }
    }

    /// Lays the entries out afresh, in the form that suits `room` of them.
    #[cold]
    #[inline(never)]
    fn resize(&mut self, room: usize) {
        match &mut self.0 {
            Form::Large(_, large) if room > medium::SLOTS => large.spread_again(),
            _ => *self = Self::from_sorted(self.iter(), room),
        }
    }
}

impl Default for Store {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.pairs().eq(other.pairs())
    }
}

#[cfg(test)]
mod tests;
