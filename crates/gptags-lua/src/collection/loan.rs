//! Lending the host's collection to a script.

use super::{LuaCollection, Place};
use gptags::TagCollection;
use mlua::{AnyUserData, Lua};

/// Lets scripts read a collection until `f` returns. Nothing is copied.
///
/// A script that changes it, or that keeps it and uses it later, gets an error.
pub fn lend<R>(lua: &Lua, tags: &TagCollection, f: impl FnOnce(&LuaCollection) -> mlua::Result<R>) -> mlua::Result<R> {
    lua.scope(|scope| f(&Loan::new(lua, scope.create_any_userdata_ref(tags)?, false)?.0))
}

/// Lets scripts read and change a collection until `f` returns. Nothing is copied.
///
/// Its Rust subscribers hear each change as it is made. Changes stay, even if the script fails afterwards. The
/// scripts' own subscriptions end with the loan, and a script that keeps it and uses it later gets an error.
pub fn lend_mut<R>(
    lua: &Lua,
    tags: &mut TagCollection,
    f: impl FnOnce(&LuaCollection) -> mlua::Result<R>,
) -> mlua::Result<R> {
    lua.scope(|scope| f(&Loan::new(lua, scope.create_any_userdata_ref_mut(tags)?, true)?.0))
}

/// Ends the loan when it is dropped, so after a panic too.
struct Loan(LuaCollection);

impl Loan {
    fn new(lua: &Lua, reference: AnyUserData, writable: bool) -> mlua::Result<Self> {
        LuaCollection::at(lua, Place::Lent { reference, writable }).map(Self)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.0.end_loan();
    }
}
