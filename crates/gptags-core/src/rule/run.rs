//! Runs an action on its holders: each statement in turn, and then all of them are kept or all undone.

use super::refusal::{Reason, Refusal};
use super::{Contents, Reader, Resolved, Rule, Statement, Target};
use crate::number::{self, Value};
use crate::registry::Registry;
use gptags_format::rule::{Arithmetic, Local, Node, OWN_SCOPE, Operator, Read, StatementParts, parts};
use smallvec::SmallVec;
use std::panic::Location;

type Nodes = [Node<Resolved>];

/// How an action may use the holder of a scope.
pub enum Access<'a> {
    /// It may only read it.
    Read(Contents<'a>),
    /// It may change it.
    Write(Target<'a>),
    /// It is the holder of the party at this place in the list.
    Same(usize),
}

/// A scope of an action, with its holder.
pub struct Party<'a> {
    pub(super) scope: u64,
    pub(super) access: Access<'a>,
    is_changed: bool,
}

impl Party<'_> {
    /// Where in a list the holder of a scope is.
    #[inline(always)]
    pub(super) fn find(parties: &[Self], scope: u64) -> Option<usize> {
        let at = parties.iter().position(|party| party.scope == scope)?;
        Some(if let Access::Same(first) = parties[at].access { first } else { at })
    }

    #[inline(always)]
    pub(super) fn contents(&self) -> Contents<'_> {
        match &self.access {
            Access::Read(contents) => *contents,
            Access::Write(target) => target.contents(),
            Access::Same(_) => unreachable!("`find` gives the party that has the holder"),
        }
    }
}

/// What came of a statement that did not refuse.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Done,
    /// Its `if` is false.
    Skipped,
    /// Its value is NaN, as after a division by zero.
    Undefined,
}

/// An action and its holders, the first of which is its own.
pub struct Run<'a> {
    pub(super) registry: &'a Registry,
    pub(super) action: &'a Rule,
    pub(super) parties: SmallVec<[Party<'a>; 3]>,
    /// Who is said to have caused it, if not its own holder.
    pub source_id: Option<u64>,
    /// For a reaction, a tag of its own holder with the values of `old` and `new`.
    pub changed: Option<(u64, [Value; 2])>,
}

impl<'a> Run<'a> {
    /// With only its own holder.
    #[inline]
    pub fn new(registry: &'a Registry, action: &'a Rule, own: Access<'a>) -> Self {
        let mut run = Self { registry, action, parties: SmallVec::new(), source_id: None, changed: None };
        run.add(OWN_SCOPE, own);
        run
    }

    /// Supplies a scope.
    #[inline]
    pub fn add(&mut self, scope: u64, access: Access<'a>) {
        self.parties.push(Party { scope, access, is_changed: false });
    }

    /// Supplies a scope with the holder of an earlier one, if that is supplied.
    #[inline]
    pub fn alias(&mut self, scope: u64, earlier: u64) {
        if let Some(first) = Party::find(&self.parties, earlier) {
            self.add(scope, Access::Same(first));
        }
    }

    /// Its holders as they are now.
    #[inline(always)]
    pub(super) fn reader(&self) -> Reader<'_> {
        let mut reader = Reader::of(self.registry, self.parties[0].contents(), &[]);
        reader.parties = &self.parties;
        reader
    }

    /// Refuses a scope that has been given twice, since one of the two holders would be left out.
    #[inline]
    pub(super) fn check_scopes(&self) -> Result<(), Refusal> {
        let is_repeated =
            |&(at, party): &(usize, &Party<'_>)| self.parties[..at].iter().any(|it| it.scope == party.scope);
        let repeated = self.parties.iter().enumerate().find(is_repeated);
        repeated.map_or(Ok(()), |(_, party)| Err(Refusal::new(self.action, 0, Reason::RepeatedScope(party.scope))))
    }

    /// Runs all the statements, or none. `place` is where the game asked for it.
    pub fn finish(&mut self, place: &'static Location<'static>) -> Result<(), Refusal> {
        self.run_statements(place).inspect_err(|refusal| {
            if let Access::Write(Target::Effects(own)) = &mut self.parties[0].access {
                own.refused(refusal, place);
            }
        })
    }

    #[inline(always)]
    fn run_statements(&mut self, place: &'static Location<'static>) -> Result<(), Refusal> {
        self.check_scopes()?;
        let action = self.action;
        let mut runner = Runner::new(self, place);
        let (mut start, mut last) = (0, 0);
        for (nth, statement) in parts(action.nodes()).enumerate() {
            if let Err(reason) = runner.step(&action.nodes()[..start], statement) {
                runner.undo();
                return Err(Refusal::new(action, nth, reason));
            }
            (start, last) = (start + statement.len(), nth);
        }
        runner.keep().map_err(|reason| Refusal::new(action, last, reason))
    }
}

