//! Walks the nodes of a condition or a formula. The parser's limit on nesting bounds the recursion.
//!
//! A single tag or number is handled inline by its operator, so only that costs a call. That is not so in a debug
//! build, where it would make each level of the recursion take many kilobytes of stack.

use super::{Reader, Resolved};
use crate::number::Value;
use gptags_format::rule::{Comparison, Function, Logic, Node, OWN_SCOPE, Operator, Read, parts};

/// Splits the first whole part off some nodes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn split_part(nodes: &[Node<Resolved>]) -> (&[Node<Resolved>], &[Node<Resolved>]) {
    let len = if let [Node::Operator(_, inner), ..] = nodes { 1 + inner } else { 1 };
    nodes.split_at_checked(len).unwrap_or_default()
}

impl Reader<'_> {
    /// The answer to a condition. Without nodes it is true.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn test(&self, nodes: &[Node<Resolved>]) -> bool {
        match nodes {
            [Node::Operator(Operator::Group(logic), _), inner @ ..] => self.group(*logic, inner),
            _ => self.condition(nodes),
        }
    }

    #[inline(never)]
    fn group(&self, logic: Logic, mut rest: &[Node<Resolved>]) -> bool {
        let (own, mut passed, mut failed) = (self.own.store, 0_u32, false);
        let has = |tag: &Resolved| own.contains(self.registry, tag.reference.id, tag.slot);
        loop {
            // Asking for one more tag costs less than a mispredicted branch.
            let (answer, after) = match rest {
                [] => break,
                [Node::Tag(Read::Has, tag), after @ ..] if tag.reference.scope == OWN_SCOPE => (has(tag), after),
                [Node::Operator(Operator::Not, _), Node::Tag(Read::Has, tag), after @ ..]
                    if tag.reference.scope == OWN_SCOPE =>
                {
                    (!has(tag), after)
                }
                _ if logic == Logic::And && failed || logic == Logic::Or && passed > 0 => break,
                _ => {
                    let (part, after) = split_part(rest);
                    (self.test(part), after)
                }
            };
            (passed, failed, rest) = (passed + u32::from(answer), failed | !answer, after);
        }
        match logic {
            Logic::And => !failed,
            Logic::Or => passed > 0,
            Logic::Xor => passed % 2 == 1,
        }
    }

    #[inline(never)]
    fn condition(&self, nodes: &[Node<Resolved>]) -> bool {
        match nodes {
            [Node::Tag(Read::Has, tag)] => self.has(tag),
            [Node::Tag(_exact, tag)] => self.has_exact(tag),
            [Node::Operator(Operator::Compare(comparison), _), sides @ ..] => self.comparison(*comparison, sides),
            [Node::Operator(_not, _), inner @ ..] => !self.test(inner),
            _ => matches!(nodes, [] | [Node::Constant(true)]),
        }
    }

    #[inline(never)]
    fn comparison(&self, comparison: Comparison, sides: &[Node<Resolved>]) -> bool {
        match sides {
            [Node::Tag(_, tag), Node::Tag(_, family)] if comparison == Comparison::Is => self.is(tag, family),
            // The commonest comparison by far. With the kinds of both sides known, it shrinks to a few instructions.
            [Node::Tag(Read::Value, tag), Node::Whole(whole)] => {
                Self::compare((self.read(Read::Value, tag), true), comparison, (Value::whole(*whole), false))
            }
            _ => {
                let side = |nodes| (self.number(nodes), matches!(nodes, [Node::Tag(Read::Value, _)]));
                let (left, right) = split_part(sides);
                Self::compare(side(left), comparison, side(right))
            }
        }
    }

    /// The value of a formula. Without nodes it is 0.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn number(&self, nodes: &[Node<Resolved>]) -> Value {
        match nodes {
            [Node::Whole(whole), ..] => Value::whole(*whole),
            [Node::Decimal(decimal), ..] => (*decimal).into(),
            [Node::Tag(read, tag), ..] => self.read(*read, tag),
            [Node::Operator(Operator::Chain, _), inner @ ..] => self.chain(inner),
            _ => self.function(nodes),
        }
    }

    #[inline(never)]
    fn chain(&self, nodes: &[Node<Resolved>]) -> Value {
        let (first, mut rest) = split_part(nodes);
        let mut result = self.number(first);
        while let [Node::Sign(sign), after @ ..] = rest {
            let operand;
            (operand, rest) = split_part(after);
            result = result.step(*sign, self.number(operand));
        }
        result
    }

    #[inline(never)]
    fn function(&self, nodes: &[Node<Resolved>]) -> Value {
        match nodes {
            [Node::Operator(operator, _), inner @ ..] => {
                let (first, rest) = split_part(inner);
                match (operator, self.number(first)) {
                    (Operator::Call(function), first) => call(*function, first, parts(rest).map(|it| self.number(it))),
                    (_negate, first) => -first,
                }
            }
            [Node::Local(name)] => self.locals.iter().rfind(|(other, _)| other == name).map_or(Value::NAN, |it| it.1),
            [Node::Random(nth)] => {
                let draw = self.own.effects.map(|effects| effects.random(*nth) >> 32);
                draw.map_or(Value::NAN, |draw| Value::fraction(draw.into(), 1 << 32))
            }
            _ => Value::ZERO,
        }
    }
}

/// A function of some numbers. `rest` gives those after the first.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn call(function: Function, first: Value, rest: impl IntoIterator<Item = Value>) -> Value {
    let mut rest = rest.into_iter();
    let mut next = || rest.next().unwrap_or(first);
    match function {
        Function::Clamp => first.max(next()).min(next()),
        Function::Pow => first.pow(next()),
        Function::Min => rest.fold(first, Value::min),
        Function::Max => rest.fold(first, Value::max),
        Function::Abs => first.abs(),
        Function::Floor => first.floor(),
        Function::Ceil => first.ceil(),
        Function::Round => first.round(),
        Function::Sqrt => first.sqrt(),
    }
}
