//! Where a run-time tag goes among the numbers of the baked ones.
//!
//! It takes a span of its own from the room under its parent, so each family's span holds just its members. When that
//! room is used up, it shares its parent's number: the parent's answers stay exact, and only its own need the ids.

use super::flag;
use gptags_format::tables::Span;

/// The number of a lane that holds nothing. It is in no span.
pub(crate) const VACANT: u32 = u32::MAX;
/// The number of a tag that was not registered when it was added.
pub const UNKNOWN: u32 = u32::MAX - 1;
/// What run-time roots share when their room is used up.
pub(super) const CROWDED_ROOT: u32 = 3 << 30;

/// Numbers that are free for the children of one tag.
#[derive(Clone, Copy)]
pub(super) struct Room(Span);

impl Room {
    /// Above all baked numbers.
    pub(super) const FOR_ROOTS: Self = Self(Span { start: 1 << 31, len: 1 << 30 });

    /// All of a tag's span but its own two numbers.
    pub(super) fn under(span: Span) -> Self {
        Self(Span { start: span.start + 2, len: span.len.saturating_sub(2) })
    }

    /// A span for a child that brings `size` tags, of the `waiting` that are about to come here.
    ///
    /// Two numbers a tag are enough for them. It takes more, for the tags that may come below them later, but leaves
    /// some for later siblings.
    pub(super) fn take(&mut self, size: u64, waiting: u64) -> Option<Span> {
        let free = u64::from(self.0.len);
        let ample = (size * free / (waiting + 64)).min((32 * size).max(free / 32));
        let len = ample.max(2 * size).min(free) as u32 & !1;
        let taken = Span { start: self.0.start, len };
        self.0 = Span { start: taken.start + len, len: self.0.len - len };
        (len > 0).then_some(taken)
    }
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
