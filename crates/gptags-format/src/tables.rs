//! The layout of the baked tables: written by the build, read by the runtime.
//!
//! They are little-endian bytes, so they stay out of the compiler's token stream and need no work at start-up.
//!
//! A tag's *index* is its place in pre-order. Its *number* is the index shifted left as far as 31 bits allow, which
//! leaves room under each baked tag to number the tags that are registered below it at run time.

use crate::value::{self, ValueType};
use std::ops::Range;

/// Bytes of a pilot: the `u16` multiplier that sends the ids of one bucket to free slots.
pub const PILOT: usize = 2;
/// Bytes of a slot: `u64` id, and the [`Span::bounds`] of its family.
pub const SLOT: usize = 16;
/// Bytes of a record: `u64` id, `u32` parent index, `u32` start of the name, `u32` end of the name, `u32` family end.
pub const RECORD: usize = 24;
/// Bytes of an old id: `u64` id, `u32` index of its tag.
pub const OLD_ID: usize = 12;
/// The parent index of a root.
pub const NO_PARENT: u32 = u32::MAX;
/// How many numbers at the end of each baked tag's room are never used. A family's span stops short of its end by its
/// type's code, so a slot has the type without a query having to mask it out.
pub const SPARE: u32 = 8;

/// A run of numbers. A tag's own number starts the run that holds its family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The first number.
    pub start: u32,
    /// How many there are.
    pub len: u32,
}

impl Span {
    /// Whether a number is in the run.
    #[inline(always)]
    pub fn holds(self, number: u32) -> bool {
        number.wrapping_sub(self.start) < self.len
    }

    /// The form for vectors that compare only signed lanes: it holds a number if that, less the first word, is above the
    /// second.
    #[inline(always)]
    pub fn bounds(self) -> [u32; 2] {
        [self.start.wrapping_add(self.len) ^ 1 << 31, self.len ^ u32::MAX >> 1]
    }
}

/// What the perfect hash knows of a tag: the [`Span::bounds`] of its family.
#[derive(Clone, Copy, Debug)]
pub struct Slot(u32, u32);

impl Slot {
    /// The numbers of its family. The optimiser cancels this against [`Span::bounds`], so the two words go straight into
    /// the vector test.
    #[inline(always)]
    pub fn span(self) -> Span {
        let len = self.1 ^ u32::MAX >> 1;
        Span { start: (self.0 ^ 1 << 31).wrapping_sub(len), len }
    }

    /// Whether another tag is strictly below this one: its last numbers are in this family, and it has fewer.
    #[inline(always)]
    pub fn is_above(self, other: Self) -> bool {
        let late = other.0.wrapping_add((1 << 31) - SPARE);
        (late.wrapping_sub(self.0) as i32).min(other.1 as i32) > self.1 as i32
    }

    /// Its type.
    #[inline]
    pub fn value_type(self) -> ValueType {
        value::from_code((self.span().len.wrapping_neg() % SPARE) as u8).unwrap_or_default()
    }
}

/// One baked file, kept so that it can be replaced at run time.
#[derive(Debug)]
pub struct Source {
    /// Its path from the project root.
    pub path: &'static str,
    /// The part of [`Tables::members`] with the tags that it lists.
    pub listed: Range<usize>,
    /// The part with the tags whose type it declares.
    pub typed: Range<usize>,
    /// Its redirects: old name and new name by turns, with spaces between.
    pub redirects: &'static str,
}

/// A baked vocabulary.
#[derive(Clone, Copy, Debug)]
pub struct Tables {
    /// A power of two of pilots.
    pub pilots: &'static [u8],
    /// At least two slots. A free one has an id that does not lead to it.
    pub slots: &'static [u8],
    /// A record for each tag, by index.
    pub records: &'static [u8],
    /// The text that records point into. A parent shares the start of its first child's name.
    pub names: &'static str,
    /// The ids that redirects keep, ascending.
    pub old_ids: &'static [u8],
    /// `u32` indexes, for `sources`.
    pub members: &'static [u8],
    /// The files, by path.
    pub sources: &'static [Source],
}

