//! The two outcomes of planning an action.

use crate::baked::registry;
use crate::{Scope, Tag, TagChange, TagCollection, TagQuery};
use gptags_core::rule::{self, Plan, PlannedChange, unresolved};
use std::fmt;

/// The net changes of a [`TagAction`](crate::TagAction), ready to be applied.
///
/// A plan holds final values, so apply it before anything else changes those tags. Applying it twice changes nothing more.
/// For that reason, when two scopes are one collection, applying it to both is right, and to either is enough.
#[derive(Clone, Default, PartialEq, Eq)]
#[must_use = "a plan changes nothing until it is applied"]
pub struct ActionPlan(pub(crate) Plan);

fn tag_change(change: &PlannedChange) -> TagChange {
    TagChange { tag: Tag(change.id), old: change.old, new: change.new }
}

impl ActionPlan {
    /// Makes the changes to the collection that bare tags read. Its subscribers hear each net change once.
    #[inline]
    pub fn apply(&self, own: &mut TagCollection) {
        self.apply_to(Scope::OWN, own);
    }

    /// Makes the changes to the collection of a scope.
    #[inline]
    pub fn apply_to(&self, scope: Scope, collection: &mut TagCollection) {
        collection.extend(self.changes_in(scope).map(|change| (change.tag, change.new)));
    }

    /// Whether it changes nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.changes().is_empty()
    }

    /// Every change, once. A collection that several scopes share is listed under the first of them.
    #[inline]
    pub fn changes(&self) -> impl Iterator<Item = (Scope, TagChange)> + Clone {
        self.0.changes().iter().map(|change| (Scope(change.scope), tag_change(change)))
    }

    /// The changes to the collection of one scope, by ascending id.
    #[inline]
    pub fn changes_in(&self, scope: Scope) -> impl Iterator<Item = TagChange> + Clone {
        self.0.changes_in(scope.0).map(tag_change)
    }
}

impl fmt::Debug for ActionPlan {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.changes()).finish()
    }
}

/// Why a [`TagAction`](crate::TagAction) does not happen. Nothing was changed.
///
/// Printing it tells a designer which requirement failed, and on what values. The words are made only then, so a game may
/// test many actions each frame.
#[derive(Clone, PartialEq)]
pub struct Refusal(pub(crate) rule::Refusal);

impl Refusal {
    /// Which statement refused, counting from 0.
    #[inline]
    pub fn statement(&self) -> usize {
        self.0.statement
    }

    /// The query of the `require` that is false, if that is the reason.
    #[inline]
    pub fn requirement(&self) -> Option<TagQuery> {
        self.0.requirement().map(|nodes| TagQuery::from_nodes(&unresolved(nodes)))
    }

    /// The scope that the action writes to but that is not supplied, if that is the reason.
    #[inline]
    pub fn missing_scope(&self) -> Option<Scope> {
        self.0.missing_scope().map(Scope)
    }
}

impl fmt::Display for Refusal {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.explain(registry()))
    }
}

impl fmt::Debug for Refusal {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Refusal({self})")
    }
}

impl Eq for Refusal {}

impl std::error::Error for Refusal {}
