//! The steps of the build, each on its own. `tests/e2e` at the top of the repository runs them under cargo.

mod constants;
mod find;
mod generated;
mod tables;
#[cfg(windows)]
mod windows;

use gptags_format::file::TagFile;
use gptags_format::merge;
use gptags_format::tables::Tables;
use gptags_format::vocabulary::Vocabulary;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

#[derive(Default)]
struct Project {
    files: Vec<TagFile>,
    vocabulary: Vocabulary,
}

impl Project {
    fn bake(&self) -> Tables {
        gptags_build::bake::tables(&self.vocabulary, &self.files)
    }
}

/// A project of these registered files, which must be sound.
fn project(files: &[(&str, Value)]) -> Project {
    let read = |(path, fields): &(&str, Value)| {
        let mut file = fields.clone();
        file["registered"] = true.into();
        TagFile::parse(path, file.to_string().as_bytes())
    };
    let files = Vec::from_iter(files.iter().map(read));
    let (vocabulary, diagnostics) = merge::project(&files, None);
    assert_eq!(diagnostics, []);
    Project { files, vocabulary }
}

fn listing(names: &[impl AsRef<str>]) -> Project {
    project(&[("a.gptags", json!({ "tags": Vec::from_iter(names.iter().map(AsRef::as_ref)) }))])
}

/// Names whose segments often start alike, and differ only in case, digits or `_`.
fn names(most: usize) -> impl Strategy<Value = Vec<String>> {
    let segment = prop::collection::vec(prop::sample::select(&["a", "A", "T", "_", "1", "Hp"][..]), 1..4);
    let name = prop::collection::vec(segment.prop_map(|pieces| pieces.concat()), 1..5);
    prop::collection::vec(name.prop_map(|segments| segments.join(".")), 0..most)
}

/// The names and all their parents, in order.
fn with_parents(names: &[String]) -> Vec<&str> {
    let parents = names.iter().flat_map(|name| name.match_indices('.').map(|(dot, _)| &name[..dot]));
    BTreeSet::from_iter(parents.chain(names.iter().map(String::as_str))).into_iter().collect()
}
