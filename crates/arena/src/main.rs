//! A small fight that the tags in `tags/` decide. It takes no input and plays the same each time.

mod fighter;
mod moves;

use fighter::Fighter;
use gptags::{Vocabulary, collection, registry, tag};
use moves::Move;
use std::error::Error;
use std::time::Duration;

const ROUND: Duration = Duration::from_secs(1);
const SAVE_AFTER_ROUND: u32 = 2;

fn main() -> Result<(), Box<dyn Error>> {
    // The build passes over the mods folder, so its tags arrive as a player's mod would.
    registry::set_source("frost", Vocabulary::from_gptags(include_bytes!("../mods/frost.gptags"))?)?;
    let debuffs: Vec<_> = tag!("Effects.Debuff").children().filter_map(|debuff| debuff.leaf_name()).collect();
    println!("With the frost mod, the debuffs are {}.", debuffs.join(", "));

    let mut moves: Vec<Move> = serde_json::from_str(include_str!("../data/moves.json"))?;
    moves.splice(1..1, serde_json::from_str::<Vec<Move>>(include_str!("../mods/frost.json"))?);
    let knight =
        collection! { "Player.Class": "Classes.Melee.Knight", "Stat.Health": 30, "Stat.Power": 5, "Stat.Morale": 1 };
    let witch =
        collection! { "Player.Class": "Classes.Magic.Witch", "Stat.Health": 24, "Stat.Power": 4, "Stat.Mana": 35 };
    let mut fighters = [Fighter::new(1, "Knight", knight), Fighter::new(2, "Witch", witch)];
    fighters.iter_mut().for_each(Fighter::narrate);

    for round in 1..=20 {
        println!("\nRound {round}");
        play_round(&mut fighters, &moves);
        if !fighters.iter().all(Fighter::is_standing) {
            break;
        }
        if round == SAVE_AFTER_ROUND {
            fighters = serde_json::from_str(&serde_json::to_string(&fighters)?)?;
            fighters.iter_mut().for_each(Fighter::narrate);
            println!("\nSaved, and loaded again. Why the knight's power is what it is:");
            println!("{}", fighters[0].effects.why(tag!("Stat.Power")));
        }
    }

    println!();
    for fighter in &fighters {
        let outcome = if fighter.is_standing() { "stands" } else { "falls" };
        println!("{} {outcome}: {:?}", fighter.name, fighter.effects.tags());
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
    first.effects.advance(ROUND);
    second.effects.advance(ROUND);
}

fn take_turn(actor: &mut Fighter, foe: &mut Fighter, moves: &[Move]) {
    if actor.is_standing() && !moves.iter().any(|it| it.perform(actor, foe).is_ok()) {
        println!("  {} can do nothing", actor.name);
    }
}
