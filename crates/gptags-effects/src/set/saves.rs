//! A set in a save. The order of the fields is stored in binary formats.
//!
//! The save holds the definitions of its effects, so it needs no data file to load. It holds neither the current tags nor
//! which effects are suspended, since both follow from the rest. It is always by name: that is the form in which a rule
//! may name the tags of an absent mod.

use super::EffectSet;
use crate::EffectId;
use crate::application::{Entry, NEVER};
use crate::effect::{SavedEffect, Version};
use gptags::{TagCollection, by_name};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
#[serde(rename = "EffectSet", deny_unknown_fields)]
struct SavedSet {
    version: Version,
    base: TagCollection,
    /// Each once, however often it is applied.
    effects: Vec<SavedEffect>,
    applications: Vec<SavedApplication>,
    next_id: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Application", deny_unknown_fields)]
struct SavedApplication {
    id: EffectId,
    /// A position in `effects`.
    effect: usize,
    source: u64,
    source_tags: TagCollection,
    nanos_remaining: Option<u64>,
    nanos_until_period: Option<u64>,
}

impl SavedSet {
    fn new(set: &EffectSet) -> Self {
        let mut effects: Vec<SavedEffect> = Vec::new();
        let timer = |timer: u64| (timer != NEVER).then(|| timer - set.elapsed());
        let applications = Vec::from_iter(set.state.entries.iter().map(|entry| SavedApplication {
            id: entry.id,
            effect: effects.iter().position(|saved| saved.0 == entry.effect).unwrap_or_else(|| {
                effects.push(SavedEffect(entry.effect.clone()));
                effects.len() - 1
            }),
            source: entry.source,
            source_tags: entry.source_tags.as_deref().cloned().unwrap_or_default(),
            nanos_remaining: timer(entry.remaining),
            nanos_until_period: timer(entry.until_period),
        }));
        Self { version: Version, base: set.base().clone(), effects, applications, next_id: set.state.next_id }
    }

    fn load(self) -> Result<EffectSet, String> {
        if self.next_id > i64::MAX as u64 {
            return Err(format!("`next_id` is {}, more than any set can have counted", self.next_id));
        }
        let mut entries: Vec<Entry> = Vec::new();
        for saved in self.applications {
            let id = saved.id;
            let is_in_order = id.0 < self.next_id && entries.last().is_none_or(|last| last.id < id);
            let entry =
                if is_in_order { saved.load(&self.effects) } else { Err("ids must ascend, and be below `next_id`") };
            entries.push(entry.map_err(|problem| format!("in the application with the id {}, {problem}", id.0))?);
        }
        let mut set = EffectSet::new(self.base);
        set.change(|state| {
            (state.entries, state.next_id) = (entries, self.next_id);
            state.update_all();
        });
        Ok(set)
    }
}

impl SavedApplication {
    fn load(self, effects: &[SavedEffect]) -> Result<Entry, &'static str> {
        let effect = &effects.get(self.effect).ok_or("`effect` is past the end of `effects`")?.0;
        let timer = |saved: Option<u64>, whole: u64| match saved {
            None if whole == NEVER => Some(NEVER),
            Some(nanos) if whole != NEVER && (1..NEVER).contains(&nanos) => Some(nanos),
            _ => None,
        };
        Ok(Entry {
            id: self.id,
            effect: effect.clone(),
            source: self.source,
            source_tags: (!self.source_tags.is_empty()).then(|| Arc::new(self.source_tags)),
            remaining: timer(self.nanos_remaining, effect.0.duration)
                .ok_or("`nanos_remaining` must be above 0 if the effect has `seconds`, and otherwise empty")?,
            until_period: timer(self.nanos_until_period, effect.0.period)
                .ok_or("`nanos_until_period` must be above 0 if the effect has a `period`, and otherwise empty")?,
            is_suspended: false,
        })
    }
}

impl Serialize for EffectSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        by_name::serialize(&SavedSet::new(self), serializer)
    }
}

impl<'de> Deserialize<'de> for EffectSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved: SavedSet = by_name::deserialize(deserializer)?;
        saved.load().map_err(|problem| de::Error::custom(format_args!("a saved set of effects is damaged: {problem}")))
    }
}
