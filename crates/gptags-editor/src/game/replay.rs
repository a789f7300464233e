//! Makes a holder that was recorded into a real set, so that the game's own code explains it and runs rules on it.

use super::recording::Tags;
use super::run::Holder;
use gptags::registry::{self, IsolatedHandle};
use gptags::{Tag, TagCollection};
use gptags_effects::{Cause, EffectId, EffectSet, Part, Parts};
use gptags_format::vocabulary::Vocabulary;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// Calls `work` while `gptags` has a game's tags. A registry is never freed, so runs with the same tags share one.
pub(super) fn with_tags<R>(tags: &Tags, work: impl FnOnce() -> R) -> Result<R, String> {
    static REGISTRIES: Mutex<BTreeMap<u64, IsolatedHandle>> = Mutex::new(BTreeMap::new());
    let mut registries = REGISTRIES.lock().unwrap_or_else(PoisonError::into_inner);
    let new = || registry::isolated_with(gptags_build::bake::tables(&Vocabulary::default(), &[])).handle();
    let _entered = registries.entry(tags.fingerprint).or_insert_with(new).enter();
    if registry::sources().next().is_none() {
        let set = registry::set_source("the game", gptags::Vocabulary::new(tags.vocabulary.clone()));
        set.map_err(|error| error.to_string())?;
    }
    Ok(work())
}

pub(super) fn collection<'a>(pairs: impl IntoIterator<Item = (&'a u64, &'a u64)>) -> TagCollection {
    pairs.into_iter().map(|(&id, &raw)| (Tag::from_id(id), raw)).collect()
}

impl Holder {
    /// What is left at `clock` of a time that an application had.
    pub fn left(&self, time: Option<u64>, clock: u64) -> Option<u64> {
        time.map(|time| time.saturating_sub(clock.wrapping_sub(self.clock)).max(1))
    }

    /// `None` if an effect cannot be read, as while its mod is absent.
    pub fn to_set(&self, clock: u64) -> Option<EffectSet> {
        let of = |pairs: &[(u64, u64)]| collection(pairs.iter().map(|(id, raw)| (id, raw)));
        let mut parts =
            Parts { base: collection(&self.values), debts: of(&self.debts), next_id: 1, ..Parts::default() };
        parts.base.extend(self.bases.iter().map(|&(id, raw)| (Tag::from_id(id), raw)));
        for applied in &self.applications {
            parts.applications.push(Part {
                id: EffectId::from_raw(applied.id),
                effect: postcard::from_bytes(&applied.definition).ok()?,
                source: applied.source,
                source_tags: of(&applied.source_tags),
                nanos_remaining: self.left(applied.remaining, clock),
                nanos_until_period: applied.until_period,
                nanos_in_all: applied.duration,
                follows_library: false,
            });
        }
        parts.renumber();
        let mut set = EffectSet::from_parts(&parts, Cause::Network).ok()?;
        set.set_id(self.id);
        Some(set)
    }
}
