//! What a game hears of effects.

use crate::{EffectId, Reason};
use gptags::Tag;
use std::fmt;

/// Something that happened to an effect, for [`EffectSet::subscribe_effects`](crate::EffectSet::subscribe_effects).
///
/// It prints as a short sentence, such as `Spell.Venom runs out`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectEvent {
    /// The effect's tag.
    pub effect: Tag,
    /// The game's number for whoever caused the effect.
    pub source: u64,
    /// The application. An effect that is refused has none.
    pub id: Option<EffectId>,
    /// What happened.
    pub kind: EffectEventKind,
}

/// What happened to an effect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EffectEventKind {
    /// It was applied.
    Started,
    /// Its time began again, because the effect was applied once more.
    Refreshed,
    /// One of its periods passed while it was not suspended.
    Period,
    /// Its `active_while` turned false, or was false from the start.
    Suspended,
    /// Its `active_while` turned true again.
    Resumed,
    /// It came off.
    Ended(Ending),
    /// It was not applied.
    Refused(Reason),
    /// A step held too many of its periods, so no time passed. See [`StepTooLong`](crate::StepTooLong).
    StepTooLong,
}

/// How an effect came off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// Its time ran out.
    Expired,
    /// It was revoked, by its id or by its source.
    Revoked,
    /// It was dispelled.
    Dispelled,
}

impl fmt::Display for EffectEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match &self.kind {
            EffectEventKind::Started => "starts",
            EffectEventKind::Refreshed => "is refreshed",
            EffectEventKind::Period => "ticks",
            EffectEventKind::Suspended => "is suspended",
            EffectEventKind::Resumed => "resumes",
            EffectEventKind::Ended(Ending::Expired) => "runs out",
            EffectEventKind::Ended(Ending::Revoked) => "is revoked",
            EffectEventKind::Ended(Ending::Dispelled) => "is dispelled",
            EffectEventKind::Refused(reason) => return write!(f, "{} is refused: {reason}", self.effect),
            EffectEventKind::StepTooLong => "has too many periods in one step, so no time passes",
        };
        write!(f, "{} {what}", self.effect)
    }
}
