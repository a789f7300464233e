//! Following changes of the registry and the library.
//!
//! Each call that changes a set first catches up. A call that only reads cannot, so it answers from a copy that has.

use super::EffectSet;
use super::journal::Mode;
use super::roster::{Applied, Roster};
use super::values::Node;
use crate::effect::Reads;
use crate::nanos::{self, GRACE, NEVER, SHORTEST};
use crate::{Application, Cause, library};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// What readers of a stale set have found out.
#[derive(Default)]
pub(super) struct Successor {
    /// A later stamp under which the set would be just as it is.
    same_at: AtomicU64,
    differing: OnceLock<Box<EffectSet>>,
}

impl EffectSet {
    /// Whether the registry or the library has changed since the set last did. Its subscribers have then yet to hear of that.
    #[inline]
    pub fn is_stale(&self) -> bool {
        self.stamp != library::stamp()
    }

    /// Tells subscribers now what a change of the registry or the library has done. Any other change, and any step, does too.
    #[inline]
    pub fn refresh(&mut self) {
        if self.is_stale() {
            self.catch_up();
        }
    }

    /// The same as [`refresh`](Self::refresh).
    #[inline]
    pub fn follow_redirects(&mut self) {
        self.refresh();
    }

    /// The set as it is under the present registry and library.
    #[inline]
    pub(super) fn view(&self) -> &Self {
        if self.state.journal.is_some() || !self.is_stale() { self } else { self.successor() }
    }

    #[cold]
    fn successor(&self) -> &Self {
        let (mut set, stamp) = (self, library::stamp());
        while let Some(next) = set.state.successor.differing.get() {
            set = next;
        }
        if set.stamp == stamp || set.state.successor.same_at.load(Ordering::Relaxed) == stamp {
            return set;
        }
        let mut next = self.clone();
        next.catch_up();
        if next.is_same(set) {
            set.state.successor.same_at.store(next.stamp, Ordering::Relaxed);
            return set;
        }
        set.state.successor.differing.get_or_init(|| Box::new(next))
    }

    #[cold]
    fn catch_up(&mut self) {
        let before = self.clone();
        let state = &mut *self.state;
        (state.catalog, state.successor) = (library::catalog(), Successor::default());
        self.stamp = state.catalog.stamp;
        let collections = [&mut state.base, &mut state.current].into_iter().chain(state.debts.as_deref_mut());
        collections.for_each(|tags| tags.follow_redirects());
        self.install(&Vec::from_iter(before.listed()), Cause::Reload);
        self.state.revision = before.state.revision + u64::from(!self.is_same(&before));
        self.publish();
        self.state.listeners.iter_mut().flat_map(|listeners| &mut listeners.heard).for_each(|heard| heard.refresh());
    }

    /// Replaces all applications by these, under the present definitions of their effects, and works out everything afresh.
    /// No reaction runs.
    pub(super) fn install(&mut self, applications: &[Application<'_>], cause: Cause) {
        self.state.roster = Roster::default();
        let open = self.reopen();
        let mode = if matches!(cause, Cause::Network) { Mode::Verbatim } else { Mode::Load };
        self.force(cause, |set| {
            if set.journal().mode == Mode::Play {
                set.journal().mode = mode;
            }
            set.journal().budget += 32 * applications.len();
            applications.iter().for_each(|application| set.restore(application));
            // A tag that has gained a sign needs no debt.
            for tag in Vec::from_iter(set.state.debts.iter().flat_map(|debts| debts.tags())) {
                set.set_base_value(tag, set.base_value(tag));
            }
            let state = &*set.state;
            let collections = [&state.base, &state.current].into_iter().chain(state.debts.as_deref());
            let held = Vec::from_iter(collections.flat_map(|tags| tags.tags()).map(Node::Value));
            set.journal().outdated.extend(held);
            set.work_out();
            applications.iter().for_each(|application| set.fit_timers(application));
        });
        if mode != Mode::Verbatim {
            self.leave_open(open, applications);
        }
    }

    fn restore(&mut self, application: &Application<'_>) {
        let Application { id, source, is_suspended, follows_library, .. } = *application;
        let (saved, mut source_tags) = (application.effect.following_redirects(), application.source_tags.clone());
        source_tags.follow_redirects();
        // The source is gone, so a definition that reads more of it than was kept would work with zeros.
        let kept = || self.source_reads(&saved, true);
        let is_kept = |reads: &Reads| {
            reads.exact.iter().all(|&tag| source_tags.contains_exact(tag) || kept().any(|kept| kept.has(tag)))
                && reads.families.iter().all(|tag| kept().flat_map(|kept| &kept.families).any(|&it| tag.matches(it)))
        };
        let present = self.state.catalog.effects.get(&saved.tag()).filter(|_| follows_library);
        let effect = present.filter(|present| self.source_reads(present, true).all(is_kept)).unwrap_or(&saved).clone();

        let (now, group) = (self.now(), self.state.roster.group_for(&effect, &source_tags, follows_library));
        if self.state.roster[group].count == 0 {
            self.state.roster[group].is_suspended = is_suspended && effect.active_while().is_some();
        }
        let times = [application.remaining, application.duration, application.until_period];
        let [remaining, duration, period] = times.map(nanos::from_duration);
        self.put(
            Applied::new(id, source, group, is_suspended).with_time(now, remaining, duration).with_period(now, period),
        );
    }

    /// An application keeps its timers, but gains or loses one where its effect has, and waits no longer than a period.
    fn fit_timers(&mut self, application: &Application<'_>) {
        let Some(mut applied) = self.state.roster.get(application.id) else { return };
        let (now, group) = (self.now(), self.state.roster[applied.group].clone());
        let (was, fields) = (&application.effect.0.fields, &group.effect.0.fields);
        let is_unfit = group.effect.0.duration.is_some_and(|whole| (whole == NEVER) != application.remaining.is_none());
        if is_unfit || was.seconds.is_none() != fields.seconds.is_none() {
            let duration =
                group.effect.0.duration.or_else(|| self.time(&group.effect, &fields.seconds, group.source_tags()));
            let duration = duration.unwrap_or(NEVER).max(SHORTEST);
            applied = applied.with_time(now, duration, duration);
        }
        if group.effect.0.period == Some(NEVER) || application.until_period.is_none() {
            applied = applied.with_period(now, group.effect.0.period.unwrap_or(NEVER));
        }
        if let Some(period) =
            group.effect.0.period.filter(|period| period.saturating_add(GRACE) < applied.until_period(now))
        {
            applied = applied.with_period(now, period);
        }
        self.put(applied);
    }
}
