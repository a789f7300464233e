//! A change in progress. Every write to a set is noted, so that it can be undone, logged and reacted to.
//!
//! A change *opens*, makes its writes, *settles* and *closes*. The actions of effects open and close inside it, and only the
//! outermost settles and tells of it.

use super::EffectSet;
use super::reactions::Trigger;
use super::roster::{Applied, GroupId};
use super::values::Node;
use crate::order::Order;
use crate::{Cause, EffectEvent, EffectEventKind, EffectId, LogEntry, News};
use gptags::holder::replace;
use gptags::{Tag, TagChange, TagCollection};
use std::cell::RefCell;

/// One write, with what it replaced.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Base(Tag, u64),
    Debt(Tag, u64),
    /// Also noted where the value stays, but something else that a rule may read of the tag does not.
    Current(Tag, u64),
    Applied(EffectId, Option<Applied>),
    Suspension(GroupId, bool),
    Answers(GroupId, u32),
    /// No write: the group's `until` and reactions need a look. It may have a new member.
    Look(GroupId, Option<EffectId>),
}

impl Step {
    pub fn replaced_current(&self, tag: Tag) -> Option<u64> {
        if let Self::Current(written, old) = *self { (written == tag).then_some(old) } else { None }
    }
}

/// Which of the effects' actions run.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    Play,
    /// Nothing is set off, and no `until` ends its effect yet.
    Load,
    NoActions,
    /// Nor do ranges apply: the values have come about elsewhere.
    Verbatim,
}

/// Where an open change began.
struct Mark {
    steps: usize,
    news: usize,
    next_id: u64,
}

/// What a change needs only while it lasts. Sets borrow one from their thread, so they stay small and allocate nothing.
#[derive(Default)]
pub(super) struct Journal {
    pub steps: Vec<Step>,
    marks: Vec<Mark>,
    pub news: Vec<News>,
    pub cause: Option<Cause>,
    /// The source of the effect whose action is running, for the effects that it applies.
    pub source_tags: Option<TagCollection>,
    pub mode: Mode,
    /// How many more actions and corrections may be set off.
    pub budget: usize,
    /// The effect or the range that went past a limit.
    pub runaway: Option<Tag>,
    /// How many of the steps the reactions have looked at.
    pub looked: usize,
    pub emptied: Vec<GroupId>,
    pub outdated: Vec<Node>,
    #[allow(clippy::vec_box, reason = "an order is taken out and put back for each change")]
    pub orders: Vec<Box<Order<Node>>>,
    pub changes: Vec<TagChange>,
    pub triggers: Vec<Trigger>,
    /// Tags that may be out of range, each after its place in the order of ranges.
    pub suspects: Vec<(usize, Tag)>,
    /// Tags that are out of range, each with the value that reactions last heard of.
    pub overshot: Vec<(Tag, u64)>,
}

thread_local! {
    #[allow(clippy::vec_box, reason = "a journal moves in and out of sets")]
    static SPARE: RefCell<Vec<Box<Journal>>> = const { RefCell::new(Vec::new()) };
}

impl Journal {
    /// How many changes are open.
    pub fn depth(&self) -> usize {
        self.marks.len()
    }

    /// Each tag that was noted from a step on, once and by id, even if its value is the same. Put it back in `changes`.
    pub fn take_changes(&mut self, from: usize, current: &TagCollection) -> Vec<TagChange> {
        let mut changes = std::mem::take(&mut self.changes);
        changes.clear();
        // Until the sort is done, `new` holds the order.
        changes.extend(self.steps[from..].iter().zip(0..).filter_map(|(step, new)| match *step {
            Step::Current(tag, old) => Some(TagChange { tag, old, new }),
            _ => None,
        }));
        changes.sort_unstable_by_key(|change| (change.tag, change.new));
        changes.dedup_by_key(|change| change.tag);
        changes.iter_mut().for_each(|change| change.new = current.value(change.tag));
        changes
    }
}

/// The journal of the change that is open.
#[inline]
pub(super) fn open_journal(journal: &mut Option<Box<Journal>>) -> &mut Journal {
    journal.as_mut().expect("a set is written only while a change is open")
}

impl EffectSet {
    #[inline]
    pub(super) fn journal(&mut self) -> &mut Journal {
        open_journal(&mut self.state.journal)
    }

    /// The cause counts only if no change is open yet.
    pub(super) fn open(&mut self, cause: impl FnOnce() -> Cause) {
        if self.state.journal.is_none() {
            let mut journal = SPARE.try_with(|spare| spare.borrow_mut().pop()).ok().flatten().unwrap_or_default();
            journal.cause = self.wants_log().then(cause);
            self.state.journal = Some(journal);
            self.restart(Mode::Play);
        }
        let next_id = self.state.next_id;
        let journal = self.journal();
        journal.marks.push(Mark { steps: journal.steps.len(), news: journal.news.len(), next_id });
    }

    fn restart(&mut self, mode: Mode) {
        let budget = Self::MAX_CHAIN + 32 * self.state.roster.applied.len() + self.state.base.len();
        let journal = self.journal();
        (journal.mode, journal.budget, journal.runaway, journal.looked) = (mode, budget, None, 0);
        journal.triggers.clear();
        journal.suspects.clear();
        journal.overshot.clear();
    }

