//! Changing values. Whatever changes a set reads its current tags, and writes its base.

use super::EffectSet;
use super::journal::Mode;
use super::roster::Role;
use crate::{Cause, Ending};
use gptags::holder::{calculate, compiled, replace};
use gptags::{Arithmetic, Key, Operand, Refusal, Tag, TagAction, TagChange, TagCollection, TagValue, Value, ValueType};
use smallvec::SmallVec;
use std::panic::Location;

/// The raw base and the raw debt that make up a value. A type without a sign keeps what is below 0 as a debt.
pub(super) fn to_stored(value_type: ValueType, value: Value) -> Option<(u64, u64)> {
    let is_debt = matches!(value_type, ValueType::U64 | ValueType::Bool) && value < Value::ZERO;
    Some(if is_debt { (0, (-value).to_raw(value_type)?) } else { (value.to_raw(value_type)?, 0) })
}

/// Each of these means what the same statement of an action does. Reactions and ranges follow, and the log names the caller.
impl EffectSet {
    /// Runs an action that names no scope. For one that does, use [`TagAction::on`].
    #[track_caller]
    #[inline]
    pub fn run(&mut self, action: &TagAction) -> Result<(), Refusal> {
        action.apply(self)
    }

    /// Gives a tag the base value 1.
    #[track_caller]
    #[inline]
    pub fn add(&mut self, tag: Tag) {
        self.write_one(tag, |tags| tags.add(tag), |set, tag| set.set_base_value(tag, Value::whole(1)));
    }

    /// Takes a tag out of the base. What an effect grants stays.
    #[track_caller]
    #[inline]
    pub fn remove(&mut self, tag: Tag) {
        self.write_one(tag, |tags| tags.remove(tag), Self::remove_from_base);
    }

    /// Takes the tags of a collection out of the base. What an effect grants stays.
    #[track_caller]
    pub fn remove_all(&mut self, tags: &TagCollection) {
        self.write(|set| tags.tags().for_each(|tag| set.remove_from_base(tag)));
    }

    /// Takes a family out of the base, and takes off the effects that grant a tag of it.
    #[track_caller]
    pub fn remove_matching(&mut self, family: Tag) {
        self.write(|set| set.remove_family(family));
    }

    /// Sets a base value.
    #[track_caller]
    #[inline]
    pub fn set<T: TagValue>(&mut self, key: Key<T>, value: T) {
        self.update(key, Arithmetic::Set, value);
    }

    /// As [`apply_value`](Self::apply_value), with an operand of the key's type.
    #[track_caller]
    #[inline]
    pub fn update<T: TagValue>(&mut self, key: Key<T>, arithmetic: Arithmetic, operand: T) {
        let (tag, amount) = (key.tag(), Value::from_raw(T::TYPE, operand.to_raw()));
        let plainly = |tags: &mut TagCollection| tags.update(key, arithmetic, operand);
        match arithmetic {
            _ if tag.value_type() == T::TYPE => {
                self.write_one(tag, plainly, |set, tag| set.assign_value(tag, arithmetic, amount, false));
            }
            // The collection knows what a key of another type means.
            Arithmetic::Set | Arithmetic::Mul | Arithmetic::Div => self.edit_base(plainly),
            _ => self.edit(plainly),
        }
    }

    /// As [`apply_value`](Self::apply_value), with an [`Operand`].
    #[track_caller]
    pub fn apply_with(&mut self, tag: Tag, arithmetic: Arithmetic, operand: impl Into<Operand>) {
        self.resume();
        self.apply_value(tag, arithmetic, gptags::holder::operand_value(operand.into(), self.tags()));
    }

    /// `Set`, `Mul` and `Div` work on the base. The others move it by as much as they would move the current value.
    #[track_caller]
    #[inline]
    pub fn apply_value(&mut self, tag: Tag, arithmetic: Arithmetic, operand: Value) {
        let plainly = |tags: &mut TagCollection| tags.apply_value(tag, arithmetic, operand);
        self.write_one(tag, plainly, |set, tag| set.assign_value(tag, arithmetic, operand, false));
    }

    /// Lends a copy of the current tags for any change. Each base then moves by as much as its value did.
    #[track_caller]
    pub fn edit<R>(&mut self, edit: impl FnOnce(&mut TagCollection) -> R) -> R {
        self.edit_copy(Self::tags, edit, Self::move_base)
    }

    fn move_base(&mut self, TagChange { tag, new, .. }: TagChange) {
        match self.is_modified(tag) {
            true => self.assign_value(tag, Arithmetic::Set, Value::from_raw(tag.value_type(), new), true),
            false => self.write_base(tag, new, 0),
        }
    }

    /// Finds the bases that give the current values which `edit` asks for. Those have come about elsewhere, so no action
    /// runs and no range applies.
    #[doc(hidden)]
    #[track_caller]
    pub fn make_up_for(&mut self, edit: impl Fn(&mut TagCollection)) {
        self.write(|set| {
            set.journal().mode = Mode::Verbatim;
            // Each round puts right the values that are derived from those of the last.
            for _ in 0..Self::MAX_DEPTH {
                let mut wanted = set.state.current.clone();
                edit(&mut wanted);
                for TagChange { tag, new, .. } in Vec::from_iter(wanted.changes_since(&set.state.current)) {
                    match set.terms(tag).base_for(Value::from_raw(tag.value_type(), new)) {
                        Some(base) => set.set_base_value(tag, base),
                        None => set.write_base(tag, new, 0),
                    }
                }
                if set.journal().outdated.is_empty() {
                    break;
                }
                set.work_out();
            }
        });
    }

    /// Lends a copy of the base for any change.
    #[track_caller]
    pub fn edit_base<R>(&mut self, edit: impl FnOnce(&mut TagCollection) -> R) -> R {
        self.edit_copy(Self::base, edit, |set, change| set.write_base(change.tag, change.new, 0))
    }

