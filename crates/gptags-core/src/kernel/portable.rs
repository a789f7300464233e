//! The primitives in plain Rust, which defines what the others must answer.

use gptags_format::tables::OrdinalRange;

/// A yes or a no for each of four ordinals.
pub(super) type Mask = u32;

/// Which of the ordinals are in the range.
#[inline(always)]
pub(super) fn in_range(ordinals: &[u32; 4], range: OrdinalRange) -> Mask {
    (0..4).fold(0, |mask, nth| mask | u32::from(range.holds(ordinals[nth])) << nth)
}

/// Yes wherever either says yes.
#[inline(always)]
pub(super) fn or(a: Mask, b: Mask) -> Mask {
    a | b
}

/// Whether any answer is yes.
#[inline(always)]
pub(super) fn any(mask: Mask) -> bool {
    mask != 0
}

/// A bit for each of the sixteen answers, the first one lowest.
#[inline(always)]
pub(super) fn bits([a, b, c, d]: [Mask; 4]) -> u32 {
    a | b << 4 | c << 8 | d << 12
}

/// A bit for each byte that is `wanted`.
#[inline(always)]
pub(super) fn bytes_equal(bytes: &[u8; 16], wanted: u8) -> u32 {
    (0..16).fold(0, |bits, nth| bits | u32::from(bytes[nth] == wanted) << nth)
}
