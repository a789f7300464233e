//! Walks the nodes of a condition or a formula. The parser's limit on nesting bounds the recursion.

use super::{Reader, Resolved, arithmetic};
use crate::number::Number;
use gptags_format::rule::{Comparison, Logic, Node, Operator, Read, parts};

/// Splits the first whole part off some nodes.
#[inline(always)]
fn split_part(nodes: &[Node<Resolved>]) -> (&[Node<Resolved>], &[Node<Resolved>]) {
    let len = if let [Node::Operator(_, inner), ..] = nodes { 1 + inner } else { 1 };
    nodes.split_at_checked(len).unwrap_or_default()
}

impl Reader<'_> {
    /// The answer to a condition. Without nodes it is true.
    pub fn test(&self, nodes: &[Node<Resolved>]) -> bool {
        let [Node::Operator(operator, _), inner @ ..] = nodes else {
            return match nodes {
                [Node::Tag(Read::Exact, tag)] => self.has_exact(tag),
                [Node::Tag(_, tag)] => self.has(tag),
                _ => nodes != [Node::Constant(false)],
            };
        };
        match operator {
            Operator::Compare(comparison) => self.comparison(*comparison, inner),
            Operator::Group(Logic::And) => parts(inner).all(|part| self.test(part)),
            Operator::Group(Logic::Or) => parts(inner).any(|part| self.test(part)),
            Operator::Group(Logic::Xor) => parts(inner).fold(false, |odd, part| odd ^ self.test(part)),
            Operator::Not => !self.test(inner),
            _ => false,
        }
    }

    /// The answer to a comparison, given the nodes of its two sides.
    #[inline(always)]
    fn comparison(&self, comparison: Comparison, sides: &[Node<Resolved>]) -> bool {
        if let (Comparison::Is, [Node::Tag(_, tag), Node::Tag(_, family)]) = (comparison, sides) {
            return self.is(tag, family);
        }
        let (left, right) = split_part(sides);
        self.compare(self.side(left), comparison, self.side(right))
    }

    #[inline(always)]
    fn side<'n>(&self, nodes: &'n [Node<Resolved>]) -> (Number, Option<&'n Resolved>) {
        match nodes {
            [Node::Tag(Read::Value, tag)] => (self.read(Read::Value, tag), Some(tag)),
            _ => (self.number(nodes), None),
        }
    }

    /// The value of a formula. Without nodes it is 0.
    ///
    /// Single nodes are handled inline, so only an operator costs a call.
    #[inline(always)]
    pub fn number(&self, nodes: &[Node<Resolved>]) -> Number {
        match nodes {
            [Node::Whole(whole), ..] => Number::Whole(*whole),
            [Node::Decimal(decimal), ..] => Number::Decimal(*decimal),
            [Node::Tag(read, tag), ..] => self.read(*read, tag),
            [Node::Operator(Operator::Chain, _), inner @ ..] => self.chain(inner),
            [Node::Operator(operator, _), inner @ ..] => self.function(*operator, inner),
            _ => Number::Whole(0),
        }
    }

    #[inline(never)]
    fn chain(&self, nodes: &[Node<Resolved>]) -> Number {
        let (first, mut rest) = split_part(nodes);
        let mut result = self.number(first);
        while let [Node::Sign(sign), after @ ..] = rest {
            let operand;
            (operand, rest) = split_part(after);
            result = arithmetic::step(result, *sign, self.number(operand));
        }
        result
    }

    #[inline(never)]
    fn function(&self, operator: Operator, arguments: &[Node<Resolved>]) -> Number {
        let mut arguments = parts(arguments).map(|part| self.number(part));
        let first = arguments.next().unwrap_or(Number::Whole(0));
        match operator {
            Operator::Call(function) => arithmetic::call(function, first, arguments),
            _ => arithmetic::negate(first),
        }
    }
}
