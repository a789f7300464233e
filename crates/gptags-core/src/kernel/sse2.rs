//! The kernel for x86.
//!
//! Invariant: this module is compiled only when the target has SSE2, and reads memory only through [`halves`].

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;
use gptags_format::tables::OrdinalRange;

#[inline(always)]
fn halves<T: Into<u32>, const N: usize>(lanes: &[T; N]) -> [__m128i; 2] {
    const { assert!(size_of::<[T; N]>() == 32) };
    let start = lanes.as_ptr().cast::<__m128i>();
    // SAFETY: the array is 32 bytes of integers, and these loads need no alignment.
    unsafe { [_mm_loadu_si128(start), _mm_loadu_si128(start.add(1))] }
}

#[inline(always)]
pub(crate) fn any_in_range(ordinals: &[[u32; 8]], range: OrdinalRange) -> bool {
    let [shift, below] = range.bounds();
    // SAFETY: the target has SSE2.
    unsafe {
        let (shift, below) = (_mm_set1_epi32(shift as i32), _mm_set1_epi32(below as i32));
        let mut found = _mm_setzero_si128();
        for eight in ordinals {
            let [a, b] = halves(eight);
            found = _mm_or_si128(found, _mm_cmpgt_epi32(_mm_sub_epi32(a, shift), below));
            found = _mm_or_si128(found, _mm_cmpgt_epi32(_mm_sub_epi32(b, shift), below));
        }
        _mm_movemask_epi8(found) != 0
    }
}

/// All ones in each lane whose two halves make `id`.
#[inline(always)]
fn compare_ids(low: &[u32; 8], high: &[u32; 8], id: u64) -> [__m128i; 2] {
    let ([low_a, low_b], [high_a, high_b]) = (halves(low), halves(high));
    // SAFETY: the target has SSE2.
    unsafe {
        let id = _mm_set_epi64x(0, id as i64);
        let (low, high) = (_mm_shuffle_epi32::<0>(id), _mm_shuffle_epi32::<0b01_01_01_01>(id));
        let a = _mm_and_si128(_mm_cmpeq_epi32(low_a, low), _mm_cmpeq_epi32(high_a, high));
        let b = _mm_and_si128(_mm_cmpeq_epi32(low_b, low), _mm_cmpeq_epi32(high_b, high));
        [a, b]
    }
}

#[inline(always)]
pub(crate) fn equal_ids(low: &[u32; 8], high: &[u32; 8], id: u64) -> u32 {
    let [a, b] = compare_ids(low, high, id);
    // SAFETY: the target has SSE2.
    unsafe { _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(a, b), _mm_setzero_si128())) as u32 }
}

#[inline(always)]
pub(crate) fn any_equal_id(low: &[u32; 8], high: &[u32; 8], id: u64) -> bool {
    let [a, b] = compare_ids(low, high, id);
    // SAFETY: the target has SSE2.
    unsafe { _mm_movemask_epi8(_mm_or_si128(a, b)) != 0 }
}

#[inline(always)]
pub(crate) fn equal_id_bytes(id_bytes: &[u8; 32], id_byte: u8) -> u32 {
    let [a, b] = halves(id_bytes);
    // SAFETY: the target has SSE2.
    unsafe {
        let id_byte = _mm_set1_epi8(id_byte as i8);
        _mm_movemask_epi8(_mm_cmpeq_epi8(a, id_byte)) as u32
            | (_mm_movemask_epi8(_mm_cmpeq_epi8(b, id_byte)) as u32) << 16
    }
}
