//! `check`.

use crate::sandbox::Sandbox;
use insta::assert_snapshot;

#[test]
fn faults_of_tag_files() {
    let mut game = Sandbox::game();
    game.looks("check -D");
    game.tags("tags/more.gptags", &["Boss", "hex.Sleep"]).write("tags/draft.gptags", r#"{"tags": ["A B"]}"#);
    game.looks("check");
    game.fails("check --deny-warnings --json");
    game.tags("tags/more.gptags", &[]).write("tags/draft.gptags", "{}").write("gptags.lock", "Stat.Health i32\nGone\n");
    game.fails("check");
    game.write("tags/more.gptags", "{\n  \"registered\": true,\n  \"tags\": [\"A\" \"B\"]\n}");
    game.write("src/main.rs", "const B: Tag = gptags::tag!(\"B\");");
    game.fails("check");
    assert_snapshot!(game.transcript);
}

#[test]
fn unknown_tags() {
    let mut game = Sandbox::game();
    game.write("tags/old.gptags", r#"{"registered": true, "redirects": {"Hex.Nap": "Hex.Sleep"}}"#);
    game.write("tags/draft.gptags", r#"{"tags": ["Hex.Mute"]}"#);
    let source = [
        "use gptags::{query, tag as t, tags::hex};",
        r#"const A: [Tag; 4] = [t!("Hex.Slep"), t!("Hex.Nap"), t!("Hex.Mute"), hex::NAP];"#,
        r#"const B: [TagQuery; 3] = [query!("Boss && Hex"), query!("Stat.Health is Boss"), query!("not Bos")];"#,
        r#"const C: Tag = Tag::from_name("Hex.Blind");"#,
    ];
    game.write("src/main.rs", source.join("\n"));
    game.write(
        "data/a.json",
        r#"{"a": "Hxe.Sleep", "b": "Stat.Helth += 1 if Boss", "c": "tag:Hex.Nope", "tags": ["Boss", "Gone.Wholly"]}"#,
    );
    game.write("data/b.csv", "ogre;hex.Sleep\nimp;Hex.sleep\n");
    game.fails("check");
    assert_snapshot!(game.transcript);
}

#[test]
fn ordinary_text_raises_no_alarm() {
    let mut game = Sandbox::game();
    game.tags("tags/more.gptags", &["1.5", "Cargo.Crate", "item.sword", "Game.Over", "v1"]);
    let texts = [
        "Player.png",
        "Boss.PNG",
        "Player.Idle.ogg",
        "Cargo.toml",
        "assets/Hex.Sleep.json",
        "item.json",
        "item.sword.scn.ron",
        "1.2.3",
        "1.25",
        "v1.2",
        "Game.1.2",
        "Game.v2",
        "Player.name",
        "System.IO",
        "www.example.com",
        "Boss.Custom",
        "The Boss.Then he fell",
        "Boss and friends",
        "Hex.",
        "tag:latest",
        "Player.Class or whatever",
        "Player.x + 1",
        "Hex.{}",
        "player.class",
        "e.g.",
        "Spawned.Elite",
        "Hex.Runtime",
    ];
    let quoted = texts.map(|text| format!("{text:?}")).join(",\n");
    game.write("assets/Boss.Custom", [0, 1, 2, 0xff])
        .write("data/a.json", format!("{{\"tag\": \"v1.2.3\", \"all\": [{quoted}]}}"));
    game.write("data/a.yaml", texts.map(|text| format!("- {text}\n")).concat()).write("data/a.csv", texts.join(","));
    game.write("data/a.lua", "Player.Speed = 1 -- \"Hex.Nope\"\nprint(Boss.Name, 'Hex.Nope') -- gptags:ignore\n");
    game.write("Config/Tags.ini", "[/Script/GameplayTags.GameplayTagsList]\nGameplayTagList=(Tag=\"Hex.Nope\")\n");
    game.write("Config/Old.ini", "[UserTags]\nGameplayTags=Hex.Nope\n");
    game.write("README.md", "\"Hex.Nope\"").write("data/bare.csv", "Stat.Made.Later\n");
    game.write("Cargo.toml", game.read("Cargo.toml") + "sqlx = \"1\"\n");
    let source = r#"
        mod own { macro_rules! key { ($k:literal) => {}; } fn f() { key!("ctrl-c"); } }
        mod db { use sqlx::query; fn f() { query!("SELECT 1"); sqlx::query!("SELECT 2"); } }
        mod tags { pub const OWN: u8 = 1; }
        fn main() { registry::register("Hex.Runtime\nSpawned.Elite"); tags::OWN; /* tag!("Hex.Nope") */ }
    "#;
    game.write("src/main.rs", format!("{source} const ALL: &[&str] = &[{quoted}];"));
    game.looks("check --deny-warnings --allow Stat.Made");
    assert!(game.fails("check").stderr.contains("1 error, 0 warnings"));
}

#[test]
fn a_library_is_checked_against_its_own_file() {
    let mut game = Sandbox::game();
    game.write("climb/Cargo.toml", "[package]\nname = \"climb\"\n[dependencies]\ngptags = \"0.1\"\n");
    game.tags("climb/own/climb.gptags", &["Hex.Grip"]).write("climb/own/.gptagsignore", "");
    game.write(
        "climb/src/lib.rs",
        "gptags::vocabulary!(\"own/climb.gptags\");\nconst A: [Tag; 2] = [tag!(\"Hex.Grip\"), crate::tag!(\"Boss\")];",
    );
    game.write("data/a.json", "[\"Hex.Grip\"]");
    game.fails("check");
    assert_snapshot!(game.transcript);
}
