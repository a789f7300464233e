//! A game's combat with no logic in Rust: all of it is in `combat.effects.json` and in the text of actions.

use crate::support::*;
use gptags::registry::{self, Isolated};
use gptags::{TagAction, scope};
use gptags_effects::EffectSet;
use serde_json::{Value, json};
use std::sync::mpsc::channel;

fn game() -> (Isolated, EffectSet) {
    let guard = registry::isolated();
    let library: Value = serde_json::from_str(include_str!("../fixtures/combat.effects.json")).unwrap();
    let floats =
        ["Stat.Armor", "Stat.Shield", "Stat.Stamina", "Stat.Speed", "Stat.Haste", "Stat.BurnChance", "Data.Damage"];
    let mut names = vec!["Stat.Charges", "State.Dead", "State.Burning", "State.Stunned", "Cooldown.Dash"];
    names.extend(library["effects"].as_array().unwrap().iter().filter_map(|it| it["tag"].as_str()).chain(floats));
    set_source("game", json!({ "tags": names, "types": Value::from_iter(floats.map(|name| (name, "f32"))) }));
    define(library);
    let mut hero = set(json!({ "Stat.Health": 100, "Stat.MaxHealth": 100, "Stat.Stamina": 100, "Stat.Speed": 4 }));
    run(&mut hero, "apply Fx.Mortal").unwrap();
    (guard, hero)
}

/// Plays actions, and waits where a step is a number of seconds. It gives a tag's value after each step.
fn play<const N: usize>(hero: &mut EffectSet, watched: &str, steps: [&str; N]) -> [f64; N] {
    steps.map(|step| {
        match step.parse() {
            Ok(time) => hero.advance(seconds(time)).unwrap(),
            Err(_) => _ = run(hero, step),
        }
        number(hero, watched)
    })
}

const HIT: &str = "apply Fx.Hit with Data.Damage = 30";

#[test]
fn armour_lessens_all_damage() {
    let (_game, mut hero) = game();
    let steps = ["apply Fx.Mail", HIT, "apply Fx.Venom with Stat.Power = 10", "9"];
    assert_eq!(play(&mut hero, "Stat.Health", steps), [100.0, 85.0, 85.0, 70.0]);
}

#[test]
fn a_shield_is_drained_first() {
    let (_game, mut hero) = game();
    let light = "apply Fx.Hit with Data.Damage = 15";
    assert_eq!(
        play(&mut hero, "Stat.Shield", ["apply Fx.Barrier", light, light, "apply Fx.Barrier"]),
        [20.0, 5.0, 0.0, 20.0]
    );
    assert_eq!((number(&hero, "Stat.Health"), hero.stacks(tag("Fx.Barrier"))), (90.0, 1));
}

#[test]
fn a_stun_cancels_a_channel() {
    let (_game, mut hero) = game();
    let steps = ["Stat.Health = 10; apply Fx.Channel", "2", "apply Fx.Stun", "5", "apply Fx.Channel", "3"];
    assert_eq!(play(&mut hero, "Stat.Health", steps), [10.0, 10.0, 10.0, 10.0, 10.0, 40.0]);
}

#[test]
fn a_sprint_ends_with_the_stamina() {
    let (_game, mut hero) = game();
    assert_eq!(play(&mut hero, "Stat.Speed", ["apply Fx.Sprint", "1.9", "0.1"]), [6.0, 6.0, 4.0]);
    assert_eq!(number(&hero, "Stat.Stamina"), 0.0);
}

#[test]
fn haste_shortens_a_cooldown() {
    let (_game, mut hero) = game();
    let dash = "require not Cooldown.Dash; Stat.Stamina -= 25; apply Fx.DashCooldown";
    let steps = [dash, "5", dash, "1", "apply Fx.Haste", dash];
    assert_eq!(play(&mut hero, "Stat.Stamina", steps), [75.0, 75.0, 75.0, 75.0, 75.0, 50.0]);
    assert_eq!(hero.remaining(tag("Cooldown")), Some(seconds(3.0)));
}

#[test]
fn charges_come_back_one_by_one() {
    let (_game, mut hero) = game();
    let blink = "require Stat.Charges >= 1; Stat.Charges -= 1";
    let steps = ["Stat.Charges = 2; apply Fx.Recharge", "3", blink, blink, blink, "3.9", "0.1", "60"];
    assert_eq!(play(&mut hero, "Stat.Charges", steps), [2.0, 2.0, 1.0, 0.0, 0.0, 0.0, 1.0, 2.0]);
}

