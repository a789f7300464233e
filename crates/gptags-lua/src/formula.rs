//! A formula in Lua.

use crate::LuaCollection;
use crate::binding::{Class, functions};
use crate::fault::{Fault, Outcome};
use crate::param::{Param, userdata};
use crate::scopes::Others;
use crate::tag::tag_list;
use gptags::TagFormula;
use mlua::{FromLua, Lua, UserData, UserDataRegistry, Value};

/// A [`TagFormula`] as an argument or a result of a Lua function. From Lua it also takes text or a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LuaFormula(pub TagFormula);

impl UserData for LuaFormula {
    fn register(registry: &mut UserDataRegistry<Self>) {
        CLASS.bind_methods(registry);
    }
}

impl FromLua for LuaFormula {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        TagFormula::read(lua, value).map(Self).map_err(|fault| fault.raise(lua))
    }
}

impl Param for TagFormula {
    const TYPE: &'static str = "gptags.FormulaLike";

    fn read(_: &Lua, value: Value) -> Outcome<Self> {
        match value {
            Value::String(text) => Ok(text.to_string_lossy().parse()?),
            Value::Integer(whole) => Ok(whole.to_string().parse()?),
            Value::Number(decimal) if decimal.is_finite() => Ok(format!("{decimal:?}").parse()?),
            other => {
                let wanted = "a formula, its text or a finite number";
                Ok(userdata::<LuaFormula>(&other).ok_or_else(|| Fault::expected(wanted, &other))?.0)
            }
        }
    }
}

pub(crate) static CLASS: Class = Class {
    name: "gptags.Formula",
    doc: "A number that is worked out from collections.",
    groups: &[functions! { lua;
        /// Its value for a collection and its scopes. A division by zero gives NaN.
        fn eval(this: TagFormula, collection: LuaCollection, scopes: Others) -> "number" {
            scopes.look(&collection, |scopes| this.eval_in(scopes))?
        }
        /// Each step of the calculation.
        fn explain(this: TagFormula, collection: LuaCollection, scopes: Others) -> "string" {
            scopes.look(&collection, |scopes| this.explain_in(scopes).to_string())?
        }
        /// Every tag that it names, from left to right.
        fn tags(this: TagFormula) -> "gptags.Tag[]" { tag_list(lua, this.tags())? }
        fn __tostring(this: TagFormula) { this.to_string() }
        fn __eq(left: Value, right: Value) { userdata::<LuaFormula>(&left) == userdata(&right) }
    }],
};
