//! An action, about to run on some holders.

use crate::{ActionPlan, Holder, HolderMut, Refusal, Scope, Tag, Value};
use gptags_core::rule::{Access, Run};
use std::panic::Location;

/// A [`TagAction`](crate::TagAction) and its holders, from [`on`](crate::TagAction::on).
///
/// It is refused if a scope is supplied twice, or if a statement names one that is not supplied.
#[must_use = "nothing happens until it is `run`"]
pub struct ActionRun<'a>(pub(crate) Run<'a>);

impl<'a> ActionRun<'a> {
    /// Supplies a scope.
    #[inline]
    pub fn with(mut self, scope: Scope, holder: &'a mut (impl HolderMut + ?Sized)) -> Self {
        self.0.add(scope.0, Access::Write(holder.target()));
        self
    }

    /// Supplies a scope that the action may only read, such as the world.
    #[inline]
    pub fn reading(mut self, scope: Scope, holder: &'a (impl Holder + ?Sized)) -> Self {
        self.0.add(scope.0, Access::Read(holder.contents()));
        self
    }

    /// Supplies a scope with the holder of an earlier one: [`Scope::OWN`], when a witch heals herself.
    #[inline]
    pub fn alias(mut self, scope: Scope, earlier: Scope) -> Self {
        self.0.alias(scope.0, earlier.0);
        self
    }

    /// Says who causes it, for the log and for the effects that it applies. Otherwise that is its own holder.
    #[inline]
    pub fn by(mut self, source_id: u64) -> Self {
        self.0.source_id = Some(source_id);
        self
    }

    /// Gives a reaction the tag that has changed, with its `old` and `new`.
    #[doc(hidden)]
    #[inline]
    pub fn changed(mut self, change: Option<(Tag, [Value; 2])>) -> Self {
        self.0.changed = change.map(|(tag, values)| (tag.0, values));
        self
    }

    /// Previews it, as [`TagAction::plan`](crate::TagAction::plan) does.
    #[inline]
    pub fn plan(&self) -> Result<ActionPlan, Refusal> {
        self.0.plan().map(ActionPlan).map_err(Refusal)
    }

    /// Runs all of its statements, or none. Subscribers hear each net change once, at the end.
    #[inline]
    #[track_caller]
    pub fn run(mut self) -> Result<(), Refusal> {
        self.0.finish(Location::caller()).map_err(Refusal)
    }
}
