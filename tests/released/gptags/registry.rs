//! The registry, and vocabularies that are read at run time.

use crate::{names, vocabulary};
use gptags::{SubscriptionId, Tag, ValueType, Vocabulary, registry, tag};

#[test]
fn the_baked_tags() {
    assert_eq!(names(registry::roots().clone()), ["Boon", "Hero", "Hex", "Role"]);
    let all = names(registry::all().clone());
    assert!(all.len() == 20 && all.is_sorted());
    assert_eq!(registry::sources().collect::<Vec<String>>(), ["tags/game.gptags"]);
    assert!(registry::is_registered("Hex.Sleep") && !registry::is_registered("Hex.Doze"));
}

#[test]
fn tags_for_a_while() {
    let (sender, changes) = std::sync::mpsc::channel();
    let subscription: SubscriptionId =
        registry::subscribe(move || sender.send(registry::is_registered("Arena")).unwrap());
    let generation: u64 = registry::generation();
    registry::register("Arena.Champion\r\n\n Arena.Rookie ").unwrap();
    registry::unsubscribe(subscription);
    registry::unregister("Hex.Curse").unwrap();
    assert_eq!(Vec::from_iter(changes.try_iter()), [true]);
    assert!(registry::generation() > generation);
    assert_eq!(names(Tag::from_name("Arena").children()), ["Arena.Champion", "Arena.Rookie"]);
    assert_eq!(names(tag!("Hex").descendants()), ["Hex.Sleep"]);
    registry::reset();
    assert!(!registry::is_registered("Arena") && tag!("Hex.Curse.Weak").is_registered());
}

#[test]
fn sources() {
    registry::set_source("pets", Vocabulary::from_names("Pet.Owl").unwrap()).unwrap();
    registry::reset();
    assert!(registry::is_registered("Pet.Owl") && registry::sources().any(|name| name == "pets"));
    let (first, second) = (vocabulary(r#""tags": ["A"], "redirects": { "Old": "B" }"#), vocabulary(r#""tags": ["B"]"#));
    registry::update_sources([("first", Some(&first)), ("second", Some(&second)), ("pets", None)]).unwrap();
    assert_eq!("Old".parse(), Ok(Tag::from_name("B")));
    assert_eq!(["first", "second", "pets"].map(registry::remove_source), [true, true, false]);
    assert!(!registry::is_registered("Pet"));
}

#[test]
fn vocabularies() {
    implements!(Vocabulary => [Clone + std::fmt::Debug + Default + Eq + Send + Sync + Unpin + 'static]);
    let pets =
        vocabulary(r#""tags": ["Pet.Age"], "types": { "Pet.Age": "f32" }, "redirects": { "Pet.Old": "Pet.Age" }"#);
    assert_eq!((pets.len(), pets.is_empty(), pets.is_draft()), (2_usize, false, false));
    assert_eq!(Vec::from_iter(pets.tags()), ["Pet", "Pet.Age"].map(Tag::from_name));
    assert_eq!(pets.names().collect::<Vec<&str>>(), ["Pet", "Pet.Age"]);
    assert_eq!(Vec::from_iter(pets.types()), [("Pet.Age", ValueType::F32)]);
    assert_eq!(Vec::from_iter(pets.redirects()), [("Pet.Old", "Pet.Age")]);
    let bytes: Vec<u8> = pets.to_tagbin().unwrap();
    assert_eq!(Vocabulary::from_tagbin(&bytes), Ok(pets));
    let draft = Vocabulary::from_gptags(br#"{ "tags": ["Idea"] }"#).unwrap();
    assert!(draft.is_draft() && draft.is_empty() && Vocabulary::default().is_empty());
}

#[test]
fn a_tag_file_may_have_any_other_field() {
    let pets = vocabulary(r#""tags": ["Pet"], "author": "Zoë", "scopes": 3, "meta": "by hand", "history": [1, 2]"#);
    assert_eq!(pets.fingerprint(), vocabulary(r#""tags": ["Pet"]"#).fingerprint());
}
