//! Readers beside a writer.

use crate::{fresh, holding, t, vocabulary};
use gptags::{Tag, TagCollection, TagQuery, query, registry, tag};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

#[test]
fn readers_see_each_swap_of_a_source_whole() {
    let registry = fresh();
    let shared = registry.handle();
    let side = |side: &str, baked: &str, other: &str| {
        let tags = Vec::from_iter((0..40).map(|nth| format!(r#""Effects.Buff.Swap.{side}.T{nth}""#))).join(",");
        vocabulary(&format!(
            r#""tags": [{tags}, "World.Reputation", "{baked}", "Pick.{side}"], "types": {{"Pick.{side}": "i32"}},
               "redirects": {{"Pick.{other}": "Pick.{side}"}}"#
        ))
    };
    let sides = [side("Day", "Quest.Done", "Night"), side("Night", "Stat.Spare", "Day")];
    let swap = |nth: usize| registry::set_source("tags/world.gptags", sides[nth % 2].clone()).unwrap();
    swap(0);
    let held = holding("Effects.Buff.Swap.Day.T3 Effects.Buff.Swap.Night.T39 Quest.Done Stat.Spare");
    let [day, night] = ["Day", "Night"].map(|side| t(&format!("Effects.Buff.Swap.{side}")));
    let one_side: TagQuery = format!("id({}) xor id({})", day.id(), night.id()).parse().unwrap();
    let (stop, reads) = (AtomicBool::new(false), AtomicUsize::new(0));
    let read = || {
        let _registry = shared.enter();
        while !stop.load(Relaxed) {
            assert!(one_side.matches(&held) && query!("Quest xor Stat").matches(&held));
            assert_eq!(held.count_matching(tag!("Effects")), 1);
            let family: Vec<Tag> = t("Effects.Buff.Swap").descendants().collect();
            assert!(family.len() == 41 && [day, night].contains(&family[0]), "{family:?}");
            assert!("Pick.Day".parse::<Tag>().is_ok() && "Pick.Night > -1".parse::<TagQuery>().is_ok());
            reads.fetch_add(1, Relaxed);
        }
    };
    let outcomes = std::thread::scope(|scope| {
        let readers = [scope.spawn(read), scope.spawn(read), scope.spawn(read)];
        let busy = |nth| (nth < 1_000 || reads.load(Relaxed) < 3_000) && !readers.iter().any(|it| it.is_finished());
        (1..).take_while(|&nth| busy(nth)).for_each(swap);
        stop.store(true, Relaxed);
        readers.map(|reader| reader.join().is_ok())
    });
    assert_eq!(outcomes, [true; 3]);
}

/// A collection that has another thread change the registry at the moment when a query reaches it.
struct Interrupting<'a> {
    tags: TagCollection,
    change: Cell<Option<&'a (dyn Fn() + Sync)>>,
}

impl AsRef<TagCollection> for Interrupting<'_> {
    fn as_ref(&self) -> &TagCollection {
        if let Some(change) = self.change.take() {
            std::thread::scope(|scope| drop(scope.spawn(change)));
        }
        &self.tags
    }
}

/// The test above needs luck to meet a change in the middle of a read. This one arranges it.
#[test]
fn a_read_that_a_change_interrupts_starts_again() {
    let registry = fresh();
    let shared = registry.handle();
    let set = |tag: &str| registry::set_source("sky", vocabulary(&format!(r#""tags": ["{tag}"]"#))).unwrap();
    // With a retired tag about, each collection's answer has to read the registry.
    set("Sky.Night");
    set("Sky.Day");
    let night_falls = || {
        let _registry = shared.enter();
        set("Sky.Night");
    };
    let items = [None, Some(&night_falls as &(dyn Fn() + Sync))];
    let items = items.map(|change| Interrupting { tags: holding("Sky.Day"), change: Cell::new(change) });
    let query: TagQuery = "Sky".parse().unwrap();
    // The two collections are equal, so an answer from one state has both or neither.
    assert_ne!(query.count(&items), 1, "a torn read");
    assert!(items[1].change.get().is_none() && query.count(&items) == 0);
}
