//! Hearing of a set's changes.

use super::{EffectSet, State};
use crate::application::Entry;
use crate::{EffectEvent, EffectEventKind};
use gptags::{SubscriptionId, Tag, TagChange, TagCollection};

type Callback = Box<dyn FnMut(&EffectEvent) + Send + Sync>;

pub(super) struct Subscribers {
    /// The current tags as of the end of the last call, with the subscribers to tags. Working out the current tags goes
    /// through states that nobody should hear of, so that happens in another collection.
    heard: TagCollection,
    to_effects: Vec<(SubscriptionId, Callback)>,
}

/// Subscribers to tags hear the net change of the current tags once, at the end of each call that changes the set.
impl EffectSet {
    fn subscribers(&mut self) -> &mut Subscribers {
        let State { subscribers, current, .. } = &mut *self.state;
        subscribers.get_or_insert_with(|| Box::new(Subscribers { heard: current.clone(), to_effects: Vec::new() }))
    }

    /// Calls `f` when the current value of a tag, or of a descendant of it, changes.
    pub fn subscribe(&mut self, family: Tag, f: impl FnMut(TagChange) + Send + Sync + 'static) -> SubscriptionId {
        self.subscribers().heard.subscribe(family, f)
    }

    /// Calls `f` when the current value of the tag itself changes.
    pub fn subscribe_exact(&mut self, tag: Tag, f: impl FnMut(TagChange) + Send + Sync + 'static) -> SubscriptionId {
        self.subscribers().heard.subscribe_exact(tag, f)
    }

    /// Calls `f` when the current value of any tag changes.
    pub fn subscribe_all(&mut self, f: impl FnMut(TagChange) + Send + Sync + 'static) -> SubscriptionId {
        self.subscribers().heard.subscribe_all(f)
    }

    /// Calls `f(true)` when the first of a family comes to the current tags, and `f(false)` when the last one leaves.
    pub fn subscribe_presence(&mut self, family: Tag, f: impl FnMut(bool) + Send + Sync + 'static) -> SubscriptionId {
        self.subscribers().heard.subscribe_presence(family, f)
    }

    /// Calls `f` for each thing that happens to an effect, in order, and before subscribers to tags hear the result.
    pub fn subscribe_effects(&mut self, f: impl FnMut(&EffectEvent) + Send + Sync + 'static) -> SubscriptionId {
        let id = SubscriptionId::unique();
        self.subscribers().to_effects.push((id, Box::new(f)));
        id
    }

    /// Ends a subscription of any kind. It does nothing if that has ended, or belongs to another set.
    pub fn unsubscribe(&mut self, subscription: SubscriptionId) {
        if let Some(subscribers) = &mut self.state.subscribers {
            subscribers.heard.unsubscribe(subscription);
            subscribers.to_effects.retain(|(id, _)| *id != subscription);
        }
    }
}

impl Entry {
    pub(super) fn event(&self, kind: EffectEventKind) -> EffectEvent {
        EffectEvent { effect: self.effect.tag(), source: self.source, id: Some(self.id), kind }
    }
}

impl Subscribers {
    fn tell(&mut self, event: &EffectEvent) {
        self.to_effects.iter_mut().for_each(|(_, callback)| callback(event));
    }
}

impl State {
    #[inline]
    pub(super) fn tell(&mut self, event: impl FnOnce() -> EffectEvent) {
        if let Some(subscribers) = &mut self.subscribers {
            subscribers.tell(&event());
        }
    }

    /// Tells of the entry at a position.
    #[inline]
    pub(super) fn tell_at(&mut self, at: usize, kind: EffectEventKind) {
        if let Some(subscribers) = &mut self.subscribers {
            subscribers.tell(&self.entries[at].event(kind));
        }
    }

    /// Tells subscribers to tags how the current tags differ from what they last heard.
    #[inline]
    pub(super) fn publish(&mut self) {
        if let Some(subscribers) = self.subscribers.as_mut().filter(|subscribers| subscribers.heard != self.current) {
            subscribers.heard.assign(&self.current);
        }
    }

    /// Tells presence subscribers what a change of the registry did to their families.
    pub(super) fn refresh_subscribers(&mut self) {
        self.subscribers.iter_mut().for_each(|subscribers| subscribers.heard.refresh());
    }
}
