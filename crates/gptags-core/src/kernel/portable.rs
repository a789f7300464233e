//! The kernel in plain Rust, which defines what the others must answer.

use gptags_format::tables::Span;

/// Whether any of the numbers is in the span.
#[inline(always)]
pub(crate) fn any_in_span(numbers: &[[u32; 8]], span: Span) -> bool {
    numbers.as_flattened().iter().fold(false, |found, &number| found | span.holds(number))
}

/// A bit for each lane whose two halves make `id`.
#[inline(always)]
pub(crate) fn equal_ids(low: &[u32; 8], high: &[u32; 8], id: u64) -> u32 {
    (0..8).fold(0, |mask, lane| mask | u32::from(u64::from(high[lane]) << 32 | u64::from(low[lane]) == id) << lane)
}

/// Whether the two halves of any lane make `id`.
#[inline(always)]
pub(crate) fn any_equal_id(low: &[u32; 8], high: &[u32; 8], id: u64) -> bool {
    equal_ids(low, high, id) != 0
}

/// A bit for each lane that equals `print`.
#[inline(always)]
pub(crate) fn equal_prints(prints: &[u8; 32], print: u8) -> u32 {
    (0..32).fold(0, |mask, lane| mask | u32::from(prints[lane] == print) << lane)
}
