//! The form for any number of entries: pages in the order of their ids, and [`ByOrdinal`] for families.
//!
//! Ids are hashes, so they are spread evenly. They are cut into equal *shares*, with a page for each, so one
//! multiplication finds an id's page. With 4 shares, an id that is 60% of the largest is at 2.4: it is in page 2, and its
//! mark is 40% of 256.
//!
//! Now and then a page fills up while the others have room. It is then *split* in two, and the id that the second half
//! starts with is noted. So an id's page is its share, plus the number of splits at or below it. That also serves ids that
//! someone has made up, which may all be in one share.
//!
//! An entry's *place* is its page times [`CELLS`], plus its cell.

use super::by_ordinal::ByOrdinal;
use super::page::{Body, CELLS, Mark, Page};
use super::{Entry, Pair, visit_cells};
use gptags_format::tables::OrdinalRange;
use std::ops::{Deref, DerefMut};

/// How many entries a share has on average when the store is laid out. Fewer would take too much memory, and more would
/// often fill a page.
const ENTRIES_A_SHARE: usize = 18;
/// How many entries each page gets when a share has too many for one.
const ENTRIES_A_SPLIT_PAGE: usize = 24;

/// A page that starts a cache line.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct AlignedPage(Page<Body>);

impl Deref for AlignedPage {
    type Target = Page<Body>;

    #[inline(always)]
    fn deref(&self) -> &Page<Body> {
        &self.0
    }
}

impl DerefMut for AlignedPage {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Page<Body> {
        &mut self.0
    }
}

#[derive(Clone)]
#[repr(C)]
pub(super) struct Large {
    pub(super) by_ordinal: ByOrdinal,
    pub(super) pages: Box<[AlignedPage]>,
    /// The lowest id of each page that is not the first of its share, ascending.
    splits: Box<[u64]>,
    pub(super) len: usize,
    /// It must be laid out afresh when it has this many entries, since its pages are getting full.
    most_entries: u32,
    /// With fewer entries than this, it takes too much memory for each.
    fewest_entries: u32,
}

/// An id's share, and its mark there.
#[inline(always)]
fn share_of(id: u64, shares: usize) -> (usize, Mark) {
    let product = u128::from(id) * shares as u128;
    ((product >> 64) as usize, Mark::new(product as u64))
}

/// The entries of each page that has any, and whether that page is split from the one before it.
fn paged(entries: &[Entry], shares: usize) -> impl Iterator<Item = (&[Entry], bool)> {
    entries.chunk_by(move |a, b| share_of(a.id, shares).0 == share_of(b.id, shares).0).flat_map(|share| {
        let pages = share.chunks(if share.len() <= CELLS { CELLS } else { ENTRIES_A_SPLIT_PAGE });
        pages.enumerate().map(|(nth, page)| (page, nth > 0))
    })
}

/// Inserts an item, and keeps no room to spare.
pub(super) fn insert<T>(items: &mut Box<[T]>, at: usize, item: T) {
    let mut longer = std::mem::take(items).into_vec();
    longer.reserve_exact(1);
    longer.insert(at, item);
    *items = longer.into();
}

