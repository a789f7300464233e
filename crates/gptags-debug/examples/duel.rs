//! A game to debug: run `cargo gptags edit` in this repository, then this example, and open the Game view.
//!
//! `--record FILE` records it, `--frames N` ends it, and `--crowd N` adds so many rats, of which a tenth change in each frame.
//! It loads a `mod.gptags` as soon as the current folder has one.

use gptags::{Arithmetic, TagCollection, Vocabulary, action, collection, key, registry, scope, tag};
use gptags_debug::Debugger;
use gptags_effects::{EffectSet, library};
use std::time::{Duration, Instant, SystemTime};

const FRAME: Duration = Duration::from_micros(16_667);

fn option(name: &str) -> Option<String> {
    std::env::args().skip_while(|argument| argument != name).nth(1)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    library::set_source("duel", serde_json::from_str(include_str!("duel.effects.json"))?)?;
    let mut debugger = Debugger::always();
    option("--record").map(|path| debugger.record_to(path)).transpose()?;
    let frames = option("--frames").map_or(Ok(u64::MAX), |count| count.parse())?;

    let mut witch = EffectSet::new(collection! { "Stat.Mana": 30, "Stat.Power": 20 });
    let mut hero =
        EffectSet::new(collection! { "Stat.Health": 90, "Stat.MaxHealth": 90, "Stat.Power": 10, "Stat.Level": 3 });
    let mut rats = vec![hero.clone(); option("--crowd").map_or(Ok(2), |count| count.parse())?];
    let mut world = TagCollection::new();
    witch.set_id(1);
    hero.set_id(2);
    hero.run(&action!("apply Spell.Ward"))?;

    let (curse, mut has_mod) = (action!("require Stat.Mana >= 20; Stat.Mana -= 20; apply target:Spell.Venom"), false);
    for frame in 1..=frames {
        let start = Instant::now();
        if frame % 120 == 30 {
            _ = curse.on(&mut witch).with(scope!("target"), &mut hero).run();
            world.apply(tag!("World.Reputation"), Arithmetic::Add, 1);
        }
        // A file that is being saved is empty for a moment.
        if let Some(file) = std::fs::read("mod.gptags").ok().filter(|file| !has_mod && !file.is_empty()) {
            let vocabulary = Vocabulary::from_gptags(&file)?;
            let tags = Vec::from_iter(vocabulary.tags());
            registry::set_source("mod", vocabulary)?;
            tags.into_iter().for_each(|tag| hero.add(tag));
            has_mod = true;
        }
        if rats.len() >= 10 {
            // The last digits of the time, by which a benchmark tells how late the page is.
            let now = (SystemTime::UNIX_EPOCH.elapsed()?.as_millis() % 1_000_000) as i32;
            witch.set(key!("Stat.Morale"), now);
            rats.iter_mut().skip(frame as usize % 10).step_by(10).for_each(|rat| rat.set(key!("Stat.Morale"), now));
        }
        [&mut witch, &mut hero].into_iter().chain(&mut rats).try_for_each(|set| set.advance(FRAME))?;

        debugger.watch("hero", &mut hero);
        debugger.watch("witch", &mut witch);
        debugger.watch("<b>world</b>", &mut world);
        rats.iter_mut().for_each(|rat| debugger.watch("rat", rat));
        debugger.end_frame();
        std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
    }
    Ok(())
}
