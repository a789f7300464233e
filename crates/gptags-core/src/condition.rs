//! Conditions, as the queries that they are.

use gptags_format::query::{Comparison, Logic, Node, Operand, Term};

/// One condition of a list.
#[derive(Clone, Copy)]
pub struct Test {
    /// What it asks.
    pub term: Term<u64>,
    /// It wants the answer no.
    pub negated: bool,
    /// How it joins the next.
    pub logic: Logic,
}

impl Test {
    /// The meaning of a condition's fields.
    #[inline]
    pub fn new(id: u64, comparison: Comparison, operand: Operand<u64>, exact: bool, logic: Logic) -> Self {
        let term = match (comparison, operand) {
            (Comparison::Exists | Comparison::NotExists, _) if exact => Term::Exact(id),
            (Comparison::Exists | Comparison::NotExists, _) => Term::Has(id),
            (Comparison::Is | Comparison::IsNot, Operand::Tag(family)) => Term::Is(id, family),
            (Comparison::Is | Comparison::IsNot, _) => Term::Constant(false),
            // Query text cannot say NaN, but nothing equals it or has an order with it.
            (_, Operand::Decimal(number)) if number.is_nan() => Term::Constant(comparison == Comparison::NotEqual),
            _ => Term::Compare(id, comparison, operand),
        };
        Self { term, negated: matches!(comparison, Comparison::NotExists | Comparison::IsNot), logic }
    }
}

/// The answer of a list, which is true when it is empty.
#[inline]
pub fn evaluate(tests: impl Iterator<Item = Test>, answer: impl Fn(&Term<u64>) -> bool) -> bool {
    let (mut odd, mut any, mut all, mut joint) = (false, false, true, Logic::And);
    for test in tests {
        match std::mem::replace(&mut joint, test.logic) {
            Logic::And => {}
            Logic::Or => (any, all) = (any | all, true),
            Logic::Xor => (odd, any, all) = (odd ^ (any | all), false, true),
        }
        all = all && !any && answer(&test.term) != test.negated;
    }
    odd ^ (any | all)
}

/// The query that answers as a list does.
pub fn to_query(tests: &[Test]) -> Vec<Node<u64>> {
    let single = |tests: &[Test]| {
        let Test { term, negated, .. } = tests[0];
        negated.then_some(Node::Not(1)).into_iter().chain([Node::Term(term)]).collect()
    };
    let all = |tests: &[Test]| group(Logic::And, tests.chunks(1).map(single).collect());
    let any =
        |tests: &[Test]| group(Logic::Or, tests.split_inclusive(|test| test.logic == Logic::Or).map(all).collect());
    group(Logic::Xor, tests.split_inclusive(|test| test.logic == Logic::Xor).map(any).collect())
}

/// The query that is true when two are.
pub fn both(a: &[Node<u64>], b: &[Node<u64>]) -> Vec<Node<u64>> {
    group(Logic::And, [a, b].into_iter().filter(|part| !part.is_empty()).map(<[_]>::to_vec).collect())
}

/// Joins parts, none of them empty. One part stands alone, and none make the empty query.
fn group(logic: Logic, parts: Vec<Vec<Node<u64>>>) -> Vec<Node<u64>> {
    let head = (parts.len() > 1).then(|| Node::Group(logic, parts.iter().map(Vec::len).sum()));
    head.into_iter().chain(parts.into_iter().flatten()).collect()
}
