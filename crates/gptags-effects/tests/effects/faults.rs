//! Calls whose obvious meaning is the right one, although a base and its modifiers make that hard.

use crate::support::*;
use gptags::{action, registry, scope};
use gptags_effects::{Effect, EffectSet};
use serde_json::json;
use std::sync::mpsc::channel;
use std::time::Duration;

#[test]
fn a_granted_shield_shields_and_is_removed() {
    let _registry = isolated();
    let (mut witch, mut knight) =
        (tags(json!({ "Stat.Mana": 30, "Stat.Power": 8 })), set(json!({ "Stat.Health": 40 })));
    apply(&mut knight, json!({ "grants": ["Effects.Buff.Shield"] }));
    let bolt = action!(
        "require Stat.Mana >= 20; Stat.Mana -= 20;
         target:Stat.Health -= Stat.Power * 1.5 if not target:Effects.Buff.Shield; remove target:Effects.Buff"
    );
    bolt.on(&mut witch).with(scope!("target"), &mut knight).run().unwrap();
    assert_eq!((knight.tags(), witch.number(tag("Stat.Mana"))), (&tags(json!({ "Stat.Health": 40 })), 10.0));
}

#[test]
fn a_granted_stun_stuns_and_a_granted_poison_is_cured_and_paid_for() {
    let _registry = isolated();
    let mut hero = set(json!({ "Stat.Mana": 12 }));
    let stun = apply(&mut hero, json!({ "grants": ["Effects.Debuff.Stun"] }));
    assert!(run(&mut hero, "require not Effects.Debuff.Stun; Stat.Mana -= 5; remove Effects.Debuff").is_err());
    hero.revoke(stun);
    apply(&mut hero, json!({ "grants": ["Effects.Debuff.Poison"] }));
    run(&mut hero, "Stat.Mana -= 5 * count(Effects.Debuff); remove Effects.Debuff").unwrap();
    assert_eq!(hero.tags(), &tags(json!({ "Stat.Mana": 7 })));
}

#[test]
fn what_a_ring_lends_is_spent_once_in_every_type() {
    let _registry = isolated();
    for mana in ["N.I32", "N.I64", "N.U64", "N.F32", "N.F64"] {
        define(json!({ "ranges": { mana: [0, null] } }));
        let mut hero = set(json!({ mana: 10 }));
        let ring = apply(&mut hero, json!({ "modifiers": [format!("{mana} += 30")] }));
        let cast = format!("require {mana} >= 20; {mana} -= 20");
        let left = [(); 3].map(|()| run(&mut hero, &cast).ok().map(|()| number(&hero, mana)));
        assert_eq!(left, [Some(20.0), Some(0.0), None], "{mana}");
        hero.revoke(ring);
        run(&mut hero, &format!("{mana} += 5")).unwrap();
        assert_eq!(number(&hero, mana), 5.0, "{mana}");
    }
}

#[test]
fn a_shield_from_a_modifier_is_drained_first() {
    let _registry = isolated();
    let mut hero = set(json!({ "Stat.Health": 100 }));
    apply(&mut hero, json!({ "modifiers": ["N.F32 += 20"] }));
    run(&mut hero, "Stat.Health -= max(0, 15 - N.F32); N.F32 = max(0, N.F32 - 15)").unwrap();
    assert_eq!(hero.tags(), &tags(json!({ "Stat.Health": 100, "N.F32": 5 })));
}

#[test]
fn a_level_up_under_a_ring_fills_the_whole_maximum() {
    let _registry = isolated();
    let mut hero = set(json!({ "Stat.Health": 150, "Stat.MaxHealth": 100 }));
    apply(&mut hero, json!({ "modifiers": ["Stat.MaxHealth += 50"] }));
    run(&mut hero, "Stat.MaxHealth += 10; Stat.Health += 10; Stat.Health min= Stat.MaxHealth").unwrap();
    assert_eq!(hero.tags(), &tags(json!({ "Stat.Health": 160, "Stat.MaxHealth": 160 })));
}

