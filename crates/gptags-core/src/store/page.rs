//! Up to 32 entries, each of which stays in the cell that it was put in.
//!
//! ```text
//! cell          0        1        2        3
//! id       0x9c41..            0x1f07..  0x52e8..
//! value       100        0        3        1
//! ordinal      12     VACANT     40       17
//! mark       0x9c      0xff    0x1f     0x52
//! rank          2      0xff       0        1
//! ```
//!
//! A *mark* is one byte of an id. One vector test of the marks finds the cell that can hold an id, so a search reads one
//! pair. A *rank* is the entry's position in the order of ids, so iterating needs no sort.
//!
//! To add `0x77..`: it takes the first vacant cell, 1. Two marks are lower than its own, so its rank is 2, and each rank
//! from 2 up grows by one. No entry moves.
//!
//! # Invariants
//!
//! - Of two entries, the one with the lower id does not have the higher mark.
//! - The ranks of `n` entries are 0 to `n - 1`, by ascending id.
//! - A vacant cell has the value 0, the ordinal [`VACANT`], and [`VACANT_BYTE`] as its mark and its rank.

use super::{Entry, Pair};
use crate::kernel::{self, Bits};
use crate::registry::ordinals::VACANT;
use gptags_format::tables::OrdinalRange;
use std::borrow::BorrowMut;

pub(super) const CELLS: usize = 32;
/// No entry has this mark or this rank. As an `i8` it is below every rank.
const VACANT_BYTE: u8 = u8::MAX;

/// `B` is a [`Body`], or a box of one when the rest of the page is in the store itself.
///
/// In this order, the marks share a cache line with the ranks of a body that is not boxed.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Page<B> {
    pub(super) ordinals: [u32; CELLS],
    marks: [u8; CELLS],
    pub(super) body: B,
}

/// The part of a page that a question about a family does not read.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Body {
    pub(super) ranks: [u8; CELLS],
    pub(super) pairs: [Pair; CELLS],
}

/// The mark of an id: the first byte of `fraction`, which says how far along the page's possible ids it is.
#[derive(Clone, Copy)]
pub(super) struct Mark(u8);

impl Mark {
    #[inline(always)]
    pub(super) fn new(fraction: u64) -> Self {
        Self(((fraction >> 56) as u8).min(VACANT_BYTE - 1))
    }
}

/// Sets one byte by writing all of them. A vector load that follows would have to wait for a narrower write.
#[inline(always)]
fn set_byte(bytes: &mut [u8; CELLS], cell: usize, new: u8) {
    let old = *bytes;
    *bytes = std::array::from_fn(|nth| if nth as u8 == cell as u8 { new } else { old[nth] });
}

impl<B: BorrowMut<Body> + From<Body>> Page<B> {
    pub(super) fn new() -> Self {
        let body = Body { ranks: [VACANT_BYTE; CELLS], pairs: [Pair { id: 0, value: 0 }; CELLS] };
        Self { ordinals: [VACANT; CELLS], marks: [VACANT_BYTE; CELLS], body: body.into() }
    }

    #[inline(always)]
    pub(super) fn pair(&self, cell: usize) -> &Pair {
        &self.body.borrow().pairs[cell % CELLS]
    }

    #[inline(always)]
    pub(super) fn pair_mut(&mut self, cell: usize) -> &mut Pair {
        &mut self.body.borrow_mut().pairs[cell % CELLS]
    }

    /// The cell of an id if it is held, and else any cell.
    #[inline(always)]
    pub(super) fn search(&self, id: u64, mark: Mark) -> usize {
        let candidates = kernel::bytes_equal(&self.marks, mark.0);
        if candidates & candidates.wrapping_sub(1) != 0 {
            return Bits(candidates.into()).find(|&cell| self.pair(cell).id == id).unwrap_or(0);
        }
        candidates.trailing_zeros() as usize % CELLS
    }

    #[inline(always)]
    pub(super) fn any_in(&self, range: OrdinalRange) -> bool {
        kernel::any_in_range(&self.ordinals, range)
    }

    /// Adds an entry whose id is not held, and returns its cell; `None` if the page is full.
    #[inline(always)]
    pub(super) fn add(&mut self, Entry { id, value, ordinal }: Entry, mark: Mark) -> Option<usize> {
        let cell = Bits(kernel::bytes_equal(&self.marks, VACANT_BYTE).into()).next()? % CELLS;
        let mut rank = self.marks.iter().map(|&other| u8::from(other < mark.0)).sum::<u8>();
        for tied in Bits(kernel::bytes_equal(&self.marks, mark.0).into()) {
            rank += u8::from(self.pair(tied).id < id);
        }
        let body = self.body.borrow_mut();
        let mut ranks = body.ranks.map(|other| other + u8::from(other as i8 >= rank as i8));
        set_byte(&mut ranks, cell, rank);
        (body.ranks, body.pairs[cell], self.ordinals[cell]) = (ranks, Pair { id, value }, ordinal);
        set_byte(&mut self.marks, cell, mark.0);
        Some(cell)
    }

    /// Makes a cell that is in use vacant.
    #[inline(always)]
    pub(super) fn remove(&mut self, cell: usize) {
        let (body, cell) = (self.body.borrow_mut(), cell % CELLS);
        let rank = body.ranks[cell];
        let mut ranks = body.ranks.map(|other| other - u8::from(other as i8 > rank as i8));
        set_byte(&mut ranks, cell, VACANT_BYTE);
        (body.ranks, body.pairs[cell].value, self.ordinals[cell]) = (ranks, 0, VACANT);
        set_byte(&mut self.marks, cell, VACANT_BYTE);
    }
}
