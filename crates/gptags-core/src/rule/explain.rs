//! Why a rule gives the result that it does, in words for a designer.

use super::plan::{Outcome, Planner};
use super::{Reader, Resolved, to_text};
use crate::number::Number;
use crate::registry::View;
use gptags_format::rule::{Node, OWN_SCOPE, Operator, Read, first_parts, parts};

/// The most tags of a family that one line names.
const NAMED: usize = 5;

/// A line for a query and, indented, for each of its parts: the answer, the text, and the values that decided.
pub fn explain_query(reader: Reader<'_>, nodes: &[Node<Resolved>]) -> String {
    explain(reader, |explainer, lines| explainer.condition(nodes, "", 0, lines))
}

/// A line for a formula and, indented, for each of its parts that is not a plain number.
pub fn explain_formula(reader: Reader<'_>, nodes: &[Node<Resolved>]) -> String {
    explain(reader, |explainer, lines| explainer.formula(nodes, 0, lines))
}

/// A line for each statement of an action, up to one that refuses: what it does, or why it does not.
pub fn explain_action(reader: Reader<'_>, nodes: &[Node<Resolved>]) -> String {
    explain(reader, |explainer, lines| {
        let mut planner = Planner::new(reader);
        for statement in parts(nodes) {
            let before = planner.clone();
            let outcome = planner.run(statement);
            Explainer { reader: before.reader(), ..*explainer }.statement(statement, outcome, &planner.reader(), lines);
            if outcome == Outcome::Refused {
                return;
            }
        }
        if nodes.is_empty() {
            lines.push("pass  (the action is empty)".to_owned());
        }
    })
}

pub(super) fn explain_refusal(
    view: View<'_>,
    reader: Reader<'_>,
    is_supplied: &dyn Fn(u64) -> bool,
    statement: &[Node<Resolved>],
) -> String {
    let mut lines = Vec::new();
    Explainer { view, reader, is_supplied }.statement(statement, Outcome::Refused, &reader, &mut lines);
    lines.join("\n")
}

fn explain(reader: Reader<'_>, write: impl Fn(&Explainer<'_>, &mut Vec<String>)) -> String {
    reader.registry().read(|view| {
        let mut lines = Vec::new();
        write(&Explainer { view, reader, is_supplied: &|scope| reader.store(scope).is_some() }, &mut lines);
        lines.join("\n")
    })
}

#[derive(Clone, Copy)]
struct Explainer<'a> {
    view: View<'a>,
    reader: Reader<'a>,
    is_supplied: &'a dyn Fn(u64) -> bool,
}

/// A number as an explanation words it.
pub fn show_number(number: Number) -> String {
    match number {
        Number::Whole(whole) => whole.to_string(),
        Number::Decimal(decimal) if decimal.is_nan() => "no number, as after a division by zero".to_owned(),
        // A value that comes from an `f32` tag would otherwise show digits that nobody wrote.
        Number::Decimal(decimal) if f64::from(decimal as f32) == decimal => format!("{:?}", decimal as f32),
        Number::Decimal(decimal) => format!("{decimal:?}"),
    }
}

fn in_parentheses(facts: Vec<String>) -> String {
    if facts.is_empty() { String::new() } else { format!("  ({})", facts.join(", ")) }
}

