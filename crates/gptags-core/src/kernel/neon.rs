//! The primitives for 64-bit ARM. `portable.rs` says what each one does.

use core::arch::aarch64::*;
use gptags_format::tables::OrdinalRange;

pub(super) type Mask = uint32x4_t;

#[inline(always)]
pub(super) fn in_range(ordinals: &[u32; 4], range: OrdinalRange) -> Mask {
    // SAFETY: the target has NEON, and the load reads the array's four numbers.
    unsafe { vcltq_u32(vsubq_u32(vld1q_u32(ordinals.as_ptr()), vdupq_n_u32(range.start)), vdupq_n_u32(range.len)) }
}

#[inline(always)]
pub(super) fn or(a: Mask, b: Mask) -> Mask {
    // SAFETY: the target has NEON.
    unsafe { vorrq_u32(a, b) }
}

#[inline(always)]
pub(super) fn any(mask: Mask) -> bool {
    // SAFETY: the target has NEON.
    unsafe { vmaxvq_u32(mask) != 0 }
}

#[inline(always)]
pub(super) fn bits([a, b, c, d]: [Mask; 4]) -> u32 {
    // SAFETY: the target has NEON.
    unsafe {
        let low = vmovn_u16(vcombine_u16(vmovn_u32(a), vmovn_u32(b)));
        let high = vmovn_u16(vcombine_u16(vmovn_u32(c), vmovn_u32(d)));
        byte_bits(vcombine_u8(low, high))
    }
}

#[inline(always)]
pub(super) fn bytes_equal(bytes: &[u8; 16], wanted: u8) -> u32 {
    // SAFETY: the target has NEON, and the load reads the array's 16 bytes.
    unsafe { byte_bits(vceqq_u8(vld1q_u8(bytes.as_ptr()), vdupq_n_u8(wanted))) }
}

/// A bit for each byte that is all ones. NEON has no instruction for this, so each half adds up its bytes' weights.
#[inline(always)]
fn byte_bits(mask: uint8x16_t) -> u32 {
    const WEIGHTS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
    // SAFETY: the target has NEON, and the load reads the 16 weights.
    unsafe {
        let weighted = vandq_u8(mask, vld1q_u8(WEIGHTS.as_ptr()));
        u32::from(vaddv_u8(vget_low_u8(weighted))) | u32::from(vaddv_u8(vget_high_u8(weighted))) << 8
    }
}
