//! A game that is built with each choice of gptags' features, and has a library with tags of its own.
//! Its features `constants` and `serde` turn on those of gptags.

mod climb {
    gptags::vocabulary!("library/climb.gptags");

    pub fn check() {
        let vocabulary: gptags::Vocabulary = vocabulary();
        gptags::registry::set_source("climb", vocabulary).unwrap();
        let mut hero = gptags::TagCollection::new();
        hero.set(key!("Climb.Grip"), 0.5_f32);
        assert!(hero.contains(tag!("Climb")) && query!("Climb.Grip < 1 and Climb").matches(&hero));
    }
}

fn main() {
    assert!(gptags::tag!("Boon.Haste").is_registered() && !gptags::registry::is_registered("Climb"));
    climb::check();

    #[cfg(feature = "constants")]
    assert_eq!(gptags::tags::boon::HASTE, gptags::tag!("Boon.Haste"));

    #[cfg(feature = "serde")]
    {
        let saved = gptags::by_name::serialize(&gptags::tag!("Boon"), serde_json::value::Serializer).unwrap();
        assert_eq!(saved, "Boon");
    }
}
