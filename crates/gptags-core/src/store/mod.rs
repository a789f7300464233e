//! A map from id to value that also finds entries by their tags' ordinals, in three sizes.

mod inline;
mod large;
mod medium;
mod sorted;

use crate::registry::{flag, ordinals};
use gptags_format::tables::OrdinalRange;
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
    pub ordinal: u32,
}

/// What each size starts with, so that reading it needs no test of the size.
#[derive(Clone, Copy)]
struct Head {
    /// The registry flags under which the vector test is not the whole answer.
    stale_mask: u8,
    /// The ordinal of entries, modulo 256.
    len: u8,
}

impl Head {
    /// Counts an entry that came or went.
    #[inline(always)]
    fn count(&mut self, step: i8) {
        self.len = self.len.wrapping_add_signed(step);
        let len = usize::from(self.len);
        let is_past_the_vectors = (len == inline::CAPACITY) | (len > medium::MARKED);
        self.stale_mask = self.stale_mask & !flag::ALWAYS | (u8::from(is_past_the_vectors) * flag::ALWAYS);
    }

    #[inline(always)]
    fn note_insert(&mut self, ordinal: u32, old: Option<u64>) -> Option<u64> {
        if old.is_none() {
            self.stale_mask |= ordinals::stale_mask(ordinal);
            self.count(1);
        }
        old
    }
}

#[derive(Clone)]
#[repr(u8)]
enum Size {
    Inline(Head, Inline),
    Medium(Head, Medium),
    Large(Head, Large),
}

/// The entries of a collection. It knows nothing of the registry, and keeps a zero like any other value.
#[derive(Clone)]
pub struct Store(Size);

