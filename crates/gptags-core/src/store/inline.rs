//! The form for a few entries, which allocates nothing.

use super::Entry;
use super::row::{GAPS, Pair, Row, nearest_gap_in, search_eight, shift_into_gap};
use crate::kernel;
use crate::registry::ordinals::VACANT;
use gptags_format::tables::OrdinalRange;

/// As many as fit in a collection's 192 bytes.
pub(super) const SLOTS: usize = 9;

/// The ordinals come first, so that a question about a family reads one cache line.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Inline {
    ordinals: [u32; SLOTS],
    pairs: [Pair; SLOTS],
}

impl Inline {
    pub(super) const fn new() -> Self {
        Self { ordinals: [VACANT; SLOTS], pairs: [Pair::UNUSED; SLOTS] }
    }
}

impl Row for Inline {
    #[inline(always)]
    fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    #[inline(always)]
    fn pairs_mut(&mut self) -> &mut [Pair] {
        &mut self.pairs
    }

    #[inline(always)]
    fn ordinals(&self) -> &[u32] {
        &self.ordinals
    }

    #[inline(always)]
    fn search(&self, id: u64) -> usize {
        let [first, others @ ..] = &self.pairs;
        usize::from(first.id < id) + search_eight(others, id)
    }

    #[inline(always)]
    fn any_in(&self, range: OrdinalRange) -> bool {
        kernel::any_in_range(&self.ordinals, range)
    }

    #[inline(always)]
    fn first_slots_in(&self, range: OrdinalRange) -> u32 {
        kernel::bits_in_range(&self.ordinals, range)
    }

    #[inline(always)]
    fn has_room(&self, len: u8) -> bool {
        usize::from(len) < SLOTS
    }

    #[inline(always)]
    fn is_oversized(&self, _len: u8) -> bool {
        false
    }

    #[inline(always)]
    fn add(&mut self, found: usize, Entry { id, value, ordinal }: Entry) {
        let mut slot = found;
        if self.pairs[slot].value != 0 {
            let next = self.next_slot(found, id);
            slot = shift_into_gap(next, nearest_gap_in(self.first_slots_in(GAPS), next), |from, to| {
                (self.pairs[to], self.ordinals[to]) = (self.pairs[from], self.ordinals[from]);
            });
        }
        (self.pairs[slot], self.ordinals[slot]) = (Pair { id, value }, ordinal);
    }

    #[inline(always)]
    fn remove(&mut self, slot: usize) {
        (self.pairs[slot].value, self.ordinals[slot]) = (0, VACANT);
    }
}