impl Explainer<'_> {
    fn text(&self, nodes: &[Node<Resolved>]) -> String {
        to_text(self.view, nodes)
    }

    fn scope_name(&self, scope: u64) -> String {
        self.view.scope_name(scope).map_or_else(|| format!("id({scope})"), str::to_owned)
    }

    fn name(&self, scope: u64, id: u64) -> String {
        let name = self.view.show(id);
        if scope == OWN_SCOPE { name } else { format!("{}:{name}", self.scope_name(scope)) }
    }

    fn value(&self, scope: u64, id: u64, bits: u64) -> String {
        match bits {
            0 => format!("{} is absent", self.name(scope, id)),
            _ => format!("{} = {}", self.name(scope, id), self.view.show_value(id, bits)),
        }
    }

    /// What the collection holds of a tag, as far as a rule reads it.
    fn held(&self, read: Read, tag: &Resolved) -> String {
        let (scope, id) = (tag.reference.scope, tag.reference.id);
        if !(self.is_supplied)(scope) {
            return format!("the scope `{}` is not supplied", self.scope_name(scope));
        }
        if matches!(read, Read::Value | Read::Exact) {
            return self.value(scope, id, self.reader.bits(tag));
        }
        let mut held: Vec<String> = self.reader.members(tag).map(|(id, bits)| self.value(scope, id, bits)).collect();
        held.sort_unstable();
        match held.len() {
            0 => format!("holds nothing of {}", self.name(scope, id)),
            1..=NAMED => held.join(", "),
            len => format!("{} and {} more", held[..NAMED].join(", "), len - NAMED),
        }
    }

    /// What is held of each tag that some nodes read, once each.
    fn facts(&self, nodes: &[Node<Resolved>]) -> Vec<String> {
        let read = nodes.iter().filter_map(|node| match node {
            Node::Tag(read, tag) if *read != Read::Itself => Some(self.held(*read, tag)),
            _ => None,
        });
        let mut seen = std::collections::HashSet::new();
        read.filter(|fact| seen.insert(fact.clone())).collect()
    }

    /// The result of a formula, unless its facts or its text already show it.
    fn result(&self, formula: &[Node<Resolved>]) -> Option<String> {
        let is_worked_out =
            matches!(formula, [Node::Operator(..), ..] | [Node::Tag(Read::Count | Read::Sum | Read::Highest, _)]);
        is_worked_out.then(|| format!("{} = {}", self.text(formula), show_number(self.reader.number(formula))))
    }

    /// `prefix` goes before the text on the first line.
    fn condition(&self, nodes: &[Node<Resolved>], prefix: &str, depth: usize, lines: &mut Vec<String>) {
        let verdict = if self.reader.test(nodes) { "pass" } else { "FAIL" };
        let line = format!("{}{verdict}  {prefix}{}", "  ".repeat(depth), self.text(nodes));
        let question = if let [Node::Operator(Operator::Not, _), inner @ ..] = nodes { inner } else { nodes };
        match question {
            [] => lines.push(line + "(the query is empty)"),
            [Node::Tag(..)] => lines.push(line + &in_parentheses(self.facts(question))),
            [Node::Operator(Operator::Compare(_), _), sides @ ..] => {
                let mut facts = self.facts(sides);
                facts.extend(parts(sides).filter_map(|side| self.result(side)));
                lines.push(line + &in_parentheses(facts));
            }
            _ => {
                lines.push(line);
                parts(&nodes[1..]).for_each(|part| self.condition(part, "", depth + 1, lines));
            }
        }
    }

    fn formula(&self, nodes: &[Node<Resolved>], depth: usize, lines: &mut Vec<String>) {
        let indent = "  ".repeat(depth);
        match (nodes, self.result(nodes)) {
            ([Node::Tag(read, tag)], None) => lines.push(indent + &self.held(*read, tag)),
            ([Node::Tag(..)], Some(result)) => lines.push(indent + &result + &in_parentheses(self.facts(nodes))),
            ([_, inner @ ..], Some(result)) => {
                lines.push(indent + &result);
                parts(inner).for_each(|part| self.formula(part, depth + 1, lines));
            }
            _ if depth == 0 => lines.push(show_number(self.reader.number(nodes))),
            _ => {}
        }
    }

    /// `after` is the collections as the statement leaves them.
    fn statement(&self, statement: &[Node<Resolved>], outcome: Outcome, after: &Reader<'_>, lines: &mut Vec<String>) {
        let (operator, read, tag, rest) = match statement {
            [Node::Operator(Operator::Require, _), condition @ ..] => {
                return self.condition(condition, "require ", 0, lines);
            }
            [Node::Operator(operator, _), Node::Tag(read, tag), rest @ ..] => (*operator, *read, tag, rest),
            _ => return,
        };
        let [value, guard] = if matches!(operator, Operator::Assign(_)) { first_parts(rest) } else { [&[], rest] };
        let text = self.text(statement);
        match outcome {
            Outcome::Refused => lines.push(format!("FAIL  {text}  ({})", self.held(read, tag))),
            Outcome::Skipped => {
                lines.push(format!("skip  {text}"));
                self.condition(guard, "", 1, lines);
            }
            Outcome::Done | Outcome::Undefined => {
                let (was, now) = (self.held(read, tag), Explainer { reader: *after, ..*self }.held(read, tag));
                let verdict = if outcome == Outcome::Done { "done" } else { "skip" };
                lines.push(format!("{verdict}  {text}  (before: {was}; after: {now})"));
                if !matches!(value, [] | [Node::Tag(Read::Itself, _)]) {
                    self.formula(value, 1, lines);
                }
            }
        }
    }
}
