//! Scopes, metadata and families in the registry.

use crate::{fresh, t, vocabulary};
use gptags::{ValueType, registry, tag};

#[test]
fn scopes_come_and_go_with_their_sources() {
    let _registry = fresh();
    let baked = Vec::from_iter(registry::scopes());
    let added = || Vec::from_iter(registry::scopes().filter(|scope| !baked.contains(scope)));
    assert!(baked.contains(&"source"));
    registry::set_source("a", vocabulary(r#""scopes": ["pet", "mount", "source"]"#)).unwrap();
    registry::set_source("b", vocabulary(r#""scopes": ["pet"]"#)).unwrap();
    assert_eq!(added(), ["mount", "pet"]);
    registry::remove_source("a");
    assert_eq!(added(), ["pet"]);
    registry::remove_source("b");
    assert!(registry::scopes().eq(baked));
}

#[test]
fn a_mods_metadata_overrides_the_games_until_it_is_removed() {
    let _registry = fresh();
    let (done, fingerprint) = (tag!("Quest.Done"), registry::fingerprint());
    assert_eq!(tag!("Status.OnFire").comment(), Some("Loses health each round."));
    let world = include_str!("../../../../tags/world.gptags");
    let edited = world.replacen('{', r#"{"meta": {"Quest.Done": {"icon": "tick.png", "label": "Done"}},"#, 1);
    registry::set_source("tags/world.gptags", gptags::Vocabulary::from_gptags(edited.as_bytes()).unwrap()).unwrap();
    registry::set_source("zeal", vocabulary(r#""meta": {"Quest.Done": {"icon": "star.png"}}"#)).unwrap();
    assert_eq!([done.meta("icon"), done.meta("label"), done.meta("size")], [Some("star.png"), Some("Done"), None]);
    assert_eq!([tag!("Quest").meta("icon"), done.comment()], [None; 2]);
    registry::remove_source("zeal");
    assert_eq!((done.meta("icon"), registry::fingerprint()), (Some("tick.png"), fingerprint));
    registry::unregister("Quest").unwrap();
    assert_eq!(done.meta("icon"), None);
}

#[test]
fn a_family_follows_its_rename_and_a_tag_has_only_one() {
    let _registry = fresh();
    let pets = r#""tags": ["Pet.Owl", "Steed", "Familiar"], "types": {"Familiar": "tag:Pet"}"#;
    registry::set_source("pets", vocabulary(pets)).unwrap();
    assert_eq!((t("Familiar").value_type(), t("Familiar").value_family()), (ValueType::Tag, Some(t("Pet"))));
    registry::set_source("old", vocabulary(r#""types": {"Familiar": "tag"}"#)).unwrap();
    let refusal = |fields| registry::set_source("other", vocabulary(fields)).unwrap_err().to_string();
    assert!(refusal(r#""types": {"Familiar": "tag:Steed"}"#).contains("two types: tag:Steed in other and tag:Pet"));
    assert!(refusal(r#""types": {"Steed": "tag:Hose"}"#).contains("`Hose` is not a tag"));
    registry::set_source("patch", vocabulary(r#""redirects": {"Pet": "Animal"}"#)).unwrap();
    assert_eq!(t("Familiar").value_family(), Some(t("Animal")));
    registry::remove_source("pets");
    assert_eq!(t("Familiar").value_family(), None);
}
