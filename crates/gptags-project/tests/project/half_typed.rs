//! Source and data files in any state of being typed.

use crate::Folder;
use crate::properties::config;
use gptags_import::unreal;
use gptags_project::{ErrorKind, RenameOptions};
use proptest::prelude::*;

const EXTENSIONS: [&str; 12] = ["csv", "ini", "json", "jsonl", "lua", "md", "own", "ron", "rs", "toml", "xml", "yaml"];

/// Pieces of every format, between bars.
const PIECES: &str = "Hex.Sleep|Hex.Sleep|\"Hex.Sleep\"|'Hex.Sleep'|Hex.Slep| or | > 1|é|😀| | |\n|\r\n|\n  |\t|\"|'|\\|\\u00|\
    {|}|[|]|(|)|,|;|:|: |=| = |- |? |#|//|/*|*/|--|[[|]]|!a |&a |*a|>|%A é|---|<a>|</a>|<a b=|/>|&#|&gt;|<![CDATA[|]]>|\
    \"\"\"|r#\"|NaN|tag|\"tag\"|when|seconds|tag!(|query!(|.parse()|Hex|.|\r|\\u{|\\\n|\
    use gptags::tags::{|use gptags::tags::hex::*;|gptags::tags::|hex::|SLEEP|{SLEEP}|sleep|use |pub |mod |self|super::|as |*|::|\
    Tag,DevComment\n|+GameplayTagList=(Tag=";

fn text() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(Vec::from_iter(PIECES.split('|')));
    prop::collection::vec(piece, 1..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(config(80))]

    #[test]
    fn any_text_is_checked_and_a_rename_changes_only_the_name(text in text()) {
        let folder = Folder::new(&[("a.gptags", r#"{"registered": true, "tags": ["Hex.Sleep"]}"#)]);
        for extension in EXTENSIONS {
            let path = format!("a.{extension}");
            folder.write(&path, &text);
            let _ = unreal::import(&[folder.path(&path)], &Default::default(), &Default::default());
        }
        let workspace = folder.open();
        for problem in workspace.check(&[]) {
            prop_assert!(text.get(problem.span.clone()).is_some(), "{problem:?}");
        }
        for new in ["Charm.Slumber", "not", "Hex.Dream"] {
            let plan = match workspace.rename("Hex.Sleep", new, &RenameOptions::default()) {
                Err(error) if error.kind == ErrorKind::WouldBreak => continue,
                plan => plan.unwrap(),
            };
            prop_assert_eq!(&plan.changes()[0].path, "a.gptags");
            // The other names can need quotes, or another import.
            for change in plan.changes()[1..].iter().filter(|change| new == "Hex.Dream" && change.path != "a.rs") {
                let after = String::from_utf8(change.after.clone().unwrap()).unwrap();
                prop_assert_eq!(&after.replace("Dream", "Sleep"), &text, "{}", change.path);
            }
        }
    }
}
