//! Keeps bases in their ranges. A base may be below its least by what has been spent of modifiers.

use super::EffectSet;
use super::journal::Step;
use super::roster::Applied;
use super::writes::to_stored;
use crate::amount::Amount;
use crate::{Cause, EffectId};
use gptags::holder::Read;
use gptags::{Arithmetic, Scopes, Tag, Value, ValueType};
use smallvec::SmallVec;

type Spent = SmallVec<[(EffectId, Tag, Value); 2]>;

impl EffectSet {
    /// A bound does not apply if it is no number, or if it reads tags and the set has none of them, not even in its base.
    fn bound(&self, bound: &Amount) -> Option<Value> {
        let Some(formula) = bound.formula() else { return bound.constant() };
        let mut values = formula.uses().filter(|used| matches!(used.read, Read::Value | Read::Base)).peekable();
        let is_held = |tag| self.state.current.contains_exact(tag) || self.state.base.contains_exact(tag);
        let applies = values.peek().is_none() || values.any(|used| is_held(used.tag));
        applies.then(|| formula.eval_exact_in(&Scopes::new(self))).filter(|value| !value.is_nan())
    }

    /// The least of a type without a sign is 0.
    pub(super) fn least(&self, tag: Tag) -> Option<Value> {
        let least = self.state.catalog.range(tag).and_then(|range| self.bound(&range.bounds[0]));
        let is_in_debt = self.debt(tag) != 0 && tag.is_registered();
        if is_in_debt { Some(least.unwrap_or_default().max(Value::ZERO)) } else { least }
    }

    /// The base that a tag should have, if it is out of range.
    pub(super) fn correction(&self, tag: Tag) -> Option<Value> {
        let (value_type, base) = (tag.value_type(), self.base_value(tag));
        let most = self.state.catalog.range(tag).and_then(|range| self.bound(&range.bounds[1]));
        let is_whole = !matches!(value_type, ValueType::F32 | ValueType::F64);
        let mut value = most.map_or(base, |most| base.min(if is_whole { most.floor() } else { most }));
        if let Some(least) = self.least(tag).filter(|&least| value < least) {
            let least = least - self.terms(tag).lent().max(Value::ZERO);
            value = value.max(if is_whole { least.ceil() } else { least });
        }
        let stored = (self.state.base.value(tag), self.debt(tag));
        // A range does not give a tag to a set that never had it.
        let mut steps = self.state.journal.iter().flat_map(|journal| journal.steps.iter().rev());
        let mut has_had = || stored != (0, 0) || steps.any(|step| matches!(step, Step::Base(it, _) if *it == tag));
        (to_stored(value_type, value)? != stored && has_had()).then_some(value)
    }

    pub(super) fn keep_in_range(&mut self, tag: Tag) {
        if let Some(value) = self.correction(tag).filter(|_| self.spend(tag)) {
            self.set_base_value(tag, value);
            self.because(|| Cause::Range, Self::work_out);
        }
    }

    /// What has been spent of each of some applications, which come by id and are about to stop lending. The caller
    /// [writes it off](Self::write_off), or the next shield would start with the damage of the last.
    #[inline(always)]
    pub(super) fn spent_of(&self, leaving: &[Applied]) -> Spent {
        if self.state.catalog.ranges.is_empty() && self.state.debts.is_none() {
            Spent::new()
        } else {
            self.find_spent(leaving)
        }
    }

    fn find_spent(&self, leaving: &[Applied]) -> Spent {
        let targets = leaving.iter().flat_map(|applied| &self.state.roster[applied.group].effect.0.targets);
        let (mut seen, mut spent) = (SmallVec::<[Tag; 8]>::new(), Spent::new());
        for &tag in targets.filter(|&&tag| self.state.catalog.may_bound(tag) || self.debt(tag) != 0) {
            if !seen.contains(&tag) {
                seen.push(tag);
                self.share_out(tag, leaving, &mut spent);
            }
        }
        spent.sort_unstable_by_key(|&(id, tag, _)| (id, tag));
        spent
    }

    /// What the oldest application lends is spent first.
    fn share_out(&self, tag: Tag, leaving: &[Applied], spent: &mut Spent) {
        let base = self.base_value(tag);
        let mut left = self.least(tag).filter(|_| base != Value::ZERO).map_or(Value::ZERO, |least| least - base);
        for applied in self.state.roster.applied.iter().filter(|applied| !applied.is_suspended) {
            if left <= Value::ZERO || leaving.last().is_none_or(|last| last.id < applied.id) {
                break;
            }
            let group = &self.state.roster[applied.group];
            let added = group.effect.0.modifiers_of(tag).iter().filter(|it| it.arithmetic == Arithmetic::Add);
            let amounts = added.filter_map(|it| self.amount(group, it)).filter(|&amount| amount > Value::ZERO);
            let granted = Value::from(group.effect.grants().contains(&tag));
            let part = left.min(amounts.fold(granted, |sum, amount| sum + amount));
            left = left - part;
            if part > Value::ZERO && leaving.binary_search_by_key(&applied.id, |it| it.id).is_ok() {
                spent.push((applied.id, tag, part));
            }
        }
    }

    #[inline]
    pub(super) fn write_off(&mut self, spent: &Spent, id: EffectId) {
        for &(_, tag, part) in spent[spent.partition_point(|it| it.0 < id)..].iter().take_while(|it| it.0 == id) {
            self.set_base_value(tag, self.base_value(tag) + part);
        }
    }
}
