//! One question at a time, against the peer, the map and the floor.

use crate::race::Target::{self, Faster, Within};
use crate::race::Track;
use crate::work::{Map, ROUNDS, Work, ask, name, peer_manager, peer_tag};
use bevy_gameplay_tag::{GameplayTagContainer, GameplayTagsManager};
use gptags::{Tag, TagCollection, Vocabulary, registry};
use std::hint::black_box;

pub fn run(track: Track) {
    let manager = peer_manager();
    for each in [2, 8, 32, 1_000] {
        let mut work = Work::new(track.entities(), each);
        let (mut ours, mut maps) = (work.collections(|tag| tag), work.maps());
        hierarchical(track, &mut work, &ours, &manager);
        exact(track, &mut work, &ours, &maps);
        add_then_remove(track, &mut work, &mut ours, &mut maps);
    }
    descendants(track, &manager);
}

fn hierarchical(track: Track, work: &mut Work, ours: &[TagCollection], manager: &GameplayTagsManager) {
    let (each, (asked, answers)) = (ours[0].len(), work.questions(false, 0.5));
    let (peers, peer_asked) = (work.peers(manager), Vec::from_iter(asked.iter().map(|&tag| peer_tag(tag))));
    let (peer_asked, (flags, bits)) = (Vec::from_iter(&peer_asked), work.flags(&answers));
    let contains = || ask(ours, &asked, |held, tag| held.contains(tag));
    let peer = || ask(&peers, &peer_asked, GameplayTagContainer::has_tag);
    let floor = || ask(&flags, &bits, |flags, bit| flags & bit != 0);
    let [time, peer_time, floor_time] = track.race(asked.len(), [&mut { contains }, &mut { peer }, &mut { floor }]);
    let label = format!("`contains`, {each} held");
    track.row(&label, time, "peer", peer_time, Faster(35.0).when(each == 8 || each == 32));
    track.row(&label, time, "floor", floor_time, Within(5.0).when(each == 8));
    if each != 8 {
        return;
    }

    // The same hierarchy again, under new roots.
    let twin = |tag: Tag| Tag::from_name(&format!("Mod{}", name(tag)));
    let list = Vec::from_iter(work.all.iter().map(|tag| format!("Mod{tag}"))).join("\n");
    registry::register(&list).unwrap();
    let (twins, twins_asked) = (work.collections(twin), Vec::from_iter(asked.iter().map(|&tag| twin(tag))));
    let mut run_time = || ask(&twins, &twins_asked, |held, tag| held.contains(tag));
    let [time, peer_time] = track.race(asked.len(), [&mut run_time, &mut { peer }]);
    track.row("`contains`, 8 held, run-time tags", time, "peer", peer_time, Faster(10.0));

    let names = Vec::from_iter(work.all.iter().step_by(work.all.len() / 200).map(|tag| format!("{tag}.FromTheMod")));
    let a_mod = Vocabulary::from_names(&names.join("\n")).unwrap();
    registry::reset();
    let prepare = |nth| registry::update_sources([("mod", (nth == 0).then_some(&a_mod))]).unwrap();
    let [with, without] = track.race_with(asked.len(), [&mut { contains }, &mut { contains }], prepare);
    track.row("`contains`, 8 held, with a mod's tags registered", with, "no mod", without, Within(1.3));

    registry::register(&list).unwrap();
    let [time, peer_time] = track.race(asked.len(), [&mut run_time, &mut { peer }]);
    track.row(
        "`contains`, 8 held, run-time tags, after others were unregistered",
        time,
        "peer",
        peer_time,
        Target::None,
    );
    registry::reset();

    let [ours, floor] = [speed_up(track, &contains, asked.len()), speed_up(track, &floor, asked.len())];
    if !track.check_only {
        println!(
            "| `contains`, 8 held, two threads against one | {ours:.2}x | floor | {floor:.2}x | | near the floor's |"
        );
    }
}

