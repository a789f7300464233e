//! A fighter is a name, some base tags, and the effects on them.

use gptags::{TagCollection, query, tag};
use gptags_effects::EffectSet;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, PartialEq)]
pub struct Fighter {
    /// The source of the effects that this fighter causes.
    pub id: u64,
    pub name: String,
    pub effects: EffectSet,
}

impl Fighter {
    pub fn new(id: u64, name: &str, base: TagCollection) -> Self {
        Self { id, name: name.to_owned(), effects: EffectSet::new(base) }
    }

    /// Subscriptions are not saved, so a loaded fighter needs this again.
    pub fn narrate(&mut self) {
        let name = self.name.clone();
        self.effects.subscribe_effects(move |event| println!("    {name}: {event}"));
        let name = self.name.clone();
        self.effects.subscribe_all(move |change| println!("      {name}: {change}"));
        // This also hears of a mod's debuffs, which this code has never heard of.
        let name = self.name.clone();
        self.effects.subscribe_presence(tag!("Effects.Debuff"), move |afflicted| {
            println!("      {name} {}", if afflicted { "now has a debuff" } else { "is free of debuffs" });
        });
    }

    pub fn is_standing(&self) -> bool {
        query!("Stat.Health > 0").matches(self.effects.tags())
    }
}
