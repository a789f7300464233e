//! The passing of time.
//!
//! A step is cut at each moment when a period or an end is due, and each moment is handled alike whatever step it falls in.
//! That is why the size of steps does not matter.

use super::EffectSet;
use super::applying::Selection;
use super::roster::{Applied, Timer};
use crate::nanos::{self, GRACE, NEVER, SHORTEST};
use crate::{Cause, EffectEventKind, Ending, StepTooLong, library};
use gptags::Tag;
use std::time::Duration;

impl EffectSet {
    /// The most periods and expiries, of all its effects together, that a step of over a second may hold. That is 115 days
    /// of one period in each second.
    pub const MAX_PERIODS_PER_STEP: u64 = 10_000_000;

    /// Lets time pass. Of what is due at one moment, periods come first, oldest effect first, and then expiries.
    ///
    /// What is due within 10 µs after the step happens in it, so 30 steps of 1/30 s make a second.
    /// A step that holds more than [`MAX_PERIODS_PER_STEP`](Self::MAX_PERIODS_PER_STEP) is refused, and changes nothing.
    #[inline]
    pub fn advance(&mut self, step: Duration) -> Result<(), StepTooLong> {
        let nanos = nanos::from_duration(Some(step));
        if nanos < self.slack && self.stamp == library::stamp() {
            self.slack -= nanos;
            return Ok(());
        }
        self.advance_past_due(step).map_err(|effect| StepTooLong { step, effect })
    }

    /// The same as [`advance`](Self::advance).
    #[inline]
    pub fn try_advance(&mut self, step: Duration) -> Result<(), StepTooLong> {
        self.advance(step)
    }

    /// Whether a step would do more than run the timers down.
    #[inline]
    pub fn is_due(&self, step: Duration) -> bool {
        let set = self.view();
        nanos::from_duration(Some(step)) >= set.slack && self.until_due().is_some()
    }

    /// The time until the next period or expiry, if there will be one.
    pub fn until_due(&self) -> Option<Duration> {
        let set = self.view();
        let wait = set.state.roster.next_timer(set.now()).map(|timer| timer.time.wrapping_sub(set.now()));
        if set.is_overdue() { Some(0) } else { wait }.map(Duration::from_nanos)
    }

    /// The most time that an effect has left whose own tag, or a tag that it grants, is in a family. It is `None` if no such
    /// effect is on, and [`Duration::MAX`] if one has no end.
    pub fn remaining(&self, family: Tag) -> Option<Duration> {
        self.view().longest(family).map(|nanos| nanos::to_duration(nanos).unwrap_or(Duration::MAX))
    }

    pub(super) fn longest(&self, family: Tag) -> Option<u64> {
        let roster = &self.state.roster;
        let members = roster.applied.iter().filter(|applied| roster[applied.group].effect.is_in(family));
        members.map(|applied| applied.remaining(self.now())).max()
    }

    #[inline]
    pub(super) fn now(&self) -> u64 {
        self.state.horizon.wrapping_sub(self.slack)
    }

    /// No timer may be earlier than `now`.
    #[inline]
    pub(super) fn set_clock(&mut self, now: u64) {
        let next = self.state.roster.next_timer(now);
        let slack = next.map_or(NEVER, |timer| timer.time.wrapping_sub(now).saturating_sub(GRACE));
        self.slack = if self.state.unplayed.is_some() { 0 } else { slack };
        self.state.horizon = now.wrapping_add(self.slack);
    }

    /// An error is the tag of the effect that is most to blame.
    #[inline(never)]
    fn advance_past_due(&mut self, step: Duration) -> Result<(), Tag> {
        self.state.roster.warm();
        std::hint::black_box([&self.state.base, &self.state.current].map(|tags| tags.value(Tag::from_id(1 << 63))));
        self.resume();
        if step <= Duration::from_secs(1) {
            self.pass(step, u64::MAX)?;
        } else {
            self.foresee(step)?;
            // What effects set off cannot be foreseen, and subscribers must not hear of a step that is then refused.
            let mut trial = self.clone();
            trial.pass(step, Self::MAX_PERIODS_PER_STEP)?;
            if self.state.listeners.is_some() { self.pass(step, u64::MAX)? } else { *self = trial }
        }
        self.publish();
        Ok(())
    }

    /// Refuses a step at once if the periods that are running would go past the limit.
    fn foresee(&self, step: Duration) -> Result<(), Tag> {
        let roster = &self.state.roster;
        let periods = |applied: &&Applied| {
            let time = nanos::to_duration(applied.remaining(self.now())).map_or(step, |remaining| remaining.min(step));
            let effect = &roster[applied.group].effect;
            let is_certain = effect.active_while().is_none() && effect.until().is_none();
            effect.period().filter(|_| is_certain).map_or(0, |period| time.as_nanos() / period.as_nanos())
        };
        let total: u128 = roster.applied.iter().map(|applied| periods(&applied)).sum();
        let busiest = roster.applied.iter().max_by_key(periods).filter(|_| total > Self::MAX_PERIODS_PER_STEP.into());
        busiest.map_or(Ok(()), |applied| Err(roster[applied.group].effect.tag()))
    }

    fn pass(&mut self, step: Duration, mut allowed: u64) -> Result<(), Tag> {
        // It goes below 0 if the last moment is just after the step.
        let mut left = step.as_nanos() as i128;
        while let Some(timer) = self.state.roster.next_timer(self.now()) {
            let wait = timer.time.wrapping_sub(self.now());
            let Some(applied) =
                self.state.roster.get(timer.id()).filter(|_| i128::from(wait) <= left + i128::from(GRACE))
            else {
                break;
            };
            left -= i128::from(wait);
            self.set_clock(timer.time);
            let effect = self.state.roster[applied.group].effect.tag();
            let count = if timer.is_end() { self.expire(timer) } else { self.tick(applied) };
            allowed = allowed.checked_sub(count).ok_or(effect)?;
        }
        self.set_clock(self.now().wrapping_add(left as u64));
        Ok(())
    }

    fn tick(&mut self, applied: Applied) -> u64 {
        let group = self.state.roster[applied.group].clone();
        self.force(Cause::Range, |set| {
            let period = set.next_period(applied.group);
            set.write_applied(applied.id, Some(applied.with_period(set.now(), period)));
            set.tell_of(&applied, EffectEventKind::Period);
            set.act_if_possible(&group, &applied, group.effect.each_period(), None);
        });
        1
    }

    /// Ends all that ends at this moment, unless one of them still has its last period to run.
    fn expire(&mut self, first: Timer) -> u64 {
        let (now, roster) = (self.now(), &self.state.roster);
        let due = roster.timers[1].iter().take_while(|timer| timer.time == first.time);
        let over: Selection = due.filter_map(|timer| roster.get(timer.id())).collect();
        // A period that was given as an `f32` may be a little too long, and the error adds up.
        let is_late = |applied: &&Applied| {
            !applied.is_suspended && applied.until_period(now) <= (GRACE + (applied.duration >> 23)).min(SHORTEST / 2)
        };
        let late: Selection = over.iter().filter(is_late).copied().collect();
        if !late.is_empty() {
            self.force(Cause::Range, |set| late.iter().for_each(|applied| set.put(applied.with_period(now, 0))));
            return 0;
        }
        self.force(Cause::Range, |set| set.take_off(&over, Ending::Expired));
        over.len() as u64
    }
}
