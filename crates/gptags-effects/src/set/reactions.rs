//! What a change sets off: reactions and `until`, and once they are done, ranges. Each of those may set off more.

use super::EffectSet;
use super::journal::{Mode, Step, open_journal};
use super::roster::{Applied, Group, GroupId, Role};
use crate::nanos::NEVER;
use crate::{EffectId, Ending};
use gptags::{Tag, TagChange, TagQuery, Value};
use smallvec::SmallVec;

/// In place of a reaction's position: the application's `until` is true.
pub(super) const UNTIL: usize = usize::MAX;

/// A reaction that has yet to run.
#[derive(Clone, Copy)]
pub(super) struct Trigger {
    id: EffectId,
    reaction: usize,
    /// The raw values around the change, for `changed`.
    values: [u64; 2],
}

impl Trigger {
    pub(super) fn new(id: EffectId, reaction: usize) -> Self {
        Self { id, reaction, values: [0; 2] }
    }
}

/// An application that has just come on, and at which step.
type Newcomer = (EffectId, usize);

impl EffectSet {
    /// One change may set off this many actions of effects, and 32 more for each application that is on. Effects may apply
    /// each other [`MAX_DEPTH`](Self::MAX_DEPTH) deep.
    ///
    /// Past either limit, an action or an [`apply`](Self::apply) is refused whole. Any other change is made, but sets off no
    /// action, and subscribers hear [`Failed`](crate::EffectEventKind::Failed).
    pub const MAX_CHAIN: usize = 1_000;
    /// See [`MAX_CHAIN`](Self::MAX_CHAIN).
    pub const MAX_DEPTH: usize = 16;

    /// Counts one more thing that is set off, and says whether it may happen.
    #[inline]
    pub(super) fn spend(&mut self, culprit: Tag) -> bool {
        let journal = self.journal();
        // An effect that is applied opens one change for itself, and one for its action.
        if journal.budget == 0 || journal.depth() > 2 * Self::MAX_DEPTH + 1 {
            journal.runaway.get_or_insert(culprit);
        }
        journal.budget = journal.budget.saturating_sub(1);
        journal.runaway.is_none()
    }

    pub(super) fn check_chain(&mut self) -> Result<(), String> {
        self.journal().runaway.map_or(Ok(()), |tag| {
            let (chain, depth) = (Self::MAX_CHAIN, Self::MAX_DEPTH);
            Err(format!(
                "{tag} is in a chain of more than {chain} actions, or {depth} effects deep; give the chain an end"
            ))
        })
    }

    /// Runs all that the open change sets off, if it is the outermost.
    pub(super) fn settle(&mut self) -> Result<(), String> {
        let mut done = 0;
        while self.journal().depth() == 1 && self.journal().runaway.is_none() {
            self.look();
            let journal = self.journal();
            if let Some(&trigger) = journal.triggers.get(done) {
                done += 1;
                self.react(trigger);
            } else if let Some((_, tag)) = journal.suspects.pop() {
                self.keep_in_range(tag);
                // Its bound may have moved meanwhile, so that it needed no correction.
                let (raw, journal) = (self.state.current.value(tag), self.journal());
                journal.steps.extend(journal.overshot.iter().find(|it| it.0 == tag).map(|_| Step::Current(tag, raw)));
            } else {
                break;
            }
        }
        self.check_chain()
    }

    /// Finds what the steps since the last look have set off.
    fn look(&mut self) {
        let state = &mut *self.state;
        let (roster, journal) = (&state.roster, open_journal(&mut state.journal));
        let from = std::mem::replace(&mut journal.looked, journal.steps.len());
        let is_look = |step: &Step| matches!(step, Step::Look(..));
        let has_ranges = (!state.catalog.ranges.is_empty() || state.debts.is_some()) && journal.mode != Mode::Verbatim;
        if from == journal.looked || !(has_ranges || roster.has_watcher() || journal.steps[from..].iter().any(is_look))
        {
            return;
        }
        let mut changes = journal.take_changes(from, &state.current);
        let mut groups = SmallVec::<[(GroupId, Option<Newcomer>); 8]>::new();
        for &TagChange { tag, .. } in &changes {
            let watchers = roster.concerned(Role::Watcher, tag).filter(|&id| roster[id].effect.0.watches.has(tag));
            groups.extend(watchers.map(|id| (id, None)));
        }
        for &TagChange { tag, .. } in changes.iter().filter(|_| has_ranges) {
            journal.suspects.extend(state.catalog.ranges_near(tag).map(|at| (at + 1, state.catalog.ranges[at].0.tag)));
            journal.suspects.extend(state.debts.iter().filter(|debts| debts.contains_exact(tag)).map(|_| (0, tag)));
        }
        journal.suspects.sort_unstable_by(|a, b| b.cmp(a));
        journal.suspects.dedup();
        for (at, step) in journal.steps.iter().enumerate().skip(from) {
            if let Step::Look(id, newcomer) = *step {
                groups.push((id, newcomer.map(|id| (id, at))));
            }
        }
        groups.sort_unstable();

        let earlier = journal.triggers.len();
        if has_ranges && !(groups.is_empty() && journal.overshot.is_empty()) {
            changes.iter_mut().for_each(|change| self.hear_in_range(change));
        }
        for same in groups.chunk_by(|a, b| a.0 == b.0) {
            self.look_at(same[0].0, &SmallVec::<[_; 2]>::from_iter(same.iter().filter_map(|it| it.1)), &changes);
        }
        let journal = self.journal();
        journal.triggers[earlier..].sort_unstable_by_key(|trigger| (trigger.id, trigger.reaction));
        journal.changes = changes;
    }

