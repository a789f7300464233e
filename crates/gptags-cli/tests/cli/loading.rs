//! `check` refuses in a data file what the game's loader refuses, and nothing that is not a rule.

use crate::sandbox::Sandbox;
use insta::assert_snapshot;
use serde_json::{Value, json};
use std::collections::BTreeMap;

const TAGS: &str = r#"{
  "registered": true,
  "tags": ["Class.Mage", "Debuff.Slow", "Item.Box", "Player.Class", "Spell.Venom", "Stat.Health", "Stat.Mana",
           "Status.Dead", "Team.Enemy"],
  "types": {"Player.Class": "tag:Class", "Stat.Health": "f32"},
  "scopes": ["target"]
}"#;

fn game() -> Sandbox {
    let game = Sandbox::game();
    game.write("tags/game.gptags", TAGS);
    game
}

/// The messages of `check` for each file that has any.
fn problems(game: &Sandbox) -> BTreeMap<String, Vec<String>> {
    let all: Vec<Value> = serde_json::from_str(&game.output(&mut game.command("check --json")).stdout).unwrap();
    let mut by_file = BTreeMap::<String, Vec<String>>::new();
    for problem in all {
        let message = problem["message"].as_str().unwrap().to_owned();
        by_file.entry(problem["file"].as_str().unwrap().to_owned()).or_default().push(message);
    }
    by_file
}

/// The messages of `check` for each of some JSON values, each in a file of its own.
pub fn verdicts(game: &Sandbox, values: &[Value]) -> Vec<Vec<String>> {
    for (nth, value) in values.iter().enumerate() {
        game.write(&format!("{nth}.json"), value.to_string());
    }
    let mut problems = problems(game);
    (0..values.len()).map(|nth| problems.remove(&format!("{nth}.json")).unwrap_or_default()).collect()
}

#[test]
fn what_cannot_load_is_reported() {
    let values = [
        json!("Team.Enmy && !Status.Dead"),
        json!("Team.Enemy || Status.Dead"),
        json!("!Status.Dead"),
        json!("Team.Enemy and not Debuf"),
        json!("Team.Enemy and not Flying"),
        json!({ "when": "Team.Enemy and not flying" }),
        json!("Player.Class == Class.Mage"),
        json!("Player.Class is Item.Box"),
        json!("not Status.Dead and and Team.Enemy"),
        json!("Team.Enemy AND Status.Dead"),
        json!("(Team.Enemy or Status.Dead"),
        json!("Stat.Health => 5"),
        json!("Stat.Health > 1,5"),
        json!("Stat.Health ≥ 5"),
        json!("Stat.Health –= 5"),
        json!("Stat.Helth\u{a0}> 5"),
        json!("10 + Stat.Mana *"),
        json!("cuont(Debuff.Slow) * 2"),
        json!("clamp(Stat.Mana, 1)"),
        json!("taregt:Stat.Health -= 1"),
        json!("caster:Stat.Health > 1"),
        json!("requir Stat.Mana >= 20; Stat.Mana -= 20"),
        json!("Stat.Mana -= 20 Stat.Health += 1"),
        json!("remove target:Debuff.Slw"),
        json!("Player.Class += 1"),
        json!({ "Player.Class": "Item.Box" }),
        json!({ "Player.Class": "Gone.Wholly" }),
        json!({ "tag": "Player.Class", "value": "Item.Box" }),
        json!({ "tag": "Stat.Health", "comparison": "Greter", "value": 1 }),
        json!({ "tag": "Stat.Health", "arithmetic": "Min", "value": "Stat.Mana" }),
        json!({ "tag": "Stat.Health", "arithmetic": "Add", "vaule": 1 }),
    ];
    let mut report = String::new();
    for (value, messages) in values.iter().zip(verdicts(&game(), &values)) {
        assert_eq!(messages.len(), 1, "{value}: {messages:?}");
        report += &format!("{value}\n    {}\n", messages[0]);
    }
    assert_snapshot!(report);
}

