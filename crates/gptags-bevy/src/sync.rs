//! Keeps the index and the observers up with the components. Each path ends in [`catch_up`], which compares an entity
//! with its record, so it does no harm to look at one twice.

use crate::events::{Outbox, deliver};
use crate::index::Hierarchy;
use crate::{TagIndex, Tags, TagsMut};
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_ecs::world::DeferredWorld;
use gptags::{TagCollection, registry};

type Watch = SystemState<Query<'static, 'static, (Entity, Ref<'static, Tags>)>>;

/// How far the last catch-up got. All copies of [`sync_tags`] share it, so each change is looked at once.
#[derive(Resource, Default)]
pub(crate) struct Progress {
    watch: Option<Watch>,
    generation: u64,
    /// The disabling components that have observers.
    disabling: Vec<ComponentId>,
}

/// Brings the [`TagIndex`] and the observers up to date with changes made through `&mut Tags`, and with the registry.
///
/// The plugin runs it in [`TagSystems::Sync`](crate::TagSystems::Sync). Add it between two systems of your own when the
/// second must find what the first changed: `(poison, sync_tags, count_the_poisoned).chain()`. Spawning, inserting,
/// removing, despawning, disabling and [`TagCommands`](crate::TagCommands) do not wait for it.
///
/// It skips the tables in which nothing changed. After a change of the registry it visits every entity that has
/// [`Tags`], and moves the values of renamed tags to their new names.
///
/// # Panics
///
/// If the app lacks [`TagsPlugin`](crate::TagsPlugin).
pub fn sync_tags(world: &mut World) {
    let mut progress = world.get_resource_mut::<Progress>().expect("`sync_tags` needs `TagsPlugin`; add it to the app");
    // It is read first, so that a change on another thread from here on is caught next time.
    let generation = registry::generation();
    let registry_changed = std::mem::replace(&mut progress.generation, generation) != generation;
    #[cfg(feature = "effects")]
    crate::entity_effects::catch_up(world);
    if observe_disabling(world) || registry_changed {
        let mut world = DeferredWorld::from(&mut *world);
        for entity in world.resource::<TagIndex>().known() {
            follow_redirects(&mut world, entity);
            catch_up(&mut world, entity, Hierarchy::Changed);
        }
    }
    for entity in changed_entities(world) {
        catch_up(&mut world.into(), entity, Hierarchy::Same);
    }
    deliver(world);
}

fn changed_entities(world: &mut World) -> Vec<Entity> {
    let mut watch = world.resource_mut::<Progress>().watch.take().unwrap_or_else(|| Watch::new(world));
    let query = watch.get(world).expect("a query is always a valid parameter");
    let mut changed = Vec::new();
    if let Ok(tables) = query.contiguous_iter() {
        for (entities, tags) in tables {
            let (_, ticks) = ContiguousRef::split(tags);
            if ticks.summary_tick_is_changed() != Some(false) {
                let rows = entities.iter().zip(ticks.is_changed_iter());
                changed.extend(rows.filter(|(_, changed)| *changed).map(|(&entity, _)| entity));
            }
        }
    } else {
        // A disabling component in sparse storage rules out going table by table.
        changed.extend(query.iter().filter(|(_, tags)| tags.is_changed()).map(|(entity, _)| entity));
    }
    world.resource_mut::<Progress>().watch = Some(watch);
    changed
}

/// Watches `Disabled`, and each disabling component that the game has registered. Says whether one is new.
pub(crate) fn observe_disabling(world: &mut World) -> bool {
    let observed = &world.resource::<Progress>().disabling;
    let new: Vec<ComponentId> = disabling_ids(world).filter(|id| !observed.contains(id)).collect();
    for &id in &new {
        // A component is still there while its removal is observed, so both look once the change is over.
        let look = |entity, mut commands: Commands| commands.queue(move |w: &mut World| catch_up_and_tell(w, entity));
        world.spawn(
            Observer::new(move |on: On<Add<()>>, commands: Commands| look(on.entity, commands)).with_component(id),
        );
        world.spawn(
            Observer::new(move |on: On<Remove<()>>, commands: Commands| look(on.entity, commands)).with_component(id),
        );
        world.resource_mut::<Progress>().disabling.push(id);
    }
    !new.is_empty()
}

fn disabling_ids(world: &World) -> impl Iterator<Item = ComponentId> {
    world.get_resource::<DefaultQueryFilters>().into_iter().flat_map(DefaultQueryFilters::disabling_ids)
}

fn follow_redirects(world: &mut DeferredWorld, entity: Entity) {
    if let Some(mut tags) = world.get_mut::<Tags>(entity) {
        tags.edit(TagCollection::follow_redirects);
    }
}

pub(crate) fn catch_up_and_tell(world: &mut World, entity: Entity) {
    catch_up(&mut world.into(), entity, Hierarchy::Same);
    deliver(world);
}

fn catch_up(world: &mut DeferredWorld, entity: Entity, hierarchy: Hierarchy) {
    let Ok(found) = world.get_entity(entity) else { return };
    let Some(tags) = found.get::<Tags>().map(|tags| tags.0.clone()) else { return };
    let enabled = !disabling_ids(world).any(|id| found.contains_id(id));
    record(world, entity, tags, enabled, hierarchy);
}

/// A world without the plugin, such as that of a scene asset, has no index and gets no events.
fn record(world: &mut DeferredWorld, entity: Entity, tags: TagCollection, enabled: bool, hierarchy: Hierarchy) {
    let Some(mut index) = world.get_resource_mut::<TagIndex>() else { return };
    let mut news = Vec::new();
    if index.bypass_change_detection().update(entity, tags, enabled, hierarchy, &mut news) {
        index.set_changed();
    }
    if let Some(mut outbox) = world.get_resource_mut::<Outbox>() {
        outbox.news.extend(news);
    }
}

fn forget(world: &mut DeferredWorld, entity: Entity) {
    if let Some(mut index) = world.get_resource_mut::<TagIndex>()
        && index.bypass_change_detection().forget(entity)
    {
        index.set_changed();
    }
}

pub(crate) fn on_insert(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    // A scene may have been read before the source that renames its tags.
    follow_redirects(&mut world, entity);
    catch_up(&mut world, entity, Hierarchy::Same);
    world.commands().queue(deliver);
}

pub(crate) fn on_remove(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    // No later catch-up will see it, so it must also lose the families of tags that were unregistered just now.
    record(&mut world, entity, TagCollection::new(), false, Hierarchy::Changed);
    forget(&mut world, entity);
    world.commands().queue(deliver);
}

/// It runs before [`on_remove`], which then has nothing to tell.
pub(crate) fn on_despawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    forget(&mut world, entity);
}
