//! Several changes that happen together or not at all.

use super::rule_as_text;
use crate::baked::registry;
use crate::{ActionPlan, Refusal, Scopes, TagCollection, TagOperation};
use gptags_core::rule::{self, Plan, Rule, unresolved};
use std::fmt;

/// Statements that all happen, or none of them, from [`action!`](crate::action) or from `parse`.
///
/// | Statement | Meaning |
/// |---|---|
/// | `require Stat.Mana >= 20` | refuses the whole action unless the query holds |
/// | `target:Stat.Health -= Stat.Power * 1.5` | changes a value, by `=`, `+=`, `-=`, `*=`, `/=`, `min=` or `max=` |
/// | `add target:Status.OnFire` | sets a tag to 1 |
/// | `remove target:Effects.Buff` | removes a tag and all its descendants |
///
/// `;` separates statements. They run in order, and each sees what the earlier ones did. All but `require` may end with
/// `if` and a query. The empty action, which is the default, does nothing.
///
/// ```
/// use gptags::{Scopes, action, collection, key, scope};
///
/// let bolt = action!("require Stat.Mana >= 20; Stat.Mana -= 20; target:Stat.Health -= Stat.Power * 1.5");
/// let mut witch = collection! { "Stat.Mana": 30, "Stat.Power": 4.0 };
/// let mut knight = collection! { "Stat.Health": 40.0 };
///
/// let plan = bolt.plan(&Scopes::new(&witch).with(scope!("target"), &knight))?;
/// plan.apply(&mut witch);
/// plan.apply_to(scope!("target"), &mut knight);
/// assert_eq!(knight.get(key!("Stat.Health")), 34.0);
///
/// let refusal = bolt.plan(&Scopes::new(&witch).with(scope!("target"), &knight)).unwrap_err();
/// assert_eq!(refusal.to_string(), "FAIL  require Stat.Mana >= 20  (Stat.Mana = 10)");
/// # Ok::<(), gptags::Refusal>(())
/// ```
#[derive(Clone, Default)]
pub struct TagAction {
    pub(crate) rule: Rule,
}

impl TagAction {
    #[inline]
    pub(crate) const fn from_rule(rule: Rule) -> Self {
        Self { rule }
    }

    /// Whether it has no statements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rule.nodes().is_empty()
    }

    /// Works out what it would change, and changes nothing. A plan of up to eight changes allocates nothing.
    ///
    /// It is refused if a `require` is false, or if it would write to a scope that is not supplied.
    #[inline]
    pub fn plan(&self, scopes: &Scopes<'_>) -> Result<ActionPlan, Refusal> {
        Plan::new(&self.rule, scopes.reader()).map(ActionPlan).map_err(Refusal)
    }

    /// Plans it for one collection, without scopes, and applies the plan.
    #[inline]
    pub fn apply(&self, own: &mut TagCollection) -> Result<(), Refusal> {
        let plan = self.plan(&Scopes::new(own))?;
        plan.apply(own);
        Ok(())
    }

    /// Shows a designer what each statement would do, up to one that refuses. It changes nothing.
    ///
    /// ```text
    /// pass  require Stat.Mana >= 20  (Stat.Mana = 30)
    /// done  Stat.Mana -= 20  (before: Stat.Mana = 30; after: Stat.Mana = 10)
    /// ```
    #[inline]
    pub fn explain(&self, own: &TagCollection) -> impl fmt::Display + use<> {
        rule::explain_action(own.reader(), self.rule.nodes())
    }

    /// As [`explain`](Self::explain), with scopes.
    #[inline]
    pub fn explain_in(&self, scopes: &Scopes<'_>) -> impl fmt::Display + use<> {
        rule::explain_action(scopes.reader(), self.rule.nodes())
    }
}

rule_as_text!(TagAction, Action);

/// The action of that one statement. Where the operation's conditions do not hold, it does nothing and is not refused.
impl From<TagOperation> for TagAction {
    #[inline]
    fn from(operation: TagOperation) -> Self {
        Self::from_rule(Rule::new(registry(), &operation.nodes()))
    }
}

/// Joins actions into one, whose statements all happen or none.
impl FromIterator<TagAction> for TagAction {
    fn from_iter<I: IntoIterator<Item = TagAction>>(actions: I) -> Self {
        let nodes = Vec::from_iter(actions.into_iter().flat_map(|action| unresolved(action.rule.nodes())));
        Self::from_rule(Rule::new(registry(), &nodes))
    }
}
