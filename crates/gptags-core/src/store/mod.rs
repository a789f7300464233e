//! The entries of a collection: a map from id to value that can also find entries by their tags' ordinals.
//!
//! Each entry is in a *cell*, with its id, its value and its tag's ordinal. A cell with the value 0 is *vacant*.
//!
//! ```text
//!            Stat.Level              Debuff.Slow   Debuff.Poison
//! id             0x1f..    0x52..         0x9c..          0xd0..
//! value               3         0              1               2
//! ordinal            40    VACANT             17              12
//! ```
//!
//! A family is a range of ordinals. If `Debuff` is `10..20`, one vector test of the ordinals finds the last two cells. So
//! the family is held, has two members, and their values add up to 3. No id is compared, and no parent is looked up.
//!
//! | Form | Entries | Kept in | An id is found by | A range of ordinals is tested by |
//! |---|---|---|---|---|
//! | `Inline` | up to 9 | sorted cells in the store itself | four comparisons | one vector test |
//! | medium | up to 32 | one `Page`, whose ids and values are on the heap | a vector test of a byte of each id | one vector test |
//! | `Large` | more | pages on the heap | a multiplication for its page, then the same | a vector test on each level of a B-tree |
//!
//! Each form knows the order of its ids, so iterating needs no sort. A store goes back to a smaller form only when it
//! would take too much memory, so a tag that comes and goes does not change the form each time.
//!
//! # Invariants
//!
//! - No entry has the id 0.
//! - The heap holds at most `MOST_BYTES_AN_ENTRY` for each entry.
//! - The stale mask includes `ordinals::stale_mask` of every entry.

mod builder;
mod by_ordinal;
mod inline;
mod iter;
mod large;
mod page;

pub use builder::Builder;
pub use iter::Iter;

use crate::kernel::{self, Bits};
use crate::registry::{flag, ordinals};
use gptags_format::tables::OrdinalRange;
use inline::Inline;
use large::Large;
use page::{Body, Mark, Page};
use std::ops::Range;

const MOST_BYTES_AN_ENTRY: usize = 64;

/// A tag that is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its id, never 0.
    pub id: u64,
    /// The bits of its value, never 0.
    pub value: u64,
    /// Its position in the hierarchy when it was added.
    pub ordinal: u32,
}

/// The id and the value of a cell. It is aligned like the ordinals, so that the inline form needs no padding.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Pair {
    id: u64,
    value: u64,
}

impl Pair {
    /// Its value if it has this id, else 0.
    #[inline(always)]
    fn value_of(self, id: u64) -> u64 {
        zero_if(self.id != id, self.value)
    }
}

/// The compiler turns an `if` or a mask into a branch, which is mispredicted half the time. It leaves shifts alone.
#[inline(always)]
fn zero_if(condition: bool, value: u64) -> u64 {
    let half = 32 * u32::from(condition);
    value >> half >> half
}

/// Visits the pair of each cell whose ordinal is in a range, as [`Store::visit_in`] does.
#[inline(always)]
fn visit_cells<const N: usize>(
    ordinals: &[u32; N],
    range: OrdinalRange,
    pair: impl Fn(usize) -> Pair,
    mut visit: impl FnMut(u64, u64) -> bool,
) -> bool {
    let cells = kernel::bits_in_range(ordinals, range);
    let first = pair((cells.trailing_zeros() as usize % 32).min(N - 1));
    if !visit(first.id, zero_if(cells == 0, first.value)) {
        return false;
    }
    for cell in Bits((cells & cells.wrapping_sub(1)).into()) {
        let Pair { id, value } = pair(cell.min(N - 1));
        if !visit(id, value) {
            return false;
        }
    }
    true
}

/// What each form starts with.
#[derive(Clone, Copy)]
struct Head {
    /// See [`Store::stale_mask`].
    stale_mask: u8,
    /// How many entries there are, unless the form is large.
    len: u8,
}

