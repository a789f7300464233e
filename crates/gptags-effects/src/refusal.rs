//! Why an effect was not applied, or a step not taken.

use crate::EffectSet;
use gptags::{Refusal, Tag, TagQuery};
use std::fmt;
use std::time::Duration;

/// An effect was not applied, and nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refused {
    /// The effect's tag.
    pub effect: Tag,
    /// Why.
    pub reason: Reason,
}

/// Why an effect was not applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Its `blocked_by`, which is this query, is true.
    Blocked(TagQuery),
    /// It is stacked this many times already, which is its limit, and it does not refresh.
    AtLimit(u32),
    /// A `require` in its `on_start` is false.
    Requirement(Box<Refusal>),
    /// Its `on_start` names this tag, which is not registered now.
    Unregistered(Tag),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blocked(query) => write!(f, "it is blocked by `{query}`"),
            Self::AtLimit(limit) => write!(f, "it is at its limit of {limit}"),
            Self::Requirement(refusal) => refusal.fmt(f),
            Self::Unregistered(tag) => write!(f, "`on_start` names the tag {tag}, which is not registered"),
        }
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is refused: {}", self.effect, self.reason)
    }
}

impl std::error::Error for Refused {}

/// A step held more than [`EffectSet::MAX_PERIODS_PER_STEP`] periods. No time passed, and nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepTooLong {
    /// The step.
    pub step: Duration,
    /// The tag of the effect that has the most periods in it.
    pub effect: Tag,
}

impl fmt::Display for StepTooLong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, effect } = self;
        let limit = EffectSet::MAX_PERIODS_PER_STEP;
        write!(
            f,
            "a step of {step:?} holds more than {limit} periods, the most of them of {effect}; take shorter steps"
        )
    }
}

impl std::error::Error for StepTooLong {}
