//! The commands that change nothing, and what all commands share.

use crate::{Game, TAGS, checked, has, names};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

#[test]
fn what_all_commands_share() {
    let game = Game::new();
    for arguments in ["--help", "-h", "help", "help mv", "mv --help", "--version", "-V", "gptags list"] {
        assert!(!game.run(arguments).is_empty());
    }
    for wrong in ["no-such-command", "list --no-such-flag", "mv Hex", "list --type no-such-type"] {
        game.exits(2, wrong);
    }
    for (when, coloured) in [("always", true), ("never", false), ("auto", false)] {
        assert_eq!(game.run(&format!("--color {when} add New -n")).contains('\x1b'), coloured);
    }
    game.write("other/.gptagsignore", "");
    game.write("other/inner/pets.gptags", r#"{ "registered": true, "tags": ["Pet"] }"#);
    assert_eq!(game.tag("Pet"), Value::Null);
    assert_eq!(game.run("list --names --root other/inner"), "Pet\n");
    let output = game.command("list --names").env("GPTAGS_ROOT", game.path("other/inner")).output().unwrap();
    assert_eq!(checked(0, output), "Pet\n");
    game.write(".cargo/config.toml", "[env]\nGPTAGS_ROOT = { value = \"other/inner\", relative = true }\n");
    assert_eq!(game.run("list --names"), "Pet\n");
}

#[test]
fn check() {
    Game::without_tags().exits(1, "check");
    let game = Game::shipped();
    assert_eq!(game.json("check --deny-warnings --json"), json!([]));

    let only_problem = |status| {
        let problems: Vec<Value> = serde_json::from_str(&game.exits(status, "check --json")).unwrap();
        assert!(problems.len() == 1 && problems[0]["message"].is_string() && problems[0]["help"].is_string());
        problems[0].clone()
    };
    game.write("src/main.rs", "fn main() {\n    gptags::tag!(\"Hex.Slep\");\n}\n");
    let expected = json!({ "severity": "error", "tag": "Hex.Slep", "file": "src/main.rs", "line": 2, "column": 19 });
    has(&only_problem(1), expected);

    game.write("src/main.rs", "fn main() {\n    gptags::tag!(\"Hex.Doze\");\n}\n");
    has(&only_problem(0), json!({ "severity": "warning", "file": "src/main.rs", "line": 2 }));
    game.exits(1, "check --deny-warnings");
    game.exits(1, "check -D");

    game.write("src/main.rs", "fn main() {}\n");
    game.write("data/moves.json", r#"{ "tags": ["Hex.Made.Later", "Boon.Made"] }"#);
    game.exits(1, "check");
    game.run("check --allow Hex.Made --allow Boon.Made");
    game.write("data/moves.json", "{}");
    game.write("data/moves.toml", "tag = \"Hex.Made\" # gptags:ignore\n");
    game.run("check");

    // The lock notices a shipped tag that is gone, and one that has another type.
    let tags = game.read(TAGS);
    for (old, new) in [("Boon.Haste", "Boon.Speed"), ("\"i32\"", "\"f32\"")] {
        game.write(TAGS, tags.replace(old, new));
        game.exits(1, "check");
    }
}

#[test]
fn list_and_tree() {
    let game = Game::shipped();
    let sleep = json!({
        "name": "Hex.Sleep", "id": "15124626717138434668", "type": "u64", "comment": "Skips a turn – zzz.",
        "files": [TAGS], "implied": false, "registered": true, "shipped": true, "old_names": ["Hex.Doze"],
    });
    has(&game.tag("Hex.Sleep"), sleep.clone());
    has(&game.tag("Hex"), json!({ "implied": true, "files": [], "comment": null, "old_names": [] }));
    let tree = game.json("tree Hex --json");
    assert_eq!((names(&tree), names(&tree[0]["children"])), (vec!["Hex"], vec!["Hex.Curse", "Hex.Sleep"]));
    has(&tree[0]["children"][1], sleep);
    assert_eq!(game.run("list Hex.Curse --names"), "Hex.Curse\nHex.Curse.Strong\nHex.Curse.Weak\n");
    assert!(game.run("list").contains("Hex.Curse.Weak") && game.run("tree").contains("Weak"));
    game.exits(1, "list Absent");
}

#[test]
fn filters() {
    let game = Game::new();
    game.write("tags/ideas.gptags", r#"{ "tags": ["Idea"] }"#);
    has(&game.tag("Idea"), json!({ "registered": false, "shipped": false }));
    let cases = [
        ("Boon", "Boon.Haste", "Hex"),
        ("--search hASTE", "Boon.Haste", "Hex"),
        ("-s hASTE", "Boon.Haste", "Hex"),
        ("--file tags/ideas.gptags", "Idea", "Hex"),
        ("-f tags/ideas.gptags", "Idea", "Hex"),
        ("--type i32", "Hero.Mood", "Hero.Level"),
        ("-t f32", "Hero.Health", "Hero.Level"),
        ("--depth 2", "Boon.Haste", "Hex.Curse.Weak"),
        ("-d 1", "Idea", "Boon.Haste"),
        ("--no-drafts", "Boon.Haste", "Idea"),
    ];
    for command in ["list", "tree", "unused"] {
        for (filter, kept, dropped) in cases {
            let found = game.json(&format!("{command} --json {filter}")).to_string();
            let shows = |name| found.contains(&format!(r#""name":"{name}""#));
            assert!(shows(kept) && !shows(dropped), "{command} {filter}: {found}");
        }
    }
}

#[test]
fn usages_and_unused() {
    let game = Game::new();
    let usages = game.json("usages Hex.Sleep --json");
    let expected = json!({
        "file": "src/main.rs", "line": 2, "column": 19, "tag": "Hex.Sleep", "written": "Hex.Sleep", "form": "macro",
        "certain": true,
    });
    has(&usages[0], expected);
    assert_eq!(game.json("usages Hex --json"), json!([]));
    for same in ["Hex --recursive", "Hex -r", "Hex.Doze"] {
        assert_eq!(game.json(&format!("usages --json {same}")), usages);
    }
    assert!(game.run("usages Hex.Sleep").starts_with("src/main.rs:2:19"));
    game.exits(1, "usages Absent");
    assert_eq!(names(&game.json("unused Hex --json")), ["Hex.Curse.Strong", "Hex.Curse.Weak"]);
    assert!(game.run("unused").contains("Boon.Haste"));
}

#[test]
fn id_and_decode() {
    let game = Game::new();
    assert_eq!(game.run("id Hex.Sleep Hex.Doze"), "15124626717138434668\n17619673948965715489\n");
    assert_eq!(game.run("id Hex.Sleep --hex"), "0xd1e577dd936b3a6c\n");
    game.exits(1, "id Hex..Sleep");
    let signed = 15124626717138434668_u64 as i64;
    let decoded = game.run(&format!("decode 15124626717138434668 0xd1e577dd936b3a6c {signed} 17619673948965715489"));
    assert_eq!(decoded, "Hex.Sleep\n".repeat(4));
    game.exits(1, "decode 1234567890123456789");
    for arguments in ["decode", "decode -"] {
        assert_eq!(game.piped(arguments, "got 15124626717138434668 twice\n"), "got Hex.Sleep twice\n");
    }
    game.write("save.json", include_bytes!("../files/save.json"));
    assert_eq!(game.json("decode save.json")["tags"][0], "Hex.Sleep");
}

#[test]
fn completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(Game::new().run(&format!("completions {shell}")).contains("cargo-gptags"));
    }
}

/// The manual offers the editor's address and its page. The routes behind the page are its own business.
#[test]
fn edit() {
    let game = Game::new();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut editor = game.command(&format!("edit --no-open --port {port}")).stdout(Stdio::piped()).spawn().unwrap();
    let mut address = String::new();
    BufReader::new(editor.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
    let answer = address.trim().strip_prefix(&format!("http://127.0.0.1:{port}")).and_then(|path| {
        let mut stream = TcpStream::connect(("127.0.0.1", port)).ok()?;
        let path = path.split('#').next()?;
        write!(stream, "GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: close\r\n\r\n").ok()?;
        let mut status = [0; 12];
        stream.read_exact(&mut status).ok().map(|()| status)
    });
    editor.kill().unwrap();
    editor.wait().unwrap();
    assert!(answer.is_some_and(|status| matches!(status[9], b'2' | b'3')), "{address}");
}
