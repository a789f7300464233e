//! The definition of an effect.

mod builder;
mod check;
#[cfg(feature = "serde")]
mod data;
mod definition;
mod reads;
mod rules;
mod stacking;

pub use builder::EffectBuilder;
pub use check::EffectError;
#[cfg(feature = "serde")]
pub(crate) use data::SavedEffect;
pub(crate) use definition::Definition;
pub(crate) use reads::Reads;
pub(crate) use rules::{Modifier, Reaction, unregistered};
pub use stacking::Stacking;

use crate::nanos;
use builder::Fields;
use gptags::{Tag, TagAction, TagOperation, TagQuery};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

/// What an effect does: the tags that it grants, its modifiers, its times and its actions.
///
/// Load one from a data file with serde, or make one with [`Effect::builder`], whose methods describe the fields. It cannot
/// be changed, and a clone shares its contents.
///
/// ```
/// # #[cfg(feature = "serde")] {
/// let venom: gptags_effects::Effect = serde_json::from_str(r#"{
///     "tag": "Spell.Venom", "grants": ["Effects.Debuff.Poison"], "seconds": 5, "blocked_by": "Immune.Poison",
///     "period": 1, "each_period": "Stat.Health -= source:Stat.Power * 0.1"
/// }"#).unwrap();
/// assert_eq!(venom.duration(), Some(std::time::Duration::from_secs(5)));
/// # }
/// ```
#[derive(Clone)]
pub struct Effect(pub(crate) Arc<Definition>);

impl Effect {
    /// Begins an effect that does nothing, and lasts until it is revoked.
    ///
    /// The tag names the effect, for stacking, dispelling and events. It is not granted.
    pub fn builder(tag: Tag) -> EffectBuilder {
        EffectBuilder(Fields { tag, ..Fields::default() })
    }

    /// The tag that names it.
    pub fn tag(&self) -> Tag {
        self.0.fields.tag
    }

    /// See [`EffectBuilder::grant`].
    pub fn grants(&self) -> &[Tag] {
        &self.0.fields.grants
    }

    /// See [`EffectBuilder::modifier`].
    pub fn modifiers(&self) -> &[TagOperation] {
        &self.0.fields.modifiers
    }

    /// How long it lasts; `None` if it has no `seconds`, or if they depend on tags.
    pub fn duration(&self) -> Option<Duration> {
        nanos::to_duration(self.0.duration?)
    }

    /// The time between its periods; `None` if it has no `period`, or if that depends on tags.
    pub fn period(&self) -> Option<Duration> {
        nanos::to_duration(self.0.period?)
    }

    /// See [`EffectBuilder::on_start`].
    pub fn on_start(&self) -> &TagAction {
        &self.0.fields.on_start
    }

    /// See [`EffectBuilder::each_period`].
    pub fn each_period(&self) -> &TagAction {
        &self.0.fields.each_period
    }

    /// See [`EffectBuilder::on_expiry`].
    pub fn on_expiry(&self) -> &TagAction {
        &self.0.fields.on_expiry
    }

    /// See [`EffectBuilder::on_end`].
    pub fn on_end(&self) -> &TagAction {
        &self.0.fields.on_end
    }

    /// The query that refuses it while true, if it has one.
    pub fn blocked_by(&self) -> Option<&TagQuery> {
        Some(&self.0.fields.blocked_by).filter(|query| !query.is_empty())
    }

    /// The query that suspends it while false, if it has one.
    pub fn active_while(&self) -> Option<&TagQuery> {
        Some(&self.0.fields.active_while).filter(|query| !query.is_empty())
    }

    /// The query that ends it, if it has one.
    pub fn until(&self) -> Option<&TagQuery> {
        Some(&self.0.fields.until).filter(|query| !query.is_empty())
    }

    /// See [`EffectBuilder::stacking`].
    pub fn stacking(&self) -> Stacking {
        self.0.fields.stacking
    }

    /// The tags that decide what it does to values, and until when.
    #[doc(hidden)]
    pub fn deciding_tags(&self) -> impl Iterator<Item = Tag> {
        let uses = self
            .0
            .uses()
            .filter(|(field, it)| matches!(*field, "modifiers" | "active_while" | "until") && !it.is_written);
        uses.map(|(_, used)| used.tag)
    }

    /// Whether its own tag, or a tag that it grants, is in a family.
    pub(crate) fn is_in(&self, family: Tag) -> bool {
        self.tag().matches(family) || self.grants().iter().any(|tag| tag.matches(family))
    }

    /// With the tags that redirects lead to in place of old ids, as loading gives it.
    pub(crate) fn following_redirects(&self) -> Self {
        let mut fields = self.0.fields.clone();
        fields.follow_redirects(self.0.generation);
        if fields == self.0.fields && !self.0.has_moved() {
            return self.clone();
        }
        let is_from_library = self.0.is_from_library.load(Ordering::Relaxed).into();
        Self(Arc::new(Definition { is_from_library, ..Definition::new(fields) }))
    }
}

/// Equal effects have equal fields.
impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.fingerprint == other.0.fingerprint && self.0.fields == other.0.fields
    }
}

impl Eq for Effect {}

impl Hash for Effect {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.fingerprint.hash(state);
    }
}

impl fmt::Debug for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Effect({})", self.tag())
    }
}
