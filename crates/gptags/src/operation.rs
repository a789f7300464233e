//! A change to one tag's value, under conditions.

use crate::baked::registry;
use crate::{Arithmetic, Operand, QueryError, Tag, TagCollection, TagCondition, TagQuery, evaluate_conditions};
use gptags_core::condition;
use gptags_core::query::{self, Names};
use gptags_format::query::Operation;
use std::fmt;
use std::str::FromStr;

/// Arithmetic on one tag's value, applied only if its conditions and its guard hold.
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
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "GameplayTagOperation")]
#[non_exhaustive]
pub struct TagOperation {
    /// The tag to change.
    pub tag: Tag,
    /// How; `Set` by default.
    pub arithmetic: Arithmetic,
    /// The operand; 1 by default.
    pub value: Operand,
    /// A list that must hold; empty by default.
    pub conditions: Vec<TagCondition>,
    /// A query that must match too: the text after `if`. Empty by default.
    pub guard: TagQuery,
}

impl TagOperation {
    /// The operation that sets a tag to 1, always.
    #[inline]
    pub fn new(tag: Tag) -> Self {
        Self { tag, ..Self::default() }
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
        Self { arithmetic, value: value.into(), ..self }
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

    /// Whether the conditions and the guard hold.
    #[doc(alias = "ShouldApply")]
    #[inline]
    pub fn should_apply(&self, collection: &TagCollection) -> bool {
        registry().read(|_| evaluate_conditions(&self.conditions, collection) && self.guard.matches(collection))
    }

    /// Does the arithmetic if it [should](Self::should_apply), and says whether it should, even if nothing changed.
    #[doc(alias = "Apply")]
    #[inline]
    pub fn apply(&self, collection: &mut TagCollection) -> bool {
        let applies = self.should_apply(collection);
        if applies {
            collection.apply_with(self.tag, self.arithmetic, self.value);
        }
        applies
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

/// Parses `Tag op operand [if query]`, where `op` is one of `=`, `+=`, `-=`, `*=`, `/=`, `min=` and `max=`.
impl FromStr for TagOperation {
    type Err = QueryError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, QueryError> {
        let parsed = registry().read(|view| query::parse_operation(view, text, Names::Checked))?;
        let operation = Self::new(Tag(parsed.tag)).guard(TagQuery::from_nodes(parsed.guard));
        Ok(operation.arithmetic_with(parsed.arithmetic, Operand::from_ids(parsed.operand)))
    }
}

/// Text that parses to an operation with the same effect.
impl fmt::Display for TagOperation {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let guard = condition::both(&TagQuery::from_conditions(&self.conditions).nodes, &self.guard.nodes);
        let operation = Operation { tag: self.tag.0, arithmetic: self.arithmetic, operand: self.value.ids(), guard };
        f.pad(&registry().read(|view| query::show_operation(view, &operation)))
    }
}
