//! The public API of `gptags-lua`, for hosts and for scripts. The tests share the registry, so they run one at a time.

use gptags::{TagCollection, TagCondition, query, tag};
use gptags_lua::mlua::{self, FromLua, Function, IntoLua, Lua, Table, UserData};
use gptags_lua::{LuaCollection, LuaCondition, LuaOperation, LuaQuery, LuaTag, Module};
use std::fmt::Debug;

#[test]
fn traits() {
    fn value<T: Clone + Debug + FromLua + IntoLua>() {}
    fn rule<T: Clone + Debug + FromLua + UserData + PartialEq>() {}
    fn key<T: Copy + Eq + std::hash::Hash>() {}
    fn eq<T: Eq>() {}
    fn builder<T: Clone + Debug + Default + Send + Sync>() {}
    value::<LuaCollection>();
    value::<LuaTag>();
    key::<LuaTag>();
    rule::<LuaQuery>();
    eq::<LuaQuery>();
    rule::<LuaCondition>();
    rule::<LuaOperation>();
    builder::<Module>();
}

#[test]
fn the_scripts_side() -> mlua::Result<()> {
    let lua = Lua::new();
    Module::new().allow_registry_changes(true).install(&lua)?;
    lua.load(include_str!("api.lua")).set_name("@api.lua").exec()
}

#[test]
fn a_module_for_a_sandbox() -> mlua::Result<()> {
    let lua = Lua::new();
    let module: Table = Module::default().create(&lua)?;
    assert!(!lua.globals().contains_key("gptags")?);
    assert_eq!(module.get::<Function>("tag")?.call::<LuaTag>("Hex")?, LuaTag(tag!("Hex")));
    assert!(module.get::<Table>("registry")?.get::<Function>("register")?.call::<()>("Pet").is_err());
    Ok(())
}

#[test]
fn loans() -> mlua::Result<()> {
    let lua = Lua::new();
    gptags_lua::install(&lua)?;
    let bite: Function = lua.load("function(it) kept = it; it:add('Hex.Sleep'); return it:is_writable() end").eval()?;
    let mut hero = TagCollection::new();
    assert!(gptags_lua::lend(&lua, &hero, |hero: &LuaCollection| bite.call::<bool>(hero)).is_err());
    assert!(gptags_lua::lend_mut(&lua, &mut hero, |hero: &LuaCollection| bite.call::<bool>(hero))?);
    assert_eq!(gptags_lua::lend(&lua, &hero, |hero| hero.read(TagCollection::len))?, 1);
    assert!(lua.load("kept:len()").exec().is_err());
    Ok(())
}

#[test]
fn values_cross_in_both_directions() -> mlua::Result<()> {
    let lua = Lua::new();
    gptags_lua::install(&lua)?;
    let hero = LuaCollection::new(&lua, TagCollection::new())?;
    lua.globals().set("hero", &hero)?;
    lua.load("hero:subscribe('Hex', function(tag) latest = tag end)").exec()?;
    hero.change(|tags| tags.add(tag!("Hex.Sleep")))?;
    assert_eq!(lua.globals().get::<LuaTag>("latest")?.0, tag!("Hex.Sleep"));
    assert!(lua.globals().get::<LuaCollection>("hero")?.read(|tags| tags.contains(tag!("Hex")))?);

    let sent = (
        LuaTag(tag!("Hex")),
        LuaQuery(query!("Hex")),
        LuaCondition(TagCondition::new(tag!("Hex"))),
        LuaOperation("Hero.Level += 1".parse().unwrap()),
    );
    assert_eq!(sent, lua.load("return ...").call(sent.clone())?);
    assert_eq!(sent, lua.load("return 'Hex', 'Hex', { tag = 'Hex' }, 'Hero.Level += 1'").eval()?);
    Ok(())
}

#[test]
fn definitions() -> mlua::Result<()> {
    let definitions: String = gptags_lua::definitions();
    for name in ["Hex.Sleep", "gptags.Collection", "gptags.TagLike"] {
        assert!(definitions.contains(name), "{name}");
    }
    Lua::new().load(definitions).into_function().map(drop)
}
