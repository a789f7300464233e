//! Where a run-time tag goes among the ordinals of the baked ones.
//!
//! It takes a range of its own from the room under its parent, so each family's range holds just its members. When that
//! room is used up, it shares its parent's ordinal: the parent's answers stay exact, and only its own need the ids.

use super::flag;
use gptags_format::tables::OrdinalRange;

/// The ordinal of a lane that holds nothing. It is in no range.
pub(crate) const VACANT: u32 = u32::MAX;
/// The ordinal of a tag that was not registered when it was added.
pub const UNKNOWN: u32 = u32::MAX - 1;
/// What run-time roots share when their room is used up.
pub(super) const CROWDED_ROOT: u32 = 3 << 30;

/// Numbers that are free for the children of one tag.
#[derive(Clone, Copy)]
pub(super) struct Room(OrdinalRange);

impl Room {
    /// Above all baked ordinals.
    pub(super) const FOR_ROOTS: Self = Self(OrdinalRange { start: 1 << 31, len: 1 << 30 });

    /// All of a tag's range but its own two ordinals.
    pub(super) fn under(range: OrdinalRange) -> Self {
        Self(OrdinalRange { start: range.start + 2, len: range.len.saturating_sub(2) })
    }

    /// A range for a child that brings `size` tags, of the `waiting` that are about to come here.
    ///
    /// Two ordinals a tag are enough for them. It takes more, for the tags that may come below them later, but leaves
    /// some for later siblings.
    pub(super) fn take(&mut self, size: u64, waiting: u64) -> Option<OrdinalRange> {
        let free = u64::from(self.0.len);
        let ample = (size * free / (waiting + 64)).min((32 * size).max(free / 32));
        let len = ample.max(2 * size).min(free) as u32 & !1;
        let taken = OrdinalRange { start: self.0.start, len };
        self.0 = OrdinalRange { start: taken.start + len, len: self.0.len - len };
        (len > 0).then_some(taken)
    }
}

/// The ordinal of the run-time tag with this range. It is odd, and baked ordinals are even.
pub(super) fn ordinal(range: OrdinalRange) -> u32 {
    range.start | 1
}

/// The registry flags under which an entry with this ordinal needs a second look.
#[inline(always)]
pub(crate) fn stale_mask(ordinal: u32) -> u8 {
    if ordinal == UNKNOWN { flag::ADDED } else { (ordinal & 1) as u8 * flag::RETIRED }
}
