//! A few entries, unsorted, with no allocation.

use super::Entry;
use crate::kernel;
use crate::registry::ordinals::VACANT;
use gptags_format::tables::OrdinalRange;

/// A vector's eight lanes, and one more so that a tag can come and go beside eight others.
pub(super) const CAPACITY: usize = 9;
const LAST: usize = CAPACITY - 1;

/// The ordinals come first: a hierarchical query reads one cache line. Vacant lanes have the id 0.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Inline {
    ordinals: [u32; CAPACITY],
    low: [u32; CAPACITY],
    high: [u32; CAPACITY],
    /// As bytes, because aligning them would leave no room for the store's head.
    values: [[u8; 8]; CAPACITY],
}

#[inline(always)]
fn lanes(all: &[u32; CAPACITY]) -> &[u32; 8] {
    let [lanes @ .., _] = all;
    lanes
}

impl Inline {
    pub(super) const fn new() -> Self {
        Self { ordinals: [VACANT; CAPACITY], low: [0; CAPACITY], high: [0; CAPACITY], values: [[0; 8]; CAPACITY] }
    }

    #[inline(always)]
    fn id(&self, at: usize) -> u64 {
        u64::from(self.high[at]) << 32 | u64::from(self.low[at])
    }

    #[inline(always)]
    pub(super) fn at(&self, at: usize) -> Entry {
        Entry { id: self.id(at), value: u64::from_ne_bytes(self.values[at]), ordinal: self.ordinals[at] }
    }

    #[inline(always)]
    fn put(&mut self, at: usize, entry: Entry) {
        (self.low[at], self.high[at]) = (entry.id as u32, (entry.id >> 32) as u32);
        (self.values[at], self.ordinals[at]) = (entry.value.to_ne_bytes(), entry.ordinal);
    }

    #[inline(always)]
    fn position(&self, len: usize, id: u64) -> Option<usize> {
        if id == 0 {
            return None;
        }
        match kernel::equal_ids(lanes(&self.low), lanes(&self.high), id) {
            0 => (len == CAPACITY && self.id(LAST) == id).then_some(LAST),
            mask => Some(mask.trailing_zeros() as usize & 7),
        }
    }

    /// The whole answer, unless the last lane is in use.
    #[inline(always)]
    pub(super) fn vector_holds(&self, id: u64) -> bool {
        id != 0 && kernel::any_equal_id(lanes(&self.low), lanes(&self.high), id)
    }

    #[inline(always)]
    pub(super) fn get(&self, len: usize, id: u64) -> Option<u64> {
        self.position(len, id).map(|at| self.at(at).value)
    }

    /// The whole answer, unless the last lane is in use.
    #[inline(always)]
    pub(super) fn vector_any_in(&self, range: OrdinalRange) -> bool {
        kernel::any_in_range(std::slice::from_ref(lanes(&self.ordinals)), range)
    }

    #[inline(always)]
    pub(super) fn any_in(&self, _len: usize, range: OrdinalRange) -> bool {
        self.vector_any_in(range) | range.holds(self.ordinals[LAST])
    }

    #[inline]
    pub(super) fn find_in(&self, len: usize, range: OrdinalRange, mut found: impl FnMut(u64) -> bool) -> bool {
        let mask = || (0..CAPACITY).fold(0, |mask, at| mask | u32::from(range.holds(self.ordinals[at])) << at);
        self.any_in(len, range) && kernel::lanes_of(mask()).any(|at| found(self.id(at)))
    }

    /// There must be room, unless the id is held.
    #[inline(always)]
    pub(super) fn insert(&mut self, len: usize, entry: Entry) -> Option<u64> {
        if let Some(at) = self.position(len, entry.id) {
            return Some(u64::from_ne_bytes(std::mem::replace(&mut self.values[at], entry.value.to_ne_bytes())));
        }
        self.put(len, entry);
        None
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, len: usize, id: u64) -> Option<u64> {
        let at = self.position(len, id)?;
        let (old, last) = (self.at(at).value, len - 1);
        if at != last {
            self.put(at, self.at(last));
        }
        (self.low[last], self.high[last], self.ordinals[last]) = (0, 0, VACANT);
        Some(old)
    }
}
