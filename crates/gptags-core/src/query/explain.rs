//! Why a query answers as it does, for a designer.

use super::{evaluate, show};
use crate::collection::matching;
use crate::registry::View;
use crate::store::Store;
use gptags_format::query::{Node, Operand, Term, parts};

/// The most tags of a family that one line names.
const NAMED: usize = 5;

/// A line for the query and, indented, for each of its parts: the answer, the text, and the values that decided.
pub fn explain(view: View<'_>, store: &Store, nodes: &[Node<u64>]) -> String {
    let mut lines = Vec::new();
    add_lines(view, store, nodes, 0, &mut lines);
    lines.join("\n")
}

fn add_lines(view: View<'_>, store: &Store, nodes: &[Node<u64>], depth: usize, lines: &mut Vec<String>) {
    let verdict = if evaluate(view, store, nodes) { "pass" } else { "FAIL" };
    let start = format!("{}{verdict}  {}", "  ".repeat(depth), show(view, nodes));
    match nodes {
        [] => lines.push(start + "(the query is empty)"),
        [Node::Term(Term::Constant(_))] => lines.push(start),
        [Node::Term(term)] | [Node::Not(_), Node::Term(term)] if !matches!(term, Term::Constant(_)) => {
            lines.push(format!("{start}  ({})", facts(view, store, term)));
        }
        [_, inner @ ..] => {
            lines.push(start);
            parts(inner).for_each(|part| add_lines(view, store, part, depth + 1, lines));
        }
    }
}

fn facts(view: View<'_>, store: &Store, term: &Term<u64>) -> String {
    let value = |id: u64| match store.get(id) {
        Some(bits) => format!("{} = {}", view.show(id), view.show_value(id, bits)),
        None => format!("{} is absent", view.show(id)),
    };
    match *term {
        Term::Has(id) => {
            let mut held: Vec<String> = matching(view, store, id).iter().map(|entry| value(entry.id)).collect();
            held.sort_unstable();
            match held.len() {
                0 => format!("holds nothing of {}", view.show(id)),
                1..=NAMED => held.join(", "),
                len => format!("{} and {} more", held[..NAMED].join(", "), len - NAMED),
            }
        }
        Term::Compare(id, _, Operand::ValueOf(other)) => format!("{}, {}", value(id), value(other)),
        Term::Exact(id) | Term::Compare(id, ..) | Term::Is(id, _) => value(id),
        Term::Constant(_) => String::new(),
    }
}
