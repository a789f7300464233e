//! Any ordinal of entries, sorted once by id and once by ordinal.

use super::Entry;
use super::sorted::{Keyed, Sorted};
use gptags_format::tables::OrdinalRange;

/// An ordinal and the two halves of an id: twelve bytes, where a tuple would take sixteen.
#[derive(Clone, Copy)]
struct ByOrdinal([u32; 3]);

impl ByOrdinal {
    fn new(entry: Entry) -> Self {
        Self([entry.ordinal, (entry.id >> 32) as u32, entry.id as u32])
    }

    fn id(self) -> u64 {
        u64::from(self.0[1]) << 32 | u64::from(self.0[2])
    }
}

impl Keyed for ByOrdinal {
    type Key = u128;

    fn key(&self) -> u128 {
        u128::from(self.0[0]) << 64 | u128::from(self.id())
    }
}

impl Keyed for Entry {
    type Key = u64;

    fn key(&self) -> u64 {
        self.id
    }
}

#[derive(Clone)]
pub(super) struct Large {
    len: usize,
    by_id: Sorted<Entry>,
    by_ordinal: Sorted<ByOrdinal>,
}

impl Large {
    pub(super) fn new() -> Self {
        Self { len: 0, by_id: Sorted::new(), by_ordinal: Sorted::new() }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn chunks(&self) -> &[Vec<Entry>] {
        self.by_id.chunks()
    }

    #[inline(never)]
    pub(super) fn get(&self, _len: usize, id: u64) -> Option<u64> {
        self.by_id.starting_at(id).next().filter(|entry| entry.id == id).map(|entry| entry.value)
    }

    #[inline(never)]
    pub(super) fn any_in(&self, _len: usize, range: OrdinalRange) -> bool {
        self.find_in(self.len, range, |_| true)
    }

    pub(super) fn find_in(&self, _len: usize, range: OrdinalRange, mut found: impl FnMut(u64) -> bool) -> bool {
        let after = self.by_ordinal.starting_at(u128::from(range.start) << 64);
        after.take_while(|item| range.holds(item.0[0])).any(|item| found(item.id()))
    }

    #[inline(never)]
    pub(super) fn insert(&mut self, _len: usize, entry: Entry) -> Option<u64> {
        if let Some(held) = self.by_id.insert_or_find(entry) {
            return Some(std::mem::replace(&mut held.value, entry.value));
        }
        self.by_ordinal.insert_or_find(ByOrdinal::new(entry));
        self.len += 1;
        None
    }

    #[inline(never)]
    pub(super) fn remove(&mut self, _len: usize, id: u64) -> Option<u64> {
        let entry = self.by_id.remove(id)?;
        self.by_ordinal.remove(ByOrdinal::new(entry).key());
        self.len -= 1;
        Some(entry.value)
    }
}
