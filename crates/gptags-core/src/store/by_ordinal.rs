//! A large store's second row: the same entries, sorted by ordinal and then by id.
//!
//! ```text
//! ordinal     10   12   15   17   22   31   40   VACANT
//! in use       0    1    0    1    0    0    1        1
//! ```
//!
//! A range holds an entry exactly when it holds the first ordinal in use at or after its start. For `20..35` the search
//! ends at 22, the next slot in use has 40, and so the answer is no. That takes the same time for any range.
//!
//! # Invariants
//!
//! - The pairs of ordinal and id never decrease, gaps included. Of several equal pairs, only the first can be in use.
//! - The last slot has the ordinal [`VACANT`] and counts as in use, so every search ends within the row.

use super::row::shift_into_gap;
use super::spread::{self, HOME, WINDOW};
use crate::kernel;
use crate::registry::ordinals::{UNKNOWN, VACANT};
use gptags_format::tables::OrdinalRange;

#[derive(Clone)]
#[repr(C)]
pub(super) struct ByOrdinal {
    /// The ordinal that has the first window.
    lowest: u32,
    /// How many windows there are to an ordinal, times 2^32.
    scale: u32,
    ordinals: Box<[u32]>,
    /// A bit for each slot, and seven bytes more so that eight can be read from anywhere.
    in_use: Box<[u8]>,
    ids: Box<[u64]>,
}

impl ByOrdinal {
    /// Spreads sorted pairs of ordinal and id over some slots.
    pub(super) fn new(items: &[(u32, u64)], slots: usize) -> Self {
        // Unregistered tags are at the far end, and would squeeze all the others together.
        let known = &items[..items.partition_point(|&(ordinal, _)| ordinal < UNKNOWN)];
        let [lowest, highest] = [known.first(), known.last()].map(|item| item.map_or(0, |&(ordinal, _)| ordinal));
        let scale = (((slots - WINDOW) as u64) << 32) / (u64::from(highest - lowest) + 1);
        let mut row = Self {
            lowest,
            scale: u32::try_from(scale).unwrap_or(u32::MAX).max(1),
            ordinals: vec![VACANT; slots].into(),
            in_use: vec![0; slots.div_ceil(8) + 7].into(),
            ids: vec![0; slots].into(),
        };
        let homes = Vec::from_iter(items.iter().map(|&(ordinal, _)| row.window(ordinal) + HOME));
        let placed = spread::slots_for(homes.into_iter(), slots - 1).zip(items.iter().copied());
        let ordinals_a_slot = (1 << 32) / u64::from(row.scale);
        let (mut previous, mut first_gap) = ((0, 0), 0);
        for (slot, item) in placed.chain([(slots - 1, (VACANT, 0))]) {
            for gap in first_gap..slot {
                // A gap's ordinal is one whose home is that slot, as far as the order allows.
                let at_home = u64::from(lowest) + gap.saturating_sub(HOME) as u64 * ordinals_a_slot;
                let below_item = at_home.min(item.0.saturating_sub(1).into()) as u32;
                (row.ordinals[gap], row.ids[gap]) = previous.max((below_item, 0));
            }
            (row.ordinals[slot], row.ids[slot]) = item;
            row.mark_in_use(slot);
            (previous, first_gap) = (item, slot + 1);
        }
        row
    }

    /// Each entry's ordinal and id, sorted.
    pub(super) fn items(&self) -> Vec<(u32, u64)> {
        let mut items = Vec::with_capacity(self.ids.len());
        items.extend(self.slots_in(super::EVERY_ORDINAL).map(|slot| (self.ordinals[slot], self.ids[slot])));
        items
    }

