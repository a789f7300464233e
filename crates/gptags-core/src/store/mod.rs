//! What a collection holds: a map from id to value that can also find its tags by their ordinals.
//!
//! A family is a range of ordinals. If `Debuff` is `10..20`, the last two of these tags are its members, and no parent has
//! to be looked up:
//!
//! ```text
//!            Stat.Level   Debuff.Slow   Debuff.Poison
//! id             0x1f..        0x9c..          0xd0..
//! value               3             1               2
//! ordinal            40            17              12
//! ```
//!
//! | Form | Tags | An id is found by | A range is tested by |
//! |---|---|---|---|
//! | `Inline` | up to 8, in the store itself | four comparisons | comparing all 8 ordinals at once |
//! | `Table` | any number, on the heap | its top bits | a bit for each baked tag |
//!
//! Both keep the ids in order, so iterating needs no sort. Neither branches on what it finds, because half of a game's
//! questions fail and such a branch would be mispredicted.
//!
//! The id 0 is never held, and the value 0 means absent.

mod inline;
mod iter;
mod ordinal_set;
mod pairs;
mod table;

pub use iter::Iter;
pub use pairs::Pairs;

use gptags_format::tables::{OrdinalRange, Tables};
use inline::Inline;
use table::Table;

/// An id, its value before, and its value now.
pub type Change = (u64, u64, u64);

/// Up to this many changes are made one by one. Each may have to shift a long run of ids that were chosen to collide.
const MOST_SINGLE_CHANGES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
struct Cell {
    id: u64,
    value: u64,
}

impl Cell {
    /// It has the highest id, so a search stops at it.
    const VACANT: Self = Self { id: u64::MAX, value: 0 };

    /// Its value if it has this id, else 0. The compiler turns an `if` or a mask into a branch, but leaves shifts alone.
    #[inline(always)]
    fn value_of(self, id: u64) -> u64 {
        let half = 32 * u32::from(self.id != id);
        self.value >> half >> half
    }
}

#[derive(Clone)]
#[repr(u8)]
enum Form {
    /// With how many of its cells are in use.
    Inline(u8, Inline),
    Table(Table),
}

/// The tags of a collection, with their values.
#[derive(Clone)]
pub struct Store(Form);

impl Store {
    /// No tags.
    pub const fn new() -> Self {
        Self(Form::Inline(0, Inline::EMPTY))
    }

    /// Holds those of some pairs in which nothing is 0.
    pub(crate) fn of(mut pairs: Pairs, ordinal: &dyn Fn(u64) -> u32) -> Self {
        pairs.0.retain(|&mut (id, _, value)| id != 0 && value != 0);
        let mut held = pairs.iter().map(|(id, value)| (Cell { id, value }, ordinal(id)));
        if held.len() > inline::CELLS {
            return Self(Form::Table(Table::new(&mut held)));
        }
        let mut inline = Inline::EMPTY;
        held.enumerate().for_each(|(at, tag)| (inline.cells[at], inline.ordinals[at]) = tag);
        Self(Form::Inline(pairs.0.len() as u8, inline))
    }

