//! Conditions, operations and queries. The order of the fields is stored in binary formats.

use super::operand::Value;
use super::{Context, Id, is_by_name};
use crate::condition::{self, Test};
use crate::query::{self, Names};
use gptags_format::query::{Arithmetic, Comparison, Logic, Node, Operand};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// The fields of a condition.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "TagCondition", deny_unknown_fields, bound = "C: Context")]
#[serde(expecting = "a condition, with a `tag` and perhaps `comparison`, `value`, `exact` and `logic`")]
#[allow(missing_docs)]
pub struct Condition<C> {
    pub tag: Id<C>,
    #[serde(default)]
    pub comparison: Comparison,
    #[serde(default)]
    pub value: Value<C>,
    #[serde(default = "yes")]
    pub exact: bool,
    #[serde(default)]
    pub logic: Logic,
}

fn yes() -> bool {
    true
}

impl<C: Context> Serialize for Condition<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de, C: Context> Deserialize<'de> for Condition<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let condition = Self::deserialize(deserializer)?;
        let needs_a_tag = matches!(condition.comparison, Comparison::Is | Comparison::IsNot);
        if condition.tag.is_written_by_hand() && needs_a_tag && !matches!(condition.value.0, Operand::Tag(_)) {
            return Err(de::Error::custom("`Is` and `IsNot` compare with a tag; give its name as the `value`"));
        }
        use Comparison::{Greater, GreaterEqual, Less, LessEqual};
        let is_ordered = matches!(condition.comparison, Less | LessEqual | Greater | GreaterEqual);
        condition.value.check_beside(condition.tag.0, is_ordered).map(|()| condition)
    }
}

/// The fields of an operation. People may write its text instead.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "TagOperation", deny_unknown_fields, bound = "C: Context")]
#[allow(missing_docs)]
pub struct Operation<C> {
    pub tag: Id<C>,
    #[serde(default)]
    pub arithmetic: Arithmetic,
    #[serde(default)]
    pub value: Value<C>,
    #[serde(default)]
    pub conditions: Vec<Condition<C>>,
    #[serde(default)]
    pub guard: Query<C>,
}

impl<C: Context> Serialize for Operation<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de, C: Context> Deserialize<'de> for Operation<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(TextOrFields(PhantomData)),
            false => Self::deserialize(deserializer),
        }
    }
}

struct TextOrFields<C>(PhantomData<C>);

impl<'de, C: Context> Visitor<'de> for TextOrFields<C> {
    type Value = Operation<C>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an operation: a text such as `Stat.Gold += 5 if Quest.Done`, or its fields")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        let parsed = C::registry().read(|view| query::parse_operation(view, text, names())).map_err(in_data)?;
        Ok(Operation {
            tag: Id::new(parsed.tag),
            arithmetic: parsed.arithmetic,
            value: Value::new(parsed.operand),
            conditions: Vec::new(),
            guard: Query::new(parsed.guard),
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        let operation = Operation::deserialize(MapAccessDeserializer::new(fields))?;
        operation.value.check_beside(operation.tag.0, operation.arithmetic != Arithmetic::Set).map(|()| operation)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        Operation::deserialize(SeqAccessDeserializer::new(fields))
    }
}

fn names() -> Names {
    if is_by_name() { Names::Hashed } else { Names::Checked }
}

/// Formats add the line and column after a message, so it must not end in the middle of the excerpt.
fn in_data<E: de::Error>(error: crate::error::QueryError) -> E {
    E::custom(format_args!("{error}\n  in the text"))
}

/// A query, as its text. People may write a list of conditions instead.
pub struct Query<C>(pub Vec<Node<u64>>, PhantomData<C>);

impl<C> Query<C> {
    /// Wraps a query.
    pub fn new(nodes: Vec<Node<u64>>) -> Self {
        Self(nodes, PhantomData)
    }
}

impl<C> Default for Query<C> {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl<C: Context> Serialize for Query<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = C::registry().read(|view| query::show(view, &self.0));
        // A program can join more than text may hold. Better to fail now than when the save is loaded.
        gptags_format::query::parse(&text).map_err(|error| serde::ser::Error::custom(error.message))?;
        serializer.serialize_str(&text)
    }
}

impl<'de, C: Context> Deserialize<'de> for Query<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(Self::default()),
            // Nobody writes a binary format by hand, so a name that is unknown there is no slip.
            false => parse_query(&String::deserialize(deserializer)?, Names::Hashed),
        }
    }
}

fn parse_query<C: Context, E: de::Error>(text: &str, names: Names) -> Result<Query<C>, E> {
    C::registry().read(|view| query::parse(view, text, names)).map(Query::new).map_err(in_data)
}

impl<'de, C: Context> Visitor<'de> for Query<C> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a query: a text such as `Stat.Level >= 10 and not Effects.Debuff`, or a list of conditions")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        parse_query(text, names())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        let conditions = Vec::<Condition<C>>::deserialize(SeqAccessDeserializer::new(list))?;
        let test = |it: &Condition<C>| Test::new(it.tag.0, it.comparison, it.value.0, it.exact, it.logic);
        Ok(Self::new(condition::to_query(&conditions.iter().map(test).collect::<Vec<_>>())))
    }
}
