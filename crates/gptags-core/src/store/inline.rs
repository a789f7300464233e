//! The form for a few entries, which allocates nothing. They fill the first cells, by ascending id.
//!
//! The vacant cells after them have the highest id, so the ids of all the cells are in order.

use super::{Entry, Pair};
use crate::kernel;
use crate::registry::ordinals::VACANT;
use gptags_format::tables::OrdinalRange;
use std::ops::Range;

/// As many as fit in a collection's 192 bytes.
pub(super) const CELLS: usize = 9;
const VACANT_PAIR: Pair = Pair { id: u64::MAX, value: 0 };

/// The ordinals come first, so that a question about a family reads one cache line.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Inline {
    pub(super) ordinals: [u32; CELLS],
    pub(super) pairs: [Pair; CELLS],
}

impl Inline {
    pub(super) const EMPTY: Self = Self { ordinals: [VACANT; CELLS], pairs: [VACANT_PAIR; CELLS] };

    /// The first cell whose id is at least `id`, or else the last cell.
    ///
    /// Two comparisons choose a third of the cells, and two more choose one of those. None of them branches.
    #[inline(always)]
    pub(super) fn search(&self, id: u64) -> usize {
        let is_before = |cell: usize| usize::from(self.pairs[cell].id < id);
        let third = 3 * (is_before(2) + is_before(5));
        third + is_before(third) + is_before(third + 1)
    }

    #[inline(always)]
    pub(super) fn any_in(&self, range: OrdinalRange) -> bool {
        kernel::any_in_range(&self.ordinals, range)
    }

    /// From the first cell in which the two differ to the last, found without a branch.
    #[inline(always)]
    pub(super) fn cells_that_differ(&self, other: &Self) -> Range<usize> {
        let differs = |a: Pair, b: Pair| u32::from((a.id ^ b.id) | (a.value ^ b.value) != 0);
        let cells = (0..CELLS).fold(0, |cells, cell| cells | differs(self.pairs[cell], other.pairs[cell]) << cell);
        cells.trailing_zeros() as usize..(u32::BITS - cells.leading_zeros()) as usize
    }

    /// Adds an entry in the cell that [`Inline::search`] gave for it. The last cell must be vacant.
    ///
    /// Every cell is copied, if need be onto itself. That is quicker than a loop whose end is mispredicted.
    #[inline(always)]
    pub(super) fn add(&mut self, cell: usize, Entry { id, value, ordinal }: Entry) {
        (1..CELLS).rev().for_each(|to| self.copy(to - usize::from(to > cell), to));
        (self.pairs[cell], self.ordinals[cell]) = (Pair { id, value }, ordinal);
    }

    /// Removes the entry in a cell.
    #[inline(always)]
    pub(super) fn remove(&mut self, cell: usize) {
        (0..CELLS - 1).for_each(|to| self.copy(to + usize::from(to >= cell), to));
        (self.pairs[CELLS - 1], self.ordinals[CELLS - 1]) = (VACANT_PAIR, VACANT);
    }

    #[inline(always)]
    fn copy(&mut self, from: usize, to: usize) {
        (self.pairs[to], self.ordinals[to]) = (self.pairs[from], self.ordinals[from]);
    }
}
