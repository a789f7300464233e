//! Files that arrive with times older than the last build, as in a Docker layer or from a backup.

use crate::{LIST, list_with};
use gptags_tests::Game;
use insta::assert_snapshot;
use std::fs::{self, File};
use std::time::{Duration, SystemTime};

/// Dates a file or folder, and all that is in it, yesterday.
fn backdate(game: &Game, path: &str) {
    for entry in walkdir::WalkDir::new(game.path(path)) {
        let yesterday = SystemTime::now() - Duration::from_secs(86_400);
        File::open(entry.unwrap().path()).unwrap().set_modified(yesterday).unwrap();
    }
}

/// Packs and unpacks the target folder as Docker does, which rounds its times down to whole seconds.
fn make_a_layer(game: &Game) {
    game.outcome(game.command("tar").args(["--format=ustar", "-cf", "../layer.tar", "target"])).success();
    game.remove("target");
    game.outcome(game.command("tar").args(["-xf", "../layer.tar"])).success();
}

#[test]
fn a_tags_folder_that_is_copied_in_after_a_layer_of_dependencies_is_read() {
    let game = Game::new();
    game.write("crates/combat/notes.txt", "").main(LIST);
    backdate(&game, "Cargo.toml");
    assert_eq!(game.run(), "\n");
    let mut expected = Vec::new();
    for (folder, tag) in [("tags", "A"), ("assets/tags", "B"), ("crates/combat/tags", "C")] {
        make_a_layer(&game);
        game.tags(&format!("{folder}/game.gptags"), &[tag]);
        backdate(&game, folder.split('/').next().unwrap());
        expected.push(tag);
        assert_eq!(game.run(), expected.join(" ") + "\n", "{folder}");
        assert!(game.build().clean().compiled.is_empty());
    }
}

#[test]
fn a_change_in_a_tags_folder_that_cargo_misses_fails_one_build() {
    let game = Game::new();
    game.tags("tags/a.gptags", &["Pet"]).tags("tags/b.gptags", &["Old"]).main(&list_with("Pet"));
    assert_eq!(game.run(), "Old Pet\n");
    let mut reports = Vec::new();
    let mut fails_once_then_gives = |tags: &str| {
        // Two macros, of which only the first reports it.
        game.main(&format!("{}\nlet _ = gptags::key!(\"Pet\");", list_with("Pet")));
        reports.push(game.build().failure().report());
        assert_eq!(game.run(), tags);
        assert!(game.build().clean().compiled.is_empty());
    };

    game.tags("tags/b.gptags", &["New"]);
    backdate(&game, "tags");
    fails_once_then_gives("New Pet\n");

    game.tags("levels/cave/tags/bats.gptags", &["Bat"]);
    fails_once_then_gives("Bat New Pet\n");

    // The manual's recipe for Docker, and a `tags` folder that cargo cannot watch because it holds Rust source.
    game.tags("tags/b.gptags", &["Newer"]).write("levels/cave/tags/mod.rs", "");
    backdate(&game, "tags");
    backdate(&game, "levels");
    game.outcome(game.command("touch").arg("Cargo.toml")).success();
    assert_eq!(game.run(), "Bat Newer Pet\n");
    fs::copy(game.path("tags/a.gptags"), game.path("levels/cave/tags/copy.gptags")).unwrap();
    fails_once_then_gives("Bat Newer Pet\n");

    assert_snapshot!(reports.join("\n"));
}
