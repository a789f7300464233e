//! A value in a map from names.
//!
//! People write it plainly, and the tag's type says what it means. `by_name` must not rely on that type, since the
//! mod that declares it may be absent at the next load: it writes a text such as `"f32:12.5"`, which carries its own type.
//! By that the tools also tell a save from a data file.

use super::{Context, check_saved_family, read_tag, spell, visit_wrapped};
use crate::number::{self, Value};
use crate::registry::View;
use gptags_format::name::quoted;
use gptags_format::value::ValueType;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};
use std::fmt;
use std::marker::PhantomData;

/// The key and the value for the id and the bits that the ordinary form has.
pub(super) fn named<C: Context>(view: View<'_>, (saved_id, saved_value): (u64, u64)) -> (String, String) {
    let (id, _, bits) = view.load_pair((saved_id, saved_value));
    if view.history().saved_id(id) != saved_id {
        // The game has put a value under an old id.
        return (saved_id.to_string(), format!("raw:{saved_value}"));
    }
    let ty = view.value_type(id);
    // The digits of a nameless id could be the name of another tag.
    let is_nameless = ty == ValueType::Tag && view.name(bits).is_none();
    let value = match ty {
        _ if !view.is_live(id) || is_nameless || Value::from_raw(ty, bits).to_raw(ty) != Some(bits) => {
            format!("raw:{saved_value}")
        }
        ValueType::Tag => format!("tag:{}", spell::<C>(view, bits)),
        _ => format!("{ty}:{}", view.show_value(id, bits)),
    };
    (spell::<C>(view, id), value)
}

/// Reads the bits of one tag's value.
pub(super) struct ValueOf<C> {
    id: u64,
    ty: ValueType,
    is_registered: bool,
    context: PhantomData<C>,
}

impl<C: Context> ValueOf<C> {
    pub(super) fn new(written: u64) -> Self {
        C::registry().read(|view| {
            let id = view.load(written);
            Self { id, ty: view.saved_type(written), is_registered: view.is_live(id), context: PhantomData }
        })
    }

    fn misfit<E: de::Error>(&self, what: &dyn fmt::Display) -> E {
        let name = C::registry().read(|view| view.show(self.id));
        let advice = "change the value, or the type in its .gptags file";
        E::custom(format_args!("`{name}` has the type {}, which cannot hold {what}; {advice}", self.ty))
    }

    fn number<E: de::Error>(self, number: Value, shown: &dyn fmt::Display) -> Result<u64, E> {
        number.to_raw_fitting(self.ty).ok_or_else(|| self.misfit(shown))
    }
}

fn parse_number(ty: ValueType, text: &str) -> Option<u64> {
    match ty {
        ValueType::F32 => Value::from(text.parse::<f32>().ok()?),
        ValueType::F64 => text.parse::<f64>().ok()?.into(),
        ValueType::Bool => text.parse::<bool>().ok()?.into(),
        _ => Value::whole(text.parse().ok()?),
    }
    .to_raw_fitting(ty)
}

impl<'de, C: Context> DeserializeSeed<'de> for ValueOf<C> {
    type Value = u64;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<u64, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, C: Context> Visitor<'de> for ValueOf<C> {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a value of the type {} for `{}`", self.ty, C::registry().read(|view| view.show(self.id)))
    }

    fn visit_bool<E: de::Error>(self, present: bool) -> Result<u64, E> {
        match present {
            true if self.ty == ValueType::Tag => Err(self.misfit(&present)),
            true => Ok(number::one(self.ty)),
            false => Ok(0),
        }
    }

    fn visit_u64<E: de::Error>(self, whole: u64) -> Result<u64, E> {
        self.visit_i128(whole.into())
    }

    fn visit_i64<E: de::Error>(self, whole: i64) -> Result<u64, E> {
        self.visit_i128(whole.into())
    }

    fn visit_i128<E: de::Error>(self, whole: i128) -> Result<u64, E> {
        self.number(Value::whole(whole), &whole)
    }

    fn visit_f64<E: de::Error>(self, decimal: f64) -> Result<u64, E> {
        // An id that has been a decimal has been rounded.
        let number = if self.ty == ValueType::Tag { Value::NAN } else { decimal.into() };
        self.number(number, &format_args!("{decimal:?}"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<u64, A::Error> {
        visit_wrapped(self, map.next_key::<String>()?.as_deref(), map)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<u64, E> {
        let Some((prefix, rest)) = text.split_once(':') else {
            return match self.ty {
                ValueType::Tag => check_saved_family::<C, E>(self.id, read_tag::<C, E>(text)?),
                ty => parse_number(ty, text).ok_or_else(|| self.misfit(&quoted(text))),
            };
        };
        let malformed = || E::custom(format_args!("{} is not a type and a value such as `f32:12.5`", quoted(text)));
        let written = ValueType::from_name(if prefix == "raw" { "u64" } else { prefix }).ok_or_else(malformed)?;
        let bits = match written {
            ValueType::Tag => read_tag::<C, E>(rest)?,
            _ => parse_number(written, rest).ok_or_else(malformed)?,
        };
        match [written, self.ty].contains(&ValueType::Tag) {
            _ if prefix == "raw" || written == self.ty || !self.is_registered => Ok(bits),
            true => Err(self.misfit(&quoted(text))),
            false => self.number(Value::from_raw(written, bits), &quoted(text)),
        }
    }
}
