//! What only Windows has: drive letters, backslashes, names that ignore case, and files that are open elsewhere.

use crate::Folder;
use gptags_project::{NewTag, RenameOptions, Workspace};
use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::time::Duration;

const TAGS: &str = "{\n  \"registered\": true,\n  \"tags\": [\n    \"Hex.Sleep\"\n  ]\n}\n";
const DATA: &str = r#"["Hex.Sleep"]"#;

/// Opens a file as most Windows programs do: others may read it, but not write, replace or delete it.
fn hold_open(folder: &Folder, path: &str) -> File {
    const SHARE_READ: u32 = 1;
    File::options().read(true).share_mode(SHARE_READ).open(folder.path(path)).unwrap()
}

/// The names in a folder as the disk spells them, hidden ones too.
fn names(folder: &Folder, path: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(path)).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn every_spelling_of_the_root_gives_the_same_paths_and_can_be_edited() {
    let folder = Folder::new(&[("tags/deep/a.gptags", TAGS), ("data/spells/a.json", DATA)]);
    let root = folder.path("").to_str().unwrap().to_owned();
    let small_drive = root[..1].to_lowercase() + &root[1..];
    let verbatim = fs::canonicalize(&root).unwrap();
    for root in [root.replace('\\', "/").into(), root.to_uppercase().into(), PathBuf::from(small_drive), verbatim] {
        folder.write("tags/deep/a.gptags", TAGS);
        folder.write("data/spells/a.json", DATA);
        let mut workspace = Workspace::open(&root).unwrap();
        let plan = workspace.rename("Hex", "Charm", &RenameOptions::default()).unwrap();
        let paths = Vec::from_iter(plan.changes().iter().map(|change| change.path.as_str()));
        assert_eq!(paths, ["tags/deep/a.gptags", "data/spells/a.json"], "{root:?}");
        workspace.apply(&plan).unwrap();
        assert!(workspace.tag("Charm.Sleep").is_ok(), "{root:?}");
        assert_eq!(folder.read("data/spells/a.json"), r#"["Charm.Sleep"]"#);
    }
}

#[test]
fn a_change_is_taken_in_however_its_path_is_spelt() {
    let folder = Folder::new(&[("tags/a.gptags", TAGS)]);
    let mut workspace = folder.open();
    let absolute = folder.path("tags/a.gptags");
    let paths = [r"tags\a.gptags".into(), "TAGS/A.GPTAGS".into(), absolute.canonicalize().unwrap(), absolute];
    for (nth, path) in paths.iter().enumerate() {
        folder.write("tags/a.gptags", &TAGS.replace("Sleep", &format!("V{nth}")));
        workspace.files_changed(&[path]).unwrap();
        assert!(workspace.tag(&format!("Hex.V{nth}")).is_ok() && workspace.files().len() == 1, "{path:?}");
    }
}

#[test]
fn no_file_is_created_outside_the_root_or_over_one_of_another_case() {
    let folder = Folder::new(&[("tags/game.gptags", TAGS)]);
    let drive = &folder.path("").to_str().unwrap()[..2].to_owned();
    let outside = [format!("{drive}b.gptags"), format!("{drive}/b.gptags"), "/b.gptags".into(), r"..\b.gptags".into()];
    let taken = ["tags/Game.gptags", "TAGS/GAME.GPTAGS", "tags/game.gptags/b.gptags"];
    for path in outside.iter().map(String::as_str).chain(taken) {
        assert!(folder.open().create_file(path, true).is_err(), "{path}");
    }

    // Whether or not a change of case is allowed, it must not write the file and then delete it.
    if let Ok(plan) = folder.open().move_file("tags/game.gptags", "tags/Game.gptags") {
        let _ = plan.apply();
    }
    assert_eq!(folder.read("tags/game.gptags"), TAGS);
}

#[test]
fn a_checkout_with_crlf_stays_one() {
    let source = "use gptags::tags::{\n    hex::SLEEP,\n};\n\nfn main() {\n    gptags::tag!(\"Hex.Sleep\");\n}\n";
    let manifest = "[package]\nname = \"game\"\nedition = \"2024\"\n\n[dependencies]\ngptags = \"0.1\"\n";
    let files = [
        ("a.gptags", TAGS),
        ("gptags.lock", "Hex u64\nHex.Sleep u64\n"),
        ("src/main.rs", source),
        ("a.toml", "# Spells\nsleep = \"Hex.Sleep\"\n"),
        ("Cargo.toml", manifest),
    ];
    let [unix, windows] = ["\n", "\r\n"].map(|ending| {
        let folder = Folder::new(&[]);
        files.iter().for_each(|(path, text)| folder.write(path, &text.replace('\n', ending)));
        folder.open().rename("Hex.Sleep", "Charm.Nap", &RenameOptions::default()).unwrap().apply().unwrap();
        folder.open().add(&[NewTag::new("Pet")], None).unwrap().apply().unwrap();
        files.map(|(path, _)| folder.read(path))
    });
    assert!(unix[2].contains("NAP") && unix[3].contains("Charm.Nap"), "{unix:?}");
    assert_eq!(windows, unix.map(|text| text.replace('\n', "\r\n")));
}

#[test]
fn a_file_that_stays_open_elsewhere_stops_the_plan_and_nothing_changes() {
    let files = [("a.gptags", TAGS), ("a.json", DATA), ("b.json", DATA)];
    let folder = Folder::new(&files);
    let plan = folder.open().rename("Hex", "Charm", &RenameOptions::default()).unwrap();
    for (held, _) in files {
        let _reader = hold_open(&folder, held);
        let error = plan.apply().unwrap_err();
        assert!(error.message.contains(held) && error.help.contains("close the program"), "{error:?}");
        assert_eq!(files.map(|(path, _)| folder.read(path)), files.map(|(_, text)| text));
        assert_eq!(names(&folder, ""), files.map(|(path, _)| path));
    }
    plan.apply().unwrap();
    assert_eq!(names(&folder, ""), files.map(|(path, _)| path));
}

#[test]
fn a_file_that_is_open_for_a_moment_is_waited_for() {
    let folder = Folder::new(&[("a.gptags", TAGS)]);
    let plan = folder.open().add(&[NewTag::new("Pet")], None).unwrap();
    let scanner = hold_open(&folder, "a.gptags");
    std::thread::scope(|scope| {
        scope.spawn(move || {
            std::thread::sleep(Duration::from_millis(150));
            drop(scanner);
        });
        plan.apply().unwrap();
    });
    assert!(folder.read("a.gptags").contains("Pet"));
    assert_eq!(names(&folder, ""), ["a.gptags"]);
}

#[test]
fn a_file_that_cannot_be_searched_is_not_passed_over_in_silence() {
    let folder = Folder::new(&[("a.gptags", TAGS), ("sheet.csv", "Hex.Sleep\n")]);
    let _spreadsheet = File::options().read(true).share_mode(0).open(folder.path("sheet.csv")).unwrap();
    let said = match folder.open().rename("Hex", "Charm", &RenameOptions::default()) {
        Ok(plan) => format!("{:?}", plan.notes()),
        Err(error) => format!("{error:?}"),
    };
    assert!(said.contains("sheet.csv"), "{said}");
}
