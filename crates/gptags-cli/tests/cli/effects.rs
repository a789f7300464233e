//! Effects in data files. The real loader is the judge, so these use the tags of this repository, which it has baked.

use crate::loading::verdicts;
use crate::sandbox::Sandbox;
use gptags_effects::Effect;
use serde_json::{Value, json};

fn game() -> Sandbox {
    let game = Sandbox::game();
    game.write("Cargo.toml", game.read("Cargo.toml") + "gptags-effects = \"0.1\"\n");
    game.write("tags/game.gptags", include_str!("../../../../tags/effects.gptags"));
    game.write("tags/fighters.gptags", include_str!("../../../../tags/fighters.gptags"));
    game
}

/// An effect with every field.
fn venom() -> Value {
    json!({
        "tag": "Spell.Venom", "grants": ["Effects.Debuff.Poison", "Effects"], "seconds": 5, "period": 0.5,
        "modifiers": ["Stat.Power *= 0.5 if not Effects", { "tag": "Stat.Mana", "arithmetic": "Min", "value": 3 }],
        "on_start": ["require Effects", "remove Effects"], "on_end": "add Effects",
        "each_period": "Stat.Health -= source:Stat.Power * count(Effects)",
        "blocked_by": "Effects", "active_while": [{ "tag": "Effects", "comparison": "NotExists", "logic": "Or" }],
        "stacking": { "limit": 3, "per_source": true, "refresh": true }, "version": 1,
    })
}

