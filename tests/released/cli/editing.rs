//! The commands that change a project.

use crate::{Game, LOCK, TAGS, has};
use serde_json::{Value, json};

#[test]
fn init() {
    let game = Game::without_tags();
    game.run("init --dry-run");
    game.run("init -n");
    assert!(!game.path("tags").exists() && !game.path(".cargo").exists());
    game.run("init");
    let config: toml::Table = game.read(".cargo/config.toml").parse().unwrap();
    assert!(config["env"].get("GPTAGS_ROOT").is_some());
    assert_eq!(game.json_file(TAGS)["registered"], true);
    game.run("add Mine");
    game.run("init");
    assert!(game.tag("Mine").is_object());
}

#[test]
fn a_dry_run_shows_a_diff_and_writes_nothing() {
    let game = Game::new();
    game.write(TAGS, game.json_file(TAGS).to_string());
    let before = game.read(TAGS);
    for flag in ["--dry-run", "-n"] {
        for command in ["add New", "rm Boon", "mv Boon Gift", "fmt", "lock"] {
            assert!(game.run(&format!("{command} {flag}")).lines().any(|line| line.starts_with('+')), "{command}");
        }
    }
    assert!(game.read(TAGS) == before && !game.path(LOCK).exists());
}

#[test]
fn add() {
    let game = Game::new();
    game.run("add Hero.Mana Hero.Rage --type f32 --comment Spent.");
    has(&game.tag("Hero.Rage"), json!({ "type": "f32", "comment": "Spent.", "files": [TAGS] }));
    game.run("add Pet.Owl --file content/pets.gptags");
    game.run("add Pet.Cat -f content/pets.gptags -c Purrs.");
    has(&game.json_file("content/pets.gptags"), json!({ "registered": true, "tags": ["Pet.Cat", "Pet.Owl"] }));
    for value_type in ["u64", "i32", "i64", "f32", "f64", "bool", "tag"] {
        game.run(&format!("add Pet.Of_{value_type} -t {value_type}"));
        has(
            &game.tag(&format!("Pet.Of_{value_type}")),
            json!({ "type": value_type, "files": ["content/pets.gptags"] }),
        );
    }
    game.exits(1, "add Hex.Doze");
    game.exits(1, "add Hex..Empty");
}

#[test]
fn rm() {
    let game = Game::new();
    game.run("rm Hex.Curse Boon");
    assert_eq!([game.tag("Hex.Curse.Weak"), game.tag("Boon")], [Value::Null, Value::Null]);
    game.exits(1, "rm Absent");
    for flag in ["--file", "-f"] {
        game.write("tags/more.gptags", r#"{ "registered": true, "tags": ["Role.Mage"] }"#);
        game.run(&format!("rm Role.Mage {flag} tags/more.gptags"));
        has(&game.tag("Role.Mage"), json!({ "files": [TAGS] }));
    }
    game.write("tags/more.gptags", r#"{ "registered": true, "tags": ["Pet", "Pet.Owl"] }"#);
    game.run("rm Pet --keep-children");
    assert_eq!(game.json_file("tags/more.gptags")["tags"], json!(["Pet.Owl"]));

    let game = Game::shipped();
    game.exits(1, "rm Role.Mage");
    game.run("rm Role.Mage --force");
    assert!(game.tag("Role.Mage").is_null() && !game.read(LOCK).contains("Role.Mage"));
}

#[test]
fn mv() {
    let game = Game::shipped();
    let source = "fn main() {\n    gptags::tag!(\"Hex.Sleep\");\n    gptags::key!(\"Hex.Sleep\");\n    \
                  gptags::query!(\"not Hex.Sleep\");\n    gptags::tags::hex::SLEEP;\n}\n";
    let data = r#"{ "tags": ["Hex.Sleep"], "when": "Hex.Sleep and Hero.Level > 2" }"#;
    game.write("src/main.rs", source);
    game.write("data/moves.json", data);
    game.run("mv Hex.Sleep Hex.Slumber");
    let renamed = |text: &str| text.replace("Sleep", "Slumber").replace("SLEEP", "SLUMBER");
    assert_eq!([game.read("src/main.rs"), game.read("data/moves.json")], [renamed(source), renamed(data)]);
    has(&game.tag("Hex.Slumber"), json!({ "comment": "Skips a turn – zzz.", "old_names": ["Hex.Doze", "Hex.Sleep"] }));
    assert_eq!(game.json_file(TAGS)["redirects"]["Hex.Sleep"], "Hex.Slumber");
    game.run("check --deny-warnings");
    game.exits(1, "mv Absent Present");
    game.exits(1, "mv Boon.Haste Hex.Doze");
}

#[test]
fn the_flags_of_mv() {
    let game = Game::new();
    game.exits(1, "mv Hex.Curse.Weak Hex.Curse.Strong");
    game.run("mv Hex.Curse.Weak Hex.Curse.Strong --merge");
    has(&game.tag("Hex.Curse.Strong"), json!({ "old_names": ["Hex.Curse.Weak"] }));
    game.run("mv Hero.Mood Hero.Temper --no-redirect");
    has(&game.tag("Hero.Temper"), json!({ "type": "i32", "old_names": [] }));
    game.run("mv Boon.Haste Boon.Speed");
    game.run("mv Boon.Speed Boon.Haste --redirect");
    has(&game.tag("Boon.Haste"), json!({ "old_names": ["Boon.Speed"] }));
}

#[test]
fn lock() {
    let game = Game::shipped();
    game.run("lock --check");
    game.run("add Hero.Mana --type f32");
    game.exits(1, "lock --check");
    game.run("lock");
    let lock = game.read(LOCK);
    let released = include_str!("../game/gptags.lock").lines().filter(|line| !line.starts_with('#'));
    for expected in released.chain(["Hero.Mana f32"]) {
        assert!(lock.lines().any(|line| line == expected), "{expected}");
    }
}

#[test]
fn fmt() {
    let game = Game::new();
    game.run("fmt --check");
    for arguments in ["fmt", "fmt tags/more.gptags"] {
        game.write("tags/more.gptags", r#"{"registered":true,"tags":["B","A","B"],"author":"Zoë"}"#);
        game.exits(1, "fmt --check");
        game.run(arguments);
        assert_eq!(
            game.json_file("tags/more.gptags"),
            json!({ "registered": true, "tags": ["A", "B"], "author": "Zoë" })
        );
        game.run("fmt --check");
    }
}

#[test]
fn an_edit_keeps_the_encoding_and_the_rest_of_a_file() {
    let files: [&[u8]; 6] = [
        include_bytes!("../files/pets-utf8.gptags"),
        include_bytes!("../files/pets-utf8-mark-crlf.gptags"),
        include_bytes!("../files/pets-utf16le.gptags"),
        include_bytes!("../files/pets-utf16be.gptags"),
        include_bytes!("../files/pets-utf16le-mark.gptags"),
        include_bytes!("../files/pets-utf16be-mark.gptags"),
    ];
    for bytes in files {
        let game = Game::without_tags();
        game.write(TAGS, bytes);
        has(&game.tag("Pet.Age"), json!({ "type": "f32", "comment": "Années 🦉" }));
        game.run("add Pet.Owl");
        assert_ne!(std::fs::read(game.path(TAGS)).unwrap(), bytes);
        game.run("rm Pet.Owl");
        assert_eq!(std::fs::read(game.path(TAGS)).unwrap(), bytes);
    }
}
