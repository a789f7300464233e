//! Walks along a row. A vector test finds the slots in use 32 at a time, so gaps cost no branch.

use super::row::Pair;
use super::{EVERY_ORDINAL, Entry};
use crate::kernel;

/// Some entries from the first 32 slots of a row, by ascending id.
#[derive(Clone)]
pub(crate) struct Selection<'a> {
    pairs: &'a [Pair],
    ordinals: &'a [u32],
    /// A bit for each slot that is still to come.
    slots: u32,
}

impl<'a> Selection<'a> {
    #[inline(always)]
    pub(super) fn new(pairs: &'a [Pair], ordinals: &'a [u32], slots: u32) -> Self {
        Self { pairs, ordinals, slots }
    }
}

impl Iterator for Selection<'_> {
    type Item = Entry;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry> {
        if self.slots == 0 {
            return None;
        }
        let slot = self.slots.trailing_zeros() as usize;
        self.slots &= self.slots - 1;
        let Pair { id, value } = self.pairs[slot];
        // Unlike indexing, this leaves nothing behind when the caller does not use the ordinal.
        Some(Entry { id, value, ordinal: self.ordinals.get(slot).copied().unwrap_or_default() })
    }

    #[inline(always)]
    fn count(self) -> usize {
        self.slots.count_ones() as usize
    }
}

/// The entries of a [`Store`](super::Store), by ascending id.
#[derive(Clone)]
pub struct Iter<'a> {
    /// Its slices run to the end of the row.
    block: Selection<'a>,
    left: usize,
}

impl<'a> Iter<'a> {
    /// `first_slots` has a bit for each of the first 32 slots that is in use, and `len` counts all that are.
    #[inline(always)]
    pub(super) fn new(pairs: &'a [Pair], ordinals: &'a [u32], first_slots: u32, len: usize) -> Self {
        Self { block: Selection::new(pairs, ordinals, first_slots), left: len }
    }
}

/// How far to move along a row of more than 32 slots to reach the next block, and that block's slots in use.
#[inline(never)]
fn next_block(ordinals: &[u32]) -> (usize, u32) {
    // The last block overlaps the one before it, so that it too is whole.
    let step = (ordinals.len() - 32).min(32);
    let block = ordinals[step..].first_chunk().expect("32 slots are left");
    (step, kernel::bits_in_range::<32>(block, EVERY_ORDINAL) & u32::MAX << (32 - step))
}

impl Iterator for Iter<'_> {
    type Item = Entry;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry> {
        while self.block.slots == 0 {
            if self.left == 0 {
                return None;
            }
            let (step, slots) = next_block(self.block.ordinals);
            self.block = Selection::new(&self.block.pairs[step..], &self.block.ordinals[step..], slots);
        }
        self.left -= 1;
        self.block.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }

    #[inline]
    fn count(self) -> usize {
        self.left
    }
}