    #[inline]
    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.ordinals) + size_of_val(&*self.in_use) + size_of_val(&*self.ids)
    }

    /// The first slot of an ordinal's window.
    #[inline(always)]
    fn window(&self, ordinal: u32) -> usize {
        let start = (u64::from(ordinal.saturating_sub(self.lowest)) * u64::from(self.scale)) >> 32;
        (start as usize).min(self.ordinals.len() - WINDOW)
    }

    /// The first slot whose ordinal is at least this one, if the ordinal's window shows it.
    #[inline(always)]
    fn search_window(&self, ordinal: u32) -> Option<usize> {
        let start = self.window(ordinal);
        let lower = OrdinalRange { start: 0, len: ordinal };
        let before = kernel::bits_in_range::<WINDOW>(self.ordinals.get(start..)?.first_chunk()?, lower);
        // If all of the window is before the ordinal, or none of it, the right slot may lie beyond it.
        (before != 0 && before != 0xff).then(|| start + before.trailing_ones() as usize)
    }

    /// The first slot whose ordinal is at least this one.
    #[inline(always)]
    fn search(&self, ordinal: u32) -> usize {
        self.search_window(ordinal).unwrap_or_else(|| self.search_outside_window(ordinal))
    }

    #[cold]
    #[inline(never)]
    fn search_outside_window(&self, ordinal: u32) -> usize {
        spread::search_from(&self.ordinals, self.window(ordinal) + HOME, |&other| other < ordinal)
    }

    /// The first slot whose ordinal and id are at least these.
    #[inline(always)]
    fn search_item(&self, ordinal: u32, id: u64) -> usize {
        let first = self.search(ordinal);
        if self.ordinals[first] != ordinal || self.ids[first] >= id {
            return first;
        }
        let end = spread::search_from(&self.ordinals, first, |&other| other <= ordinal);
        first + self.ids[first..end].partition_point(|&other| other < id)
    }

    /// A bit for each slot that is in use, from this one on. It covers at least 57 slots.
    #[inline(always)]
    fn in_use_from(&self, slot: usize) -> Option<u64> {
        Some(u64::from_le_bytes(*self.in_use.get(slot / 8..)?.first_chunk()?) >> (slot % 8))
    }

    /// The first slot in use, from this one on.
    #[inline]
    fn next_in_use(&self, mut slot: usize) -> usize {
        loop {
            match self.in_use_from(slot).expect("the last slot is in use") {
                0 => slot += 56,
                bits => return slot + bits.trailing_zeros() as usize,
            }
        }
    }

    #[inline(always)]
    fn is_gap(&self, slot: usize) -> bool {
        self.in_use[slot / 8] & 1 << (slot % 8) == 0
    }

    #[inline(always)]
    fn mark_in_use(&mut self, slot: usize) {
        self.in_use[slot / 8] |= 1 << (slot % 8);
    }

    /// Whether any entry's ordinal is in a range.
    #[inline(always)]
    pub(super) fn any_in(&self, range: OrdinalRange) -> bool {
        // The common case makes no call and cannot panic, so it needs no stack frame.
        let nearby = || {
            let first = self.search_window(range.start)?;
            let in_use = self.in_use_from(first).filter(|&bits| bits != 0)?;
            self.ordinals.get(first + in_use.trailing_zeros() as usize)
        };
        nearby().map_or_else(|| self.any_in_far_away(range), |&ordinal| range.holds(ordinal))
    }

    #[cold]
    #[inline(never)]
    fn any_in_far_away(&self, range: OrdinalRange) -> bool {
        range.holds(self.ordinals[self.next_in_use(self.search_outside_window(range.start))])
    }

    #[inline]
    fn slots_in(&self, range: OrdinalRange) -> impl Iterator<Item = usize> {
        let mut from = self.search(range.start);
        std::iter::from_fn(move || {
            let slot = Some(self.next_in_use(from)).filter(|&slot| range.holds(self.ordinals[slot]))?;
            from = slot + 1;
            Some(slot)
        })
    }

    /// The ids whose ordinal is in a range.
    #[inline]
    pub(super) fn ids_in(&self, range: OrdinalRange) -> impl Iterator<Item = u64> {
        self.slots_in(range).map(|slot| self.ids[slot])
    }

    /// Adds an entry that is not here, and returns its [`spread::wasted_steps`].
    #[inline(always)]
    pub(super) fn add(&mut self, ordinal: u32, id: u64) -> usize {
        let next = self.search_item(ordinal, id);
        if (self.ordinals[next], self.ids[next]) == (ordinal, id) {
            self.mark_in_use(next);
            return 0;
        }
        let gap = spread::nearest_gap(next, self.ordinals.len(), |slot| self.is_gap(slot));
        let slot = shift_into_gap(next, gap, |from, to| {
            (self.ordinals[to], self.ids[to]) = (self.ordinals[from], self.ids[from]);
        });
        (self.ordinals[slot], self.ids[slot]) = (ordinal, id);
        self.mark_in_use(gap);
        spread::wasted_steps(slot, gap, self.window(ordinal))
    }

    /// Removes an entry that is here.
    #[inline(always)]
    pub(super) fn remove(&mut self, ordinal: u32, id: u64) {
        let slot = self.search_item(ordinal, id);
        self.in_use[slot / 8] &= !(1 << (slot % 8));
    }
}
