//! The fields of an effect, and setting them in code.

use super::{Effect, EffectError, Stacking, check};
use gptags::{Tag, TagAction, TagOperation, TagQuery};

/// An effect as it was written. The order of the fields is stored in binary formats.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(rename = "Effect", deny_unknown_fields, expecting = "an effect, with at least a `tag`")
)]
pub(crate) struct Fields {
    #[cfg(feature = "serde")]
    #[serde(default)]
    pub version: super::Version,
    pub tag: Tag,
    #[cfg_attr(feature = "serde", serde(default))]
    pub grants: Vec<Tag>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub modifiers: Vec<TagOperation>,
    #[cfg_attr(feature = "serde", serde(default = "never", deserialize_with = "super::data::seconds"))]
    pub seconds: f64,
    #[cfg_attr(feature = "serde", serde(default = "never", deserialize_with = "super::data::seconds"))]
    pub period: f64,
    #[cfg_attr(feature = "serde", serde(default))]
    pub on_start: TagAction,
    #[cfg_attr(feature = "serde", serde(default))]
    pub each_period: TagAction,
    #[cfg_attr(feature = "serde", serde(default))]
    pub on_end: TagAction,
    #[cfg_attr(feature = "serde", serde(default))]
    pub blocked_by: TagQuery,
    #[cfg_attr(feature = "serde", serde(default))]
    pub active_while: TagQuery,
    #[cfg_attr(feature = "serde", serde(default))]
    pub stacking: Stacking,
}

fn never() -> f64 {
    f64::INFINITY
}

impl Fields {
    pub(super) fn new(tag: Tag) -> Self {
        Self {
            #[cfg(feature = "serde")]
            version: super::Version,
            tag,
            grants: Vec::new(),
            modifiers: Vec::new(),
            seconds: never(),
            period: never(),
            on_start: TagAction::default(),
            each_period: TagAction::default(),
            on_end: TagAction::default(),
            blocked_by: TagQuery::default(),
            active_while: TagQuery::default(),
            stacking: Stacking::default(),
        }
    }

    pub(super) fn follow_redirects(&mut self) {
        std::iter::once(&mut self.tag).chain(&mut self.grants).for_each(|tag| *tag = tag.follow_redirects());
        self.modifiers.iter_mut().for_each(TagOperation::follow_redirects);
        [&mut self.on_start, &mut self.each_period, &mut self.on_end].into_iter().for_each(TagAction::follow_redirects);
        [&mut self.blocked_by, &mut self.active_while].into_iter().for_each(TagQuery::follow_redirects);
    }
}

/// An [`Effect`] in the making. Each method sets the field that a data file has under that name.
///
/// Every rule may read the set's own tags and `source:`, and may change only the set's own.
#[derive(Clone, Debug)]
#[must_use = "call `build` to get the effect"]
pub struct EffectBuilder(pub(super) Fields);

impl EffectBuilder {
    /// Adds to `grants`: each application adds 1 to this tag's current value.
    pub fn grant(mut self, tag: Tag) -> Self {
        self.0.grants.push(tag);
        self
    }

    /// Adds to `modifiers`: a change to a tag's current value, such as `Stat.Power *= 1.1`. It never touches the base.
    pub fn modifier(mut self, operation: TagOperation) -> Self {
        self.0.modifiers.push(operation);
        self
    }

    /// How long it lasts, to the nearest nanosecond. With 0 it ends as soon as it has started, and with infinity never.
    pub fn seconds(mut self, seconds: f64) -> Self {
        self.0.seconds = seconds;
        self
    }

    /// The seconds from its start to the first `each_period`, and from each to the next: 0.001 or more.
    pub fn period(mut self, seconds: f64) -> Self {
        self.0.period = seconds;
        self
    }

    /// Changes the base just before the effect takes hold. A `require` that is false refuses the effect.
    pub fn on_start(mut self, action: TagAction) -> Self {
        self.0.on_start = action;
        self
    }

    /// Changes the base each period, unless the effect is suspended.
    pub fn each_period(mut self, action: TagAction) -> Self {
        self.0.each_period = action;
        self
    }

    /// Changes the base just after the effect has come off, in whatever way.
    pub fn on_end(mut self, action: TagAction) -> Self {
        self.0.on_end = action;
        self
    }

    /// Refuses the effect if this is true when it is applied. The empty query blocks nothing.
    pub fn blocked_by(mut self, query: TagQuery) -> Self {
        self.0.blocked_by = query;
        self
    }

    /// Suspends the effect while this is false: it then has no grants, modifiers or periods, but its time runs.
    pub fn active_while(mut self, query: TagQuery) -> Self {
        self.0.active_while = query;
        self
    }

    /// What applying it again does.
    pub fn stacking(mut self, stacking: Stacking) -> Self {
        self.0.stacking = stacking;
        self
    }

    /// Checks the fields, as loading does.
    pub fn build(self) -> Result<Effect, EffectError> {
        check::types(&self.0)?;
        check::structure(self.0)
    }
}
