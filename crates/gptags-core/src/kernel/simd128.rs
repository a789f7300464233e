//! The primitives for WebAssembly with `simd128`. `portable.rs` says what each one does.

use core::arch::wasm32::*;
use gptags_format::tables::OrdinalRange;

pub(super) type Mask = v128;

#[inline(always)]
pub(super) fn in_range(ordinals: &[u32; 4], range: OrdinalRange) -> Mask {
    // A signed comparison is one instruction on every processor that runs the module; an unsigned one is not.
    let [offset, threshold] = range.bounds();
    // SAFETY: the load reads the array's 16 bytes, and needs no alignment.
    let ordinals = unsafe { v128_load(ordinals.as_ptr().cast()) };
    i32x4_gt(i32x4_sub(ordinals, u32x4_splat(offset)), u32x4_splat(threshold))
}

#[inline(always)]
pub(super) fn or(a: Mask, b: Mask) -> Mask {
    v128_or(a, b)
}

#[inline(always)]
pub(super) fn any(mask: Mask) -> bool {
    v128_any_true(mask)
}

#[inline(always)]
pub(super) fn bits([a, b, c, d]: [Mask; 4]) -> u32 {
    i8x16_bitmask(i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d))).into()
}

#[inline(always)]
pub(super) fn bytes_equal(bytes: &[u8; 16], wanted: u8) -> u32 {
    // SAFETY: the load reads the array's 16 bytes, and needs no alignment.
    let bytes = unsafe { v128_load(bytes.as_ptr().cast()) };
    i8x16_bitmask(u8x16_eq(bytes, u8x16_splat(wanted))).into()
}
