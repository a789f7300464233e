//! A few entries, unsorted, with no allocation.

use super::Entry;
use crate::kernel;
use crate::registry::numbering::VACANT;
use gptags_format::tables::Span;

/// A vector's eight lanes, and one more so that a tag can come and go beside eight others.
pub(super) const CAPACITY: usize = 9;
const LAST: usize = CAPACITY - 1;

/// The numbers come first: a hierarchical query reads one cache line. Vacant lanes have the id 0.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Inline {
    pub(super) doubts: u8,
    len: u8,
    /// The last lane is in use. The spare values of this byte tell the sizes of a store apart, so one test of it
    /// finds the common case.
    pub(super) is_full: bool,
    numbers: [u32; CAPACITY],
    low: [u32; CAPACITY],
    high: [u32; CAPACITY],
    values: [u64; CAPACITY],
}

#[inline(always)]
fn lanes(all: &[u32; CAPACITY]) -> &[u32; 8] {
    let [lanes @ .., _] = all;
    lanes
}

impl Inline {
    pub(super) const fn new(doubts: u8) -> Self {
        let (numbers, zeros) = ([VACANT; CAPACITY], [0; CAPACITY]);
        Self { doubts, len: 0, is_full: false, numbers, low: zeros, high: zeros, values: [0; CAPACITY] }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len.into()
    }

    #[inline(always)]
    fn id(&self, at: usize) -> u64 {
        u64::from(self.high[at]) << 32 | u64::from(self.low[at])
    }

    #[inline(always)]
    pub(super) fn at(&self, at: usize) -> Entry {
        Entry { id: self.id(at), value: self.values[at], number: self.numbers[at] }
    }

    #[inline(always)]
    fn put(&mut self, at: usize, entry: Entry) {
        (self.low[at], self.high[at]) = (entry.id as u32, (entry.id >> 32) as u32);
        (self.values[at], self.numbers[at]) = (entry.value, entry.number);
    }

    #[inline(always)]
    fn position(&self, id: u64) -> Option<usize> {
        if id == 0 {
            return None;
        }
        match kernel::equal_ids(lanes(&self.low), lanes(&self.high), id) {
            0 => (self.id(LAST) == id).then_some(LAST),
            mask => Some(mask.trailing_zeros() as usize & 7),
        }
    }

    /// The whole answer, unless it is full.
    #[inline(always)]
    pub(super) fn vector_holds(&self, id: u64) -> bool {
        id != 0 && kernel::equal_ids(lanes(&self.low), lanes(&self.high), id) != 0
    }

    #[inline(always)]
    pub(super) fn holds(&self, id: u64) -> bool {
        self.vector_holds(id) | (self.is_full & (self.id(LAST) == id))
    }

    #[inline(always)]
    pub(super) fn get(&self, id: u64) -> Option<u64> {
        self.position(id).map(|at| self.values[at])
    }

    /// The whole answer, unless it is full.
    #[inline(always)]
    pub(super) fn vector_any_in(&self, span: Span) -> bool {
        kernel::any_in_span(std::slice::from_ref(lanes(&self.numbers)), span)
    }

    #[inline(always)]
    pub(super) fn any_in(&self, span: Span) -> bool {
        self.vector_any_in(span) | span.holds(self.numbers[LAST])
    }

    #[inline]
    pub(super) fn find_in(&self, span: Span, mut found: impl FnMut(u64) -> bool) -> bool {
        self.any_in(span) && (0..CAPACITY).any(|at| span.holds(self.numbers[at]) && found(self.id(at)))
    }

    /// There must be room, unless the id is held.
    #[inline(always)]
    pub(super) fn insert(&mut self, entry: Entry) -> Option<u64> {
        if let Some(at) = self.position(entry.id) {
            return Some(std::mem::replace(&mut self.values[at], entry.value));
        }
        self.put(self.len(), entry);
        self.len += 1;
        self.is_full = self.len() == CAPACITY;
        None
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, id: u64) -> Option<u64> {
        let at = self.position(id)?;
        let (old, last) = (self.values[at], self.len() - 1);
        if at != last {
            self.put(at, self.at(last));
        }
        (self.low[last], self.high[last], self.numbers[last]) = (0, 0, VACANT);
        (self.len, self.is_full) = (self.len - 1, false);
        Some(old)
    }
}
