use crate::Folder;
use gptags_format::name;
use gptags_project::{ErrorKind, NewTag, RenameOptions};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use std::collections::BTreeMap;

pub fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config(60))]

    /// The model is a map from every name that ever was a tag to the tag that it became.
    #[test]
    fn every_name_keeps_its_meaning_through_any_history(
        steps in prop::collection::vec((any::<Index>(), "[ABCD](\\.[xyz]){0,2}", 0..8u8), 1..12),
    ) {
        let folder = Folder::new(&[
            ("a.gptags", r#"{"registered": true, "tags": ["A.x.y", "A.y"]}"#),
            ("b.gptags", r#"{"registered": true, "tags": ["A.x.z", "B.z"]}"#),
        ]);
        let mut meanings = BTreeMap::<String, String>::new();
        for (pick, new, mode) in steps {
            folder.open().update_lock().unwrap().apply().unwrap();
            let workspace = folder.open();
            let names: Vec<&str> = workspace.tags().tree().names().collect();
            meanings.extend(names.iter().map(|&name| (name.to_owned(), name.to_owned())));
            let old = *pick.get(&names);
            let earlier = meanings.iter().find(|(name, now)| *now == old && *name != old).map(|(name, _)| name.clone());
            let new = earlier.filter(|_| mode > 5).unwrap_or(new);
            let options = RenameOptions { merge: mode % 2 == 1, redirect: None };
            match if mode == 0 { workspace.add(&[NewTag::new(&new)], None) } else { workspace.rename(old, &new, &options) } {
                Ok(plan) => plan.apply().unwrap(),
                Err(error) => {
                    prop_assert!(matches!(error.kind, ErrorKind::Invalid | ErrorKind::Exists | ErrorKind::OldName), "{old} {new}: {error}");
                    continue;
                }
            }
            let workspace = folder.open();
            let vocabulary = workspace.valid_vocabulary().unwrap();
            for (name, now) in &mut meanings {
                *now = name::renamed(now, old, &new).filter(|_| mode > 0).unwrap_or_else(|| now.clone());
                prop_assert_eq!(vocabulary.resolve(name).map(|index| vocabulary.name(index)), Some(now.as_str()), "{}", name);
            }
        }
    }
}
