//! `import` and `export`.

use crate::sandbox::Sandbox;
use gptags_format::name::quoted;
use insta::assert_snapshot;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/import")
}

fn with_fixture(name: &str) -> Sandbox {
    let folder = Sandbox::bare();
    folder.write(name, std::fs::read(fixtures().join(name)).unwrap());
    folder
}

#[test]
fn fixtures_match_and_survive_an_export() {
    let names = std::fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<String> = names.filter(|name| !name.starts_with('.') && !name.contains(".expected.")).collect();
    assert_eq!(names.len(), 15);
    for name in names {
        let expected = std::fs::read(fixtures().join(&name).with_extension("expected.json")).unwrap();
        let expected: Value = serde_json::from_slice(&expected).unwrap();
        let mut folder = with_fixture(&name);
        let stderr = folder.ok(&format!("import {name} --skip-invalid --out out/a.gptags")).stderr;
        let file = folder.json("out/a.gptags");
        for field in ["tags", "comments", "redirects"] {
            assert_eq!(file.get(field).unwrap_or(&json!({})), &expected[field], "{field} of {name}");
        }
        let mut rejected: Vec<&str> =
            stderr.lines().filter_map(|line| Some(line.split_once(" is not a legal tag name")?.0)).collect();
        let mut wanted: Vec<String> = expected["rejected"]
            .as_array()
            .unwrap()
            .iter()
            .map(|name| format!("warning: {}", quoted(name.as_str().unwrap())))
            .collect();
        rejected.sort_unstable();
        rejected.dedup();
        wanted.sort_unstable();
        assert_eq!(rejected, wanted, "{name}");
        for format in ["ini", "csv", "json"] {
            folder.ok(&format!("export --root out --out back.{format}"));
            assert_eq!(
                folder.ok(&format!("import back.{format} --out -")).stdout,
                folder.read("out/a.gptags"),
                "{name} as {format}"
            );
        }
    }
}

#[test]
fn a_table_as_people_type_it() {
    for table in [
        "Name, Tag, DevComment\n1, A.B, \"one, two\"\n2, C,\n",
        "sep=;\r\n\"Tag\"; \"DevComment\"\r\n\"A.B\"; one, two\r\nC\r\n",
        "dev comment\ttag\rone, two\tA.B\rdev comment\ttag\r\tC\r",
    ] {
        let mut folder = Sandbox::bare();
        folder.write("a.csv", table);
        let file: Value = serde_json::from_str(&folder.looks("import a.csv --out -").stdout).unwrap();
        assert_eq!(file, json!({"registered": true, "tags": ["A.B", "C"], "comments": {"A.B": "one, two"}}), "{table}");
    }
}

#[test]
fn the_older_list_is_read_in_its_own_sections() {
    let mut folder = Sandbox::bare();
    let lines = [
        "[/Script/GameplayTags.GameplayTagsSettings]",
        "+GameplayTags=Old.Bare",
        "+GameplayTags=Old.Gone",
        "-GameplayTags=Old.Gone",
        "+GameplayTags=(Tag=\"Old.Row\")",
        "+GameplayTagList=(Tag=\"New\")",
        "[UserTags]",
        "GameplayTags=\"Old.Quoted\"",
        "[/Script/Game.Hero]",
        "GameplayTags=(GameplayTags=((TagName=\"Held\")))",
    ];
    folder.write("a.ini", lines.join("\r\n"));
    let file: Value = serde_json::from_str(&folder.looks("import a.ini --out -").stdout).unwrap();
    assert_eq!(file["tags"], json!(["New", "Old.Bare", "Old.Quoted", "Old.Row"]));
}

#[test]
fn none_is_no_tag_to_unreal() {
    let mut folder = Sandbox::bare();
    folder.write("a.csv", "---,Tag\nNewRow,None\nAmmo,Ammo.None\n");
    folder.write("a.ini", "+GameplayTagRedirects=(OldTagName=\"Retired\",NewTagName=\"None\")\n");
    let stderr = folder.ok("import a.csv a.ini --out out/a.gptags").stderr;
    assert_eq!(stderr.matches("to Unreal it means that there is none").count(), 1);
    assert!(stderr.contains("`Retired` is dropped: it has no new name"));
    assert_eq!(folder.looks("export --root out").stderr.matches("for no tag at all").count(), 1);
}

#[test]
fn reports() {
    let mut transcript = String::new();
    for name in ["redirect_faults.ini", "settings_between.ini"] {
        let mut folder = with_fixture(name);
        folder.looks(&format!("import {name} --out a.gptags -n"));
        transcript += &folder.transcript;
    }
    let mut folder = with_fixture("quoted_header.csv");
    folder.fails("import quoted_header.csv --out a.gptags");
    folder.write("a.gptags", "mine").write("one.csv", "Tag\nOne\n");
    folder.fails("import one.csv --out a.gptags");
    folder.ok("import one.csv --out a.gptags --force");
    assert_snapshot!(transcript + &folder.transcript);
}

