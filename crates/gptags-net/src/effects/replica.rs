//! What a client shows of a set.

use gptags::{Tag, TagCollection};
use std::time::Duration;

/// An entity's current tags and effects as a client sees them. It counts time down, and runs no action.
///
/// The server keeps one too, as the base of its next delta, and applies the same bytes and steps to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replica {
    pub(super) tags: TagCollection,
    pub(super) applications: Vec<ShownEffect>,
}

/// One application of an effect, as for an icon with a countdown. Times are sent in milliseconds, rounded up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShownEffect {
    /// The effect's tag.
    pub effect: Tag,
    /// Those of its grants that the client may see.
    pub grants: Vec<Tag>,
    /// The server's number for whoever caused it.
    pub source: u64,
    /// The time until it ends, if it does. At 0 it stays until the server says that it has ended.
    pub remaining: Option<Duration>,
    /// Its whole time, of which `remaining` is left.
    pub duration: Option<Duration>,
    /// Whether its `active_while` has suspended it.
    pub is_suspended: bool,
}

impl Replica {
    /// One with no tags and no effects.
    pub fn new() -> Self {
        Self::default()
    }

    /// The current tags.
    pub fn tags(&self) -> &TagCollection {
        &self.tags
    }

    /// The effects that are on, oldest first.
    pub fn applications(&self) -> std::slice::Iter<'_, ShownEffect> {
        self.applications.iter()
    }

    /// How many applications of an effect are on.
    pub fn stacks(&self, effect: Tag) -> usize {
        self.applications().filter(|shown| shown.effect == effect).count()
    }

    /// As [`EffectSet::remaining`](gptags_effects::EffectSet::remaining).
    pub fn remaining(&self, family: Tag) -> Option<Duration> {
        let is_in = |shown: &&ShownEffect| shown.grants.iter().chain([&shown.effect]).any(|tag| tag.matches(family));
        self.applications().filter(is_in).map(|shown| shown.remaining.unwrap_or(Duration::MAX)).max()
    }

    /// Counts the times down.
    pub fn advance(&mut self, step: Duration) {
        for remaining in self.applications.iter_mut().filter_map(|shown| shown.remaining.as_mut()) {
            *remaining = remaining.saturating_sub(step);
        }
    }

    /// Gives each application another source, as where the client numbers entities differently.
    pub fn map_sources(&mut self, mut map: impl FnMut(u64) -> u64) {
        self.applications.iter_mut().for_each(|shown| shown.source = map(shown.source));
    }
}

impl AsRef<TagCollection> for Replica {
    fn as_ref(&self) -> &TagCollection {
        &self.tags
    }
}
