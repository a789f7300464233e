//! A Lua with a known registry.

use gptags::Vocabulary;
use gptags::registry::{self, Isolated};
use gptags_lua::Module;
use gptags_lua::mlua::{Error, Lua};

/// The types that the demo's tags lack.
const TYPES: &[u8] = br#"{
    "registered": true,
    "tags": ["Test.Bool", "Test.F64", "Test.I64", "Test.Tag"],
    "types": { "Test.Bool": "bool", "Test.F64": "f64", "Test.I64": "i64", "Test.Tag": "tag" }
}"#;

/// Gives the test a registry of its own, with these tags alone.
pub fn only(vocabulary: Vocabulary) -> Isolated {
    let isolated = registry::isolated();
    let sources: Vec<String> = registry::sources().collect();
    registry::update_sources(sources.iter().map(|name| (name.as_str(), None))).unwrap();
    registry::set_source("base", vocabulary).unwrap();
    isolated
}

/// Gives the test a registry of its own, with the demo's tags.
pub fn demo() -> Isolated {
    only(registry::snapshot())
}

/// A Lua that has `gptags` and the assertions of `scripts/harness.lua`, with the demo's tags and one of each type.
pub fn lua(module: Module) -> (Isolated, Lua) {
    let isolated = demo();
    registry::set_source("types", Vocabulary::from_gptags(TYPES).unwrap()).unwrap();
    (isolated, with_harness(module))
}

pub fn with_harness(module: Module) -> Lua {
    let lua = Lua::new();
    module.install(&lua).unwrap();
    run(&lua, "harness.lua", include_str!("scripts/harness.lua"));
    lua
}

#[track_caller]
pub fn run(lua: &Lua, file: &str, script: &str) {
    if let Err(error) = lua.load(script).set_name(format!("@{file}")).exec() {
        panic!("{error}");
    }
}

#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(result: Result<T, Error>, part: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(part), "{part:?} is not in:\n{message}");
}
