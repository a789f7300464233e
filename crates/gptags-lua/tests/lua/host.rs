//! The host's side: loans, shared collections, conversions and permissions.

use crate::support::{self, assert_fails};
use gptags::{Tag, TagCollection, TagCondition, key, query, registry, tag};
use gptags_lua::mlua::{Function, Lua, LuaOptions, StdLib, Value};
use gptags_lua::{LuaCollection, LuaCondition, LuaOperation, LuaQuery, LuaTag, Module, lend, lend_mut};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};

fn script(lua: &Lua, body: &str) -> Function {
    lua.load(format!("local c, other = ...; {body}")).set_name("@host.lua").into_function().unwrap()
}

#[test]
fn rust_subscribers_hear_a_scripts_changes_as_they_are_made() {
    let (_registry, lua) = support::lua(Module::new());
    let (sender, heard) = mpsc::channel();
    let mut hero = TagCollection::new();
    hero.subscribe_all(move |change| sender.send((change.tag, change.old, change.new)).unwrap());
    let change = script(&lua, "c:set('Stat.Level', 4); c:remove('Stat.Level'); c:add('Quest.Done'); error('late')");
    assert_fails(lend_mut(&lua, &mut hero, |hero| change.call::<()>(hero)), "late");
    assert_eq!(hero, TagCollection::from([tag!("Quest.Done")]));
    hero.clear();
    let (level, done) = (tag!("Stat.Level"), tag!("Quest.Done"));
    assert_eq!(Vec::from_iter(heard.try_iter()), [(level, 0, 4), (level, 4, 0), (done, 0, 1), (done, 1, 0)]);
}

#[test]
fn a_read_only_loan_refuses_every_change() {
    let (_registry, lua) = support::lua(Module::new());
    let hero = TagCollection::from([tag!("Quest.Done")]);
    for change in [
        "c:add('Quest.Started')",
        "c:set('Stat.Level', 1)",
        "c:apply('Stat.Level', 'Add', 1)",
        "c:run('Stat.Level += 1')",
        "gptags.operation('Stat.Level += 1 if false'):apply(c)",
        "c:remove('Quest.Done')",
        "c:remove_matching('Quest')",
        "c:remove_all(c)",
        "c:clear()",
        "c:merge(c, 'Add')",
        "c:assign({})",
        "c:refresh()",
        "c:follow_redirects()",
        "c:subscribe_all(print)",
    ] {
        assert_fails(lend(&lua, &hero, |hero| script(&lua, change).call::<()>(hero)), "lent this collection read-only");
    }
    let read = script(&lua, "local own = c:clone(); own:clear(); return c:contains('Quest') and not c:is_writable()");
    assert!(lend(&lua, &hero, |hero| read.call::<bool>(hero)).unwrap());
}

#[test]
fn a_loan_that_is_kept_gives_a_clean_error() {
    let (_registry, lua) = support::lua(Module::new());
    let mut hero = TagCollection::from([tag!("Quest.Done")]);
    let keep = script(&lua, "kept, copy, add, next_entry = c, c:clone(), c.add, c:iter(); return c");
    let handle: LuaCollection = lend_mut(&lua, &mut hero, |hero| keep.call(hero)).unwrap();
    for late in ["local n = #kept", "add(kept, 'Quest')", "copy:merge(kept, 'Add')", "kept:subscribe_all(print)"] {
        let result = script(&lua, late).call::<()>(());
        assert_fails(result.clone(), "host.lua:1: ");
        assert_fails(result, "for one call, which has ended; keep a `clone`");
    }
    assert_fails(handle.read(|_| ()), "which has ended");
    let rest = "assert(copy:contains('Quest') and next_entry() and tostring(kept) and not kept:is_writable())";
    script(&lua, rest).call::<()>(()).unwrap();
}

#[test]
fn a_scripts_subscription_ends_with_the_loan() {
    let (_registry, lua) = support::lua(Module::new());
    let mut hero = TagCollection::new();
    let listen = script(&lua, "calls = 0; kept = c; c:subscribe_all(function() calls = calls + 1 end); c:add('Quest')");
    lend_mut(&lua, &mut hero, |hero| {
        listen.call::<()>(hero)?;
        hero.change(TagCollection::clear)
    })
    .unwrap();
    hero.add(tag!("Stat.Level"));
    lend_mut(&lua, &mut hero, |hero| script(&lua, "c:clear()").call::<()>(hero)).unwrap();
    assert_eq!(lua.globals().get::<u32>("calls").unwrap(), 2);
}

