//! The form for any number of tags: a hash table that keeps its ids in order.
//!
//! Ids are hashes already, so an id's *home* is just how far along all possible ids it is. With 10 homes, an id that is 63%
//! of the largest has the home 6. It is in that cell, or else pushed to the right by lower ids:
//!
//! ```text
//! cell     0    1    2    3    4    5    6    7    8    9    (10   11   12)
//! id       .   12%   .    .   47%   .   61%  63%  70%   .      .    .    .
//! ```
//!
//! # Invariants
//!
//! - The ids ascend, and no cell is vacant between an id and its home. So from any id's home on, all lower ids come before
//!   all other cells, and ids that were chosen to collide can be searched by halves.
//! - The last cell is vacant, and every home has [`WINDOW`] cells from it on.

use super::ordinal_set::OrdinalSet;
use super::{Cell, Iter};

/// How many cells a search compares at once. Few ids are further from home.
const WINDOW: usize = 4;

#[derive(Clone)]
#[repr(C)]
pub(super) struct Table {
    cells: Vec<Cell>,
    homes: u32,
    len: u32,
    pub(super) ordinals: OrdinalSet,
}

impl Table {
    /// Holds some tags with their ordinals, which must come by ascending id.
    pub(super) fn new(held: &mut dyn ExactSizeIterator<Item = (Cell, u32)>) -> Self {
        let mut table = Self { cells: Vec::new(), homes: 0, len: held.len() as u32, ordinals: OrdinalSet::new() };
        let mut ordinals = OrdinalSet::new();
        table.lay_out(held.inspect(|&(cell, ordinal)| ordinals.insert(ordinal, cell.id)).map(|(cell, _)| cell));
        Self { ordinals, ..table }
    }

    pub(super) fn assign(&mut self, other: &Self) {
        self.cells.clone_from(&other.cells);
        (self.homes, self.len) = (other.homes, other.len);
        self.ordinals.assign(&other.ordinals);
    }

    /// Puts the tags in new cells, with two homes for each.
    fn lay_out(&mut self, held: impl Iterator<Item = Cell>) {
        self.homes = 2 * self.len + 2;
        let least = self.homes as usize + WINDOW;
        self.cells = Vec::with_capacity(least);
        for cell in held {
            self.cells.resize(self.home(cell.id).max(self.cells.len()), Cell::VACANT);
            self.cells.push(cell);
        }
        self.cells.resize(least.max(self.cells.len() + 1), Cell::VACANT);
        self.cells.shrink_to_fit();
    }

    #[cold]
    #[inline(never)]
    fn lay_out_again(&mut self) {
        let cells = std::mem::take(&mut self.cells);
        self.lay_out(cells.into_iter().filter(|cell| cell.value != 0));
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len as usize
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> Iter<'_> {
        Iter::with_gaps(&self.cells, self.len())
    }

    #[inline(always)]
    fn home(&self, id: u64) -> usize {
        (((id >> 32) * u64::from(self.homes)) >> 32) as usize
    }

    /// The cell that has an id, or in which it would be put.
    #[inline(always)]
    fn search(&self, id: u64) -> usize {
        let home = self.home(id);
        match self.cells.get(home..home + WINDOW) {
            Some([near @ .., last]) if last.id >= id => home + near.iter().filter(|cell| cell.id < id).count(),
            _ => self.search_further(home, id),
        }
    }

    #[cold]
    #[inline(never)]
    fn search_further(&self, home: usize, id: u64) -> usize {
        let (run, mut reach) = (&self.cells[home..], 2 * WINDOW);
        while run.get(reach).is_some_and(|cell| cell.id < id) {
            reach *= 2;
        }
        home + run[..reach.min(run.len())].partition_point(|cell| cell.id < id)
    }

    #[inline]
    pub(super) fn value(&self, id: u64) -> u64 {
        self.cells[self.search(id)].value_of(id)
    }

    #[inline]
    pub(super) fn search_mut(&mut self, id: u64) -> (usize, &mut Cell) {
        let at = self.search(id);
        (at, &mut self.cells[at])
    }

    /// Adds a tag where the search for it ended.
    #[inline(always)]
    pub(super) fn add(&mut self, mut at: usize, mut cell: Cell, ordinal: u32) {
        self.ordinals.insert(ordinal, cell.id);
        self.len += 1;
        while cell.value != 0 {
            std::mem::swap(&mut self.cells[at], &mut cell);
            at += 1;
        }
        if 3 * self.len > 2 * self.homes {
            self.lay_out_again();
        } else if at == self.cells.len() {
            let more = 1 + self.len() / 8;
            self.cells.reserve_exact(more);
            self.cells.resize(at + more, Cell::VACANT);
        }
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, mut at: usize, ordinal: u32) {
        self.ordinals.remove(ordinal, self.cells[at].id);
        self.len -= 1;
        while (self.cells[at + 1].value != 0) & (self.home(self.cells[at + 1].id) <= at) {
            self.cells[at] = self.cells[at + 1];
            at += 1;
        }
        self.cells[at] = Cell::VACANT;
        if 3 * self.len + 16 < self.homes {
            self.lay_out_again();
        }
    }
}
