//! The manual's Lua examples run, and its tables name what is bound.

use crate::support;
use gptags_lua::Module;

const MANUAL: &str = include_str!("../../../../docs/lua.md");

#[test]
fn each_lua_example_runs() {
    let examples: Vec<&str> = MANUAL.split("```").filter_map(|block| block.strip_prefix("lua")).collect();
    assert!(examples.len() >= 5);
    for example in examples {
        let _registry = support::demo();
        let lua = gptags_lua::mlua::Lua::new();
        Module::new().allow_registry_changes(example.contains("gptags.registry.register")).install(&lua).unwrap();
        support::run(&lua, "lua.md", example);
    }
}

#[test]
fn it_names_every_function() {
    let _registry = support::demo();
    for function in crate::definitions::declared() {
        let name = function.name.trim_end_matches("_exact");
        let forms = [format!("`{name}`"), format!("`{name}("), format!(".{name}("), format!(":{name}(")];
        assert!(forms.iter().any(|form| MANUAL.contains(form)), "the manual lacks {}'s {name}", function.owner);
    }
}
