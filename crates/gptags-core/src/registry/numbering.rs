//! Where a run-time tag goes among the numbers of the baked ones.
//!
//! It takes a share of the room under its parent, chosen by its id. So a baked family's span holds its run-time members
//! too, exactly. Run-time siblings may get the same share: their spans only narrow a search, and ids decide it.

use super::flag;
use gptags_format::tables::Span;

/// The number of a lane that holds nothing. It is in no span.
pub(crate) const VACANT: u32 = u32::MAX;
/// The number of a tag that was not registered when it was added.
pub const UNKNOWN: u32 = u32::MAX - 1;
/// The room for run-time roots, above all baked numbers.
pub(super) const ROOTS: Span = Span { start: 1 << 31, len: 1 << 30 };

/// The span of a run-time tag, given the numbers from its parent's own up to that parent's first baked child.
pub(super) fn span_within(room: Span, id: u64) -> Span {
    let free = room.len - 2;
    let shares = (free / 2).min(if room == ROOTS { 256 } else { 32 });
    if shares == 0 {
        return room;
    }
    let len = (free / shares) & !1;
    Span { start: room.start + 2 + (id % u64::from(shares)) as u32 * len, len }
}

/// The number of the run-time tag with this span. It is odd, and baked numbers are even.
pub(super) fn number(span: Span) -> u32 {
    span.start | 1
}

/// The registry flags under which an entry with this number needs a second look.
#[inline(always)]
pub(crate) fn doubts(number: u32) -> u8 {
    if number == UNKNOWN { flag::ADDED } else { (number & 1) as u8 * flag::RETIRED }
}