macro_rules! each_size {
    ($size:expr, $head:pat, $store:pat => $body:expr) => {
        match $size {
            Size::Inline($head, $store) => $body,
            Size::Medium($head, $store) => $body,
            Size::Large($head, $store) => $body,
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
        Self(Size::Inline(Head { stale_mask: flag::HIDDEN, len: 0 }, Inline::new()))
    }

    /// How many entries there are.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Size::Inline(head, _) | Size::Medium(head, _) => head.len.into(),
            Size::Large(_, large) => large.len(),
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The registry flags under which the ordinals here cannot be taken on trust.
    #[inline(always)]
    pub(crate) fn stale_mask(&self) -> u8 {
        each_size!(&self.0, head, _ => head.stale_mask & !flag::ALWAYS)
    }

    /// Whether some of its stale_mask come only from entries that have since been removed.
    pub(crate) fn has_outdated_stale_mask(&self) -> bool {
        self.stale_mask()
            != self.unordered().fold(flag::HIDDEN, |stale_mask, entry| stale_mask | ordinals::stale_mask(entry.ordinal))
    }

    /// Whether an id is held.
    #[inline(always)]
    pub fn holds(&self, id: u64) -> bool {
        match &self.0 {
            Size::Inline(head, inline) if head.stale_mask & flag::ALWAYS == 0 => inline.vector_holds(id),
            _ => self.holds_spilled(id),
        }
    }

    #[cold]
    #[inline(never)]
    fn holds_spilled(&self, id: u64) -> bool {
        match &self.0 {
            Size::Medium(head, medium) => medium.holds(head.len.into(), id),
            _ => self.get(id).is_some(),
        }
    }

    /// The value of an id.
    #[inline(always)]
    pub fn get(&self, id: u64) -> Option<u64> {
        match &self.0 {
            Size::Inline(head, inline) => inline.get(head.len.into(), id),
            _ => self.get_spilled(id),
        }
    }

    #[cold]
    #[inline(never)]
    fn get_spilled(&self, id: u64) -> Option<u64> {
        each_size!(&self.0, head, store => store.get(head.len.into(), id))
    }

    /// [`Store::any_in`], if one vector test tells.
    #[inline(always)]
    pub(crate) fn any_in_quickly(&self, range: OrdinalRange, flags: u8) -> Option<bool> {
        match &self.0 {
            Size::Inline(head, inline) if head.stale_mask & flags == 0 => Some(inline.vector_any_in(range)),
            _ => None,
        }
    }

    /// [`Store::any_in`], if the vector tests of a medium store tell.
    #[inline(always)]
    pub(crate) fn any_in_marked(&self, range: OrdinalRange, flags: u8) -> Option<bool> {
        match &self.0 {
            Size::Medium(head, medium) if head.stale_mask & flags == 0 => Some(medium.vector_any_in(range)),
            _ => None,
        }
    }

    /// Whether any ordinal is in a range, unless the registry's `flags` put the ordinals in doubt.
    #[inline(always)]
    pub(crate) fn any_in(&self, range: OrdinalRange, flags: u8) -> Option<bool> {
        (self.stale_mask() & flags == 0)
            .then(|| each_size!(&self.0, head, store => store.any_in(head.len.into(), range)))
    }

    /// Offers `found` each id whose ordinal is in a range, in no order, until it returns true.
    #[inline]
    pub(crate) fn find_in(&self, range: OrdinalRange, found: impl FnMut(u64) -> bool) -> bool {
        each_size!(&self.0, head, store => store.find_in(head.len.into(), range, found))
    }

    /// Sets the value of an id that is not 0, and returns the one that it had. Only a new entry takes the ordinal.
    #[inline(always)]
    pub fn insert(&mut self, entry: Entry) -> Option<u64> {
        match &mut self.0 {
            Size::Inline(head, inline) if usize::from(head.len) < inline::CAPACITY => {
                head.note_insert(entry.ordinal, inline.insert(head.len.into(), entry))
            }
            _ => self.insert_spilled(entry.id, entry.value, entry.ordinal),
        }
    }

    #[inline(never)]
    fn insert_spilled(&mut self, id: u64, value: u64, ordinal: u32) -> Option<u64> {
        let is_full = match &self.0 {
            Size::Inline(..) => true,
            Size::Medium(head, _) => usize::from(head.len) == medium::CAPACITY,
            Size::Large(..) => false,
        };
        if is_full && !self.holds(id) {
            self.resize(self.len() + 1);
        }
        let entry = Entry { id, value, ordinal };
        each_size!(&mut self.0, head, store => head.note_insert(ordinal, store.insert(head.len.into(), entry)))
    }

    /// Removes an id, and returns the value that it had.
    #[inline(always)]
    pub fn remove(&mut self, id: u64) -> Option<u64> {
        match &mut self.0 {
            Size::Inline(head, inline) => inline.remove(head.len.into(), id).inspect(|_| head.count(-1)),
            _ => self.remove_spilled(id),
        }
    }

    #[inline(never)]
    fn remove_spilled(&mut self, id: u64) -> Option<u64> {
        let old = each_size!(&mut self.0, head, store => store.remove(head.len.into(), id).inspect(|_| head.count(-1)));
        // Well below the smaller size's limit, so that a tag that comes and goes does not move the rest each time.
        let smaller = if matches!(self.0, Size::Large(..)) { medium::CAPACITY } else { inline::CAPACITY };
        if self.len() <= smaller / 2 {
            self.resize(self.len());
        }
        old
    }

    /// Moves the entries to the size that suits `len` of them.
    #[cold]
    fn resize(&mut self, len: usize) {
        let head = Head { stale_mask: flag::HIDDEN, len: 0 };
        let mut resized = Self(match len {
            0..=inline::CAPACITY => Size::Inline(head, Inline::new()),
            _ if len <= medium::CAPACITY => Size::Medium(head, Medium::new()),
            _ => Size::Large(head, Large::new()),
        });
        for entry in self.unordered() {
            resized.insert(entry);
        }
        *self = resized;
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
            Size::Large(_, large) => (0, large.chunks()),
            _ => (self.len(), &[]),
        }
    }

    #[inline]
    fn at(&self, at: usize) -> Entry {
        match &self.0 {
            Size::Inline(_, inline) => inline.at(at),
            Size::Medium(_, medium) => medium.at(at),
            Size::Large(..) => unreachable!("a large store has no entries by position"),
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