/// With `repr(u8)` the head is at the same place in each form, in the cache line of the first ordinals.
#[derive(Clone)]
#[repr(u8)]
enum Form {
    Inline(Head, Inline),
    Medium(Head, Page<Box<Body>>),
    Large(Head, Large),
}

/// The entries of a collection. The value 0 means absent.
#[derive(Clone)]
pub struct Store(Form);

/// Runs the same code on whichever form a store has.
macro_rules! with_form {
    ($form:expr, $head:pat, $cells:pat => $body:expr) => {
        match $form {
            Form::Inline($head, $cells) => $body,
            Form::Medium($head, $cells) => $body,
            Form::Large($head, $cells) => $body,
        }
    };
}

fn stale_mask_of(entries: impl Iterator<Item = Entry>) -> u8 {
    // Any baked tag may be unregistered, so that flag concerns every store.
    entries.fold(flag::HIDDEN, |mask, entry| mask | ordinals::stale_mask(entry.ordinal))
}

impl Store {
    /// No entries.
    pub const fn new() -> Self {
        Self(Form::Inline(Head { stale_mask: flag::HIDDEN, len: 0 }, Inline::EMPTY))
    }

    /// The smallest form that holds these entries, which must be in ascending order of id.
    fn from_sorted(entries: &[Entry]) -> Self {
        let head = Head { stale_mask: stale_mask_of(entries.iter().copied()), len: 0 };
        let mut store = Self(match entries.len() {
            0..=inline::CELLS => Form::Inline(head, Inline::EMPTY),
            len if len <= page::CELLS => Form::Medium(head, Page::new()),
            _ => return Self(Form::Large(head, Large::new(entries))),
        });
        entries.iter().for_each(|&entry| _ = store.set(entry));
        store
    }

    /// How many entries there are.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Form::Inline(head, _) | Form::Medium(head, _) => head.len.into(),
            Form::Large(_, large) => large.len,
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of an id, or 0.
    #[inline(always)]
    pub fn value(&self, id: u64) -> u64 {
        match &self.0 {
            Form::Inline(_, inline) => inline.pairs[inline.search(id)].value_of(id),
            _ => self.value_on_heap(id),
        }
    }

    /// Not inlined, so that each caller carries only the code for the inline form.
    #[inline(never)]
    fn value_on_heap(&self, id: u64) -> u64 {
        match &self.0 {
            Form::Medium(_, page) => page.pair(page.search(id, Mark::new(id))).value_of(id),
            Form::Large(_, large) => large.value(id),
            Form::Inline(..) => 0,
        }
    }

    /// The value of an id that is held.
    #[inline(always)]
    pub fn get(&self, id: u64) -> Option<u64> {
        Some(self.value(id)).filter(|&value| value != 0)
    }

    /// Whether an id is held.
    #[inline(always)]
    pub fn holds(&self, id: u64) -> bool {
        self.value(id) != 0
    }