/// How far an index is shifted to make a number, among `tags` baked tags.
#[inline(always)]
pub const fn shift(tags: usize) -> u32 {
    (tags as u32 | 1).leading_zeros() - 1
}

/// The bucket of an id, among a power of two of them.
#[inline(always)]
pub const fn bucket(id: u64, buckets: usize) -> usize {
    id as usize & (buckets - 1)
}

/// The slot of an id under its bucket's pilot, among so many slots. For a power of two of them, that is the top bits.
#[inline(always)]
pub const fn position(id: u64, pilot: u16, slots: usize) -> usize {
    (((id.wrapping_mul(pilot as u64) >> 32) * slots as u64) >> 32) as usize
}

#[inline(always)]
fn word(bytes: &[u8], at: usize) -> u32 {
    let mut word = [0; 4];
    word.copy_from_slice(&bytes[at..at + 4]);
    u32::from_le_bytes(word)
}

#[inline(always)]
fn long(bytes: &[u8], at: usize) -> u64 {
    let mut long = [0; 8];
    long.copy_from_slice(&bytes[at..at + 8]);
    u64::from_le_bytes(long)
}

/// The slot of a baked id.
#[inline(always)]
pub fn slot(pilots: &[u8], slots: &[u8], id: u64) -> Option<Slot> {
    let at = bucket(id, pilots.len() / PILOT) * PILOT;
    let at = position(id, u16::from_le_bytes([pilots[at], pilots[at + 1]]), slots.len() / SLOT) * SLOT;
    let slot = &slots[at..at + SLOT];
    (long(slot, 0) == id).then(|| Slot(word(slot, 8), word(slot, 12)))
}

impl Tables {
    /// How many tags there are.
    #[inline]
    pub const fn count(&self) -> usize {
        self.records.len() / RECORD
    }

    /// [`slot`] in these tables.
    #[inline(always)]
    pub fn slot(&self, id: u64) -> Option<Slot> {
        slot(self.pilots, self.slots, id)
    }

    /// The index of a baked id.
    #[inline]
    pub fn index(&self, id: u64) -> Option<usize> {
        let slot = self.slot(id)?;
        Some((slot.span().start >> shift(self.count())) as usize)
    }

    /// The id at an index.
    #[inline]
    pub fn id(&self, index: usize) -> u64 {
        long(self.records, index * RECORD)
    }

    /// The index of the parent.
    #[inline]
    pub fn parent(&self, index: usize) -> Option<usize> {
        let parent = word(self.records, index * RECORD + 8);
        (parent != NO_PARENT).then_some(parent as usize)
    }

    /// The name at an index.
    #[inline]
    pub fn name(&self, index: usize) -> &'static str {
        &self.names[word(self.records, index * RECORD + 12) as usize..word(self.records, index * RECORD + 16) as usize]
    }

    /// The index after the last descendant.
    #[inline]
    pub fn end(&self, index: usize) -> usize {
        word(self.records, index * RECORD + 20) as usize
    }

    /// How many old ids redirects keep.
    pub fn old_id_count(&self) -> usize {
        self.old_ids.len() / OLD_ID
    }

    /// The old ids, ascending.
    pub fn old_ids(&self) -> impl Iterator<Item = u64> + use<> {
        self.old_ids.chunks_exact(OLD_ID).map(|old| long(old, 0))
    }

    /// The id of the tag that an old id leads to.
    pub fn redirect(&self, old: u64) -> Option<u64> {
        let (mut low, mut high) = (0, self.old_id_count());
        while low < high {
            let middle = low.midpoint(high);
            match long(self.old_ids, middle * OLD_ID).cmp(&old) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => return Some(self.id(word(self.old_ids, middle * OLD_ID + 8) as usize)),
            }
        }
        None
    }

    /// The indexes in a part of [`Tables::members`].
    pub fn members(&self, part: Range<usize>) -> impl Iterator<Item = usize> + use<> {
        let members = self.members;
        part.map(move |at| word(members, at * 4) as usize)
    }
}
