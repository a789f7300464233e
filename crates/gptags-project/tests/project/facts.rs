//! What the files say about a tag goes where the tag goes, and an edit says what it breaks.

use crate::Folder;
use gptags_format::diagnostic::Kind;
use gptags_format::value::ValueType;
use gptags_project::{CommentChoice, Error, ErrorKind, NewTag, Plan, RemoveOptions, RenameOptions, Workspace};
use serde_json::json;

const HEALTH: &str = r#"{"registered": true, "tags": ["Stat.Health"], "comments": {"Stat.Health": "Life."},
    "types": {"Stat.Health": "f32"}, "scopes": ["target"], "meta": {"Stat.Health": {"icon": "heart.png"}}}"#;
const BARE: &str = r#"{"registered": true, "tags": ["Stat.Health"]}"#;
const CONFLICTED: &str =
    "{\"registered\": true, \"tags\": [\n<<<<<<< a\n\"Stat.Health\"\n=======\n\"Other\"\n>>>>>>> b\n]}";
const MANIFEST: &str = "[package]\nname = \"game\"\n[dependencies]\ngptags = \"1\"\n";

type Edit = fn(&Workspace) -> Result<Plan, Error>;

fn places(plan: &Plan) -> Vec<String> {
    plan.breaks().map(|note| note.place.as_ref().unwrap().to_string()).collect()
}

#[test]
fn a_redirect_and_a_parents_comment_follow_into_a_draft_and_back() {
    let pets = r#"{"registered": true, "tags": ["Own", "Pet.Kat"], "comments": {"Pet": "Tame."}}"#;
    let folder = Folder::new(&[("a.gptags", pets)]);
    folder.edit(|it| it.rename("Pet.Kat", "Pet.Cat", &RenameOptions::default()));
    folder.edit(|it| it.move_listings(&["Pet.Cat"], None, "pets.gptags", None));
    assert_eq!(folder.json("a.gptags"), json!({"registered": true, "tags": ["Own"]}));
    folder.edit(|it| it.set_registered("pets.gptags", false));
    folder.edit(|it| it.add(&[NewTag::new("Pet.Cat")], Some("a.gptags")));
    let workspace = folder.open();
    assert_eq!(workspace.vocabulary().comments["Pet"], "Tame.");
    assert_eq!(workspace.tag("Pet.Cat").unwrap().facts.old_names, ["Pet.Kat"]);
}

