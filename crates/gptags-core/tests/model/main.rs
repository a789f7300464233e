//! Random histories against models made of strings and maps, each on baked tables of its own.

mod collection;
mod edges;
mod history;
mod registry;
mod renames;

use gptags_build::bake::Baked;
use gptags_build::load::Loaded;
use gptags_core::registry::World;
use gptags_format::document::Document;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A registry with these files baked, named "0", "1" and so on; `None` if the build would refuse them.
fn bake(files: &[String]) -> Option<World> {
    let documents = files.iter().enumerate().map(|(nth, text)| Document::parse(&nth.to_string(), text.as_bytes()));
    let loaded = Loaded::new(documents.collect(), None);
    loaded.merged.faults.is_empty().then(|| World::leak(Baked::new(&loaded).leak()))
}

fn is_under(name: &str, ancestor: &str) -> bool {
    name.strip_prefix(ancestor).is_some_and(|rest| rest.starts_with('.'))
}

fn is_within(name: &str, family: &str) -> bool {
    name == family || is_under(name, family)
}

/// A name and its parents, longest first.
fn lineage(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| name.rsplit_once('.').map(|(parent, _)| parent))
}
