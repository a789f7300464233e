//! Where a run-time tag goes among the ordinals of the baked ones.
//!
//! It takes a range of its own from the free ordinals in its parent's range, so each family is still one range. If none
//! are free, it shares one of its parent's. The parent's range is still right then, and only questions about the tag
//! itself have to compare ids.
//!
//! A range starts with two ordinals that no child's range takes. A baked tag has the even one and a run-time tag the
//! odd one, so the lowest bit tells a store which kind it holds. A tag without a range has its parent's odd one.

use super::flag;
use gptags_format::tables::OrdinalRange;

/// The ordinal of a cell that holds nothing. It is in no range.
pub(crate) const VACANT: u32 = u32::MAX;
/// The ordinal of a tag that was not registered when it was added.
pub const UNKNOWN: u32 = u32::MAX - 1;
/// The ordinal that run-time roots share when no more are free.
pub(super) const CROWDED_ROOT: u32 = 3 << 30;

/// Ordinals that are free for the children of one tag.
#[derive(Clone, Copy)]
pub(super) struct FreeOrdinals(OrdinalRange);

impl FreeOrdinals {
    /// Above all baked ordinals.
    pub(super) const FOR_ROOTS: Self = Self(OrdinalRange { start: 1 << 31, len: 1 << 30 });

    /// All of a tag's range but its own two ordinals.
    pub(super) fn under(range: OrdinalRange) -> Self {
        Self(OrdinalRange { start: range.start + 2, len: range.len.saturating_sub(2) })
    }

    /// A range for a child whose family has `size` tags. `waiting` is how many tags this change has yet to place here.
    ///
    /// Each tag needs two ordinals. The range is larger where possible, for tags that are registered under the child
    /// later, but leaves ordinals for later siblings too.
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

/// The registry flags that, when set, mean that this ordinal may be out of date and its id must be checked.
#[inline(always)]
pub(crate) fn stale_mask(ordinal: u32) -> u8 {
    if ordinal == UNKNOWN { flag::ADDED } else { (ordinal & 1) as u8 * flag::RETIRED }
}
