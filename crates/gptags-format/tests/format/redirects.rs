//! Redirects, against a record of what each name became.

use crate::{merged, seeded};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;
use std::collections::BTreeMap;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_name_of_every_release_leads_to_its_tag(moves in prop::collection::vec(any::<(Index, Index, bool)>(), 1..8)) {
        // Each name that ever was, and what it is called today.
        let mut today = BTreeMap::from(["A", "A.B", "A.B.C", "A.Bc", "D", "D.B", "D.B.E"].map(|it| (it.to_owned(), it.to_owned())));
        let mut redirects = BTreeMap::new();
        for (nth, (which, parent, to_root)) in moves.into_iter().enumerate() {
            let live = Vec::from_iter(today.values().cloned());
            let (old, parent) = (which.get(&live), parent.get(&live));
            let within = |name: &str| name == old || name.starts_with(&format!("{old}."));
            let new = if to_root || within(parent) { format!("N{nth}") } else { format!("{parent}.N{nth}") };
            today.values_mut().filter(|name| within(name)).for_each(|name| *name = name.replacen(old, &new, 1));
            today.extend(Vec::from_iter(today.values().map(|name| (name.clone(), name.clone()))));
            redirects.insert(old.clone(), new);
        }
        let tags = Vec::from_iter(today.values());
        let project = merged(&[json!({ "registered": true, "tags": tags, "redirects": redirects }).to_string()]);
        prop_assert_eq!(&project.diagnostics, &[]);
        for (old, new) in &today {
            prop_assert_eq!(project.vocabulary.resolve(old).map(|index| project.vocabulary.name(index)), Some(new.as_str()));
        }
    }
}

#[test]
fn children_may_be_merged_into_their_parent() {
    let project = merged(&[crate::file(r#""tags": ["A.X"], "redirects": {"A.B": "A", "A.C": "A"}"#)]);
    assert_eq!(project.diagnostics, []);
    assert_eq!(["A.B", "A.C", "A.B.X", "A.C.X"].map(|old| project.vocabulary.resolve(old)), [0, 0, 1, 1].map(Some));
}

#[test]
fn two_redirects_of_one_name_may_meet_further_on() {
    let game = crate::file(r#""tags": ["C", "D"], "redirects": {"A": "C", "B": "C"}"#);
    let project = merged(&[&game, &crate::file(r#""redirects": {"A": "B"}"#)]);
    assert_eq!((project.vocabulary.resolve("A"), project.diagnostics), (Some(0), vec![]));
    assert_eq!(merged(&[&game, &crate::file(r#""redirects": {"A": "D"}"#)]).diagnostics.len(), 1);
}
