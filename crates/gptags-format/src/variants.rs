//! Serde for enums whose variants have no fields. A derive would add a sixth to the time of a game's first build.

use crate::rule::{Arithmetic, Comparison, Logic};
use serde::de::{self, DeserializeSeed, EnumAccess, Unexpected, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

/// Reads the identifier of one of some variants or fields, by its name or its index, and gives the index.
#[derive(Clone, Copy)]
pub struct Variant {
    /// In the order of their indexes.
    pub names: &'static [&'static str],
    /// Whether an error calls them fields.
    pub are_fields: bool,
}

impl<'de> DeserializeSeed<'de> for Variant {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl<'de> Visitor<'de> for Variant {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "one of {}", self.names.join(", "))
    }

    fn visit_u64<E: de::Error>(self, index: u64) -> Result<usize, E> {
        let is_variant = index < self.names.len() as u64;
        if is_variant { Ok(index as usize) } else { Err(E::invalid_value(Unexpected::Unsigned(index), &self)) }
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        let unknown = if self.are_fields { E::unknown_field } else { E::unknown_variant };
        self.names.iter().position(|known| *known == name).ok_or_else(|| unknown(name, self.names))
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<usize, E> {
        self.visit_str(&String::from_utf8_lossy(name))
    }

    /// A whole enum whose variant has no fields.
    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<usize, A::Error> {
        let (index, fields) = access.variant_seed(self)?;
        fields.unit_variant().map(|()| index)
    }
}

/// Binary saves hold a variant's index, so each list is in the order of its enum, and only grows at its end.
macro_rules! saved_as_variant {
    ($name:ident: $($variant:ident)*) => {
        const _: () = {
            const NAMES: &[&str] = &[$(stringify!($variant)),*];

            impl Serialize for $name {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let name = match self { $(Self::$variant => stringify!($variant),)* };
                    serializer.serialize_unit_variant(stringify!($name), *self as u32, name)
                }
            }

            impl<'de> Deserialize<'de> for $name {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let variant = Variant { names: NAMES, are_fields: false };
                    let index = deserializer.deserialize_enum(stringify!($name), NAMES, variant)?;
                    Ok([$(Self::$variant),*][index])
                }
            }
        };
    };
}

saved_as_variant!(Arithmetic: Set Add Sub Mul Div Min Max);
saved_as_variant!(Comparison: Exists NotExists Equal NotEqual Less LessEqual Greater GreaterEqual Is IsNot);
saved_as_variant!(Logic: And Or Xor);
