//! The entries of a store, by ascending id.

use super::inline::Inline;
use super::large::AlignedPage;
use super::page::{Body, CELLS, Page};
use super::{Entry, Pair};
use crate::kernel::{self, Bits};
use std::borrow::Borrow;
use std::ops::Range;

/// The entries of a [`Store`](super::Store), by ascending id.
#[derive(Clone)]
pub struct Iter<'a> {
    source: Source<'a>,
    left: usize,
}

#[derive(Clone)]
enum Source<'a> {
    /// With the next cell.
    Inline(&'a Inline, usize),
    Pages {
        ordinals: &'a [u32; CELLS],
        body: &'a Body,
        next_rank: u8,
        later: &'a [AlignedPage],
    },
}

impl<'a> Iter<'a> {
    #[inline(always)]
    pub(super) fn inline(inline: &'a Inline, cells: Range<usize>) -> Self {
        Self { source: Source::Inline(inline, cells.start), left: cells.len() }
    }

    #[inline(always)]
    pub(super) fn pages(first: &'a Page<impl Borrow<Body>>, later: &'a [AlignedPage], len: usize) -> Self {
        Self {
            source: Source::Pages { ordinals: &first.ordinals, body: first.body.borrow(), next_rank: 0, later },
            left: len,
        }
    }
}

impl Iterator for Iter<'_> {
    type Item = Entry;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry> {
        self.left = self.left.checked_sub(1)?;
        let (Pair { id, value }, ordinal) = match &mut self.source {
            Source::Inline(inline, next_cell) => {
                let cell = std::mem::replace(next_cell, *next_cell + 1);
                (*inline.pairs.get(cell)?, inline.ordinals[cell])
            }
            Source::Pages { ordinals, body, next_rank, later } => loop {
                if let Some(cell) = Bits(kernel::bytes_equal(&body.ranks, *next_rank).into()).next() {
                    *next_rank += 1;
                    break (body.pairs[cell % CELLS], ordinals[cell % CELLS]);
                }
                let (page, rest) = later.split_first()?;
                (*ordinals, *body, *next_rank, *later) = (&page.ordinals, &page.body, 0, rest);
            },
        };
        Some(Entry { id, value, ordinal })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }

    #[inline]
    fn count(self) -> usize {
        self.left
    }
}
