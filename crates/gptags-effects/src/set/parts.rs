//! A set taken apart into what cannot be worked out, for a save or the wire.

use super::EffectSet;
use crate::nanos::{self, LONGEST, NEVER};
use crate::{Application, Cause, Effect, EffectId, library};
use gptags::TagCollection;
use std::time::Duration;

/// All that a set is made of. Its current tags, and which effects are suspended, follow from this.
#[derive(Default)]
pub struct Parts {
    /// The base.
    pub base: TagCollection,
    /// How far each base without a sign is below 0.
    pub debts: TagCollection,
    /// Oldest first.
    pub applications: Vec<Part>,
    /// One more than the count in the last id that was given out.
    pub next_id: u64,
    /// The state of `random()`.
    pub seed: u64,
}

/// An [`Application`] that owns its fields.
#[allow(missing_docs)]
pub struct Part {
    pub id: EffectId,
    pub effect: Effect,
    pub source: u64,
    pub source_tags: TagCollection,
    pub nanos_remaining: Option<u64>,
    pub nanos_until_period: Option<u64>,
    pub nanos_in_all: Option<u64>,
    pub follows_library: bool,
}

impl Parts {
    /// Numbers the applications from 1, so that nothing shows how many others there have been.
    pub fn renumber(&mut self) {
        self.next_id = 1;
        for part in &mut self.applications {
            part.id = EffectId::new(self.next_id, &part.effect, part.source);
            self.next_id += 1;
        }
    }
}

#[doc(hidden)]
impl EffectSet {
    pub fn to_parts(&self) -> Parts {
        let nanos = |time: Option<Duration>| time.map(|time| nanos::from_duration(Some(time)));
        let set = self.view();
        let applications = Vec::from_iter(set.listed().map(|it| Part {
            id: it.id,
            effect: it.effect.clone(),
            source: it.source,
            source_tags: it.source_tags.clone(),
            nanos_remaining: nanos(it.remaining),
            nanos_until_period: nanos(it.until_period),
            nanos_in_all: nanos(it.duration),
            follows_library: it.follows_library,
        }));
        let state = &set.state;
        Parts {
            base: state.base.clone(),
            debts: set.debts().clone(),
            applications,
            next_id: state.next_id,
            seed: state.seed,
        }
    }

    /// An error says what no set can have. What comes by [`Cause::Network`] is not brought into its ranges.
    pub fn from_parts(parts: &Parts, cause: Cause) -> Result<Self, String> {
        if !(1..1 << (62 - EffectId::CHECK_BITS)).contains(&parts.next_id) {
            return Err(format!("`next_id` is {}, which no set can have counted to", parts.next_id));
        } else if parts.applications.len() > Self::MAX_APPLICATIONS {
            return Err(format!("it has more than the {} applications that a set holds", Self::MAX_APPLICATIONS));
        }
        let end = EffectId(parts.next_id << EffectId::CHECK_BITS);
        let mut applications: Vec<Application<'_>> = Vec::new();
        for part in &parts.applications {
            let is_in_order = part.id < end && applications.last().is_none_or(|last| last.id < part.id);
            let checked = if is_in_order { part.check() } else { Err("ids must ascend, and be below `next_id`") };
            applications.push(checked.map_err(|why| format!("in the application with the id {}, {why}", part.id.0))?);
        }
        let mut set = Self::unsettled(&parts.base, library::catalog());
        (set.state.next_id, set.state.seed) = (parts.next_id, parts.seed);
        set.state.debts = (!parts.debts.is_empty()).then(|| Box::new(parts.debts.clone()));
        set.install(&applications, cause);
        Ok(set)
    }

    /// Nanoseconds, from no certain start. They wrap round, and jump at a load or a rollback.
    pub fn clock(&self) -> u64 {
        self.now()
    }
}

impl Part {
    fn check(&self) -> Result<Application<'_>, &'static str> {
        let effect = &self.effect;
        // A formula may have given a time, or none.
        let fits = |time: Option<u64>, whole: Option<u64>| {
            time != Some(NEVER) && whole.is_none_or(|whole| (whole == NEVER) == time.is_none())
        };
        if !fits(self.nanos_remaining, effect.0.duration) || self.nanos_remaining == Some(0) {
            return Err("`nanos_remaining` must be above 0 if the effect has `seconds`, and otherwise empty");
        } else if !fits(self.nanos_until_period, effect.0.period) {
            return Err("`nanos_until_period` must be a time if the effect has a `period`, and otherwise empty");
        }
        let time = |nanos: u64| Duration::from_nanos(nanos.min(LONGEST));
        Ok(Application {
            id: self.id,
            effect,
            source: self.source,
            source_tags: &self.source_tags,
            remaining: self.nanos_remaining.map(time),
            duration: self.nanos_remaining.map(|left| time(self.nanos_in_all.or(effect.0.duration).unwrap_or(left))),
            until_period: self.nanos_until_period.map(time),
            is_suspended: false,
            follows_library: self.follows_library,
        })
    }
}
