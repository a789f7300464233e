//! The ordinals of a large store, each with the place of its entry, in a shallow B-tree.
//!
//! A *bin* has up to 16 ordinals, in no order, and is one cache line. The *directory* has the highest ordinal of each bin.
//!
//! ```text
//! directory         17              40            VACANT
//! bins         [12, 17, 3]     [40, 22, 31]      [77, 52]
//! ```
//!
//! A range holds an ordinal exactly when it holds the lowest one at or after its start. That one is in the first bin whose
//! highest is at or after the start. For `18..25` this is the second bin, and a vector test of it finds 22.
//!
//! The first 16 numbers of the directory are in the store itself. With more bins than that, they are the highest of each
//! *line* of 16 on a lower level, and so on. Each level takes one vector test and no branch. Lines and bins are numbered
//! level by level, so that those under the number `n` start at `16 * (n + 1)`.
//!
//! # Invariants
//!
//! - No ordinal of a bin is higher than one of the next bin. An ordinal may be there several times.
//! - The directory is exact, so no bin is empty. The exception is the last bin, whose highest is given as [`VACANT`] so
//!   that every search finds a bin.

use super::large::insert;
use crate::kernel::{self, Bits};
use crate::registry::ordinals::VACANT;
use gptags_format::tables::OrdinalRange;

/// The numbers of a bin or a line.
const WIDTH: usize = 16;
/// How many ordinals each bin starts with.
const NEW_WIDTH: usize = 12;

/// Its unused numbers are [`VACANT`].
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([u32; WIDTH]);

impl Line {
    const EMPTY: Self = Self([VACANT; WIDTH]);

    fn new(numbers: impl IntoIterator<Item = u32>) -> Self {
        let mut line = Self::EMPTY;
        line.0.iter_mut().zip(numbers).for_each(|(cell, number)| *cell = number);
        line
    }

    /// The first position that has this number.
    #[inline(always)]
    fn position(&self, number: u32) -> Option<usize> {
        Some(Bits(kernel::bits_in_range(&self.0, OrdinalRange { start: number, len: 1 }).into()).next()? % WIDTH)
    }
}

#[derive(Clone)]
#[repr(C)]
pub(super) struct ByOrdinal {
    top: [u32; WIDTH],
    /// The lower levels of the directory. Each but the last has all the lines that it could have.
    lines: Box<[Line]>,
    bins: Box<[Line]>,
    /// The number of the first bin.
    first_bin: usize,
    /// For each bin, the places of its entries.
    places: Box<[Line]>,
}

impl ByOrdinal {
    /// Holds some ordinals, each with its place. There must be at least one.
    pub(super) fn new(mut items: Vec<(u32, u32)>) -> Self {
        items.sort_unstable_by_key(|&(ordinal, _)| ordinal);
        let bins = items.chunks(NEW_WIDTH).map(|items| Line::new(items.iter().map(|item| item.0))).collect();
        let places = items.chunks(NEW_WIDTH).map(|items| Line::new(items.iter().map(|item| item.1))).collect();
        let mut highest = Vec::from_iter(items.chunks(NEW_WIDTH).map(|items| items[items.len() - 1].0));
        *highest.last_mut().expect("there is an ordinal") = VACANT;
        let mut by_ordinal = Self { top: Line::EMPTY.0, lines: Box::default(), bins, first_bin: 0, places };
        by_ordinal.set_directory(highest);
        by_ordinal
    }

    /// Makes the directory from the highest ordinal of each bin.
    fn set_directory(&mut self, mut highest: Vec<u32>) {
        let mut levels = Vec::new();
        while highest.len() > WIDTH {
            let level = Vec::from_iter(highest.chunks(WIDTH).map(|numbers| Line::new(numbers.iter().copied())));
            highest = level.iter().map(|line| line.0[WIDTH - 1]).collect();
            levels.push(level);
        }
        let (mut lines, mut next_level) = (Vec::new(), 0);
        for level in levels.into_iter().rev() {
            lines.resize(next_level, Line::EMPTY);
            lines.extend(level);
            next_level = WIDTH * (next_level + 1);
        }
        (self.top, self.lines, self.first_bin) = (Line::new(highest).0, lines.into(), next_level);
    }

    /// The directory's entry for the bin or the line with this number.
    fn highest_mut(&mut self, number: usize) -> &mut u32 {
        let line = (number / WIDTH).checked_sub(1).map_or(&mut self.top, |line| &mut self.lines[line].0);
        &mut line[number % WIDTH]
    }

    #[inline(always)]
    fn highest(&self, bin: usize) -> u32 {
        let number = self.first_bin + bin;
        (number / WIDTH).checked_sub(1).map_or(&self.top, |line| &self.lines[line].0)[number % WIDTH]
    }

