//! A number that is worked out from collections.

use super::{Code, rule_as_text};
use crate::baked::registry;
use crate::{Operand, Scopes, TagCollection};
use gptags_core::number::Number;
use gptags_core::rule::{self, Reader, Rule, Scoped, arithmetic};
use gptags_core::store::Store;
use gptags_format::rule::Node;
use std::fmt;

/// A number that is worked out from tags, from [`formula!`](crate::formula) or from `parse`.
///
/// | Text | Gives |
/// |---|---|
/// | `Stat.Level`, `target:Stat.Level` | the tag's value, or 0 if it is absent |
/// | `+`, `-`, `*`, `/`, `( )` | what they do in school: `7 / 2` is 3.5 |
/// | `min(a, b, ..)`, `max(a, b, ..)`, `clamp(a, least, most)`, `abs`, `floor`, `ceil`, `round` | that function |
/// | `count(Family)`, `sum(Family)`, `highest(Family)` | how many are held, their total, the largest value |
///
/// A division by zero gives NaN. Results have the same bits on every platform. The default formula is 0.
///
/// ```
/// use gptags::{collection, formula};
///
/// let hero = collection! { "Stat.Power": 10.0 };
/// assert_eq!(formula!("10 + Stat.Power * 1.5").eval(&hero), 25.0);
/// ```
#[derive(Clone)]
pub struct TagFormula {
    pub(crate) rule: Rule,
    pub(crate) code: Option<Code<f64>>,
}

impl TagFormula {
    #[inline]
    pub(crate) fn from_rule(rule: Rule) -> Self {
        Self { rule, code: None }
    }

    /// Its value for one collection. Scopes read as empty.
    #[inline(always)]
    pub fn eval(&self, own: &TagCollection) -> f64 {
        self.run(own.store(), &[])
    }

    /// Its value for a collection and its scopes.
    #[inline(always)]
    pub fn eval_in(&self, scopes: &Scopes<'_>) -> f64 {
        self.run(scopes.own, &scopes.others)
    }

    #[inline(always)]
    fn run(&self, own: &Store, others: &[Scoped<'_>]) -> f64 {
        let walked = || arithmetic::to_f64(self.rule.number(Reader::new(registry(), own, others)));
        self.code.and_then(|code| code(own, others)).unwrap_or_else(walked)
    }

    /// As [`eval_in`](Self::eval_in), but a whole number that is too large for an `f64` stays exact. The result is for
    /// [`TagCollection::apply_with`].
    #[inline]
    pub fn eval_exact_in(&self, scopes: &Scopes<'_>) -> Operand {
        let number = self.rule.number(scopes.reader());
        let whole = if let Number::Whole(whole) = number { Operand::from_node(Node::Whole(whole)) } else { None };
        whole.unwrap_or_else(|| Operand::Decimal(arithmetic::to_f64(number)))
    }

    /// Shows a designer each step of the calculation.
    ///
    /// ```text
    /// 10 + Stat.Power * 1.5 = 25.0
    ///   Stat.Power * 1.5 = 15.0
    ///     Stat.Power = 10.0
    /// ```
    #[inline]
    pub fn explain(&self, own: &TagCollection) -> impl fmt::Display + use<> {
        rule::explain_formula(own.reader(), self.rule.nodes())
    }

    /// As [`explain`](Self::explain), with scopes.
    #[inline]
    pub fn explain_in(&self, scopes: &Scopes<'_>) -> impl fmt::Display + use<> {
        rule::explain_formula(scopes.reader(), self.rule.nodes())
    }
}

rule_as_text!(TagFormula, Formula);

impl Default for TagFormula {
    #[inline]
    fn default() -> Self {
        Self::from_rule(Rule::Constant(&[Node::Whole(0)]))
    }
}
