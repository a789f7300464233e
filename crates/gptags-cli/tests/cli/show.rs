//! The commands that only read: `tree`, `list`, `usages`, `unused`, `id` and `decode`.

use crate::sandbox::Sandbox;
use gptags_format::name::id;
use insta::assert_snapshot;

fn game() -> Sandbox {
    let game = Sandbox::game();
    game.write(
        "tags/ideas.gptags",
        r#"{"tags": ["Hex.Mute", "Boss"], "comments": {"Hex.Mute": "Two\nlines\u001b[31m"}}"#,
    );
    game.write("tags/old.gptags", r#"{"registered": true, "redirects": {"Nap": "Hex.Sleep"}}"#);
    game
}

#[test]
fn tree_and_list() {
    let mut game = game();
    for line in ["tree", "tree Hex --depth 1 --no-drafts", "tree --search TURN", "tree Stat --json", "list"] {
        game.looks(line);
    }
    for line in [
        "list --type f32 --names",
        "list --file tags/ideas.gptags --names",
        "list Hex.Sleep --json",
        "list -s zz --json",
    ] {
        game.looks(line);
    }
    for line in ["tree Hex.Slep", "list Nap", "list --file tags/idea.gptags"] {
        game.fails(line);
    }
    game.write("tags/broken.gptags", "{");
    game.looks("list --depth 1 --names");
    assert_snapshot!(game.transcript);
}

#[test]
fn usages_and_unused() {
    let mut game = game();
    game.write("src/main.rs", "use gptags::{tag, tags};\n// Hex.Curse is next.\nconst A: [Tag; 2] = [tag!(\"Nap\"), tags::hex::sleep::DEEP];\n");
    game.write("data/ogre.yaml", "name: Boss\nwhen: Hex.Sleep and Stat.Health < 5\n");
    for line in
        ["usages Hex.Sleep", "usages Hex -r", "usages Boss --json", "usages Nap.Deep", "usages Hex.Sleepwalk", "unused"]
    {
        game.looks(line);
    }
    game.looks("unused Player --json");
    game.fails("usages Hex.Slep");
    assert_snapshot!(game.transcript);
}

/// Finding where a tag is used, before and after it is deleted.
#[test]
fn a_use_is_found_by_its_whole_name() {
    let mut game = Sandbox::game();
    game.tags("tags/game.gptags", &["Hex.Sleep", "Hex.Sleepwalk"]);
    game.write("src/main.rs", "fn main() {\n    gptags::tag!(\"Hex.Sleep\");\n}\n");
    game.write("assets/witch.json", "{\n  \"name\": \"Witch\",\n  \"casts\": [\"Hex.Sleep\"]\n}\n");
    game.write("assets/ghost.json", "{\"casts\": [\"Hex.Sleepwalk\"]}\n");
    let places = |json: &str| {
        let list: Vec<serde_json::Value> = serde_json::from_str(json).unwrap();
        list.iter().map(|item| format!("{}:{}", item["file"].as_str().unwrap(), item["line"])).collect::<Vec<_>>()
    };
    assert_eq!(places(&game.looks("usages Hex.Sleep --json").stdout), ["assets/witch.json:3", "src/main.rs:2"]);
    game.tags("tags/game.gptags", &["Hex.Sleepwalk"]);
    assert_eq!(places(&game.fails("check --json").stdout), ["assets/witch.json:3", "src/main.rs:2"]);
    assert_eq!(places(&game.looks("usages Hex.Sleep --json").stdout), ["assets/witch.json:3", "src/main.rs:2"]);
}

#[test]
fn id_and_decode() {
    let mut game = game();
    let [sleep, nap, class, boss] = ["Hex.Sleep", "Nap.Deep", "Player.Class", "Boss"].map(id);
    assert_eq!(game.looks("id Hex.Sleep Boss").stdout, format!("{sleep}\n{boss}\n"));
    game.looks("id --hex Hex.Slep");
    game.fails("id Hex..Sleep");
    let signed = [sleep, nap, class, boss].map(u64::cast_signed).into_iter().min().unwrap();
    assert!(signed < 0);
    game.write(
        "log.txt",
        format!("[INFO] got {sleep}, id({boss}) and {boss:#x}\n[1.5] lua: {signed}; 1{sleep} x{sleep} 42\n"),
    );
    game.write(
        "save.json",
        format!("{{\n  \"hero\": [[{nap}, 3], [{class}, {boss}.0], [7, 1]],\n  \"a \\\"\": {{\"{sleep}\": 1}}\n}}"),
    );
    game.looks("decode log.txt");
    let save: serde_json::Value = serde_json::from_str(&game.looks("decode save.json").stdout).unwrap();
    assert_eq!(save["hero"], serde_json::json!([["Hex.Sleep.Deep", 3], ["Player.Class", "Boss"], [7, 1]]));
    game.looks(&format!("decode {sleep} {signed}"));
    game.fails("decode 7");
    game.fails("decode none.log");

    game.write(
        "wide.log",
        format!("\u{feff}é {boss}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let piped = game.output(game.command("decode").stdin(std::fs::File::open(game.path("wide.log")).unwrap()));
    assert_eq!(piped.stdout, "é Boss\r\n");
    assert_snapshot!(game.transcript);
}
