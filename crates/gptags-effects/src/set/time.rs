//! The passing of time.
//!
//! A step is cut at each moment when a period or an expiry is due, and each moment is handled alike whatever step it
//! falls in. That is why the size of steps does not matter.

use super::{EffectSet, State};
use crate::application::{Entry, NEVER};
use crate::{EffectEventKind, Ending, StepTooLong};
use std::time::Duration;

impl EffectSet {
    /// The most periods, of all its effects together, that one step may hold.
    pub const MAX_PERIODS_PER_STEP: u64 = 100_000;

    /// Lets time pass. Of what is due at one moment, periods come first, oldest effect first, and then expiries.
    ///
    /// A step that holds too many periods is not taken, and [`subscribe_effects`](Self::subscribe_effects) hears so. One
    /// effect needs a step of over 100 seconds for that. For a step that long, use [`try_advance`](Self::try_advance).
    #[inline]
    pub fn advance(&mut self, step: Duration) {
        let _told_as_an_event = self.try_advance(step);
    }

    /// As [`advance`](Self::advance), but it also returns the refusal of a step that holds more than
    /// [`MAX_PERIODS_PER_STEP`](Self::MAX_PERIODS_PER_STEP) periods.
    #[inline]
    pub fn try_advance(&mut self, step: Duration) -> Result<(), StepTooLong> {
        let nanos = u64::try_from(step.as_nanos()).unwrap_or(u64::MAX);
        if nanos < self.until_due {
            self.until_due -= nanos;
            return Ok(());
        }
        self.advance_past_due(step)
    }

    #[cold]
    #[inline(never)]
    fn advance_past_due(&mut self, step: Duration) -> Result<(), StepTooLong> {
        self.change(|state| {
            state.check_step(step)?;
            state.catch_up_with_registry();
            state.advance(step.as_nanos());
            Ok(())
        })
    }

    /// The time until the next period or expiry, if there will be one. A shorter step changes nothing but timers.
    #[inline]
    pub fn until_due(&self) -> Option<Duration> {
        (self.state.scheduled != NEVER).then(|| Duration::from_nanos(self.until_due))
    }
}

/// How many of an entry's periods fall in a step.
fn periods(entry: &Entry, step: Duration) -> u128 {
    let end = if entry.remaining == NEVER { step.as_nanos() } else { step.as_nanos().min(entry.remaining.into()) };
    match end.checked_sub(entry.until_period.into()) {
        Some(after_first) if entry.until_period != NEVER => 1 + after_first / u128::from(entry.effect.0.period),
        _ => 0,
    }
}

impl State {
    /// The nanoseconds until the next period or expiry, or [`NEVER`].
    pub(super) fn next_due(&self) -> u64 {
        self.entries.iter().fold(NEVER, |due, entry| due.min(entry.remaining).min(entry.until_period))
    }

    /// Takes time off every timer. It must not be more than [`next_due`](Self::next_due).
    pub(super) fn run_timers(&mut self, nanos: u64) {
        if nanos == 0 {
            return;
        }
        for entry in &mut self.entries {
            for timer in [&mut entry.remaining, &mut entry.until_period] {
                *timer -= if *timer == NEVER { 0 } else { nanos };
            }
        }
    }

    fn check_step(&mut self, step: Duration) -> Result<(), StepTooLong> {
        let total: u128 = self.entries.iter().map(|entry| periods(entry, step)).sum();
        if total <= EffectSet::MAX_PERIODS_PER_STEP.into() {
            return Ok(());
        }
        let busiest = (0..self.entries.len()).max_by_key(|&at| periods(&self.entries[at], step)).unwrap_or(0);
        self.tell_at(busiest, EffectEventKind::StepTooLong);
        Err(StepTooLong { step, effect: self.entries[busiest].effect.tag() })
    }

    fn advance(&mut self, mut nanos: u128) {
        loop {
            let due = self.next_due();
            if due == NEVER {
                return;
            }
            let Some(rest) = nanos.checked_sub(due.into()) else { return self.run_timers(nanos as u64) };
            nanos = rest;
            self.run_timers(due);
            (0..self.entries.len()).for_each(|at| self.run_period_if_due(at));
            self.end(Ending::Expired, |entry| entry.remaining == 0);
        }
    }

    fn run_period_if_due(&mut self, at: usize) {
        let entry = &mut self.entries[at];
        if entry.until_period != 0 {
            return;
        }
        entry.until_period = entry.effect.0.period;
        if entry.is_suspended {
            return;
        }
        self.tell_at(at, EffectEventKind::Period);
        let entry = &self.entries[at];
        if let Some(plan) = self.plan_if_possible(&entry.effect.0.each_period, entry) {
            self.commit(&plan);
        }
    }
}
