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
//!
//! A small collection answers a simple question more quickly than a processor recovers from a jump that it guessed wrong.
//! So a query of only a few such questions also gets a *truth table*: all are asked, and their answers pick one of its bits.

use super::steps::Threshold;
use super::{Reader, Resolved};
use gptags_format::rule::{Logic, Node, OWN_SCOPE, Operator, Read, parts};
use std::ops::Range;

const FALSE: u32 = u32::MAX - 1;
const TRUE: u32 = u32::MAX;

/// The truth table of this many questions fills a `u64`.
const MOST_QUESTIONS_IN_A_TABLE: usize = 6;

pub(super) struct Jumps {
    questions: Vec<Question>,
    first: u32,
    /// The first question's answer is the highest bit of the index.
    truth_table: Option<u64>,
}

#[repr(u8)]
enum Ask {
    /// Whether a tag or a descendant is held.
    Family(Resolved),
    Threshold(Threshold),
    /// Anything else, for which the nodes are walked.
    Nodes,
}

struct Question {
    ask: Ask,
    nodes: Range<usize>,
    /// Where to go after no and after yes: the index of a question, [`FALSE`] or [`TRUE`].
    next: [u32; 2],
}

impl Jumps {
    pub(super) fn new(nodes: &[Node<Resolved>]) -> Self {
        let mut jumps = Self { questions: Vec::new(), first: TRUE, truth_table: None };
        jumps.first = jumps.add(nodes, 0, [FALSE, TRUE]);
        jumps.truth_table = jumps.make_truth_table();
        jumps
    }

    fn make_truth_table(&self) -> Option<u64> {
        let is_simple = |question: &Question| match &question.ask {
            Ask::Family(tag) => tag.reference.scope == OWN_SCOPE && tag.slot.is_some(),
            Ask::Threshold(threshold) => threshold.is_of_one_tag(),
            Ask::Nodes => false,
        };
        let count = self.questions.len();
        let result = |answers: u64| self.follow(|at, _| answers >> (count - 1 - at) & 1 != 0);
        (count <= MOST_QUESTIONS_IN_A_TABLE && self.questions.iter().all(is_simple))
            .then(|| (0..1 << count).fold(0, |table, answers| table | u64::from(result(answers)) << answers))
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
                let ask = match part {
                    [Node::Tag(Read::Has, tag)] => Ask::Family(*tag),
                    _ => Threshold::new(part).map_or(Ask::Nodes, Ask::Threshold),
                };
                self.questions.push(Question { ask, nodes: start..start + part.len(), next: [if_no, if_yes] });
                self.questions.len() as u32 - 1
            }
        }
    }

    /// The answer by the truth table. `None` if there is none, or if a question turns out not to be quick.
    ///
    /// The caller must know that no type has changed since the build.
    #[inline(always)]
    pub(super) fn look_up(&self, reader: &Reader<'_>) -> Option<bool> {
        let (table, store, flags) = (self.truth_table?, reader.own_without_pending()?, reader.registry().flags());
        let mut answers = 0;
        for question in &self.questions {
            let answer = match &question.ask {
                Ask::Family(tag) => store.any_in_quickly(tag.slot?.range(), flags)?,
                Ask::Threshold(threshold) => threshold.test(reader)?,
                Ask::Nodes => return None,
            };
            answers = answers * 2 + u32::from(answer);
        }
        Some(table >> answers & 1 != 0)
    }

    /// The answer to the query that has these nodes.
    #[inline(always)]
    pub(super) fn run(&self, reader: &Reader<'_>, nodes: &[Node<Resolved>]) -> bool {
        let has_baked_types = reader.registry().has_baked_types();
        self.follow(
            #[inline(always)]
            |_, question| {
                let answer = match &question.ask {
                    Ask::Family(family) => Some(reader.has(family)),
                    Ask::Threshold(threshold) if has_baked_types => threshold.test(reader),
                    _ => None,
                };
                answer.unwrap_or_else(|| reader.test(&nodes[question.nodes.clone()]))
            },
        )
    }

    /// Follows the jumps to their end. `answer` gets each question on the way, with its index.
    #[inline(always)]
    fn follow(&self, answer: impl Fn(usize, &Question) -> bool) -> bool {
        let mut at = self.first;
        while let Some(question) = self.questions.get(at as usize) {
            at = question.next[usize::from(answer(at as usize, question))];
        }
        at == TRUE
    }
}
