//! An effect in a data file or a save.

use super::{Effect, EffectBuilder, Fields, Stacking, check};
use serde::de::{self, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

/// The first field of an effect and of a set, so that a later release can add fields to binary formats. It is 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Version;

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(1)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            1 => Ok(Self),
            other => Err(de::Error::custom(format_args!(
                "these effects have the format version {other}, and this release reads only 1; update gptags-effects"
            ))),
        }
    }
}

pub(super) fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    struct Seconds;

    impl Visitor<'_> for Seconds {
        type Value = f64;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a number of seconds")
        }

        fn visit_f64<E>(self, seconds: f64) -> Result<f64, E> {
            Ok(seconds)
        }

        fn visit_i64<E>(self, seconds: i64) -> Result<f64, E> {
            Ok(seconds as f64)
        }

        fn visit_u64<E>(self, seconds: u64) -> Result<f64, E> {
            Ok(seconds as f64)
        }
    }

    deserializer.deserialize_f64(Seconds)
}

/// Formats that people read get only the fields that were given.
impl Serialize for Effect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (fields, is_binary) = (&self.0.fields, !serializer.is_human_readable());
        macro_rules! write_fields {
            ($($name:ident if $is_given:expr,)*) => {{
                let count = 0 $(+ usize::from(is_binary || $is_given))*;
                let mut out = serializer.serialize_struct("Effect", count)?;
                $(if is_binary || $is_given {
                    out.serialize_field(stringify!($name), &fields.$name)?;
                })*
                out.end()
            }};
        }
        write_fields! {
            version if is_binary,
            tag if fields.tag.is_valid(),
            grants if !fields.grants.is_empty(),
            modifiers if !fields.modifiers.is_empty(),
            seconds if fields.seconds.is_finite(),
            period if fields.period.is_finite(),
            on_start if !fields.on_start.is_empty(),
            each_period if !fields.each_period.is_empty(),
            on_end if !fields.on_end.is_empty(),
            blocked_by if !fields.blocked_by.is_empty(),
            active_while if !fields.active_while.is_empty(),
            stacking if fields.stacking != Stacking::default(),
        }
    }
}

impl<'de> Deserialize<'de> for Effect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        EffectBuilder(Fields::deserialize(deserializer)?).build().map_err(de::Error::custom)
    }
}

/// An effect in a saved set. It was valid when it was applied, so it is not checked against today's types.
#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct SavedEffect(pub Effect);

impl<'de> Deserialize<'de> for SavedEffect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        check::structure(Fields::deserialize(deserializer)?).map(Self).map_err(de::Error::custom)
    }
}
