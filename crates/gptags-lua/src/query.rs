//! A query in Lua.

use crate::LuaCollection;
use crate::binding::{Class, functions};
use crate::fault::{Fault, Outcome};
use crate::param::{Param, list, userdata};
use crate::scopes::Others;
use crate::tag::tag_list;
use gptags::{TagCondition, TagQuery};
use mlua::{FromLua, Lua, Table, UserData, UserDataRegistry, Value};

/// A [`TagQuery`] as an argument or a result of a Lua function. From Lua it also takes text or a list of conditions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LuaQuery(pub TagQuery);

impl UserData for LuaQuery {
    fn register(registry: &mut UserDataRegistry<Self>) {
        CLASS.bind_methods(registry);
    }
}

impl FromLua for LuaQuery {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        TagQuery::read(lua, value).map(Self).map_err(|fault| fault.raise(lua))
    }
}

impl Param for TagQuery {
    const TYPE: &'static str = "gptags.QueryLike";

    fn read(lua: &Lua, value: Value) -> Outcome<Self> {
        match value {
            Value::String(text) => Ok(text.to_string_lossy().parse()?),
            Value::Table(_) => Ok(Self::from_conditions(&Vec::<TagCondition>::read(lua, value)?)),
            other => {
                let wanted = "a query, its text or a list of conditions";
                Ok(userdata::<LuaQuery>(&other).ok_or_else(|| Fault::expected(wanted, &other))?.0)
            }
        }
    }
}

/// A list that is read item by item, since LuaJIT lets Rust hold only some thousands of values at once.
struct Collections(Value);

impl Param for Collections {
    const TYPE: &'static str = "gptags.Collection[]";

    fn read(_: &Lua, value: Value) -> Outcome<Self> {
        Ok(Self(value))
    }
}

fn filter(lua: &Lua, query: &TagQuery, collections: &Collections) -> Outcome<Table> {
    let kept = lua.create_table()?;
    list(&collections.0, "collections", |item| {
        let collection = <LuaCollection as Param>::read(lua, item)?;
        if collection.look(|tags| query.matches(tags))? {
            kept.raw_push(collection)?;
        }
        Ok(())
    })?;
    Ok(kept)
}

pub(crate) static CLASS: Class = Class {
    name: "gptags.Query",
    doc: "A yes-or-no question about a collection.",
    groups: &[functions! { lua;
        /// The answer for a collection and its scopes.
        fn matches(this: TagQuery, collection: LuaCollection, scopes: Others) -> "boolean" {
            scopes.look(&collection, |scopes| this.matches_in(scopes))?
        }
        /// Which parts pass and which fail, and what the values are.
        fn explain(this: TagQuery, collection: LuaCollection, scopes: Others) -> "string" {
            scopes.look(&collection, |scopes| this.explain_in(scopes).to_string())?
        }
        /// The collections of a list that match, in their order.
        fn filter(this: TagQuery, collections: Collections) -> "gptags.Collection[]" {
            filter(lua, &this, &collections)?
        }
        /// Every tag that it names, from left to right.
        fn tags(this: TagQuery) -> "gptags.Tag[]" { tag_list(lua, this.tags())? }
        fn __tostring(this: TagQuery) { this.to_string() }
        fn __eq(left: Value, right: Value) { userdata::<LuaQuery>(&left) == userdata(&right) }
    }],
};
