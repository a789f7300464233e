//! A tag's value, in the tag's declared type.

use crate::fault::{Fault, Outcome};
use crate::integer::Number;
use crate::param::{Fields, Param};
use crate::tag::LuaTag;
use gptags::{Arithmetic, Comparison, Operand, Tag, TagValue, ValueType};
use mlua::{IntoLua, Lua, Value};

pub(crate) const VALUE_OF_FIELDS: &[(&str, &str)] = &[("value_of", <Tag as Param>::TYPE)];

/// A tag and the raw bits of its value. It becomes the value.
pub(crate) struct Typed(pub Tag, pub u64);

impl Typed {
    /// It is `None` for a tag that holds a tag.
    pub(crate) fn number(&self) -> Option<Number> {
        let &Self(tag, raw) = self;
        Some(match tag.value_type() {
            ValueType::Tag => return None,
            ValueType::F32 => Number::Decimal(f32::from_raw(raw).into()),
            ValueType::F64 => Number::Decimal(f64::from_raw(raw)),
            ValueType::I32 => Number::Whole(i32::from_raw(raw).into()),
            ValueType::I64 => Number::Whole(i64::from_raw(raw).into()),
            ValueType::Bool => Number::Whole(bool::from_raw(raw).into()),
            _ => Number::Whole(raw.into()),
        })
    }
}

impl IntoLua for Typed {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        match self.number() {
            None => LuaTag(Tag::from_raw(self.1)).into_lua(lua),
            Some(_) if self.0.value_type() == ValueType::Bool => bool::from_raw(self.1).into_lua(lua),
            Some(number) => number.into_lua(lua),
        }
    }
}

/// What a value is for, which decides how far it may stray from what the tag can hold.
#[derive(Clone, Copy)]
enum Purpose {
    Store,
    /// To add or subtract: it may be negative.
    Shift,
    /// To multiply or divide by: it may have a fraction.
    Scale,
    Compare,
}

impl From<Arithmetic> for Purpose {
    fn from(arithmetic: Arithmetic) -> Self {
        match arithmetic {
            Arithmetic::Set | Arithmetic::Min | Arithmetic::Max => Self::Store,
            Arithmetic::Add | Arithmetic::Sub => Self::Shift,
            Arithmetic::Mul | Arithmetic::Div => Self::Scale,
        }
    }
}

/// A value for `tag` to hold.
pub(crate) fn stored(lua: &Lua, tag: Tag, value: Value) -> Outcome<Operand> {
    about(tag, constant(lua, tag.value_type(), Purpose::Store, value).and_then(|value| in_family(tag, value)))
}

/// The operand of some arithmetic on `tag`.
pub(crate) fn operand(lua: &Lua, tag: Tag, arithmetic: Arithmetic, value: Value) -> Outcome<Operand> {
    if tag.value_type() == ValueType::Tag && arithmetic != Arithmetic::Set {
        return about(tag, Err("it has no arithmetic; use Set".into()));
    }
    about(
        tag,
        constant_or_value_of(lua, tag.value_type(), arithmetic.into(), value).and_then(|value| in_family(tag, value)),
    )
}

/// Refuses a value outside the family that a tag's type names. One that is not registered may be an absent mod's.
fn in_family(tag: Tag, operand: Operand) -> Outcome<Operand> {
    match (operand, tag.value_family()) {
        (Operand::Tag(value), Some(family)) if value.is_registered() && !value.matches(family) => {
            Err(format!("it holds only `{family}` and the tags under that, and `{value}` is not one of them").into())
        }
        _ => Ok(operand),
    }
}

/// What the value of `tag` is compared with.
pub(crate) fn compared(lua: &Lua, tag: Tag, comparison: Comparison, value: Value) -> Outcome<Operand> {
    let ty = tag.value_type();
    let outcome = match comparison {
        Comparison::Is | Comparison::IsNot if ty == ValueType::Tag => Tag::read(lua, value).map(Operand::Tag),
        Comparison::Is | Comparison::IsNot => Err("Is and IsNot need the type tag; use Equal or NotEqual".into()),
        Comparison::Equal | Comparison::NotEqual => constant_or_value_of(lua, ty, Purpose::Compare, value),
        _ if matches!(ty, ValueType::Tag | ValueType::Bool) => Err("it has no order; use Equal or NotEqual".into()),
        _ => constant_or_value_of(lua, ty, Purpose::Compare, value),
    };
    about(tag, outcome)
}