#[test]
fn health_above_a_maximum_that_has_fallen_is_lost() {
    let _registry = isolated();
    define(json!({ "ranges": { "Stat.Health": [0, "Stat.MaxHealth"] } }));
    let mut hero = set(json!({ "Stat.Health": 100, "Stat.MaxHealth": 100 }));
    apply(&mut hero, json!({ "modifiers": ["Stat.MaxHealth += 50"], "seconds": 1 }));
    run(&mut hero, "Stat.Health += 999").unwrap();
    assert_eq!(number(&hero, "Stat.Health"), 150.0);
    hero.advance(seconds(1.0)).unwrap();
    run(&mut hero, "Stat.Health -= 60").unwrap();
    assert_eq!(number(&hero, "Stat.Health"), 40.0);
}

#[test]
fn no_last_period_is_lost() {
    let _registry = isolated();
    let cases = [
        (1.0, 1.0 / 60.0, 60.0),
        (2.0, 2.0 / 3.0, 3.0),
        (1.0, 0.1f32.into(), 10.0),
        (600.0, (1.0f32 / 3.0).into(), 1800.0),
    ];
    for (whole, period, expected) in cases {
        let effect =
            Effect::builder(tag("E.0")).seconds(whole).period(period).each_period("N.I32 += 1".parse().unwrap());
        let mut hero = EffectSet::default();
        hero.apply(&effect.build().unwrap(), 0, &NOBODY).unwrap();
        hero.advance(seconds(whole + 1.0)).unwrap();
        assert_eq!(number(&hero, "N.I32"), expected, "{whole} s at {period}");
    }
    for rate in [30, 60, 144] {
        let mut hero = EffectSet::default();
        apply(&mut hero, json!({ "grants": ["G.0"], "seconds": 1 }));
        let is_over = |_: &u32| hero.advance(Duration::from_secs(1) / rate).is_ok() && hero.tags().is_empty();
        assert_eq!((1..200).find(is_over), Some(rate));
    }
}

#[test]
fn a_long_absence_happens() {
    let _registry = isolated();
    let mut hero = EffectSet::default();
    apply(&mut hero, json!({ "period": 1, "each_period": "N.I32 += 1" }));
    apply(&mut hero, json!({ "tag": "E.1", "grants": ["G.0"], "seconds": 5 }));
    hero.advance(seconds(28.0 * 3600.0)).unwrap();
    assert_eq!(hero.tags(), &tags(json!({ "N.I32": 28 * 3600 })));
}

#[test]
fn a_refresh_brings_only_its_own() {
    let _registry = isolated();
    let refresh = json!({ "limit": 1, "refresh": true });
    let mut hero = EffectSet::default();
    apply(&mut hero, json!({ "modifiers": ["N.I32 += 50"], "seconds": 4, "stacking": refresh }));
    for _ in 0..2 {
        hero.advance(seconds(3.0)).unwrap();
        apply(&mut hero, json!({ "modifiers": ["N.I32 += 5"], "seconds": 1, "stacking": refresh }));
    }
    assert_eq!(number(&hero, "N.I32"), 5.0);

    let poison =
        json!({ "tag": "E.1", "seconds": 9, "period": 1, "each_period": "N.I64 += source:N.I64", "stacking": refresh });
    for power in [1, 100] {
        hero.apply(&effect(poison.clone()), 0, &tags(json!({ "N.I64": power }))).unwrap();
    }
    hero.advance(seconds(1.0)).unwrap();
    assert_eq!(number(&hero, "N.I64"), 100.0);

    let ward =
        effect(json!({ "tag": "E.2", "seconds": 2, "on_start": "require N.I64; N.I64 = 0", "stacking": refresh }));
    assert_eq!([(); 2].map(|()| hero.apply(&ward, 0, &NOBODY).is_ok()), [true, false]);
}

