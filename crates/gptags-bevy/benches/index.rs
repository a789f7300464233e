//! Finds the 1% of 100,000 entities that hold a family, by the index and by a scan, and times the index's upkeep.
//!
//! Run it with `cargo bench -p gptags-bevy`. It fails if the answers differ.

use bevy_app::App;
use bevy_ecs::prelude::*;
use gptags::registry;
use gptags_bevy::prelude::*;
use std::hint::black_box;
use std::time::Instant;

const ENTITIES: usize = 100_000;
const HOLDERS: usize = ENTITIES / 100;
const TAGS_EACH: usize = 8;

/// 1,000 leaves under 100 groups under 10 roots. The first group is the rare family.
fn leaf_name(nth: usize) -> String {
    format!("Bench{}.Group{}.Leaf{}", nth / 100, nth / 10 % 10, nth % 10)
}

/// The quickest of some runs, in nanoseconds.
fn best(runs: usize, mut run: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64() * 1e9
    };
    (0..runs).map(time).fold(f64::INFINITY, f64::min)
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

/// Times two ways to list the same entities.
fn compare(what: &str, scan: &mut dyn FnMut(&mut Vec<Entity>), index: &mut dyn FnMut(&mut Vec<Entity>)) {
    let time = |find: &mut dyn FnMut(&mut Vec<Entity>)| {
        let mut found = Vec::new();
        let time = best(200, || {
            found.clear();
            find(black_box(&mut found));
        });
        found.sort_unstable();
        (time / 1e3, found)
    };
    let ((scan, scanned), (index, indexed)) = (time(scan), time(index));
    assert!(scanned == indexed && !scanned.is_empty(), "{what}: the index and the scan disagree");
    println!("| {what} | {} | {scan:.0} µs | {index:.1} µs | {:.0}x |", scanned.len(), scan / index);
}

fn finding(world: &mut World) {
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

    println!("\n| Finding | Found | Scan | Index | Ratio |\n|---|--:|--:|--:|--:|");
    compare("a family", &mut scan_family, &mut |found| found.extend(index.with(family)));
    compare("a family, then reading each holder's `Tags`", &mut scan_family, &mut |found| {
        let holders = all.iter_many(index.with(family)).matched();
        found.extend(holders.filter(|(_, tags)| tags.contains(family)).map(|(entity, _)| entity));
    });
    compare("a query, `Family and not Other`", &mut scan_query, &mut |found| found.extend(index.matching(&query)));
}

type Change<'a> = &'a dyn Fn(&mut World, Entity, u64);

/// The time of one change, with its share of a catch-up if there is an index.
fn changing((app, entities): &mut (App, Vec<Entity>), change: Change<'_>) -> f64 {
    let (world, mut frame) = (app.world_mut(), 0);
    // A tag that comes in one frame goes in the next, so two are timed together.
    let two_frames = best(200, || {
        for _ in 0..2 {
            frame += 1;
            entities.iter().for_each(|&entity| change(world, entity, frame));
            if world.contains_resource::<TagIndex>() {
                sync_tags(world);
            }
        }
    });
    two_frames / (2 * entities.len()) as f64
}

fn changes(plain: &mut (App, Vec<Entity>), indexed: &mut (App, Vec<Entity>), tag: Tag) {
    println!("\n| One change | Without the plugin | With it | Ratio |\n|---|--:|--:|--:|");
    let mut row = |what: &str, indexed: &mut _, change: Change<'_>| {
        let (without, with) = (changing(plain, change), changing(indexed, change));
        println!("| {what} | {without:.0} ns | {with:.0} ns | {:.1}x |", with / without);
    };
    let set = |world: &mut World, entity, raw| world.get_mut::<Tags>(entity).expect("it has tags").set_raw(tag, raw);
    row("a value changes, through `&mut Tags`", indexed, &set);
    row("a tag comes or goes, through `&mut Tags`", indexed, &|world, entity, frame| set(world, entity, frame % 2));
    row("a tag comes or goes, by command", indexed, &|world, entity, frame| {
        world.entity_mut(entity).edit_tags(move |tags| tags.set_raw(tag, frame % 2));
    });
    indexed.0.add_observer(|event: On<TagChanged>| _ = black_box(event.tag));
    row("through `&mut Tags`, with an observer of `TagChanged`", indexed, &|world, entity, frame| {
        set(world, entity, frame % 2);
    });
}

fn catching_up(world: &mut World, holders: &[Entity]) {
    println!("\n| A catch-up | Time |\n|---|--:|");
    println!("| with nothing to do | {:.2} µs |", best(200, || sync_tags(world)) / 1e3);
    let mut after_a_mod = |holders: &[Entity]| {
        let time = |nth| {
            let name = format!("Bench0.Mod{}_{nth}", holders.len());
            let tag = Tag::from_name(&name);
            holders.iter().for_each(|&entity| _ = world.entity_mut(entity).add_tag(tag));
            sync_tags(world);
            registry::register(&name).expect("the name is legal");
            let time = best(1, || sync_tags(world));
            holders.iter().for_each(|&entity| _ = world.entity_mut(entity).remove_tag(tag));
            time / 1e3
        };
        (0..20).map(time).fold(f64::INFINITY, f64::min)
    };
    println!("| after a mod is loaded, whose tag nobody holds | {:.1} µs |", after_a_mod(&[]));
    println!("| after a mod is loaded, whose tag {HOLDERS} entities hold | {:.0} µs |", after_a_mod(holders));
}

fn main() {
    let names: Vec<String> = (0..1000).map(leaf_name).collect();
    registry::register(&names.join("\n")).expect("the names are legal");
    let leaves: Vec<Tag> = names.iter().map(|name| Tag::from_name(name)).collect();
    let (mut plain, mut indexed) = (populate(false, &leaves), populate(true, &leaves));
    finding(indexed.0.world_mut());
    changes(&mut plain, &mut indexed, leaves[leaves.len() - 1]);
    catching_up(indexed.0.world_mut(), &indexed.1);
}
