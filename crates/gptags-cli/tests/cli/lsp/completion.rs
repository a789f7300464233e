use super::{Editor, TAG_FILE, TAGS, game, span};
use serde_json::json;

const HEXES: &str = "Hex.Curse Hex.Sleep";
const CLASSES: &str = "Classes.Mage Classes.Rogue Classes";

#[test]
fn in_rust() {
    let mut editor = Editor::new(game());
    for (code, expected) in [
        (r#"tag!("¦")"#, "Classes Hex Player Stat"),
        (r#"gptags::key!("Hex.¦")"#, HEXES),
        (r#"renamed!("slp¦")"#, "Hex.Sleep"),
        (r#"tag!("pl.¦")"#, "Player.Class"),
        (r#"tag!("pl.c¦")"#, "Player.Class"),
        (r#"tag!("Hex.¦"#, HEXES),
        (r#"query!("Hex.Curse and Player.Class is ¦")"#, CLASSES),
        ("query!(\"Hex.Curse \\\n   ¦\")", "and or xor"),
        (r#"query!("not ta¦")"#, "target"),
        (r#"formula!("1 + co¦")"#, "count"),
        (r#"action!("add Hex.Curse; rem¦")"#, "remove"),
        (r#"scope!("¦")"#, "target source"),
        (r#"collection! { "Stat.Health": 3, "Player.Class": "¦" }"#, CLASSES),
        (r#"tag_enum! { enum Job = "Cla¦" }"#, "Classes Player.Class"),
        (r#"Tag::from_name("Hex.¦")"#, HEXES),
        (r#"Tag::from_name("Hex.¦"#, HEXES),
        (r#""Hex.Curse ¦".parse::<TagQuery>()"#, "and or xor"),
        (r#"println!("Hex.¦")"#, ""),
        (r#"nom::tag!("Hex.¦")"#, ""),
        (r#"tag!("Hex")¦"#, ""),
        (r#"// tag!("Hex.¦")"#, ""),
    ] {
        let imports = "use gptags::{action, collection, formula, query, scope, tag, tag as renamed, tag_enum};";
        assert_eq!(
            editor.labels("src/main.rs", &format!("{imports}\nfn main() {{\n{code};\n}}\n")),
            expected,
            "{code}"
        );
    }
}

#[test]
fn a_library_has_its_own_tags() {
    let game = game();
    game.write("own.gptags", r#"{"tags": ["Climb.Up"]}"#);
    let source = "gptags::vocabulary!(\"own.gptags\");\nfn main() { tag!(\"¦\"); }";
    assert_eq!(Editor::new(game).labels("src/main.rs", source), "Climb");
}

#[test]
fn in_data_files() {
    let mut editor = Editor::new(game());
    for (path, text, expected) in [
        ("a.json", r#"{"a": "x\"", "needs": "Stat.Health > 1 and not Hex.¦"#, HEXES),
        ("a.json", r#"{"Hex.¦": 1}"#, HEXES),
        ("a.json", r#"{"Player.Class": "¦"}"#, CLASSES),
        ("a.json", r#"["tag:Hex.¦"]"#, HEXES),
        ("a.json", r#"["Stat.Health, Hex.¦"]"#, HEXES),
        ("a.json", r#"["Strike and cur¦"]"#, ""),
        ("a.json", r#"["icons/cur¦"]"#, ""),
        ("a.json", r#"["a", ¦]"#, ""),
        ("a.json", r#"{"tag": "Player.Class", "comparison": "Is", "value": "¦"}"#, CLASSES),
        ("a.json", r#"{"tag": "Hex.Curse", "period": 1, "each_period": "req¦"}"#, "require"),
        ("a.json", r#"{"when": "count(ta¦"}"#, "target"),
        ("a.json", "[1,\r\n\"Hex.¦\r\n\"b\"]", HEXES),
        ("a.toml", "grants = [\n  \"Hex.¦\n]\n", HEXES),
        ("a.toml", "[stats]\n\"Hex.¦", HEXES),
        ("a.toml", "Hex.¦ = 1", ""),
        ("a.lua", "hero:has('Hex.¦\nend", HEXES),
        ("a.lua", "-- hero:has('Hex.¦')", ""),
        ("a.yaml", "grants: [Stat.Health, \"Hex.¦", HEXES),
        ("a.ron", r#"(grants: ["cur¦"])"#, "Hex.Curse"),
        ("a.toml", "when = '''\nStat.Health > 0\nand Hex.¦", HEXES),
        ("a.toml", "# 'Hex.¦", ""),
        ("a.yaml", "grants:\n  - Hex.¦\n", HEXES),
        ("a.yaml", "it's: max(Stat.Health, Hex.¦", HEXES),
        ("a.csv", "name,grants\n\"a, b\",Hex.¦,3", HEXES),
        ("a.ini", "needs=Stat.Health >= 1 or Hex.¦", HEXES),
        ("a.xml", "<a b=\"c\" tag='Hex.¦'/>", HEXES),
        ("a.xml", "<a b=\"c\">Stat.Health &gt; 1 or Hex.¦</a>", HEXES),
        ("a.lua", "hero:has('Hex.¦')", HEXES),
        ("a.lua", "gptags.query [[\n Player.Class is ¦", CLASSES),
        ("a.lua", "require('Hex.¦')", ""),
        ("a.lua", "x = Hex.¦", ""),
        ("a.md", "\"Hex.¦\"", ""),
        ("tests/a.json", r#"["Hex.¦"]"#, ""),
    ] {
        assert_eq!(editor.labels(path, text), expected, "{path}: {text}");
    }
    let by_quote = json!({ "context": { "triggerKind": 2, "triggerCharacter": "\"" } });
    let mut opens = |text| !editor.try_ask("completion", "a.json", text, by_quote.clone()).unwrap().is_null();
    assert!(opens(r#"{"tags": ["¦"]}"#) && !opens(r#"{"title": "¦"}"#));
}

#[test]
fn in_tag_files() {
    let mut editor = Editor::new(game());
    for (after, typed, expected) in [
        ("\"Hex.Curse\",", "\"Hex.S¦\",", "Hex.Sleep"),
        ("\"Hex.Curse\",", "\"Hex.¦\"", HEXES),
        ("\"Hex.Curse\",", "\"cur¦", "Hex.Curse"),
        ("true,", "\"hi¦\"", "history"),
        ("\"types\": {", "\"Hex.¦\"", HEXES),
        ("\"types\": {", "\"Hex\": \"f¦\",", "f32 f64"),
        ("\"types\": {", "\"Hex\": \"tag:Hex.¦\",", HEXES),
        ("\"redirects\": {", "\"Old\": \"Hex.¦\",", HEXES),
        ("\"redirects\": {", "\"Hex.¦\"", ""),
        ("\"comments\": {", "\"Hex\": \"Hex.¦\",", ""),
        ("\"meta\": {", "\"Hex\": {\"¦\"},", "icon"),
    ] {
        assert_eq!(editor.labels(TAG_FILE, &TAGS.replace(after, &[after, typed].concat())), expected, "{after}{typed}");
    }
}

#[test]
fn an_item_has_its_type_its_comment_and_its_edit() {
    let game = game();
    game.tags("tags/odd.gptags", &["true"]);
    let mut editor = Editor::new(game);
    let mut complete = |marked: &str, label: &str| {
        let items = editor.ask("completion", "a.json", marked)["items"].clone();
        let item = items.as_array().unwrap().iter().rfind(|item| item["label"] == label).unwrap().clone();
        let mut text = editor.text("a.json");
        text.replace_range(span(&text, &item["textEdit"]["range"]), item["textEdit"]["newText"].as_str().unwrap());
        (text, item)
    };
    let (text, item) = complete("[\r\n\"🧙\", \"not\\thea¦lth > 1\"]", "Stat.Health");
    assert_eq!((&*text, &item["detail"]), ("[\r\n\"🧙\", \"not\\tStat.Health > 1\"]", &json!("f32")));
    let (_, item) = complete(r#"["Hex.S¦"]"#, "Hex.Sleep");
    assert_eq!(item["documentation"], json!({ "kind": "plaintext", "value": "Skips a *turn*.\n# ![a](b) <i>" }));
    assert_eq!(complete(r#"["Hex.Curse or tr¦"]"#, "true").0, r#"["Hex.Curse or \"true\""]"#);
}