/// The value of a tag that is added without one.
pub(crate) fn one(tag: Tag) -> Outcome<Operand> {
    match tag.value_type() {
        ValueType::Tag => about(tag, Err("it cannot be added without a value; set it to a tag".into())),
        _ => Ok(Operand::Unsigned(1)),
    }
}

fn about(tag: Tag, outcome: Outcome<Operand>) -> Outcome<Operand> {
    outcome.map_err(|fault| fault.within(format_args!("`{tag}` has the type {}", tag.value_type())))
}

fn constant_or_value_of(lua: &Lua, ty: ValueType, purpose: Purpose, value: Value) -> Outcome<Operand> {
    let Value::Table(table) = &value else { return constant(lua, ty, purpose, value) };
    let other: Tag = Fields::new(lua, table, VALUE_OF_FIELDS)?.required("value_of")?;
    if (ty == ValueType::Tag) != (other.value_type() == ValueType::Tag) {
        return Err(format!("`{other}` has the type {}; use two tags or two numbers", other.value_type()).into());
    }
    Ok(Operand::ValueOf(other))
}

fn constant(lua: &Lua, ty: ValueType, purpose: Purpose, value: Value) -> Outcome<Operand> {
    match ty {
        ValueType::Tag if value.is_nil() => Ok(Operand::Unsigned(0)),
        ValueType::Tag => Tag::read(lua, value).map(Operand::Tag),
        ValueType::Bool => bool::read(lua, value).map(Operand::from),
        _ => fitting(ty, purpose, Number::read(lua, value)?),
    }
}

fn fitting(ty: ValueType, purpose: Purpose, number: Number) -> Outcome<Operand> {
    match ty {
        ValueType::F32 | ValueType::F64 => float(ty, number),
        ValueType::I32 => integer(i32::MIN.into(), i32::MAX.into(), purpose, number),
        ValueType::I64 => integer(i64::MIN.into(), i64::MAX.into(), purpose, number),
        _ => integer(0, u64::MAX.into(), purpose, number),
    }
}

fn float(ty: ValueType, number: Number) -> Outcome<Operand> {
    let decimal = number.double();
    if ty == ValueType::F32 && decimal.is_finite() && (decimal as f32).is_infinite() {
        return Err(out_of_range(number, format_args!("{:e} to {:e}", f32::MIN, f32::MAX)));
    }
    let whole = if let Number::Whole(whole) = number { exact(whole) } else { None };
    Ok(whole.unwrap_or(Operand::Decimal(decimal)))
}

fn integer(least: i128, most: i128, purpose: Purpose, number: Number) -> Outcome<Operand> {
    let (least, most) = match purpose {
        Purpose::Store | Purpose::Scale => (least, most),
        Purpose::Shift => (least.min(-most).max(i64::MIN.into()), most),
        Purpose::Compare => (i64::MIN.into(), u64::MAX.into()),
    };
    let outside = || out_of_range(number, format_args!("{least} to {most}"));
    match (number, purpose) {
        (Number::Whole(whole), _) => exact(whole).filter(|_| (least..=most).contains(&whole)).ok_or_else(outside),
        (Number::Decimal(endless), Purpose::Compare) if endless.is_infinite() => Ok(endless.into()),
        (Number::Decimal(decimal), _) if !(least as f64..=most as f64).contains(&decimal) => Err(outside()),
        (Number::Decimal(large), _) if large.fract() == 0.0 => {
            let advice = "pass its digits as a string to gptags.integer";
            Err(format!("{large:.0} is so large that Lua may have rounded it; {advice}").into())
        }
        (Number::Decimal(fraction), Purpose::Scale | Purpose::Compare) => Ok(fraction.into()),
        _ => Err(format!("{number} is not a whole number; round it with math.floor, or declare a float type").into()),
    }
}

fn exact(whole: i128) -> Option<Operand> {
    whole.try_into().map(Operand::Unsigned).or_else(|_| whole.try_into().map(Operand::Signed)).ok()
}

fn out_of_range(number: Number, range: std::fmt::Arguments<'_>) -> Fault {
    format!("{number} is out of range; use a number from {range}").into()
}
