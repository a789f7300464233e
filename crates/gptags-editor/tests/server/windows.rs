//! What only Windows has: a watcher that drops events when it overflows, and files that are open elsewhere.

use crate::game::{CORE, Game, ITEMS, SOURCE, add, patiently, rename, tag_file, write};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;

fn has(leaf: &'static str) -> impl Fn(&Value) -> bool {
    move |project| project["tags"]["leaves"].as_array().unwrap().contains(&json!(leaf))
}

#[test]
fn live_reload_outlasts_a_build() {
    let game = Game::new();
    // The target folder appears while the editor runs, and gets far more events than the watcher's buffer holds.
    game.write("target/CACHEDIR.TAG", "");
    for (round, leaf) in ["During", "After"].into_iter().enumerate() {
        for nth in 0..300 {
            game.write(&format!("target/debug/deps/a-dependency-with-a-long-name-{round}-{nth:060}.rlib"), "");
        }
        game.write(ITEMS, &tag_file(&[leaf]));
        game.until(has(leaf));
    }
    // Nothing in it is held open, or `cargo clean` would fail.
    fs::remove_dir_all(game.path("target")).unwrap();
    game.write(ITEMS, &tag_file(&["Cleaned"]));
    game.until(has("Cleaned"));
}

#[test]
fn the_watcher_does_not_keep_a_folder_from_being_renamed() {
    let game = Game::prepared(|root| write(&root.join("dlc/frost/tags/a.gptags"), &tag_file(&["Frost"])));
    game.write(ITEMS, &tag_file(&["Watching"]));
    game.until(has("Watching"));
    patiently(|| fs::rename(game.path("dlc"), game.path("expansions")));
    game.write("expansions/frost/tags/a.gptags", &tag_file(&["Thaw"]));
    game.until(has("Thaw"));
}

#[test]
fn an_edit_of_a_file_that_is_open_elsewhere_changes_nothing_and_can_be_repeated() {
    const SHARE_READ: u32 = 1;
    let game = Game::new();
    let edit = rename("Status.Burning", "Status.Alight");
    let (basis, before) = (game.previewed(&edit), game.contents());
    let reader = File::options().read(true).share_mode(SHARE_READ).open(game.path(SOURCE)).unwrap();
    let answer = game.apply(&edit, &basis);
    assert!(answer.status != 200 && answer.body.contains("close the program"), "{answer:?}");
    assert!(game.contents() == before);

    drop(reader);
    game.apply(&edit, &basis).json();
    assert!(game.read(SOURCE).contains("Status.Alight"));
}

#[test]
fn the_page_gets_forward_slashes_and_a_file_with_crlf_keeps_it() {
    let game = Game::prepared(|root| write(&root.join(CORE), &tag_file(&["Status.Wet"]).replace('\n', "\r\n")));
    assert_eq!(game.project()["files"][0]["path"], CORE);
    game.apply(&add("Status.Dry", CORE), &game.basis()).json();
    assert_eq!(game.read(CORE), tag_file(&["Status.Dry", "Status.Wet"]).replace('\n', "\r\n"));
}

#[test]
fn a_new_file_cannot_be_outside_the_project_or_replace_one_of_another_case() {
    let game = Game::new();
    let (beside, before) = (game.folder.path().join("beside.gptags"), game.contents());
    let beside = beside.to_str().unwrap();
    for file in [beside, &beside.replace('\\', "/"), r"..\beside.gptags", "Tags/CORE.gptags"] {
        let answer = game.apply(&json!({"kind": "createFile", "file": file}), &game.basis());
        assert!(answer.status != 200 && game.contents() == before, "{file}: {answer:?}");
    }
}
