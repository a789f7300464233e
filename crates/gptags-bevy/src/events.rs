//! What observers hear, and the queue that keeps it in order.

use crate::{TagActionDone, reflect};
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use gptags::{Key, Tag, TagValue};
use std::collections::VecDeque;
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
}

pub(crate) enum News {
    Changed(TagChanged),
    Lost(FamilyLost),
    Gained(FamilyGained),
    Action(Box<TagActionDone>),
    #[cfg(feature = "effects")]
    Effect(Box<crate::EffectHappened>),
}

impl News {
    /// A bit of its own for each variant.
    fn kind(&self) -> u8 {
        match self {
            Self::Changed(_) => 1,
            Self::Lost(_) => 2,
            Self::Gained(_) => 4,
            Self::Action(_) => 8,
            #[cfg(feature = "effects")]
            Self::Effect(_) => 16,
        }
    }
}

/// Events that wait their turn.
///
/// Bevy applies an observer's commands before it goes on. Without a queue, the events of a change that an observer
/// makes would overtake the rest of those of the change that it heard of.
#[derive(Resource, Default)]
pub(crate) struct Outbox {
    pub(crate) news: VecDeque<News>,
    /// Shared while [`deliver`] runs. Unlike a flag, it is let go if an observer panics.
    busy: Arc<()>,
}

impl Outbox {
    /// The next event, after dropping those of some [kinds](News::kind).
    fn next_but(&mut self, kinds: u8) -> Option<News> {
        std::iter::from_fn(|| self.news.pop_front()).find(|news| news.kind() & kinds == 0)
    }
}

/// Triggers all that waits, unless a call further up the stack is doing so.
pub(crate) fn deliver(world: &mut World) {
    let is_due = |outbox: &&Outbox| !outbox.news.is_empty() && Arc::strong_count(&outbox.busy) == 1;
    let Some(_busy) = world.get_resource::<Outbox>().filter(is_due).map(|outbox| outbox.busy.clone()) else { return };
    // The kinds of event that have no observer. It is forgotten after each trigger, since an observer may add others.
    let mut unobserved = 0;
    while let Some(news) = world.get_resource_mut::<Outbox>().and_then(|mut outbox| outbox.next_but(unobserved)) {
        let kind = news.kind();
        let is_observed = match news {
            News::Changed(event) => trigger(world, event),
            News::Lost(event) => trigger(world, event),
            News::Gained(event) => trigger(world, event),
            News::Action(event) => trigger(world, *event),
            #[cfg(feature = "effects")]
            News::Effect(event) => trigger(world, *event),
        };
        unobserved = if is_observed { 0 } else { unobserved | kind };
    }
}

/// Holds all events back while `change` runs, and then triggers them and the one that it returns.
pub(crate) fn tell_afterwards(world: &mut World, change: impl FnOnce(&mut World) -> News) {
    let busy = world.get_resource::<Outbox>().map(|outbox| outbox.busy.clone());
    let last = change(world);
    drop(busy);
    if let Some(mut outbox) = world.get_resource_mut::<Outbox>() {
        outbox.news.push_back(last);
    }
    deliver(world);
}

/// Says whether any observer watches this kind of event.
fn trigger<'a, E: EntityEvent<Trigger<'a>: Default>>(world: &mut World, event: E) -> bool {
    let observers = world.event_key::<E>().and_then(|key| world.observers().try_get_observers(key));
    let is_observed =
        observers.is_some_and(|it| !it.global_observers().is_empty() || !it.entity_observers().is_empty());
    if is_observed && world.get_entity(event.event_target()).is_ok() {
        world.trigger(event);
        world.flush();
    }
    is_observed
}
