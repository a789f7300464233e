//! A map from id to value that also finds entries by their tags' numbers, in three sizes.

mod inline;
mod large;
mod medium;
mod sorted;

use crate::registry::{flag, numbering};
use gptags_format::tables::Span;
use inline::Inline;
use large::Large;
use medium::Medium;

/// A tag that is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its id, never 0.
    pub id: u64,
    /// The bits of its value.
    pub value: u64,
    /// Its place in the hierarchy when it was added.
    pub number: u32,
}

#[derive(Clone)]
enum Size {
    Inline(Inline),
    Medium(Medium),
    Large(Large),
}

/// The entries of a collection. It knows nothing of the registry, and keeps a zero like any other value.
#[derive(Clone)]
pub struct Store(Size);

macro_rules! each_size {
    ($size:expr, $store:ident => $body:expr) => {
        match $size {
            Size::Inline($store) => $body,
            Size::Medium($store) => $body,
            Size::Large($store) => $body,
        }
    };
}

impl Default for Store {
    fn default() -> Self {
        Self::new()
    }
}

impl Store {
    /// No entries.
    pub const fn new() -> Self {
        Self(Size::Inline(Inline::new(flag::HIDDEN)))
    }

    /// How many entries there are.
    #[inline]
    pub fn len(&self) -> usize {
        each_size!(&self.0, store => store.len())
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The registry flags under which the numbers here cannot be taken on trust.
    #[inline(always)]
    pub(crate) fn doubts(&self) -> u8 {
        each_size!(&self.0, store => store.doubts)
    }

    /// Whether some of its doubts come only from entries that have since been removed.
    pub(crate) fn doubts_needlessly(&self) -> bool {
        self.doubts() != self.unordered().fold(flag::HIDDEN, |doubts, entry| doubts | numbering::doubts(entry.number))
    }

    /// Whether an id is held.
    #[inline(always)]
    pub fn holds(&self, id: u64) -> bool {
        match &self.0 {
            Size::Inline(inline) if !inline.is_full => inline.vector_holds(id),
            _ => self.holds_spilled(id),
        }
    }

    #[inline(never)]
    fn holds_spilled(&self, id: u64) -> bool {
        each_size!(&self.0, store => store.holds(id))
    }

    /// The value of an id.
    #[inline]
    pub fn get(&self, id: u64) -> Option<u64> {
        each_size!(&self.0, store => store.get(id))
    }

    /// Whether any number is in a span, unless the registry's `flags` put the numbers in doubt.
    #[inline(always)]
    pub(crate) fn any_in(&self, span: Span, flags: u8) -> Option<bool> {
        match &self.0 {
            Size::Inline(inline) if !inline.is_full && inline.doubts & flags == 0 => Some(inline.vector_any_in(span)),
            _ => self.any_in_spilled(span, flags),
        }
    }

    #[inline(never)]
    fn any_in_spilled(&self, span: Span, flags: u8) -> Option<bool> {
        each_size!(&self.0, store => (store.doubts & flags == 0).then(|| store.any_in(span)))
    }

    /// Offers `found` each id whose number is in a span, in no order, until it returns true.
    #[inline]
    pub(crate) fn find_in(&self, span: Span, found: impl FnMut(u64) -> bool) -> bool {
        each_size!(&self.0, store => store.find_in(span, found))
    }

    /// Sets the value of an id that is not 0, and returns the one that it had. Only a new entry takes the number.
    #[inline(always)]
    pub fn insert(&mut self, entry: Entry) -> Option<u64> {
        match &mut self.0 {
            Size::Inline(inline) if !inline.is_full => {
                inline.doubts |= numbering::doubts(entry.number);
                inline.insert(entry)
            }
            _ => self.insert_spilled(entry.id, entry.value, entry.number),
        }
    }

    #[inline(never)]
    fn insert_spilled(&mut self, id: u64, value: u64, number: u32) -> Option<u64> {
        let is_full = match &self.0 {
            Size::Inline(inline) => inline.is_full,
            Size::Medium(medium) => medium.len() == medium::CAPACITY,
            Size::Large(_) => false,
        };
        if is_full && !self.holds(id) {
            self.resize(self.len() + 1);
        }
        each_size!(&mut self.0, store => {
            store.doubts |= numbering::doubts(number);
            store.insert(Entry { id, value, number })
        })
    }

    /// Removes an id, and returns the value that it had.
    #[inline(always)]
    pub fn remove(&mut self, id: u64) -> Option<u64> {
        match &mut self.0 {
            Size::Inline(inline) => inline.remove(id),
            _ => self.remove_spilled(id),
        }
    }

    #[inline(never)]
    fn remove_spilled(&mut self, id: u64) -> Option<u64> {
        let old = each_size!(&mut self.0, store => store.remove(id));
        // Well below the smaller size's limit, so that a tag that comes and goes does not move the rest each time.
        let smaller = if matches!(self.0, Size::Large(_)) { medium::CAPACITY } else { inline::CAPACITY };
        if self.len() <= smaller / 2 {
            self.resize(self.len());
        }
        old
    }

    /// Moves the entries to the size that suits `len` of them.
    #[cold]
    fn resize(&mut self, len: usize) {
        let doubts = self.doubts();
        let mut size = match len {
            0..=inline::CAPACITY => Size::Inline(Inline::new(doubts)),
            _ if len <= medium::CAPACITY => Size::Medium(Medium::new(doubts)),
            _ => Size::Large(Large::new(doubts)),
        };
        for entry in self.iter() {
            each_size!(&mut size, store => store.insert(entry));
        }
        self.0 = size;
    }

    /// The entries, in the order in which they are kept.
    #[inline]
    pub fn unordered(&self) -> impl Iterator<Item = Entry> {
        let (small, large) = self.split();
        (0..small).map(|at| self.at(at)).chain(large.iter().flatten().copied())
    }

    /// The entries, by ascending id.
    pub fn iter(&self) -> Iter<'_> {
        let (small, large) = self.split();
        let mut order = std::array::from_fn(|at| at as u8);
        order[..small].sort_unstable_by_key(|&at| self.at(at.into()).id);
        Iter { store: self, order, small: 0..small, large: large.iter().flatten(), left: self.len() }
    }

    /// How many entries [`Store::at`] has, and the others.
    #[inline]
    fn split(&self) -> (usize, &[Vec<Entry>]) {
        match &self.0 {
            Size::Large(large) => (0, large.chunks()),
            _ => (self.len(), &[]),
        }
    }

    #[inline]
    fn at(&self, at: usize) -> Entry {
        match &self.0 {
            Size::Inline(inline) => inline.at(at),
            Size::Medium(medium) => medium.at(at),
            Size::Large(_) => unreachable!("a large store has no entries by position"),
        }
    }
}

impl FromIterator<Entry> for Store {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut store = Self::new();
        for entry in entries {
            store.insert(entry);
        }
        store
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.unordered().all(|entry| other.get(entry.id) == Some(entry.value))
    }
}

/// The entries of a [`Store`], by ascending id.
#[derive(Clone)]
pub struct Iter<'a> {
    store: &'a Store,
    order: [u8; medium::CAPACITY],
    small: std::ops::Range<usize>,
    large: std::iter::Flatten<std::slice::Iter<'a, Vec<Entry>>>,
    left: usize,
}

impl Iterator for Iter<'_> {
    type Item = Entry;

    #[inline]
    fn next(&mut self) -> Option<Entry> {
        self.left = self.left.checked_sub(1)?;
        self.small.next().map(|at| self.store.at(self.order[at].into())).or_else(|| self.large.next().copied())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}
