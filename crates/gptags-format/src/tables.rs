//! The layout of the baked tables: written by the build, read by the runtime.
//!
//! They are little-endian bytes, so they stay out of the compiler's token stream and need no work at start-up.
//!
//! A tag's *index* is its position in pre-order: a parent, then all its descendants. Its *ordinal* is the index shifted
//! left by [`SHIFT`]. The gap after each baked tag's ordinal is for tags that are registered under it at run time. So a
//! family is always one range of ordinals:
//!
//! ```text
//! index  tag               ordinal  the family's range ends at
//! 0      Effects           0x0000   0x2000
//! 1      Effects.Buff      0x0800   0x1800
//! 2      Effects.Buff.Hot  0x1000   0x1800
//! 3      Effects.Debuff    0x1800   0x2000
//! 4      Stat              0x2000   0x2800
//! ```
//!
//! An id leads to its range through a perfect hash. The id's low bits choose a *multiplier*, and the id times that
//! multiplier chooses a *slot*. The build picks the multipliers so that no two ids share a slot.

use crate::history;
use crate::notes::Note;
use crate::value::{self, ValueType};
use std::ops::Range;

/// Bytes of a multiplier: a `u16`.
pub const MULTIPLIER: usize = 2;
/// Bytes of a slot: `u64` id, and the [`OrdinalRange::bounds`] of its family.
pub const SLOT: usize = 16;
/// Bytes of a record: `u64` id, `u32` parent index, `u32` start of the name, `u32` end of the name, `u32` family end.
pub const RECORD: usize = 24;
/// Bytes of an old id: `u64` id, `u32` index of its tag.
pub const OLD_ID: usize = 12;
/// The parent index of a root.
pub const NO_PARENT: u32 = u32::MAX;
/// How far an index is shifted to make an ordinal.
pub const SHIFT: u32 = 11;
/// How many ordinals at the end of each gap are never given to a tag.
///
/// A slot has no room for its tag's type. So the range in the slot is shortened by the type's code, which cuts off only
/// these unused ordinals, and [`Slot::value_type`] reads the code back from the length.
pub const TYPE_CODES: u32 = 8;

// Every type's code must fit in the unused ordinals, and they must fit in a gap. Baked ordinals have 31 bits.
const _: () = assert!(ValueType::ALL.len() <= TYPE_CODES as usize && TYPE_CODES.is_power_of_two());
const _: () = assert!(TYPE_CODES < 1 << SHIFT && crate::limits::TAGS << SHIFT < 1 << 31);

/// A range of ordinals. The range of a family starts with the ordinal of the tag at its top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OrdinalRange {
    /// The first ordinal.
    pub start: u32,
    /// How many there are.
    pub len: u32,
}

const SIGN_BIT: u32 = 1 << 31;

impl OrdinalRange {
    /// Whether an ordinal is in the range.
    #[inline(always)]
    pub fn holds(self, ordinal: u32) -> bool {
        ordinal.wrapping_sub(self.start) < self.len
    }

    /// The range as `[offset, threshold]`, for vector instructions that can only compare signed numbers. An ordinal is in
    /// the range exactly when `ordinal - offset > threshold`, with wrapping, as `i32`.
    #[inline(always)]
    pub fn bounds(self) -> [u32; 2] {
        [self.start.wrapping_add(self.len) ^ SIGN_BIT, self.len ^ !SIGN_BIT]
    }
}

/// What the perfect hash holds for a tag: the [`OrdinalRange::bounds`] of its family.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    offset: u32,
    threshold: u32,
}

impl Slot {
    /// The ordinals of its family. This undoes [`OrdinalRange::bounds`], so when the range goes on to a vector test the
    /// optimiser drops both steps.
    #[inline(always)]
    pub fn range(self) -> OrdinalRange {
        let len = self.threshold ^ !SIGN_BIT;
        OrdinalRange { start: (self.offset ^ SIGN_BIT).wrapping_sub(len), len }
    }

    /// The index of its tag.
    #[inline(always)]
    pub fn index(self) -> usize {
        (self.range().start >> SHIFT) as usize
    }

    /// Whether another tag is strictly below this one.
    ///
    /// That is so when an ordinal near the end of the other's range is in this range, and the other's range is shorter.
    /// Both are comparisons with this threshold, so one `min` makes them a single test.
    #[inline(always)]
    pub fn is_above(self, other: Self) -> bool {
        let near_its_end = other.offset.wrapping_add(SIGN_BIT - TYPE_CODES);
        (near_its_end.wrapping_sub(self.offset) as i32).min(other.threshold as i32) > self.threshold as i32
    }

    /// Its type. See [`TYPE_CODES`].
    #[inline]
    pub fn value_type(self) -> ValueType {
        value::from_code((self.range().len.wrapping_neg() % TYPE_CODES) as u8).unwrap_or_default()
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
    /// Its redirects, as old name and new name.
    pub redirects: &'static [(&'static str, &'static str)],
    /// Its types such as `tag:Classes`, as tag and family.
    pub families: &'static [(&'static str, &'static str)],
    /// The entries of its histories, in order: name, type, what it became or "", and whether it drops its value.
    pub history: &'static [(&'static str, Option<ValueType>, &'static str, bool)],
    /// Its scopes.
    pub scopes: &'static [&'static str],
    /// Its comments and metadata, if the game has turned them on.
    pub notes: &'static [Note<'static>],
}