#[test]
fn sound_rules_and_other_text_pass() {
    let values = [
        json!("Stat.Health >= target:Stat.Health or count(source:Debuff) >= 2"),
        json!("10 + max(Stat.Mana, 2) * 1.5"),
        json!(["require Stat.Mana >= 20; Stat.Mana -= 20", "Player.Class = Class.Mage", "remove target:Debuff"]),
        json!({ "Player.Class": "Class.Mage", "Stat.Health": "f32:1.5" }),
        json!({ "Player.Class": "Your class", "Stat.Health": "Health", "Item.Box": "Spell.Venom" }),
        json!({ "tag": "Player.Class", "comparison": "Is", "value": "Class" }),
        json!({ "tag": "Item.Box", "price": 3, "value": "high", "seconds": -1, "comparison": "Greter" }),
        json!({ "tag": "Item.Box", "grants": "Team.Enemy", "seconds": -1 }),
        json!(["Stat.Health is low", "Needs: Stat.Mana >= 3", "Stat.Mana = {0}", "Stat.Mana = %d", "Stat.Mana = "]),
        json!(["Status.Dead!", "Team.Enemy -> Status.Dead", "+5 Stat.Mana", "Item.Box (2)", "Item.Box - Large"]),
        json!(["Item.Box – Large", "“Item.Box”", "Item.Box × 2"]),
        json!(["tag!(\"Item.Box\")", "Item.Box!Now"]),
        json!(["<Item.Box>", "Stat.Mana=1,Stat.Health=2", "Debuff.*", "icons/Item.Box", "Item.Box Is Open"]),
    ];
    for (value, messages) in values.iter().zip(verdicts(&game(), &values)) {
        assert_eq!(messages, [""; 0], "{value}");
    }
}

#[test]
fn every_format_is_checked_at_the_right_place() {
    let files = [
        ("a.json5", "// é\n{a: 'é', b: '@', c: [NaN, -Infinity],}"),
        ("a.jsonl", "{\"é\": 1}\r\n{\"b\": \"@\"}\r\n"),
        ("a.ron", "#![enable(implicit_some)]\nMove(a: 'é', b: Some(r\"@\"))"),
        ("a.toml", "[[a]]\nb = { \"é\" = ['@'] }"),
        ("a.yaml", "é: &x \"é\" # é\nb: [*x, \"@\"   ] # \"\n"),
        ("b.yaml", "é:\nb: \"@\"   # \"\n"),
        ("c.yaml", "é: |\n  @\nb:\n"),
        ("e.yaml", "a: >- # é\r\n  @\r\n"),
        ("f.yaml", "a: 'it''s' # '\nb: '@' # '\n"),
        ("d.yaml", "--- !é é\n--- @\n"),
        ("g.yaml", "a: 1\nb: !When &x @\n"),
        ("h.yaml", "a: &x !!str # é\n  '@'\n"),
        ("a.csv", "Title\né;\"a;b\";@\n1;2;3\n"),
        ("b.csv", "a,b\r\n\"é\",\"@\"\r\n"),
        ("a.tsv", "a\tb\n\t@"),
        ("a.ini", "[é]\nb = @ ; é"),
        ("a.xml", "<?xml version=\"1.0\"?>\n<a b='é' c='@'/>"),
        ("a.lua", "--[[ é ]]\nf('é', [=[@]=], 'Stat.Mana >= ' .. n)"),
    ];
    let game = game();
    for (path, text) in files {
        game.write(path, text.replace('@', "min(Stat.Mana, Stat.Helth) > 1").replace("!é", "!a"));
    }
    let all: Vec<Value> = serde_json::from_str(&game.output(&mut game.command("check --json")).stdout).unwrap();
    assert_eq!(all.len(), files.len(), "{all:#?}");
    for (path, text) in files {
        let column = text.lines().nth(1).unwrap().chars().position(|next| next == '@').unwrap() + 16;
        let problem = all.iter().find(|problem| problem["file"] == path).unwrap();
        assert_eq!(
            [&problem["tag"], &problem["line"], &problem["column"]],
            [&json!("Stat.Helth"), &json!(2), &json!(column)],
            "{path}"
        );
    }
}

#[test]
fn a_broken_file_that_names_a_tag_is_reported() {
    let files = [
        ("a.json", "[\"Item.Box\" \"Item.Box\"]"),
        ("b.json", "{\"Item.Box\": 1, \"Item.Box\": 2}"),
        ("a.ron", "(a: [\"Item.Box\")"),
        ("a.toml", "a = Item.Box"),
        ("a.xml", "<a b=Item.Box/>"),
        ("a.yaml", "a: [Item.Box"),
    ];
    let game = game();
    for (path, text) in files {
        game.write(path, text).write(&format!("theirs/{path}"), text.replace("Item.Box", "some.thing"));
    }
    assert_snapshot!(format!("{:#?}", problems(&game)));
}

#[test]
fn a_mods_names_and_scopes_can_be_allowed() {
    let mut game = game();
    game.write("a.json", r#"["mount:Stat.Health > 0 and Team.Pets and not Riding"]"#);
    assert!(game.fails("check").stderr.contains("3 errors"));
    game.looks("check -D --allow mount --allow Team.Pets --allow Riding");
}