    #[track_caller]
    fn edit_copy<R>(
        &mut self,
        original: fn(&Self) -> &TagCollection,
        edit: impl FnOnce(&mut TagCollection) -> R,
        write: fn(&mut Self, TagChange),
    ) -> R {
        self.resume();
        let mut edited = original(self).clone();
        let result = edit(&mut edited);
        let changes: SmallVec<[TagChange; 8]> = edited.changes_since(original(self)).collect();
        self.write(|set| changes.iter().for_each(|&change| write(set, change)));
        result
    }

    /// Most tags that a game writes concern no effect, range or listener. There is then nothing to work out, undo or tell.
    #[track_caller]
    #[inline(always)]
    fn write_one(&mut self, tag: Tag, plainly: impl Fn(&mut TagCollection), change: impl Fn(&mut Self, Tag)) {
        let (tag, is_stale, state) = (compiled(tag), self.is_stale(), &mut *self.state);
        let is_watched = is_stale
            || state.unplayed.is_some()
            || state.listeners.is_some()
            || state.debts.is_some()
            || state.catalog.may_bound(tag);
        if is_watched || !(state.next_id == 1 || state.roster.ignores(tag)) {
            return self.write(|set| change(set, tag));
        }
        plainly(&mut state.current);
        let new = state.current.value(tag);
        state.revision += u64::from(replace(&mut state.base, tag, new) != new);
    }

    /// A change that the game makes directly.
    #[track_caller]
    #[inline(never)]
    pub(super) fn write(&mut self, change: impl Fn(&mut Self)) {
        self.resume();
        self.force(Cause::Write(Location::caller()), |set| {
            change(set);
            set.work_out();
        });
        self.publish();
    }

    #[inline]
    pub(super) fn debt(&self, tag: Tag) -> u64 {
        self.state.debts.as_ref().map_or(0, |debts| debts.value(tag))
    }

    /// A tag's base value, less its debt.
    #[inline]
    pub(super) fn base_value(&self, tag: Tag) -> Value {
        match self.debt(tag) {
            0 => Value::from_raw(tag.value_type(), self.state.base.value(tag)),
            debt => -Value::from_raw(tag.value_type(), debt),
        }
    }

    pub(super) fn set_base_value(&mut self, tag: Tag, value: Value) {
        if let Some((raw, debt)) = to_stored(tag.value_type(), value) {
            self.write_base(tag, raw, debt);
        }
    }

    fn is_modified(&self, tag: Tag) -> bool {
        self.state.roster.linked(Role::Target, tag.id()).next().is_some() || self.debt(tag) != 0
    }

    /// `reads_itself` is true for an `=` whose right side depends on the tag.
    pub(super) fn assign_value(&mut self, tag: Tag, arithmetic: Arithmetic, amount: Value, reads_itself: bool) {
        let (value_type, base) = (tag.value_type(), self.state.base.value(tag));
        // To scale a base that is below its floor, or to clear it, would give back what has been spent.
        let scales = matches!(arithmetic, Arithmetic::Mul | Arithmetic::Div) && !self.is_partly_spent(tag);
        let sets = arithmetic == Arithmetic::Set && !reads_itself;
        if amount.is_nan() || sets && amount == Value::ZERO && self.is_partly_spent(tag) {
            return;
        } else if scales && self.debt(tag) != 0 {
            return self.write_base(tag, 0, calculate(value_type, self.debt(tag), arithmetic, amount));
        } else if scales || sets || value_type == ValueType::Tag || !self.is_modified(tag) {
            return self.write_base(tag, calculate(value_type, base, arithmetic, amount), 0);
        }
        let old = self.state.current.value(tag);
        let new = calculate(value_type, old, arithmetic, amount);
        let [old_value, new_value] = [old, new].map(|raw| Value::from_raw(value_type, raw));
        let is_float = matches!(value_type, ValueType::F32 | ValueType::F64);
        if is_float && new != 0 && matches!(arithmetic, Arithmetic::Add | Arithmetic::Sub) {
            // The current value is rounded, and going by it would round the base as coarsely.
            self.write_base(tag, calculate(value_type, base, arithmetic, amount), 0);
        } else if matches!(arithmetic, Arithmetic::Mul | Arithmetic::Div) {
            self.terms(tag).base_for(new_value).into_iter().for_each(|base| self.set_base_value(tag, base));
        } else if new != old {
            // A shield that is drained must leave no crumb of rounding behind.
            let lent = is_float.then(|| self.terms(tag)).filter(|terms| terms.only_adds()).map(|terms| terms.lent());
            self.set_base_value(
                tag,
                lent.map_or_else(|| self.base_value(tag) + (new_value - old_value), |lent| new_value - lent),
            );
        }
    }

    /// Whether some of what modifiers lend has been spent.
    fn is_partly_spent(&self, tag: Tag) -> bool {
        let base = self.base_value(tag);
        base < Value::ZERO && self.least(tag).is_some_and(|least| base < least) && self.terms(tag).lent() > Value::ZERO
    }

    fn remove_from_base(&mut self, tag: Tag) {
        if !self.is_partly_spent(tag) {
            self.write_base(tag, 0, 0);
        }
    }

    pub(super) fn remove_family(&mut self, family: Tag) {
        let members: SmallVec<[Tag; 8]> = self.state.base.tags().filter(|tag| tag.matches(family)).collect();
        members.into_iter().for_each(|tag| self.remove_from_base(tag));
        self.work_out();
        let granting = self.select(|_, effect| effect.grants().iter().any(|tag| tag.matches(family)));
        self.take_off(&granting, Ending::Dispelled);
    }
}
