//! The vector tests that collections are made of. This is the only `unsafe` code in gptags.
//!
//! One instruction compares four ordinals, with no branch:
//!
//! ```text
//! ordinals           12     40     17   VACANT
//! range 10..20      yes     no    yes       no      any_in_range: true      bits_in_range: 0b0101
//! ```
//!
//! Each kind of processor has a file with the same five primitives, and the functions here are built from those.
//! `portable.rs` defines what the primitives must answer, and serves every other target.
//!
//! Invariant: a file is compiled only when the target has its instructions, and each load reads one whole array.

use gptags_format::tables::OrdinalRange;

#[cfg(test)]
mod portable;

#[cfg_attr(target_feature = "sse2", path = "sse2.rs")]
#[cfg_attr(all(target_arch = "aarch64", target_feature = "neon"), path = "neon.rs")]
#[cfg_attr(all(target_arch = "wasm32", target_feature = "simd128"), path = "simd128.rs")]
#[cfg_attr(
    not(any(
        target_feature = "sse2",
        all(target_arch = "aarch64", target_feature = "neon"),
        all(target_arch = "wasm32", target_feature = "simd128"),
    )),
    path = "portable.rs"
)]
#[allow(unsafe_code, clippy::duplicate_mod)]
mod native;

/// Tests the four ordinals from `at`, or the last four if fewer are left.
#[inline(always)]
fn test_four<const N: usize>(ordinals: &[u32; N], at: usize, range: OrdinalRange) -> native::Mask {
    native::in_range(ordinals[at.min(N - 4)..].first_chunk().expect("four ordinals are left"), range)
}

/// Whether any of the ordinals is in the range.
#[inline(always)]
pub(crate) fn any_in_range<const N: usize>(ordinals: &[u32; N], range: OrdinalRange) -> bool {
    let mut found = test_four(ordinals, 0, range);
    for nth in 1..N.div_ceil(4) {
        found = native::or(found, test_four(ordinals, nth * 4, range));
    }
    native::any(found)
}

/// A bit for each ordinal that is in the range, the first one lowest.
#[inline(always)]
pub(crate) fn bits_in_range<const N: usize>(ordinals: &[u32; N], range: OrdinalRange) -> u32 {
    const { assert!(N == 9 || N == 16 || N == 32) };
    let four = |at| test_four(ordinals, at, range);
    let sixteen = |at| native::bits([four(at), four(at + 4), four(at + 8), four(at + 12)]);
    match N {
        // The third test covers positions 5 to 8, so position 8 comes out as bit 11.
        9 => sixteen(0) & 0xff | sixteen(0) >> 3 & 0x100,
        16 => sixteen(0),
        _ => sixteen(0) | sixteen(16) << 16,
    }
}

/// How many of the ordinals are in the range.
#[inline(always)]
pub(crate) fn count_in_range<const N: usize>(ordinals: &[u32; N], range: OrdinalRange) -> usize {
    bits_in_range(ordinals, range).count_ones() as usize
}

/// How many of some sorted numbers are below a limit.
#[inline(always)]
pub(crate) fn count_below(sorted: &[u32; 16], limit: u32) -> usize {
    bits_in_range(sorted, OrdinalRange { start: 0, len: limit }).trailing_ones() as usize
}

/// A bit for each byte that is `wanted`, the first one lowest.
#[inline(always)]
pub(crate) fn bytes_equal(bytes: &[u8; 32], wanted: u8) -> u32 {
    let half = |at: usize| native::bytes_equal(bytes[at..].first_chunk().expect("half of the bytes"), wanted);
    half(0) | half(16) << 16
}

/// The positions of a word's set bits, ascending.
#[derive(Clone, Copy)]
pub(crate) struct Bits(pub(crate) u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let bit = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(bit)
    }
}

#[cfg(test)]
mod tests {
    use super::{Bits, any_in_range, bits_in_range, bytes_equal, count_below, native, portable};
    use gptags_format::tables::OrdinalRange;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// Words near the places where signed and unsigned order part, so that they often meet and often just miss.
    fn word() -> impl Strategy<Value = u32> {
        (prop::sample::select(vec![0u32, 1 << 7, 1 << 15, 1 << 16, 1 << 31]), -2..3i32)
            .prop_map(|(base, step)| base.wrapping_add_signed(step))
    }

    fn check_width<const N: usize>(words: &[u32; 32], range: OrdinalRange) {
        let ordinals: &[u32; N] = words.first_chunk().unwrap();
        let expected = (0..N).fold(0, |bits, nth| bits | u32::from(range.holds(ordinals[nth])) << nth);
        assert_eq!(bits_in_range(ordinals, range), expected, "{N} ordinals");
        assert_eq!(any_in_range(ordinals, range), expected != 0, "{N} ordinals");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn primitives_answer_as_their_portable_twins(
            fours in prop::array::uniform4(prop::array::uniform4(word())),
            start in word(),
            len in word(),
        ) {
            let range = OrdinalRange { start, len };
            let ours = fours.map(|four| native::in_range(&four, range));
            let twins = fours.map(|four| portable::in_range(&four, range));
            prop_assert_eq!(native::bits(ours), portable::bits(twins));
            prop_assert_eq!(native::any(native::or(ours[0], ours[1])), portable::any(portable::or(twins[0], twins[1])));
            let bytes = std::array::from_fn(|nth| fours.as_flattened()[nth] as u8);
            prop_assert_eq!(native::bytes_equal(&bytes, start as u8), portable::bytes_equal(&bytes, start as u8));
        }

        #[test]
        fn each_width_answers_as_a_plain_loop(words in prop::array::uniform32(word()), start in word(), len in word()) {
            let range = OrdinalRange { start, len };
            let mut sorted: [u32; 16] = *words.first_chunk().unwrap();
            sorted.sort_unstable();
            prop_assert_eq!(count_below(&sorted, len), sorted.partition_point(|&word| word < len));
            check_width::<9>(&words, range);
            check_width::<16>(&words, range);
            check_width::<32>(&words, range);
            let bytes = words.map(|word| word as u8);
            let expected = Vec::from_iter((0..32).filter(|&nth| bytes[nth] == len as u8));
            prop_assert_eq!(Vec::from_iter(Bits(bytes_equal(&bytes, len as u8).into())), expected);
        }
    }
}
