//! Works out what an action would change, without changing anything.

use super::reader::{NOTHING, Pending, set_pending};
use super::{Reader, Resolved, Rule};
use crate::number;
use crate::registry::Registry;
use gptags_format::rule::{Node, OWN_SCOPE, Operator, Read, first_parts, parts};
use smallvec::SmallVec;

/// A plan of up to this many changes allocates nothing.
const INLINE_CHANGES: usize = 8;

/// The net change of one tag in one collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlannedChange {
    /// The first scope that has the collection.
    pub scope: u64,
    /// The tag.
    pub id: u64,
    /// Its bits before.
    pub old: u64,
    /// Its bits after.
    pub new: u64,
}

/// All that an action changes.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Plan {
    /// Sorted by scope and id.
    changes: SmallVec<[PlannedChange; INLINE_CHANGES]>,
    /// Each scope that has the same collection as an earlier one, and that earlier one.
    aliases: SmallVec<[(u64, u64); 8]>,
}

/// Why an action does not happen. It keeps the values that decided, and words them only when asked.
#[derive(Clone, PartialEq)]
pub struct Refusal {
    pub(super) action: Rule,
    /// Which statement refused, from 0.
    pub statement: usize,
    /// Each held tag that a failed requirement reads, under the scope that it names. A scope that is not supplied has an
    /// entry with the id 0. Three are inline, which keeps a `Result` of this small.
    pub(super) seen: SmallVec<[Pending; 3]>,
}

/// What came of one statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Done,
    /// Its `if` is false.
    Skipped,
    /// Its value is NaN, as after a division by zero.
    Undefined,
    /// It is a requirement that is not met, or it writes to a scope that is not supplied.
    Refused,
}

/// An action part of the way through its statements.
#[derive(Clone)]
pub(super) struct Planner<'a> {
    start: Reader<'a>,
    pending: SmallVec<[Pending; INLINE_CHANGES]>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(start: Reader<'a>) -> Self {
        Self { start, pending: SmallVec::new() }
    }

    /// The collections as the statements so far have left them.
    pub(super) fn reader(&self) -> Reader<'_> {
        self.start.with_pending(&self.pending)
    }

    pub(super) fn run(&mut self, statement: &[Node<Resolved>]) -> Outcome {
        let reader = self.reader();
        let (operator, tag, rest) = match statement {
            [Node::Operator(Operator::Require, _), condition @ ..] => {
                return if reader.test(condition) { Outcome::Done } else { Outcome::Refused };
            }
            [Node::Operator(operator, _), Node::Tag(_, tag), rest @ ..] => (*operator, tag, rest),
            _ => return Outcome::Skipped,
        };
        let [value, guard] = if matches!(operator, Operator::Assign(_)) { first_parts(rest) } else { [&[], rest] };
        if !reader.test(guard) {
            return Outcome::Skipped;
        }
        if reader.store(tag.reference.scope).is_none() {
            return Outcome::Refused;
        }
        let (scope, id, old) = (reader.first_scope(tag.reference.scope), tag.reference.id, reader.bits(tag));
        let bits = match operator {
            Operator::Assign(arithmetic) => match reader.number(value) {
                operand if operand.double().is_nan() => return Outcome::Undefined,
                operand => number::calculate(reader.value_type(tag), old, arithmetic, operand),
            },
            Operator::Add => number::one(reader.value_type(tag)),
            _ => {
                self.remove_family(scope, tag);
                return Outcome::Done;
            }
        };
        if bits != old && id != 0 {
            set_pending(&mut self.pending, Pending { scope, id, bits });
        }
        Outcome::Done
    }

    fn remove_family(&mut self, scope: u64, family: &Resolved) {
        let reader = self.reader();
        if reader.has(family) {
            let ids: SmallVec<[u64; INLINE_CHANGES]> = reader.members(family).map(|(id, _)| id).collect();
            ids.into_iter().for_each(|id| set_pending(&mut self.pending, Pending { scope, id, bits: 0 }));
        }
    }

    fn finish(self) -> Plan {
        let start = self.start;
        let changes = self.pending.iter().map(|&Pending { scope, id, bits }| {
            let old = start.store(scope).and_then(|store| store.get(id)).unwrap_or(0);
            PlannedChange { scope, id, old, new: bits }
        });
        let aliases = start.others().iter().map(|&(scope, _)| (scope, start.first_scope(scope)));
        Plan {
            changes: changes.filter(|change| change.old != change.new).collect(),
            aliases: aliases.filter(|(scope, first)| scope != first).collect(),
        }
    }
}

impl Plan {
    /// Runs an action's statements in order, in one state of the registry.
    pub fn new(action: &Rule, reader: Reader<'_>) -> Result<Self, Refusal> {
        reader.registry().read(|_| {
            let mut planner = Planner::new(reader);
            for (nth, statement) in parts(action.nodes()).enumerate() {
                if planner.run(statement) == Outcome::Refused {
                    return Err(Refusal::new(action, nth, statement, &planner.reader()));
                }
            }
            Ok(planner.finish())
        })
    }

    /// Every change.
    pub fn changes(&self) -> &[PlannedChange] {
        &self.changes
    }

    /// The changes to the collection of one scope, by ascending id.
    pub fn changes_in(&self, scope: u64) -> impl Iterator<Item = &PlannedChange> + Clone {
        let scope = self.aliases.iter().find(|(alias, _)| *alias == scope).map_or(scope, |(_, first)| *first);
        self.changes.iter().filter(move |change| change.scope == scope)
    }
}

impl Refusal {
    fn new(action: &Rule, nth: usize, statement: &[Node<Resolved>], reader: &Reader<'_>) -> Self {
        let mut seen = SmallVec::new();
        for node in statement {
            let Node::Tag(read, tag) = node else { continue };
            let scope = tag.reference.scope;
            let mut record = |(id, bits)| set_pending(&mut seen, Pending { scope, id, bits });
            match read {
                _ if reader.store(scope).is_none() => record((0, 0)),
                Read::Value | Read::Exact if reader.has_exact(tag) => record((tag.reference.id, reader.bits(tag))),
                Read::Has | Read::Count | Read::Sum | Read::Highest if reader.has(tag) => {
                    reader.members(tag).for_each(record)
                }
                _ => {}
            }
        }
        Self { action: action.clone(), statement: nth, seen }
    }

    /// The nodes of the statement that refused.
    pub(super) fn nodes(&self) -> &[Node<Resolved>] {
        parts(self.action.nodes()).nth(self.statement).unwrap_or_default()
    }

    /// The condition of the requirement that is not met, if that is the reason.
    pub fn requirement(&self) -> Option<&[Node<Resolved>]> {
        if let [Node::Operator(Operator::Require, _), condition @ ..] = self.nodes() { Some(condition) } else { None }
    }

    /// The scope that is written to but not supplied, if that is the reason.
    pub fn missing_scope(&self) -> Option<u64> {
        let written = gptags_format::rule::tags(self.nodes()).next().filter(|_| self.requirement().is_none());
        written.map(|tag| tag.reference.scope)
    }

    /// Says which statement refused, and on what values.
    pub fn explain(&self, registry: &Registry) -> String {
        let reader = Reader::new(registry, &NOTHING, &[]).with_pending(&self.seen);
        let is_supplied = |scope| scope == OWN_SCOPE || !self.seen.iter().any(|it| it.scope == scope && it.id == 0);
        registry.read(|view| super::explain::explain_refusal(view, reader, &is_supplied, self.nodes()))
    }
}
