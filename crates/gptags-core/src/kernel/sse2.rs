//! The primitives for x86. `portable.rs` says what each one does.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;
use gptags_format::tables::OrdinalRange;

pub(super) type Mask = __m128i;

#[inline(always)]
pub(super) fn in_range(ordinals: &[u32; 4], range: OrdinalRange) -> Mask {
    // SSE2 can only compare signed numbers, which is what these bounds are for.
    let [offset, threshold] = range.bounds();
    // SAFETY: the target has SSE2. The load reads the array's 16 bytes, and needs no alignment.
    unsafe {
        let ordinals = _mm_loadu_si128(ordinals.as_ptr().cast());
        _mm_cmpgt_epi32(_mm_sub_epi32(ordinals, _mm_set1_epi32(offset as i32)), _mm_set1_epi32(threshold as i32))
    }
}

#[inline(always)]
pub(super) fn or(a: Mask, b: Mask) -> Mask {
    // SAFETY: the target has SSE2.
    unsafe { _mm_or_si128(a, b) }
}

#[inline(always)]
pub(super) fn any(mask: Mask) -> bool {
    // SAFETY: the target has SSE2.
    unsafe { _mm_movemask_epi8(mask) != 0 }
}

#[inline(always)]
pub(super) fn bits([a, b, c, d]: [Mask; 4]) -> u32 {
    // SAFETY: the target has SSE2.
    unsafe { _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d))) as u32 }
}

#[inline(always)]
pub(super) fn bytes_equal(bytes: &[u8; 16], wanted: u8) -> u32 {
    // SAFETY: the target has SSE2. The load reads the array's 16 bytes, and needs no alignment.
    unsafe {
        let bytes = _mm_loadu_si128(bytes.as_ptr().cast());
        _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted as i8))) as u32
    }
}
