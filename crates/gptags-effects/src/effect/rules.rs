//! An effect's modifiers and reactions.

use super::Reads;
use gptags::holder::{self, TagUse};
use gptags::{Arithmetic, Scope, Scopes, Tag, TagAction, TagCollection, TagFormula, TagOperation, TagQuery, Value};

/// The first tag that is not registered. A rule that names one does not run: that tag's mod is absent and its type with
/// it, so the rule would take the bits of a float for a huge whole number.
pub(crate) fn unregistered(uses: impl IntoIterator<Item = TagUse>) -> Option<Tag> {
    uses.into_iter().map(|used| used.tag).find(|tag| !tag.is_registered())
}

/// A modifier, taken apart once so that using it is quick.
pub(crate) struct Modifier {
    pub tag: Tag,
    pub arithmetic: Arithmetic,
    /// The whole operation.
    pub rule: TagAction,
    /// What it reads of the set's own tags.
    pub reads: Reads,
    /// The amount, if the modifier reads nothing and so always has this one.
    pub constant: Option<Value>,
    /// The operation's list of conditions, and its `if`.
    conditions: [TagQuery; 2],
    amount: TagFormula,
}

impl Modifier {
    pub(super) fn new(operation: &TagOperation) -> Self {
        let rule = TagAction::from(operation.clone());
        let mut modifier = Self {
            tag: operation.tag,
            arithmetic: operation.arithmetic,
            reads: Reads::new(Scope::OWN, rule.uses()),
            constant: None,
            conditions: [TagQuery::from_conditions(&operation.conditions), operation.guard.clone()],
            amount: operation.value.clone(),
            rule,
        };
        if modifier.rule.uses().all(|used| used.is_written) {
            modifier.constant = modifier.evaluate(&Scopes::new(&TagCollection::new()));
        }
        modifier
    }

    /// Its right side; `None` if its condition is false.
    #[inline]
    pub fn evaluate(&self, scopes: &Scopes<'_>) -> Option<Value> {
        let holds = self.conditions.iter().all(|query| query.is_empty() || query.matches_in(scopes));
        holds.then(|| self.amount.eval_exact_in(scopes))
    }
}

/// An action, and what sets it off: either `when` or `changed`. The order of the fields is stored in binary formats.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, expecting = "a reaction, with `when` or `changed`, and `do`"))]
pub(crate) struct Reaction {
    #[cfg_attr(feature = "serde", serde(default))]
    pub when: TagQuery,
    #[cfg_attr(feature = "serde", serde(default))]
    pub changed: Tag,
    pub r#do: holder::Reaction,
}
