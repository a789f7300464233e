//! The definitions say what is really bound. It is read back from their text, and tried on a running Lua.

use crate::support;
use gptags::{Vocabulary, registry};
use gptags_lua::mlua::{Function, Table};
use gptags_lua::{Module, definitions};

#[derive(Default)]
pub struct Declared {
    pub owner: String,
    pub name: String,
    params: Vec<String>,
    returns: Vec<String>,
}

pub fn declared() -> Vec<Declared> {
    let (mut all, mut next) = (Vec::new(), Declared::default());
    for line in definitions().lines() {
        if let Some(param) = line.strip_prefix("---@param ") {
            next.params.push(param.split_once(' ').unwrap().1.into());
        } else if let Some(ty) = line.strip_prefix("---@return ") {
            next.returns.push(ty.into());
        } else if let Some(function) = line.strip_prefix("function ") {
            let (owner, name) = function.split_once('(').unwrap().0.rsplit_once(['.', ':']).unwrap();
            all.push(Declared { owner: owner.into(), name: name.into(), ..std::mem::take(&mut next) });
        }
    }
    all
}

#[test]
fn what_is_declared_is_bound_and_what_is_bound_is_declared() {
    let (_registry, lua) = support::lua(Module::new().allow_registry_changes(true));
    let list = lua.create_table().unwrap();
    for Declared { owner, name, params, returns } in declared() {
        let item: Table = lua.create_table_from([("owner", owner), ("name", name)]).unwrap();
        item.set("params", params).unwrap();
        item.set("returns", returns).unwrap();
        list.push(item).unwrap();
    }
    let check: Function =
        lua.load(include_str!("scripts/definitions.lua")).set_name("@definitions.lua").into_function().unwrap();
    if let Err(error) = check.call::<()>(list) {
        panic!("{error}");
    }
}

#[test]
fn each_tag_is_listed_once_under_its_type() {
    let (_registry, lua) = support::lua(Module::new());
    registry::register("Mod.end").unwrap();
    let text = definitions();
    for tag in registry::all() {
        assert_eq!(text.matches(&format!("---| \"{tag}\"\n")).count(), 1, "{tag}");
    }
    assert!(text.contains("---@alias gptags.BooleanTagName\n---| \"Test.Bool\"\n\n"));
    assert!(text.contains("---@alias gptags.TagValuedTagName\n---| \"Player.Class\"\n---| \"Test.Tag\"\n\n"));
    assert_eq!(text, definitions());
    lua.load(text).into_function().unwrap();
}

#[test]
fn without_tags_any_string_is_a_name() {
    let _registry = support::only(Vocabulary::default());
    let text = definitions();
    assert!(text.contains("---@alias gptags.TagName string\n"));
    assert!(!text.contains("IntegerTagName"));
}
