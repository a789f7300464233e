//! What observers hear, and the queue that keeps it in order.

use crate::component::entity_of;
use crate::{TagActionDone, TagReplay, reflect};
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use gptags::{Key, Tag, TagChange, TagValue};
use gptags_effects::{Cause, EffectEvent, EffectSet, LogEntry};
use std::collections::VecDeque;
use std::mem::take;
use std::sync::Arc;

/// One tag of an entity came, left or changed its value.
#[derive(EntityEvent, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Event, Clone, Debug, PartialEq, no_auto_register)]
#[type_path = "gptags_bevy"]
#[non_exhaustive]
pub struct TagChanged {
    /// Whose tag it is.
    pub entity: Entity,
    /// The tag.
    #[reflect(remote = reflect::Tag)]
    pub tag: Tag,
    /// The raw bits of its value before; 0 if it came.
    pub old: u64,
    /// The raw bits of its value now; 0 if it left.
    pub new: u64,
    /// Whether it came of play, and not of a spawn, a load, a rollback, the component's removal or a reload of tag files.
    pub is_play: bool,
    /// See [`TagReplay`].
    pub is_replay: bool,
}

impl TagChanged {
    /// The old and the new value in their type, if the event is about this key.
    pub fn values<T: TagValue>(&self, key: Key<T>) -> Option<(T, T)> {
        (self.tag == key.tag()).then(|| (T::from_raw(self.old), T::from_raw(self.new)))
    }
}

/// An entity now [`contains`](gptags::TagCollection::contains) a tag that it did not.
///
/// A first `Effects.Debuff.Poison` sends one for `Effects`, one for `Effects.Debuff` and one for itself.
#[derive(EntityEvent, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Event, Clone, Debug, PartialEq, no_auto_register)]
#[type_path = "gptags_bevy"]
#[non_exhaustive]
pub struct FamilyGained {
    /// Who gained it.
    pub entity: Entity,
    /// A tag that it holds, or an ancestor of one.
    #[reflect(remote = reflect::Tag)]
    pub family: Tag,
    /// See [`TagChanged::is_play`].
    pub is_play: bool,
    /// See [`TagReplay`].
    pub is_replay: bool,
}

/// The last of a family has left an entity. For one entity and family, this and [`FamilyGained`] come by turns.
#[derive(EntityEvent, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Event, Clone, Debug, PartialEq, no_auto_register)]
#[type_path = "gptags_bevy"]
#[non_exhaustive]
pub struct FamilyLost {
    /// Who lost it.
    pub entity: Entity,
    /// A tag that it held, or an ancestor of one.
    #[reflect(remote = reflect::Tag)]
    pub family: Tag,
    /// See [`TagChanged::is_play`].
    pub is_play: bool,
    /// See [`TagReplay`].
    pub is_replay: bool,
}

/// Something happened to an effect of an entity. By then the index is current.
#[derive(EntityEvent, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectHappened {
    /// Who has the effect. It may have been despawned since.
    pub entity: Entity,
    /// What happened, and to which effect.
    pub event: EffectEvent,
}

/// One change of a value with its cause, for damage numbers, kill credit and a combat log.
///
/// Where [`TagChanged`] tells the net result, this tells each step. No log is kept until it has an observer.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ChangeLogged {
    /// Whose value it is. It may have been despawned since.
    pub entity: Entity,
    /// The tag, and the raw bits before and after.
    pub change: TagChange,
    /// What did it.
    pub cause: Cause,
    /// See [`TagReplay`].
    pub is_replay: bool,
}

impl ChangeLogged {
    /// Who ran the action, or applied the effect, that made the change. It may have been despawned since.
    pub fn source(&self) -> Option<Entity> {
        self.cause.source().and_then(entity_of)
    }

    /// The old and the new value in their type, if the change is of this key.
    pub fn values<T: TagValue>(&self, key: Key<T>) -> Option<(T, T)> {
        (self.change.tag == key.tag()).then(|| (T::from_raw(self.change.old), T::from_raw(self.change.new)))
    }
}

pub(crate) enum News {
    Changed(TagChanged),
    Lost(FamilyLost),
    Gained(FamilyGained),
    Effect(EffectHappened),
    Log(ChangeLogged),
    Action(Box<TagActionDone>),
}

/// The events that are worked out: those that have, or once had, an observer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wanted {
    pub(crate) changes: bool,
    pub(crate) families: bool,
    /// With what happens to effects, since a set keeps both or neither.
    pub(crate) log: bool,
}

