//! Some dozens of entries, unsorted, on the heap. The first 32 also keep their numbers and a byte of their ids inline,
//! so a hierarchical query reads no heap, nor do most exact ones that miss.

use super::Entry;
use crate::kernel;
use crate::registry::numbering::VACANT;
use gptags_format::tables::Span;

pub(super) const CAPACITY: usize = 64;
pub(super) const MARKED: usize = 32;
const GROWTH: usize = 8;

#[derive(Clone)]
#[repr(C)]
pub(super) struct Medium {
    /// Those past the store's length mean nothing.
    entries: Box<[Entry]>,
    /// 0 where vacant.
    prints: [u8; MARKED],
    numbers: [[u32; 8]; MARKED / 8],
}

#[inline(always)]
fn print(id: u64) -> u8 {
    (id as u8).max(1)
}

impl Medium {
    pub(super) fn new() -> Self {
        Self { entries: Box::default(), prints: [0; MARKED], numbers: [[VACANT; 8]; MARKED / 8] }
    }

    #[inline]
    pub(super) fn at(&self, at: usize) -> Entry {
        self.entries[at]
    }

    #[inline(always)]
    fn mark(&mut self, at: usize, number: u32, print: u8) {
        if at < MARKED {
            (self.numbers.as_flattened_mut()[at], self.prints[at]) = (number, print);
        }
    }

    #[inline(always)]
    fn position(&self, len: usize, id: u64) -> Option<usize> {
        let is_it = |&at: &usize| self.entries[at].id == id;
        kernel::lanes_of(kernel::equal_prints(&self.prints, print(id)))
            .find(is_it)
            .or_else(|| (MARKED..len).find(is_it))
    }

    /// It reads the first candidate, or any entry if there is none, rather than branch on a coin's toss.
    #[inline(always)]
    pub(super) fn holds(&self, len: usize, id: u64) -> bool {
        let mask = kernel::equal_prints(&self.prints, print(id));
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
    pub(super) fn vector_any_in(&self, span: Span) -> bool {
        kernel::any_in_span(&self.numbers, span)
    }

    #[inline(always)]
    pub(super) fn any_in(&self, len: usize, span: Span) -> bool {
        self.vector_any_in(span) || len > MARKED && self.entries[MARKED..len].iter().any(|it| span.holds(it.number))
    }

    #[inline]
    pub(super) fn find_in(&self, len: usize, span: Span, mut found: impl FnMut(u64) -> bool) -> bool {
        self.any_in(len, span) && self.entries[..len].iter().any(|entry| span.holds(entry.number) && found(entry.id))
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
        self.mark(len, entry.number, print(entry.id));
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
        self.mark(at, last.number, print(last.id));
        self.mark(len - 1, VACANT, 0);
        Some(old)
    }
}
