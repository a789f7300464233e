//! One application of an effect to a set.

use crate::Effect;
use gptags::{Scope, Scopes, TagCollection};
use std::sync::Arc;
use std::time::Duration;

/// The nanoseconds left on a timer that never runs out.
pub(crate) const NEVER: u64 = u64::MAX;

/// Names one application within its set, also after the set is cloned or saved. A set never gives out an id twice.
///
/// It means nothing to another set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct EffectId(pub(crate) u64);

impl EffectId {
    /// Its number, for a script or a message. A set counts from 1.
    pub const fn to_raw(self) -> u64 {
        self.0
    }

    /// The id that [`to_raw`](Self::to_raw) gave this number for.
    pub const fn from_raw(raw: u64) -> Self {
        Self(raw)
    }
}

/// One application of an effect that is on a set, as for an icon with a countdown.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Application<'a> {
    /// What [`EffectSet::apply`](crate::EffectSet::apply) returned.
    pub id: EffectId,
    /// The effect.
    pub effect: &'a Effect,
    /// The game's number for whoever caused it.
    pub source: u64,
    /// The time until it ends; `None` if it lasts until it is revoked.
    pub remaining: Option<Duration>,
    /// The time until its next period; `None` if it has no period.
    pub until_period: Option<Duration>,
    /// Whether its `active_while` has suspended it.
    pub is_suspended: bool,
}

/// An application as its set keeps it.
#[derive(Clone, PartialEq)]
pub(crate) struct Entry {
    pub id: EffectId,
    pub effect: Effect,
    pub source: u64,
    /// What the effect reads of its source, as it was when the effect was applied; `None` if that is nothing.
    pub source_tags: Option<Arc<TagCollection>>,
    /// Nanoseconds, as of the last time that the set brought its timers up to date.
    pub remaining: u64,
    /// The same.
    pub until_period: u64,
    pub is_suspended: bool,
}

impl Entry {
    /// The scopes that its rules run in.
    pub fn scopes<'a>(&'a self, own: &'a TagCollection) -> Scopes<'a> {
        match &self.source_tags {
            Some(source) => Scopes::new(own).with(Scope::SOURCE, source),
            None => Scopes::new(own),
        }
    }

    /// How it stands once `elapsed` more nanoseconds are taken off its timers.
    pub fn after(&self, elapsed: u64) -> Application<'_> {
        let left = |timer: u64| (timer != NEVER).then(|| Duration::from_nanos(timer.saturating_sub(elapsed)));
        Application {
            id: self.id,
            effect: &self.effect,
            source: self.source,
            remaining: left(self.remaining),
            until_period: left(self.until_period),
            is_suspended: self.is_suspended,
        }
    }
}
