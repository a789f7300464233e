//! A value as a number rather than as bits, and arithmetic on it.
//!
//! The larger steps are inlined only without debug assertions. Unoptimised, each use would be tens of kilobytes.

mod fraction;
mod printed;
mod value;

pub use value::Value;

use gptags_format::rule::Arithmetic;
use gptags_format::value::ValueType;

/// Any value as a number. An id is not one, so a tag-valued tag counts as 1 while it is held.
#[inline]
pub fn to_f64(ty: ValueType, bits: u64) -> f64 {
    Value::from_raw(if ty == ValueType::Tag { ValueType::Bool } else { ty }, bits).to_f64()
}

/// The bits of 1 in a type.
#[inline(always)]
pub fn one(ty: ValueType) -> u64 {
    match ty {
        ValueType::F32 => 1f32.to_bits().into(),
        ValueType::F64 => 1f64.to_bits(),
        _ => 1,
    }
}

/// The bits of a value of type `ty` after some arithmetic. A result that is no number leaves them as they are.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn calculate(ty: ValueType, bits: u64, arithmetic: Arithmetic, operand: Value) -> u64 {
    let old = Value::from_raw(ty, bits);
    let result = match ty {
        _ if operand.is_nan() => None,
        _ if arithmetic == Arithmetic::Set => Some(operand),
        // Ids have no arithmetic, but merging by `Add` or `Max` should carry one into a collection that has none.
        ValueType::Tag => (bits == 0 && matches!(arithmetic, Arithmetic::Add | Arithmetic::Max)).then_some(operand),
        // One step in f64 and then rounding gives just what that step in f32 would.
        ValueType::F32 => floats(old.widened(), arithmetic, operand.to_f32().into()),
        ValueType::F64 => floats(old.widened(), arithmetic, operand.to_f64()),
        _ => integer(old, arithmetic, operand),
    };
    result.and_then(|result| result.to_raw(ty)).unwrap_or(bits)
}

#[inline(always)]
fn floats(a: f64, arithmetic: Arithmetic, b: f64) -> Option<Value> {
    Some(Value::from(match arithmetic {
        Arithmetic::Set => b,
        Arithmetic::Add => a + b,
        Arithmetic::Sub => a - b,
        Arithmetic::Mul => a * b,
        Arithmetic::Div if b == 0.0 => return None,
        Arithmetic::Div => a / b,
        Arithmetic::Min => a.min(b),
        Arithmetic::Max => a.max(b),
    }))
}

#[inline(always)]
fn integer(old: Value, arithmetic: Arithmetic, operand: Value) -> Option<Value> {
    // The fraction of a sum matters only in that it is there, so even a rounded operand leaves a large integer exact.
    let sum = |(floor, has_fraction): (i128, bool)| {
        let floor = old.to_whole()?.saturating_add(floor);
        Some(Value::whole(floor + i128::from(has_fraction && floor < 0)))
    };
    match arithmetic {
        Arithmetic::Set => Some(operand),
        Arithmetic::Add => sum(operand.split()?),
        Arithmetic::Sub => sum((-operand).split()?),
        Arithmetic::Mul => Some(old * operand),
        Arithmetic::Div => Some(old / operand),
        Arithmetic::Min => Some(old.min(operand)),
        Arithmetic::Max => Some(old.max(operand)),
    }
}