#[test]
fn a_hit_removes_a_stack() {
    let (_game, mut hero) = game();
    assert_eq!(
        play(&mut hero, "Stat.Health", ["apply Fx.Plating; apply Fx.Plating", HIT, HIT, HIT]),
        [100.0, 85.0, 65.0, 35.0]
    );
}

#[test]
fn health_keeps_its_ratio() {
    let (_game, mut hero) = game();
    assert_eq!(play(&mut hero, "Stat.Health", [HIT, "apply Fx.Giant", HIT, "5"]), [70.0, 140.0, 110.0, 55.0]);
}

#[test]
fn a_chance_to_burn_is_drawn_from_the_saved_seed() {
    let (_game, mut hero) = game();
    hero.seed(7);
    let mut loaded: EffectSet = serde_json::from_str(&serde_json::to_string(&hero).unwrap()).unwrap();
    let burns = [&mut hero, &mut loaded]
        .map(|set| play(set, "State.Burning", ["apply Fx.Hit with Stat.BurnChance = 0.25"; 400]));
    assert!(burns[0] == burns[1] && (75.0..125.0).contains(&burns[0][399]), "{burns:?}");
}

#[test]
fn death_has_a_killer_and_a_respawn() {
    let (_game, mut hero) = game();
    let (mut witch, (sender, killers)) = (set(json!({ "Stat.Power": 60 })), channel());
    witch.set_id(7);
    let health = tag("Stat.Health");
    hero.subscribe_log(move |entry| {
        if entry.change.tag == health && entry.change.old_number() > 0.0 && entry.change.new_number() <= 0.0 {
            sender.send(entry.cause.source()).unwrap();
        }
    });
    let venom: TagAction = "apply target:Fx.Venom".parse().unwrap();
    venom.on(&mut witch).with(scope!("target"), &mut hero).run().unwrap();
    assert_eq!(play(&mut hero, "State.Dead", ["1", "1", HIT, "5"]), [0.0, 1.0, 1.0, 0.0]);
    assert_eq!((number(&hero, "Stat.Health"), Vec::from_iter(killers.try_iter())), (100.0, vec![Some(7)]));
}

const GRAZE: &str = "apply Fx.Hit with Data.Damage = 15";

#[test]
fn a_shield_does_not_inherit_the_damage_of_another() {
    let (_game, mut hero) = game();
    let recast = ["apply Fx.Barrier", GRAZE, "dispel Fx.Barrier; apply Fx.Barrier", "10"];
    assert_eq!(play(&mut hero, "Stat.Shield", recast), [20.0, 5.0, 20.0, 0.0]);
    let overlapping = ["apply Fx.Barrier", "5", "apply Fx.Barrier", GRAZE, "5", GRAZE];
    assert_eq!(play(&mut hero, "Stat.Shield", overlapping), [20.0, 20.0, 40.0, 25.0, 20.0, 5.0]);
    // One that comes and goes behind a spent one gives nothing back.
    let brief = apply(&mut hero, json!({ "tag": "Fx.Mail", "modifiers": ["Stat.Shield += 50"] }));
    hero.revoke(brief);
    assert_eq!(number(&hero, "Stat.Shield"), 5.0);
}

#[test]
fn clearing_or_halving_a_spent_shield_does_not_refill_it() {
    let (_game, mut hero) = game();
    let steps = ["apply Fx.Barrier", GRAZE, "Stat.Shield = 0", "Stat.Shield *= 0.5", "Stat.Shield /= 2"];
    assert_eq!(play(&mut hero, "Stat.Shield", steps), [20.0, 5.0, 5.0, 2.5, 1.25]);
}

#[test]
fn a_shield_that_no_float_can_hold_is_drained_to_nothing() {
    let (_game, mut hero) = game();
    for power in 1..60 {
        let modifiers = [format!("Stat.Shield += {power} / 7")];
        apply(&mut hero, json!({ "tag": "Fx.Barrier", "modifiers": modifiers, "until": "Stat.Shield <= 0" }));
        assert_eq!(play(&mut hero, "Stat.Shield", ["Stat.Health = 100", GRAZE])[1], 0.0, "{power}");
        assert_eq!(hero.stacks(tag("Fx.Barrier")), 0);
    }
}

