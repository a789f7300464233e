//! The decimal that a float prints as: the shortest one that reads back as that float.
//!
//! An `f32` holds 0.9 as 0.89999998, but a designer who typed it or sees it printed means nine tenths. This gives the same
//! digits as `Display`, in a few integer steps and without any text.

use super::fraction::Fraction;

/// The nearest count of hundredths, as a float and as an integer. It is right up to 2^51.
///
/// Most numbers of a game have two decimals at most. Whole ones are given as hundredths too, so that which steps a formula
/// takes does not depend on its values, and the processor can predict them.
#[inline(always)]
fn hundredths(float: f64) -> (f64, Fraction) {
    /// The last bit of a sum with this is worth 1.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let sum = float * 100.0 + ROUNDER;
    (sum - ROUNDER, Fraction { top: (sum.to_bits().wrapping_sub(ROUNDER.to_bits()) as i64).into(), bottom: 100 })
}

/// `None` if it is not finite, or too large or too small for a [`Fraction`].
#[inline(always)]
pub(super) fn single(float: f32) -> Option<Fraction> {
    // No two decimals of six digits are the same `f32`, so one that reads back is the shortest.
    let (count, fraction) = hundredths(float.into());
    if count.abs() < 1e6 && (count * 0.01) as f32 == float { Some(fraction) } else { long_single(float) }
}

#[inline(never)]
fn long_single(float: f32) -> Option<Fraction> {
    let (whole, bits) = (float as i32, float.to_bits());
    if whole as f32 == float && whole.unsigned_abs() < 1 << 24 {
        return Some(Fraction::whole(whole.into()));
    }
    shortest(float < 0.0, u64::from(bits & 0x7f_ffff | 1 << 23), (bits >> 23 & 0xff) as i32 - 150)
        .filter(|_| float.is_finite())
}

/// As [`single`].
#[inline(always)]
pub(super) fn double(float: f64) -> Option<Fraction> {
    let (count, fraction) = hundredths(float);
    if count.abs() < 1e15 && count / 100.0 == float { Some(fraction) } else { long_double(float) }
}

#[inline(never)]
fn long_double(float: f64) -> Option<Fraction> {
    let (whole, bits) = (float as i64, float.to_bits());
    if whole as f64 == float && whole.unsigned_abs() < 1 << 53 {
        return Some(Fraction::whole(whole.into()));
    }
    shortest(float < 0.0, bits & ((1 << 52) - 1) | 1 << 52, (bits >> 52 & 0x7ff) as i32 - 1075)
}

/// For the float `mantissa * 2^exponent`.
///
/// A decimal reads back as that float if it is within half the gap to the next one. Below a power of two the gap is
/// half as wide, so distances are counted in quarters of a gap.
#[inline]
fn shortest(is_negative: bool, mantissa: u64, exponent: i32) -> Option<Fraction> {
    let reach_down = if mantissa.is_power_of_two() { 1 } else { 2 };
    let Fraction { top, bottom } = match exponent {
        -120..0 => with_decimals(mantissa, exponent.unsigned_abs(), reach_down)?,
        0..=120 => with_zeros(mantissa, exponent.unsigned_abs(), reach_down)?,
        _ => return None,
    };
    Some(Fraction { top: if is_negative { -top } else { top }, bottom })
}

/// Adds one decimal after another, until the number so far or the next one up is within reach.
#[inline]
fn with_decimals(mantissa: u64, shift: u32, reach_down: u128) -> Option<Fraction> {
    let (quarters, shift) = (u128::from(mantissa) << 2, shift + 2);
    let (one, mut top, mut bottom) = (1 << shift, (quarters >> shift) as u64, 1u64);
    let mut rest = quarters & (one - 1);
    loop {
        bottom = bottom.checked_mul(10)?;
        top = top * 10 + ((rest * 10) >> shift) as u64;
        rest = (rest * 10) & (one - 1);
        let reach = u128::from(bottom);
        if let Some(goes_up) = nearer([rest, one - rest], [rest < reach * reach_down, one - rest < reach * 2]) {
            return Some(Fraction { top: (top + u64::from(goes_up)).into(), bottom });
        }
    }
}

/// Turns one last digit after another into a zero, for as long as the result is within reach.
#[cold]
fn with_zeros(mantissa: u64, shift: u32, reach_down: u128) -> Option<Fraction> {
    let whole = u128::from(mantissa).checked_mul(1 << shift).filter(|&whole| whole < 1 << 120)?;
    // A decimal halfway between two floats reads back as the even one.
    let is_within = |distance: u128, reach: u128| distance * 4 < (reach << shift) + u128::from(mantissa & 1 == 0);
    let (mut best, mut step) = (whole, 10);
    loop {
        let (down, up) = (whole % step, step - whole % step);
        match nearer([down, up], [is_within(down, reach_down), is_within(up, 2)]) {
            Some(goes_up) => best = if goes_up { whole + up } else { whole - down },
            None => return Some(Fraction::whole(best as i128)),
        }
        step *= 10;
    }
}

/// Of the candidates below and above, whether to take the upper one; `None` if neither is within reach.
#[inline(always)]
fn nearer([down, up]: [u128; 2], [reaches_down, reaches_up]: [bool; 2]) -> Option<bool> {
    (reaches_down || reaches_up).then_some(reaches_up && (!reaches_down || up <= down))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, found: Option<Fraction>) {
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let top = format!("{whole}{decimals}").parse::<i128>().ok().filter(|top| top.unsigned_abs() < 1 << 120);
        let printed = top.zip(10u64.checked_pow(decimals.len() as u32));
        let reduced = |fraction: Fraction| (fraction.reduced().top, fraction.reduced().bottom);
        assert_eq!(found.map(reduced), printed.map(|(top, bottom)| reduced(Fraction { top, bottom })), "{text}");
    }

    #[test]
    fn a_float_has_the_digits_that_it_prints_with() {
        let scattered = (0..40_000u64).map(|nth| nth.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        for bits in scattered {
            let in_range = bits & 0x800f_ffff_ffff_ffff | (1000 + (bits >> 52) % 100) << 52;
            let [small, large] = [(bits % 100_000) as f64 / 100.0, f64::from_bits(in_range)];
            for float in [small, large, f64::from_bits(in_range >> 52 << 52), f64::from_bits(bits)] {
                check(&float.to_string(), double(float));
                check(&(float as f32).to_string(), single(float as f32));
            }
        }
    }
}
