//! A fighter is a name and a collection of tags.

use gptags::{Arithmetic, Tag, TagCollection, key, query, tag};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, PartialEq)]
pub struct Fighter {
    pub name: String,
    #[serde(with = "gptags::by_name")]
    pub tags: TagCollection,
}

impl Fighter {
    pub fn new(name: &str, class: Tag, health: f32) -> Self {
        let mut tags = TagCollection::new();
        tags.set(key!("Player.Class"), class);
        tags.set(key!("Stat.Health"), health);
        Self { name: name.to_owned(), tags }
    }

    /// Subscriptions are not saved, so a loaded fighter needs this again.
    pub fn narrate(&mut self) {
        let name = self.name.clone();
        self.tags.subscribe(tag!("Effects"), move |change| {
            println!("      {name}: {} {} -> {}", change.tag, change.old, change.new);
        });
        let name = self.name.clone();
        self.tags.subscribe_presence(tag!("Effects.Debuff"), move |afflicted| {
            println!("      {name} {}", if afflicted { "now has a debuff" } else { "is free of debuffs" });
        });
    }

    pub fn is_standing(&self) -> bool {
        query!("Stat.Health > 0").matches(&self.tags)
    }

    pub fn take_blow(&mut self, damage: f32) {
        if self.tags.contains(tag!("Effects.Buff.Shield")) {
            self.tags.apply(tag!("Effects.Buff.Shield"), Arithmetic::Sub, 1);
        } else {
            self.hurt(damage);
        }
    }

    /// Each stack of any debuff costs a point of health, also those of a mod that this code has never heard of.
    pub fn suffer(&mut self) {
        if self.tags.contains(tag!("Effects.Debuff")) {
            println!("  {} suffers {:?}", self.name, self.tags.matching(tag!("Effects.Debuff")));
            self.hurt(self.tags.sum_matching(tag!("Effects.Debuff")));
            self.tags.apply(gptags::tags::effects::debuff::POISON, Arithmetic::Sub, 1);
        }
    }

    fn hurt(&mut self, damage: f32) {
        self.tags.update(key!("Stat.Health"), Arithmetic::Sub, damage);
        println!("      {} has {} health left", self.name, self.tags.get(key!("Stat.Health")).max(0.0));
    }
}