/// How much more two threads get done than one.
fn speed_up(track: Track, pass: &(dyn Fn() -> u64 + Sync), steps: usize) -> f64 {
    let passes = if track.check_only { 1 } else { 100 };
    let repeat = || (0..passes).map(|_| black_box(pass())).fold(0, u64::wrapping_add);
    let on = |threads| {
        std::thread::scope(|scope| {
            let running = Vec::from_iter((0..threads).map(|_| scope.spawn(repeat)));
            running.into_iter().map(|thread| thread.join().unwrap()).max().unwrap()
        })
    };
    let [one, two] = track.race(steps, [&mut || on(1), &mut || on(2)]);
    2.0 * one / two
}

fn exact(track: Track, work: &mut Work, ours: &[TagCollection], maps: &[Map]) {
    let (each, (asked, answers)) = (ours[0].len(), work.questions(true, 0.5));
    let mut contains = || ask(ours, &asked, |held, tag| held.contains_exact(tag));
    assert_eq!(contains(), ask(&[()], &answers, |(), yes| yes));
    let [time, map] =
        track.race(asked.len(), [&mut contains, &mut || ask(maps, &asked, |map, tag| map.contains_key(&tag.id()))]);
    let target = match each {
        8 => Faster(2.0),
        _ => Within(1.0).when(each == 32),
    };
    track.row(&format!("`contains_exact`, {each} held"), time, "map", map, target);
}

/// Adds a tag that each entity lacks and takes it away again, and digests the sizes in between and after.
#[inline(never)]
fn churn<E>(
    entities: &mut [E],
    tags: &[Tag],
    add: impl Fn(&mut E, Tag) -> usize,
    remove: impl Fn(&mut E, Tag) -> usize,
) -> u64 {
    let mut digest = 0;
    for round in tags.chunks(entities.len()) {
        for (entity, &tag) in entities.iter_mut().zip(round) {
            digest += 2 * add(entity, black_box(tag)) as u64;
            digest += remove(entity, black_box(tag)) as u64;
        }
    }
    digest
}

fn add_then_remove(track: Track, work: &mut Work, ours: &mut [TagCollection], maps: &mut [Map]) {
    let (each, (absent, _)) = (ours[0].len(), work.questions(true, 0.0));
    let mut collection = || {
        let add = |held: &mut TagCollection, tag| (held.add(tag), held.len()).1;
        churn(ours, &absent, add, |held, tag| (held.remove(tag), held.len()).1)
    };
    let mut map = || {
        let add = |map: &mut Map, tag: Tag| (map.insert(tag.id(), 1), map.len()).1;
        churn(maps, &absent, add, |map, tag| (map.remove(&tag.id()), map.len()).1)
    };
    let [time, map] = track.race(absent.len(), [&mut collection, &mut map]);
    let target = match each {
        8 => Within(1.0),
        32 => Within(1.5),
        _ => Target::None,
    };
    track.row(&format!("`add` then `remove`, {each} held"), time, "map", map, target);
}

fn descendants(track: Track, manager: &GameplayTagsManager) {
    let mut work = Work::new(track.entities(), 1);
    let (tags, (asked, _)) = (work.held.concat(), work.questions(false, 0.5));
    let [peers, peer_asked] = [&tags, &asked].map(|tags| Vec::from_iter(tags.iter().map(|&tag| peer_tag(tag))));
    let peer_asked = Vec::from_iter(&peer_asked);
    let mut ours = || ask(&tags, &asked, |tag, ancestor| tag.is_descendant_of(ancestor));
    let mut peer = || ask(&peers, &peer_asked, |tag, ancestor| tag != ancestor && tag.matches_tag(ancestor, manager));
    let [time, peer] = track.race(tags.len() * ROUNDS, [&mut ours, &mut peer]);
    track.row("`is_descendant_of`", time, "peer", peer, Faster(20.0));
}
