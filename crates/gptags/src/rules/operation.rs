//! A change to one tag's value, under conditions.

use crate::baked::{lookup, registry};
use crate::{Arithmetic, Logic, Operand, QueryError, Scope, Tag, TagCondition, TagFormula, TagQuery};
use crate::{Holder, HolderMut};
use gptags_core::condition;
use gptags_core::rule::{self, Access, Assignment, Contents, Origin, Reader, Rule, Run, Target, unresolved};
use gptags_format::rule::{Form, Node, Operator, Read, Reference, operator};
use std::fmt;
use std::panic::Location;
use std::str::FromStr;

/// Arithmetic on one tag's value, applied only if its conditions and its guard hold.
///
/// It is one statement of a [`TagAction`](crate::TagAction), with its parts as fields. To run it with scopes, convert it
/// into an action.
///
/// ```
/// use gptags::{TagCollection, TagOperation, tag};
///
/// let reward: TagOperation = "World.Reputation += 5 if Quest.Done".parse()?;
/// let mut world = TagCollection::from([tag!("Quest.Done")]);
/// assert!(reward.apply(&mut world));
/// assert_eq!(world.value(tag!("World.Reputation")), 5);
/// # Ok::<(), gptags::QueryError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "GameplayTagOperation")]
#[non_exhaustive]
pub struct TagOperation {
    /// The tag to change.
    pub tag: Tag,
    /// How; `Set` by default.
    pub arithmetic: Arithmetic,
    /// The right side; 1 by default. An [`Operand`] converts into it.
    pub value: TagFormula,
    /// A list that must hold; empty by default.
    pub conditions: Vec<TagCondition>,
    /// A query that must match too: the text after `if`. Empty by default.
    pub guard: TagQuery,
    /// The collection whose tag it changes; its own by default.
    pub scope: Scope,
}

impl TagOperation {
    /// The operation that sets a tag to 1, always.
    #[inline]
    pub fn new(tag: Tag) -> Self {
        let value = TagFormula::from_rule(Rule::Constant(&[Node::Whole(1)]));
        let (conditions, guard) = Default::default();
        Self { tag, arithmetic: Arithmetic::Set, value, conditions, guard, scope: Scope::OWN }
    }

    /// Sets the arithmetic and a whole number as its operand. It works in the tag's declared type.
    #[must_use]
    #[inline]
    pub fn arithmetic(self, arithmetic: Arithmetic, value: u64) -> Self {
        self.arithmetic_with(arithmetic, value)
    }

    /// Sets the arithmetic and any [`Operand`].
    #[must_use]
    pub fn arithmetic_with(self, arithmetic: Arithmetic, value: impl Into<Operand>) -> Self {
        Self { arithmetic, value: value.into().into(), ..self }
    }

    /// Adds conditions to the end of its list.
    #[must_use]
    pub fn when(mut self, conditions: impl IntoIterator<Item = TagCondition>) -> Self {
        self.conditions.extend(conditions);
        self
    }

    /// Sets the query that must match.
    #[must_use]
    #[inline]
    pub fn guard(self, guard: TagQuery) -> Self {
        Self { guard, ..self }
    }

    /// Its formula and its guard follow a reload by themselves, and its bare tags must keep up with them.
    #[inline]
    fn present_conditions(&self) -> impl Iterator<Item = TagCondition> {
        self.conditions.iter().cloned().map(|mut condition| {
            if registry().has_changed() {
                condition.follow_redirects();
            }
            condition
        })
    }

    /// The same, as a statement of an action.
    #[inline]
    pub(crate) fn nodes(&self) -> Vec<Node<Reference>> {
        let target = vec![Node::Tag(Read::Value, Reference { scope: self.scope.0, id: today(self.tag).0 })];
        let conditions = TagQuery::from_iter(self.present_conditions());
        let guard =
            condition::group(Logic::And, [&conditions, &self.guard].map(|query| unresolved(query.rule.nodes())));
        operator(Operator::Assign(self.arithmetic), [target, unresolved(self.value.rule.nodes()), guard].concat())
    }

    /// Whether the conditions and the guard hold. It is false for an operation that names another scope.
    #[doc(alias = "ShouldApply")]
    #[inline]
    pub fn should_apply(&self, holder: &(impl Holder + ?Sized)) -> bool {
        self.holds_for(holder.contents())
    }

    #[inline]
    fn holds_for(&self, own: Contents<'_>) -> bool {
        let mut read = self.value.rule.references().chain(self.guard.rule.references());
        let reader = Reader::of(registry(), own, &[]);
        let conditions = || condition::evaluate(self.present_conditions().map(|it| it.fields()), &reader);
        self.scope == Scope::OWN
            && read.all(|tag| tag.scope == Scope::OWN.0)
            && registry().read_whole(|| conditions() && self.guard.rule.test(&reader))
    }

    /// Does the arithmetic if it [should](Self::should_apply), and says whether it should, even if nothing changed.
    #[doc(alias = "Apply")]
    #[inline]
    #[track_caller]
    pub fn apply(&self, holder: &mut (impl HolderMut + ?Sized)) -> bool {
        let (target, is_random) = (holder.target(), self.value.is_random() || self.guard.is_random());
        let holds = self.holds_for(target.contents());
        match target {
            // A guard that fails uses up its draw, or it would fail for ever.
            _ if !holds && !self.guard.is_random() => false,
            Target::Collection(collection) if !is_random => {
                let amount = self.value.rule.number(&Reader::new(registry(), collection, &[]));
                collection.apply(&lookup(), today(self.tag).0, self.arithmetic, amount);
                true
            }
            target => {
                let action = Rule::new(registry(), &self.nodes());
                Run::new(registry(), &action, Access::Write(target)).finish(Location::caller()).is_ok() && holds
            }
        }
    }

    /// Replaces old ids with the tags that redirects lead to, as loading does.
    #[inline]
    pub fn follow_redirects(&mut self) {
        self.tag = self.tag.follow_redirects();
        self.value.follow_redirects();
        self.conditions.iter_mut().for_each(TagCondition::follow_redirects);
        self.guard.follow_redirects();
    }
}

#[inline]
fn today(tag: Tag) -> Tag {
    if registry().has_changed() { tag.follow_redirects() } else { tag }
}

impl Default for TagOperation {
    #[inline]
    fn default() -> Self {
        Self::new(Tag::NONE)
    }
}

/// Parses `Tag op formula [if query]`, where `op` is one of `=`, `+=`, `-=`, `*=`, `/=`, `min=` and `max=`.
impl FromStr for TagOperation {
    type Err = QueryError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, QueryError> {
        let parsed = Assignment::of(registry(), &rule::parse(registry(), text, Form::Operation, Origin::Person)?);
        let (value, guard) = (TagFormula::from_rule(parsed.value), TagQuery::from_rule(parsed.guard));
        let (tag, scope) = (Tag(parsed.target.id), Scope(parsed.target.scope));
        Ok(Self { tag, arithmetic: parsed.arithmetic, value, conditions: Vec::new(), guard, scope })
    }
}

/// Text that parses to an operation with the same effect.
impl fmt::Display for TagOperation {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::TagAction::from(self.clone()).fmt(f)
    }
}