#[test]
fn a_suspended_period_waits() {
    let _registry = isolated();
    let mut hero = set(json!({ "N.U64": 2 }));
    apply(&mut hero, json!({ "period": 4, "each_period": "N.U64 += 1", "active_while": "N.U64 < 2" }));
    hero.advance(seconds(3.9)).unwrap();
    run(&mut hero, "N.U64 -= 1").unwrap();
    let charges = [3.9, 0.1].map(|step| hero.advance(seconds(step)).map(|()| number(&hero, "N.U64")));
    assert_eq!(charges, [Ok(1.0), Ok(2.0)]);
}

#[test]
fn an_id_from_before_a_rollback_names_nothing_else_and_a_replay_gives_it_again() {
    let _registry = isolated();
    let (mut hero, before) = (EffectSet::default(), EffectSet::default());
    let buff = apply(&mut hero, json!({ "grants": ["G.0"] }));
    hero.assign(&before);
    apply(&mut hero, json!({ "tag": "E.1", "grants": ["G.1"] }));
    assert!(!hero.revoke(buff) && hero.tags().contains(tag("G.1")));
    hero.assign(&before);
    assert_eq!(apply(&mut hero, json!({ "grants": ["G.0"] })), buff);
}

#[test]
fn a_death_within_a_step_is_heard() {
    let _registry = isolated();
    define(json!({ "ranges": { "Stat.Health": [0, null] } }));
    let (mut hero, (sender, heard)) = (set(json!({ "Stat.Health": 5 })), channel());
    apply(&mut hero, json!({ "period": 1, "each_period": "Stat.Health -= 50" }));
    apply(&mut hero, json!({ "tag": "E.1", "period": 1, "each_period": "Stat.Health += 1" }));
    apply(&mut hero, json!({ "tag": "E.2", "reactions": [{ "when": "Stat.Health <= 0", "do": "add G.0" }] }));
    hero.subscribe_log(move |entry| sender.send(entry.to_string()).unwrap());
    hero.advance(seconds(1.0)).unwrap();
    let expected = [
        "Stat.Health: 5.0 -> -45.0 by E.0 from source 0",
        "G.0: 0 -> 1 by E.2 from source 0",
        "Stat.Health: -45.0 -> 0.0 by its range",
        "Stat.Health: 0.0 -> 1.0 by E.1 from source 0",
    ];
    assert_eq!(Vec::from_iter(heard.try_iter()), expected);
}

#[test]
fn an_effect_whose_mod_is_absent_keeps_its_name() {
    let mut save = {
        let _registry = isolated();
        registry::register("Mod.Curse").unwrap();
        let mut hero = EffectSet::default();
        apply(&mut hero, json!({ "tag": "Mod.Curse", "grants": ["G.0"] }));
        serde_json::to_string(&hero).unwrap()
    };
    for _ in 0..2 {
        let _registry = isolated();
        let hero: EffectSet = serde_json::from_str(&save).unwrap();
        assert_eq!(hero.applications().next().unwrap().effect.tag().to_string(), "Mod.Curse");
        assert!(hero.why(tag("G.0")).to_string().contains("Mod.Curse from source 0"));
        save = serde_json::to_string(&hero).unwrap();
    }
}

#[test]
fn a_typed_write_means_the_same_with_and_without_effects() {
    let _registry = isolated();
    let (health, absent) = (tag("N.F32").typed::<f32>(), gptags::Tag::from_name("Mod.Heat").typed::<f32>());
    let mut hero = set(json!({ "N.F32": 5 }));
    apply(&mut hero, json!({ "modifiers": ["N.F32 += 1"] }));
    hero.set(health, f32::NAN);
    (0..2).for_each(|_| hero.update(absent, gptags::Arithmetic::Add, 0.75));
    assert_eq!([health, absent].map(|key| hero.tags().get(key)), [6.0, 1.5]);
}

