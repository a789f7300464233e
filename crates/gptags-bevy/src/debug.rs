//! Shows every entity's tags to the debugger.

use crate::versions::OnRemove;
use crate::{TagSystems, Tags, TagsMut};
use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use gptags_debug::Debugger;

/// Attaches the game to `cargo gptags edit`, which shows each entity that has [`Tags`], by its `Name`.
///
/// In a release build it does nothing, unless the game has inserted a [`TagDebugger`] of `Debugger::always()`.
#[derive(Clone, Copy, Debug, Default)]
pub struct TagDebugPlugin;

/// The plugin's debugger, as for `record_to`.
#[derive(Resource, Default)]
pub struct TagDebugger(pub Debugger);

impl Plugin for TagDebugPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<TagDebugger>().add_systems(Last, watch.before(TagSystems::Sync)).add_observer(watch_last);
    }
}

type Watched<'a> = (Entity, Option<&'a Name>, &'a mut Tags);

impl TagDebugger {
    fn watch(&mut self, (entity, name, mut tags): (Entity, Option<&Name>, Mut<Tags>)) {
        let name = || name.map_or_else(|| entity.to_string(), |name| format!("{name} ({entity})"));
        self.0.watch_by_id(entity.to_bits(), name, &mut *tags.effects_mut());
    }
}

fn watch(mut debugger: ResMut<TagDebugger>, mut entities: Query<Watched, Allow<Disabled>>) {
    if debugger.0.is_active() {
        entities.iter_mut().for_each(|entity| debugger.watch(entity));
    }
    debugger.0.end_frame();
}

/// The blow that kills often comes in the frame of the despawn.
fn watch_last(removal: OnRemove<Tags>, mut debugger: ResMut<TagDebugger>, mut entities: Query<Watched>) {
    entities.get_mut(removal.entity).into_iter().for_each(|entity| debugger.watch(entity));
}
