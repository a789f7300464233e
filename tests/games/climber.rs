//! A game that uses the climbing library without listing its tags.

use gptags::{TagCollection, Vocabulary, registry, tag};

fn list() {
    println!("{}", registry::all().map(|tag| tag.to_string()).collect::<Vec<_>>().join(" "));
}

fn main() {
    list();
    let mut hero = TagCollection::new();
    climb::hang(&mut hero);
    climb::install().unwrap();
    list();
    assert_eq!(climb::TIRED, tag!("State.Tired"));
    assert!(!climb::rules::FALLS.matches(&hero));
    hero.add(tag!("State.Tired"));
    assert!(climb::rules::FALLS.matches(&hero));

    // The other order: the library's tags first, then the game's.
    assert!(registry::remove_source("tags/game.gptags"));
    assert!(climb::TIRED.is_registered() && !tag!("State.Fed").is_registered());
    let own = Vocabulary::from_gptags(include_bytes!("../tags/game.gptags")).unwrap();
    registry::set_source("tags/game.gptags", own).unwrap();
    list();
}