    /// `changed` hears of a value as its range will leave it. Otherwise healing at full health would be a gain, and then a loss.
    fn hear_in_range(&mut self, TagChange { tag, old, new }: &mut TagChange) {
        let in_range = self.correction(*tag).and_then(|base| self.terms(*tag).total(base).to_raw(tag.value_type()));
        let overshot = &mut self.journal().overshot;
        if let Some(at) = overshot.iter().position(|(other, _)| other == tag) {
            *old = overshot.swap_remove(at).1;
        }
        *new = in_range.unwrap_or(*new);
        overshot.extend(in_range.map(|heard| (*tag, heard)));
    }

    /// The answer of an `until` or a `when`.
    pub(super) fn holds(&self, group: &Group, query: &TagQuery) -> bool {
        let rests = || self.missing(&group.effect, || query.uses()).is_some();
        !query.is_empty() && !rests() && query.matches_in(&self.scopes(group.source_tags()))
    }

    /// To a new member of the group, a `when` that is true has just become so, and a value has changed only since it came.
    fn look_at(&mut self, id: GroupId, newcomers: &[Newcomer], changes: &[TagChange]) {
        let group = &self.state.roster[id];
        let (effect, holds) = (&group.effect, |query| self.holds(group, query));
        let (mut answers, mut for_all) = (0, SmallVec::<[(usize, Option<TagChange>); 4]>::new());
        for (nth, reaction) in effect.0.fields.reactions.iter().enumerate().filter(|_| !group.is_suspended) {
            answers |= u32::from(holds(&reaction.when)) << nth;
            for_all.extend((answers & !group.answers & 1 << nth != 0).then_some((nth, None)));
            let change = changes.binary_search_by_key(&reaction.changed, |change| change.tag).map(|at| changes[at]);
            for_all.extend(change.ok().filter(|it| it.old != it.new).map(|it| (nth, Some(it))));
        }
        for_all.extend(holds(&effect.0.fields.until).then_some((UNTIL, None)));
        let has_changing_period = effect.0.period.is_none();

        let (roster, journal) = (&mut self.state.roster, open_journal(&mut self.state.journal));
        let before = std::mem::replace(&mut roster[id].answers, answers);
        journal.steps.extend((before != answers).then_some(Step::Answers(id, before)));
        let (is_play, is_load, steps) = (journal.mode == Mode::Play, journal.mode == Mode::Load, &journal.steps);
        for (reaction, change) in for_all.into_iter().filter(|it| is_play || it.0 == UNTIL && !is_load) {
            journal.triggers.extend(roster.members(id).filter_map(|&Applied { id, .. }| {
                let Some(TagChange { tag, old, new }) = change else { return Some(Trigger::new(id, reaction)) };
                let old = match newcomers.binary_search_by_key(&id, |it| it.0) {
                    Ok(at) => steps[newcomers[at].1..].iter().find_map(|step| step.replaced_current(tag))?,
                    Err(_) => old,
                };
                (old != 0 && old != new).then_some(Trigger { id, reaction, values: [old, new] })
            }));
        }
        let still_true = if is_play { answers & before } else { 0 };
        for reaction in (0..32).take_while(|_| still_true != 0).filter(|nth| still_true & 1 << nth != 0) {
            journal.triggers.extend(newcomers.iter().map(|&(id, _)| Trigger::new(id, reaction)));
        }
        if has_changing_period {
            self.resume_periods(id);
        }
    }

    /// A period whose formula gave no number, as `1 / Stat.Speed` does at a standstill, begins once it gives one.
    fn resume_periods(&mut self, id: GroupId) {
        let now = self.now();
        let waiting = self.state.roster.members(id).filter(|applied| applied.until_period(now) == NEVER);
        for applied in SmallVec::<[_; 2]>::from_iter(waiting.copied()) {
            let period = self.next_period(id);
            self.put(applied.with_period(now, period));
        }
    }

    fn react(&mut self, Trigger { id, reaction, values }: Trigger) {
        let Some(applied) = self.state.roster.get(id) else { return };
        if reaction == UNTIL {
            self.take_off(&[applied], Ending::Until);
        } else if !applied.is_suspended {
            let group = self.state.roster[applied.group].clone();
            let reaction = &group.effect.0.fields.reactions[reaction];
            let values = values.map(|raw| Value::from_raw(reaction.changed.value_type(), raw));
            self.act_if_possible(&group, &applied, &reaction.r#do.0, Some((reaction.changed, values)));
        }
    }
}
