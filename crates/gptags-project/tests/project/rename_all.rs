//! Several renames as one plan.

use crate::Folder;
use gptags_project::{ErrorKind, RenameOptions};

const FILES: [(&str, &str); 4] = [
    ("tags/a.gptags", "\u{feff}{\r\n  \"registered\": true,\r\n  \"tags\": [\"Item.Axe\", \"Item.Bow\"]\r\n}\r\n"),
    ("tags/b.gptags", r#"{"registered": true, "tags": ["Loot.Axe", "Loot.Gem"], "comments": {"Loot.Gem": "Red."}}"#),
    ("src/main.rs", "const ALL: [Tag; 2] = [gptags::tag!(\"Item.Axe\"), gptags::tag!(\"Item.Bow\")];\n"),
    ("assets/loot.json", "\u{feff}[\"Loot.Gem\", \"Item.Bow\"]"),
];

#[test]
fn it_writes_the_bytes_of_one_rename_after_another_and_is_undone_whole() {
    let renames = [("Item.Axe", "Gear.Axe"), ("Loot.Gem", "Gear.Gem"), ("Item.Bow", "Gear.Bow")];
    let (together, apart, options) = (Folder::new(&FILES), Folder::new(&FILES), RenameOptions::default());
    let plan = together.applied(|workspace| workspace.rename_all(&renames, &options));
    for (old, new) in renames {
        apart.edit(|workspace| workspace.rename(old, new, &options));
    }
    for (path, first) in FILES {
        assert_eq!(together.read(path), apart.read(path));
        assert_ne!(together.read(path), first);
    }
    together.edit(|workspace| workspace.undo(&plan));
    assert_eq!(FILES.map(|(path, _)| together.read(path)), FILES.map(|(_, first)| first));
}

#[test]
fn two_tags_get_one_name_only_in_a_merge() {
    let (folder, mut options) = (Folder::new(&FILES), RenameOptions::default());
    let renames = [("Item.Axe", "Gear.Axe"), ("Loot.Axe", "Gear.Axe")];
    assert_eq!(folder.open().rename_all(&renames, &options).unwrap_err().kind, ErrorKind::Exists);
    options.merge = true;
    folder.edit(|workspace| workspace.rename_all(&renames, &options));
    assert_eq!(folder.open().tag("Gear.Axe").unwrap().facts.old_names, ["Item.Axe", "Loot.Axe"]);
}
