//! What a fighter can do, as a designer wrote it in `data/moves.json`.

use crate::fighter::Fighter;
use gptags::{TagOperation, TagQuery, tag};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Move {
    pub name: String,
    pub when: TagQuery,
    damage: f32,
    on_self: Vec<TagOperation>,
    on_foe: Vec<TagOperation>,
}

impl Move {
    pub fn perform(&self, actor: &mut Fighter, foe: &mut Fighter) {
        println!("  {} {}", actor.name, self.name);
        if self.damage > 0.0 {
            foe.take_blow(self.damage + actor.tags.value(tag!("Effects.Buff.Strength")) as f32);
        }
        for (operations, target) in [(&self.on_self, actor), (&self.on_foe, foe)] {
            for operation in operations {
                operation.apply(&mut target.tags);
            }
        }
    }
}
