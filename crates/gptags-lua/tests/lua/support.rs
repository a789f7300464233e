//! A Lua with a known registry.

use gptags::{Vocabulary, registry};
use gptags_lua::Module;
use gptags_lua::mlua::{Error, Lua};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// The types that the demo's tags lack.
const TYPES: &[u8] = br#"{
    "registered": true,
    "tags": ["Test.Bool", "Test.F64", "Test.I64", "Test.Tag"],
    "types": { "Test.Bool": "bool", "Test.F64": "f64", "Test.I64": "i64", "Test.Tag": "tag" }
}"#;

static DEMO: LazyLock<Vocabulary> = LazyLock::new(registry::snapshot);

/// The registry belongs to the process, so each test has it to itself until it drops this.
pub type Turn = MutexGuard<'static, ()>;

/// Makes these the only tags.
pub fn only(vocabulary: Vocabulary) -> Turn {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    LazyLock::force(&DEMO);
    let sources: Vec<String> = registry::sources().collect();
    registry::update_sources(sources.iter().map(|name| (name.as_str(), None))).unwrap();
    registry::reset();
    registry::set_source("base", vocabulary).unwrap();
    turn
}

/// Makes the demo's the only tags.
pub fn demo() -> Turn {
    only(DEMO.clone())
}

/// A Lua that has `gptags` and the assertions of `scripts/harness.lua`, with the demo's tags and one of each type.
pub fn lua(module: Module) -> (Turn, Lua) {
    let turn = demo();
    registry::set_source("types", Vocabulary::from_gptags(TYPES).unwrap()).unwrap();
    (turn, with_harness(module))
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
