//! The macros in the real rust-analyzer, with gptags from git, which it does not expect to change.

use gptags_tests::{Analyzer, Game, Outcome, Repository, manifest};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

fn variable(name: &str) -> OsString {
    std::env::var_os(name).unwrap_or_else(|| panic!("{name} is not set; run .ci/checks/ide.sh"))
}

/// A program that uses the toolchain whose macro server this rust-analyzer can talk to.
fn command(game: &Game, program: &Path) -> Command {
    let tools = PathBuf::from(variable("IDE_TOOLCHAIN")).join("bin");
    let path = std::env::join_paths([tools.clone()].into_iter().chain(std::env::split_paths(&variable("PATH"))));
    let mut command = game.command(tools.join(program));
    command.env("PATH", path.unwrap()).env("CARGO", tools.join("cargo")).env("RUSTC", tools.join("rustc"));
    command
}

/// The check that an editor runs on saving.
fn check(game: &Game) -> Outcome {
    game.outcome(command(game, "cargo".as_ref()).args(["check", "--message-format=json"]))
}

fn program(body: &str) -> String {
    let library = "mod climb { gptags::vocabulary!(\"climb/climb.gptags\"); }";
    format!("{library}\nfn main() {{\nclimb::vocabulary();\n{body}\n}}\n")
}

/// The time of every file and folder of the game, also in its target folder.
fn times(game: &Game) -> Vec<(PathBuf, SystemTime)> {
    let entries = walkdir::WalkDir::new(game.root()).sort_by_file_name().into_iter().map(Result::unwrap);
    let entries = entries.filter(|entry| !entry.path().ends_with("src/main.rs"));
    entries.map(|entry| (entry.path().to_owned(), entry.metadata().unwrap().modified().unwrap())).collect()
}

#[test]
#[ignore = "needs rust-analyzer; .ci/checks/ide.sh runs it"]
fn rust_analyzer_answers_from_the_files_as_they_are_and_writes_nothing() {
    const NONE: [&str; 0] = [];
    let game = Game::unseeded();
    let repository = Repository::new(&game, "..");
    game.write("Cargo.toml", manifest("game", &format!("gptags = {}", repository.source)));
    game.tags("tags/game.gptags", &["Pet.Cat", "Stat.Speed", "Gone"]);
    game.tags("climb/climb.gptags", &["Climb.Grip"]).write("climb/.gptagsignore", "");
    game.write("src/main.rs", program(r#"let _speed = gptags::key!("Stat.Speed"); climb::tag!("Climb.Grip");"#));
    check(&game).success();
    let mut ide = Analyzer::start(&game, &mut command(&game, variable("IDE_SERVER").as_ref()));
    assert_eq!(ide.errors(), NONE);
    assert!(ide.hover("_speed").contains("Key<u64>"), "{}", ide.hover("_speed"));

    // A tag is added and used. After the build that bakes it, further edits compile only the game.
    game.tags("tags/game.gptags", &["Pet.Cat", "Pet.Owl", "Stat.Speed", "Gone"]);
    ide.edit(&game, &program(r#"gptags::tag!("Pet.Owl");"#));
    assert_eq!(ide.errors(), NONE);
    assert!(check(&game).success().recompiled("gptags"));
    let before = times(&game);
    ide.edit(&game, &program(r#"let _ = 1; gptags::tag!("Pet.Owl"); gptags::tag!("Pet.Owk");"#));
    assert_eq!(ide.errors(), ["unknown tag `Pet.Owk`; did you mean `Pet.Owl`?"]);
    ide.edit(&game, &program(r#"let _ = 2; gptags::query!("Pet.Owl and not Pet.Cat");"#));
    assert_eq!(ide.errors(), NONE);
    assert!(times(&game) == before, "the macros wrote a file");
    assert_eq!(Vec::from_iter(check(&game).success().compiled), ["game"]);

    // A new type, a rename and a removal, with no build in between.
    game.write(
        "tags/game.gptags",
        r#"{"registered": true, "tags": ["Pet.Lynx", "Pet.Owl", "Stat.Speed"],
            "types": {"Stat.Speed": "f32"}, "redirects": {"Pet.Cat": "Pet.Lynx"}}"#,
    );
    let uses = r#"let _pace = gptags::key!("Stat.Speed"); gptags::tag!("Pet.Lynx"); gptags::tag!("Pet.Cat");"#;
    ide.edit(&game, &program(&format!("{uses} gptags::tag!(\"Gone\");")));
    let errors = ide.errors();
    assert!(errors.len() == 1 && errors[0].starts_with("unknown tag `Gone`"), "{errors:?}");
    assert!(ide.hover("_pace").contains("Key<f32>"), "{}", ide.hover("_pace"));

    // A library's own file, and a file that cargo cannot see. The compiler still refuses what is not baked.
    check(&game).failure();
    game.tags("climb/climb.gptags", &["Climb.Grip", "Climb.Rope"]).tags("levels/cave.gptags", &["Cave.Bat"]);
    let before = times(&game);
    ide.edit(&game, &program(r#"climb::tag!("Climb.Rope"); gptags::tag!("Cave.Bat");"#));
    assert_eq!(ide.errors(), NONE);
    assert!(times(&game) == before, "the macros wrote a file");
    assert!(check(&game).failure().report().contains("levels/cave.gptags was added"));
    check(&game).success();

    // A half-typed file does not mark the tags that were baked from it, and is named for those that were not.
    game.write("tags/game.gptags", r#"{"registered": true, "tags": ["Pet.Eel" "#);
    ide.edit(&game, &program(r#"let _ = 3; gptags::tag!("Stat.Speed"); gptags::tag!("Pet.Eel");"#));
    let errors = ide.errors();
    assert!(errors.len() == 1 && errors[0].contains("a file has an error: tags/game.gptags:1:"), "{errors:?}");
}