#[test]
fn changed_hears_of_values_that_are_in_range() {
    let (_game, mut hero) = game();
    let tally = ["Stat.Armor += old - new if new < old", "Stat.Haste += new - old if new > old"];
    apply(&mut hero, json!({ "tag": "Fx.Mail", "reactions": [{ "changed": "Stat.Health", "do": tally }] }));
    let steps = ["Stat.Health += 5", "Stat.Health -= 3", "Stat.Health += 5", "Stat.Health -= 500"];
    assert_eq!(play(&mut hero, "Stat.Armor", steps), [0.0, 3.0, 3.0, 103.0]);
    assert_eq!(number(&hero, "Stat.Haste"), 3.0);
}

#[test]
fn changed_does_not_hear_of_what_came_before_its_effect() {
    let _registry = isolated();
    define(json!({ "effects": [{ "tag": "E.0", "reactions": [{ "changed": "N.I32", "do": "N.U64 += old - new" }] }] }));
    let mut hero = set(json!({ "N.I32": 100 }));
    let steps = ["N.I32 -= 10; apply E.0", "dispel E.0", "N.I32 -= 10; apply E.0; N.I32 -= 3"];
    assert_eq!(play(&mut hero, "N.U64", steps), [0.0, 0.0, 3.0]);
}

#[test]
fn a_reaction_that_puts_the_old_value_back_keeps_modifiers_out_of_the_base() {
    let _registry = isolated();
    let mut hero = set(json!({ "N.I32": 100 }));
    let reactions = json!([{ "changed": "N.I32", "do": "N.I32 = old if new < old" }]);
    apply(&mut hero, json!({ "modifiers": ["N.I32 += 50"], "reactions": reactions }));
    assert_eq!(play(&mut hero, "N.I32", ["N.I32 -= 10"]), [150.0]);
    assert_eq!(hero.base().number(tag("N.I32")), 100.0);
}

#[test]
fn a_meal_that_replaces_all_meals_can_be_eaten_twice() {
    let _registry = isolated();
    let mut hero = EffectSet::default();
    let stew = json!({ "seconds": 60, "on_start": "dispel E", "stacking": { "limit": 1, "refresh": true } });
    let [_, second] = [(); 2].map(|()| apply(&mut hero, stew.clone()));
    assert!(hero.applications().map(|it| it.id).eq([second]));
}

#[test]
fn shields_that_end_together_or_are_suspended_take_their_damage_along() {
    let (_game, mut hero) = game();
    play(&mut hero, "Stat.Shield", ["apply Fx.Barrier; apply Fx.Barrier", HIT]);
    let (sender, logged) = channel();
    hero.subscribe_log(move |entry| _ = sender.send(entry.change.to_string()));
    hero.dispel(tag("Fx.Barrier"));
    assert_eq!(Vec::from_iter(logged.try_iter()), ["Stat.Shield: 10.0 -> 0.0"]);

    let aura = json!({ "tag": "Fx.Mail", "modifiers": ["Stat.Shield += 20"], "active_while": "not State.Stunned" });
    apply(&mut hero, aura);
    assert_eq!(play(&mut hero, "Stat.Shield", ["apply Fx.Barrier", GRAZE, "apply Fx.Stun"]), [40.0, 25.0, 20.0]);
}

#[test]
fn an_overkill_is_heard_by_an_effect_that_death_takes_off_and_an_overheal_by_no_later_one() {
    let _registry = isolated();
    let [tally, death] = [
        json!([{ "changed": "N.I32", "do": "N.U64 += abs(old - new)" }]),
        json!([{ "when": "N.I32 <= 0", "do": "dispel E.0" }]),
    ];
    let effects = json!([{ "tag": "E.0", "reactions": tally }, { "tag": "E.1", "reactions": death }]);
    define(json!({ "ranges": { "N.I32": [0, 100] }, "effects": effects }));
    let steps = ["N.I32 += 50; apply E.0; apply E.1", "N.I32 -= 101"];
    assert_eq!(play(&mut set(json!({ "N.I32": 80 })), "N.U64", steps), [0.0, 100.0]);
}

#[test]
fn only_a_base_below_its_floor_counts_as_spent() {
    let _registry = isolated();
    define(json!({ "ranges": { "N.I32": [-100, 100], "N.F32": [0, null] } }));
    let mut hero = set(json!({ "N.I32": -50 }));
    apply(&mut hero, json!({ "modifiers": ["N.I32 += 10", "N.F32 += 20", "N.F32 *= 2"] }));
    assert_eq!(play(&mut hero, "N.I32", ["N.I32 *= 0.5", "N.I32 = 0"]), [-15.0, 10.0]);
    assert_eq!(play(&mut hero, "N.F32", ["N.F32 -= 15", "N.F32 *= 0.5"]), [10.0, 5.0]);
}
