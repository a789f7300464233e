//! A library with tags of its own.

use gptags::{RegistryError, Tag, TagCollection, registry};

gptags::vocabulary!("climb.gptags");

pub const TIRED: Tag = tag!("State.Tired");

pub fn install() -> Result<(), RegistryError> {
    registry::set_source("climb", vocabulary())
}

pub fn hang(climber: &mut TagCollection) {
    climber.add(tag!("Climb.Hanging"));
    climber.set(key!("Climb.Grip"), 0.25);
}

pub mod rules {
    pub static FALLS: gptags::TagQuery = crate::query!("Climb and State.Tired and Climb.Grip < 0.5");
}

#[test]
fn a_tired_climber_falls() {
    install().unwrap();
    let mut climber = TagCollection::from([TIRED]);
    hang(&mut climber);
    assert!(rules::FALLS.matches(&climber));
}
