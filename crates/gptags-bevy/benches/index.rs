//! Finds the 1% of 100,000 entities that hold a family, by the index and by a scan, and times the index's upkeep.
//!
//! Run it with `cargo bench -p gptags-bevy`. It fails if the answers differ, or if the index is not 20 times faster.

use bevy_app::App;
use bevy_ecs::prelude::*;
use gptags::registry;
use gptags_bevy::prelude::*;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

const ENTITIES: usize = 100_000;
const HOLDERS: usize = ENTITIES / 100;
const TAGS_EACH: usize = 8;
const TARGET: f64 = 20.0;

/// 1,000 leaves under 100 groups under 10 roots. The first group is the rare family.
fn leaf_name(nth: usize) -> String {
    format!("Bench{}.Group{}.Leaf{}", nth / 100, nth / 10 % 10, nth % 10)
}

/// The median of some runs, in nanoseconds.
fn median(runs: usize, mut run: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        run();
        start.elapsed()
    };
    let mut times: Vec<_> = (0..runs).map(time).collect();
    times.sort_unstable();
    times[runs / 2].as_secs_f64() * 1e9
}

/// The same entities with the plugin or without it, and those of them that hold the rare family.
fn populate(plugin: bool, leaves: &[Tag]) -> (App, Vec<Entity>) {
    let mut app = App::new();
    if plugin {
        app.add_plugins(TagsPlugin);
    }
    let mut seed = 1_u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % limit
    };
    let mut holders = Vec::new();
    for nth in 0..ENTITIES {
        let holds = nth % (ENTITIES / HOLDERS) == 0;
        let mut tags: TagCollection = holds.then(|| leaves[below(10)]).into_iter().collect();
        while tags.len() < TAGS_EACH {
            // The last leaf is left for the changes.
            tags.add(leaves[10 + below(leaves.len() - 11)]);
        }
        let entity = app.world_mut().spawn(Tags::from(tags)).id();
        holders.extend(holds.then_some(entity));
    }
    app.update();
    (app, holders)
}

/// Times two ways to list the same entities, and returns how many times faster the index is.
fn compare(what: &str, scan: &mut dyn FnMut(&mut Vec<Entity>), index: &mut dyn FnMut(&mut Vec<Entity>)) -> f64 {
    let time = |find: &mut dyn FnMut(&mut Vec<Entity>)| {
        let mut found = Vec::new();
        let time = median(101, || {
            found.clear();
            find(black_box(&mut found));
        });
        found.sort_unstable();
        (time, found)
    };
    let ((scan, scanned), (index, indexed)) = (time(scan), time(index));
    assert!(scanned == indexed && !scanned.is_empty(), "{what}: the index and the scan disagree");
    let ratio = scan / index;
    println!("{what:<32} {:>6} {:>10.1} µs {:>8.2} µs {ratio:>7.0}x", scanned.len(), scan / 1e3, index / 1e3);
    ratio
}

fn finding(world: &mut World) -> f64 {
    let family = Tag::from_name("Bench0.Group0");
    let query: TagQuery = "Bench0.Group0 and not Bench1".parse().expect("the tags are registered");
    let all = world.query::<(Entity, &Tags)>();
    let (all, index) = (all.query_manual(world), world.resource::<TagIndex>());
    let mut scan_query = |found: &mut Vec<Entity>| {
        all.iter().filter(|(_, tags)| query.matches(tags)).for_each(|(entity, _)| found.push(entity));
    };
    let mut scan_family = |found: &mut Vec<Entity>| {
        all.iter().filter(|(_, tags)| tags.contains(family)).for_each(|(entity, _)| found.push(entity));
    };

    println!("{:<32} {:>6} {:>13} {:>11} {:>8}", "finding", "found", "scan", "index", "ratio");
    let ratio = compare("a family", &mut scan_family, &mut |found| found.extend(index.with(family)));
    compare("a family, reading each one", &mut scan_family, &mut |found| {
        let holders = all.iter_many(index.with(family)).matched();
        found.extend(holders.filter(|(_, tags)| tags.contains(family)).map(|(entity, _)| entity));
    });
    compare("a query", &mut scan_query, &mut |found| found.extend(index.matching(&query)));
    ratio
}

/// The time of one change, with its share of a catch-up if there is an index.
fn changing(app: &mut App, entities: &[Entity], change: impl Fn(&mut World, Entity, u64)) -> f64 {
    let (world, mut round) = (app.world_mut(), 0);
    let frame = median(50, || {
        round += 1;
        entities.iter().for_each(|&entity| change(world, entity, round));
        if world.contains_resource::<TagIndex>() {
            sync_tags(world);
        }
    });
    frame / entities.len() as f64
}

fn main() -> ExitCode {
    let names: Vec<String> = (0..1000).map(leaf_name).collect();
    registry::register(&names.join("\n")).expect("the names are legal");
    let leaves: Vec<Tag> = names.iter().map(|name| Tag::from_name(name)).collect();
    let spare = leaves[leaves.len() - 1];
    let (mut plain, plain_holders) = populate(false, &leaves);
    let (mut indexed, holders) = populate(true, &leaves);

    println!("{ENTITIES} entities with {TAGS_EACH} tags each; medians\n");
    let ratio = finding(indexed.world_mut());

    println!("\n{:<39} {:>13} {:>11}", format!("one of {HOLDERS} changes a frame"), "no plugin", "plugin");
    let mut row = |what: &str, change: &dyn Fn(&mut World, Entity, u64)| {
        let (without, with) = (changing(&mut plain, &plain_holders, change), changing(&mut indexed, &holders, change));
        println!("{what:<39} {without:>10.0} ns {with:>8.0} ns");
    };
    let set = |world: &mut World, entity, raw| world.get_mut::<Tags>(entity).expect("it has tags").set_raw(spare, raw);
    row("a tag comes or goes, through &mut Tags", &|world, entity, round| set(world, entity, round % 2));
    row("a tag comes or goes, by command", &|world, entity, round| {
        world.entity_mut(entity).edit_tags(move |tags| tags.set_raw(spare, round % 2));
    });
    row("a value changes, through &mut Tags", &|world, entity, round| set(world, entity, round));

    let world = indexed.world_mut();
    println!("\na catch-up with nothing to do: {:.2} µs", median(101, || sync_tags(world)) / 1e3);
    let mut mods = 0;
    let after_a_mod = median(5, || {
        mods += 1;
        registry::register(&format!("BenchMod{mods}")).expect("the name is legal");
        sync_tags(world);
    });
    println!("a catch-up after a change of the registry: {:.0} ms", after_a_mod / 1e6);

    if ratio < TARGET {
        eprintln!("the index is {ratio:.1} times as fast as a scan, and the target is {TARGET}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
