//! The grammar of queries and operations, shared by the macros, the runtime and the tools.
//!
//! ```text
//! operation  = tag ("=" | "+=" | "-=" | "*=" | "/=" | "min=" | "max=") operand ["if" xor]
//! query      = [xor]
//! xor        = or {"xor" or}
//! or         = and {"or" and}
//! and        = unary {"and" unary}
//! unary      = "not" unary | "(" xor ")" | "true" | "false" | "exact" "(" tag ")"
//!            | tag ["is" tag | ("==" | "!=" | "<" | "<=" | ">" | ">=") operand]
//! operand    = number | "true" | "false" | "tag" "(" tag ")" | tag
//! tag        = name | '"' name '"' | "id" "(" digits ")"
//! ```

mod check;
mod lex;
mod operators;
mod parse;
mod print;

pub use check::{Known, Lookup, check_term, resolve, resolve_operation};
pub use operators::{Arithmetic, Comparison, Logic, compare};
pub use parse::{parse, parse_operation};
pub use print::{Spell, Spelling, write_name, write_operation, write_query};

use std::ops::Range;

/// The right side of a comparison or an operation. `T` stands for a tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand<T> {
    /// A whole number from 0 up.
    Unsigned(u64),
    /// A whole number below 0.
    Signed(i64),
    /// A number with a fraction or an exponent.
    Decimal(f64),
    /// The tag itself.
    Tag(T),
    /// The value that the collection holds for the tag.
    ValueOf(T),
}

/// One yes or no question of a collection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term<T> {
    /// `true` or `false`.
    Constant(bool),
    /// It holds the tag or a descendant.
    Has(T),
    /// It holds the tag itself.
    Exact(T),
    /// The tag's value compares so.
    Compare(T, Comparison, Operand<T>),
    /// The first tag's value is the second tag, or under it.
    Is(T, T),
}

/// A step of a query. A query is a flat list of these, each node before its parts, so that it can be a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node<T> {
    /// A question.
    Term(Term<T>),
    /// The opposite of the part that follows, which has this many nodes.
    Not(usize),
    /// Two or more parts that follow, with this many nodes in all.
    Group(Logic, usize),
}

/// The parts of a `not` or a group, given the nodes after its own.
pub fn parts<T>(mut nodes: &[Node<T>]) -> impl Iterator<Item = &[Node<T>]> {
    std::iter::from_fn(move || {
        let len = match nodes.first()? {
            Node::Term(_) => 1,
            Node::Not(inner) | Node::Group(_, inner) => 1 + inner,
        };
        let (part, rest) = nodes.split_at_checked(len)?;
        nodes = rest;
        Some(part)
    })
}

/// A change to a tag's value, under a query.
#[derive(Clone, Debug, PartialEq)]
pub struct Operation<T> {
    /// The tag to change.
    pub tag: T,
    /// How.
    pub arithmetic: Arithmetic,
    /// By what.
    pub operand: Operand<T>,
    /// The query after `if`; empty without one.
    pub guard: Vec<Node<T>>,
}

/// A tag as a text mentions it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention<'a> {
    /// How it is written.
    pub spelling: Spelling<'a>,
    /// Its byte offsets, with any quotes.
    pub span: Range<usize>,
}

/// The line of a rule's text around `span`, and a second line that points at the span.
pub fn excerpt(text: &str, span: Range<usize>) -> String {
    const AROUND: usize = 40;
    let in_line = |character: &char| !matches!(character, '\r' | '\n');
    let shown = |character: char| if character.is_control() { ' ' } else { character };
    let (before, after) = text.split_at_checked(span.start).unwrap_or((text, ""));
    let mut line: Vec<char> = before.chars().rev().take_while(in_line).take(AROUND).map(shown).collect();
    line.reverse();
    let indent = line.len();
    line.extend(after.chars().take_while(in_line).take(2 * AROUND).map(shown));
    let width = text.get(span).map_or(0, |part| part.chars().count()).min(line.len() - indent);
    format!("  {}\n  {}{}", String::from_iter(line), " ".repeat(indent), "^".repeat(width.max(1)))
}

impl<T> Operand<T> {
    /// The same operand with its tag replaced.
    pub fn try_map<U, E>(&self, f: impl FnOnce(&T) -> Result<U, E>) -> Result<Operand<U>, E> {
        Ok(match self {
            Self::Unsigned(number) => Operand::Unsigned(*number),
            Self::Signed(number) => Operand::Signed(*number),
            Self::Decimal(number) => Operand::Decimal(*number),
            Self::Tag(tag) => Operand::Tag(f(tag)?),
            Self::ValueOf(tag) => Operand::ValueOf(f(tag)?),
        })
    }

    /// The tag in it, if any.
    pub fn tag(&self) -> Option<&T> {
        match self {
            Self::Tag(tag) | Self::ValueOf(tag) => Some(tag),
            _ => None,
        }
    }
}

impl<T> Term<T> {
    /// The same term with each tag replaced, from left to right.
    pub fn try_map<U, E>(&self, mut f: impl FnMut(&T) -> Result<U, E>) -> Result<Term<U>, E> {
        Ok(match self {
            Self::Constant(answer) => Term::Constant(*answer),
            Self::Has(tag) => Term::Has(f(tag)?),
            Self::Exact(tag) => Term::Exact(f(tag)?),
            Self::Compare(tag, comparison, operand) => Term::Compare(f(tag)?, *comparison, operand.try_map(f)?),
            Self::Is(tag, family) => Term::Is(f(tag)?, f(family)?),
        })
    }

    /// The tags in it, from left to right.
    pub fn tags(&self) -> impl Iterator<Item = &T> {
        let pair = match self {
            Self::Constant(_) => [None, None],
            Self::Has(tag) | Self::Exact(tag) => [Some(tag), None],
            Self::Compare(tag, _, operand) => [Some(tag), operand.tag()],
            Self::Is(tag, family) => [Some(tag), Some(family)],
        };
        pair.into_iter().flatten()
    }
}

impl<T> Node<T> {
    /// The same node with its term replaced.
    pub fn try_map<U, E>(&self, f: impl FnOnce(&Term<T>) -> Result<Term<U>, E>) -> Result<Node<U>, E> {
        Ok(match self {
            Self::Term(term) => Node::Term(f(term)?),
            Self::Not(len) => Node::Not(*len),
            Self::Group(logic, len) => Node::Group(*logic, *len),
        })
    }
}

/// Every tag in a query, from left to right.
pub fn tags<T>(nodes: &[Node<T>]) -> impl Iterator<Item = &T> {
    nodes.iter().filter_map(|node| if let Node::Term(term) = node { Some(term.tags()) } else { None }).flatten()
}

impl<T> Operation<T> {
    /// Every tag in it, from left to right.
    pub fn tags(&self) -> impl Iterator<Item = &T> {
        std::iter::once(&self.tag).chain(self.operand.tag()).chain(tags(&self.guard))
    }
}
