//! The readers of the files that people write, and the query grammar.

mod faults;
mod fixtures;
mod limits;
mod queries;
mod redirects;

use gptags_format::document::Document;
use gptags_format::merge::{self, Merged, Scope};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A project of these files, which are called `a.gptags`, `b.gptags` and so on.
fn merged(files: &[impl AsRef<[u8]>]) -> Merged {
    let read = |(letter, bytes): (char, _)| Document::parse(&format!("{letter}.gptags"), AsRef::as_ref(bytes));
    merge::merge(&Vec::from_iter(('a'..).zip(files).map(read)), Scope::Whole)
}

/// A registered file with these fields.
fn file(fields: &str) -> String {
    format!(r#"{{"registered": true, {fields}}}"#)
}

fn lines<T: ToString>(items: &[T]) -> String {
    items.iter().map(|item| item.to_string() + "\n").collect()
}