#[test]
fn a_duplicate_keeps_its_facts_when_their_file_leaves_the_build() {
    let edits: [Edit; 3] = [
        |it| it.set_registered("a.gptags", false),
        |it| it.delete_file("a.gptags", false),
        |it| it.move_listings(&["Stat"], Some("a.gptags"), "draft.gptags", None),
    ];
    for edit in edits {
        let folder = Folder::new(&[("a.gptags", HEALTH), ("b.gptags", BARE), ("draft.gptags", r#"{"tags": []}"#)]);
        let before = folder.open().vocabulary().clone();
        folder.edit(edit);
        let after = folder.open().valid_vocabulary().unwrap().clone();
        assert_eq!((&after, &after.comments, &after.meta), (&before, &before.comments, &before.meta));

        folder.write("a.gptags", HEALTH);
        folder.write("b.gptags", CONFLICTED);
        assert_eq!(edit(&folder.open()).unwrap_err().message, "b.gptags has an error, so it is left untouched");
    }
}

#[test]
fn a_draft_that_says_something_else_is_not_registered_in_silence() {
    let folder = Folder::new(&[("a.gptags", BARE), ("b.gptags", &HEALTH.replace("true", "false"))]);
    let plan = folder.open().set_registered("b.gptags", true).unwrap();
    assert!(plan.notes()[0].message.starts_with("`Stat.Health` gets the type f32 in place of u64 and other metadata"));
}

#[test]
fn an_edit_lists_the_uses_that_it_breaks() {
    let folder = Folder::new(&[("a.gptags", BARE), ("draft.gptags", r#"{"tags": ["Stat.Health"]}"#)]);
    let add = folder.applied(|it| it.add(&[NewTag::new("Stat.Mana")], None));
    folder.write("Cargo.toml", MANIFEST);
    folder.write("src/lib.rs", "const A: Tag = gptags::tag!(\"Stat.Mana\");");
    folder.write("data.json", r#"["Stat.Health"]"#);
    let workspace = folder.open();
    assert_eq!(places(&workspace.set_registered("a.gptags", false).unwrap()), ["data.json:1:3", "src/lib.rs:1:30"]);
    assert_eq!(places(&workspace.keep_one_listing("Stat.Health", "draft.gptags").unwrap()), ["data.json:1:3"]);
    assert_eq!(places(&workspace.undo(&add).unwrap()), ["src/lib.rs:1:30"]);
    assert!(places(&workspace.keep_one_listing("Stat.Health", "a.gptags").unwrap()).is_empty());

    let rename = folder.applied(|it| it.rename("Stat", "Attribute", &RenameOptions::default()));
    assert!(places(&folder.open().undo(&rename).unwrap()).is_empty());
    folder.write("later.json", r#"["Attribute.Mana"]"#);
    assert_eq!(places(&folder.open().undo(&rename).unwrap()), ["later.json:1:3"]);
}

#[test]
fn an_edit_lists_the_rules_and_values_that_it_breaks() {
    let tags = r#"{"registered": true, "tags": ["Class.Mage", "Class.Monk", "Hero.Job", "Hero.Level", "Pet.Owl"],
        "types": {"Hero.Job": "tag:Class"}, "scopes": ["target"]}"#;
    let data = "[{\"Hero.Job\": \"Class.Mage\"},\n\"Hero.Level += target:Hero.Level\",\n\"Hero.Job += 1\"]";
    let source = "gptags::tag_enum! { enum Pet = \"Pet\" }\nfn f() { gptags::query!(\"Hero.Job is Class.Mage\"); }";
    let folder =
        Folder::new(&[("a.gptags", tags), ("Cargo.toml", MANIFEST), ("data.json", data), ("src/lib.rs", source)]);
    let workspace = folder.open();
    let rename = |old, new| places(&workspace.rename(old, new, &RenameOptions::default()).unwrap());
    assert_eq!(rename("Class.Mage", "Pet.Mage"), ["data.json:1:16", "src/lib.rs:2:38"]);
    assert_eq!(rename("Pet.Owl", "Bird.Owl"), ["src/lib.rs:1:33"]);
    assert!(rename("Class", "Role").is_empty() && rename("Class.Mage", "Class.Witch").is_empty());
    assert_eq!(
        places(&crate::set_type(&workspace, "Hero.Job", Some("tag:Pet")).unwrap()),
        ["data.json:1:16", "src/lib.rs:2:38"]
    );
    assert_eq!(places(&crate::set_type(&workspace, "Hero.Level", Some("tag:Pet")).unwrap()), ["data.json:2:2"]);
    assert_eq!(places(&workspace.declare_scope("target", false).unwrap()), ["data.json:2:16"]);

    let widen = folder.applied(|it| crate::set_type(it, "Hero.Job", Some("tag")));
    folder.write("later.json", r#"{"Hero.Job": "Pet.Owl"}"#);
    assert_eq!(places(&folder.open().undo(&widen).unwrap()), ["later.json:1:15"]);
}

#[test]
fn a_librarys_file_stays_where_its_macro_looks() {
    let source = "gptags::vocabulary!(\"a.gptags\");\nconst A: Tag = tag!(\"Stat.Health\");";
    let folder = Folder::new(&[("a.gptags", HEALTH), ("Cargo.toml", MANIFEST), ("src/lib.rs", source)]);
    let workspace = folder.open();
    for refused in [workspace.move_file("a.gptags", "b.gptags"), workspace.delete_file("a.gptags", false)] {
        assert!(refused.unwrap_err().message.contains("`vocabulary!` names a.gptags"));
    }
    assert_eq!(places(&workspace.move_listings(&["Stat"], None, "b.gptags", None).unwrap()), ["src/lib.rs:2:22"]);
}

#[test]
fn adding_a_name_that_a_conflicted_file_lists_warns() {
    let folder = Folder::new(&[("a.gptags", CONFLICTED)]);
    let plan = folder.open().add(&[NewTag::new("Other"), NewTag::new("Stat")], Some("b.gptags")).unwrap();
    let [warning] = plan.notes() else { panic!("{:?}", plan.notes()) };
    assert_eq!((warning.kind, warning.place.as_ref().unwrap().line), (Kind::Duplicate, 5));
}

#[test]
fn two_comments_that_meet_in_one_file_need_a_choice() {
    let choices =
        [(CommentChoice::Moved, "Life."), (CommentChoice::Target, "HP."), (CommentChoice::Both, "HP.\nLife.")];
    for (choice, comment) in choices {
        let folder = Folder::new(&[("a.gptags", HEALTH), ("b.gptags", &HEALTH.replace("Life", "HP"))]);
        assert_eq!(
            folder.open().move_listings(&["Stat"], None, "b.gptags", None).unwrap_err().kind,
            ErrorKind::CommentsDiffer
        );
        folder.edit(|it| it.move_listings(&["Stat"], None, "b.gptags", Some(choice)));
        assert_eq!(folder.read("b.gptags"), HEALTH.replace("\"Life.\"", &json!(comment).to_string()));
    }
}

#[test]
fn metadata_scopes_and_families_are_set_renamed_and_copied() {
    let folder = Folder::new(&[(
        "a.gptags",
        "{\r\n\t\"registered\": true,\r\n\t\"tags\": [\"Hero.Class\", \"Hero.Job.Mage\"]\r\n}",
    )]);
    folder.edit(|it| crate::set_type(it, "Hero.Class", Some("tag:Hero.Job")));
    folder.edit(|it| it.add(&[NewTag { declared: Some(ValueType::Tag.into()), ..NewTag::new("Hero.Class") }], None));
    for (key, value) in [("icon", Some("a \"b\".png")), ("label", Some("Job")), ("x", Some("")), ("x", None)] {
        folder.edit(|it| it.set_meta("Hero.Job", key, value));
    }
    for (scope, is_declared) in
        [("target", true), ("caster", true), ("world", true), ("source", true), ("caster", false)]
    {
        folder.edit(|it| it.declare_scope(scope, is_declared));
    }
    folder.edit(|it| it.rename("Hero.Job", "Hero.Role", &RenameOptions::default()));
    folder.edit(|it| it.copy_family("Hero", "Foe"));
    folder.edit(|it| it.remove(&["Hero.Role.Mage"], &RemoveOptions::default()));
    let meta = json!({"icon": "a \"b\".png", "label": "Job"});
    let expected = json!({
        "registered": true,
        "tags": ["Foe.Class", "Foe.Role.Mage", "Hero.Class", "Hero.Role"],
        "types": {"Foe.Class": "tag:Foe.Role", "Hero.Class": "tag:Hero.Role"},
        "redirects": {"Hero.Job": "Hero.Role"},
        "scopes": ["target", "world"],
        "meta": {"Foe.Role": meta, "Hero.Role": meta},
    });
    assert_eq!(folder.json("a.gptags"), expected);
    assert!(!folder.read("a.gptags").replace("\r\n", "").contains('\n'));
    assert_eq!(folder.open().declare_scope("not", true).unwrap_err().kind, ErrorKind::Invalid);
    assert_eq!(folder.open().remove(&["Foe.Role"], &RemoveOptions::default()).unwrap_err().kind, ErrorKind::WouldBreak);
}

#[test]
fn a_field_that_a_file_uses_for_something_else_is_never_overwritten() {
    let text = "{\n  \"registered\": true,\n  \"tags\": [\n    \"A\"\n  ],\n  \"scopes\": {\"a\": 1},\n  \"meta\": \"v2\"\n}\n";
    let folder = Folder::new(&[("a.gptags", text)]);
    let workspace = folder.open();
    assert!(workspace.format(&[]).unwrap().changes().is_empty());
    assert_eq!(workspace.set_meta("A", "icon", Some("a.png")).unwrap_err().kind, ErrorKind::Broken);
    assert_eq!(workspace.declare_scope("target", true).unwrap_err().kind, ErrorKind::Broken);
}

#[test]
fn a_deleted_redirect_frees_only_its_own_name() {
    let text = r#"{"registered": true, "tags": ["C.x"], "redirects": {"A": "B", "B": "C"}}"#;
    let folder = Folder::new(&[("a.gptags", text), ("gptags.lock", "A.x\nB.x\n"), ("a.json", r#"["A.x", "B.x"]"#)]);
    assert_eq!(folder.open().remove_redirect("B", false).unwrap_err().kind, ErrorKind::Shipped);
    assert_eq!(folder.open().remove_redirect("B.x", true).unwrap_err().help, "the redirect of `B` covers it");
    assert_eq!(places(&folder.applied(|it| it.remove_redirect("B", true))), ["a.json:1:10"]);
    assert_eq!((&folder.json("a.gptags")["redirects"], &*folder.read("gptags.lock")), (&json!({"A": "C"}), "A.x\n"));
}

#[test]
fn all_duplicates_of_two_files_go_in_one_step() {
    let folder =
        Folder::new(&[("a.gptags", &HEALTH.replace("[\"Stat.Health\"]", r#"["A", "A", "B", "Stat.Health"]"#))]);
    folder.write("b.gptags", r#"{"registered": true, "tags": ["B", "Stat.Health"]}"#);
    folder.edit(|it| it.keep_listings_in("b.gptags", "a.gptags"));
    folder.edit(|it| it.keep_listings_in("a.gptags", "a.gptags"));
    assert_eq!(folder.json("a.gptags"), json!({"registered": true, "tags": ["A"], "scopes": ["target"]}));
    assert_eq!(folder.json("b.gptags")["meta"], json!({"Stat.Health": {"icon": "heart.png"}}));
}