    /// How many tags it holds.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Form::Inline(len, _) => (*len).into(),
            Form::Table(table) => table.len(),
        }
    }

    /// Whether it holds none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of an id, or 0.
    #[inline(always)]
    pub fn value(&self, id: u64) -> u64 {
        match &self.0 {
            Form::Inline(_, inline) => inline.cells[inline.search(id)].value_of(id),
            Form::Table(table) => table.value(id),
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

    /// Each id with its value, by ascending id.
    #[inline(always)]
    pub fn iter(&self) -> Iter<'_> {
        match &self.0 {
            Form::Inline(len, inline) => Iter::without_gaps(&inline.cells, (*len).into()),
            Form::Table(table) => table.iter(),
        }
    }

    /// Whether the ordinal of some tag is in a range.
    #[inline(always)]
    pub(crate) fn any_in(&self, range: OrdinalRange) -> bool {
        match &self.0 {
            Form::Inline(_, inline) => inline.any_in(range),
            Form::Table(table) => table.ordinals.any_in(range),
        }
    }

    /// Whether `test` is true of the id and the value of some tag whose ordinal is in a range. It asks in any order.
    #[inline]
    pub(crate) fn find_in(
        &self,
        tables: &Tables,
        range: OrdinalRange,
        test: &mut impl FnMut(u64, u64) -> bool,
    ) -> bool {
        match &self.0 {
            Form::Inline(_, inline) => inline.cells_in(range).any(|cell| test(cell.id, cell.value)),
            Form::Table(table) => table.ordinals.find_in(tables, range, |id| test(id, table.value(id))),
        }
    }

    /// Gives an id the value that `change` makes of its present one. An id must come with the
    /// same ordinal for as long as it is held.
    #[inline(always)]
    pub(crate) fn update(&mut self, id: u64, ordinal: u32, change: impl FnOnce(u64) -> u64) -> Change {
        let (at, cell) = match &mut self.0 {
            Form::Inline(_, inline) => {
                let at = inline.search(id);
                (at, &mut inline.cells[at])
            }
            Form::Table(table) => table.search_mut(id),
        };
        let old = cell.value_of(id);
        let new = change(old);
        match (old, new) {
            (0, 0) => {}
            (0, _) => self.add_at(at, Cell { id, value: new }, ordinal),
            (_, 0) => self.remove_at(at, ordinal),
            _ => cell.value = new,
        }
        (id, old, new)
    }

    /// Makes some changes.
    pub(crate) fn change(&mut self, changes: &[Change], ordinal: &dyn Fn(u64) -> u32) {
        if changes.len() <= self.len().clamp(inline::CELLS, MOST_SINGLE_CHANGES) {
            return changes.iter().for_each(|&(id, _, new)| _ = self.update(id, ordinal(id), |_| new));
        }
        let pairs = Pairs::last_of_each(&mut self.iter().chain(changes.iter().map(|&(id, _, new)| (id, new))));
        *self = Self::of(pairs, ordinal);
    }

    #[inline(never)]
    fn add_at(&mut self, at: usize, cell: Cell, ordinal: u32) {
        match &mut self.0 {
            _ if cell.id == 0 => {}
            Form::Table(table) => table.add(at, cell, ordinal),
            Form::Inline(len, inline) if usize::from(*len) < inline::CELLS => {
                *len += 1;
                inline.add(at, cell, ordinal);
            }
            Form::Inline(_, inline) => {
                self.0 = Form::Table(Table::new(&mut inline.cells.into_iter().zip(inline.ordinals)));
                self.update(cell.id, ordinal, |_| cell.value);
            }
        }
    }

    /// A table stays a table, so a tag that comes and goes does not change the form each time.
    #[inline(never)]
    fn remove_at(&mut self, at: usize, ordinal: u32) {
        match &mut self.0 {
            Form::Inline(len, inline) => {
                *len -= 1;
                inline.remove(at);
            }
            Form::Table(table) => table.remove(at, ordinal),
        }
    }

    /// Takes the tags of another, in the memory that it has.
    #[inline]
    pub(crate) fn assign(&mut self, other: &Self) {
        match (&mut self.0, &other.0) {
            (Form::Inline(len, ours), Form::Inline(their_len, theirs)) => (*len, *ours) = (*their_len, *theirs),
            (Form::Table(ours), Form::Table(theirs)) => ours.assign(theirs),
            _ => *self = other.clone(),
        }
    }

    /// Whether the two are equal, and have the same form and ordinals too.
    pub(crate) fn is_identical(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Form::Inline(_, ours), Form::Inline(_, theirs)) => ours == theirs,
            (Form::Table(ours), Form::Table(theirs)) => self == other && ours.ordinals == theirs.ordinals,
            _ => false,
        }
    }

    /// Each id whose value differs from that in an earlier store, ascending.
    #[inline]
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = Change> + 'a {
        let (mut before, mut after) = (earlier.iter(), self.iter());
        let (mut next_before, mut next_after) = (before.next(), after.next());
        std::iter::from_fn(move || {
            while next_before.is_some() && next_before == next_after {
                (next_before, next_after) = (before.next(), after.next());
            }
            let id = next_before.into_iter().chain(next_after).map(|(id, _)| id).min()?;
            let take = |next: &mut Option<(u64, u64)>, rest: &mut Iter<'_>| match *next {
                Some((found, value)) if found == id => {
                    *next = rest.next();
                    value
                }
                _ => 0,
            };
            Some((id, take(&mut next_before, &mut before), take(&mut next_after, &mut after)))
        })
    }
}

impl Default for Store {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Form::Inline(_, ours), Form::Inline(_, theirs)) => ours.cells == theirs.cells,
            _ => self.len() == other.len() && self.iter().eq(other.iter()),
        }
    }
}

#[cfg(test)]
mod tests;
