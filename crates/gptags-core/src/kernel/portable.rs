//! The kernel in plain Rust, which defines what the others must answer.

use gptags_format::tables::OrdinalRange;

/// Whether any of the ordinals is in the range.
#[inline(always)]
pub(crate) fn any_in_range(ordinals: &[[u32; 8]], range: OrdinalRange) -> bool {
    ordinals.as_flattened().iter().fold(false, |found, &ordinal| found | range.holds(ordinal))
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

/// A bit for each lane that equals `id_byte`.
#[inline(always)]
pub(crate) fn equal_id_bytes(id_bytes: &[u8; 32], id_byte: u8) -> u32 {
    (0..32).fold(0, |mask, lane| mask | u32::from(id_bytes[lane] == id_byte) << lane)
}
