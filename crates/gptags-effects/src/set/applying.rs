//! Putting effects on, running their actions, and taking them off.

use super::EffectSet;
use super::journal::Mode;
use super::roster::{Applied, Group, GroupId};
use crate::amount::Amount;
use crate::effect::Reads;
use crate::nanos::{self, NEVER, SHORTEST};
use crate::{Cause, Effect, EffectEvent, EffectEventKind, EffectId, Ending, Reason, Refused};
use gptags::holder::{self, Collection, Effects};
use gptags::{Holder, Scope, Tag, TagAction, TagCollection, Value};
use smallvec::{SmallVec, smallvec};
use std::borrow::Cow;
use std::sync::atomic::Ordering;

/// More than any one rule can draw.
const DRAWS_OF_A_RULE: u32 = 1 << 16;

pub(super) type Selection = SmallVec<[Applied; 4]>;

/// Whose action it is.
#[derive(Clone, Copy)]
struct Actor<'a> {
    effect: &'a Effect,
    id: EffectId,
    source: u64,
    source_tags: &'a TagCollection,
}

impl Actor<'_> {
    fn cause(&self) -> Cause {
        Cause::Effect { effect: self.effect.tag(), id: self.id, source: self.source }
    }

    fn event(&self, kind: EffectEventKind) -> EffectEvent {
        EffectEvent::new(self.effect.tag(), self.source, Some(self.id), kind)
    }
}

impl EffectSet {
    /// The most applications that one set holds. One more is refused.
    pub const MAX_APPLICATIONS: usize = 100_000;

    /// Puts an effect on, or says why not and changes nothing. An action's `apply` does the same for an effect of the library.
    ///
    /// `source_id` is the game's own number for whoever causes it, such as an entity or an item. What the effect reads of
    /// `source:` is copied from `source_tags` now, and does not follow them later.
    ///
    /// An effect that refreshes and is at its limit adds no application. The id is then that of the stack's newest.
    pub fn apply(&mut self, effect: &Effect, source_id: u64, source_tags: &TagCollection) -> Result<EffectId, Refused> {
        self.resume();
        let (effect, follows_library) = self.as_of_now(effect);
        self.open(|| Cause::Range);
        let mut result = self.apply_or_tell(&effect, source_id, source_tags, follows_library);
        if let Some(why) = result.is_ok().then(|| self.settle().err()).flatten() {
            self.close(false);
            self.open(|| Cause::Range);
            result = Err(self.refuse(&effect, source_id, Reason::Other(why)));
        }
        self.close(true);
        self.publish();
        result.map_err(|reason| Refused { effect: effect.tag(), reason })
    }

