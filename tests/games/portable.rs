//! Every macro and the conformance vectors, for other compilers and platforms. See `.ci/checks/platforms.sh`.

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

fn main() {
    runner::check_all(std::env::args().nth(1).unwrap().as_ref(), true);
    let mut held = TagCollection::from([tag!("Ai.Slow"), tags::input::PET]);
    held.set(key!("Dmg.Ice"), 2);
    assert!(CHILLED.matches(&held));
    registry::set_source("library", library::vocabulary()).unwrap();
    library::check();
    println!("The game ran on {}.", std::env::consts::ARCH);
}
