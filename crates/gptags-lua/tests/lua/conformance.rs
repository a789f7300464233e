//! Heathen's recorded answers, asked for in Lua. `scripts/conformance.lua` has the checks.

use crate::support;
use gptags::Vocabulary;
use gptags_lua::Module;
use gptags_lua::mlua::{IntoLua, Lua, ObjectLike, Table, Value};
use serde_json::Value as Json;
use std::path::Path;

fn to_lua(lua: &Lua, json: &Json) -> Value {
    match json {
        Json::Bool(truth) => Ok(Value::Boolean(*truth)),
        Json::String(text) => text.as_str().into_lua(lua),
        Json::Array(items) => lua.create_sequence_from(items.iter().map(|item| to_lua(lua, item))).map(Value::Table),
        Json::Object(fields) => {
            lua.create_table_from(fields.iter().map(|(key, item)| (key.as_str(), to_lua(lua, item)))).map(Value::Table)
        }
        other => panic!("the vectors have no {other}"),
    }
    .unwrap()
}

fn check(kind: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance");
    let vocabulary = std::fs::read(folder.join("vocabulary.gptags")).unwrap();
    let _registry = support::only(Vocabulary::from_gptags(&vocabulary).unwrap());
    let lua = support::with_harness(Module::new());
    let checks: Table = lua.load(include_str!("scripts/conformance.lua")).set_name("@conformance.lua").eval().unwrap();
    let cases = std::fs::read_to_string(folder.join(format!("{kind}.jsonl"))).unwrap();
    assert!(cases.lines().count() > 50);
    for case in cases.lines() {
        if let Err(error) = checks.call_function::<()>(kind, to_lua(&lua, &serde_json::from_str(case).unwrap())) {
            panic!("{case}\n{error}");
        }
    }
}

macro_rules! vectors {
    ($($kind:ident)*) => {$(
        #[test]
        fn $kind() {
            check(stringify!($kind));
        }
    )*};
}

vectors!(arithmetic collections conditions hierarchy names operations);
