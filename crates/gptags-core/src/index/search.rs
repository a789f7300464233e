//! A query in terms of columns, and the walk over the rows that it matches.

use super::Index;
use super::bit_count::BitCount;
use super::columns::{BLOCK_ROWS, Block, Column, EMPTY_BLOCK, Key};
use crate::bits::Bits;
use crate::collection::Collection;
use crate::registry::Registry;
use crate::rule::{Reader, Resolved};
use gptags_format::order;
use gptags_format::rule::{Logic, Node, OWN_SCOPE, Operator, Read, parts};

/// A part of a query.
struct Term<'a> {
    kind: Kind<'a>,
    /// All ones if the part is negated, else 0. Each word of its answer is XORed with this.
    flip: u64,
}

enum Kind<'a> {
    Column(Column),
    /// Terms with a test come last, so that they have the fewest rows to look at.
    Group(Logic, Vec<Term<'a>>),
    Test(Test<'a>),
}

/// A part that no column answers, such as a comparison.
struct Test<'a> {
    nodes: &'a [Node<Resolved>],
    /// Those of the tags that it reads. A row that is in none of them answers as an empty collection does.
    columns: Vec<Column>,
    answer_if_empty: bool,
}

impl<'a> Term<'a> {
    fn new(registry: &Registry, nodes: &'a [Node<Resolved>], column: &mut dyn FnMut(Key) -> Column) -> Self {
        let kind = match nodes {
            [Node::Operator(Operator::Not, _), inner @ ..] => {
                let inner = Self::new(registry, inner, column);
                return Self { flip: !inner.flip, ..inner };
            }
            [Node::Operator(Operator::Group(logic), _), inner @ ..] => {
                let mut terms = Vec::from_iter(parts(inner).map(|part| Self::new(registry, part, column)));
                let rank = |term: &Self| (term.has_test(), matches!(term.kind, Kind::Column(_)));
                order::sort_by(&mut terms, &|a, b| rank(a).cmp(&rank(b)));
                Kind::Group(*logic, terms)
            }
            [Node::Tag(read, tag)] if tag.reference.scope == OWN_SCOPE => {
                let id = tag.reference.id;
                Kind::Column(column(if *read == Read::Exact { Key::Exact(id) } else { Key::Family(id) }))
            }
            _ => Kind::Test(Test::new(registry, nodes, column)),
        };
        Self { kind, flip: 0 }
    }

    fn has_test(&self) -> bool {
        match &self.kind {
            Kind::Column(_) => false,
            Kind::Group(_, terms) => terms.iter().any(Self::has_test),
            Kind::Test(_) => true,
        }
    }

    /// Writes its answer for one block. Only the bits of the `wanted` rows need be right.
    fn answer(&self, at: At<'_>, wanted: &Block, answer: &mut Block) {
        match &self.kind {
            Kind::Column(column) => *answer = column[at.block],
            Kind::Group(logic, terms) => {
                terms[0].answer(at, wanted, answer);
                terms[1..].iter().for_each(|term| term.join(*logic, at, wanted, answer));
            }
            Kind::Test(test) => test.answer(at, wanted, answer),
        }
        if self.flip != 0 {
            answer.iter_mut().for_each(|word| *word = !*word);
        }
    }

    /// Joins its answer to that of the terms before it in a group.
    fn join(&self, logic: Logic, at: At<'_>, wanted: &Block, so_far: &mut Block) {
        if let Kind::Column(column) = &self.kind {
            return combine(logic, so_far, &column[at.block], self.flip);
        }
        let (mut open, mut answer) = (*wanted, EMPTY_BLOCK);
        match logic {
            Logic::And => combine(Logic::And, &mut open, so_far, 0),
            Logic::Or => combine(Logic::And, &mut open, so_far, !0),
            Logic::Xor => {}
        }
        self.answer(at, &open, &mut answer);
        combine(logic, so_far, &answer, 0);
    }
}

/// Joins `other`, with each word XORed with `flip`, into `block`.
#[inline]
fn combine(logic: Logic, block: &mut Block, other: &Block, flip: u64) {
    let words = block.iter_mut().zip(other);
    match logic {
        Logic::And => words.for_each(|(word, other)| *word &= other ^ flip),
        Logic::Or => words.for_each(|(word, other)| *word |= other ^ flip),
        Logic::Xor => words.for_each(|(word, other)| *word ^= other ^ flip),
    }
}