    /// What the game means by an effect that it may have kept across a reload, and whether that follows the library.
    fn as_of_now<'a>(&self, effect: &'a Effect) -> (Cow<'a, Effect>, bool) {
        let is_current = effect.0.is_registered(self.stamp);
        let effect = if is_current { Cow::Borrowed(effect) } else { Cow::Owned(effect.following_redirects()) };
        match self.state.catalog.effects.get(&effect.tag()) {
            Some(present) if *present == *effect => (effect, true),
            Some(present) if effect.0.is_from_library.load(Ordering::Relaxed) => (Cow::Owned(present.clone()), true),
            present => (effect, present.is_none()),
        }
    }

    /// Takes one application off. It is false if that has ended already.
    pub fn revoke(&mut self, id: EffectId) -> bool {
        self.take_off_now(Ending::Revoked, |set| set.state.roster.get(id).into_iter().collect()) > 0
    }

    /// Takes off every application from one source, and says how many there were.
    pub fn revoke_source(&mut self, source_id: u64) -> usize {
        self.take_off_now(Ending::Revoked, |set| set.select(|applied, _| applied.source == source_id))
    }

    /// Takes off every effect whose own tag, or a tag that it grants, is `family` or a descendant of it, and says how
    /// many applications there were. Tags of the base stay.
    pub fn dispel(&mut self, family: Tag) -> usize {
        self.take_off_now(Ending::Dispelled, |set| set.select(|_, effect| effect.is_in(family)))
    }

    fn take_off_now(&mut self, ending: Ending, select: impl FnOnce(&Self) -> Selection) -> usize {
        self.resume();
        let selection = select(self);
        self.write(|set| set.take_off(&selection, ending));
        selection.len()
    }

    pub(super) fn select(&self, is_wanted: impl Fn(&Applied, &Effect) -> bool) -> Selection {
        let roster = &self.state.roster;
        roster.applied.iter().filter(|applied| is_wanted(applied, &roster[applied.group].effect)).copied().collect()
    }

    /// At most so many applications of the effects that have a tag, oldest first.
    pub(super) fn oldest(&self, tag: Tag, count: usize) -> Selection {
        let roster = &self.state.roster;
        let mut found: Selection =
            roster.named(tag).flat_map(|group| roster.members(group).take(count)).copied().collect();
        found.sort_unstable_by_key(|applied| applied.id);
        found.truncate(count);
        found
    }

    /// What an effect reads of its source, or only what it reads once it has started. That includes what the effects that it
    /// applies will read.
    #[inline]
    pub(super) fn source_reads<'a>(&'a self, effect: &'a Effect, has_started: bool) -> impl Iterator<Item = &'a Reads> {
        let mut readers: SmallVec<[(&Effect, usize); 4]> = smallvec![(effect, has_started.into())];
        (0..).map_while(move |next| {
            let (reader, stage) = *readers.get(next)?;
            for applied in reader.0.applies[stage].iter().filter_map(|tag| self.state.catalog.effects.get(tag)) {
                if !readers.contains(&(applied, 0)) {
                    readers.push((applied, 0));
                }
            }
            Some(&reader.0.source_reads[stage])
        })
    }

    pub(super) fn copy_reads(&self, effect: &Effect, has_started: bool, source: &Collection, copy: &mut TagCollection) {
        for reads in self.source_reads(effect, has_started) {
            reads.exact.iter().for_each(|&tag| copy.set_raw(tag, holder::value(source, tag)));
            if !reads.families.is_empty() {
                copy.extend(holder::collection(source).iter().filter(|&(tag, _)| reads.has_value(tag)));
            }
        }
    }

    pub(super) fn apply_or_tell(
        &mut self,
        effect: &Effect,
        source: u64,
        source_tags: &TagCollection,
        follows_library: bool,
    ) -> Result<EffectId, Reason> {
        self.open(|| Cause::Range);
        let actor = Actor { effect, id: EffectId::new(self.state.next_id, effect, source), source, source_tags };
        let result = self.start(actor, follows_library);
        let result = self.check_chain().map_err(Reason::Other).and(result);
        self.close(result.is_ok());
        result.map_err(|reason| self.refuse(effect, source, reason))
    }

    fn refuse(&mut self, effect: &Effect, source: u64, reason: Reason) -> Reason {
        self.tell(|| EffectEvent::new(effect.tag(), source, None, EffectEventKind::Refused(reason.clone())));
        reason
    }

    fn start(&mut self, mut actor: Actor<'_>, follows_library: bool) -> Result<EffectId, Reason> {
        let Actor { effect, source_tags, .. } = actor;
        let fields = &effect.0.fields;
        if let Some(query) = effect.blocked_by() {
            let is_blocked = query.matches_in(&self.scopes(source_tags));
            self.drew(if query.is_random() { DRAWS_OF_A_RULE } else { 0 });
            if is_blocked {
                return Err(Reason::Blocked(query.clone()));
            }
        }
        let duration = effect.0.duration.or_else(|| self.time(effect, &fields.seconds, source_tags));
        let duration = duration.ok_or(Reason::NoDuration)?;

        self.state.next_id += 1;
        let (new_id, mut renewed) = (actor.id, if duration == 0 { None } else { self.make_room(actor)? });
        match renewed {
            Some(newest) => actor.id = newest,
            None => self.tell(|| actor.event(EffectEventKind::Started)),
        }
        self.act(actor, &fields.on_start, None)?;
        // Its `on_start` may have taken off what it was to refresh.
        if renewed.take_if(|id| self.state.roster.get(*id).is_none()).is_some() {
            actor.id = new_id;
            self.tell(|| actor.event(EffectEventKind::Started));
        }
        if duration == 0 {
            self.tell(|| actor.event(EffectEventKind::Ended(Ending::Expired)));
            self.finish(actor, Ending::Expired);
            return Ok(actor.id);
        }
        // Its `on_start`, or the `on_end` of what it replaces, may have filled the stack again.
        if renewed.is_none() && self.is_full(actor) {
            return Err(Reason::AtLimit(fields.stacking.limit));
        } else if renewed.is_none() && self.state.roster.applied.len() >= Self::MAX_APPLICATIONS {
            return Err(Reason::AtLimit(Self::MAX_APPLICATIONS as u32));
        }

        let mut kept = TagCollection::new();
        self.copy_reads(effect, true, source_tags.contents().store, &mut kept);
        let (now, duration) = (self.now(), duration.max(SHORTEST));
        let group = self.state.roster.group_for(effect, &kept, follows_library);
        self.journal().emptied.push(group);
        if fields.stacking.refresh {
            // It has been paid for again, so one application lends afresh.
            let oldest = renewed
                .and_then(|_| self.stack(actor).into_iter().find(|it| self.state.roster[it.group].effect == *effect));
            oldest.inspect(|oldest| self.write_off(&self.spent_of(&[*oldest]), oldest.id));
            for applied in self.stack(actor) {
                self.renew(applied, group, actor.source, duration);
            }
        }
        if renewed.is_none() {
            let period = self.next_period(group);
            let applied = Applied::new(actor.id, actor.source, group, false);
            self.put(applied.with_time(now, duration, duration).with_period(now, period));
        }
        self.because(|| actor.cause(), Self::work_out);
        Ok(actor.id)
    }

    /// The applications that one more would stack with.
    fn stack(&self, actor: Actor<'_>) -> Selection {
        let mut stack = self.oldest(actor.effect.tag(), usize::MAX);
        stack.retain(|applied| !actor.effect.stacking().per_source || applied.source == actor.source);
        stack
    }

    fn is_full(&self, actor: Actor<'_>) -> bool {
        let limit = actor.effect.stacking().limit as usize;
        limit < Self::MAX_APPLICATIONS
            && self.state.roster.stacks(actor.effect.tag()) >= limit
            && self.stack(actor).len() >= limit
    }

    /// Takes off what a new application replaces. If the stack is only to be refreshed, it gives its newest instead.
    fn make_room(&mut self, actor: Actor<'_>) -> Result<Option<EffectId>, Reason> {
        if !self.is_full(actor) {
            return Ok(None);
        }
        let (stacking, mut stack) = (actor.effect.stacking(), self.stack(actor));
        let excess = stack.len() + 1 - stacking.limit as usize;
        if !stacking.replace && !stacking.refresh {
            return Err(Reason::AtLimit(stacking.limit));
        } else if !stacking.replace {
            // Another rank of the effect gives way. To refresh it would prolong what this one did not bring.
            let is_alike = |applied: &Applied| self.state.roster[applied.group].effect == *actor.effect;
            let newest = stack.iter().rfind(|applied| is_alike(applied)).map(|applied| applied.id);
            stack.retain(|applied| !is_alike(applied));
            if stack.len() < excess {
                return Ok(newest);
            }
        }
        self.take_off(&stack[..excess], Ending::Replaced);
        Ok(None)
    }

    /// Starts an application's time again under a new source, if it is of the group's effect.
    fn renew(&mut self, mut applied: Applied, group: GroupId, source: u64, duration: u64) {
        let roster = &mut self.state.roster;
        if roster[applied.group].effect != roster[group].effect {
            return;
        } else if roster[group].count == 0 {
            (roster[group].answers, roster[group].is_suspended) = (roster[applied.group].answers, applied.is_suspended);
        }
        (applied.group, applied.source) = (group, source);
        self.tell_of(&applied, EffectEventKind::Refreshed);
        self.put(applied.with_time(self.now(), duration, duration));
    }

    /// What the formula of `seconds` or `period` gives now.
    pub(super) fn time(&mut self, effect: &Effect, time: &Amount, source_tags: &TagCollection) -> Option<u64> {
        let formula = time.formula().filter(|formula| self.missing(effect, || formula.uses()).is_none())?;
        let seconds = formula.eval_exact_in(&self.scopes(source_tags));
        self.drew(if formula.is_random() { DRAWS_OF_A_RULE } else { 0 });
        nanos::from_seconds(seconds)
    }

    #[inline]
    pub(super) fn next_period(&mut self, group: GroupId) -> u64 {
        self.state.roster[group].effect.0.period.unwrap_or_else(|| {
            let group = self.state.roster[group].clone();
            self.time(&group.effect, &group.effect.0.fields.period, group.source_tags()).unwrap_or(NEVER).max(SHORTEST)
        })
    }

    /// Takes some applications off, which come by id, and then runs what each does at its end.
    pub(super) fn take_off(&mut self, ended: &[Applied], ending: Ending) {
        let (spent, first_step) = (self.spent_of(ended), self.journal().steps.len());
        for (nth, applied) in ended.iter().enumerate() {
            self.write_off(&spent, applied.id);
            self.write_applied(applied.id, None);
            self.tell_of(applied, EffectEventKind::Ended(ending));
            let effect = self.state.roster[applied.group].effect.tag();
            let cause = || Cause::Effect { effect, id: applied.id, source: applied.source };
            if nth + 1 == ended.len() {
                self.because(cause, |set| set.work_out_with_suspensions_from(first_step));
            } else if self.journal().cause.is_some() {
                self.because(cause, Self::work_out_for_the_log);
            }
        }
        for &Applied { id, source, group, .. } in ended {
            let group = &self.state.roster[group];
            if !(group.effect.on_end().is_empty() && group.effect.on_expiry().is_empty()) {
                let group = group.clone();
                self.finish(Actor { effect: &group.effect, id, source, source_tags: group.source_tags() }, ending);
            }
        }
    }

    fn finish(&mut self, actor: Actor<'_>, ending: Ending) {
        if ending == Ending::Expired {
            self.act_or_tell(actor, actor.effect.on_expiry(), None);
        }
        self.act_or_tell(actor, actor.effect.on_end(), None);
    }

    pub(super) fn act_if_possible(
        &mut self,
        group: &Group,
        applied: &Applied,
        action: &TagAction,
        changed: Option<(Tag, [Value; 2])>,
    ) {
        let actor =
            Actor { effect: &group.effect, id: applied.id, source: applied.source, source_tags: group.source_tags() };
        self.act_or_tell(actor, action, changed);
    }

    /// A false `require` is how an action says that it is not to happen now. Any other refusal is a fault in the data.
    fn act_or_tell(&mut self, actor: Actor<'_>, action: &TagAction, changed: Option<(Tag, [Value; 2])>) {
        if let Err(Reason::Other(why)) = self.act(actor, action, changed) {
            self.tell(|| actor.event(EffectEventKind::Failed(why)));
        }
    }

    fn act(&mut self, actor: Actor<'_>, action: &TagAction, changed: Option<(Tag, [Value; 2])>) -> Result<(), Reason> {
        let Actor { effect, source, source_tags, .. } = actor;
        if action.is_empty() || matches!(self.journal().mode, Mode::NoActions | Mode::Verbatim) {
            return Ok(());
        } else if let Some(tag) = self.missing(effect, || action.uses()) {
            return Err(Reason::Unregistered(tag));
        } else if !self.spend(effect.tag()) {
            return self.check_chain().map_err(Reason::Other);
        }
        let passes_source_on = !effect.0.applies[0].is_empty();
        let outer = passes_source_on.then(|| self.journal().source_tags.replace(source_tags.clone()));
        let result = self.because(
            || actor.cause(),
            |set| action.on(set).reading(Scope::SOURCE, source_tags).by(source).changed(changed).run(),
        );
        if let Some(outer) = outer {
            self.journal().source_tags = outer;
        }
        result.map_err(|refusal| match refusal.requirement() {
            Some(_) => Reason::Requirement(Box::new(refusal)),
            None => Reason::Other(format!("in the effect {}: {refusal}", effect.tag())),
        })
    }
}
