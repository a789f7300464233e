//! Runs the parts of the benchmark that its arguments name. `--check` only makes sure that the contenders agree.

mod lookups;
mod queries;
mod race;
mod scale;
mod work;

use race::Track;

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let track = Track { check_only: arguments.iter().any(|argument| argument == "--check") };
    for part in arguments.iter().filter(|argument| *argument != "--check") {
        match part.as_str() {
            "lookups" => lookups::run(track),
            "queries" => queries::run(track),
            "large" => scale::large_collections(track),
            "one-by-one" => scale::one_by_one(),
            "batch" => scale::batches(),
            other => panic!("no part is called {other}"),
        }
    }
}
