//! An action in Lua.

use crate::LuaCollection;
use crate::binding::{Class, functions};
use crate::collection::change_table;
use crate::fault::{Fault, Outcome};
use crate::param::{Param, list, userdata};
use crate::scopes::Others;
use crate::tag::tag_list;
use gptags::{ActionPlan, Scope, TagAction};
use mlua::{FromLua, Lua, Table, UserData, UserDataRegistry, Value};

/// A [`TagAction`] as an argument or a result of a Lua function. From Lua it also takes text or a list of texts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LuaAction(pub TagAction);

impl UserData for LuaAction {
    fn register(registry: &mut UserDataRegistry<Self>) {
        CLASS.bind_methods(registry);
    }
}

impl FromLua for LuaAction {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        TagAction::read(lua, value).map(Self).map_err(|fault| fault.raise(lua))
    }
}

impl Param for TagAction {
    const TYPE: &'static str = "gptags.ActionLike";

    fn read(lua: &Lua, value: Value) -> Outcome<Self> {
        match value {
            Value::String(text) => Ok(text.to_string_lossy().parse()?),
            Value::Table(_) => {
                let parts = list(&value, "statements", |item| Ok(String::read(lua, item)?.parse::<Self>()?))?;
                Ok(parts.into_iter().collect())
            }
            other => {
                let wanted = "an action, its text or a list of its statements";
                Ok(userdata::<LuaAction>(&other).ok_or_else(|| Fault::expected(wanted, &other))?.0)
            }
        }
    }
}

/// The plan, or the words of the refusal.
fn plan(action: &TagAction, own: &LuaCollection, others: &Others) -> Outcome<Result<ActionPlan, String>> {
    others.look(own, |scopes| action.plan(scopes).map_err(|refusal| refusal.to_string()))
}

fn change_list(lua: &Lua, plan: &ActionPlan) -> Outcome<Table> {
    let list = lua.create_table()?;
    for (scope, change) in plan.changes() {
        let item = change_table(lua, change)?;
        item.raw_set("scope", scope.name())?;
        list.raw_push(item)?;
    }
    Ok(list)
}

fn apply(lua: &Lua, plan: &ActionPlan, own: LuaCollection, Others(others): Others) -> Outcome<()> {
    let mut written = Vec::from_iter([(Scope::OWN, own)].into_iter().chain(others));
    written.retain(|(scope, _)| plan.changes_in(*scope).next().is_some());
    LuaCollection::edit_together(lua, &written, |scope, tags| plan.apply_to(*scope, tags))
}

pub(crate) static CLASS: Class = Class {
    name: "gptags.Action",
    doc: "Statements that all happen, or none of them.",
    groups: &[functions! { lua;
        /// Makes all of its changes and gives true, or makes none and gives false and the reason.
        fn apply(this: TagAction, collection: LuaCollection, scopes: Others) -> "boolean; string?" {
            match plan(&this, &collection, &scopes)? {
                Ok(plan) => apply(lua, &plan, collection, scopes).map(|()| (true, None))?,
                Err(reason) => (false, Some(reason)),
            }
        }
        /// The changes that `apply` would make, or nil and the reason why it would refuse. It changes nothing.
        fn plan(this: TagAction, collection: LuaCollection, scopes: Others) -> "gptags.Change[]?; string?" {
            match plan(&this, &collection, &scopes)? {
                Ok(plan) => (Some(change_list(lua, &plan)?), None),
                Err(reason) => (None, Some(reason)),
            }
        }
        /// What each statement would do, up to one that refuses. It changes nothing.
        fn explain(this: TagAction, collection: LuaCollection, scopes: Others) -> "string" {
            scopes.look(&collection, |scopes| this.explain_in(scopes).to_string())?
        }
        /// Every tag that it names, from left to right.
        fn tags(this: TagAction) -> "gptags.Tag[]" { tag_list(lua, this.tags())? }
        fn __tostring(this: TagAction) { this.to_string() }
        fn __eq(left: Value, right: Value) { userdata::<LuaAction>(&left) == userdata(&right) }
    }],
};
