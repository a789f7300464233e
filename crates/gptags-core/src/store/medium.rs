//! Some dozens of entries, unsorted, on the heap. Sixteen bits of each id stay inline, so a miss reads no heap.

use super::Entry;
use crate::kernel;
use crate::registry::numbering::VACANT;
use gptags_format::tables::Span;

pub(super) const CAPACITY: usize = 64;

const BLOCK: usize = 32;

/// Two whole cache lines of numbers.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([[u32; 8]; BLOCK / 8]);

#[derive(Clone)]
#[repr(C)]
pub(super) struct Medium {
    pub(super) doubts: u8,
    /// Id and value.
    entries: Vec<(u64, u64)>,
    numbers: Box<[Block]>,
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
        Entry { id, value, number: self.numbers[at / BLOCK].0.as_flattened()[at % BLOCK] }
    }

    #[inline]
    fn mark(&mut self, at: usize, number: u32, print: u16) {
        self.numbers[at / BLOCK].0.as_flattened_mut()[at % BLOCK] = number;
        self.prints.as_flattened_mut()[at] = print;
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

    #[inline(always)]
    pub(super) fn any_in(&self, span: Span) -> bool {
        match &*self.numbers {
            [only] => kernel::any_in_span(&only.0, span),
            [first, second] => kernel::any_in_span(&first.0, span) | kernel::any_in_span(&second.0, span),
            _ => false,
        }
    }

    #[inline]
    pub(super) fn find_in(&self, span: Span, mut found: impl FnMut(u64) -> bool) -> bool {
        let numbers = self.numbers.iter().flat_map(|block| block.0.as_flattened());
        self.any_in(span) && numbers.zip(&self.entries).any(|(&number, &(id, _))| span.holds(number) && found(id))
    }

    /// There must be room, unless the id is held.
    #[inline]
    pub(super) fn insert(&mut self, entry: Entry) -> Option<u64> {
        if let Some(at) = self.position(entry.id) {
            return Some(std::mem::replace(&mut self.entries[at].1, entry.value));
        }
        let at = self.len();
        if at == self.entries.capacity() {
            self.entries.reserve_exact(16);
        }
        if at == self.numbers.len() * BLOCK {
            self.add_block();
        }
        self.entries.push((entry.id, entry.value));
        self.mark(at, entry.number, print(entry.id));
        None
    }

    #[cold]
    fn add_block(&mut self) {
        self.numbers = [&self.numbers[..], &[Block([[VACANT; 8]; BLOCK / 8])]].concat().into();
    }

    #[inline]
    pub(super) fn remove(&mut self, id: u64) -> Option<u64> {
        let at = self.position(id)?;
        let last = self.len() - 1;
        if at != last {
            let moved = self.at(last);
            self.mark(at, moved.number, print(moved.id));
        }
        self.mark(last, VACANT, 0);
        let (_, old) = self.entries.swap_remove(at);
        Some(old)
    }
}
