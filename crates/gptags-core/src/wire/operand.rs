//! The right side of a condition or an operation.
//!
//! People write a number, `true`, `false`, a tag's name, `{"tag": ..}` or `{"value_of": ..}`.

use super::{Context, EXACT_IN_A_DOUBLE, Id, JSON_NUMBER, is_by_name};
use gptags_format::query::Operand;
use gptags_format::value::ValueType;
use serde::de::{self, Deserializer, IgnoredAny, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// An operand, which is 1 unless it is given.
pub struct Value<C>(pub Operand<u64>, IsBareName, PhantomData<C>);

type IsBareName = bool;

impl<C> Value<C> {
    /// Wraps an operand.
    pub fn new(operand: Operand<u64>) -> Self {
        Self(operand, false, PhantomData)
    }
}

impl<C: Context> Value<C> {
    /// Refuses a bare name beside a tag that holds a number: its id would pass for one, where its value was meant.
    pub(super) fn check_beside<E: de::Error>(&self, subject: u64, needs_a_number: bool) -> Result<(), E> {
        let Self(Operand::Tag(other), true, _) = *self else { return Ok(()) };
        C::registry().read(|view| match view.value_type(subject) {
            // A tag without a type may hold an id.
            ValueType::U64 if !needs_a_number => Ok(()),
            ValueType::Tag => Ok(()),
            ty => Err(E::custom(format_args!(
                r#"`{}` has the type {ty}, but the `value` is a tag; for that tag's value, write {{"value_of": "{}"}}"#,
                view.show(subject),
                view.show(other)
            ))),
        })
    }
}

impl<C> Default for Value<C> {
    fn default() -> Self {
        Self::new(Operand::Unsigned(1))
    }
}

/// The form in binary formats. The order of the variants is stored.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Operand", bound = "C: Context")]
enum Binary<C> {
    Unsigned(u64),
    Signed(i64),
    Decimal(f64),
    Tag(Id<C>),
    ValueOf(Id<C>),
}

/// Whether the digits and the power of ten are both exact in a double. Other decimals can come back from serde_json
/// one bit off.
fn is_read_exactly(decimal: f64) -> bool {
    decimal == 0.0 || (1e-7..1e14).contains(&decimal.abs()) && format!("{decimal:.14e}").parse() == Ok(decimal)
}

impl<C: Context> Serialize for Value<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return match self.0 {
                Operand::Unsigned(whole) => Binary::<C>::Unsigned(whole),
                Operand::Signed(whole) => Binary::Signed(whole),
                Operand::Decimal(decimal) => Binary::Decimal(decimal),
                Operand::Tag(id) => Binary::Tag(Id::new(id)),
                Operand::ValueOf(id) => Binary::ValueOf(Id::new(id)),
            }
            .serialize(serializer);
        }
        // No name starts with a sign, so a number in a string has one.
        let is_fragile = |size: u64| is_by_name() && size > EXACT_IN_A_DOUBLE;
        match self.0 {
            Operand::Unsigned(whole) if is_fragile(whole) => serializer.collect_str(&format_args!("{whole:+}")),
            Operand::Unsigned(whole) => serializer.serialize_u64(whole),
            Operand::Signed(whole) if is_fragile(whole.unsigned_abs()) => {
                serializer.collect_str(&format_args!("{whole:+}"))
            }
            Operand::Signed(whole) => serializer.serialize_i64(whole),
            Operand::Decimal(decimal) if decimal.is_nan() => serializer.serialize_str("+NaN"),
            Operand::Decimal(decimal) if is_read_exactly(decimal) => serializer.serialize_f64(decimal),
            Operand::Decimal(decimal) => serializer.collect_str(&format_args!("{decimal:+?}")),
            Operand::Tag(id) => serializer.collect_map([("tag", Id::<C>::new(id))]),
            Operand::ValueOf(id) => serializer.collect_map([("value_of", Id::<C>::new(id))]),
        }
    }
}

impl<'de, C: Context> Deserialize<'de> for Value<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return deserializer.deserialize_any(Self::default());
        }
        Ok(Self::new(match Binary::<C>::deserialize(deserializer)? {
            Binary::Unsigned(whole) => Operand::Unsigned(whole),
            Binary::Signed(whole) => Operand::Signed(whole),
            Binary::Decimal(decimal) => Operand::Decimal(decimal),
            Binary::Tag(id) => Operand::Tag(id.0),
            Binary::ValueOf(id) => Operand::ValueOf(id.0),
        }))
    }
}

impl<'de, C: Context> Visitor<'de> for Value<C> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a number, a tag's name, or {"value_of": "Some.Tag"}"#)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Self, E> {
        Ok(Self::new(Operand::Unsigned(value.into())))
    }

    fn visit_u64<E: de::Error>(self, whole: u64) -> Result<Self, E> {
        Ok(Self::new(Operand::Unsigned(whole)))
    }

    fn visit_i64<E: de::Error>(self, whole: i64) -> Result<Self, E> {
        self.visit_i128(whole.into())
    }

    fn visit_i128<E: de::Error>(self, whole: i128) -> Result<Self, E> {
        let fitting = whole.try_into().map(Operand::Unsigned).or_else(|_| whole.try_into().map(Operand::Signed));
        fitting
            .map(Self::new)
            .map_err(|_| E::custom(format_args!("{whole} does not fit in 64 bits; write it as a decimal")))
    }

    fn visit_f64<E: de::Error>(self, decimal: f64) -> Result<Self, E> {
        Ok(Self::new(Operand::Decimal(decimal)))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        let is_known = C::registry().read(|view| view.find(text).is_some());
        let is_numeric = !is_known && !text.starts_with(|first: char| first.is_ascii_alphabetic());
        match (text.parse(), text.parse()) {
            (Ok(whole), _) if is_numeric => self.visit_i128(whole),
            (_, Ok(decimal)) if is_numeric => self.visit_f64(decimal),
            _ => Id::<C>::deserialize(text.into_deserializer()).map(|id| Self(Operand::Tag(id.0), true, PhantomData)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        // A string, because RON gives the key of a map only so, and the field of a struct so too.
        let operand = match map.next_key::<String>()?.as_deref() {
            Some("tag" | "Tag") => Operand::Tag(map.next_value::<Id<C>>()?.0),
            Some("value_of" | "ValueOf") => Operand::ValueOf(map.next_value::<Id<C>>()?.0),
            // The binary form comes here too: for `flatten` and most enums, serde replays it as if people could read it.
            Some("Unsigned") => Operand::Unsigned(map.next_value()?),
            Some("Signed") => Operand::Signed(map.next_value()?),
            Some("Decimal") => Operand::Decimal(map.next_value()?),
            Some(JSON_NUMBER) => Operand::Decimal(map.next_value::<String>()?.parse().map_err(de::Error::custom)?),
            Some(other) => return Err(de::Error::unknown_field(other, &["tag", "value_of"])),
            None => return Err(de::Error::invalid_length(0, &self)),
        };
        match map.next_key::<IgnoredAny>()? {
            Some(_) => Err(de::Error::invalid_length(2, &self)),
            None => Ok(Self::new(operand)),
        }
    }
}
