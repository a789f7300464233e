//! A condition in Lua.

use crate::LuaCollection;
use crate::binding::{Class, functions};
use crate::fault::{Fault, Outcome};
use crate::param::{Fields, Param, list, userdata};
use crate::value;
use gptags::{Comparison, Logic, Tag, TagCondition, TagQuery};
use mlua::{FromLua, Lua, UserData, UserDataRegistry, Value};

/// A [`TagCondition`] as an argument or a result of a Lua function. From Lua it also takes a table of its fields.
#[derive(Clone, Debug, PartialEq)]
pub struct LuaCondition(pub TagCondition);

impl UserData for LuaCondition {
    fn register(registry: &mut UserDataRegistry<Self>) {
        CLASS.bind_methods(registry);
    }
}

impl FromLua for LuaCondition {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        TagCondition::read(lua, value).map(Self).map_err(|fault| fault.raise(lua))
    }
}

pub(crate) const FIELDS: &[(&str, &str)] = &[
    ("tag", Tag::TYPE),
    ("comparison", "gptags.Comparison?"),
    ("value", "gptags.Operand?"),
    ("exact", "boolean?"),
    ("logic", "gptags.Logic?"),
];

impl Param for TagCondition {
    const TYPE: &'static str = "gptags.ConditionLike";

    fn read(lua: &Lua, value: Value) -> Outcome<Self> {
        let Value::Table(table) = &value else {
            let wanted = "a condition, or a table such as { tag = \"Quest.Done\" }";
            return Ok(userdata::<LuaCondition>(&value).ok_or_else(|| Fault::expected(wanted, &value))?.0);
        };
        let fields = Fields::new(lua, table, FIELDS)?;
        let mut condition = Self::new(fields.required("tag")?);
        condition.exact = fields.optional("exact")?.unwrap_or(condition.exact);
        condition.logic = fields.optional::<Logic>("logic")?.unwrap_or(condition.logic);
        match fields.optional("comparison")? {
            None if fields.optional::<Value>("value")?.is_some() => {
                return Err("a `value` needs a `comparison`; add one, such as \"Equal\"".into());
            }
            None => {}
            Some(comparison @ (Comparison::Exists | Comparison::NotExists)) => condition.comparison = comparison,
            Some(comparison) => {
                condition.comparison = comparison;
                condition.value = value::compared(lua, condition.tag, comparison, fields.required("value")?)?;
            }
        }
        Ok(condition)
    }
}

impl Param for Vec<TagCondition> {
    const TYPE: &'static str = "gptags.ConditionLike[]";

    fn read(lua: &Lua, value: Value) -> Outcome<Self> {
        list(&value, "conditions", |item| TagCondition::read(lua, item))
    }
}

pub(crate) static CLASS: Class = Class {
    name: "gptags.Condition",
    doc: "A test of one tag in a collection.",
    groups: &[functions! { lua;
        /// Whether it holds for a collection.
        fn evaluate(this: TagCondition, collection: LuaCollection) -> "boolean" {
            collection.look(|tags| this.evaluate(tags))?
        }
        fn __tostring(this: TagCondition) { TagQuery::from(this).to_string() }
        fn __eq(left: Value, right: Value) { userdata::<LuaCondition>(&left) == userdata(&right) }
    }],
};
