//! The form for up to 32 entries. Ids and values are on the heap, but all that a search needs is in the store itself.

use super::Entry;
use super::row::{GAPS, MOST_BYTES_AN_ENTRY, Pair, Row, nearest_gap_in, shift_into_gap};
use crate::kernel;
use crate::registry::ordinals::VACANT;
use gptags_format::tables::OrdinalRange;

pub(super) const SLOTS: usize = 32;
const HALF: usize = SLOTS / 2;

#[derive(Clone)]
#[repr(C)]
pub(super) struct Medium {
    /// The second half is left alone until the first is full, so that until then a range test is half the work.
    uses_second_half: bool,
    ordinals: [u32; SLOTS],
    /// The most significant byte of each slot's id.
    id_bytes: [u8; SLOTS],
    pairs: Box<[Pair; SLOTS]>,
}

#[inline(always)]
fn id_byte(id: u64) -> u8 {
    (id >> 56) as u8
}

impl Medium {
    pub(super) fn new() -> Self {
        Self {
            uses_second_half: false,
            ordinals: [VACANT; SLOTS],
            id_bytes: [id_byte(Pair::UNUSED.id); SLOTS],
            pairs: Box::new([Pair::UNUSED; SLOTS]),
        }
    }

    #[inline(always)]
    fn half(&self, nth: usize) -> &[u32; HALF] {
        self.ordinals[nth * HALF..].first_chunk().expect("there are two halves")
    }
}

impl Row for Medium {
    #[inline(always)]
    fn pairs(&self) -> &[Pair] {
        &*self.pairs
    }

    #[inline(always)]
    fn pairs_mut(&mut self) -> &mut [Pair] {
        &mut *self.pairs
    }

    #[inline(always)]
    fn ordinals(&self) -> &[u32] {
        &self.ordinals
    }

    #[inline(always)]
    fn search(&self, id: u64) -> usize {
        let mut slot = kernel::first_at_least(&self.id_bytes, id_byte(id));
        // Two ids often share a first byte, so one more step is taken without a branch. Three seldom do.
        slot += usize::from((self.pairs[slot].id < id) & (slot < SLOTS - 1));
        while (self.pairs[slot % SLOTS].id < id) & (slot < SLOTS - 1) {
            slot += 1;
        }
        slot % SLOTS
    }

    #[inline(always)]
    fn any_in(&self, range: OrdinalRange) -> bool {
        match self.uses_second_half {
            false => kernel::any_in_range(self.half(0), range),
            true => kernel::any_in_range(&self.ordinals, range),
        }
    }

    #[inline(always)]
    fn first_slots_in(&self, range: OrdinalRange) -> u32 {
        let second = if self.uses_second_half { kernel::bits_in_range(self.half(1), range) } else { 0 };
        kernel::bits_in_range(self.half(0), range) | second << HALF
    }

    #[inline(always)]
    fn has_room(&self, len: u8) -> bool {
        usize::from(len) < SLOTS
    }

    #[inline(always)]
    fn is_oversized(&self, len: u8) -> bool {
        size_of::<[Pair; SLOTS]>() > MOST_BYTES_AN_ENTRY * usize::from(len)
    }

    #[inline(always)]
    fn add(&mut self, found: usize, Entry { id, value, ordinal }: Entry) {
        let mut slot = found;
        if self.pairs[slot].value != 0 || slot >= HALF && !self.uses_second_half {
            let mut gaps = self.first_slots_in(GAPS);
            if gaps == 0 {
                self.uses_second_half = true;
                gaps = u32::MAX << HALF;
            }
            let next = self.next_slot(found, id);
            slot = shift_into_gap(next, nearest_gap_in(gaps, next), |from, to| {
                self.pairs[to] = self.pairs[from];
                (self.ordinals[to], self.id_bytes[to]) = (self.ordinals[from], self.id_bytes[from]);
            });
        }
        self.pairs[slot] = Pair { id, value };
        (self.ordinals[slot], self.id_bytes[slot]) = (ordinal, id_byte(id));
    }

    #[inline(always)]
    fn remove(&mut self, slot: usize) {
        (self.pairs[slot].value, self.ordinals[slot]) = (0, VACANT);
    }
}
