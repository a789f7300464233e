//! The vector tests that collections are made of: the only `unsafe` in gptags.
//!
//! Each has a portable twin, which other targets use and a test compares it with.

#[cfg(any(test, not(any(target_feature = "sse2", all(target_arch = "aarch64", target_feature = "neon")))))]
mod portable;
#[cfg(not(any(target_feature = "sse2", all(target_arch = "aarch64", target_feature = "neon"))))]
pub(crate) use portable::*;

#[cfg(target_feature = "sse2")]
#[allow(unsafe_code)]
mod sse2;
#[cfg(target_feature = "sse2")]
pub(crate) use sse2::*;

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[allow(unsafe_code)]
mod neon;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
pub(crate) use neon::*;

/// The places of the bits that are set, ascending.
#[inline(always)]
pub(crate) fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}

#[cfg(test)]
mod tests {
    use super::portable;
    use gptags_format::tables::OrdinalRange;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// Words near the places where signed and unsigned order part, so that lanes often meet and often just miss.
    fn word() -> impl Strategy<Value = u32> {
        (prop::sample::select(vec![0u32, 1 << 15, 1 << 16, 1 << 31]), -2..3i32)
            .prop_map(|(base, step)| base.wrapping_add_signed(step))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn vectors_answer_as_their_portable_twins(
            low in prop::array::uniform8(word()),
            high in prop::array::uniform8(word()),
            start in word(),
            len in word(),
        ) {
            let (range, id) = (OrdinalRange { start, len }, u64::from(len) << 32 | u64::from(start));
            for ordinals in [&[][..], &[low], &[high, low]] {
                prop_assert_eq!(super::any_in_range(ordinals, range), portable::any_in_range(ordinals, range));
            }
            prop_assert_eq!(super::equal_ids(&low, &high, id), portable::equal_ids(&low, &high, id));
            prop_assert_eq!(super::any_equal_id(&low, &high, id), portable::any_equal_id(&low, &high, id));
            let id_bytes = std::array::from_fn(|lane| [low, high][lane / 16][lane % 8].to_le_bytes()[lane / 8 % 2]);
            prop_assert_eq!(super::equal_id_bytes(&id_bytes, start as u8), portable::equal_id_bytes(&id_bytes, start as u8));
        }
    }
}
