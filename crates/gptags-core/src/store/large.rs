//! The form for any number of entries.
//!
//! Ids are hashes, so they are spread evenly, and an id's size tells where in the row to look: see [`super::spread`].
//! A second row, [`ByOrdinal`], answers for ranges of ordinals.

use super::Entry;
use super::by_ordinal::ByOrdinal;
use super::iter::Iter;
use super::row::{MOST_BYTES_AN_ENTRY, Pair, Row, search_eight, shift_into_gap};
use super::spread::{self, HOME, WINDOW};
use crate::kernel;
use crate::registry::ordinals::VACANT;
use gptags_format::tables::OrdinalRange;

/// The first field is what a question about a family reads, so it shares a cache line with the store's head.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Large {
    by_ordinal: ByOrdinal,
    pairs: Box<[Pair]>,
    ordinals: Box<[u32]>,
    len: usize,
    /// The sum of [`spread::wasted_steps`] since the rows were last spread.
    wasted_steps: usize,
}

/// The first slot of an id's window.
#[inline(always)]
fn window(id: u64, slots: usize) -> usize {
    ((u128::from(id) * (slots - WINDOW + 1) as u128) >> 64) as usize
}

impl Large {
    /// Holds entries that are in ascending order of id. There must be at least 32.
    pub(super) fn new(entries: Vec<Entry>) -> Self {
        let mut by_ordinal = Vec::from_iter(entries.iter().map(|entry| (entry.ordinal, entry.id)));
        by_ordinal.sort_unstable();
        Self::spread(&entries, &by_ordinal)
    }

    /// Lays both rows out afresh, over as many slots as suit the entries now.
    pub(super) fn spread_again(&mut self) {
        let entries = Iter::new(&self.pairs, &self.ordinals, self.first_slots_in(super::EVERY_ORDINAL), self.len);
        *self = Self::spread(&Vec::from_iter(entries), &self.by_ordinal.items());
    }

    fn spread(entries: &[Entry], by_ordinal: &[(u32, u64)]) -> Self {
        // Four slots in seven are used. That is midway between the limits of `has_room` and `is_oversized`.
        let slots = entries.len() * 7 / 4;
        // A gap's id is one whose home is that slot, so that a new entry that takes the gap is near its own home.
        let ids_a_slot = u64::MAX / (slots - WINDOW + 1) as u64;
        let id_at_home = |slot: usize| (slot.saturating_sub(HOME) as u64).saturating_mul(ids_a_slot);
        let (mut pairs, mut ordinals) = (Vec::with_capacity(slots), vec![VACANT; slots]);
        let homes = entries.iter().map(|entry| window(entry.id, slots) + HOME);
        let mut previous = 0;
        for (entry, slot) in entries.iter().zip(spread::slots_for(homes, slots)) {
            let gap = |slot| Pair { id: id_at_home(slot).clamp(previous, entry.id - 1), value: 0 };
            pairs.extend((pairs.len()..slot).map(gap));
            pairs.push(Pair { id: entry.id, value: entry.value });
            ordinals[slot] = entry.ordinal;
            previous = entry.id;
        }
        pairs.extend((pairs.len()..slots).map(|slot| Pair { id: id_at_home(slot).max(previous), value: 0 }));
        Self {
            by_ordinal: ByOrdinal::new(by_ordinal, slots),
            pairs: pairs.into(),
            ordinals: ordinals.into(),
            len: entries.len(),
            wasted_steps: 0,
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The ids whose ordinal is in a range, by ascending ordinal.
    #[inline]
    pub(super) fn ids_in(&self, range: OrdinalRange) -> impl Iterator<Item = u64> {
        self.by_ordinal.ids_in(range)
    }

    #[cold]
    #[inline(never)]
    fn search_outside_window(&self, id: u64, guess: usize) -> usize {
        spread::search_from(&self.pairs, guess, |pair| pair.id < id).min(self.pairs.len() - 1)
    }
}

impl Row for Large {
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
        let start = window(id, self.pairs.len());
        let pairs = self.pairs[start..].first_chunk().expect("a window is within the row");
        let found = search_eight(pairs, id);
        // At either end of the window, the right slot may lie beyond it.
        if found > 0 && pairs[found].id >= id { start + found } else { self.search_outside_window(id, start + found) }
    }

    #[inline(always)]
    fn any_in(&self, range: OrdinalRange) -> bool {
        self.by_ordinal.any_in(range)
    }

    #[inline(always)]
    fn first_slots_in(&self, range: OrdinalRange) -> u32 {
        kernel::bits_in_range::<32>(self.ordinals.first_chunk().expect("a large store has over 32 slots"), range)
    }

    /// Spreading again also pays once additions have wasted about as much time as it takes.
    #[inline(always)]
    fn has_room(&self, _len: u8) -> bool {
        self.len * 4 < self.pairs.len() * 3 && self.wasted_steps < self.pairs.len() * 8
    }

    #[inline(always)]
    fn is_oversized(&self, _len: u8) -> bool {
        let bytes = size_of_val(&*self.pairs) + size_of_val(&*self.ordinals) + self.by_ordinal.heap_bytes();
        bytes > MOST_BYTES_AN_ENTRY * self.len
    }

    #[inline(never)]
    fn add(&mut self, found: usize, Entry { id, value, ordinal }: Entry) {
        let (mut slot, mut gap) = (found, found);
        if self.pairs[slot].value != 0 {
            let next = self.next_slot(found, id);
            gap = spread::nearest_gap(next, self.pairs.len(), |slot| self.pairs[slot].value == 0);
            slot = shift_into_gap(next, gap, |from, to| {
                (self.pairs[to], self.ordinals[to]) = (self.pairs[from], self.ordinals[from]);
            });
        }
        // A tag that returns to its own gap has changed nothing that spreading again would mend.
        if self.pairs[slot].id != id {
            self.wasted_steps += spread::wasted_steps(slot, gap, window(id, self.pairs.len()));
        }
        (self.pairs[slot], self.ordinals[slot]) = (Pair { id, value }, ordinal);
        self.wasted_steps += self.by_ordinal.add(ordinal, id);
        self.len += 1;
    }

    #[inline(never)]
    fn remove(&mut self, slot: usize) {
        self.by_ordinal.remove(self.ordinals[slot], self.pairs[slot].id);
        (self.pairs[slot].value, self.ordinals[slot]) = (0, VACANT);
        self.len -= 1;
    }
}