/// A baked vocabulary.
#[derive(Clone, Copy, Debug)]
pub struct Tables {
    /// The multipliers of the perfect hash. Their count is a power of two.
    pub multipliers: &'static [u8],
    /// The slots of the perfect hash, at least two. An unused slot holds an id that never leads to it.
    pub slots: &'static [u8],
    /// A record for each tag, by index.
    pub records: &'static [u8],
    /// The text that records point into. A parent shares the start of its first child's name.
    pub names: &'static str,
    /// The ids that redirects keep, ascending.
    pub old_ids: &'static [u8],
    /// `u32` indexes, for `sources`.
    pub members: &'static [u8],
    /// The id of each tag whose type names a family, ascending, and the id of that family.
    pub families: &'static [(u64, u64)],
    /// The ids that histories affect.
    pub history: history::table::Table,
    /// The declared scopes, sorted, with a space between.
    pub scopes: &'static str,
    /// Each [note's id](crate::notes::id), ascending, and its text. It is empty unless the game has turned notes on.
    pub notes: &'static [(u64, &'static str)],
    /// The files, by path.
    pub sources: &'static [Source],
}

/// Which multiplier an id uses. `buckets` is the count of multipliers.
#[inline(always)]
pub const fn bucket(id: u64, buckets: usize) -> usize {
    id as usize & (buckets - 1)
}

/// Which slot an id is in, given its multiplier and the count of slots.
#[inline(always)]
pub const fn position(id: u64, multiplier: u16, slots: usize) -> usize {
    (((id.wrapping_mul(multiplier as u64) >> 32) * slots as u64) >> 32) as usize
}

/// The `N` bytes at an offset.
#[inline(always)]
const fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    *bytes.split_at(at).1.first_chunk().expect("the build wrote whole tables")
}

#[inline(always)]
const fn read_u32(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes_at(bytes, at))
}

#[inline(always)]
const fn read_u64(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes_at(bytes, at))
}

/// The slot of a baked id. It is `const` so that a macro's tags are looked up at compile time.
#[inline(always)]
pub const fn slot(multipliers: &[u8], slots: &[u8], id: u64) -> Option<Slot> {
    let multiplier = bytes_at(multipliers, bucket(id, multipliers.len() / MULTIPLIER) * MULTIPLIER);
    let slot: [u8; SLOT] = bytes_at(slots, position(id, u16::from_le_bytes(multiplier), slots.len() / SLOT) * SLOT);
    if read_u64(&slot, 0) == id {
        Some(Slot { offset: read_u32(&slot, 8), threshold: read_u32(&slot, 12) })
    } else {
        None
    }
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
        slot(self.multipliers, self.slots, id)
    }

    /// The index of a baked id.
    #[inline]
    pub fn index(&self, id: u64) -> Option<usize> {
        self.slot(id).map(Slot::index)
    }

    /// The id at an index.
    #[inline]
    pub fn id(&self, index: usize) -> u64 {
        read_u64(self.records, index * RECORD)
    }

    /// The index of the parent.
    #[inline]
    pub fn parent(&self, index: usize) -> Option<usize> {
        let parent = read_u32(self.records, index * RECORD + 8);
        (parent != NO_PARENT).then_some(parent as usize)
    }

    /// The name at an index.
    #[inline]
    pub fn name(&self, index: usize) -> &'static str {
        &self.names
            [read_u32(self.records, index * RECORD + 12) as usize..read_u32(self.records, index * RECORD + 16) as usize]
    }

    /// The index after the last descendant.
    #[inline]
    pub fn end(&self, index: usize) -> usize {
        read_u32(self.records, index * RECORD + 20) as usize
    }

    /// How many old ids redirects keep.
    pub fn old_id_count(&self) -> usize {
        self.old_ids.len() / OLD_ID
    }

    /// The id of the tag that an old id leads to.
    pub fn redirect(&self, old: u64) -> Option<u64> {
        let (mut low, mut high) = (0, self.old_id_count());
        while low < high {
            let middle = low.midpoint(high);
            match read_u64(self.old_ids, middle * OLD_ID).cmp(&old) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => {
                    return Some(self.id(read_u32(self.old_ids, middle * OLD_ID + 8) as usize));
                }
            }
        }
        None
    }

    /// The id of the family that a tag's type names.
    pub fn family(&self, id: u64) -> Option<u64> {
        find(self.families, id)
    }

    /// The text of a note, by [its id](crate::notes::id).
    pub fn note(&self, id: u64) -> Option<&'static str> {
        find(self.notes, id)
    }

    /// The indexes in a part of [`Tables::members`].
    pub fn members(&self, part: Range<usize>) -> impl Iterator<Item = usize> + use<> {
        let members = self.members;
        part.map(move |at| read_u32(members, at * 4) as usize)
    }
}

fn find<T: Copy>(sorted: &[(u64, T)], id: u64) -> Option<T> {
    sorted.binary_search_by_key(&id, |&(id, _)| id).ok().map(|at| sorted[at].1)
}
