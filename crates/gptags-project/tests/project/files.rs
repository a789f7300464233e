use crate::Folder;
use gptags_format::value::ValueType;
use gptags_project::{ErrorKind, NewTag, RemoveOptions};
use serde_json::json;

fn folder() -> Folder {
    Folder::new(&[
        (
            "a.gptags",
            r#"{"registered": true, "tags": ["Hex.Sleep", "Own"], "comments": {"Hex": "Magic.", "Own": "Mine."}, "redirects": {"Spell": "Hex"}}"#,
        ),
        ("b.gptags", r#"{"registered": true, "tags": ["Hex.Curse", "Hex.Sleep"], "types": {"Hex.Sleep": "f32"}}"#),
        ("draft.gptags", r#"{"tags": ["Hex.Mute", "Own"], "types": {"Hex.Mute": "bool"}}"#),
    ])
}

#[test]
fn the_hierarchy_spans_all_files() {
    let workspace = folder().open();
    let summary = workspace.tags().iter().map(|node| {
        let flags =
            [(node.is_implied(), " implied"), (node.is_duplicate(), " duplicate"), (!node.facts.registered, " draft")];
        let flags: String = flags.into_iter().filter_map(|(set, flag)| set.then_some(flag)).collect();
        format!("{} {:?} {:?} {:?}{flags}", node.name, node.facts.files, node.value_type(), node.facts.old_names)
    });
    let expected = [
        r#"Hex [0, 1, 2] None ["Spell"] implied"#,
        r#"Hex.Curse [1] None ["Spell.Curse"]"#,
        "Hex.Mute [2] Some(Bool) [] draft",
        r#"Hex.Sleep [0, 1] Some(F32) ["Spell.Sleep"] duplicate"#,
        "Own [0, 2] None [] duplicate",
    ];
    assert_eq!(summary.collect::<Vec<_>>(), expected);
}

#[test]
fn a_listing_moves_with_its_comment_and_type() {
    let folder = folder();
    let fingerprint = folder.open().vocabulary().fingerprint();
    folder.open().move_listings(&["Hex.Sleep"], Some("b.gptags"), "a.gptags", None).unwrap().apply().unwrap();
    assert_eq!(folder.json("b.gptags"), json!({"registered": true, "tags": ["Hex.Curse"]}));
    folder.open().move_listings(&["Own"], None, "new/c.gptags", None).unwrap().apply().unwrap();
    assert_eq!(folder.json("new/c.gptags"), json!({"registered": true, "tags": ["Own"], "comments": {"Own": "Mine."}}));
    folder.open().move_file("a.gptags", "new/a.gptags").unwrap().apply().unwrap();
    assert_eq!(folder.open().vocabulary().fingerprint(), fingerprint);
    folder.open().move_listings(&["Hex"], None, "draft.gptags", None).unwrap().apply().unwrap();
    assert_eq!(folder.json("draft.gptags")["redirects"], json!({"Spell": "Hex"}));
    assert_eq!(folder.json("draft.gptags")["types"], json!({"Hex.Mute": "bool", "Hex.Sleep": "f32"}));
}

#[test]
fn what_a_deleted_file_said_follows_the_tags_that_live_on() {
    let folder = folder();
    folder.open().delete_file("a.gptags", false).unwrap().apply().unwrap();
    assert!(!folder.path("a.gptags").exists());
    assert_eq!(folder.json("b.gptags")["comments"], json!({"Hex": "Magic."}));
    assert_eq!(folder.json("b.gptags")["redirects"], json!({"Spell": "Hex"}));
    assert_eq!(folder.json("draft.gptags")["comments"], json!({"Own": "Mine."}));
}

#[test]
fn comments_types_and_registration() {
    let folder = folder();
    folder.open().set_comment("Hex.Curse", "Bad.").unwrap().apply().unwrap();
    folder.open().set_comment("Own", " ").unwrap().apply().unwrap();
    crate::set_type(&folder.open(), "Hex.Sleep", None).unwrap().apply().unwrap();
    crate::set_type(&folder.open(), "Hex.Mute", Some("i32")).unwrap().apply().unwrap();
    folder.open().set_registered("draft.gptags", true).unwrap().apply().unwrap();
    let workspace = folder.open();
    assert_eq!(Vec::from_iter(workspace.vocabulary().comments.keys()), ["Hex", "Hex.Curse"]);
    assert_eq!(workspace.vocabulary().types, [("Hex.Mute".to_owned(), ValueType::I32)].into());
    workspace.update_lock().unwrap().apply().unwrap();
    assert_eq!(folder.open().set_registered("draft.gptags", false).unwrap_err().kind, ErrorKind::WouldBreak);
}

#[test]
fn groups_and_their_blank_lines_stay() {
    let text = "{\n    \"registered\": true,\n    \"tags\": [\n        \"Z.a\",\n\n        \"B.b\",\n        \"B.a\",\n\n        \"C\"\n    ]\n}";
    let folder = Folder::new(&[("a.gptags", text)]);
    folder.open().add(&[NewTag::new("Z.b"), NewTag::new("A")], None).unwrap().apply().unwrap();
    folder.open().remove(&["B.b"], &RemoveOptions::default()).unwrap().apply().unwrap();
    let expected = text.replace("\"Z.a\",", "\"Z.a\",\n        \"Z.b\",").replace("\"B.b\",\n        ", "");
    assert_eq!(folder.read("a.gptags"), expected.replace("\"C\"", "\"C\",\n        \"A\""));
}

#[test]
fn the_lock_is_written_as_it_was_released() {
    let folder = Folder::new(&[("a.gptags", include_str!("../../../gptags-format/tests/format/fixtures/v2.gptags"))]);
    folder.edit(|workspace| workspace.update_lock());
    let released = include_str!("../../../gptags-format/tests/format/fixtures/v2.lock");
    assert_eq!(folder.read("gptags.lock"), released.replace('\r', ""));
}
