//! A small fight that the tags in `tags/` decide. It takes no input and plays the same each time.

mod fighter;
mod moves;

use fighter::Fighter;
use gptags::{Vocabulary, collection, registry, tag};
use moves::Move;
use std::error::Error;

const SAVE_AFTER_ROUND: u32 = 2;

fn main() -> Result<(), Box<dyn Error>> {
    // The build passes over the mods folder, so its tags arrive as a player's mod would.
    registry::set_source("frost", Vocabulary::from_gptags(include_bytes!("../mods/frost.gptags"))?)?;
    let debuffs: Vec<_> = tag!("Effects.Debuff").children().filter_map(|debuff| debuff.leaf_name()).collect();
    println!("With the frost mod, the debuffs are {}.", debuffs.join(", "));

    let moves: Vec<Move> = serde_json::from_str(include_str!("../data/moves.json"))?;
    let knight = collection! { "Player.Class": "Classes.Melee.Knight", "Stat.Health": 40, "Stat.Power": 5 };
    let witch =
        collection! { "Player.Class": "Classes.Magic.Witch", "Stat.Health": 24, "Stat.Power": 4, "Stat.Mana": 30 };
    let mut fighters = [Fighter::new("Knight", knight), Fighter::new("Witch", witch)];
    fighters.iter_mut().for_each(Fighter::narrate);

    for round in 1..=20 {
        println!("\nRound {round}");
        play_round(&mut fighters, &moves);
        if !fighters.iter().all(Fighter::is_standing) {
            break;
        }
        if round == SAVE_AFTER_ROUND {
            let save = serde_json::to_string(&fighters)?;
            println!("\nSaved, and loaded again: {save}");
            fighters = serde_json::from_str(&save)?;
            fighters.iter_mut().for_each(Fighter::narrate);
        }
    }

    println!();
    for fighter in &fighters {
        println!("{} {}: {:?}", fighter.name, if fighter.is_standing() { "stands" } else { "falls" }, fighter.tags);
    }
    let [knight, witch] = &mut fighters;
    if let Err(refusal) = moves[0].perform(witch, knight) {
        println!("\nWhy the witch never {}:\n{refusal}", moves[0].name);
    }
    Ok(())
}

fn play_round([first, second]: &mut [Fighter; 2], moves: &[Move]) {
    take_turn(first, second, moves);
    take_turn(second, first, moves);
}

fn take_turn(actor: &mut Fighter, foe: &mut Fighter, moves: &[Move]) {
    if !foe.is_standing() {
        return;
    }
    actor.suffer();
    if actor.is_standing() && !moves.iter().any(|it| it.perform(actor, foe).is_ok()) {
        println!("  {} can do nothing", actor.name);
    }
}
