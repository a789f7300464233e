use super::{Editor, TAG_FILE, TAGS, game, strings};
use gptags_format::name;
use serde_json::{Value, json};

fn places(editor: &Editor, locations: &Value) -> Vec<String> {
    locations.as_array().unwrap().iter().map(|location| editor.place(location)).collect()
}

#[test]
fn hover() {
    let mut editor = Editor::new(game());
    let expected = format!(
        "`Hex.Sleep`: `u64`\n\nSkips a \\*turn\\*.  \n\\# !\\[a\\](b) \\<i\\>\n\n\
         Id: `{}`  \nOld names: `Hex.Nap`  \nicon: zzz.png",
        name::id("Hex.Sleep")
    );
    for (path, text) in [
        ("a.json", r#"["Stat.Health > 1 and Hex.N¦ap"]"#),
        ("src/main.rs", "fn main() { gptags::tags::hex::SL¦EEP; }"),
        (TAG_FILE, &TAGS.replacen("Hex.Sleep", "¦Hex.Sleep", 1)),
    ] {
        assert_eq!(editor.ask("hover", path, text)["contents"]["value"], expected, "{text}");
    }
    assert_eq!(editor.ask("hover", "a.json", r#"["Stat.Health > 1 a¦nd Hex.Nap"]"#), Value::Null);

    let mut plain = Editor::with(game(), json!({}));
    let contents = &plain.ask("hover", "a.json", r#"["Player.¦Class"]"#)["contents"];
    assert!(
        contents["kind"] == "plaintext" && contents["value"].as_str().unwrap().starts_with("Player.Class: tag:Classes")
    );
}

#[test]
fn definition_references_and_symbols() {
    let game = game();
    game.write("my data/b.json", "\u{feff}[\"🧙\", \"Hex.Nap\",\r\n\"é\", \"not Hex.Sleep\", \"Hex.Curse\"]");
    let mut editor = Editor::new(game);
    let source = "fn main() { gptags::tag!(\"Hex.Sl¦eep\"); }";
    let found = editor.ask("definition", "src/main.rs", source);
    assert_eq!(places(&editor, &found), ["tags/game.gptags:7 Hex.Sleep"]);
    let found = editor.ask("definition", "src/main.rs", "fn main() { gptags::tag!(\"H¦ex\"); }");
    assert_eq!(places(&editor, &found), ["tags/game.gptags:6 Hex.Curse"]);

    let found = editor.ask("references", "src/main.rs", source);
    assert_eq!(
        places(&editor, &found),
        ["my data/b.json:1 Hex.Nap", "my data/b.json:2 Hex.Sleep", "src/main.rs:1 Hex.Sleep"]
    );
    let with_declarations = json!({ "context": { "includeDeclaration": true } });
    let found = editor.try_ask("references", "src/main.rs", source, with_declarations).unwrap();
    assert_eq!(places(&editor, &found)[..4], [7, 11, 13, 15].map(|line| format!("{TAG_FILE}:{line} Hex.Sleep")));

    let found = editor.client.request("workspace/symbol", json!({ "query": "hea" })).unwrap();
    assert_eq!(strings(&found, "name"), ["Stat.Health"]);
    assert_eq!(editor.place(&found[0]["location"]), "tags/game.gptags:9 Stat.Health");
}
