//! Answers queries, for one store or for many.

mod candidates;
mod explain;
mod text;

pub use candidates::candidates;
pub use explain::explain;
pub use text::{Names, follow, parse, parse_operation, show, show_operation};

use crate::collection::contains_under;
use crate::number::Number;
use crate::registry::{Lookup, Registry, View};
use crate::store::Store;
use gptags_format::query::{self, Comparison, Logic, Node, Operand, Term, parts};
use gptags_format::value::ValueType;

/// The number that an operand stands for.
#[inline(always)]
pub fn operand_number(store: &Store, operand: Operand<u64>, type_of: impl Fn(u64) -> ValueType) -> Number {
    match operand {
        Operand::Unsigned(whole) | Operand::Tag(whole) => Number::Whole(whole.into()),
        Operand::Signed(whole) => Number::Whole(whole.into()),
        Operand::Decimal(decimal) => Number::Decimal(decimal),
        Operand::ValueOf(id) => Number::read(type_of(id), store.get(id).unwrap_or(0)),
    }
}

#[inline(always)]
fn compare_as(
    store: &Store,
    id: u64,
    comparison: Comparison,
    operand: Operand<u64>,
    ty: impl Fn(u64) -> ValueType,
) -> bool {
    let own_type = ty(id);
    let value = Number::read(own_type, store.get(id).unwrap_or(0));
    let mut other = operand_number(store, operand, ty);
    if own_type == ValueType::F32 && !matches!(operand, Operand::ValueOf(_)) {
        // Else an f32 that was set to 0.1 would not equal 0.1.
        other = Number::Decimal(other.single().into());
    }
    query::compare(value, comparison, other)
}

/// Whether a tag's value compares so, for the code that `query!` writes.
#[inline(always)]
pub fn compare(lookup: &Lookup, store: &Store, id: u64, comparison: Comparison, operand: Operand<u64>) -> bool {
    compare_as(store, id, comparison, operand, |id| lookup.value_type(id))
}

/// The answer to one question.
#[inline]
pub fn answer(view: View<'_>, store: &Store, term: &Term<u64>) -> bool {
    match *term {
        Term::Constant(answer) => answer,
        Term::Has(id) => contains_under(view, store, id),
        Term::Exact(id) => store.holds(id),
        Term::Compare(id, comparison, operand) => compare_as(store, id, comparison, operand, |id| view.value_type(id)),
        Term::Is(id, family) => store.get(id).is_some_and(|value| view.matches(value, family)),
    }
}

/// The answer to a query, as the registry is now.
#[inline(never)]
pub fn matches(registry: &Registry, store: &Store, nodes: &[Node<u64>]) -> bool {
    registry.read(|view| evaluate(view, store, nodes))
}

/// The answer to a query.
pub fn evaluate(view: View<'_>, store: &Store, nodes: &[Node<u64>]) -> bool {
    let part = |part: &[Node<u64>]| match part {
        [Node::Term(term)] => answer(view, store, term),
        _ => evaluate(view, store, part),
    };
    match nodes {
        [] => true,
        [Node::Term(term), ..] => answer(view, store, term),
        [Node::Not(_), inner @ ..] => !part(inner),
        [Node::Group(Logic::And, _), inner @ ..] => parts(inner).all(part),
        [Node::Group(Logic::Or, _), inner @ ..] => parts(inner).any(part),
        [Node::Group(Logic::Xor, _), inner @ ..] => parts(inner).fold(false, |odd, inner| odd ^ part(inner)),
    }
}

/// How many items [`evaluate_block`] takes.
pub const BLOCK: usize = 64;

/// A bit for each item of a block that a query matches. Each tag is looked up once for all of them.
pub fn evaluate_block<T>(view: View<'_>, block: &[T], store: impl Fn(&T) -> &Store + Copy, nodes: &[Node<u64>]) -> u64 {
    let all = u64::MAX.checked_shr((BLOCK - block.len()) as u32).unwrap_or(0);
    let part = |part| evaluate_block(view, block, store, part);
    match nodes {
        [] => all,
        [Node::Term(term), ..] => {
            let (range, flags) = (if let Term::Has(id) = term { view.exact_range(*id) } else { None }, view.flags());
            range
                .and_then(|range| {
                    each(block, move |item| store(item).any_in_quickly(range, flags))
                        .or_else(|| each(block, move |item| store(item).any_in(range, flags)))
                })
                .or_else(|| each(block, |item| Some(answer(view, store(item), term))))
                .unwrap_or(0)
        }
        [Node::Not(_), inner @ ..] => all & !part(inner),
        [Node::Group(logic, _), inner @ ..] => match logic {
            Logic::And => parts(inner).fold(all, |mask, inner| if mask == 0 { 0 } else { mask & part(inner) }),
            Logic::Or => parts(inner).fold(0, |mask, inner| if mask == all { all } else { mask | part(inner) }),
            Logic::Xor => parts(inner).fold(0, |mask, inner| mask ^ part(inner)),
        },
    }
}

/// A bit for each item of a block, unless `test` cannot tell for one. Apart from its caller, and with no call in the
/// quickest test, the loop keeps everything in registers.
#[inline(never)]
fn each<T>(block: &[T], test: impl Fn(&T) -> Option<bool>) -> Option<u64> {
    let step = |mask: u64, item| Some(mask * 2 + u64::from(test(item)?));
    let mut fours = block.chunks_exact(4);
    let reversed = fours.try_fold(0, |mask, four| four.iter().try_fold(mask, step))?;
    let reversed = fours.remainder().iter().try_fold(reversed, step)?;
    Some(reversed.reverse_bits().checked_shr((BLOCK - block.len()) as u32).unwrap_or(0))
}
