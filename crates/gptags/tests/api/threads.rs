//! Readers beside a writer.

use crate::{fresh, holding, t, vocabulary};
use gptags::{Tag, TagQuery, ValueType, query, registry, tag};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

#[test]
fn readers_see_each_swap_of_a_source_whole() {
    let _turn = fresh();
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
        while !stop.load(Relaxed) {
            assert!(one_side.matches(&held) && query!("Quest xor Stat").matches(&held));
            assert_eq!(held.count_matching(tag!("Effects")), 1);
            let family: Vec<Tag> = t("Effects.Buff.Swap").descendants().collect();
            assert!(family.len() == 41 && [day, night].contains(&family[0]), "{family:?}");
            assert!("Pick.Day".parse::<Tag>().is_ok() && "Pick.Night > -1".parse::<TagQuery>().is_ok());
            assert!(matches!(t("Pick.Day").value_type(), ValueType::I32 | ValueType::U64));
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
    let original = gptags::Vocabulary::from_gptags(include_bytes!("../../../../tags/world.gptags")).unwrap();
    registry::set_source("tags/world.gptags", original).unwrap();
    assert_eq!(outcomes, [true; 3]);
}
