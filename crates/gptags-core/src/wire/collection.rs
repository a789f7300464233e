//! A collection: a list of `[id, value]` pairs, or for people a list of names or a map from them.

use super::value::{ValueOf, named};
use super::{Context, Written, check_saved_family, is_by_name, read_tag};
use crate::collection::Collection;
use crate::store::Pairs;
use gptags_format::value::ValueType;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::Serializer;
use std::fmt;
use std::marker::PhantomData;

/// Writes a collection.
pub fn serialize<C: Context, S: Serializer>(collection: &Collection, serializer: S) -> Result<S::Ok, S::Error> {
    if is_by_name() && serializer.is_human_readable() {
        return serializer.collect_map(C::registry().read(|view| {
            Vec::from_iter(collection.tags(view).to_saved().iter().map(|saved| named::<C>(view, saved)))
        }));
    }
    serializer.collect_seq(C::registry().read(|view| collection.tags(view).to_saved()).iter())
}

/// Reads a collection, dropping zeros and following redirects and histories.
pub fn deserialize<'de, C: Context, D: Deserializer<'de>>(deserializer: D) -> Result<Collection, D::Error> {
    let readable = deserializer.is_human_readable();
    let visitor = PairsVisitor::<C> { readable, written: Pairs::default(), context: PhantomData };
    if readable { deserializer.deserialize_any(visitor) } else { deserializer.deserialize_seq(visitor) }
}

struct PairsVisitor<C> {
    readable: bool,
    written: Pairs,
    context: PhantomData<C>,
}

impl<C: Context> PairsVisitor<C> {
    fn finish<E: de::Error>(mut self) -> Result<Collection, E> {
        self.written.0.sort_unstable();
        if let Some(twice) = self.written.0.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].0 != 0) {
            let name = C::registry().read(|view| view.show(view.load(twice[0].0)));
            return Err(E::custom(format_args!("`{name}` is written twice in one collection; keep one")));
        }
        Ok(Collection::from_saved(C::registry(), &self.written))
    }
}

impl<'de, C: Context> Visitor<'de> for PairsVisitor<C> {
    type Value = Collection;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tag collection: a list of [id, value] pairs or of names, or a map from name to value")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Collection, A::Error> {
        while let Some((id, value)) = list.next_element_seed(Item::<C>(self.readable, PhantomData))? {
            self.written.0.push((id, 0, value));
        }
        self.finish()
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Collection, A::Error> {
        while let Some(Written::<C>(id, ..)) = map.next_key()? {
            self.written.0.push((id, 0, map.next_value_seed(ValueOf::<C>::new(id))?));
        }
        self.finish()
    }
}

/// One item of a list, and whether the format is one that people read.
struct Item<C>(bool, PhantomData<C>);

impl<'de, C: Context> DeserializeSeed<'de> for Item<C> {
    type Value = (u64, u64);

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(u64, u64), D::Error> {
        if self.0 { deserializer.deserialize_any(self) } else { deserializer.deserialize_tuple(2, self) }
    }
}

impl<'de, C: Context> Visitor<'de> for Item<C> {
    type Value = (u64, u64);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an [id, value] pair or a tag's name")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(u64, u64), E> {
        let id = read_tag::<C, E>(text)?;
        Ok((id, ValueOf::<C>::new(id).visit_bool(true)?))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<(u64, u64), A::Error> {
        let Written::<C>(id, ..) = pair.next_element()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let value = match self.0 && C::registry().read(|view| view.saved_type(id)) == ValueType::Tag {
            true => match pair.next_element()? {
                Some(Written::<C>(value, true, _)) => {
                    Some(check_saved_family::<C, A::Error>(C::registry().read(|view| view.load(id)), value)?)
                }
                value => value.map(|value| value.0),
            },
            false => pair.next_element()?,
        };
        let value = value.ok_or_else(|| de::Error::invalid_length(1, &self))?;
        match self.0 && pair.next_element::<IgnoredAny>()?.is_some() {
            true => Err(de::Error::invalid_length(3, &self)),
            false => Ok((id, value)),
        }
    }
}
