//! Joins the public types to their saved forms.

use crate::baked::registry;
use crate::{Operand, Tag, TagCollection, TagCondition, TagOperation, TagQuery};
use gptags_core::registry::Registry;
use gptags_core::wire::operand::Value;
use gptags_core::wire::rules::{Condition, Operation, Query};
use gptags_core::wire::{Context, Id, collection};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

struct Game;

impl Context for Game {
    fn registry() -> &'static Registry {
        registry()
    }
}

fn saved_condition<C>(&TagCondition { tag, comparison, value, exact, logic }: &TagCondition) -> Condition<C> {
    Condition { tag: Id::new(tag.0), comparison, value: Value::new(value.ids()), exact, logic }
}

fn loaded_condition<C>(Condition { tag, comparison, value, exact, logic }: Condition<C>) -> TagCondition {
    TagCondition { tag: Tag(tag.0), comparison, value: Operand::from_ids(value.0), exact, logic }
}

fn saved_operation<C>(operation: &TagOperation) -> Operation<C> {
    Operation {
        tag: Id::new(operation.tag.0),
        arithmetic: operation.arithmetic,
        value: Value::new(operation.value.ids()),
        conditions: operation.conditions.iter().map(saved_condition).collect(),
        guard: Query::new(operation.guard.nodes.to_vec()),
    }
}

fn loaded_operation<C>(operation: Operation<C>) -> TagOperation {
    TagOperation {
        tag: Tag(operation.tag.0),
        arithmetic: operation.arithmetic,
        value: Operand::from_ids(operation.value.0),
        conditions: operation.conditions.into_iter().map(loaded_condition).collect(),
        guard: TagQuery::from_nodes(operation.guard.0),
    }
}

macro_rules! saved_as {
    ($($public:ty => $saved:ident, $save:expr, $load:expr;)*) => {$(
        impl Serialize for $public {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let save: fn(&Self) -> $saved<Game> = $save;
                Serialize::serialize(&save(self), serializer)
            }
        }

        impl<'de> Deserialize<'de> for $public {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$saved<Game> as Deserialize>::deserialize(deserializer).map($load)
            }
        }
    )*};
}

saved_as! {
    Tag => Id, |tag| Id::new(tag.0), |id| Tag(id.0);
    Operand => Value, |operand| Value::new(operand.ids()), |value| Operand::from_ids(value.0);
    TagCondition => Condition, saved_condition, loaded_condition;
    TagOperation => Operation, saved_operation, loaded_operation;
    TagQuery => Query, |query| Query::new(query.nodes.to_vec()), |query| TagQuery::from_nodes(query.0);
}

impl Serialize for TagCollection {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        collection::serialize::<Game, S>(self.store(), serializer)
    }
}

impl<'de> Deserialize<'de> for TagCollection {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        collection::deserialize::<Game, D>(deserializer).map(Self::from_store)
    }
}