#[test]
fn loans_nest_and_a_coroutine_cannot_outlive_one() {
    let (_registry, lua) = support::lua(Module::new());
    let (mut hero, aura) = (TagCollection::new(), TagCollection::from([tag!("Effects.Buff.Speed")]));
    let start = "go = coroutine.wrap(function() c:merge(other, 'Add'); coroutine.yield(); c:clear() end); go()";
    lend_mut(&lua, &mut hero, |hero| lend(&lua, &aura, |aura| script(&lua, start).call::<()>((hero, aura)))).unwrap();
    assert_fails(lua.load("go()").exec(), "which has ended");
    assert_eq!(hero, aura);
}

#[test]
fn a_panic_ends_the_loan_and_leaves_callbacks_working() {
    let (_registry, lua) = support::lua(Module::new());
    let mut hero = TagCollection::new();
    let boom = lua.create_function(|_, ()| -> Result<(), _> { panic!("in the host") }).unwrap();
    let change = script(&lua, "kept = c; c:subscribe_all(function() other() end); c:add('Quest')");
    // More panics than callbacks may nest.
    for _ in 0..40 {
        hero.clear();
        let lent = AssertUnwindSafe(|| lend_mut(&lua, &mut hero, |hero| change.call::<()>((hero, &boom))));
        assert!(catch_unwind(lent).is_err());
        assert!(hero.contains(tag!("Quest")));
    }
    assert_fails(lua.load("kept:clear()").exec(), "which has ended");
}

#[test]
fn the_hosts_change_runs_the_scripts_callbacks() {
    let (_registry, lua) = support::lua(Module::new());
    let hero = LuaCollection::new(&lua, TagCollection::new()).unwrap();
    let listen = "c:subscribe('Stat.Health', function(_, _, new) assert(new > 1, 'low'); c:add('Quest.Done') end)";
    script(&lua, listen).call::<()>(&hero).unwrap();
    assert_fails(hero.change(|tags| tags.set(key!("Stat.Health"), 0.5)), "low");
    assert_eq!(hero.read(|tags| tags.get(key!("Stat.Health"))).unwrap(), 0.5);
    hero.change(|tags| tags.set(key!("Stat.Health"), 1.5)).unwrap();
    assert!(hero.read(|tags| tags.contains(tag!("Quest.Done"))).unwrap());
}

#[test]
fn a_script_that_runs_while_the_host_holds_the_collection_gets_an_error() {
    let (_registry, lua) = support::lua(Module::new());
    let hero = LuaCollection::new(&lua, TagCollection::new()).unwrap();
    assert_fails(hero.change(|_| script(&lua, "c:len()").call::<()>(&hero)).unwrap(), "in the middle of using");
    assert_fails(hero.read(|_| script(&lua, "c:clear()").call::<()>(&hero)).unwrap(), "in the middle of using");
    drop(lua);
    assert_fails(hero.read(|_| ()), "Lua has been dropped");
}

#[test]
fn a_callback_that_holds_its_collection_does_not_keep_it_alive() {
    let (_registry, lua) = support::lua(Module::new());
    let witness = Arc::new(());
    let (mut tags, held) = (TagCollection::new(), witness.clone());
    tags.subscribe_all(move |_| drop(held.clone()));
    // Luau cannot collect such a cycle, so there the subscription has to end first.
    let source = "local id = c:subscribe_all(function() return c end); c:add('Quest')
        if is_luau then c:unsubscribe(id) end";
    script(&lua, source).call::<()>(LuaCollection::new(&lua, tags).unwrap()).unwrap();
    assert_eq!(Arc::strong_count(&witness), 2);
    (0..3).for_each(|_| lua.gc_collect().unwrap());
    assert_eq!(Arc::strong_count(&witness), 1);
}

