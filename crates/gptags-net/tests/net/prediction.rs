//! A client that runs its own set ahead of the server.

use crate::effects::{MOVES, game, run, tag};
use fastrand::Rng;
use gptags_effects::{Cause, EffectEventKind, EffectSet, library};
use gptags_net::Prediction;
use std::sync::mpsc::channel;
use std::time::Duration;

fn play(set: &mut EffectSet, input: &&str) {
    run(set, input);
    set.advance(Duration::from_secs(1) / 3).unwrap();
}

#[test]
fn a_whole_set_arrives_equal() {
    let (_game, table) = game();
    let (mut random, mut hero) = (Rng::with_seed(1), EffectSet::default());
    for _ in 0..400 {
        play(&mut hero, &MOVES[random.usize(..MOVES.len())]);
        let arrived = table.decode_set(&table.encode_set(&hero)).unwrap();
        assert_eq!((arrived.checksum(), &arrived), (hero.checksum(), &hero));
    }
    run(&mut hero, "apply Fx.Ward");
    let bytes = table.encode_set(&hero);
    library::remove_source("game");
    assert!(table.decode_set(&bytes).unwrap_err().to_string().contains("this program's library has no effect"));
}

#[test]
fn a_hidden_effect_leaves_only_its_visible_values() {
    let (_game, everything) = game();
    let table = everything.without([tag("Secret")]);
    let [mut cursed, mut twin] = [(); 2].map(|()| EffectSet::default());
    run(&mut cursed, "Mana = 10; apply Secret.Curse; Secret.Count = 4; apply Fx.Ring");
    run(&mut twin, "Mana = 3; add State.Sick; apply Fx.Ring");
    assert_eq!(table.encode_set(&cursed), table.encode_set(&twin));
}

#[test]
fn an_effect_that_reads_a_hidden_tag_leaves_only_its_values() {
    let (_game, everything) = game();
    let scaling = serde_json::json!({ "effects": [{ "tag": "Fx.Ring", "modifiers": ["Mana *= Secret.Count"] }] });
    library::set_source("later", serde_json::from_value(scaling).unwrap()).unwrap();
    let (table, mut hero) = (everything.without([tag("Secret")]), EffectSet::default());
    run(&mut hero, "Mana = 10; Secret.Count = 4; apply Fx.Ring");
    assert_eq!(table.decode_set(&table.encode_set(&hero)).unwrap().tags().number(tag("Mana")), 40.0);
}

#[test]
fn a_prediction_converges_under_loss_reordering_and_surprises() {
    let (_game, table) = game();
    let mut corrections = 0;
    for seed in 0..30 {
        let (mut random, mut prediction) = (Rng::with_seed(seed), Prediction::new());
        let (mut server, mut client, mut played, mut in_flight) =
            (EffectSet::default(), EffectSet::default(), 0, Vec::new());
        let (sender, causes) = channel();
        client.subscribe_log(move |entry| sender.send(entry.cause.clone()).unwrap());
        for tick in 1..=60 {
            let (is_last, input) = (tick == 60, MOVES[random.usize(..MOVES.len())]);
            play(&mut client, &input);
            assert_eq!(prediction.push(input), tick);
            if is_last || random.bool() {
                for (number, input) in Vec::from_iter(prediction.pending().filter(|it| it.0 > played)) {
                    play(&mut server, input);
                    played = number;
                }
                run(&mut server, ["", "Mana = 0", "apply Fx.Venom with Life = 9"][random.usize(..3)]);
                in_flight.extend((is_last || random.bool()).then(|| (played, table.encode_set(&server))));
            }
            random.shuffle(&mut in_flight);
            causes.try_iter().for_each(drop);
            for (played, bytes) in in_flight.split_off(if is_last { 0 } else { random.usize(..=in_flight.len()) }) {
                prediction.correct(&mut client, &table.decode_set(&bytes).unwrap(), played, play);
            }
            corrections += causes.try_iter().inspect(|cause| assert_eq!(*cause, Cause::Network)).count();
        }
        assert_eq!((client.checksum(), prediction.pending().count()), (server.checksum(), 0), "{seed}");
    }
    assert!(corrections > 100, "{corrections}");
}

#[test]
fn an_effect_that_is_replayed_starts_once_as_play() {
    let (_game, _) = game();
    let (mut hero, mut prediction, (sender, starts)) = (EffectSet::default(), Prediction::new(), channel());
    hero.subscribe_effects(move |it| _ = (it.kind == EffectEventKind::Started).then(|| sender.send(it.is_replay)));
    let before = hero.clone();
    play(&mut hero, &"apply Fx.Ward");
    prediction.push("apply Fx.Ward");
    prediction.correct(&mut hero, &before, 0, play);
    assert_eq!(hero.stacks(tag("Fx.Ward")), 1);

    hero.assign(&before);
    hero.set_replaying(true);
    play(&mut hero, &"apply Fx.Ward");
    assert_eq!(Vec::from_iter(starts.try_iter()), [false, true]);
}
