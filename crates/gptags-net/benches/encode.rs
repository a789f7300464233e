//! Times encoding and applying one change to 8 tags of 2,000, beside comparing the two collections.
//!
//! Run it with `cargo bench -p gptags-net`. It fails if encoding costs more than 3 times what `==` does.

use gptags::{Tag, TagCollection, registry};
use gptags_net::NetTable;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

const TAGS: usize = 2000;
const HELD: usize = 8;
/// Enough different collections that the processor cannot learn their branches, and few enough to stay in its cache.
const CASES: usize = 1000;
const RUNS: usize = 10_000;
const TARGET: f64 = 3.0;

struct Case {
    base: TagCollection,
    /// The base with one count changed.
    now: TagCollection,
    same: TagCollection,
    fewer: TagCollection,
    delta: Vec<u8>,
}

/// Prints and returns the best time of one case, in nanoseconds.
fn time(label: &str, cases: &[Case], mut work: impl FnMut(&Case)) -> f64 {
    let run = |_| {
        let start = Instant::now();
        cases.iter().for_each(|case| work(black_box(case)));
        start.elapsed()
    };
    let nanoseconds = (0..RUNS).map(run).min().unwrap().as_secs_f64() * 1e9 / cases.len() as f64;
    println!("{label:<44}{nanoseconds:>8.1} ns");
    nanoseconds
}

fn main() -> ExitCode {
    for nth in 0.. {
        if registry::all().count() >= TAGS {
            break;
        }
        registry::register(&format!("Bench{}.Group{}.Leaf{}", nth / 100, nth / 10 % 10, nth % 10)).unwrap();
    }
    let table = NetTable::new();
    let filtered = table.without([Tag::from_name("Bench0.Group0"), Tag::from_name("Bench1.Group0")]);
    let mut tags: Vec<Tag> = registry::all().collect();
    let mut random = fastrand::Rng::with_seed(1);
    let case = |_| {
        random.shuffle(&mut tags);
        let base: TagCollection = tags[..HELD].iter().copied().collect();
        let mut now = base.clone();
        now.set_raw(tags[random.usize(..HELD)], random.u64(2..20));
        let fewer = base.excluding_exact(tags[random.usize(..HELD)]);
        Case { delta: table.encode(&base, &now), same: base.clone(), fewer, base, now }
    };
    let cases: Vec<Case> = (0..CASES).map(case).collect();

    let equality = time("`==` of equal collections", &cases, |case| _ = black_box(case.base == case.same));
    time("`changes_since`", &cases, |case| _ = black_box(case.now.changes_since(&case.base).last()));
    let mut buffer = Vec::new();
    let mut encode = |table: &NetTable, base: &TagCollection, now: &TagCollection| {
        buffer.clear();
        table.encode_into(base, now, black_box(&mut buffer));
    };
    let encoding = time("encode one change", &cases, |case| encode(&table, &case.base, &case.now));
    time("encode one change, two families hidden", &cases, |case| encode(&filtered, &case.base, &case.now));
    time("encode a tag that goes", &cases, |case| encode(&table, &case.base, &case.fewer));
    time("encode no change", &cases, |case| encode(&table, &case.base, &case.same));
    time("encode a whole state", &cases, |case| encode(&table, &TagCollection::new(), &case.now));
    time("clone the base and apply one change", &cases, |case| {
        table.apply(&case.delta, black_box(&mut case.base.clone())).unwrap();
    });

    let ratio = encoding / equality;
    println!("Encoding costs {ratio:.2} times `==`.");
    println!("The table of {} tags takes {} bytes.", tags.len(), table.to_bytes().unwrap().len());
    if ratio <= TARGET { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
