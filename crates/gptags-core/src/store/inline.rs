//! The form for a few tags, which allocates nothing. They fill the first cells, by ascending id.

use super::Cell;
use crate::bits::Bits;
use crate::registry::ordinals::NONE;
use gptags_format::tables::OrdinalRange;

/// As many as fit in a collection's 192 bytes.
pub(super) const CELLS: usize = 8;

/// The ordinals come first, so that a question about a family reads one cache line.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub(super) struct Inline {
    pub(super) ordinals: [u32; CELLS],
    pub(super) cells: [Cell; CELLS],
}

impl Inline {
    pub(super) const EMPTY: Self = Self { ordinals: [NONE; CELLS], cells: [Cell::VACANT; CELLS] };

    /// The first cell whose id is at least `id`, or else the last cell.
    #[inline(always)]
    pub(super) fn search(&self, id: u64) -> usize {
        let is_lower = |at: usize| usize::from(self.cells[at].id < id);
        let at = 2 * (is_lower(1) + is_lower(3) + is_lower(5));
        at + is_lower(at)
    }

    /// The compiler makes two vector comparisons of this.
    #[inline(always)]
    pub(super) fn any_in(&self, range: OrdinalRange) -> bool {
        self.ordinals.iter().fold(false, |found, &ordinal| found | range.holds(ordinal))
    }

    #[inline]
    pub(super) fn cells_in(&self, range: OrdinalRange) -> impl Iterator<Item = Cell> {
        let found = (0..CELLS).fold(0, |found, at| found | u8::from(range.holds(self.ordinals[at])) << at);
        Bits(found.into()).map(|at| self.cells[at])
    }

    /// Adds a tag where [`Inline::search`] ended for it. The last cell must be vacant.
    ///
    /// Every cell is copied, if need be onto itself. That is quicker than a loop whose end is mispredicted.
    #[inline(always)]
    pub(super) fn add(&mut self, at: usize, cell: Cell, ordinal: u32) {
        (1..CELLS).rev().for_each(|to| self.copy(to - usize::from(to > at), to));
        (self.cells[at], self.ordinals[at]) = (cell, ordinal);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, at: usize) {
        (0..CELLS - 1).for_each(|to| self.copy(to + usize::from(to >= at), to));
        (self.cells[CELLS - 1], self.ordinals[CELLS - 1]) = (Cell::VACANT, NONE);
    }

    #[inline(always)]
    fn copy(&mut self, from: usize, to: usize) {
        (self.cells[to], self.ordinals[to]) = (self.cells[from], self.ordinals[from]);
    }
}
