//! Changing an entity's effects by command.

use super::{Effects, news};
use crate::events::Outbox;
use crate::{TagCommands, Tags, sync};
use bevy_ecs::prelude::*;
use gptags::TagCollection;
use gptags_effects::{Effect, EffectSet};

/// Changes for `commands.entity(..)` and `world.entity_mut(..)`. [`Tags`], the index and the events follow as each is
/// applied.
///
/// An entity without [`Effects`] gets them, with its `Tags` as the base. One that has been despawned is left alone.
pub trait EffectCommands: TagCommands {
    /// Makes any change, such as `|effects| _ = effects.dispel(family)`.
    fn edit_effects(&mut self, change: impl FnOnce(&mut EffectSet) + Send + 'static) -> &mut Self;

    /// Applies an effect that `source` causes, which may be this same entity. Observers hear if it is refused.
    ///
    /// The id of the source is `source.to_bits()`. Its tags are read when the command is applied, and count as empty if
    /// it has been despawned by then.
    fn apply_effect(&mut self, effect: Effect, source: Entity) -> &mut Self;
}

impl EffectCommands for EntityCommands<'_> {
    fn edit_effects(&mut self, change: impl FnOnce(&mut EffectSet) + Send + 'static) -> &mut Self {
        self.queue_silenced(|mut entity: EntityWorldMut| {
            entity.edit_effects(change);
        })
    }

    fn apply_effect(&mut self, effect: Effect, source: Entity) -> &mut Self {
        self.queue_silenced(move |mut entity: EntityWorldMut| {
            entity.apply_effect(effect, source);
        })
    }
}

impl EffectCommands for EntityWorldMut<'_> {
    fn edit_effects(&mut self, change: impl FnOnce(&mut EffectSet) + Send + 'static) -> &mut Self {
        if !self.is_despawned() && !self.contains::<Effects>() {
            let base = tags_of(self.world(), self.id());
            self.insert(Effects::new(base));
        }
        // An observer of the insertion, or of the previous call in a chain, may have despawned it.
        if self.is_despawned() {
            return self;
        }
        let entity = self.id();
        let Ok((mut effects, mut tags)) = self.get_components_mut::<(&mut Effects, &mut Tags)>() else { return self };
        effects.take_in(entity, &mut tags);
        change(&mut effects);
        let events = effects.show(&mut tags);
        self.world_scope(|world| {
            if let Some(mut outbox) = world.get_resource_mut::<Outbox>() {
                outbox.news.extend(news(entity, events));
            }
            sync::catch_up_and_tell(world, entity);
        });
        self
    }

    fn apply_effect(&mut self, effect: Effect, source: Entity) -> &mut Self {
        let source_tags = tags_of(self.world(), source);
        self.edit_effects(move |effects| {
            let _told_as_an_event = effects.apply(&effect, source.to_bits(), &source_tags);
        })
    }
}

fn tags_of(world: &World, entity: Entity) -> TagCollection {
    world.get::<Tags>(entity).map(|tags| tags.0.clone()).unwrap_or_default()
}
