//! Some dozens of entries, unsorted, on the heap. Sixteen bits of each id stay inline, so a miss reads no heap.

use super::Entry;
use crate::kernel;
use crate::registry::numbering::VACANT;
use gptags_format::tables::Span;

pub(super) const CAPACITY: usize = 64;

#[derive(Clone)]
#[repr(C)]
pub(super) struct Medium {
    pub(super) doubts: u8,
    /// Id and value.
    entries: Vec<(u64, u64)>,
    numbers: Box<[[u32; 8]]>,
    /// 0 where vacant.
    prints: [[u16; 16]; CAPACITY / 16],
}

#[inline(always)]
fn print(id: u64) -> u16 {
    id as u16 | 1
}

impl Medium {
    pub(super) fn new(doubts: u8) -> Self {
        Self { doubts, entries: Vec::new(), numbers: Box::default(), prints: Default::default() }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn at(&self, at: usize) -> Entry {
        let (id, value) = self.entries[at];
        Entry { id, value, number: self.numbers.as_flattened()[at] }
    }

    #[inline(always)]
    fn position(&self, id: u64) -> Option<usize> {
        let block = |nth: usize| u64::from(kernel::equal_prints(&self.prints[nth], print(id))) << (16 * nth);
        let mut mask = block(0) | block(1);
        if self.len() > CAPACITY / 2 {
            mask |= block(2) | block(3);
        }
        while mask != 0 {
            let at = mask.trailing_zeros() as usize;
            if self.entries[at].0 == id {
                return Some(at);
            }
            mask &= mask - 1;
        }
        None
    }

    #[inline]
    pub(super) fn holds(&self, id: u64) -> bool {
        self.position(id).is_some()
    }

    #[inline]
    pub(super) fn get(&self, id: u64) -> Option<u64> {
        self.position(id).map(|at| self.entries[at].1)
    }

    #[inline]
    pub(super) fn any_in(&self, span: Span) -> bool {
        self.numbers.iter().fold(false, |found, block| found | kernel::any_in_span(block, span))
    }

    #[inline]
    pub(super) fn find_in(&self, span: Span, mut found: impl FnMut(u64) -> bool) -> bool {
        self.numbers.iter().zip(self.entries.chunks(8)).any(|(numbers, entries)| {
            kernel::any_in_span(numbers, span)
                && numbers.iter().zip(entries).any(|(&number, &(id, _))| span.holds(number) && found(id))
        })
    }

    /// There must be room, unless the id is held.
    #[inline]
    pub(super) fn insert(&mut self, entry: Entry) -> Option<u64> {
        if let Some(at) = self.position(entry.id) {
            return Some(std::mem::replace(&mut self.entries[at].1, entry.value));
        }
        let at = self.len();
        if at == self.numbers.len() * 8 {
            self.grow();
        }
        self.entries.push((entry.id, entry.value));
        self.numbers.as_flattened_mut()[at] = entry.number;
        self.prints.as_flattened_mut()[at] = print(entry.id);
        None
    }

    #[cold]
    fn grow(&mut self) {
        self.entries.reserve_exact(16);
        self.numbers = [&self.numbers[..], &[[VACANT; 8]; 2]].concat().into();
    }

    #[inline]
    pub(super) fn remove(&mut self, id: u64) -> Option<u64> {
        let at = self.position(id)?;
        let (_, old) = self.entries.swap_remove(at);
        let last = self.len();
        let (numbers, prints) = (self.numbers.as_flattened_mut(), self.prints.as_flattened_mut());
        (numbers[at], prints[at]) = (numbers[last], prints[last]);
        (numbers[last], prints[last]) = (VACANT, 0);
        Some(old)
    }
}
