//! Every macro and the conformance vectors, for other compilers and platforms. See `.ci/conformance-game.sh`.

#[expect(dead_code, reason = "the vectors are compiled in, since the web has no files")]
mod runner;

use gptags::{TagCollection, TagQuery, key, query, registry, tag, tags};

mod library {
    gptags::vocabulary!("library/library.gptags");

    #[expect(deprecated, reason = "an old name")]
    pub fn check() {
        let mut held = gptags::TagCollection::new();
        held.set(key!("Climb.Grip"), 0.25);
        assert!(query!("Scale.Grip < 0.5").matches(&held));
        assert!(held.tags().all(|held| matches!(held, tag!("Scale.Grip"))));
    }
}

static CHILLED: TagQuery = query!("Dmg and Dmg.Ice > 1.5 and not Quest");

fn vectors(file: &str) -> String {
    macro_rules! one_of {
        ($($name:literal),*) => {
            match file {
                $($name => include_str!(concat!($name, ".jsonl")).to_owned(),)*
                _ => panic!("{file}.jsonl is not compiled in"),
            }
        };
    }
    one_of!("arithmetic", "collections", "conditions", "hashes", "hierarchy", "names", "operations", "typed")
}

#[cfg(not(target_family = "wasm"))]
fn print(line: &str) {
    println!("{line}");
}

/// The web has no standard output, so the line goes to a function of `.ci/run-wasm.mjs`.
#[cfg(target_family = "wasm")]
fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        fn log(start: *const u8, len: usize);
    }
    // SAFETY: the host only reads those bytes, and only during the call.
    unsafe { log(line.as_ptr(), line.len()) }
}

fn main() {
    std::panic::set_hook(Box::new(|panic| print(&panic.to_string())));
    runner::check_files(vectors, true);
    let mut held = TagCollection::from([tag!("Ai.Slow"), tags::input::PET]);
    held.set(key!("Dmg.Ice"), 2);
    assert!(CHILLED.matches(&held));
    registry::set_source("library", library::vocabulary()).unwrap();
    library::check();
    let system = if cfg!(windows) { " under Windows" } else { "" };
    let simd = if cfg!(target_feature = "simd128") { " with simd128" } else { "" };
    print(&format!("The game ran on {}{system}{simd}.", std::env::consts::ARCH));
}