impl Wanted {
    pub(crate) fn by(world: &World) -> Self {
        let log = is_observed::<ChangeLogged>(world) || is_observed::<EffectHappened>(world);
        let families = is_observed::<FamilyGained>(world) || is_observed::<FamilyLost>(world);
        Self { changes: log || is_observed::<TagChanged>(world), families, log }
    }
}

pub(crate) fn is_observed<E: Event>(world: &World) -> bool {
    world.event_key::<E>().is_some()
}

/// Events that wait their turn.
///
/// Bevy applies an observer's commands before it goes on. Without a queue, the events of a change that an observer
/// makes would overtake the rest of those of the change that it heard of.
#[derive(Resource, Default)]
pub(crate) struct Outbox {
    pub(crate) news: VecDeque<News>,
    pub(crate) wanted: Wanted,
    /// It is kept so that taking a set's news allocates nothing.
    taken: Vec<gptags_effects::News>,
    /// Shared while [`deliver`] runs. Unlike a flag, it is let go if an observer panics.
    busy: Arc<()>,
}

impl Outbox {
    /// Its contents, which the caller puts back.
    pub(crate) fn lend(&mut self) -> Self {
        Self { news: take(&mut self.news), wanted: self.wanted, taken: take(&mut self.taken), busy: self.busy.clone() }
    }

    #[inline]
    pub(crate) fn take_news(&mut self, entity: Entity, set: &mut EffectSet) {
        if set.has_news() {
            set.take_news(&mut self.taken);
            self.news.extend(self.taken.drain(..).map(|news| match news {
                gptags_effects::News::Effect(event) => News::Effect(EffectHappened { entity, event }),
                gptags_effects::News::Log(LogEntry { change, cause, .. }) => {
                    News::Log(ChangeLogged { entity, change, cause, is_replay: false })
                }
            }));
        }
    }

    /// Logs the changes from `start` on, which no set has made.
    pub(crate) fn log_as_load(&mut self, start: usize) {
        for at in start..self.news.len() {
            if let (true, &News::Changed(TagChanged { entity, tag, old, new, .. })) = (self.wanted.log, &self.news[at])
            {
                let change = TagChange { tag, old, new };
                self.news.push_back(News::Log(ChangeLogged { entity, change, cause: Cause::Load, is_replay: false }));
            }
        }
    }
}

/// Triggers all that waits, unless a call further up the stack is doing so.
pub(crate) fn deliver(world: &mut World) {
    let is_due = |outbox: &&Outbox| !outbox.news.is_empty() && Arc::strong_count(&outbox.busy) == 1;
    let Some(_busy) = world.get_resource::<Outbox>().filter(is_due).map(|outbox| outbox.busy.clone()) else { return };
    let is_replay = world.get_resource().is_some_and(TagReplay::is_replay);
    while let Some(news) = world.get_resource_mut::<Outbox>().and_then(|mut outbox| outbox.news.pop_front()) {
        match news {
            News::Changed(event) => trigger(world, TagChanged { is_replay, ..event }),
            News::Lost(event) => trigger(world, FamilyLost { is_replay, ..event }),
            News::Gained(event) => trigger(world, FamilyGained { is_replay, ..event }),
            News::Effect(mut happened) => {
                happened.event.is_replay = is_replay;
                trigger_anyway(world, happened);
            }
            News::Log(event) => trigger_anyway(world, ChangeLogged { is_replay, ..event }),
            News::Action(event) => trigger(world, TagActionDone { is_replay, ..*event }),
        }
    }
}

fn trigger<'a, E: EntityEvent<Trigger<'a>: Default>>(world: &mut World, event: E) {
    if world.get_entity(event.event_target()).is_ok() {
        trigger_anyway(world, event);
    }
}

/// Also for an entity that has been despawned.
fn trigger_anyway<'a, E: EntityEvent<Trigger<'a>: Default>>(world: &mut World, event: E) {
    if is_observed::<E>(world) {
        world.trigger(event);
        world.flush();
    }
}

/// Holds all events back while a command runs, and then triggers them and the one that it returns.
pub(crate) fn hold_back(world: &mut World, command: impl FnOnce(&mut World) -> Option<News>) {
    let busy = world.get_resource::<Outbox>().map(|outbox| outbox.busy.clone());
    let last = command(world);
    if let Some((_busy, mut outbox)) = busy.zip(world.get_resource_mut::<Outbox>()) {
        outbox.news.extend(last);
    }
    deliver(world);
}
