//! The fields of an effect, and setting them in code.

use super::{Effect, EffectError, Reaction, Stacking, check};
use crate::amount::Amount;
use gptags::{Tag, TagAction, TagFormula, TagOperation, TagQuery, holder};

/// An effect as it was written.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
pub(crate) struct Fields {
    #[cfg(feature = "serde")]
    pub version: crate::version::Version,
    pub tag: Tag,
    pub grants: Vec<Tag>,
    pub modifiers: Vec<TagOperation>,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "Amount::deserialize_any"))]
    pub seconds: Amount,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "Amount::deserialize_any"))]
    pub period: Amount,
    pub on_start: TagAction,
    pub each_period: TagAction,
    pub on_end: TagAction,
    pub blocked_by: TagQuery,
    pub active_while: TagQuery,
    pub stacking: Stacking,
    pub on_expiry: TagAction,
    pub until: TagQuery,
    pub reactions: Vec<Reaction>,
}

impl Fields {
    /// Its bare tags are of a generation of the registry. Its rules know their own.
    pub(super) fn follow_redirects(&mut self, generation: u64) {
        let changed = self.reactions.iter_mut().map(|reaction| &mut reaction.changed);
        let targets = self.modifiers.iter_mut().map(|modifier| &mut modifier.tag).chain(&mut self.grants);
        changed
            .chain(targets)
            .chain([&mut self.tag])
            .for_each(|tag| *tag = tag.follow_since(generation).follow_redirects());
        self.modifiers.iter_mut().for_each(TagOperation::follow_redirects);
        [&mut self.seconds, &mut self.period].into_iter().for_each(Amount::follow_redirects);
        let actions = [&mut self.on_start, &mut self.each_period, &mut self.on_expiry, &mut self.on_end];
        actions.into_iter().for_each(TagAction::follow_redirects);
        let queries = [&mut self.blocked_by, &mut self.active_while, &mut self.until];
        queries.into_iter().for_each(TagQuery::follow_redirects);
        for reaction in &mut self.reactions {
            reaction.when.follow_redirects();
            reaction.r#do.0.follow_redirects();
        }
    }
}

/// An [`Effect`] in the making. Each method sets the field that a data file has under that name.
///
/// Every rule may read the set's own tags and `source:`, and may change only the set's own.
#[derive(Clone, Debug)]
#[must_use = "call `build` to get the effect"]
pub struct EffectBuilder(pub(crate) Fields);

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

    /// How long it lasts. With 0 it only runs its actions, and with infinity it never ends.
    pub fn seconds(mut self, seconds: f64) -> Self {
        self.0.seconds = Amount::number(seconds);
        self
    }

    /// Sets `seconds` to a formula, which is worked out when the effect is applied.
    pub fn seconds_from(mut self, formula: TagFormula) -> Self {
        self.0.seconds = Amount::Formula(formula);
        self
    }

    /// The seconds from its start to the first `each_period`, and from each to the next: 0.001 or more.
    pub fn period(mut self, seconds: f64) -> Self {
        self.0.period = Amount::number(seconds);
        self
    }

    /// Sets `period` to a formula, which is worked out as each period begins.
    pub fn period_from(mut self, formula: TagFormula) -> Self {
        self.0.period = Amount::Formula(formula);
        self
    }

    /// Runs just before the effect takes hold, and before each refresh. A `require` that is false refuses the effect.
    pub fn on_start(mut self, action: TagAction) -> Self {
        self.0.on_start = action;
        self
    }

    /// Runs each period, unless the effect is suspended.
    pub fn each_period(mut self, action: TagAction) -> Self {
        self.0.each_period = action;
        self
    }

    /// Runs just after the effect's time has run out, before `on_end`.
    pub fn on_expiry(mut self, action: TagAction) -> Self {
        self.0.on_expiry = action;
        self
    }

    /// Runs just after the effect has come off, in whatever way.
    pub fn on_end(mut self, action: TagAction) -> Self {
        self.0.on_end = action;
        self
    }

    /// Refuses the effect if this is true when it is applied. The empty query blocks nothing.
    pub fn blocked_by(mut self, query: TagQuery) -> Self {
        self.0.blocked_by = query;
        self
    }

    /// Suspends the effect while this is false: it then does nothing and its period waits, but its time runs.
    pub fn active_while(mut self, query: TagQuery) -> Self {
        self.0.active_while = query;
        self
    }

    /// Ends the effect as soon as this is true.
    pub fn until(mut self, query: TagQuery) -> Self {
        self.0.until = query;
        self
    }

    /// Adds to `reactions`: an action, each time that a query becomes true.
    pub fn when(mut self, query: TagQuery, action: TagAction) -> Self {
        self.0.reactions.push(Reaction { when: query, changed: Tag::NONE, r#do: holder::Reaction(action) });
        self
    }

    /// Adds to `reactions`: an action, each time that a tag which is held changes. Get the action with `parse`; in it
    /// `old` and `new` are the two values.
    pub fn changed(mut self, tag: Tag, action: holder::Reaction) -> Self {
        self.0.reactions.push(Reaction { when: TagQuery::default(), changed: tag, r#do: action });
        self
    }

    /// What applying it again does.
    pub fn stacking(mut self, stacking: Stacking) -> Self {
        self.0.stacking = stacking;
        self
    }

    /// Checks the fields, as loading does.
    pub fn build(self) -> Result<Effect, EffectError> {
        let effect = check::structure(self.0)?;
        check::sense(&effect.0).map(|()| effect)
    }
}
