//! The ways in which gptags, and a library that uses it, reach a game.

use crate::list_with;
use gptags_tests::{Game, Repository, checkout, manifest};
use std::fs;

/// The crates in a game's build.
const CRATES: [&str; 5] = ["gptags", "gptags-build", "gptags-core", "gptags-format", "gptags-macros"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[test]
fn gptags_comes_from_git_and_from_a_checkout_inside_the_game() {
    let game = Game::new();
    let repository = Repository::new(&game, "third-party");
    game.write("Cargo.toml", manifest("game", &format!("gptags = {}", repository.source)));
    game.tags("tags/a.gptags", &["Pet"]).main(&list_with("Pet"));
    assert_eq!(game.run(), "Pet\n");
    assert!(game.build().clean().compiled.is_empty());

    // Cargo hides the warnings of a git dependency's build script; the faults must show all the same.
    game.tags("tags/b.gptags", &["Pet Owl"]);
    assert_eq!(game.build().failure().build_errors().len(), 1);
    game.set_root().tags("tags/b.gptags", &["Pet.Owl"]);
    assert_eq!(game.run(), "Pet Pet.Owl\n");

    game.tags("far/c.gptags", &["Far"]).main(&list_with("Far"));
    assert!(game.build().failure().report().contains("far/c.gptags was added"));
    assert_eq!(game.run(), "Far Pet Pet.Owl\n");
}

/// Packages crates of the workspace in `from`, and unpacks the archives in `into`.
fn unpack(from: &Game, packages: &[&str], into: &Game) {
    let target = into.path("../archives");
    let mut cargo = from.cargo_command(&["package", "--no-verify", "--allow-dirty", "--exclude-lockfile"]);
    cargo.args(packages.iter().flat_map(|package| ["-p", package])).env("CARGO_TARGET_DIR", &target);
    from.outcome(&mut cargo).success();
    fs::create_dir_all(into.root()).unwrap();
    for package in packages {
        let archive = target.join(format!("package/{package}-{VERSION}.crate"));
        into.outcome(into.command("tar").arg("-xzf").arg(archive)).success();
    }
}

#[test]
fn a_published_library_brings_its_own_tags_to_a_game_on_the_published_gptags() {
    let game = Game::new();
    // Inside the game, where the build must not take the files of gptags for the game's.
    let unpacked = game.at("third-party");
    unpack(&game.at_path(checkout()), &CRATES, &unpacked);
    assert!(unpacked.read(&format!("gptags-{VERSION}/LICENSE-MIT")).contains("Permission is hereby granted"));
    let patch = |name| format!("{name} = {{ path = {:?} }}\n", unpacked.path(&format!("{name}-{VERSION}")));
    game.write("../.cargo/config.toml", format!("[patch.crates-io]\n{}", CRATES.map(patch).concat()));

    let gptags = format!("gptags = \"{VERSION}\"");
    let source = game.at("../climb");
    source.write(
        "Cargo.toml",
        manifest("climb", &gptags).replace("version = \"0.1.0\"", &format!("version = {VERSION:?}")),
    );
    source.write("src/lib.rs", include_str!("../games/climb.rs"));
    source.write(
        "climb.gptags",
        r#"{"registered": true, "tags": ["Climb.Hanging", "Climb.Grip", "State.Tired"],
            "types": {"Climb.Grip": "f32"}}"#,
    );
    unpack(&source, &["climb"], &game.at("../libraries"));
    source.remove("src").remove("climb.gptags");

    // On its own, the library is the project. It borrows the game's target folder only to save time.
    let library = game.at(&format!("../libraries/climb-{VERSION}"));
    library.set_root().write("Cargo.lock", game.read("Cargo.lock"));
    let mut test = library.cargo_command(&["test", "--lib"]);
    assert!(library.outcome(test.env("CARGO_TARGET_DIR", game.path("target"))).clean().stdout.contains("1 passed"));

    game.write("Cargo.toml", manifest("game", &format!("{gptags}\nclimb = {{ path = {:?} }}", library.root())));
    game.tags("tags/game.gptags", &["State.Tired", "State.Fed"]);
    game.write("src/main.rs", include_str!("../games/climber.rs"));
    let all = "Climb Climb.Grip Climb.Hanging State State.Fed State.Tired";
    assert_eq!(game.run(), format!("State State.Fed State.Tired\n{all}\n{all}\n"));

    // Packaging builds a copy of the game in the target folder, which is outside the root here.
    fs::rename(game.path("target"), game.path("../outside")).unwrap();
    game.set_root().main(&list_with("State.Fed"));
    game.write("Cargo.toml", manifest("game", &gptags).replace("edition", "include = [\"/src\"]\nedition"));
    let mut package = game.cargo_command(&["package", "--exclude-lockfile"]);
    let packaged = game.outcome(package.env("CARGO_TARGET_DIR", game.path("../outside"))).success();
    assert!(packaged.stderr.contains("Compiling game v0.1.0 ([TEMP]/outside/package/"), "{packaged}");
}

#[test]
fn every_published_crate_has_the_licences_and_a_readme() {
    let workspace = Game::new().at_path(checkout());
    let metadata = workspace.cargo(&["metadata", "--no-deps", "--format-version=1"]).success().stdout;
    let metadata: serde_json::Value = serde_json::from_str(&metadata).unwrap();
    let mut published = metadata["packages"].as_array().unwrap().clone();
    published.retain(|package| package["publish"].is_null());
    assert!(published.len() > CRATES.len());
    for package in published {
        let name = package["name"].as_str().unwrap();
        let list = workspace.cargo(&["package", "--list", "--allow-dirty", "--exclude-lockfile", "-p", name]).success();
        let readme = package["readme"].as_str().unwrap_or_else(|| panic!("{name} has no readme"));
        for file in ["LICENSE-APACHE", "LICENSE-MIT", readme.rsplit('/').next().unwrap()] {
            assert!(list.stdout.lines().any(|line| line == file), "{name} lacks {file}");
        }
    }
}
