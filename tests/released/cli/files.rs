//! The commands that read and write other formats.

use crate::{Game, TAGS, has};
use gptags::Vocabulary;
use serde_json::json;

const LIST: &str = "[/Script/GameplayTags.GameplayTagsSettings]\n";

fn unreal_list(tags: &[&str]) -> String {
    tags.iter().fold(LIST.to_owned(), |list, tag| list + &format!("+GameplayTagList=(Tag=\"{tag}\",DevComment=\"\")\n"))
}

#[test]
fn build() {
    let game = Game::new();
    let fingerprint = |bytes: &[u8]| format!("{}\n", Vocabulary::from_tagbin(bytes).unwrap().fingerprint());
    let of_file = |name| fingerprint(&std::fs::read(game.path(name)).unwrap());
    game.run("build --out game.tagbin --dry-run");
    game.run("build --out game.tagbin -n");
    assert!(!game.path("game.tagbin").exists());
    game.run("build --out game.tagbin");
    assert_eq!(of_file("game.tagbin"), include_str!("../files/game.fingerprint"));
    assert_eq!(fingerprint(&game.command("build -o -").output().unwrap().stdout), of_file("game.tagbin"));

    game.write("pets.gptags", include_bytes!("../files/pets-utf8.gptags"));
    game.run("build pets.gptags -o game.tagbin");
    assert_eq!(of_file("game.tagbin"), include_str!("../files/pets.fingerprint"));
    game.write("notes.bin", "mine");
    game.exits(1, "build pets.gptags -o notes.bin");
    game.run("build pets.gptags -o notes.bin --force");
    assert_eq!(of_file("notes.bin"), of_file("game.tagbin"));
}

#[test]
fn exports_of_the_release_and_of_today_import_whole() {
    let game = Game::new();
    let released = [
        ("ini", include_str!("../files/export.ini")),
        ("csv", include_str!("../files/export.csv")),
        ("json", include_str!("../files/export.json")),
    ];
    for (format, released) in released {
        game.run(&format!("export --out today.{format}"));
        game.write(&format!("printed.{format}"), game.run(&format!("export --format {format}")));
        game.write(&format!("released.{format}"), released);
        for name in ["today", "printed", "released"] {
            has(&game.json(&format!("import {name}.{format} --out -")), game.json_file(TAGS));
        }
    }
}

#[test]
fn export() {
    let game = Game::new();
    assert!(game.run("export").contains(r#"GameplayTagList=(Tag="Boon.Haste",DevComment="")"#));
    assert!(game.run("export -o -").contains("f32") && !game.run("export --plain").contains("f32"));
    game.run("export -o tags.csv --dry-run");
    game.run("export -o tags.csv -n");
    assert!(!game.path("tags.csv").exists());
    game.write("tags.csv", "mine");
    game.exits(1, "export -o tags.csv");
    game.run("export -o tags.csv --force");
    assert!(game.read("tags.csv").contains("Boon.Haste"));
}

#[test]
fn import() {
    let game = Game::without_tags();
    game.write("a.ini", unreal_list(&["Pet.Owl"]));
    game.write("b.csv", "Name,Tag,DevComment\n0,Pet.Cat,Purrs.\n");
    game.run("import a.ini --out tags/game.gptags --dry-run");
    game.run("import a.ini --out tags/game.gptags -n");
    assert!(!game.path(TAGS).exists());
    game.run("import a.ini --out tags/game.gptags");
    game.exits(1, "import a.ini b.csv -o tags/game.gptags");
    game.run("import a.ini b.csv -o tags/game.gptags --force");
    let expected = json!({ "registered": true, "tags": ["Pet.Cat", "Pet.Owl"], "comments": { "Pet.Cat": "Purrs." } });
    has(&game.json_file(TAGS), expected);

    game.write("a.ini", unreal_list(&["Gun.Long Bow", "Gun.Short"]));
    game.exits(1, "import a.ini -o -");
    assert_eq!(game.json("import a.ini -o - --skip-invalid")["tags"], json!(["Gun.Short"]));

    game.write("a.ini", unreal_list(&["Gun.A", "gun.B"]));
    assert_eq!(game.json("import a.ini -o -")["tags"], json!(["Gun.A", "Gun.B"]));
    assert_eq!(game.json("import a.ini -o - --keep-case")["tags"], json!(["Gun.A", "gun.B"]));

    game.write("b.csv", b"Name,Tag,DevComment\n0,Cafe,Caf\xe9\n");
    assert_eq!(game.json("import b.csv -o - --encoding windows-1252")["comments"]["Cafe"], "Café");
}
