//! Runs the tests that are written in Lua.

use crate::support;
use gptags_lua::Module;

macro_rules! scripts {
    ($($name:ident: $may_change:literal,)*) => {$(
        #[test]
        fn $name() {
            let (_registry, lua) = support::lua(Module::new().allow_registry_changes($may_change));
            let script = include_str!(concat!("scripts/", stringify!($name), ".lua"));
            support::run(&lua, concat!(stringify!($name), ".lua"), script);
        }
    )*};
}

scripts! {
    callbacks: false,
    collections: false,
    mistakes: false,
    registry: true,
    rules: false,
    tags: false,
    values: false,
}