/// An action part of the way through its statements.
pub(super) struct Runner<'r, 'a> {
    run: &'r mut Run<'a>,
    place: &'static Location<'static>,
    locals: SmallVec<[(Local, Value); 4]>,
    /// Each write to a collection: its party, the tag, and the bits that the tag had until then.
    writes: SmallVec<[(usize, u64, u64); 8]>,
}

impl<'r, 'a> Runner<'r, 'a> {
    #[inline]
    pub(super) fn new(run: &'r mut Run<'a>, place: &'static Location<'static>) -> Self {
        let mut locals = SmallVec::new();
        if let Some((_, [old, new])) = run.changed {
            locals.extend([(Local::OLD, old), (Local::NEW, new)]);
        }
        Self { run, place, locals, writes: SmallVec::new() }
    }

    /// The holders as the statements so far have left them.
    #[inline(always)]
    pub(super) fn reader(&self) -> Reader<'_> {
        let mut reader = self.run.reader();
        reader.locals = &self.locals;
        reader
    }

    /// Runs the statement that follows the nodes `before`.
    #[inline]
    pub(super) fn step(&mut self, before: &Nodes, statement: &Nodes) -> Result<Outcome, Reason> {
        let StatementParts { operator, subject, operand, guard } = StatementParts::of(statement);
        let rest = &statement[..statement.len() - guard.len()];
        let mut draws = self.check(guard)?;
        if !self.reader().test(guard) {
            return self.draw(draws).map(|()| Outcome::Skipped);
        }
        draws = draws.max(self.check(rest)?);
        let reader = self.reader();
        let tag = match subject {
            [Node::Tag(_, tag)] => tag,
            [Node::Local(name)] => {
                let local = (*name, reader.number(operand));
                self.locals.push(local);
                return self.draw(draws).map(|()| Outcome::Done);
            }
            _ => {
                let unmet = (!reader.test(operand)).then(|| Reason::unmet(&reader, operand));
                return self.draw(draws).and(unmet.map_or(Ok(Outcome::Done), Err));
            }
        };
        let (id, mut with) = (self.run.registry.compiled(tag.reference.id), SmallVec::<[(u64, u64); 4]>::new());
        let amount = if operator == Operator::Apply { Value::ZERO } else { reader.number(operand) };
        let mut is_defined = !amount.is_nan();
        let statement = match operator {
            Operator::Assign(arithmetic) => {
                let reads_itself = arithmetic == Arithmetic::Set && self.depends_on(tag, before, operand);
                Statement::Assign { tag: id, arithmetic, amount, reads_itself }
            }
            Operator::Add => Statement::Add { tag: id },
            Operator::Remove => Statement::Remove { family: id },
            Operator::Dispel => Statement::Dispel { family: id },
            Operator::Extend => Statement::Extend { family: id, seconds: amount },
            Operator::Drop => {
                let count = amount.to_whole().unwrap_or(0).clamp(0, usize::MAX as i128) as usize;
                Statement::Drop { effect: id, count }
            }
            _ => {
                for pair in parts(operand) {
                    let [_, Node::Tag(_, given), value @ ..] = pair else { continue };
                    let bits = reader.number(value).to_raw(reader.value_type(given));
                    is_defined &= bits.is_some();
                    with.extend(bits.map(|bits| (self.run.registry.compiled(given.reference.id), bits)));
                }
                Statement::Apply { effect: id, source: None, source_id: 0, with: &with }
            }
        };
        self.draw(draws)?;
        if is_defined { self.execute(tag, statement).map(|()| Outcome::Done) } else { Ok(Outcome::Undefined) }
    }

    /// Refuses a scope that is not supplied, and counts the draws.
    #[inline]
    fn check(&self, nodes: &Nodes) -> Result<u32, Reason> {
        nodes.iter().try_fold(0, |draws, node| match node {
            Node::Tag(_, Resolved { reference, .. }) if Party::find(&self.run.parties, reference.scope).is_none() => {
                Err(Reason::MissingScope(reference.scope))
            }
            Node::Random(nth) => Ok(draws.max(nth + 1)),
            _ => Ok(draws),
        })
    }

    #[inline]
    fn draw(&mut self, count: u32) -> Result<(), Reason> {
        match &mut self.run.parties[0] {
            _ if count == 0 => {}
            Party { access: Access::Write(Target::Effects(effects)), .. } => effects.drew(count),
            _ => return Err(Reason::Other("`random()` draws from an `EffectSet`; run the action on one".into())),
        }
        Ok(())
    }

    /// Whether a formula reads the current value of a tag of a holder with effects, directly or through a name.
    fn depends_on(&self, tag: &Resolved, before: &Nodes, formula: &Nodes) -> bool {
        let party = |tag: &Resolved| Party::find(&self.run.parties, tag.reference.scope);
        if self.reader().holder(tag.reference.scope).is_none_or(|holder| holder.effects.is_none()) {
            return false;
        }
        let reads = |formula: &Nodes, locals: &[Local]| {
            formula.iter().any(|node| match node {
                Node::Tag(Read::Value, read) => read.reference.id == tag.reference.id && party(read) == party(tag),
                Node::Local(name) => locals.contains(name),
                _ => false,
            })
        };
        let mut dependent = SmallVec::<[Local; 2]>::new();
        if party(tag) == Some(0) && self.run.changed.is_some_and(|(changed, _)| changed == tag.reference.id) {
            dependent.extend([Local::OLD, Local::NEW]);
        }
        for statement in parts(before).take_while(|_| !self.locals.is_empty()) {
            if let [Node::Operator(Operator::Let, _), Node::Local(name), value @ ..] = statement {
                let depends = reads(value, &dependent);
                dependent.retain(|other| other != name);
                dependent.extend(depends.then_some(*name));
            }
        }
        reads(formula, &dependent)
    }

    fn source_id(&self) -> u64 {
        self.run.source_id.or_else(|| Some(self.reader().own.effects?.id())).unwrap_or(0)
    }

    /// Gives a statement to the holder of its tag.
    #[inline]
    fn execute(&mut self, tag: &Resolved, statement: Statement<'_>) -> Result<(), Reason> {
        let (scope, id, reader) = (tag.reference.scope, tag.reference.id, self.reader());
        let at = Party::find(&self.run.parties, scope).ok_or(Reason::MissingScope(scope))?;
        if let Access::Write(Target::Collection(_)) = self.run.parties[at].access {
            match statement {
                Statement::Assign { arithmetic, amount, .. } => {
                    self.write(at, id, number::calculate(reader.value_type(tag), reader.bits(tag), arithmetic, amount));
                }
                Statement::Add { .. } => self.write(at, id, number::one(reader.value_type(tag))),
                Statement::Remove { .. } if reader.has(tag) => {
                    reader.members(tag).iter().for_each(|(id, _)| self.write(at, id, 0));
                }
                Statement::Apply { .. } => {
                    return Err(Reason::Other("a `TagCollection` cannot have effects; use an `EffectSet`".into()));
                }
                _ => {}
            }
            return Ok(());
        }
        let source_id = self.source_id();
        let (earlier, rest) = self.run.parties.split_at_mut(at);
        let Party { access: Access::Write(Target::Effects(effects)), is_changed, .. } = &mut rest[0] else {
            return Err(Reason::Other("that scope was given only to be read; supply it with `with`".into()));
        };
        if !std::mem::replace(is_changed, true) {
            effects.begin(self.run.action, source_id, self.place);
        }
        let mut statement = statement;
        if let Statement::Apply { effect, with, .. } = statement {
            let source = earlier.first().map(|own| own.contents().store);
            statement = Statement::Apply { effect, source, source_id, with };
        }
        effects.execute(statement).map_err(|why| Reason::Other(why.into()))
    }

    #[inline]
    fn write(&mut self, at: usize, id: u64, bits: u64) {
        let party = &mut self.run.parties[at];
        if let Access::Write(Target::Collection(collection)) = &mut party.access {
            party.is_changed = true;
            self.writes.push((at, id, collection.set_silently(self.run.registry, id, bits)));
        }
    }

    #[cold]
    fn undo(&mut self) {
        for (at, party) in self.run.parties.iter_mut().enumerate().filter(|(_, party)| party.is_changed) {
            match &mut party.access {
                Access::Write(Target::Collection(collection)) => {
                    for &(_, id, bits) in self.writes.iter().rev().filter(|write| write.0 == at) {
                        collection.set_silently(self.run.registry, id, bits);
                    }
                }
                Access::Write(Target::Effects(effects)) => effects.end(false),
                _ => {}
            }
        }
    }

    /// Lets each holder react, and then tell its subscribers.
    #[inline]
    pub(super) fn keep(&mut self) -> Result<(), Reason> {
        let settled = self.run.parties.iter_mut().try_for_each(|party| match party {
            Party { access: Access::Write(Target::Effects(effects)), is_changed: true, .. } => effects.settle(),
            _ => Ok(()),
        });
        if let Err(why) = settled {
            self.undo();
            return Err(Reason::Other(why.into()));
        }
        for (at, party) in self.run.parties.iter_mut().enumerate().filter(|(_, party)| party.is_changed) {
            match &mut party.access {
                Access::Write(Target::Collection(collection)) => {
                    let writes = self.writes.iter().filter(|write| write.0 == at);
                    collection.tell_of(self.run.registry, &mut writes.map(|&(_, id, old)| (id, old)));
                }
                Access::Write(Target::Effects(effects)) => effects.end(true),
                _ => {}
            }
        }
        Ok(())
    }
}