    /// Keeps or undoes all since the last `open`.
    pub(super) fn close(&mut self, keep: bool) {
        if !keep {
            self.undo();
        }
        self.journal().marks.pop();
        let Some(mut journal) = self.state.journal.take_if(|journal| journal.marks.is_empty()) else { return };
        self.state.revision += u64::from(!journal.steps.is_empty());
        journal.steps.clear();
        journal.emptied.drain(..).for_each(|group| self.state.roster.vacate(group));
        self.set_clock(self.now());
        if let Some(listeners) = &mut self.state.listeners {
            journal.news.drain(..).for_each(|news| listeners.tell(news));
        }
        _ = SPARE.try_with(|spare| spare.borrow_mut().push(journal));
    }

    #[cold]
    fn undo(&mut self) {
        let (now, state) = (self.now(), &mut *self.state);
        let journal = open_journal(&mut state.journal);
        let Some(mark) = journal.marks.last() else { return };
        journal.news.truncate(mark.news);
        state.next_id = mark.next_id;
        for step in journal.steps.drain(mark.steps..).rev() {
            match step {
                Step::Base(tag, raw) => state.base.set_raw(tag, raw),
                Step::Debt(tag, raw) => state.debts.get_or_insert_default().set_raw(tag, raw),
                Step::Current(tag, raw) => state.current.set_raw(tag, raw),
                Step::Applied(id, old) => journal.emptied.extend(state.roster.set(now, id, old).map(|it| it.group)),
                Step::Suspension(group, was) => state.roster[group].is_suspended = was,
                Step::Answers(group, answers) => state.roster[group].answers = answers,
                Step::Look(..) => {}
            }
        }
    }

    /// Makes a change that cannot be refused. If what it sets off has no end, it is made again without any action.
    pub(super) fn force(&mut self, cause: Cause, change: impl Fn(&mut Self)) {
        self.open(|| cause);
        change(self);
        if let Err(why) = self.settle() {
            let effect = self.journal().runaway.unwrap_or_default();
            self.undo();
            self.restart(Mode::NoActions);
            change(self);
            // Only ranges that push each other for ever can fail now, and then nothing would satisfy them.
            _ = self.settle();
            self.tell(|| EffectEvent::new(effect, 0, None, EffectEventKind::Failed(why)));
        }
        self.close(true);
    }

    /// Does something under another cause, unless all of this change is a load or its like.
    #[inline]
    pub(super) fn because<R>(&mut self, cause: impl FnOnce() -> Cause, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.journal().cause.as_mut().filter(|it| it.is_play()).map(|it| std::mem::replace(it, cause()));
        let result = work(self);
        if outer.is_some() {
            self.journal().cause = outer;
        }
        result
    }

    /// Logs how the current values have changed from a step on.
    #[inline]
    pub(super) fn log_from(&mut self, step: usize) {
        let journal = open_journal(&mut self.state.journal);
        if let Some(cause) = journal.cause.clone() {
            journal.changes = journal.take_changes(step, &self.state.current);
            let changes = journal.changes.iter().filter(|change| change.old != change.new);
            journal.news.extend(changes.map(|&change| News::Log(LogEntry::new(change, cause.clone()))));
        }
    }

    #[inline]
    pub(super) fn write_current(&mut self, tag: Tag, raw: u64) {
        let old = replace(&mut self.state.current, tag, raw);
        self.journal().steps.push(Step::Current(tag, old));
    }

    /// Gives a tag a base value and a debt. The current tags follow at the next `work_out`.
    pub(super) fn write_base(&mut self, tag: Tag, raw: u64, debt: u64) {
        let (old, old_debt) = (replace(&mut self.state.base, tag, raw), self.debt(tag));
        if debt != old_debt {
            self.state.debts.get_or_insert_default().set_raw(tag, debt);
            self.journal().steps.push(Step::Debt(tag, old_debt));
        } else if raw == old {
            return;
        }
        let journal = self.journal();
        journal.steps.push(Step::Base(tag, old));
        journal.outdated.extend([Node::Value(tag), Node::Input(tag)]);
    }

    /// Puts an application on, changes it or takes it off. The current tags follow at the next `work_out`.
    pub(super) fn write_applied(&mut self, id: EffectId, new: Option<Applied>) {
        let (now, state) = (self.now(), &mut *self.state);
        let old = state.roster.set(now, id, new);
        let journal = open_journal(&mut state.journal);
        journal.steps.push(Step::Applied(id, old));
        let (left, joined) = (old.map(|old| old.group), new.map(|new| new.group));
        if left == joined {
            return;
        }
        journal.emptied.extend(left);
        for group in left.into_iter().chain(joined) {
            let effect = &state.roster[group].effect;
            journal.outdated.extend(effect.0.targets.iter().map(|&tag| Node::Value(tag)));
            journal.outdated.push(Node::Input(effect.tag()));
            journal.steps.push(Step::Current(effect.tag(), state.current.value(effect.tag())));
        }
        if let Some(group) = joined {
            let effect = &state.roster[group].effect;
            journal.outdated.extend(effect.active_while().map(|_| Node::Group(group)));
            journal.steps.extend(effect.0.is_watchful.then_some(Step::Look(group, old.is_none().then_some(id))));
        }
    }
}
