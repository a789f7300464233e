//! Sets that are running, or in a save, when their effects, ranges or tags change.

use crate::support::*;
use gptags::registry;
use gptags_effects::EffectSet;
use serde_json::json;
use std::time::Duration;

#[test]
fn a_patch_that_reads_more_of_the_source_leaves_running_effects_alone() {
    let _registry = isolated();
    let slow = |by| define(json!({ "effects": [{ "tag": "E.0", "modifiers": [format!("N.F32 *= {by}")] }] }));
    slow("0.5");
    let mut hero = set(json!({ "N.F32": 8 }));
    run(&mut hero, "apply E.0").unwrap();
    let speeds = ["source:N.F64", "0.25"].map(|by| {
        slow(by);
        hero.refresh();
        number(&hero, "N.F32")
    });
    assert_eq!(speeds, [4.0, 2.0]);
}

#[test]
fn code_that_has_a_tags_baked_name_still_writes_its_base_after_a_rename() {
    let _registry = isolated();
    let mut hero = set(json!({ "Stat.Power": 10 }));
    apply(&mut hero, json!({ "modifiers": ["Stat.Power += 5"] }));
    let text = include_str!("../../../../tags/fighters.gptags").replace("Stat.Power", "Stat.Might");
    let mut renamed: serde_json::Value = serde_json::from_str(&text).unwrap();
    renamed["redirects"]["Stat.Power"] = "Stat.Might".into();
    set_source("tags/fighters.gptags", renamed);
    (0..2).for_each(|_| hero.update(gptags::key!("Stat.Power"), gptags::Arithmetic::Add, 1.0));
    assert_eq!([hero.base(), hero.tags()].map(|tags| tags.number(tag("Stat.Might"))), [12.0, 17.0]);
}

#[test]
fn an_end_that_a_patch_brings_about_is_reacted_to() {
    let _registry = isolated();
    let reactions = json!([{ "when": "N.I32 <= 0", "do": "G.0 += 1" }, { "when": "N.U64 > 0", "do": "N.I64 += 1" }]);
    let curse = |until| {
        define(json!({ "effects": [
            { "tag": "E.0", "until": until, "on_end": "N.I32 -= 5" }, { "tag": "E.1", "reactions": reactions }
        ] }));
    };
    curse("false");
    let mut hero = set(json!({ "N.I32": 5, "N.U64": 1 }));
    run(&mut hero, "apply E.0; apply E.1").unwrap();
    curse("N.U64 > 0");
    assert_eq!((hero.stacks(tag("E.0")), hero.until_due()), (1, Some(Duration::ZERO)));
    (0..2).for_each(|_| hero.advance(seconds(0.1)).unwrap());
    assert_eq!(hero.tags(), &tags(json!({ "G.0": 1, "N.U64": 1, "N.I64": 1 })));
}

#[test]
fn an_endless_application_of_an_effect_that_gains_an_end_can_be_saved() {
    let _registry = isolated();
    let linger = |seconds| define(json!({ "effects": [{ "tag": "E.0" }, { "tag": "E.1", "seconds": seconds }] }));
    linger(json!("remaining(E.0)"));
    let mut hero = EffectSet::default();
    run(&mut hero, "apply E.0; apply E.1").unwrap();
    linger(json!(3));
    let loaded: EffectSet = serde_json::from_str(&serde_json::to_string(&hero).unwrap()).unwrap();
    assert_eq!(loaded.remaining(tag("E.1")), Some(seconds(3.0)));
}

fn load(set: &EffectSet) -> impl Fn() -> EffectSet + use<> {
    let save = serde_json::to_string(set).unwrap();
    move || serde_json::from_str(&save).unwrap()
}

