//! A quest that is scripted in Lua, in `quest.lua`. The game knows nothing of its rules.
//!
//! The hero's tags live in Lua, so the script can subscribe to them. The world's stay in Rust, and are lent.

use gptags::{Arithmetic, TagCollection, key, query, tag};
use gptags_lua::mlua::{Function, Lua, ObjectLike, Result, Table};
use gptags_lua::{LuaCollection, lend, lend_mut};
use std::sync::mpsc::{self, Sender};

fn main() -> Result<()> {
    let (story, lines) = mpsc::channel();
    let outcome = play(story);
    lines.try_iter().for_each(|line| println!("{line}"));
    outcome
}

/// Plays the quest to its end, and tells `story` what happens.
pub fn play(story: Sender<String>) -> Result<()> {
    let tell = move |line: String| story.send(line).expect("the story's reader outlives the game");

    let lua = Lua::new();
    gptags_lua::install(&lua)?;
    let say = tell.clone();
    let say: Function = lua.create_function(move |_, line: String| {
        say(line);
        Ok(())
    })?;
    let quest: Table = lua.load(include_str!("quest.lua")).set_name("@quest.lua").call(say)?;

    let mut world = TagCollection::new();
    let herald = tell.clone();
    world.subscribe(tag!("World.Reputation"), move |change| herald(format!("[game] Reputation is {}.", change.new)));

    let mut hero = TagCollection::new();
    hero.set(key!("Player.Class"), tag!("Classes.Melee.Knight"));
    hero.set(key!("Stat.Health"), 20.0);
    hero.add(tag!("Stat.Level"));
    let hero = LuaCollection::new(&lua, hero)?;

    let talk = |world: &mut TagCollection| {
        lend_mut(&lua, world, |world| quest.call_function::<()>("talk", (&hero, world)))?;
        tell(format!("[journal] {}", lend(&lua, world, |world| quest.call_function::<String>("journal", world))?));
        Ok::<(), gptags_lua::mlua::Error>(())
    };

    talk(&mut world)?;
    tell("[game] The knight trains.".into());
    hero.change(|hero| hero.apply(tag!("Stat.Level"), Arithmetic::Add, 2))?;
    talk(&mut world)?;

    tell("[game] An adder bites.".into());
    hero.change(|hero| hero.apply(tag!("Effects.Debuff.Poison"), Arithmetic::Add, 3))?;
    talk(&mut world)?;
    while hero.read(|hero| query!("Effects.Debuff.Poison").matches(hero))? {
        hero.change(|hero| {
            hero.update(key!("Stat.Health"), Arithmetic::Sub, 2.5);
            hero.apply(tag!("Effects.Debuff.Poison"), Arithmetic::Sub, 1);
        })?;
    }
    talk(&mut world)?;

    tell(format!("[game] The hero ends with {:?}.", hero.read(TagCollection::clone)?));
    Ok(())
}
