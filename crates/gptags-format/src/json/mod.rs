//! JSON values with their positions, so that a diagnostic can point at one and an edit can leave the rest alone.

mod syntax;

pub(crate) use syntax::blank_comments_and_commas;
pub use syntax::syntax_error;

use crate::text::span_in;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;
use std::ops::Range;

/// A value in a text that is known to be JSON.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    whole: &'a str,
    raw: &'a str,
}

impl<'a> Value<'a> {
    /// The one value that is all of `text`.
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str::<&RawValue>(text).map(|raw| Self { whole: text, raw: raw.get() })
    }

    /// The value as it is written.
    pub fn raw(self) -> &'a str {
        self.raw
    }

    /// Its byte offsets in the whole text, with a string's quotes.
    pub fn span(self) -> Range<usize> {
        span_in(self.whole, self.raw)
    }

    /// What it is, for a message: "a string", "a list".
    pub fn kind(self) -> &'static str {
        match self.raw.as_bytes().first() {
            Some(b'"') => "a string",
            Some(b'[') => "a list",
            Some(b'{') => "an object",
            Some(b't' | b'f') => "a boolean",
            Some(b'n') => "null",
            _ => "a number",
        }
    }

    /// The value, if it is `true` or `false`.
    pub fn as_bool(self) -> Option<bool> {
        self.raw.parse().ok()
    }

    /// The value, unescaped, if it is a string.
    pub fn as_string(self) -> Option<String> {
        let [b'"', inner @ .., b'"'] = self.raw.as_bytes() else { return None };
        if inner.contains(&b'\\') {
            serde_json::from_str(self.raw).ok()
        } else {
            Some(self.raw[1..=inner.len()].to_owned())
        }
    }

    /// The items, if it is a list.
    pub fn items(self) -> Option<Vec<Self>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.raw).ok()?;
        Some(items.into_iter().map(|raw| self.inner(raw)).collect())
    }

    /// The keys and values in their order, repeats included, if it is an object.
    pub fn members(self) -> Option<Vec<(Self, Self)>> {
        let Members(members) = serde_json::from_str(self.raw).ok()?;
        Some(members.into_iter().map(|(key, value)| (self.inner(key), self.inner(value))).collect())
    }

    fn inner(self, raw: &'a RawValue) -> Self {
        Self { whole: self.whole, raw: raw.get() }
    }
}

#[derive(Default)]
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