#[test]
fn a_hero_whom_a_patch_takes_to_no_health_dies_once_at_the_next_step() {
    let _registry = isolated();
    let reactions = json!([{ "when": "N.I32 <= 0", "do": "N.U64 += 1" }, { "when": "N.F32 > 0", "do": "N.I64 += 1" }]);
    let buff = |amount| {
        let effects = json!([{ "tag": "E.0", "modifiers": [format!("N.I32 += {amount}")] }, { "tag": "E.1", "reactions": reactions }]);
        define(json!({ "ranges": { "N.I32": [0, 100] }, "effects": effects }));
    };
    buff(30);
    let mut hero = set(json!({ "N.I32": 10, "N.F32": 1 }));
    run(&mut hero, "apply E.0; apply E.1; N.I32 -= 25").unwrap();
    let loaded = load(&hero);
    buff(10);
    assert_eq!([&loaded(), &hero].map(|hero| number(hero, "N.U64")), [0.0; 2]);
    for mut hero in [load(&loaded())(), loaded(), hero] {
        (0..2).for_each(|_| hero.advance(seconds(0.1)).unwrap());
        assert_eq!(hero.tags(), &tags(json!({ "N.U64": 1, "N.F32": 1, "N.I64": 1 })));
    }
}

#[test]
fn a_mod_that_comes_after_the_load_finds_the_health_that_its_bonus_allowed() {
    let _registry = isolated();
    define(json!({ "ranges": { "N.I32": [0, "N.I64"] } }));
    let add_mod = || set_source("mod", json!({ "tags": ["Mod.Level"] }));
    add_mod();
    let mut hero = set(json!({ "N.I64": 100, "Mod.Level": 6 }));
    apply(&mut hero, json!({ "modifiers": ["N.I64 += Mod.Level * 10"], "until": "N.I64 == 0" }));
    apply(&mut hero, json!({ "modifiers": ["N.F32 += Mod.Level"], "until": "N.F32 <= 0" }));
    run(&mut hero, "N.I32 = 150").unwrap();
    let loaded = load(&hero);
    registry::remove_source("mod");
    let [waiting, mut played] = [load(&loaded())(), loaded()];
    played.advance(seconds(0.1)).unwrap();
    assert_eq!(number(&waiting, "N.I32"), 100.0);
    add_mod();
    assert_eq!([&waiting, &played].map(|hero| number(hero, "N.I32")), [150.0, 100.0]);
    assert_eq!([&waiting, &played].map(|hero| number(hero, "N.F32")), [6.0, 0.0]);
}

#[test]
fn a_running_effect_follows_a_split_a_reuse_and_a_rename_of_what_it_reads() {
    let _registry = isolated();
    set_source("mod", json!({ "tags": ["Dot", "Ward", "Level"] }));
    let mut hero = EffectSet::default();
    apply(&mut hero, json!({ "tag": "Dot", "grants": ["Ward"] }));
    apply(&mut hero, json!({ "modifiers": ["N.I32 += Level"] }));
    let history = json!({ "Dot": [{ "became": "Dot.Fire" }], "Ward": [{ "became": "Guard" }] });
    set_source(
        "mod",
        json!({ "tags": ["Dot.Fire", "Ward", "Guard", "Rank"], "history": history, "redirects": { "Level": "Rank" } }),
    );
    run(&mut hero, "Rank = 3").unwrap();
    assert_eq!((hero.stacks(tag("Dot.Fire")), hero.tags()), (1, &tags(json!({ "Guard": 1, "Rank": 3, "N.I32": 3 }))));
}

#[test]
fn a_patch_to_a_shorter_period_does_not_wait_out_the_old_one() {
    let _registry = isolated();
    let mine = |period| define(json!({ "effects": [{ "tag": "E.0", "period": period, "each_period": "N.U64 += 1" }] }));
    mine(3600);
    let mut hero = EffectSet::default();
    run(&mut hero, "apply E.0").unwrap();
    mine(1);
    hero.advance(seconds(5.0)).unwrap();
    assert_eq!(number(&hero, "N.U64"), 5.0);
}

#[test]
fn a_when_that_a_patch_of_itself_or_of_a_range_makes_true_runs() {
    let _registry = isolated();
    let patch = |most: u32, limit: u32| {
        let reactions = json!([{ "when": format!("N.I32 <= {limit}"), "do": "N.U64 += 1" }]);
        define(json!({ "ranges": { "N.I32": [0, most] }, "effects": [{ "tag": "E.0", "reactions": reactions }] }));
    };
    for (most, limit) in [(40, 50), (100, 90)] {
        patch(100, 50);
        let mut hero = set(json!({ "N.I32": 80 }));
        run(&mut hero, "apply E.0").unwrap();
        patch(most, limit);
        hero.edit(|tags| tags.apply(tag("N.U64"), gptags::Arithmetic::Add, 10));
        assert_eq!(number(&hero, "N.U64"), 11.0);
    }
}
