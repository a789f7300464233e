//! Conditions and operations, which are saved as fields. The order of the fields is stored in binary formats.

use super::operand::Value;
use super::record::record;
use super::text::{QueryText, parse};
use super::{Context, Id};
use crate::rule::Assignment;
use gptags_format::rule::{Arithmetic, Comparison, Form, Logic, Node, Read};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// The fields of a condition.
#[allow(missing_docs)]
pub struct Condition<C> {
    pub tag: Id<C>,
    pub comparison: Comparison,
    pub value: Value<C>,
    pub exact: bool,
    pub logic: Logic,
}

struct Fields<T>(PhantomData<T>);

record! {
    Condition, "TagCondition", "a condition, with a `tag` and perhaps `comparison`, `value`, `exact` and `logic`",
    comparison = Comparison::default(), value = Value::default(), exact = true, logic = Logic::default()
}

impl<'de, C: Context> Deserialize<'de> for Condition<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut condition = Self::read_fields(deserializer)?;
        let needs_a_tag = matches!(condition.comparison, Comparison::Is | Comparison::IsNot);
        if needs_a_tag {
            condition.value.use_family();
        } else if !condition.exact && matches!(condition.comparison, Comparison::Exists | Comparison::NotExists) {
            condition.tag.0 = condition.tag.2;
        }
        if condition.tag.is_written_by_hand()
            && needs_a_tag
            && !matches!(condition.value.operand, Node::Tag(Read::Itself, _))
        {
            return Err(de::Error::custom("`Is` and `IsNot` compare with a tag; give its name as the `value`"));
        }
        if condition.value.scoped_formula.is_some() {
            return Err(de::Error::custom("a condition cannot have a formula; write a query instead"));
        }
        condition.value.check_family(condition.tag.0, needs_a_tag)?;
        use Comparison::{Greater, GreaterEqual, Less, LessEqual};
        let is_ordered = matches!(condition.comparison, Less | LessEqual | Greater | GreaterEqual);
        condition.value.check_beside(condition.tag.0, is_ordered).map(|()| condition)
    }
}

/// The fields of an operation. People may write its text instead.
#[allow(missing_docs)]
pub struct Operation<C> {
    pub tag: Id<C>,
    pub arithmetic: Arithmetic,
    pub value: Value<C>,
    pub conditions: Vec<Condition<C>>,
    pub guard: QueryText<C>,
}

record! {
    Operation, "TagOperation", "an operation, with a `tag` and perhaps `arithmetic`, `value`, `conditions` and `guard`",
    arithmetic = Arithmetic::default(), value = Value::default(), conditions = Vec::new(), guard = QueryText::default()
}

impl<'de, C: Context> Deserialize<'de> for Operation<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(TextOrFields(PhantomData)),
            false => Self::read_fields(deserializer),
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
        let parsed = Assignment::of(C::registry(), &parse::<C, E>(text, Form::Operation, true, &mut Vec::new())?);
        Ok(Operation {
            tag: Id::new(parsed.target.id),
            arithmetic: parsed.arithmetic,
            value: Value::formula(parsed.target.scope, parsed.value),
            conditions: Vec::new(),
            guard: QueryText::new(parsed.guard),
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        let operation = Operation::read_fields(MapAccessDeserializer::new(fields))?;
        operation.value.check_family(operation.tag.0, false)?;
        operation.value.check_beside(operation.tag.0, operation.arithmetic != Arithmetic::Set).map(|()| operation)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        Operation::read_fields(SeqAccessDeserializer::new(fields))
    }
}