#[test]
fn an_output_that_the_build_reads_is_an_edit_like_any_other() {
    let mut game = Sandbox::game();
    game.ok("lock");
    game.ok("mv Boss Foe.Boss");
    game.write("../old.csv", "Tag\nBoss\n").write("../new.csv", "Tag\nHex.CURSE\n");
    for line in [
        "import ../old.csv --out tags/unreal.gptags",
        "import ../old.csv --out tags/unreal.gptags --dry-run",
        "import ../new.csv --out tags/game.gptags --force",
        "export --format ini --out tags/game.gptags --force",
        "export --format ini --out gptags.lock --force",
        "build --out tags/game.gptags --force",
    ] {
        assert!(game.fails(line).stderr.contains("would break the build"), "{line}");
    }

    game.write("mods/.gptagsignore", "");
    assert!(game.ok("import ../old.csv --out mods/old.gptags").stderr.contains("will not read mods/old.gptags"));

    game.write("src/main.rs", "fn main() { let _ = gptags::tags::hex::CURSE; }\n");
    game.ok("import ../new.csv --out tags/unreal.gptags");
    assert!(game.read("src/main.rs").contains("hex::CURSE__"));
    game.looks("check");

    // A folder of tags that is no cargo project.
    let mut folder = Sandbox::bare();
    folder.write("a.gptags", game.read("tags/game.gptags")).write("../old.csv", "Tag\nBoss\n");
    folder.fails("import ../old.csv --root . --out b.gptags");
}

#[test]
fn bad_input() {
    let mut folder = Sandbox::bare();
    let inputs: [(&str, &[u8]); 10] = [
        ("empty.ini", b"[Core.Log]\nLevel=3\n"),
        ("redirects.ini", b"+GameplayTagRedirects=(OldTagName=\"A\",NewTagName=\"B\")\n"),
        ("cut.ini", b"+GameplayTagList=(Tag=\"A\")\n+GameplayTagList=(Tag=\"B\",DevComment=\"cut\n"),
        ("headless.csv", b"A.B,text\n"),
        ("header.csv", b"Name,Tag\n"),
        ("quote.csv", b"Tag,DevComment\nA,\"open\nB,\"fine\"\nC,\n"),
        ("latin.csv", b"Tag,DevComment\nA,caf\xe9\n"),
        ("object.json", b"{\"Tag\": \"A\"}"),
        ("number.json", b"[{\"Tag\": 5}]"),
        ("table.uasset", b"\xc1\x83\x2a\x9e"),
    ];
    for (name, bytes) in inputs {
        folder.write(name, bytes);
        folder.fails(&format!("import {name} --out a.gptags"));
    }
    folder.fails("import none.ini --out a.gptags");
    folder.write("comma.csv", "Tag,DevComment\nB,one, two\n");
    folder.looks("import latin.csv redirects.ini comma.csv --encoding windows-1252 --out -");
    assert_snapshot!(folder.transcript);
}

#[test]
fn export() {
    let mut game = Sandbox::game();
    let file = json!({
        "registered": true,
        "tags": ["B.Hp", "B.HP", "B.k.z", "C", "D", "E"],
        "comments": {"B.Hp": "=cmd|' /C calc'!A0", "B.HP": "'-1", "C": " @sum", "D": "'a' \"b\", \\n\tc\nd é", "E": "+1"},
        "types": {"B.Hp": "f32"},
        "redirects": {"A": "B", "X": "A.k"},
    });
    game.write("tags/game.gptags", file.to_string()).write("tags/draft.gptags", r#"{"tags": ["Idea"]}"#);
    for format in ["ini", "csv", "json"] {
        game.looks(&format!("export --format {format}"));
        assert_eq!(game.output(&mut game.command(&format!("export --out ../a.{format}"))).code, 0);
        let back = game.output(&mut game.command(&format!("import ../a.{format} --keep-case --out -")));
        let mut expected = file.clone();
        expected["tags"].as_array_mut().unwrap().swap(0, 1);
        assert_eq!(serde_json::from_str::<Value>(&back.stdout).unwrap(), expected, "{format}: {}", back.stderr);
    }
    assert!(!game.looks("export --format csv --plain").stdout.contains("Gptags"));
    game.fails("export --out ../a.ini");
    game.fails("export --out ../a.txt");
    assert_snapshot!(game.transcript);
    game.fails("export --out ../a.tsv");
}
