//! What only Windows has: drive letters, backslashes, names that ignore case, and files that are open elsewhere.

use crate::sandbox::{Sandbox, TAGS};
use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;

/// Runs a command whose last argument is a path, which must succeed. Gives its standard error.
#[track_caller]
fn with_path(game: &Sandbox, line: &str, path: &str) -> String {
    let ran = game.output(game.command(line).arg(path));
    assert_eq!(ran.code, 0, "{line} {path}\n{}", ran.stderr);
    ran.stderr
}

/// The same absolute path with each kind of slash, in capitals, with a small drive letter, and in the verbatim form.
fn spellings(game: &Sandbox, path: &str) -> [String; 5] {
    let plain = game.path(path).to_str().unwrap().replace('/', "\\");
    let small_drive = plain[..1].to_lowercase() + &plain[1..];
    [plain.replace('\\', "/"), plain.to_uppercase(), small_drive, format!(r"\\?\{plain}"), plain]
}

#[test]
fn a_file_may_be_named_in_any_way_that_windows_takes() {
    let game = Sandbox::game();
    let relative = [r"tags\game.gptags", r".\tags\game.gptags", r"src\..\tags\game.gptags", r"Tags\GAME.gptags"];
    for (nth, path) in relative.map(String::from).into_iter().chain(spellings(&game, "tags/game.gptags")).enumerate() {
        let said = with_path(&game, &format!("add New{nth} --file"), &path);
        assert!(said.contains("Updated tags/game.gptags"), "{path}: {said}");
    }
    // A new file is reported under the name by which the build will know it.
    let said = with_path(&game, "add Far --file", r"TAGS\dlc\far.gptags");
    assert!(said.contains("Created tags/dlc/far.gptags"), "{said}");
}

#[test]
fn the_root_may_be_named_in_any_way_that_windows_takes() {
    let game = Sandbox::game();
    for (nth, root) in spellings(&game, "").iter().enumerate() {
        with_path(&game, &format!(r"add ByFlag{nth} --file tags\game.gptags --root"), root);
        let ran = game.output(game.command(&format!("add ByVariable{nth}")).env("GPTAGS_ROOT", root));
        assert!(ran.code == 0 && ran.stderr.contains("Updated tags/game.gptags"), "{root}: {}", ran.stderr);
    }
}

#[test]
fn a_path_outside_the_project_or_on_another_drive_is_refused() {
    let mut game = Sandbox::game();
    for path in [r"..\a.gptags", r"\a.gptags", r"Q:\game\tags\a.gptags", "Q:a.gptags"] {
        let said = game.fails(&format!("add A --file {path}")).stderr;
        assert!(said.contains("outside the project"), "{path}: {said}");
    }
}

#[test]
fn a_checkout_with_crlf_gives_the_same_output_and_is_formatted_already() {
    let [unix, windows] = ["\n", "\r\n"].map(|ending| {
        let mut game = Sandbox::game();
        game.write("src/main.rs", "fn main() {\n    gptags::tag!(\"Hex.Slep\");\n}\n");
        game.ok("lock");
        for path in ["src/main.rs", "tags/game.gptags", "gptags.lock", "Cargo.toml", ".cargo/config.toml"] {
            game.write(path, game.read(path).replace('\n', ending));
        }
        game.looks("fmt --check");
        game.looks("lock");
        game.looks("init");
        assert!(game.fails("check").stderr.contains("src/main.rs:2:"));
        game.transcript
    });
    assert_eq!(unix, windows);
}

#[test]
fn a_file_that_another_program_has_open_stops_a_rename_whole() {
    const SHARE_READ: u32 = 1;
    let mut game = Sandbox::game();
    game.write("data/spells.csv", "name\r\nHex.Sleep\r\n");
    let spreadsheet = File::options().read(true).share_mode(SHARE_READ).open(game.path("data/spells.csv")).unwrap();
    let said = game.fails("mv Hex.Sleep Hex.Nap").stderr;
    assert!(said.contains("data/spells.csv") && said.contains("close the program"), "{said}");
    assert_eq!(game.read("tags/game.gptags"), TAGS);

    drop(spreadsheet);
    game.ok("mv Hex.Sleep Hex.Nap");
    assert_eq!(game.read("data/spells.csv"), "name\r\nHex.Nap\r\n");
}

#[test]
fn commands_that_run_at_once_lose_no_tag() {
    let game = Sandbox::game();
    let added = std::thread::scope(|scope| {
        let add =
            |name: &'static str| (game.output(&mut game.command(&format!("add {name}"))).code == 0).then_some(name);
        ["A", "B", "C", "D", "E", "F"].map(|name| scope.spawn(move || add(name))).map(|thread| thread.join().unwrap())
    });
    assert!(added.iter().any(Option::is_some));
    for name in added.into_iter().flatten() {
        assert!(game.read("tags/game.gptags").contains(&format!("\"{name}\"")), "{name} was lost");
    }
}
