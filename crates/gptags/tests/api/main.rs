//! The public API, on the demo's tags.

mod collections;
mod fixtures;
mod memory;
mod queries;
mod registry;
mod saves;
mod scenarios;
mod threads;
mod values;

use gptags::{Tag, TagCollection, Vocabulary};
use proptest::test_runner::{Config, RngSeed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The one registry, for one test at a time, with the demo's tags alone.
fn fresh() -> MutexGuard<'static, ()> {
    static BAKED: Mutex<Option<Vocabulary>> = Mutex::new(None);
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    for added in gptags::registry::sources().filter(|source| !source.starts_with("tags/")) {
        gptags::registry::remove_source(&added);
    }
    gptags::registry::reset();
    let now = gptags::registry::snapshot();
    assert_eq!(*BAKED.lock().unwrap().get_or_insert(now.clone()), now, "a test left the demo's tags changed");
    turn
}

/// The vocabulary of a registered file with these fields.
fn vocabulary(fields: &str) -> Vocabulary {
    Vocabulary::from_gptags(format!(r#"{{"registered": true, {fields}}}"#).as_bytes()).unwrap()
}

fn t(name: &str) -> Tag {
    Tag::from_name(name)
}

/// A collection of the names between spaces.
fn holding(names: &str) -> TagCollection {
    names.split_whitespace().map(t).collect()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
