//! The `and`, `or` and `not` of a query, turned into jumps between its questions.
//!
//! Each question says which one to ask next for either answer. `(A or B) and not C` becomes:
//!
//! ```text
//! ask   if no   if yes
//! A     B       C
//! B     false   C
//! C     true    false
//! ```
//!
//! Running that is one short loop, where walking the nodes would be a call for each of them.

use super::{Reader, Resolved};
use gptags_format::rule::{Logic, Node, Operator, Read, parts};
use std::ops::Range;

const FALSE: u32 = u32::MAX - 1;
const TRUE: u32 = u32::MAX;

pub(super) struct Jumps {
    questions: Vec<Question>,
    first: u32,
}

struct Question {
    /// The tag, if the question is whether it or a descendant is held. That is the commonest one by far.
    family: Option<Resolved>,
    nodes: Range<usize>,
    /// Where to go after no and after yes: the index of a question, [`FALSE`] or [`TRUE`].
    next: [u32; 2],
}

impl Jumps {
    pub(super) fn new(nodes: &[Node<Resolved>]) -> Self {
        let mut jumps = Self { questions: Vec::new(), first: TRUE };
        jumps.first = jumps.add(nodes, 0, [FALSE, TRUE]);
        jumps
    }

    /// Adds the questions of a part that starts at node `start`, and returns the index of the one to ask first.
    fn add(&mut self, part: &[Node<Resolved>], start: usize, [if_no, if_yes]: [u32; 2]) -> u32 {
        match part {
            [Node::Operator(Operator::Not, _), inner @ ..] => self.add(inner, start + 1, [if_yes, if_no]),
            [Node::Operator(Operator::Group(logic @ (Logic::And | Logic::Or)), _), inner @ ..] => {
                // From the last part to the first, so that each knows where the one after it begins.
                let mut following = if *logic == Logic::And { if_yes } else { if_no };
                let mut end = start + part.len();
                for inner in Vec::from_iter(parts(inner)).into_iter().rev() {
                    end -= inner.len();
                    let next = if *logic == Logic::And { [if_no, following] } else { [following, if_yes] };
                    following = self.add(inner, end, next);
                }
                following
            }
            _ => {
                let family = if let [Node::Tag(Read::Has, tag)] = part { Some(*tag) } else { None };
                self.questions.push(Question { family, nodes: start..start + part.len(), next: [if_no, if_yes] });
                self.questions.len() as u32 - 1
            }
        }
    }

    /// The answer to the query that has these nodes.
    #[inline(always)]
    pub(super) fn run(&self, reader: &Reader<'_>, nodes: &[Node<Resolved>]) -> bool {
        let mut at = self.first;
        while let Some(question) = self.questions.get(at as usize) {
            let answer = match &question.family {
                Some(family) => reader.has(family),
                None => match &nodes[question.nodes.clone()] {
                    [Node::Operator(Operator::Compare(comparison), _), sides @ ..] => {
                        reader.comparison(*comparison, sides)
                    }
                    other => reader.test(other),
                },
            };
            at = question.next[usize::from(answer)];
        }
        at == TRUE
    }
}