impl<'a> Test<'a> {
    fn new(registry: &Registry, nodes: &'a [Node<Resolved>], column: &mut dyn FnMut(Key) -> Column) -> Self {
        let key = |node: &Node<Resolved>| match *node {
            Node::Tag(read, Resolved { reference, .. }) if reference.scope == OWN_SCOPE && read != Read::Itself => {
                Some(if read.is_family() { Key::Family(reference.id) } else { Key::Exact(reference.id) })
            }
            _ => None,
        };
        let columns = nodes.iter().filter_map(key).map(column).collect();
        let answer_if_empty = Reader::new(registry, &Collection::new(), &[]).test(nodes);
        Self { nodes, columns, answer_if_empty }
    }

    fn answer(&self, at: At<'_>, wanted: &Block, answer: &mut Block) {
        let mut to_test = EMPTY_BLOCK;
        self.columns.iter().for_each(|column| combine(Logic::Or, &mut to_test, &column[at.block], 0));
        combine(Logic::And, &mut to_test, wanted, 0);
        *answer = [if self.answer_if_empty { !0 } else { 0 }; 64];
        for (nth, (word, to_test)) in answer.iter_mut().zip(to_test).enumerate() {
            for bit in Bits(to_test) {
                let row = &at.rows[at.block * BLOCK_ROWS + nth * 64 + bit];
                let passes = Reader::new(at.registry, row, &[]).test(self.nodes);
                *word ^= u64::from(passes != self.answer_if_empty) << bit;
            }
        }
    }
}

/// Where a search has got to.
#[derive(Clone, Copy)]
struct At<'a> {
    registry: &'a Registry,
    rows: &'a [Collection],
    block: usize,
}

/// The rows that a query matches, ascending. It works out a block only when it gets there.
pub struct Search<'a> {
    query: Term<'a>,
    present: &'a [Block],
    /// Then it also matches the rows that are not present, and those must be taken out of its answer.
    matches_empty: bool,
    /// Its block is the next one to work out.
    at: At<'a>,
    /// The answer for the block before that.
    answer: Block,
    /// The words of `answer` that have a match and are still to come.
    words: Bits,
    /// The matches of the current word that are still to come, and the row of its lowest bit.
    bits: Bits,
    first_row: usize,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        index: &'a Index,
        registry: &'a Registry,
        nodes: &'a [Node<Resolved>],
        column: &mut dyn FnMut(Key) -> Column,
    ) -> Self {
        Self {
            query: Term::new(registry, nodes, column),
            present: &index.present,
            matches_empty: Reader::new(registry, &Collection::new(), &[]).test(nodes),
            at: At { registry, rows: &index.rows, block: 0 },
            answer: EMPTY_BLOCK,
            words: Bits(0),
            bits: Bits(0),
            first_row: 0,
        }
    }

    /// Works out the next block, if there is one.
    fn answer_next_block(&mut self) -> Option<()> {
        let present = self.present.get(self.at.block)?;
        self.query.answer(self.at, present, &mut self.answer);
        if self.matches_empty {
            combine(Logic::And, &mut self.answer, present, 0);
        }
        self.at.block += 1;
        Some(())
    }

    /// Moves to the next block, and notes which of its words have a match, so that the others cost no branch.
    fn enter_next_block(&mut self) -> Option<()> {
        self.answer_next_block()?;
        self.words = Bits(self.answer.iter().rev().fold(0, |words, &word| words * 2 + u64::from(word != 0)));
        Some(())
    }

    /// Moves to the next word that has a match, if there is one.
    #[inline]
    fn enter_next_word(&mut self) -> Option<()> {
        loop {
            if let Some(nth) = self.words.next() {
                self.bits = Bits(self.answer[nth]);
                self.first_row = (self.at.block - 1) * BLOCK_ROWS + nth * 64;
                return Some(());
            }
            self.enter_next_block()?;
        }
    }

    /// How many rows match. It counts whole words, and must be called before any row is taken.
    pub fn total(mut self) -> usize {
        let mut count = BitCount::default();
        while self.answer_next_block().is_some() {
            count.add(&self.answer);
        }
        count.total()
    }
}

impl Iterator for Search<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.bits.0 == 0 {
            self.enter_next_word()?;
        }
        self.bits.next().map(|bit| self.first_row + bit)
    }

    #[inline]
    fn fold<B, F: FnMut(B, usize) -> B>(mut self, mut result: B, mut visit: F) -> B {
        loop {
            let first_row = self.first_row;
            result = Bits(self.bits.0).fold(result, |result, bit| visit(result, first_row + bit));
            if self.enter_next_word().is_none() {
                return result;
            }
        }
    }
}
