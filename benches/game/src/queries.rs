//! Whole queries, over entities that hold eight tags.

use crate::race::Target::Within;
use crate::race::Track;
use crate::work::{Work, ask};
use gptags::{Tag, TagCollection, TagQuery};
use std::hint::black_box;

include!(concat!(env!("OUT_DIR"), "/terms.rs"));

pub fn run(track: Track) {
    let mut work = Work::new(track.entities(), 8);
    let ours = work.collections(|tag| tag);
    let (once, [a, b, c, d]) = (vec![(); ours.len()], FOUR_TAGS);
    let parsed: TagQuery = FOUR_TERMS.to_string().parse().unwrap();
    let by_hand = |held: &TagCollection, ()| {
        (held.contains(FOUR_TAGS[0]) || held.contains(FOUR_TAGS[1]))
            && held.contains(FOUR_TAGS[2])
            && !held.contains(FOUR_TAGS[3])
    };
    let [compiled, interpreted, hand] = track.race(
        ours.len(),
        [
            &mut || ask(&ours, &once, |held, ()| FOUR_TERMS.matches(held)),
            &mut || ask(&ours, &once, |held, ()| parsed.matches(held)),
            &mut || ask(&ours, &once, by_hand),
        ],
    );
    track.row("`query!` of four terms", compiled, "by hand", hand, Within(1.5));
    track.row("The same, parsed at run time", interpreted, "by hand", hand, crate::race::Target::None);
    let [slice, hand] = track.race(
        ours.len(),
        [&mut || parsed.count(&ours) as u64, &mut || ours.iter().filter(|held| by_hand(held, ())).count() as u64],
    );
    track.row("The same, counted over a slice", slice, "by hand", hand, crate::race::Target::None);

    let hits = |family: Tag| ours.iter().filter(|held| held.contains(family)).count();
    let family = [a, b, c, d].into_iter().min_by_key(|&family| hits(family).abs_diff(ours.len() / 2)).unwrap();
    let query: TagQuery = family.to_string().parse().unwrap();
    let flags = Vec::from_iter(ours.iter().map(|held| work.rng.u64(..) & !1 | u64::from(held.contains(family))));
    let (mut found, mut flagged) = (Vec::new(), Vec::new());
    let digest = |positions: &[usize]| (positions.len() + positions[positions.len() / 2]) as u64;
    let [time, floor] = track.race(
        ours.len(),
        [
            &mut || {
                found.clear();
                query.positions(&ours).for_each(|at| found.push(at));
                digest(&found)
            },
            &mut || {
                let bit = black_box(1);
                flagged.clear();
                flags.iter().enumerate().filter(|(_, flags)| *flags & bit != 0).for_each(|(at, _)| flagged.push(at));
                digest(&flagged)
            },
        ],
    );
    track.row("One term over a slice, listing the matches", time, "floor", floor, Within(3.0));
    let [time, floor] = track.race(
        ours.len(),
        [&mut || query.count(&ours) as u64, &mut || {
            let bit = black_box(1);
            flags.iter().filter(|&flags| flags & bit != 0).count() as u64
        }],
    );
    track.row("One term over a slice, counting them", time, "floor", floor, Within(3.0));
}
