//! The scopes of a rule in Lua: a table such as `{ target = enemy }`.

use crate::LuaCollection;
use crate::fault::{Fault, Outcome};
use crate::param::Param;
use gptags::{Scope, Scopes};
use mlua::{Lua, Value};

/// The collections that a rule reads besides its own, sorted by scope, since a table's order is not fixed.
pub(crate) struct Others(pub Vec<(Scope, LuaCollection)>);

impl Param for Others {
    const TYPE: &'static str = "gptags.Scopes?";

    fn read(lua: &Lua, value: Value) -> Outcome<Self> {
        read(lua, value).map(Self)
    }
}

/// Reads a table from the names of scopes to `T`, or nil.
pub(crate) fn read<T: Param>(lua: &Lua, value: Value) -> Outcome<Vec<(Scope, T)>> {
    let table = match value {
        Value::Nil => return Ok(Vec::new()),
        Value::Table(table) => table,
        other => return Err(Fault::expected("a table of scopes, such as { target = enemy }", &other)),
    };
    let mut others = Vec::new();
    for pair in table.pairs::<Value, Value>() {
        let (name, other) = pair?;
        let name = name.as_string().ok_or_else(|| Fault::expected("the name of a scope as a key", &name))?;
        let scope: Scope = name.to_string_lossy().parse()?;
        others.push((scope, T::read(lua, other).map_err(|fault| fault.within(format_args!("scope `{scope}`")))?));
    }
    others.sort_by_key(|(scope, _)| scope.name());
    Ok(others)
}

impl Others {
    /// Calls `f` while `own` and all the others are borrowed.
    pub(crate) fn look<R>(&self, own: &LuaCollection, f: impl FnOnce(&Scopes<'_>) -> R) -> Outcome<R> {
        own.look(|tags| look_at_each(Scopes::new(tags), &self.0, f))?
    }
}

fn look_at_each<R>(
    scopes: Scopes<'_>,
    others: &[(Scope, LuaCollection)],
    f: impl FnOnce(&Scopes<'_>) -> R,
) -> Outcome<R> {
    match others {
        [] => Ok(f(&scopes)),
        [(scope, collection), rest @ ..] => collection.look(|tags| look_at_each(scopes.with(*scope, tags), rest, f))?,
    }
}