impl Large {
    /// Holds entries that are in ascending order of id. There must be at least [`CELLS`].
    pub(super) fn new(entries: &[Entry]) -> Self {
        let splits_for = |shares| paged(entries, shares).filter(|&(_, is_split)| is_split).map(|(page, _)| page[0].id);
        let wanted = (entries.len() + ENTRIES_A_SHARE / 2) / ENTRIES_A_SHARE;
        // Ids that crowd together would leave the pages of most shares empty.
        let shares = if splits_for(wanted).count() <= wanted / 8 { wanted } else { 1 };
        let splits = Box::from_iter(splits_for(shares));

        let mut pages = vec![AlignedPage(Page::new()); shares + splits.len()].into_boxed_slice();
        let (mut ordinals, mut splits_so_far) = (Vec::with_capacity(entries.len()), 0);
        for (entries, is_split) in paged(entries, shares) {
            splits_so_far += usize::from(is_split);
            for &entry in entries {
                let (share, mark) = share_of(entry.id, shares);
                let page = share + splits_so_far;
                let cell = pages[page].add(entry, mark).expect("a page gets no more entries than it has cells");
                ordinals.push((entry.ordinal, (page * CELLS + cell) as u32));
            }
        }
        let (by_ordinal, len) = (ByOrdinal::new(ordinals), entries.len());
        let mut large =
            Self { by_ordinal, pages, splits, len, most_entries: (len + len / 3) as u32, fewest_entries: 0 };
        large.count_memory();
        large
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.pages) + size_of_val(&*self.splits) + self.by_ordinal.heap_bytes()
    }

    #[cold]
    fn count_memory(&mut self) {
        self.fewest_entries = self.heap_bytes().div_ceil(super::MOST_BYTES_AN_ENTRY) as u32;
    }

    /// Whether it has too many or too few entries for its pages.
    #[inline(always)]
    pub(super) fn needs_new_layout(&self) -> bool {
        !(self.fewest_entries as usize..self.most_entries as usize).contains(&self.len)
    }

    /// An id's page, and its mark there.
    #[inline(always)]
    fn page_of(&self, id: u64) -> (usize, Mark) {
        let (share, mark) = share_of(id, self.pages.len() - self.splits.len());
        (share + self.splits.partition_point(|&split| split <= id), mark)
    }

    /// The place of an id if it is held, and else some place in the id's page.
    #[inline(always)]
    pub(super) fn search(&self, id: u64) -> usize {
        let (page, mark) = self.page_of(id);
        page * CELLS + self.pages[page].search(id, mark)
    }

    #[inline(always)]
    pub(super) fn value(&self, id: u64) -> u64 {
        let (page, mark) = self.page_of(id);
        self.pages.get(page).map_or(0, |page| page.pair(page.search(id, mark)).value_of(id))
    }

    #[inline(always)]
    pub(super) fn pair_mut(&mut self, place: usize) -> &mut Pair {
        self.pages[place / CELLS].pair_mut(place)
    }

    #[inline(always)]
    pub(super) fn any_in(&self, range: OrdinalRange) -> bool {
        self.by_ordinal.any_in(range)
    }

    /// See [`Store::visit_in`](super::Store::visit_in).
    #[inline(always)]
    pub(super) fn visit_in(&self, range: OrdinalRange, mut visit: impl FnMut(u64, u64) -> bool) -> bool {
        self.by_ordinal.bins_for(range).all(|(ordinals, places)| {
            // The place of a vacant cell is beyond all pages, and then any pair will do.
            let pair = |place: usize| *self.pages[(place / CELLS).min(self.pages.len() - 1)].pair(place);
            visit_cells(ordinals, range, |nth| pair(places[nth] as usize), &mut visit)
        })
    }

    /// Adds an entry whose id is not held.
    #[inline(always)]
    pub(super) fn add(&mut self, entry: Entry) {
        let place = loop {
            let (page, mark) = self.page_of(entry.id);
            match self.pages[page].add(entry, mark) {
                Some(cell) => break page * CELLS + cell,
                None => self.split(page),
            }
        };
        self.len += 1;
        while !self.by_ordinal.add(entry.ordinal, place as u32) {
            self.by_ordinal.make_room_for(entry.ordinal);
            self.count_memory();
        }
    }

    /// Moves the upper half of a full page to a new page after it. Each entry keeps its cell.
    #[cold]
    #[inline(never)]
    fn split(&mut self, page: usize) {
        let (lower, mut upper) = (self.pages[page].clone(), self.pages[page].clone());
        let is_upper = |cell: usize| usize::from(lower.body.ranks[cell]) >= CELLS / 2;
        for cell in 0..CELLS {
            if is_upper(cell) { self.pages[page].remove(cell) } else { upper.remove(cell) }
        }
        let ids = (0..CELLS).filter(|&cell| is_upper(cell)).map(|cell| lower.pair(cell).id);
        let split = ids.min().expect("the page is full");
        let at = self.splits.partition_point(|&other| other < split);
        insert(&mut self.splits, at, split);
        insert(&mut self.pages, page + 1, upper);
        self.by_ordinal.change_places(|place| {
            let (old_page, cell) = (place as usize / CELLS, place as usize % CELLS);
            if old_page > page || old_page == page && is_upper(cell) { place + CELLS as u32 } else { place }
        });
        self.count_memory();
    }

    /// Removes the entry in a place.
    #[inline(always)]
    pub(super) fn remove(&mut self, place: usize) {
        let page = &mut self.pages[place / CELLS];
        self.by_ordinal.remove(page.ordinals[place % CELLS], place as u32);
        page.remove(place);
        self.len -= 1;
    }
}
