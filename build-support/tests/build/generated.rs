//! The text of what the build writes.

use crate::{Project, listing, names, project, seeded};
use gptags_build::emit;
use gptags_build::name_table::Origin;
use gptags_format::file::TagFile;
use gptags_format::lock::Lock;
use proptest::prelude::*;
use serde_json::json;

fn report(game: &Project, with_constants: bool) -> String {
    let files = emit::files(
        &game.vocabulary,
        &game.files,
        &Origin { root: Some("/game".into()), out_dir: "/out".into() },
        with_constants,
    );
    let entry = |(name, bytes): (&str, Vec<u8>)| {
        let hex = |row: &[u8]| row.iter().map(|byte| format!("{byte:02x}")).collect::<String>() + "\n";
        let text = if name.ends_with(".bin") {
            bytes.chunks(48).map(hex).collect()
        } else {
            String::from_utf8(bytes).unwrap()
        };
        format!("==== {name}\n{}\n", text.trim_end())
    };
    files.into_iter().map(entry).collect()
}

#[test]
fn a_small_game() {
    let effects = json!({
        "tags": ["Effects.Buff.Speed", "Effects.OnFire"],
        "comments": { "Effects.OnFire": "Loses 5% a turn.\nSee [water]." },
        "redirects": { "Effects.Boon": "Effects.Buff" },
    });
    let stats = json!({ "tags": ["Stat.Hp", "Stat.HP", "Type.2D"], "types": { "Stat.Hp": "f32" } });
    insta::assert_snapshot!(report(&project(&[("tags/effects.gptags", effects), ("\"odd\".gptags", stats)]), true));
}

#[test]
fn no_tags() {
    insta::assert_snapshot!(report(&Project::default(), true));
}

#[test]
fn the_constants_can_be_left_out() {
    assert!(report(&listing(&["Pet.Owl"]), true).contains("OWL"));
    assert!(!report(&listing(&["Pet.Owl"]), false).contains("OWL"));
}

#[test]
fn a_file_that_cannot_be_read_does_not_make_its_tags_look_vanished() {
    let faults = |text: &str| {
        let files = vec![TagFile::parse("a.gptags", text.as_bytes())];
        let (_, errors) = gptags_format::merge::project(&files, Some(&Lock::parse(b"Pet.Owl")));
        Vec::from_iter(errors.into_iter().map(|error| error.place.unwrap().path))
    };
    assert_eq!(faults(r#"{"registered": true, "tags": ["Pet.Owl""#), ["a.gptags"]);
    assert_eq!(faults(r#"{"registered": false, "tags": ["Pet.Owl"]}"#), ["gptags.lock"]);
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn the_order_of_files_and_of_tags_changes_no_byte(mut first in names(20), mut second in names(20)) {
        let file = |path, tags: &[String]| {
            let tags = [tags, &["Both".to_owned()]].concat();
            (path, json!({ "tags": tags, "comments": { "Both": path } }))
        };
        let before = report(&project(&[file("a.gptags", &first), file("b.gptags", &second)]), true);
        first.reverse();
        second.extend(second.clone());
        prop_assert_eq!(report(&project(&[file("b.gptags", &second), file("a.gptags", &first)]), true), before);
    }
}
