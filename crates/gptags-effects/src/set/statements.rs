//! A set as the holder of a rule.

use super::EffectSet;
use crate::hash::{GOLDEN, mix};
use crate::nanos::{self, GRACE, LONGEST, NEVER};
use crate::{Cause, EffectEventKind, Ending, Reason};
use gptags::holder::{self, Collection, Contents, Effects, Rule, Statement, Target};
use gptags::{Holder, HolderMut, Tag, TagCollection, Value};
use smallvec::SmallVec;
use std::panic::Location;

impl Holder for EffectSet {
    #[inline]
    fn contents(&self) -> Contents<'_> {
        let set = self.view();
        Contents { store: set.state.current.contents().store, effects: Some(set) }
    }
}

impl HolderMut for EffectSet {
    #[inline]
    fn target(&mut self) -> Target<'_> {
        if self.state.journal.is_none() {
            self.resume();
        }
        Target::Effects(self)
    }
}

impl Effects for EffectSet {
    #[inline]
    fn current(&self) -> &Collection {
        self.state.current.contents().store
    }

    fn base(&self, tag: u64) -> Value {
        self.base_value(Tag::from_id(tag))
    }

    fn id(&self) -> u64 {
        self.state.id
    }

    fn stacks(&self, effect: u64) -> usize {
        self.state.roster.stacks(Tag::from_id(effect))
    }

    fn remaining(&self, family: u64) -> Value {
        match self.longest(Tag::from_id(family)) {
            Some(NEVER) => f64::INFINITY.into(),
            nanos => Value::fraction(nanos.unwrap_or(0).into(), 1_000_000_000),
        }
    }

    fn random(&self, nth: u32) -> u64 {
        mix(0, self.seed_after(nth))
    }

    fn drew(&mut self, count: u32) {
        if count > 0 {
            self.state.seed = self.seed_after(count);
            self.state.revision += 1;
        }
    }

    fn copy(&self) -> Box<dyn Effects> {
        let mut copy = self.clone();
        copy.resume();
        Box::new(copy)
    }

    fn begin(&mut self, action: &Rule, source: u64, place: &'static Location<'static>) {
        self.open(|| Cause::Action { action: holder::action(action), source, place });
    }

    fn execute(&mut self, statement: Statement<'_>) -> Result<(), String> {
        match statement {
            Statement::Assign { tag, arithmetic, amount, reads_itself } => {
                self.assign_value(Tag::from_id(tag), arithmetic, amount, reads_itself);
                self.work_out();
            }
            Statement::Add { tag } => {
                self.set_base_value(Tag::from_id(tag), Value::whole(1));
                self.work_out();
            }
            Statement::Remove { family } => self.remove_family(Tag::from_id(family)),
            Statement::Apply { effect, source, source_id, with } => {
                self.apply_by_tag(Tag::from_id(effect), source_id, source, with)?;
            }
            Statement::Dispel { family } => {
                self.take_off(&self.select(|_, effect| effect.is_in(Tag::from_id(family))), Ending::Dispelled);
            }
            Statement::Drop { effect, count } => {
                self.take_off(&self.oldest(Tag::from_id(effect), count), Ending::Dropped)
            }
            Statement::Extend { family, seconds } => self.extend(Tag::from_id(family), seconds),
        }
        self.check_chain()
    }

    fn settle(&mut self) -> Result<(), String> {
        Self::settle(self)
    }

    fn refused(&mut self, refusal: &holder::Refusal, place: &'static Location<'static>) {
        if let Some(listeners) = self.state.listeners.as_mut().filter(|_| self.state.journal.is_none()) {
            listeners.tell_refusal(refusal, self.state.id, place);
        }
    }

    fn end(&mut self, keep: bool) {
        let is_outermost = self.journal().depth() == 1;
        self.close(keep);
        if is_outermost {
            self.publish();
        }
    }
}

impl EffectSet {
    /// The state of SplitMix64 after some draws. It has 62 bits and a mark, so it is never 0 and every format can hold it.
    fn seed_after(&self, draws: u32) -> u64 {
        let seed = if self.state.seed == 0 { mix(0, self.state.id) } else { self.state.seed };
        seed.wrapping_add(GOLDEN.wrapping_mul(draws.into())) & ((1 << 62) - 1) | 1 << 62
    }

    /// Starts the sequence that `random()` draws from. A set that is never seeded starts it from its [`id`](Self::id).
    pub fn seed(&mut self, seed: u64) {
        self.refresh();
        self.state.seed = mix(0, seed) | 1 << 62;
        self.state.seed = self.seed_after(0);
        self.state.revision += 1;
    }

    fn apply_by_tag(
        &mut self,
        tag: Tag,
        source: u64,
        caster: Option<&Collection>,
        with: &[(u64, u64)],
    ) -> Result<(), String> {
        let effect = self.state.catalog.effects.get(&tag).cloned();
        let effect =
            effect.ok_or_else(|| format!("the library has no effect {tag}; define it, or load its file first"))?;
        let inherited = self.state.journal.as_ref().and_then(|journal| journal.source_tags.as_ref());
        let caster = caster.unwrap_or_else(|| inherited.unwrap_or(&self.state.current).contents().store);
        let mut source_tags = TagCollection::new();
        self.copy_reads(&effect, false, caster, &mut source_tags);
        with.iter().for_each(|&(tag, raw)| source_tags.set_raw(Tag::from_id(tag), raw));
        match self.apply_or_tell(&effect, source, &source_tags, true) {
            Err(Reason::Other(why)) => Err(why),
            _ => Ok(()),
        }
    }

    /// Effects without an end stay so. One whose time is used up runs out at once.
    fn extend(&mut self, family: Tag, seconds: Value) {
        let (now, nanos) = (self.now(), nanos::from_seconds(seconds.abs()).unwrap_or(0));
        let moved = |time: u64| {
            if seconds < Value::ZERO { time.saturating_sub(nanos) } else { time.saturating_add(nanos).min(LONGEST) }
        };
        let mut over = SmallVec::<[_; 4]>::new();
        for applied in self.select(|applied, effect| nanos != 0 && applied.duration != NEVER && effect.is_in(family)) {
            match moved(applied.remaining(now)) {
                0..=GRACE => over.push(applied),
                remaining => {
                    self.put(applied.with_time(now, remaining, moved(applied.duration)));
                    self.tell_of(&applied, EffectEventKind::Extended);
                }
            }
        }
        self.take_off(&over, Ending::Expired);
    }
}
