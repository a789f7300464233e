//! The arithmetic of formulas.
//!
//! Whole numbers stay exact for as long as the result is whole. Everything else is `f64`, with only the operations that
//! IEEE 754 defines to the last bit, so results are the same on every platform. A division by zero gives NaN, and so does
//! any step that is given NaN.

use crate::number::{Number, snap_to_whole};
use gptags_format::rule::{Arithmetic, Comparison, Function};
use std::cmp::Ordering;

const UNDEFINED: Number = Number::Decimal(f64::NAN);

/// Whole numbers up to this size are exact in an `f64`.
const EXACT_IN_F64: u128 = 1 << 53;

/// `a + b`, `a - b`, `a * b` or `a / b`.
#[inline(always)]
pub fn step(a: Number, sign: Arithmetic, b: Number) -> Number {
    match (a, b) {
        (Number::Decimal(a), Number::Decimal(b)) => Number::Decimal(decimals(a, sign, b)),
        (Number::Whole(a), Number::Whole(b)) => match (i64::try_from(a), i64::try_from(b)) {
            (Ok(a), Ok(b)) => small_wholes(a, sign, b),
            _ => large_wholes(a, sign, b),
        },
        (Number::Whole(whole), Number::Decimal(decimal)) | (Number::Decimal(decimal), Number::Whole(whole)) => {
            if whole.unsigned_abs() > EXACT_IN_F64 && decimal.fract() == 0.0 {
                return large_whole_and_decimal(a, sign, b);
            }
            Number::Decimal(repair_product(decimals(a.double(), sign, b.double()), sign, decimal))
        }
    }
}

/// The result of a step between a whole number and `decimal`, without the error of holding that decimal in binary.
#[inline(always)]
pub(super) fn repair_product(result: f64, sign: Arithmetic, decimal: f64) -> f64 {
    // A decimal with few bits, such as 1.5, is held exactly and leaves no rounding error to repair.
    let is_rounded = decimal.to_bits() as u32 != 0;
    let is_product = matches!(sign, Arithmetic::Mul | Arithmetic::Div);
    if is_product && is_rounded { snap_to_whole(result) } else { result }
}

#[inline(always)]
pub(super) fn decimals(a: f64, sign: Arithmetic, b: f64) -> f64 {
    match sign {
        Arithmetic::Add => a + b,
        Arithmetic::Sub => a - b,
        Arithmetic::Mul => a * b,
        Arithmetic::Div if b != 0.0 => a / b,
        _ => f64::NAN,
    }
}

/// None of these can overflow 128 bits.
#[inline(always)]
fn small_wholes(a: i64, sign: Arithmetic, b: i64) -> Number {
    match sign {
        Arithmetic::Add => Number::Whole(i128::from(a) + i128::from(b)),
        Arithmetic::Sub => Number::Whole(i128::from(a) - i128::from(b)),
        Arithmetic::Mul => Number::Whole(i128::from(a) * i128::from(b)),
        _ => match a.checked_rem(b) {
            Some(0) => Number::Whole((a / b).into()),
            Some(_) => Number::Decimal(a as f64 / b as f64),
            None => large_wholes(a.into(), sign, b.into()),
        },
    }
}

#[cold]
#[inline(never)]
fn large_wholes(a: i128, sign: Arithmetic, b: i128) -> Number {
    let exact = match sign {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Sub => a.checked_sub(b),
        Arithmetic::Mul => a.checked_mul(b),
        _ => a.checked_div(b).filter(|_| a % b == 0),
    };
    exact.map_or_else(|| Number::Decimal(decimals(a as f64, sign, b as f64)), Number::Whole)
}

/// A whole number that an `f64` would round, and a decimal that has no fraction.
#[cold]
#[inline(never)]
fn large_whole_and_decimal(a: Number, sign: Arithmetic, b: Number) -> Number {
    match (as_whole(a), as_whole(b)) {
        (Number::Whole(a), Number::Whole(b)) => large_wholes(a, sign, b),
        _ => Number::Decimal(decimals(a.double(), sign, b.double())),
    }
}

/// A number without a fraction as a whole one, unless it is too large or is NaN.
#[inline(always)]
fn as_whole(number: Number) -> Number {
    match number {
        Number::Decimal(decimal) if decimal.abs() < i64::MAX as f64 => Number::Whole((decimal as i64).into()),
        Number::Decimal(decimal) if decimal.abs() < i128::MAX as f64 => Number::Whole(decimal as i128),
        _ => number,
    }
}

/// `-number`.
#[inline(always)]
pub fn negate(number: Number) -> Number {
    step(Number::Whole(0), Arithmetic::Sub, number)
}

/// A function of some numbers. `rest` gives those after the first, one at a time.
#[inline(always)]
pub fn call(function: Function, first: Number, rest: impl IntoIterator<Item = Number>) -> Number {
    let mut rest = rest.into_iter();
    match (function, first) {
        (Function::Min, _) => rest.fold(first, |a, b| pick(a, Ordering::Less, b)),
        (Function::Max, _) => rest.fold(first, |a, b| pick(a, Ordering::Greater, b)),
        (Function::Clamp, _) => {
            let at_least = pick(first, Ordering::Greater, rest.next().unwrap_or(first));
            pick(at_least, Ordering::Less, rest.next().unwrap_or(at_least))
        }
        (Function::Abs, Number::Whole(..0)) => negate(first),
        (_, Number::Whole(_)) => first,
        (Function::Abs, Number::Decimal(decimal)) => Number::Decimal(decimal.abs()),
        (Function::Floor, Number::Decimal(decimal)) => as_whole(Number::Decimal(decimal.floor())),
        (Function::Ceil, Number::Decimal(decimal)) => as_whole(Number::Decimal(decimal.ceil())),
        (Function::Round, Number::Decimal(decimal)) => as_whole(Number::Decimal(decimal.round())),
    }
}

/// `b` if it is further in the `wanted` direction than `a`, and otherwise `a`.
#[inline(always)]
fn pick(a: Number, wanted: Ordering, b: Number) -> Number {
    match b.partial_cmp(&a) {
        Some(order) if order == wanted => b,
        Some(_) => a,
        None => UNDEFINED,
    }
}

/// Whether two numbers compare in this way. With NaN, every comparison is false, `!=` too.
#[inline(always)]
pub fn compare(left: Number, comparison: Comparison, right: Number) -> bool {
    left.partial_cmp(&right).is_some_and(|order| match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::LessEqual => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::GreaterEqual => order.is_ge(),
        _ => false,
    })
}

/// The result of a formula. Processors differ in which NaN they make, so it is always the same one.
#[inline(always)]
pub fn to_f64(number: Number) -> f64 {
    let decimal = number.double();
    if decimal.is_nan() { f64::NAN } else { decimal }
}
