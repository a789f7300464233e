//! The saved forms of tags, collections, conditions, operations and rules.
//!
//! Each gets the registry from a [`Context`], so this crate does not depend on a game's tags.

pub mod collection;
pub mod fields;
mod form;
pub mod operand;
mod record;
pub mod text;
mod value;

pub use form::by_name;

use crate::error::ParseTagError;
use crate::registry::{Registry, View};
use form::is_by_name;
use gptags_format::history::Meaning;
use gptags_format::name;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Unexpected, Visitor};
use serde::{Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// Whole numbers up to this size survive readers that keep every number as a double.
const EXACT_IN_A_DOUBLE: u64 = 1 << 53;

/// The key of the map that stands for a decimal when any crate of the game turns on serde_json's `arbitrary_precision`.
const JSON_NUMBER: &str = "$serde_json::private::Number";

/// The key of the map that quick-xml gives for an element that holds only text.
const XML_TEXT: &str = "$text";

/// Gives a visitor the number or the text that a format has wrapped in a map, whose key has been read.
fn visit_wrapped<'de, V: Visitor<'de>, A: MapAccess<'de>>(
    visitor: V,
    key: Option<&str>,
    mut map: A,
) -> Result<V::Value, A::Error> {
    match key {
        Some(JSON_NUMBER) => visitor.visit_f64(map.next_value::<String>()?.parse().map_err(de::Error::custom)?),
        Some(XML_TEXT) => {
            let text = map.next_value::<String>()?;
            match map.next_key::<de::IgnoredAny>()? {
                Some(_) => Err(de::Error::invalid_type(Unexpected::Map, &visitor)),
                None => visitor.visit_str(&text),
            }
        }
        _ => Err(de::Error::invalid_type(Unexpected::Map, &visitor)),
    }
}

/// Where the names and the redirects come from.
pub trait Context {
    /// The registry.
    fn registry() -> &'static Registry;
}

/// A tag. It follows redirects and histories as it is read.
pub struct Id<C>(pub u64, IsText, Family, PhantomData<C>);

/// What a tag that was read is as a family. It differs if the tag has become a parent since it was saved.
type Family = u64;

/// A tag as it was written, by its saved id.
struct Written<C>(u64, IsText, PhantomData<C>);

type IsText = bool;

impl<C> Id<C> {
    /// Wraps an id.
    pub fn new(id: u64) -> Self {
        Self(id, false, id, PhantomData)
    }

    /// The ordinary form is saved with numbers, so text in it was written by a person.
    fn is_written_by_hand(&self) -> bool {
        self.1 && !is_by_name()
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The name, numbered if it has a history. Or the id in digits, if there is none or it would read as an id once its mod is absent.
fn spell<C: Context>(view: View<'_>, id: u64) -> String {
    if let Some(numbered) = view.history().saved_as(id) {
        return numbered.text.to_owned();
    }
    match view.name(id) {
        _ if id == 0 => String::new(),
        Some(name) if !is_digits(name) => name.to_owned(),
        _ => C::registry().absent_name(id).filter(|name| !is_digits(name)).unwrap_or_else(|| id.to_string()),
    }
}

/// The saved id that a text stands for: a known name first, else an id in digits.
///
/// By name, a plain name is its oldest meaning, since old saves hold it. Otherwise a person wrote it, and means today's.
fn read_tag<C: Context, E: de::Error>(text: &str) -> Result<u64, E> {
    let id = C::registry().read(|view| match text.parse() {
        _ if !is_by_name() && view.history().load(name::id(text)).is_some() && !text.contains('#') => {
            view.parse(text).map(|today| view.history().saved_id(today))
        }
        _ if view.find(text).is_some() || view.history().load(name::id(text)).is_some() => Ok(name::id(text)),
        Ok(id) if is_digits(text) => Ok(id),
        _ if is_by_name() && text.is_empty() => Ok(0),
        _ if is_by_name() && Meaning::parse(text).is_some() => Ok(name::id(text)),
        _ => view.parse(text),
    });
    if id == Ok(name::id(text)) {
        C::registry().note_absent_name(text);
    }
    id.map_err(|error: ParseTagError| E::custom(error))
}

/// Refuses a tag that a person wrote as the value of a `tag:Family` tag, unless it is in that family. Both are today's ids.
fn check_family<C: Context, E: de::Error>(subject: u64, value: u64) -> Result<(), E> {
    let checked = C::registry().read(|view| {
        let [subject, value] = [subject, value].map(|id| crate::rule::known(view, id));
        gptags_format::rule::check_value(subject, value)
    });
    checked.or_else(|message| if is_by_name() { Ok(()) } else { Err(E::custom(message)) })
}

/// As [`check_family`], for a value by its saved id.
fn check_saved_family<C: Context, E: de::Error>(subject: u64, saved: u64) -> Result<u64, E> {
    check_family::<C, E>(subject, C::registry().read(|view| view.load(saved))).map(|()| saved)
}

impl<C: Context> Serialize for Id<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if is_by_name() && serializer.is_human_readable() {
            serializer.serialize_str(&C::registry().read(|view| spell::<C>(view, self.0)))
        } else {
            serializer.serialize_u64(C::registry().read(|view| view.history().saved_id(self.0)))
        }
    }
}

impl<'de, C: Context> Deserialize<'de> for Id<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Written::<C>(id, is_text, context) = Written::deserialize(deserializer)?;
        let (tag, family) = C::registry().read(|view| view.load_both(id));
        Ok(Self(tag, is_text, family, context))
    }
}

impl<'de, C: Context> Deserialize<'de> for Written<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = Self(0, false, PhantomData);
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(visitor)
        } else {
            deserializer.deserialize_u64(visitor)
        }
    }
}

impl<'de, C: Context> Visitor<'de> for Written<C> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tag: its name, or its id as a whole number from 0 up")
    }

    fn visit_u64<E: de::Error>(self, id: u64) -> Result<Self, E> {
        Ok(Self(id, false, PhantomData))
    }

    fn visit_i64<E: de::Error>(self, id: i64) -> Result<Self, E> {
        u64::try_from(id).map_err(|_| E::invalid_value(Unexpected::Signed(id), &self)).and_then(|id| self.visit_u64(id))
    }

    fn visit_i128<E: de::Error>(self, id: i128) -> Result<Self, E> {
        let too_large = |_| E::invalid_value(Unexpected::Other("a number beyond 64 bits"), &self);
        u64::try_from(id).map_err(too_large).and_then(|id| self.visit_u64(id))
    }

    fn visit_f64<E: de::Error>(self, id: f64) -> Result<Self, E> {
        Err(E::custom(format_args!(
            "{id:e} is not a tag's id, which is a whole number of 64 bits; if a tool that keeps numbers as doubles has \
             rounded it, save with `gptags::by_name`"
        )))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        visit_wrapped(self, map.next_key::<String>()?.as_deref(), map)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        read_tag::<C, E>(text).map(|id| Self(id, true, PhantomData))
    }
}
