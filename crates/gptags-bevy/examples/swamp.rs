//! A headless Bevy app: a party wades into a swamp, and a healer cures one debuffed member a round.
//!
//! The leeches come from a mod, a tag file that is loaded as an asset. The healer knows nothing of them.
//!
//! Run it with `cargo run -p gptags-bevy --example swamp`.

use bevy_app::ScheduleRunnerPlugin;
use bevy_app::prelude::*;
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use gptags_bevy::prelude::*;
use std::time::Duration;

const DEBUFF: Tag = tag!("Effects.Debuff");
const POISON: Tag = tag!("Effects.Debuff.Poison");

fn main() -> AppExit {
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").to_owned();
    let round = (poison_bites, heal_one).chain().run_if(any_with_tag(DEBUFF));
    let all_well = any_with_component::<Tags>.and_then(not(any_with_tag(DEBUFF)));
    App::new()
        .add_plugins((TaskPoolPlugin::default(), ScheduleRunnerPlugin::run_loop(Duration::from_millis(1))))
        .add_plugins(AssetPlugin { file_path, ..Default::default() })
        .add_plugins((TagsPlugin, TagAssetsPlugin::default().load("swamp.gptags")))
        .add_observer(fell_ill)
        .add_observer(recovered)
        .add_observer(hurt)
        .add_systems(Update, (stop_on_a_fault, wade_in.run_if(mod_is_ready.and_then(run_once)), round).chain())
        .add_systems(PostUpdate, leave.run_if(all_well).after(TagSystems::Sync))
        .run()
}

fn mod_is_ready(files: Res<TagAssets>) -> bool {
    files.is_ready()
}

fn stop_on_a_fault(files: Res<TagAssets>, mut exit: MessageWriter<AppExit>) {
    for (_, reason) in files.faults() {
        eprintln!("{reason}");
        exit.write(AppExit::error());
    }
}

fn wade_in(mut commands: Commands) -> Result {
    let leeches: Tag = "Effects.Debuff.Leeches".parse()?;
    for (name, health, debuff) in [("Knight", 30.0, POISON), ("Rogue", 12.0, leeches), ("Witch", 20.0, POISON)] {
        commands.spawn(Name::new(name)).set_tag(key!("Stat.Health"), health).apply_tag(debuff, Arithmetic::Add, 2);
    }
    Ok(())
}

fn poison_bites(index: Res<TagIndex>, mut party: Query<&mut Tags>) {
    for mut tags in party.iter_many_unique_mut(index.with(POISON)).matched() {
        let stacks = tags.value(POISON);
        tags.apply(tag!("Stat.Health"), Arithmetic::Sub, stacks);
    }
}

fn heal_one(index: Res<TagIndex>, party: Query<(Entity, &Tags)>, mut commands: Commands) {
    let health = |tags: &Tags| tags.get(key!("Stat.Health"));
    let debuffed = party.iter_many(index.with(DEBUFF)).matched();
    if let Some((weakest, _)) = debuffed.min_by(|a, b| health(a.1).total_cmp(&health(b.1))) {
        commands.entity(weakest).remove_tags_matching(DEBUFF);
    }
}

fn fell_ill(event: On<FamilyGained>, party: Query<(&Name, &Tags)>) -> Result {
    if event.family == DEBUFF {
        let (name, tags) = party.get(event.entity)?;
        println!("{name} falls ill: {:?}", tags.matching(DEBUFF));
    }
    Ok(())
}

fn recovered(event: On<FamilyLost>, names: Query<&Name>) -> Result {
    if event.family == DEBUFF {
        println!("{} recovers.", names.get(event.entity)?);
    }
    Ok(())
}

fn hurt(event: On<TagChanged>, names: Query<&Name>) -> Result {
    if let Some((old, new)) = event.values(key!("Stat.Health")).filter(|(old, new)| new < old) {
        println!("{}'s health falls from {old} to {new}.", names.get(event.entity)?);
    }
    Ok(())
}

fn leave(index: Res<TagIndex>, mut exit: MessageWriter<AppExit>) {
    let strong = index.matching(&query!("Stat.Health >= 15")).count();
    println!("The party leaves the swamp, {strong} of them still strong.");
    exit.write(AppExit::Success);
}
