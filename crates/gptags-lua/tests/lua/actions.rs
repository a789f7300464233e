//! Actions on the host's collections.

use crate::support;
use gptags::collection;
use gptags_lua::mlua::Function;
use gptags_lua::{Module, lend, lend_mut};

#[test]
fn an_action_that_cannot_write_to_one_collection_changes_none() {
    let (_registry, lua) = support::lua(Module::new());
    let script = "function(text, own, other) return gptags.action(text):apply(own, { target = other }) end";
    let apply: Function = lua.load(script).eval().unwrap();
    let (mut witch, knight) = (collection! { "Stat.Mana": 30 }, collection! { "Stat.Level": 2 });
    let mut run = |text| lend_mut(&lua, &mut witch, |own| lend(&lua, &knight, |other| apply.call((text, own, other))));

    support::assert_fails::<bool>(run("Stat.Mana -= 20; add target:Quest"), "read-only");
    assert!(run("Stat.Mana -= target:Stat.Level").unwrap());
    assert_eq!(witch, collection! { "Stat.Mana": 28 });
}

#[cfg(feature = "meta")]
#[test]
fn tags_have_their_comments_and_metadata() {
    let (_registry, lua) = support::lua(Module::new().allow_registry_changes(true));
    let script = r#"
        gptags.registry.set_source("owl", '{"registered": true, "tags": ["Owl"], "meta": {"Owl": {"icon": "owl.png"}}}')
        same({ gptags.tag("Owl"):meta("icon"), gptags.tag("Owl"):meta("label") }, { "owl.png" })
        same(gptags.tag("Stat.Power"):comment(), "What attacks and spells scale with.")
    "#;
    support::run(&lua, "notes.lua", script);
}
