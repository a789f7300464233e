use crate::Folder;
use gptags_project::{ErrorKind, RenameOptions};

const TAGS: &str = r#"{"registered": true, "tags": ["Hex.Sleep"]}"#;
const DATA: &str = r#"["Hex.Sleep"]"#;

#[test]
fn a_file_that_changed_since_stops_the_plan_and_its_undo() {
    let folder = Folder::new(&[("a.gptags", TAGS), ("a.json", DATA)]);
    let plan = folder.open().rename("Hex", "Charm", &RenameOptions::default()).unwrap();
    folder.write("a.json", "[]");
    assert_eq!(plan.apply().unwrap_err().kind, ErrorKind::Conflict);
    assert_eq!(folder.read("a.gptags"), TAGS);

    folder.write("a.json", DATA);
    plan.apply().unwrap();
    let renamed = folder.read("a.gptags");
    folder.write("a.gptags", "{}");
    assert_eq!(folder.open().undo(&plan).unwrap_err().kind, ErrorKind::Conflict);
    folder.write("a.gptags", &renamed);
    folder.open().undo(&plan).unwrap().apply().unwrap();
    assert_eq!([folder.read("a.gptags"), folder.read("a.json")], [TAGS, DATA]);
}

#[test]
fn a_new_file_is_not_written_over_one_that_appeared() {
    let folder = Folder::new(&[("a.gptags", TAGS)]);
    let plan = folder.open().create_file("new/b.gptags", false).unwrap();
    folder.write("new/b.gptags", "mine");
    assert_eq!(plan.apply().unwrap_err().kind, ErrorKind::Conflict);
    assert_eq!(folder.read("new/b.gptags"), "mine");
}

#[test]
fn a_new_file_must_be_where_the_build_looks() {
    let folder = Folder::new(&[("a.gptags", TAGS), ("off/.gptagsignore", "")]);
    let absolute = folder.path("b.gptags").display().to_string();
    for path in [
        "",
        "../b.gptags",
        "A.gptags",
        "OFF/b.gptags",
        "a:b?.gptags",
        "x /b.gptags",
        "aux.gptags",
        &absolute,
        ".b.gptags",
        "off/b.gptags",
        "node_modules/b.gptags",
        "a.gptags",
        "a.gptags/b.gptags",
        "b.json",
    ] {
        assert!(folder.open().create_file(path, true).is_err(), "{path}");
    }
    for path in ["./x/b.gptags", "x/./b.gptags", "x//b.gptags"] {
        assert_eq!(folder.open().create_file(path, true).unwrap().changes()[0].path, "x/b.gptags");
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_root() {
    use gptags_format::diagnostic::Kind;
    use gptags_project::NewTag;
    use std::os::unix::fs::{PermissionsExt, symlink};
    let outside = r#"{"registered": true, "tags": ["Far"]}"#;
    let folder = Folder::new(&[(".real/a", TAGS), ("../outside/b.gptags", outside), ("../outside/b.json", DATA)]);
    std::fs::set_permissions(folder.path(".real/a"), PermissionsExt::from_mode(0o750)).unwrap();
    symlink(".real/a", folder.path("a.gptags")).unwrap();
    symlink("../outside", folder.path("linked")).unwrap();
    symlink("../nowhere", folder.path("dangling")).unwrap();
    let workspace = folder.open();

    assert_eq!(workspace.add(&[NewTag::new("Far.Off")], None).unwrap().apply().unwrap_err().kind, ErrorKind::Outside);
    assert_eq!(workspace.create_file("linked/c.gptags", true).unwrap_err().kind, ErrorKind::Outside);
    assert!(workspace.create_file("dangling/c.gptags", true).is_err());

    assert_eq!(workspace.move_file("a.gptags", "c.gptags").unwrap_err().message, "a.gptags is a link");
    assert_eq!(workspace.delete_file("a.gptags", false).unwrap_err().message, "a.gptags is a link");

    let plan = workspace.rename("Hex", "Charm", &RenameOptions::default()).unwrap();
    assert_eq!(plan.notes().iter().map(|note| note.kind).collect::<Vec<_>>(), [Kind::NotRewritten]);
    plan.apply().unwrap();
    assert_eq!([folder.read("../outside/b.gptags"), folder.read("../outside/b.json")], [outside, DATA]);
    assert!(folder.path("a.gptags").is_symlink() && folder.read(".real/a").contains("Charm.Sleep"));
    assert_eq!(folder.path(".real/a").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn a_tree_that_is_flattened_level_by_level_keeps_its_oldest_ids() {
    let merge = RenameOptions { merge: true, redirect: None };
    for (name, locked) in [("Item.Gear.Weapon.Sword", false), ("Item.Gear.Weapon.Blade.Sword", true)] {
        let folder = Folder::new(&[("a.gptags", &TAGS.replace("Hex.Sleep", name))]);
        if locked {
            folder.open().update_lock().unwrap().apply().unwrap();
        }
        for level in name.split('.').filter(|level| !["Item", "Sword"].contains(level)) {
            folder.open().rename(&format!("Item.{level}"), "Item", &merge).unwrap().apply().unwrap();
        }
        let workspace = folder.open();
        assert!(workspace.tags().get("Item.Sword").unwrap().facts.old_names.iter().any(|old| old == name), "{name}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_is_renamed_by_case_alone_and_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new(&[("a.gptags", TAGS)]);
    std::fs::set_permissions(folder.path("a.gptags"), PermissionsExt::from_mode(0o640)).unwrap();
    folder.edit(|workspace| workspace.move_file("a.gptags", "A.gptags"));
    assert!(!folder.path("a.gptags").exists());
    assert_eq!(folder.path("A.gptags").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
