//! The component, and how it agrees with the entity's [`Tags`].

use crate::{Tags, TagsMut, sync};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_reflect::prelude::*;
use gptags::{TagChange, TagCollection, registry};
use gptags_effects::{EffectEvent, EffectSet};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError};

/// An entity's base tags and the effects on them: an [`EffectSet`], which it dereferences to.
///
/// The entity's [`Tags`] become its current tags when it is inserted, and again at each [`sync_tags`](crate::sync_tags).
/// A change that the game makes to those `Tags` goes into the base. If an effect is changing that same tag, it is not
/// clear what the base should become, so the change is undone with a warning; make it with [`EffectSet::edit_base`].
///
/// To roll back, replace the whole component or call [`EffectSet::assign`]. Replacing the set inside it would drop the
/// subscription that [`EffectHappened`](crate::EffectHappened) comes from.
#[derive(Component, Reflect)]
#[component(on_insert = on_insert)]
#[require(Tags)]
#[reflect(opaque, Component, Clone, Debug, PartialEq, Serialize, Deserialize, no_auto_register)]
#[type_path = "gptags_bevy"]
pub struct Effects {
    set: EffectSet,
    link: Box<Link>,
}

/// What ties a set to its entity. None of it is saved or cloned.
struct Link {
    shown: Shown,
    /// The generation of the registry that the set last followed redirects in.
    generation: Option<u64>,
    /// What observers have yet to hear.
    events: Arc<Mutex<Vec<EffectEvent>>>,
}

/// What the entity's `Tags` were last set to, in order to find the game's changes to them.
enum Shown {
    /// Nothing yet. It becomes known when the component is inserted.
    New,
    /// Nothing until the next sync. A clone or a loaded set often comes with saved `Tags`, which may be inserted after it
    /// and be older than it. Those must not be taken for a change.
    Restored,
    Tags(Box<TagCollection>),
}

impl Effects {
    /// These base tags, and no effects. They replace any [`Tags`] that the entity has.
    pub fn new(base: TagCollection) -> Self {
        EffectSet::new(base).into()
    }

    fn linked(mut set: EffectSet, shown: Shown) -> Self {
        let link = Link { shown, generation: None, events: Arc::default() };
        let events = Arc::downgrade(&link.events);
        set.subscribe_effects(move |event| {
            if let Some(events) = events.upgrade() {
                events.lock().unwrap_or_else(PoisonError::into_inner).push(event.clone());
            }
        });
        Self { set, link: Box::new(link) }
    }

    /// Takes in what has changed around the set: the registry, and the entity's `Tags`. Says whether anything had.
    pub(super) fn take_in(&mut self, entity: Entity, tags: &mut Mut<'_, Tags>) -> bool {
        let generation = Some(registry::generation());
        let is_stale = std::mem::replace(&mut self.link.generation, generation) != generation;
        if is_stale {
            self.set.follow_redirects();
        }
        let Shown::Tags(shown) = &mut self.link.shown else { return is_stale };
        if is_stale {
            // A rename must not look like the game removing one tag and adding another.
            shown.follow_redirects();
            tags.edit(TagCollection::follow_redirects);
        }
        if tags.0 == **shown {
            return is_stale;
        }
        self.set.edit_base(|base| {
            for change @ TagChange { tag, old, new } in tags.changes_since(shown) {
                if base.value(tag) == old {
                    base.set_raw(tag, new);
                } else {
                    log::warn!(
                        "undid the change `{change}` to the `Tags` of {entity}, because its `Effects` change that tag too; \
                         change the base with `Effects::edit_base`, or dispel the effect"
                    );
                }
            }
        });
        shown.assign(tags);
        true
    }

    /// Makes the entity's `Tags` the current tags, and gives the events since the last call.
    pub(super) fn show(&mut self, tags: &mut Mut<'_, Tags>) -> Vec<EffectEvent> {
        if tags.0 != *self.set.tags() {
            tags.0.assign(self.set.tags());
        }
        match &mut self.link.shown {
            Shown::Tags(shown) => shown.assign(self.set.tags()),
            unknown => *unknown = Shown::Tags(Box::new(self.set.tags().clone())),
        }
        std::mem::take(&mut self.link.events.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

fn on_insert(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(mut effects) = world.get_mut::<Effects>(entity) else { return };
    let current = effects.tags().clone();
    if !matches!(effects.link.shown, Shown::Restored) {
        effects.link.shown = Shown::Tags(Box::new(current.clone()));
    }
    if let Some(mut tags) = world.get_mut::<Tags>(entity) {
        tags.assign(&current);
    }
    world.commands().queue(move |world: &mut World| sync::catch_up_and_tell(world, entity));
}

impl From<EffectSet> for Effects {
    fn from(set: EffectSet) -> Self {
        Self::linked(set, Shown::New)
    }
}

impl Deref for Effects {
    type Target = EffectSet;

    #[inline]
    fn deref(&self) -> &EffectSet {
        &self.set
    }
}

impl DerefMut for Effects {
    #[inline]
    fn deref_mut(&mut self) -> &mut EffectSet {
        &mut self.set
    }
}

impl Clone for Effects {
    fn clone(&self) -> Self {
        Self::linked(self.set.clone(), Shown::Restored)
    }
}

impl PartialEq for Effects {
    fn eq(&self, other: &Self) -> bool {
        self.set == other.set
    }
}

impl Eq for Effects {}

impl fmt::Debug for Effects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Effects").field(&self.set).finish()
    }
}

impl Serialize for Effects {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.set.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Effects {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        EffectSet::deserialize(deserializer).map(|set| Self::linked(set, Shown::Restored))
    }
}