    /// The entries, by ascending id.
    #[inline(always)]
    pub fn iter(&self) -> Iter<'_> {
        match &self.0 {
            Form::Inline(head, inline) => Iter::inline(inline, 0..head.len.into()),
            Form::Medium(head, page) => Iter::pages(page, &[], head.len.into()),
            Form::Large(_, large) => Iter::pages(&large.pages[0], &large.pages[1..], large.len),
        }
    }

    /// Each id with its value, by ascending id.
    #[inline(always)]
    pub fn pairs(&self) -> impl Iterator<Item = (u64, u64)> {
        self.iter().map(|entry| (entry.id, entry.value))
    }

    /// The [`pairs`](Self::pairs) of two stores, perhaps without some that both have.
    #[inline(always)]
    pub fn pairs_to_compare<'a>(&'a self, other: &'a Self) -> [impl Iterator<Item = (u64, u64)> + 'a; 2] {
        let both = match (&self.0, &other.0) {
            (Form::Inline(our_head, ours), Form::Inline(their_head, theirs)) => {
                let Range { start, end } = ours.cells_that_differ(theirs);
                let part = |head: &Head, inline| Iter::inline(inline, start..end.min(head.len.into()));
                [part(our_head, ours), part(their_head, theirs)]
            }
            _ => [self.iter(), other.iter()],
        };
        both.map(|entries| entries.map(|entry| (entry.id, entry.value)))
    }

    /// The registry flags under which an ordinal here may be out of date, or belong to a tag that is not registered.
    #[inline(always)]
    pub(crate) fn stale_mask(&self) -> u8 {
        with_form!(&self.0, head, _ => head.stale_mask)
    }

    /// Whether the stale mask has a flag only because of entries that have since been removed.
    pub(crate) fn has_outdated_stale_mask(&self) -> bool {
        self.stale_mask() != stale_mask_of(self.iter())
    }

    /// Whether any ordinal is in a range; `None` if the ordinals may be stale under the registry's `flags`.
    #[inline(always)]
    pub(crate) fn any_in(&self, range: OrdinalRange, flags: u8) -> Option<bool> {
        with_form!(&self.0, head, cells => (head.stale_mask & flags == 0).then(|| cells.any_in(range)))
    }

    /// [`Store::any_in`] for the inline form alone, which is short enough to inline anywhere.
    #[inline(always)]
    pub(crate) fn any_in_quickly(&self, range: OrdinalRange, flags: u8) -> Option<bool> {
        match &self.0 {
            Form::Inline(head, inline) if head.stale_mask & flags == 0 => Some(inline.any_in(range)),
            _ => None,
        }
    }

    /// How many tags of `other` have a range that holds an ordinal of this store.
    ///
    /// `None` if `other` is not inline, if `range_of` gives `None` for one of its ids, or as for [`Store::any_in`].
    #[inline(always)]
    pub(crate) fn count_ranges_held(
        &self,
        other: &Self,
        range_of: impl Fn(u64) -> Option<OrdinalRange>,
        flags: u8,
    ) -> Option<usize> {
        let Form::Inline(Head { len, .. }, other) = &other.0 else { return None };
        with_form!(&self.0, head, cells => {
            let mut count = (head.stale_mask & flags == 0).then_some(0)?;
            for pair in other.pairs.iter().take((*len).into()) {
                count += usize::from(cells.any_in(range_of(pair.id)?));
            }
            Some(count)
        })
    }

    /// How many ordinals are in a range.
    #[inline(always)]
    pub(crate) fn count_in(&self, range: OrdinalRange) -> usize {
        match &self.0 {
            Form::Inline(_, inline) => kernel::count_in_range(&inline.ordinals, range),
            Form::Medium(_, page) => kernel::count_in_range(&page.ordinals, range),
            Form::Large(_, large) => {
                large.by_ordinal.bins_for(range).map(|(ordinals, _)| kernel::count_in_range(ordinals, range)).sum()
            }
        }
    }

    /// Visits the id and the value of each entry whose ordinal is in a range, in any order, while `visit` returns true.
    /// Says whether it always did.
    ///
    /// It may also visit other ids, with the value 0. Then a range with no entry takes the same branches as one with a
    /// single entry, so that neither is mispredicted.
    #[inline(always)]
    pub(crate) fn visit_in(&self, range: OrdinalRange, visit: impl FnMut(u64, u64) -> bool) -> bool {
        match &self.0 {
            Form::Inline(_, inline) => visit_cells(&inline.ordinals, range, |cell| inline.pairs[cell], visit),
            Form::Medium(_, page) => visit_cells(&page.ordinals, range, |cell| *page.pair(cell), visit),
            Form::Large(_, large) => large.visit_in(range, visit),
        }
    }

    /// Whether `test` is true of the id and the value of some entry whose ordinal is in a range. It asks in any order.
    #[inline(always)]
    pub(crate) fn find_in(&self, range: OrdinalRange, mut test: impl FnMut(u64, u64) -> bool) -> bool {
        !self.visit_in(range, |id, value| value == 0 || !test(id, value))
    }

    /// Gives an id the value that `change` makes of its present one, and returns both values.
    ///
    /// Only a new entry takes the ordinal. The id 0 is never held.
    #[inline(always)]
    pub fn update(&mut self, id: u64, ordinal: u32, change: impl FnOnce(u64) -> u64) -> (u64, u64) {
        let (place, pair) = match self.0 {
            Form::Inline(_, ref mut inline) => {
                let cell = inline.search(id);
                (cell, &mut inline.pairs[cell])
            }
            _ => self.search_in_any_form(id),
        };
        let old = pair.value_of(id);
        let new = change(old);
        match (old, new) {
            (0, 0) => {}
            (0, _) => self.add_at(place, id, new, ordinal),
            (_, 0) => self.remove_at(place),
            _ => pair.value = new,
        }
        (old, new)
    }

    /// Where the search for an id ends, and the pair there.
    #[inline(never)]
    fn search_in_any_form(&mut self, id: u64) -> (usize, &mut Pair) {
        match &mut self.0 {
            Form::Inline(_, inline) => {
                let cell = inline.search(id);
                (cell, &mut inline.pairs[cell])
            }
            Form::Medium(_, page) => {
                let cell = page.search(id, Mark::new(id));
                (cell, page.pair_mut(cell))
            }
            Form::Large(_, large) => {
                let place = large.search(id);
                (place, large.pair_mut(place))
            }
        }
    }

    /// Gives an id a value, where 0 removes it, and returns the value that it had.
    #[inline]
    pub fn set(&mut self, entry: Entry) -> u64 {
        self.update(entry.id, entry.ordinal, |_| entry.value).0
    }

    /// Adds an entry, given where the search for its id ended.
    #[inline(never)]
    fn add_at(&mut self, place: usize, id: u64, value: u64, ordinal: u32) {
        if id == 0 {
            return;
        }
        let entry = Entry { id, value, ordinal };
        with_form!(&mut self.0, head, _ => head.stale_mask |= ordinals::stale_mask(ordinal));
        match &mut self.0 {
            Form::Inline(head, inline) if usize::from(head.len) < inline::CELLS => {
                head.len += 1;
                inline.add(place, entry);
            }
            Form::Medium(head, page) if usize::from(head.len) < page::CELLS => {
                head.len += 1;
                page.add(entry, Mark::new(id));
            }
            Form::Large(_, large) => {
                large.add(entry);
                if large.needs_new_layout() {
                    self.lay_out(None);
                }
            }
            _ => self.lay_out(Some(entry)),
        }
    }

    #[inline(never)]
    fn remove_at(&mut self, place: usize) {
        let needs_new_layout = match &mut self.0 {
            Form::Inline(head, inline) => {
                head.len -= 1;
                inline.remove(place);
                false
            }
            Form::Medium(head, page) => {
                head.len -= 1;
                page.remove(place);
                size_of::<Body>() > MOST_BYTES_AN_ENTRY * usize::from(head.len)
            }
            Form::Large(_, large) => {
                large.remove(place);
                large.needs_new_layout()
            }
        };
        if needs_new_layout {
            self.lay_out(None);
        }
    }

    /// Lays the entries out afresh, perhaps with one more, in the form that suits them.
    #[cold]
    #[inline(never)]
    fn lay_out(&mut self, new: Option<Entry>) {
        let mut entries = smallvec::SmallVec::<[Entry; 64]>::from_iter(self.iter());
        if let Some(new) = new {
            entries.insert(entries.partition_point(|entry| entry.id < new.id), new);
        }
        *self = Self::from_sorted(&entries);
    }
}

impl Default for Store {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.pairs().eq(other.pairs())
    }
}

#[cfg(test)]
mod tests;
