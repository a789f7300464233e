//! A set in a save. The order of the fields is stored in binary formats.
//!
//! The save holds the definitions of its effects, for those that the library will not have. It holds neither the current tags
//! nor which effects are suspended, since both follow from the rest. It is always by name: that is the form in which a rule
//! may name the tags of an absent mod.

use super::reactions::UNTIL;
use super::{EffectSet, Part, Parts};
use crate::effect::SavedEffect;
use crate::hash::IdMap;
use crate::version::{Version, field};
use crate::{Cause, Effect, EffectId};
use gptags::{TagCollection, by_name};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

const FIELDS: &[&str] = &["version", "base", "effects", "applications", "next_id", "debts", "seed"];

#[derive(Serialize, Deserialize)]
#[serde(rename = "EffectSet", deny_unknown_fields)]
struct SavedSet {
    version: Version,
    base: TagCollection,
    /// Each once, however often it is applied.
    effects: Vec<SavedEffect>,
    applications: Vec<SavedApplication>,
    next_id: u64,
    #[serde(default)]
    debts: TagCollection,
    #[serde(default)]
    seed: u64,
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
    nanos_in_all: Option<u64>,
    #[serde(default)]
    keeps_definition: bool,
}

impl SavedSet {
    fn new(Parts { base, debts, applications, next_id, seed }: Parts) -> Self {
        let (mut effects, mut positions) = (Vec::new(), IdMap::default());
        let applications = Vec::from_iter(applications.into_iter().map(|it| SavedApplication {
            id: it.id,
            effect: *positions.entry(it.effect).or_insert_with_key(|effect: &Effect| {
                effects.push(SavedEffect(effect.clone()));
                effects.len() - 1
            }),
            source: it.source,
            source_tags: it.source_tags,
            nanos_remaining: it.nanos_remaining,
            nanos_until_period: it.nanos_until_period,
            nanos_in_all: it.nanos_in_all,
            keeps_definition: !it.follows_library,
        }));
        Self { version: Version::Two, base, effects, applications, next_id, debts, seed }
    }

    fn load(self) -> Result<EffectSet, String> {
        let Self { base, effects, applications, next_id, debts, seed, .. } = self;
        let part = |saved: SavedApplication| {
            let SavedApplication { id, source, source_tags, nanos_remaining, nanos_until_period, nanos_in_all, .. } =
                saved;
            let missing = || format!("in the application with the id {}, `effect` is past the end of `effects`", id.0);
            let (effect, follows_library) =
                (effects.get(saved.effect).ok_or_else(missing)?.0.clone(), !saved.keeps_definition);
            Ok(Part {
                id,
                effect,
                source,
                source_tags,
                nanos_remaining,
                nanos_until_period,
                nanos_in_all,
                follows_library,
            })
        };
        let applications = applications.into_iter().map(part).collect::<Result<_, String>>()?;
        EffectSet::from_parts(&Parts { base, debts, applications, next_id, seed }, Cause::Load)
    }
}

struct SetVisitor;

impl<'de> Visitor<'de> for SetVisitor {
    type Value = EffectSet;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved set of effects")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<EffectSet, A::Error> {
        SavedSet::deserialize(MapAccessDeserializer::new(map))?.load().map_err(damaged)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<EffectSet, A::Error> {
        let seq = &mut seq;
        let (version, base, effects) = (field(seq)?, field(seq)?, field(seq)?);
        let (applications, next_id, debts, seed) = match version {
            Version::Two => (field(seq)?, field(seq)?, field(seq)?, field(seq)?),
            Version::One => {
                let widen = |(id, effect, source, source_tags, nanos_remaining, nanos_until_period)| {
                    let (nanos_in_all, keeps_definition) = (None, false);
                    SavedApplication {
                        id,
                        effect,
                        source,
                        source_tags,
                        nanos_remaining,
                        nanos_until_period,
                        nanos_in_all,
                        keeps_definition,
                    }
                };
                (field::<Vec<_>, A>(seq)?.into_iter().map(widen).collect(), field(seq)?, TagCollection::new(), 0)
            }
        };
        SavedSet { version, base, effects, applications, next_id, debts, seed }.load().map_err(damaged)
    }
}

fn damaged<E: de::Error>(problem: String) -> E {
    E::custom(format_args!("a saved set of effects is damaged: {problem}"))
}

impl Serialize for EffectSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (set, mut parts) = (self.view(), self.to_parts());
        // What an earlier load has left open must not be lost. The next load finds all of it again but a `when`.
        match &set.state.unplayed {
            Some(open) if open.due.iter().any(|&(_, reaction)| reaction != UNTIL) => {
                let mut played = set.clone();
                played.resume();
                parts = played.to_parts();
            }
            Some(open) => (parts.base, parts.debts) = (open.base.clone(), *open.debts.clone().unwrap_or_default()),
            None => {}
        }
        by_name::serialize(&SavedSet::new(parts), serializer)
    }
}

impl<'de> Deserialize<'de> for EffectSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ByName(EffectSet);

        impl<'de> Deserialize<'de> for ByName {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_struct("EffectSet", FIELDS, SetVisitor).map(Self)
            }
        }

        by_name::deserialize(deserializer).map(|ByName(set)| set)
    }
}
