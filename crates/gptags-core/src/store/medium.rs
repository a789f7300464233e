//! Some dozens of entries, unsorted, on the heap. The first 32 also keep their ordinals and a byte of their ids inline,
//! so a hierarchical query reads no heap, nor do most exact ones that miss.

use super::Entry;
use crate::kernel;
use crate::registry::ordinals::VACANT;
use gptags_format::tables::OrdinalRange;

pub(super) const CAPACITY: usize = 64;
pub(super) const MARKED: usize = 32;
const GROWTH: usize = 8;

#[derive(Clone)]
#[repr(C)]
pub(super) struct Medium {
    /// Those past the store's length mean nothing.
    entries: Box<[Entry]>,
    /// 0 where vacant.
    id_bytes: [u8; MARKED],
    ordinals: [[u32; 8]; MARKED / 8],
}

#[inline(always)]
fn id_byte(id: u64) -> u8 {
    (id as u8).max(1)
}

impl Medium {
    pub(super) fn new() -> Self {
        Self { entries: Box::default(), id_bytes: [0; MARKED], ordinals: [[VACANT; 8]; MARKED / 8] }
    }

    #[inline]
    pub(super) fn at(&self, at: usize) -> Entry {
        self.entries[at]
    }

    #[inline(always)]
    fn mark(&mut self, at: usize, ordinal: u32, id_byte: u8) {
        if at < MARKED {
            (self.ordinals.as_flattened_mut()[at], self.id_bytes[at]) = (ordinal, id_byte);
        }
    }

    #[inline(always)]
    fn position(&self, len: usize, id: u64) -> Option<usize> {
        let is_it = |&at: &usize| self.entries[at].id == id;
        kernel::lanes_of(kernel::equal_id_bytes(&self.id_bytes, id_byte(id)))
            .find(is_it)
            .or_else(|| (MARKED..len).find(is_it))
    }

    /// It reads the first candidate, or any entry if there is none, rather than branch on a coin's toss.
    #[inline(always)]
    pub(super) fn holds(&self, len: usize, id: u64) -> bool {
        let mask = kernel::equal_id_bytes(&self.id_bytes, id_byte(id));
        if mask & mask.wrapping_sub(1) != 0 || !(1..=MARKED).contains(&len) {
            return self.position(len, id).is_some();
        }
        self.entries[mask.trailing_zeros() as usize % MARKED].id == id
    }

    #[inline(always)]
    pub(super) fn get(&self, len: usize, id: u64) -> Option<u64> {
        self.position(len, id).map(|at| self.entries[at].value)
    }

    /// The whole answer, unless some entries are not marked.
    #[inline(always)]
    pub(super) fn vector_any_in(&self, range: OrdinalRange) -> bool {
        kernel::any_in_range(&self.ordinals, range)
    }

    #[inline(always)]
    pub(super) fn any_in(&self, len: usize, range: OrdinalRange) -> bool {
        self.vector_any_in(range) || len > MARKED && self.entries[MARKED..len].iter().any(|it| range.holds(it.ordinal))
    }

    #[inline]
    pub(super) fn find_in(&self, len: usize, range: OrdinalRange, mut found: impl FnMut(u64) -> bool) -> bool {
        self.any_in(len, range) && self.entries[..len].iter().any(|entry| range.holds(entry.ordinal) && found(entry.id))
    }

    /// There must be room, unless the id is held.
    #[inline(always)]
    pub(super) fn insert(&mut self, len: usize, entry: Entry) -> Option<u64> {
        if let Some(at) = self.position(len, entry.id) {
            return Some(std::mem::replace(&mut self.entries[at].value, entry.value));
        }
        match self.entries.get_mut(len) {
            Some(spare) => *spare = entry,
            None => self.grow(entry),
        }
        self.mark(len, entry.ordinal, id_byte(entry.id));
        None
    }

    #[cold]
    fn grow(&mut self, entry: Entry) {
        self.entries = [&self.entries[..], &[entry; GROWTH]].concat().into();
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, len: usize, id: u64) -> Option<u64> {
        let at = self.position(len, id)?;
        let (old, last) = (self.entries[at].value, self.entries[len - 1]);
        self.entries[at] = last;
        self.mark(at, last.ordinal, id_byte(last.id));
        self.mark(len - 1, VACANT, 0);
        Some(old)
    }
}
