//! Why a rule gives the result that it does, in words for a designer.

use super::plan::Copies;
use super::run::{Outcome, Runner};
use super::{Reader, Resolved, Rule, to_text};
use crate::number::Value;
use crate::registry::View;
use gptags_format::order;
use gptags_format::rule::{Node, OWN_SCOPE, Operator, Read, StatementParts, parts};
use std::panic::Location;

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
pub fn explain_action(reader: Reader<'_>, action: &Rule) -> String {
    let (registry, nodes) = (reader.registry(), action.nodes());
    let mut copies = Copies::new(action, reader);
    let mut run = copies.run(registry, action, None);
    let (mut runner, mut lines, mut start) = (Runner::new(&mut run, Location::caller()), Vec::new(), 0);
    for statement in parts(nodes) {
        let StatementParts { operator, subject, operand, guard } = StatementParts::of(statement);
        let text = registry.read(|view| to_text(view, statement));
        let held = |reader| explain(reader, |explainer, lines| lines.extend(explainer.facts(subject)));
        let (was, why_skipped) =
            (held(runner.reader()), explain(runner.reader(), |it, lines| it.condition(guard, "", 1, lines)));
        let steps = match operator {
            Operator::Require => explain_requirement(runner.reader(), operand),
            Operator::Apply => {
                explain(runner.reader(), |it, lines| parts(operand).for_each(|with| it.formula(&with[2..], 1, lines)))
            }
            _ => explain(runner.reader(), |explainer, lines| explainer.formula(operand, 1, lines)),
        };
        match runner.step(&nodes[..start], statement) {
            Err(reason) => {
                lines.push(reason.explain(registry, statement));
                return lines.join("\n");
            }
            Ok(_) if operator == Operator::Require => lines.push(steps),
            Ok(Outcome::Skipped) => lines.extend([format!("skip  {text}"), why_skipped]),
            Ok(outcome) => {
                let verdict = if outcome == Outcome::Done { "done" } else { "skip" };
                let now = explain(runner.reader(), |explainer, lines| lines.extend(explainer.facts(subject)));
                let change = if operator == Operator::Let { now } else { format!("before: {was}; after: {now}") };
                lines.push(format!("{verdict}  {text}  ({change})"));
                lines.extend(Some(steps).filter(|steps| !steps.is_empty()));
            }
        }
        start += statement.len();
    }
    match (parts(nodes).last(), runner.keep()) {
        (None, _) => lines.push("pass  (the action is empty)".to_owned()),
        (Some(last), outcome) => lines.extend(outcome.err().map(|reason| reason.explain(registry, last))),
    }
    lines.join("\n")
}

pub(super) fn explain_requirement(reader: Reader<'_>, condition: &[Node<Resolved>]) -> String {
    explain(reader, |explainer, lines| explainer.condition(condition, "require ", 0, lines))
}

fn explain(reader: Reader<'_>, write: impl Fn(&Explainer<'_>, &mut Vec<String>)) -> String {
    reader.registry().read(|view| {
        let mut lines = Vec::new();
        write(&Explainer { view, reader }, &mut lines);
        lines.join("\n")
    })
}

struct Explainer<'a> {
    view: View<'a>,
    reader: Reader<'a>,
}

fn show_number(number: Value) -> String {
    if number.is_nan() { "no number, as after a division by zero".to_owned() } else { number.to_string() }
}

pub(super) fn scope_name(view: View<'_>, scope: u64) -> String {
    view.scope_name(scope).map_or_else(|| format!("id({scope})"), str::to_owned)
}

pub(super) fn not_supplied(view: View<'_>, scope: u64) -> String {
    format!("the scope `{}` is not supplied", scope_name(view, scope))
}

fn in_parentheses(facts: Vec<String>) -> String {
    if facts.is_empty() { String::new() } else { format!("  ({})", facts.join(", ")) }
}

impl Explainer<'_> {
    fn text(&self, nodes: &[Node<Resolved>]) -> String {
        to_text(self.view, nodes)
    }

    fn name(&self, scope: u64, id: u64) -> String {
        let name = self.view.show(id);
        if scope == OWN_SCOPE { name } else { format!("{}:{name}", scope_name(self.view, scope)) }
    }

    fn value(&self, scope: u64, id: u64, bits: u64) -> String {
        match bits {
            0 => format!("{} is absent", self.name(scope, id)),
            _ => format!("{} = {}", self.name(scope, id), self.view.show_value(id, bits)),
        }
    }

    /// What the collection holds of a tag, as far as a rule reads it.
    fn held(&self, read: Read, tag: &Resolved) -> String {
        let (scope, id) = (tag.reference.scope, self.view.compiled(tag.reference.id));
        let (Some(_), name) = (self.reader.holder(scope), self.name(scope, id)) else {
            return not_supplied(self.view, scope);
        };
        match read {
            Read::Value | Read::Exact => return self.value(scope, id, self.reader.bits(tag)),
            Read::Base => return format!("base({name}) = {}", self.reader.read(read, tag)),
            Read::Stacks | Read::Effect => return format!("stacks({name}) = {}", self.reader.read(Read::Stacks, tag)),
            Read::Remaining | Read::Effects => {
                return format!("remaining({name}) = {}", self.reader.read(Read::Remaining, tag));
            }
            _ => {}
        }
        let mut held = Vec::from_iter(self.reader.members(tag).iter().map(|(id, bits)| self.value(scope, id, bits)));
        order::sort_by(&mut held, &Ord::cmp);
        match held.len() {
            0 => format!("holds nothing of {name}"),
            1..=NAMED => held.join(", "),
            len => format!("{} and {} more", held[..NAMED].join(", "), len - NAMED),
        }
    }

    /// What is held of each tag that some nodes read, once each.
    fn facts(&self, nodes: &[Node<Resolved>]) -> Vec<String> {
        let read = nodes.iter().filter_map(|node| match node {
            Node::Tag(read, tag) if *read != Read::Itself => Some(self.held(*read, tag)),
            Node::Local(_) | Node::Random(_) => {
                let node = std::slice::from_ref(node);
                Some(format!("{} = {}", self.text(node), show_number(self.reader.number(node))))
            }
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
            ([Node::Tag(..) | Node::Local(_) | Node::Random(_)], None) => {
                lines.extend(self.facts(nodes).pop().map(|fact| indent + &fact));
            }
            ([Node::Tag(..)], Some(result)) => lines.push(indent + &result + &in_parentheses(self.facts(nodes))),
            ([_, inner @ ..], Some(result)) => {
                lines.push(indent + &result);
                parts(inner).for_each(|part| self.formula(part, depth + 1, lines));
            }
            _ if depth == 0 => lines.push(show_number(self.reader.number(nodes))),
            _ => {}
        }
    }
}