#[test]
fn a_base_is_found_for_any_value_from_elsewhere() {
    let _registry = isolated();
    let mut hero = EffectSet::default();
    apply(&mut hero, json!({ "modifiers": ["N.I32 += 0.5", "N.I32 *= 0.7", "N.I64 += N.I32"] }));
    for value in -30..30 {
        let wanted = tags(json!({ "N.I32": value, "N.I64": 7 }));
        hero.make_up_for(|tags| tags.assign(&wanted));
        assert_eq!(hero.tags(), &wanted);
    }
}

#[test]
fn a_plan_that_changes_no_value_is_applied_once() {
    let _registry = isolated();
    let mut hero = EffectSet::default();
    apply(&mut hero, json!({ "seconds": 1 }));
    let plan = "extend E by 1".parse::<gptags::TagAction>().unwrap().on(&mut hero).plan().unwrap();
    assert_eq!([(); 2].map(|()| plan.apply(&mut hero).is_ok()), [true, false]);
    assert_eq!(hero.remaining(tag("E")), Some(seconds(2.0)));
}

#[test]
fn an_operation_with_a_chance_draws_afresh_and_is_refused_by_a_plain_collection() {
    let _registry = isolated();
    let (mut hero, lucky) =
        (EffectSet::default(), "N.U64 += 1 if random() < 0.5".parse::<gptags::TagOperation>().unwrap());
    let hits = (0..100).filter(|_| lucky.apply(&mut hero)).count();
    assert!((30..70).contains(&hits) && number(&hero, "N.U64") == hits as f64, "{hits}");
    assert!(!"N.F32 = random()".parse::<gptags::TagOperation>().unwrap().apply(&mut tags(json!({}))));
}

#[test]
fn the_builder_sets_what_a_file_does() {
    let _registry = isolated();
    let built = Effect::builder(tag("E.0"))
        .seconds_from("N.I32".parse().unwrap())
        .period_from("1 / N.F32".parse().unwrap())
        .each_period("add G.2".parse().unwrap())
        .until("G.0".parse().unwrap())
        .on_expiry("add G.1".parse().unwrap());
    let written = json!({ "seconds": "N.I32", "period": "1 / N.F32", "each_period": "add G.2", "until": "G.0", "on_expiry": "add G.1" });
    assert_eq!(built.build().unwrap(), effect(written));
}

#[test]
fn a_maximum_that_is_cursed_to_zero_is_a_bound_and_one_that_is_removed_is_none() {
    let _registry = isolated();
    define(json!({ "ranges": { "N.I32": [0, "N.I64"] } }));
    let [mut cursed, mut freed] = [(); 2].map(|()| set(json!({ "N.I32": 100, "N.I64": 100 })));
    apply(&mut cursed, json!({ "modifiers": ["N.I64 -= 100"] }));
    run(&mut freed, "remove N.I64").unwrap();
    assert_eq!([cursed, freed].map(|hero| number(&hero, "N.I32")), [0.0, 100.0]);
}

#[test]
fn a_refresh_refills_a_shield() {
    let _registry = isolated();
    let mut hero = EffectSet::default();
    let shield = json!({ "modifiers": ["N.U64 += 20"], "seconds": 5, "stacking": { "limit": 1, "refresh": true } });
    apply(&mut hero, shield.clone());
    run(&mut hero, "N.U64 -= 15").unwrap();
    apply(&mut hero, shield);
    assert_eq!(number(&hero, "N.U64"), 20.0);
}

#[test]
fn a_shield_that_ends_with_what_keeps_it_active_is_written_off_once_also_with_a_log() {
    let _registry = isolated();
    let mut hero = EffectSet::default();
    hero.subscribe_log(|_| {});
    apply(&mut hero, json!({ "grants": ["G.0"] }));
    apply(&mut hero, json!({ "modifiers": ["N.U64 += 20"], "active_while": "G.0" }));
    run(&mut hero, "N.U64 -= 15; dispel E").unwrap();
    assert_eq!(hero.tags(), &NOBODY);
}
