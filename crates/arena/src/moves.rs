//! What a fighter can do, as a designer wrote it in `data/moves.json`.

use crate::fighter::Fighter;
use gptags::{Refusal, Scopes, TagAction, scope};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub name: String,
    action: TagAction,
}

impl Move {
    /// Does all of the move, or nothing.
    pub fn perform(&self, actor: &mut Fighter, foe: &mut Fighter) -> Result<(), Refusal> {
        let plan = self.action.plan(&Scopes::new(&actor.tags).with(scope!("target"), &foe.tags))?;
        println!("  {} {}", actor.name, self.name);
        plan.apply(&mut actor.tags);
        plan.apply_to(scope!("target"), &mut foe.tags);
        Ok(())
    }
}