    fn highest_of_each_bin(&self) -> Vec<u32> {
        (0..self.bins.len()).map(|bin| self.highest(bin)).collect()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.lines) + size_of_val(&*self.bins) + size_of_val(&*self.places)
    }

    /// The first bin whose highest is at least this ordinal.
    #[inline(always)]
    fn bin_for(&self, ordinal: u32) -> usize {
        let mut number = kernel::count_below(&self.top, ordinal);
        while let Some(line) = self.lines.get(number) {
            number = WIDTH * (number + 1) + kernel::count_below(&line.0, ordinal);
        }
        number - self.first_bin
    }

    /// Whether any ordinal is in a range.
    #[inline(always)]
    pub(super) fn any_in(&self, range: OrdinalRange) -> bool {
        // Unlike indexing, `get` cannot panic, so this needs no stack frame.
        self.bins.get(self.bin_for(range.start)).is_some_and(|bin| kernel::any_in_range(&bin.0, range))
    }

    /// The ordinals and the places of each bin that may have an ordinal in a range.
    #[inline(always)]
    pub(super) fn bins_for(&self, range: OrdinalRange) -> impl Iterator<Item = (&[u32; WIDTH], &[u32; WIDTH])> {
        let mut next = Some(self.bin_for(range.start));
        std::iter::from_fn(move || {
            let bin = next?;
            next = range.holds(self.highest(bin)).then_some(bin + 1);
            Some((&self.bins[bin].0, &self.places[bin].0))
        })
    }

    /// Adds an ordinal, unless its bin is full. It is not above the bin's highest, so the directory stays as it is.
    #[inline(always)]
    pub(super) fn add(&mut self, ordinal: u32, place: u32) -> bool {
        let bin = self.bin_for(ordinal);
        let Some(nth) = self.bins[bin].position(VACANT) else { return false };
        (self.bins[bin].0[nth], self.places[bin].0[nth]) = (ordinal, place);
        true
    }

    /// Splits the full bin that an ordinal belongs in.
    #[cold]
    #[inline(never)]
    pub(super) fn make_room_for(&mut self, ordinal: u32) {
        let (bin, mut highest) = (self.bin_for(ordinal), self.highest_of_each_bin());
        let mut items: [_; WIDTH] = std::array::from_fn(|nth| (self.bins[bin].0[nth], self.places[bin].0[nth]));
        items.sort_unstable();
        let (lower, upper) = items.split_at(WIDTH / 2);
        self.bins[bin] = Line::new(upper.iter().map(|item| item.0));
        self.places[bin] = Line::new(upper.iter().map(|item| item.1));
        insert(&mut self.bins, bin, Line::new(lower.iter().map(|item| item.0)));
        insert(&mut self.places, bin, Line::new(lower.iter().map(|item| item.1)));
        highest.insert(bin, lower[lower.len() - 1].0);
        self.set_directory(highest);
    }

    /// Removes the ordinal of the entry in a place.
    #[inline(always)]
    pub(super) fn remove(&mut self, ordinal: u32, place: u32) {
        // Entries that share an ordinal can fill several bins.
        let mut bin = self.bin_for(ordinal);
        let nth = loop {
            match self.places[bin].position(place) {
                Some(nth) => break nth,
                None => bin += 1,
            }
        };
        (self.bins[bin].0[nth], self.places[bin].0[nth]) = (VACANT, VACANT);
        if self.highest(bin) == ordinal {
            self.lower_highest(bin);
        }
    }

    /// Mends the directory after a bin has lost its highest ordinal.
    #[cold]
    #[inline(never)]
    fn lower_highest(&mut self, bin: usize) {
        let Some(highest) = self.bins[bin].0.into_iter().filter(|&ordinal| ordinal != VACANT).max() else {
            return self.remove_bin(bin);
        };
        let mut number = self.first_bin + bin;
        *self.highest_mut(number) = highest;
        // The last number of a line is on the level above it too.
        while number >= WIDTH && number % WIDTH == WIDTH - 1 {
            number = number / WIDTH - 1;
            *self.highest_mut(number) = highest;
        }
    }

    fn remove_bin(&mut self, bin: usize) {
        let mut highest = self.highest_of_each_bin();
        highest.remove(bin);
        for lines in [&mut self.bins, &mut self.places] {
            *lines = [&lines[..bin], &lines[bin + 1..]].concat().into();
        }
        self.set_directory(highest);
    }

    /// Follows entries that have moved.
    pub(super) fn change_places(&mut self, new_place: impl Fn(u32) -> u32) {
        let places = self.places.iter_mut().flat_map(|line| &mut line.0);
        places.filter(|place| **place != VACANT).for_each(|place| *place = new_place(*place));
    }
}
