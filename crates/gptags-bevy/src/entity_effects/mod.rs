//! Effects on entities.

mod commands;
mod component;

pub use commands::EffectCommands;
pub use component::Effects;

use crate::events::{News, Outbox};
use crate::{TagSystems, Tags, sync_tags};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::Time;
use gptags::{Tag, registry};
use gptags_effects::EffectEvent;

/// Advances each [`Effects`] on fixed time, and keeps the entity's [`Tags`] current. It needs the feature `effects`.
///
/// Add it beside [`TagsPlugin`](crate::TagsPlugin) and Bevy's `TimePlugin`, which is among `DefaultPlugins`.
#[derive(Clone, Copy, Debug, Default)]
pub struct TagEffectsPlugin;

impl Plugin for TagEffectsPlugin {
    fn build(&self, app: &mut App) {
        let systems = (advance_effects.in_set(TagSystems::Effects), sync_tags.in_set(TagSystems::Sync));
        app.register_type::<Effects>().add_systems(FixedPreUpdate, systems.chain());
    }
}

/// Something happened to an effect of an entity. By then its [`Tags`] and the index are current.
#[derive(EntityEvent, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectHappened {
    /// Who has the effect.
    pub entity: Entity,
    /// What happened, and to which effect.
    pub event: EffectEvent,
}

/// Advances each [`Effects`] by the delta of `Time`. It marks one as changed only if a period or an expiry was due.
///
/// [`TagEffectsPlugin`] runs it in `FixedPreUpdate`. A game with a schedule of its own, as for rollback, leaves that plugin
/// out and adds `(advance_effects, sync_tags).chain()` there.
pub fn advance_effects(time: Res<Time>, mut entities: Query<(Entity, &mut Effects, &mut Tags)>) {
    let step = time.delta();
    for (entity, mut effects, mut tags) in &mut entities {
        if effects.until_due().is_some_and(|due| due <= step) {
            effects.take_in(entity, &mut tags);
            effects.advance(step);
        } else {
            effects.bypass_change_detection().advance(step);
        }
    }
}

/// The first part of [`sync_tags`]: brings the [`Tags`] of entities that have [`Effects`] up to date.
pub(crate) fn catch_up(world: &mut World) {
    if world.component_id::<Effects>().is_some() {
        world.run_system_cached(reconcile_changed).expect("`sync_tags` has found the plugin's resources");
    }
}

/// Takes in what the game did to the entity's `Tags`, and then sets these raw values in its base. It is false if the entity
/// has no [`Effects`].
pub(crate) fn edit_base(world: &mut World, entity: Entity, values: &[(Tag, u64)]) -> bool {
    let has_effects = world.get::<Effects>(entity).is_some();
    if has_effects {
        let values = values.to_vec();
        world.entity_mut(entity).edit_effects(|effects| effects.edit_base(|base| base.extend(values)));
    }
    has_effects
}

fn reconcile_changed(
    mut entities: Query<(Entity, &mut Effects, &mut Tags)>,
    mut outbox: ResMut<Outbox>,
    mut last_generation: Local<u64>,
) {
    let generation = registry::generation();
    let registry_changed = std::mem::replace(&mut *last_generation, generation) != generation;
    for (entity, mut effects, mut tags) in &mut entities {
        if registry_changed || effects.is_changed() || tags.is_changed() {
            if effects.bypass_change_detection().take_in(entity, &mut tags) {
                effects.set_changed();
            }
            outbox.news.extend(news(entity, effects.bypass_change_detection().show(&mut tags)));
        }
    }
}

fn news(entity: Entity, events: Vec<EffectEvent>) -> impl Iterator<Item = News> {
    events.into_iter().map(move |event| News::Effect(Box::new(EffectHappened { entity, event })))
}