#[test]
fn the_hosts_functions_take_and_give_tags_and_rules() {
    let (_registry, lua) = support::lua(Module::new());
    let parent = lua.create_function(|_, LuaTag(tag)| Ok(LuaTag(tag.parent().unwrap_or(Tag::NONE)))).unwrap();
    let check = "same(c('Quest.Done'), gptags.tag('Quest')); same(c(gptags.tag('Quest')), nil)
        fails('did you mean `Quest.Done`', function() c('Quest.Dnoe') end)";
    script(&lua, check).call::<()>(parent).unwrap();

    let rules = "return 'Quest.Done', { tag = 'Quest' }, gptags.operation('Stat.Level += 2')";
    let (LuaQuery(query), LuaCondition(condition), LuaOperation(operation)) = script(&lua, rules).call(()).unwrap();
    assert_eq!((query, condition), (query!("Quest.Done"), TagCondition::new(tag!("Quest"))));
    let run = script(&lua, "local own = gptags.collection(); c:apply(own); return other:matches(own)");
    assert!(run.call::<bool>((LuaOperation(operation), LuaQuery(query!("Stat.Level == 2")))).unwrap());
}

#[test]
fn only_a_table_that_was_allowed_changes_the_registry() {
    let (_registry, lua) = support::lua(Module::new());
    let trusted = Module::new().allow_registry_changes(true).create(&lua).unwrap();
    let before = registry::generation();
    for change in ["register('A')", "unregister('Quest')", "reset()", "set_source('a', '{}')", "remove_source('base')"]
    {
        assert_fails(lua.load(format!("gptags.registry.{change}")).exec(), "scripts may not change the registry");
    }
    assert_eq!(registry::generation(), before);
    script(&lua, "c.registry.register('Pet'); same(c.tag('Pet'), gptags.tag('Pet'))").call::<()>(trusted).unwrap();
}

#[test]
fn it_needs_none_of_luas_libraries() {
    let _registry = support::demo();
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::new()).unwrap();
    gptags_lua::install(&lua).unwrap();
    assert!(lua.load("return gptags.collection({ 'Quest.Done' }):contains('Quest')").eval::<bool>().unwrap());
}

#[test]
fn lists_may_be_longer_than_the_values_that_rust_can_hold() {
    let (_registry, lua) = support::lua(Module::new());
    registry::register(&(0..9000).map(|nth| format!("Many.T{nth}\n")).collect::<String>()).unwrap();
    let many = "local all, calls = gptags.collection(), 0
        all:subscribe('Many', function() calls = calls + 1; all:apply('Stat.Level', 'Add', 1) end)
        all:subscribe('Many', function() all:apply('Stat.Level', 'Add', 1) end)
        all:subscribe('Stat', function() calls = calls + 1 end)
        all:assign(gptags.tag('Many'):children())
        same(calls, 27000)
        local list = {}
        for nth = 1, 9000 do list[nth] = all end
        same(#gptags.query('Stat'):filter(list), 9000)";
    script(&lua, many).call::<Value>(()).unwrap();
}

#[cfg(feature = "send")]
#[test]
fn threads_share_a_lua_and_a_collection() {
    use gptags::Arithmetic;

    let (registry, lua) = support::lua(Module::new());
    let shared = registry.handle();
    let hero = LuaCollection::new(&lua, TagCollection::new()).unwrap();
    let listen = "c:subscribe('Stat.Level', function() c:apply('World.Reputation', 'Add', 1) end)";
    script(&lua, listen).call::<()>(&hero).unwrap();
    std::thread::scope(|threads| {
        for _ in 0..4 {
            threads.spawn(|| {
                let _registry = shared.enter();
                let (mut own, copy) = (TagCollection::new(), script(&lua, "c:assign(other)"));
                for _ in 0..200 {
                    hero.change(|tags| tags.apply(tag!("Stat.Level"), Arithmetic::Add, 1)).unwrap();
                    lend_mut(&lua, &mut own, |own| copy.call::<()>((own, &hero))).unwrap();
                    assert_eq!(own.value(tag!("Stat.Level")), own.value(tag!("World.Reputation")));
                }
            });
        }
    });
    assert_eq!(hero.read(|tags| tags.value(tag!("World.Reputation"))).unwrap(), 800);
}
