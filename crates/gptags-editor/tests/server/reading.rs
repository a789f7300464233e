//! What the server tells of a project, and how it follows the disk.

use crate::game::{Game, ITEMS, tag_file, write};
use gptags_editor::Editor;
use serde_json::{Value, json};
use std::fs;

fn has(leaf: &'static str) -> impl Fn(&Value) -> bool {
    move |project| project["tags"]["leaves"].as_array().unwrap().contains(&json!(leaf))
}

#[test]
fn the_hierarchy_comes_in_pre_order_with_each_listing() {
    let game = Game::prepared(|root| write(&root.join(ITEMS), &tag_file(&["Item.Sword", "Status.Wet"])));
    let project = game.project();
    assert_eq!(project["tags"]["leaves"], json!(["Item", "Sword", "Status", "Burning", "Wet"]));
    assert_eq!(project["tags"]["parents"], json!([-1, 0, -1, 2, 2]));
    assert_eq!(project["tags"]["files"], json!([[], [1], [], [0], [0, 1]]));
    assert_eq!(project["problems"]["listed"][0]["tag"], "Status.Wet");
}

#[test]
fn a_waiting_page_hears_of_a_change_and_of_nothing_else() {
    let game = Game::new();
    let revision = game.project()["revision"].as_u64().unwrap();
    // A preview reads the files again.
    game.previewed(&json!({"kind": "createFile", "file": "tags/new.gptags"}));
    assert_eq!(game.project()["revision"], revision);
    game.write(ITEMS, &tag_file(&["Item.Shield"]));
    game.until(has("Shield"));
    assert!(game.get(&format!("api/wait?after={revision}")).json().as_u64().unwrap() > revision);
}

#[test]
fn the_watcher_follows_saves_new_folders_and_replaced_folders() {
    let game = Game::new();
    game.write("tags/.items.tmp", &tag_file(&["Saved"]));
    fs::rename(game.path("tags/.items.tmp"), game.path(ITEMS)).unwrap();
    game.until(has("Saved"));
    for leaf in ["New", "Changed"] {
        game.write("dlc/deep/more.gptags", &tag_file(&[leaf]));
        game.until(has(leaf));
    }
    fs::remove_dir_all(game.path("dlc")).unwrap();
    for leaf in ["Replaced", "Again"] {
        game.write("dlc/deep/more.gptags", &tag_file(&[leaf]));
        game.until(has(leaf));
    }
    game.write("dlc/.gptagsignore", "");
    game.until(|project| !has("Again")(project));
    fs::remove_file(game.path("dlc/.gptagsignore")).unwrap();
    game.until(has("Again"));
}

#[cfg(unix)]
#[test]
fn a_project_that_goes_away_is_a_fault_until_it_is_back() {
    let game = Game::new();
    let (root, away) = (game.folder.path().join("game"), game.folder.path().join("away"));
    fs::rename(&root, &away).unwrap();
    game.until(|project| project["fault"].as_str().is_some_and(|fault| fault.contains("is not a folder")));
    fs::rename(&away, &root).unwrap();
    game.until(|project| project["fault"].is_null() && has("Sword")(project));
}

#[test]
fn a_port_that_is_taken_is_explained() {
    let game = Game::new();
    let port = game.host.rsplit(':').next().unwrap();
    let error = Editor::start(&game.path(""), port.parse().unwrap()).err().unwrap().to_string();
    assert!(error.contains(&format!("port {port}")) && error.contains("--port"), "{error}");
}
