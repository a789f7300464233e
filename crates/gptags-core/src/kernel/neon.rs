//! The kernel for 64-bit ARM.
//!
//! Invariant: this module is compiled only when the target has NEON, and each load stays within one array.

use core::arch::aarch64::*;
use gptags_format::tables::OrdinalRange;

#[inline(always)]
fn halves(lanes: &[u32; 8]) -> [uint32x4_t; 2] {
    // SAFETY: each load reads four of the eight lanes.
    unsafe { [vld1q_u32(lanes.as_ptr()), vld1q_u32(lanes.as_ptr().add(4))] }
}

/// A bit for each lane whose low byte is all ones.
#[inline(always)]
fn bits(lanes: uint16x8_t) -> u32 {
    const WEIGHTS: [u16; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
    // SAFETY: the target has NEON, and the load reads the eight weights.
    unsafe { vaddvq_u16(vandq_u16(lanes, vld1q_u16(WEIGHTS.as_ptr()))).into() }
}

#[inline(always)]
pub(crate) fn any_in_range(ordinals: &[[u32; 8]], range: OrdinalRange) -> bool {
    // SAFETY: the target has NEON.
    unsafe {
        let (start, mut least) = (vdupq_n_u32(range.start), vdupq_n_u32(u32::MAX));
        for eight in ordinals {
            let [a, b] = halves(eight);
            least = vminq_u32(least, vminq_u32(vsubq_u32(a, start), vsubq_u32(b, start)));
        }
        vminvq_u32(least) < range.len
    }
}

/// All ones in each lane whose two halves make `id`.
#[inline(always)]
fn compare_ids(low: &[u32; 8], high: &[u32; 8], id: u64) -> [uint32x4_t; 2] {
    let ([low_a, low_b], [high_a, high_b]) = (halves(low), halves(high));
    // SAFETY: the target has NEON.
    unsafe {
        let (low, high) = (vdupq_n_u32(id as u32), vdupq_n_u32((id >> 32) as u32));
        let a = vandq_u32(vceqq_u32(low_a, low), vceqq_u32(high_a, high));
        let b = vandq_u32(vceqq_u32(low_b, low), vceqq_u32(high_b, high));
        [a, b]
    }
}

#[inline(always)]
pub(crate) fn equal_ids(low: &[u32; 8], high: &[u32; 8], id: u64) -> u32 {
    let [a, b] = compare_ids(low, high, id);
    // SAFETY: the target has NEON.
    unsafe { bits(vcombine_u16(vmovn_u32(a), vmovn_u32(b))) }
}

#[inline(always)]
pub(crate) fn any_equal_id(low: &[u32; 8], high: &[u32; 8], id: u64) -> bool {
    let [a, b] = compare_ids(low, high, id);
    // SAFETY: the target has NEON.
    unsafe { vmaxvq_u32(vorrq_u32(a, b)) != 0 }
}

#[inline(always)]
pub(crate) fn equal_id_bytes(id_bytes: &[u8; 32], id_byte: u8) -> u32 {
    id_bytes.chunks_exact(8).rev().fold(0, |mask, eight| {
        // SAFETY: the target has NEON, and the load reads the eight bytes.
        mask << 8 | unsafe { bits(vmovl_u8(vceq_u8(vld1_u8(eight.as_ptr()), vdup_n_u8(id_byte)))) }
    })
}
