//! An operation in Lua.

use crate::LuaCollection;
use crate::binding::{Class, functions};
use crate::fault::{Fault, Outcome};
use crate::param::{Fields, Param, userdata};
use crate::value;
use gptags::{Arithmetic, Scope, Tag, TagOperation};
use mlua::{FromLua, Lua, Table, UserData, UserDataRegistry, Value};

/// A [`TagOperation`] as an argument or a result of a Lua function. From Lua it also takes text or a table of fields.
#[derive(Clone, Debug, PartialEq)]
pub struct LuaOperation(pub TagOperation);

impl UserData for LuaOperation {
    fn register(registry: &mut UserDataRegistry<Self>) {
        CLASS.bind_methods(registry);
    }
}

impl FromLua for LuaOperation {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        TagOperation::read(lua, value).map(Self).map_err(|fault| fault.raise(lua))
    }
}

pub(crate) const FIELDS: &[(&str, &str)] = &[
    ("tag", Tag::TYPE),
    ("arithmetic", "gptags.Arithmetic?"),
    ("value", "gptags.Operand?"),
    ("conditions", "gptags.ConditionLike[]?"),
    ("guard", "gptags.QueryLike?"),
];

impl Param for TagOperation {
    const TYPE: &'static str = "gptags.OperationLike";

    fn read(lua: &Lua, value: Value) -> Outcome<Self> {
        match value {
            Value::String(text) => match text.to_string_lossy().parse::<Self>()? {
                operation if operation.scope == Scope::OWN => Ok(operation),
                _ => Err("an operation changes only its own collection; for a scope, use gptags.action".into()),
            },
            Value::Table(table) => from_fields(lua, &table),
            other => {
                let wanted = "an operation, its text or a table of its fields";
                Ok(userdata::<LuaOperation>(&other).ok_or_else(|| Fault::expected(wanted, &other))?.0)
            }
        }
    }
}

fn from_fields(lua: &Lua, table: &Table) -> Outcome<TagOperation> {
    let fields = Fields::new(lua, table, FIELDS)?;
    let tag = fields.required("tag")?;
    let mut operation = TagOperation::new(tag);
    operation.value = match (fields.optional("arithmetic")?, fields.optional("value")?) {
        (None, None) => value::one(tag)?,
        (None, Some(value)) => value::operand(lua, tag, Arithmetic::Set, value)?,
        (Some(arithmetic), _) => {
            operation.arithmetic = arithmetic;
            value::operand(lua, tag, arithmetic, fields.required("value")?)?
        }
    };
    operation.conditions = fields.optional("conditions")?.unwrap_or_default();
    operation.guard = fields.optional("guard")?.unwrap_or_default();
    Ok(operation)
}

pub(crate) static CLASS: Class = Class {
    name: "gptags.Operation",
    doc: "Arithmetic on one tag's value, done only if its conditions and its guard hold.",
    groups: &[functions! { lua;
        /// Whether the conditions and the guard hold.
        fn should_apply(this: TagOperation, collection: LuaCollection) -> "boolean" {
            collection.look(|tags| this.should_apply(tags))?
        }
        /// Does the arithmetic if it should, and says whether it should.
        fn apply(this: TagOperation, collection: LuaCollection) -> "boolean" {
            collection.edit(lua, |tags| this.apply(tags))?
        }
        fn __tostring(this: TagOperation) { this.to_string() }
        fn __eq(left: Value, right: Value) { userdata::<LuaOperation>(&left) == userdata(&right) }
    }],
};
