//! What the three forms have in common: a row of slots, sorted by id, with gaps.

use super::Entry;
use super::iter::Selection;
use crate::registry::ordinals::VACANT;
use gptags_format::tables::OrdinalRange;

/// The most heap that a store may take for each entry.
pub(super) const MOST_BYTES_AN_ENTRY: usize = 64;

/// The id and the value of a slot. It is aligned like the ordinals, so that the inline form needs no padding.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Pair {
    pub(super) id: u64,
    pub(super) value: u64,
}

impl Pair {
    /// A gap that sorts after every entry.
    pub(super) const UNUSED: Self = Self { id: u64::MAX, value: 0 };

    /// Its value if it has this id, else 0. A mask does it without a branch, which would be mispredicted half the time.
    #[inline(always)]
    pub(super) fn value_of(self, id: u64) -> u64 {
        self.value & u64::from(self.id == id).wrapping_neg()
    }
}

/// The first of eight sorted pairs whose id is at least `id`, or else the last: a binary search with no branch.
#[inline(always)]
pub(super) fn search_eight(pairs: &[Pair; 8], id: u64) -> usize {
    let mut slot = 4 * usize::from(pairs[3].id < id);
    slot += 2 * usize::from(pairs[slot + 1].id < id);
    slot + usize::from(pairs[slot].id < id)
}

/// Frees a slot for a new item that belongs just before the slot `next`, and returns it. The items between there and
/// `gap` each move one step towards the gap, by `copy(from, to)`.
#[inline(always)]
pub(super) fn shift_into_gap(next: usize, gap: usize, mut copy: impl FnMut(usize, usize)) -> usize {
    let is_rightwards = gap >= next;
    let (freed, step) = if is_rightwards { (next, -1) } else { (next - 1, 1) };
    let mut to = gap;
    while to != freed {
        let from = to.wrapping_add_signed(step);
        copy(from, to);
        to = from;
    }
    freed
}

/// The gap that is nearest to the place just before the slot `next`, given a bit for each gap. There must be one.
#[inline(always)]
pub(super) fn nearest_gap_in(gaps: u32, next: usize) -> usize {
    let gaps = u64::from(gaps);
    let steps_right = (gaps >> next).trailing_zeros() as usize;
    let steps_left = (gaps << 32 << (32 - next)).leading_zeros() as usize;
    if steps_right <= steps_left { next + steps_right } else { next.wrapping_sub(1 + steps_left) }
}

/// A form of the store.
pub(super) trait Row: Sized {
    fn pairs(&self) -> &[Pair];

    fn pairs_mut(&mut self) -> &mut [Pair];

    fn ordinals(&self) -> &[u32];

    /// The first slot whose id is at least `id`, or else the last slot.
    fn search(&self, id: u64) -> usize;

    /// Whether any ordinal is in a range.
    fn any_in(&self, range: OrdinalRange) -> bool;

    /// A bit for each of the first 32 slots whose ordinal is in a range.
    fn first_slots_in(&self, range: OrdinalRange) -> u32;

    /// Whether an entry may be added without laying the row out afresh. `len` is the count in the store's head.
    fn has_room(&self, len: u8) -> bool;

    /// Whether it takes more heap than [`MOST_BYTES_AN_ENTRY`] allows.
    fn is_oversized(&self, len: u8) -> bool;

    /// Adds an entry whose id is not held. `found` is what [`Row::search`] returned for it.
    fn add(&mut self, found: usize, entry: Entry);

    /// Makes a slot that is in use a gap.
    fn remove(&mut self, slot: usize);

    /// The value of an id, or 0.
    #[inline(always)]
    fn value(&self, id: u64) -> u64 {
        self.pairs()[self.search(id)].value_of(id)
    }

    /// [`Row::search`], with the pair in that slot.
    #[inline(always)]
    fn find_mut(&mut self, id: u64) -> (usize, &mut Pair) {
        let slot = self.search(id);
        (slot, &mut self.pairs_mut()[slot])
    }

    /// The slot that a new id belongs just before, given what [`Row::search`] found. It may be one past the last.
    #[inline(always)]
    fn next_slot(&self, found: usize, id: u64) -> usize {
        found + usize::from(self.pairs()[found].id < id)
    }

    /// The entries of [`Row::first_slots_in`].
    #[inline(always)]
    fn first_entries_in(&self, range: OrdinalRange) -> Selection<'_> {
        Selection::new(self.pairs(), self.ordinals(), self.first_slots_in(range))
    }

    /// Fills an empty inline or medium row with entries in ascending order of id.
    fn filled(mut self, entries: impl Iterator<Item = Entry>) -> Self {
        entries.enumerate().for_each(|(slot, entry)| self.add(slot, entry));
        self
    }
}

/// The range that holds the ordinal of a gap, and nothing else.
pub(super) const GAPS: OrdinalRange = OrdinalRange { start: VACANT, len: 1 };
