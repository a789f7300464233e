//! Names that look alike, lookups that miss, and tags that are awkward as identifiers.

use gptags::{Tag, TagCollection, registry, tag, tags};

fn main() {
    // Shared letters are not ancestry.
    assert_eq!(Vec::from_iter(tags::FIRE.descendants()), [tag!("Fire.Small")]);
    let held = TagCollection::from([tag!("Firefly.Glow"), tag!("Fire_Pit"), tag!("Camp.Fire.Lit")]);
    assert!(!held.contains(tags::FIRE) && held.contains(tags::camp::FIRE));

    // Looking up creates nothing.
    let before = Vec::from_iter(registry::all());
    assert!("Key.Bras".parse::<Tag>().unwrap_err().to_string().contains("Key.Brass"));
    let misspelt = Tag::from_name("Key.Bras");
    assert!(!held.contains(misspelt) && !TagCollection::from([misspelt]).contains(tags::KEY));
    assert!(misspelt.name().is_none() && !misspelt.is_descendant_of(tags::KEY));
    assert_eq!(Vec::from_iter(tags::KEY.descendants()), [tags::key::BRASS]);
    assert_eq!(Vec::from_iter(registry::all()), before);

    for (constant, name) in [
        (tags::ammo::_9MM__41B4CDD2, "Ammo.9mm"),
        (tags::ammo::_9MM__ECFDEBB6, "Ammo._9mm"),
        (tags::target::SELF, "Target.Self"),
        (tags::target::self_::HEAL, "Target.Self.Heal"),
        (tags::item::TYPE, "Item.type"),
        (tags::input::T, "Input.T"),
        (tags::input::tag::TAG, "Input.Tag.Tag"),
    ] {
        assert_eq!((constant, constant.name()), (Tag::from_name(name), Some(name)));
    }
    println!("done");
}