#[test]
fn check_and_the_loader_agree() {
    let operation = |field: &str, value: &str| json!([{ "tag": "Stat.Mana", field: value }]);
    let mut changes = vec![
        ("tag", vec![json!("Spell.Vnom"), json!("Venom"), json!("Spell Venom"), json!("Spell")]),
        (
            "grants",
            vec![json!(["Poison"]), json!("Effects"), json!(["Player.Class"]), json!([]), json!([12]), json!(3)],
        ),
        ("seconds", vec![json!(-1), json!(0), json!("5"), json!(1e12), json!(null), json!([5]), json!(true)]),
        ("period", vec![json!(0), json!(0.0001), json!(0.001), json!(-2)]),
        (
            "modifiers",
            vec![json!("Stat.Mana += 1"), json!(["Stat.Mana"]), json!(["remove Effects"]), json!(["Mana += 1"])],
        ),
        ("modifiers", vec![json!(["source:Stat.Mana += 1"]), json!(["Player.Class = Status.OnFire"]), json!([1])]),
        ("modifiers", vec![operation("arithmetic", "Times"), operation("by", "2"), operation("guard", "Nothing")]),
        ("on_start", vec![json!("Stat.Mana > 1"), json!(["add Effects", "add"]), json!(""), json!(3)]),
        ("on_end", vec![json!("remove source:Effects"), json!("Stat.Mana += source:Stat.Mana")]),
        ("each_period", vec![json!("Stat.Health -= target:Stat.Power"), json!("Stat.Health -= caster:Stat.Power")]),
        ("blocked_by", vec![json!("Imune"), json!("Stat.Mana + 1"), json!("!Effects"), json!("source:Effects")]),
        (
            "active_while",
            vec![json!("Player.Class > 1"), json!(["Effects"]), operation("comparison", "Above"), json!(true)],
        ),
        ("stacking", vec![json!({ "limit": 0 }), json!({ "limit": 1.5 }), json!({ "limt": 2 }), json!({}), json!(3)]),
        ("stacking", vec![json!("refresh"), json!({ "per_source": "yes" }), json!({ "limit": "2" })]),
        ("duration", vec![json!(5)]),
        ("secnds", vec![json!(5)]),
    ];
    let arithmetics = ["Set", "Add", "Sub", "Mul", "Div", "Min", "Max"];
    changes.push(("modifiers", arithmetics.map(|name| operation("arithmetic", name)).into()));
    let comparisons = ["Exists", "NotExists", "Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual"];
    changes.push(("blocked_by", comparisons.map(|name| operation("comparison", name)).into()));

    let mut effects = vec![venom()];
    for (field, values) in changes {
        for value in values {
            effects.push(venom());
            effects.last_mut().unwrap()[field] = value;
        }
    }
    for field in venom().as_object().unwrap().keys().filter(|field| *field != "tag") {
        effects.push(venom());
        effects.last_mut().unwrap().as_object_mut().unwrap().remove(field);
    }
    serde_json::from_value::<Effect>(venom()).unwrap();
    let mut disagreements = Vec::new();
    for (effect, messages) in effects.iter().zip(verdicts(&game(), &effects)) {
        let refusal = serde_json::from_value::<Effect>(effect.clone()).err();
        if usize::from(refusal.is_some()) != messages.len() {
            disagreements.push(format!("{effect}\n  the loader: {refusal:?}\n  check: {messages:?}"));
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
fn every_name_in_an_effect_is_renamed_even_a_single_word() {
    let files = [
        ("a.json", venom().to_string()),
        ("a.ron", r#"[Effect(tag: "Effects", grants: ["Effects"], seconds: 1.5, blocked_by: "Effects")]"#.to_owned()),
        ("a.toml", "[venom]\ntag = \"Effects\"\ngrants = [\"Effects\"]\n[venom.stacking]\nlimit = 2\n".to_owned()),
        ("a.yaml", "- tag: Effects\n  seconds: 2\n  on_end: remove Effects\n".to_owned()),
        ("a.lua", "local a = gptags.effect{ tag = 'Effects', grants = { 'Effects' }, seconds = base*2 }".to_owned()),
    ];
    let mut game = game();
    for (path, text) in &files {
        game.write(path, text);
    }
    game.looks("check -D");
    game.ok("mv Effects States");
    for (path, text) in &files {
        assert_eq!(game.read(path), text.replace("Effects", "States"));
    }
    game.looks("check -D");
}

#[test]
fn check_knows_the_libraries() {
    let hit = json!({ "tag": "Spell.Venom", "seconds": 0, "on_start": ["let dealt = 5", "Stat.Health -= dealt"] });
    let ward = |field: &str, value: Value| json!({ "effects": [{ "tag": "Spell.Ward", "seconds": 1, field: value }] });
    let mut game = game();
    game.write(
        "a.effects.json",
        json!({ "effects": [hit], "ranges": { "Stat.Health": [0, "Stat.Power"] } }).to_string(),
    );
    game.write("b.effects.json", ward("on_expiry", json!("apply Spell.Venom with Stat.Power = 2")).to_string());
    game.looks("check -D");
    for (library, said) in [
        (json!({ "effects": [hit] }), "twice"),
        (ward("on_expiry", json!("apply Effects.Buff")), "`Effects.Buff` is no effect"),
        (json!({ "effects": [{ "tag": "Spell.Ward", "seconds": 0 }] }), "never"),
        (json!({ "ranges": { "Stat.Mana": [5, 1] } }), "least"),
    ] {
        game.write("b.effects.json", library.to_string());
        let problems = game.fails("check").stderr;
        assert!(problems.contains(said) && problems.contains(".effects.json:1:"), "{problems}");
    }
}

#[test]
fn a_rename_reaches_all_of_a_library() {
    let library = json!({
        "ranges": { "Effects": [0, "Effects.Buff"] },
        "effects": [{
            "tag": "Effects", "seconds": "1 + stacks(Effects)", "until": "Effects", "on_expiry": "drop 1 Effects",
            "reactions": [
                { "when": "base(Effects) < 1", "do": ["let x = remaining(Effects)", "extend Effects by x"] },
                { "changed": "Effects", "do": "dispel Effects; apply Effects with Effects = new - old" },
            ],
        }],
    });
    let mut game = game();
    game.write("a.effects.json", library.to_string());
    game.looks("check -D");
    game.ok("mv Effects States");
    assert_eq!(game.read("a.effects.json"), library.to_string().replace("Effects", "States"));
}

#[test]
fn check_judges_an_effect_by_what_the_whole_game_does_with_it() {
    let mut game = game();
    let venom = json!({ "tag": "Spell.Venom", "grants": ["Effects.Debuff.Poison"] });
    game.write("saves.effects.json", json!({ "effects": [venom, { "tag": "Spell.Ward" }] }).to_string());
    game.write("items.json", r#"[{ "tag": "Effects.Buff.Speed", "seconds": 1 }]"#);
    game.write("src/lib.rs", r#"const POISON: gptags::Tag = gptags::tag!("Effects.Debuff.Poison");"#);
    game.write("cast.json", r#"{ "action": "require stacks(Spell.Ward) >= 3; apply Effects.Buff.Speed" }"#);
    game.write("icons.json", r#"{ "Effects.Debuff.Slow": "slow.png" }"#);
    game.looks("check -D");
    assert!(game.fails("mv Spell.Ward Spell.Venom --merge").stderr.contains("both effects"));
    for action in [
        "apply Effects.Debuff.Poison",
        "apply Effects.Debuff.Slow",
        "apply Spell.Venom with Stat.Power == 5",
        "extend Spell.Venom by 2 *",
        "let x = Stat.Power *; Stat.Health -= x",
    ] {
        game.write("more.json", json!({ "action": action }).to_string());
        assert!(game.fails("check").stderr.contains("more.json:1:"), "{action}");
    }
}

#[test]
fn an_old_or_allowed_name_does_not_hide_that_a_library_is_refused() {
    let mut game = game();
    game.ok("mv Spell.Ward Spell.Guard");
    for library in [
        r#"{ "ranges": { "Stat.Mana": [5, 1] }, "effects": [{ "tag": "Spell.Ward", "seconds": 1 }] }"#,
        r#"{ "effects": [{ "tag": "Spell.Frost", "seconds": 1 },] }"#,
        r#"{ "effects": [{ "tag": "Spell.Frost", "seconds": 1 }], "ranges": { "Stat.Mana": [5, 1] } }"#,
    ] {
        game.write("a.effects.json", library);
        assert!(game.fails("check --allow Spell.Frost").stderr.contains("a.effects.json:1:"), "{library}");
    }
}

#[test]
fn a_mod_may_apply_the_games_effects() {
    let mut game = game();
    game.tags("../pets/pets.gptags", &["Pet.Bite"]);
    let bite = json!({ "tag": "Pet.Bite", "seconds": 0, "on_start": "apply Spell.Venom" });
    game.write("../pets/pets.effects.json", json!({ "effects": [bite] }).to_string());
    game.looks("check -D --root ../pets --game .");
}
