//! What the macros and the constants are in a game that compiles.

use gptags_tests::{Game, gptags_dependency, manifest};

#[test]
fn expansions_survive_strict_lints_no_prelude_another_name_and_no_features() {
    let game = Game::new();
    let options = "labels = { package = \"gptags\", default-features = false,";
    let package = manifest("game", &gptags_dependency().replace("gptags = {", options));
    game.write(
        "tags/game.gptags",
        r#"{"registered": true, "tags": ["Pet.Owl", "Pet.Cat", "Stat.Health", "Stat.Debt", "Class"], "scopes": ["foe"],
            "types": {"Stat.Health": "f32", "Stat.Debt": "i32", "Class": "tag"}, "redirects": {"Beast": "Pet"}}"#,
    );
    game.write("library/.gptagsignore", "").tags("library/climb.gptags", &["Climb.Hanging"]);
    game.write("src/main.rs", include_str!("../games/strict.rs"));
    for edition in ["\"2024\"", "\"2018\""] {
        game.write("Cargo.toml", package.replace("\"2024\"", edition));
        // This is `cargo clippy`, without checking the dependencies a second time.
        let outcome = game.outcome(game.cargo_command(&["run"]).env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"));
        assert_eq!(outcome.clean().stdout, "owl 2\n");
    }
}

#[test]
fn a_new_child_makes_a_match_on_its_enum_fail_to_compile() {
    let game = Game::new();
    let mut tags = vec!["Element.Fire.Blue", "Element.9", "Element._9", "Element.Self", "Element.type"];
    game.main(
        r#"gptags::tag_enum! { #[allow(non_camel_case_types)] enum Element = "Element" }
for element in Element::ALL {
    match element { Element::Fire | Element::_9 | Element::_9_ | Element::Self_ | Element::r#type => print!("{element} ") }
}"#,
    );
    let names = "Element.9 Element.Fire Element.Self Element._9 Element.type ";
    assert_eq!(game.tags("tags/game.gptags", &tags).run(), names);
    tags.push("Element.Water");
    let report = game.tags("tags/game.gptags", &tags).build().failure().report();
    assert!(report.contains("Element::Water` not covered"), "{report}");
}

fn with_a_record(game: &Game) -> &Game {
    game.tags("tags/floors.gptags", &["Floor.Wood.Wet"]).write("src/main.rs", include_str!("../games/record.rs"))
}

#[test]
fn a_game_runs_on_its_constants_and_saves_its_own_records() {
    let game = Game::new();
    game.tags("tags/fire.gptags", &["Fire.Small", "Firefly.Glow", "Fire_Pit", "Camp.Fire.Lit", "Key.Brass"]);
    game.tags("tags/awkward.gptags", &["Ammo.9mm", "Ammo._9mm", "Target.Self.Heal", "Item.type"]);
    game.tags("tags/input.gptags", &["Input.T", "Input.Tag.Tag"]);
    assert_eq!(with_a_record(&game).run(), "2 keys, debug: true\n");
    assert_eq!(game.write("src/main.rs", include_str!("../games/hierarchy.rs")).run(), "done\n");
}

#[test]
#[ignore = "compiles every dependency again; .ci/checks/release.sh runs it"]
fn a_release_build_saves_the_same_records() {
    let game = Game::new();
    assert_eq!(with_a_record(&game).cargo(&["run", "--release"]).clean().stdout, "2 keys, debug: false\n");
}
