//! A fighter is a name and a collection of tags.

use gptags::{TagAction, TagCollection, action, query, tag};
use serde::{Deserialize, Serialize};

/// Each stack of any debuff costs a point of health, also those of a mod that this code has never heard of.
const SUFFER: TagAction = action!("Stat.Health -= sum(Effects.Debuff); Effects.Debuff.Poison -= 1");

#[derive(Serialize, Deserialize, PartialEq)]
pub struct Fighter {
    pub name: String,
    #[serde(with = "gptags::by_name")]
    pub tags: TagCollection,
}

impl Fighter {
    pub fn new(name: &str, tags: TagCollection) -> Self {
        Self { name: name.to_owned(), tags }
    }

    /// Subscriptions are not saved, so a loaded fighter needs this again.
    pub fn narrate(&mut self) {
        let name = self.name.clone();
        self.tags.subscribe_all(move |change| println!("      {name}: {change}"));
        let name = self.name.clone();
        self.tags.subscribe_presence(tag!("Effects.Debuff"), move |afflicted| {
            println!("      {name} {}", if afflicted { "now has a debuff" } else { "is free of debuffs" });
        });
    }

    pub fn is_standing(&self) -> bool {
        query!("Stat.Health > 0").matches(&self.tags)
    }

    pub fn suffer(&mut self) {
        if self.tags.contains(tag!("Effects.Debuff")) {
            println!("  {} suffers {:?}", self.name, self.tags.matching(tag!("Effects.Debuff")));
            SUFFER.apply(&mut self.tags).expect("it has no requirement");
        }
    }
}
