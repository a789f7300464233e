//! Writes queries and operations as text that parses back the same.

use super::check::{check_assignment, check_term};
use super::lex::{KEYWORDS, is_number};
use super::operators::{ASSIGNMENTS, COMPARISONS, keyword};
use super::{Node, Operand, Operation, Term, parts};
use crate::value::ValueType;
use std::fmt::{self, Write};

/// The two ways to write a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling<'a> {
    /// By name.
    Name(&'a str),
    /// As `id(123)`.
    Id(u64),
}

/// The name and the type of an id, if it has a name.
pub type Spell<'a> = dyn Fn(u64) -> Option<(&'a str, ValueType)> + 'a;

/// Writes a name, in quotes if it would read as a keyword or a number.
pub fn write_name(out: &mut dyn Write, name: &str) -> fmt::Result {
    if KEYWORDS.contains(&name) || is_number(name) { write!(out, "\"{name}\"") } else { out.write_str(name) }
}

/// Writes a query, or any one part of it.
pub fn write_query(out: &mut dyn Write, nodes: &[Node<u64>], spell: &Spell<'_>) -> fmt::Result {
    Printer { out, spell }.nodes(nodes)
}

/// Writes an operation.
pub fn write_operation(out: &mut dyn Write, operation: &Operation<u64>, spell: &Spell<'_>) -> fmt::Result {
    let Operation { tag, arithmetic, operand, guard } = operation;
    let type_of = |&id: &u64| spell(id).map(|(_, ty)| ty);
    let mut printer = Printer { out, spell };
    printer.tag(*tag, check_assignment(type_of(tag), *arithmetic, operand, type_of).is_ok())?;
    write!(printer.out, " {} ", ASSIGNMENTS[*arithmetic as usize].1)?;
    printer.operand(type_of(tag), operand)?;
    if !guard.is_empty() {
        printer.out.write_str(" if ")?;
    }
    printer.nodes(guard)
}

struct Printer<'a, 'b> {
    out: &'a mut dyn Write,
    spell: &'a Spell<'b>,
}

impl Printer<'_, '_> {
    fn nodes(&mut self, nodes: &[Node<u64>]) -> fmt::Result {
        match nodes {
            [] => Ok(()),
            [Node::Term(term), ..] => self.term(term),
            [Node::Not(_), inner @ ..] => {
                self.out.write_str("not ")?;
                self.part(inner, matches!(inner, [Node::Group(..), ..]))
            }
            [Node::Group(logic, _), inner @ ..] => parts(inner).enumerate().try_for_each(|(nth, part)| {
                if nth > 0 {
                    write!(self.out, " {} ", keyword(*logic))?;
                }
                self.part(part, matches!(part, [Node::Group(other, _), ..] if *other as u8 >= *logic as u8))
            }),
        }
    }

    fn part(&mut self, nodes: &[Node<u64>], parenthesised: bool) -> fmt::Result {
        let [open, close] = if parenthesised { ["(", ")"] } else { [""; 2] };
        self.out.write_str(open)?;
        self.nodes(nodes)?;
        self.out.write_str(close)
    }

    fn term(&mut self, term: &Term<u64>) -> fmt::Result {
        let spell = self.spell;
        let type_of = |&id: &u64| spell(id).map(|(_, ty)| ty);
        let well_typed = check_term(term, type_of).is_ok();
        match term {
            Term::Constant(answer) => write!(self.out, "{answer}"),
            Term::Has(tag) => self.tag(*tag, true),
            Term::Exact(tag) => self.call("exact", *tag),
            Term::Compare(tag, comparison, operand) => {
                self.tag(*tag, well_typed)?;
                let symbol = COMPARISONS.iter().find(|(other, _)| other == comparison).map_or("", |(_, symbol)| symbol);
                write!(self.out, " {symbol} ")?;
                self.operand(type_of(tag), operand)
            }
            Term::Is(tag, family) => {
                self.tag(*tag, well_typed)?;
                self.out.write_str(" is ")?;
                self.tag(*family, true)
            }
        }
    }

    fn operand(&mut self, subject: Option<ValueType>, operand: &Operand<u64>) -> fmt::Result {
        match *operand {
            Operand::Unsigned(number @ 0..=1) if subject == Some(ValueType::Bool) => {
                write!(self.out, "{}", number == 1)
            }
            Operand::Unsigned(number) => write!(self.out, "{number}"),
            Operand::Signed(number) => write!(self.out, "{number}"),
            Operand::Decimal(f64::INFINITY) => self.out.write_str("1e999"),
            Operand::Decimal(f64::NEG_INFINITY) => self.out.write_str("-1e999"),
            Operand::Decimal(number) => write!(self.out, "{number:?}"),
            Operand::Tag(tag) => self.call("tag", tag),
            Operand::ValueOf(tag) => self.tag(tag, true),
        }
    }

    fn call(&mut self, function: &str, tag: u64) -> fmt::Result {
        write!(self.out, "{function}(")?;
        self.tag(tag, true)?;
        self.out.write_char(')')
    }

    /// Writes the id where the name is unknown, or would be refused for its type.
    fn tag(&mut self, id: u64, by_name: bool) -> fmt::Result {
        match (self.spell)(id).filter(|_| by_name) {
            Some((name, _)) => write_name(self.out, name),
            None => write!(self.out, "id({id})"),
        }
    }
}
