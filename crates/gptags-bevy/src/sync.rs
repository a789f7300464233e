//! Keeps the index and the observers up with the components. Each path ends in the index comparing an entity with its
//! copy, so it does no harm to look at one twice.

use crate::component::Untold;
use crate::events::{Outbox, Wanted, deliver};
use crate::index::Now;
use crate::versions::{OnAdd, OnRemove};
use crate::{TagIndex, Tags, TagsMut};
use bevy_ecs::change_detection::{ContiguousComponentTicksRef, Tick};
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemState};
use bevy_ecs::world::DeferredWorld;
use std::mem;

type Watched<'w, 's> = Query<'w, 's, (Entity, &'static mut Tags)>;
type Watch = SystemState<(Watched<'static, 'static>, ResMut<'static, TagIndex>, ResMut<'static, Outbox>)>;

/// How many change ticks are tested at once. The compiler makes that a few vector instructions.
const TICKS_AT_ONCE: usize = 16;

/// How far the last catch-up got. All copies of [`sync_tags`] share it, so each change is looked at once.
#[derive(Resource, Default)]
pub(crate) struct Progress {
    watch: Option<Box<Watch>>,
    generations: Option<(u64, u64)>,
    /// The disabling components that have observers.
    disabling: Vec<ComponentId>,
}

/// Brings the [`TagIndex`] and the observers up to date with changes made through `&mut Tags`, and with reloads.
///
/// The plugin runs it in [`TagSystems::Sync`](crate::TagSystems::Sync). Add it between two systems of your own when the
/// second must find what the first changed: `(poison, sync_tags, count_the_poisoned).chain()`. Spawning, inserting,
/// removing, despawning, disabling and [`TagCommands`](crate::TagCommands) do not wait for it.
///
/// With Bevy 0.20 it skips the tables in which nothing changed. After a change of the registry or the library it visits every entity.
///
/// # Panics
///
/// If the app lacks [`TagsPlugin`](crate::TagsPlugin).
pub fn sync_tags(world: &mut World) {
    let mut progress = world.get_resource_mut::<Progress>().expect("`sync_tags` needs `TagsPlugin`; add it to the app");
    // They are read first, so that a change on another thread from here on is caught next time.
    let now = generations();
    let (watch, is_reloaded) = (progress.watch.take(), progress.generations.replace(now) != Some(now));
    let mut watch = watch.unwrap_or_else(|| Box::new(with_disabled(world)));
    if observe_disabling(world) || is_reloaded {
        for entity in everyone(world) {
            catch_up(&mut world.into(), entity, true);
        }
    }

    let (mut watched, mut index, mut outbox) = watch.get_mut(world).expect("the plugin has added the resources");
    let (unmarked, mut differs) = (index.bypass_change_detection(), is_reloaded);
    unmarked.tidy(is_reloaded);
    for_each_changed(&mut watched, |entity, tags| differs |= visit(entity, tags, None, false, unmarked, &mut outbox));
    if differs {
        index.set_changed();
    }
    world.resource_mut::<Progress>().watch = Some(watch);
    deliver(world);
}

fn for_each_changed(watched: &mut Watched, mut visit: impl FnMut(Entity, &mut Tags)) {
    for (entities, tags) in watched.contiguous_iter_mut().expect("`Tags` are stored in tables") {
        let (tags, ticks) = ContiguousMut::bypass_change_detection_split(tags);
        let ticks = ContiguousComponentTicksRef::from(ticks);
        #[cfg(not(bevy_0_19))]
        if ticks.summary_tick_is_changed() == Some(false) {
            continue;
        }
        let is_new = |tick: &Tick| tick.is_newer_than(ticks.last_run(), ticks.this_run());
        for (nth, group) in ticks.changed().chunks(TICKS_AT_ONCE).enumerate() {
            if group.iter().fold(false, |any, tick| any | is_new(tick)) {
                let rows = (nth * TICKS_AT_ONCE..).zip(group).filter(|(_, tick)| is_new(tick));
                rows.for_each(|(row, _)| visit(entities[row], &mut tags[row]));
            }
        }
    }
}

/// System parameters whose queries see the entities that have any disabling component.
pub(crate) fn with_disabled<P: SystemParam>(world: &mut World) -> SystemState<P> {
    world.resource_scope(|world, _: Mut<DefaultQueryFilters>| SystemState::new(world))
}

fn everyone(world: &mut World) -> Vec<Entity> {
    let Some(tags) = world.component_id::<Tags>() else { return Vec::new() };
    let archetypes = world.archetypes().iter().filter(|archetype| archetype.contains(tags));
    archetypes.flat_map(|archetype| archetype.entities().iter().map(|entity| entity.id())).collect()
}

/// That of the registry, and that of the library of effects.
pub(crate) fn generations() -> (u64, u64) {
    (gptags::registry::generation(), gptags_effects::library::generation())
}

/// Starts to work out the events that have got their first observer.
pub(crate) fn follow_observers(world: &mut World) {
    let now = Wanted::by(world);
    let before = mem::replace(&mut world.resource_mut::<Outbox>().wanted, now);
    if now.families != before.families {
        world.resource_mut::<TagIndex>().bypass_change_detection().note_families();
    }
    if now.log != before.log {
        for entity in everyone(world) {
            if let Some(mut tags) = world.get_mut::<Tags>(entity) {
                tags.bypass_change_detection().view.set.keep_news(true);
            }
        }
    }
}

/// Watches `Disabled`, and each disabling component that the game has registered. Says whether one is new.
pub(crate) fn observe_disabling(world: &mut World) -> bool {
    let observed = &world.resource::<Progress>().disabling;
    let new: Vec<ComponentId> = disabling_ids(world).filter(|id| !observed.contains(id)).collect();
    // A component is still there while its removal is observed, so both look once the change is over.
    let look = |entity, mut commands: Commands| {
        commands.queue(move |world: &mut World| {
            catch_up(&mut world.into(), entity, false);
            deliver(world);
        });
    };
    for &id in &new {
        let added = Observer::new(move |on: OnAdd<()>, commands: Commands| look(on.entity, commands));
        let removed = Observer::new(move |on: OnRemove<()>, commands: Commands| look(on.entity, commands));
        world.spawn(added.with_component(id));
        world.spawn(removed.with_component(id));
        world.resource_mut::<Progress>().disabling.push(id);
    }
    !new.is_empty()
}

fn disabling_ids(world: &World) -> impl Iterator<Item = ComponentId> {
    world.get_resource::<DefaultQueryFilters>().into_iter().flat_map(DefaultQueryFilters::disabling_ids)
}

/// Tells what has happened to one entity, and says whether that may alter an answer of the index.
#[inline]
fn visit(
    entity: Entity,
    tags: &mut Tags,
    is_enabled: Option<bool>,
    is_reloaded: bool,
    index: &mut TagIndex,
    outbox: &mut Outbox,
) -> bool {
    let (untold, set, row) = (mem::replace(&mut tags.untold, Untold::Nothing), &mut tags.view.set, &mut tags.row);
    let arrived = match &untold {
        Untold::Arrival => Some(set.tags()),
        Untold::PlayAfter { arrived, .. } => Some(&**arrived),
        Untold::Nothing | Untold::Play => None,
    };
    let mut differs = false;
    if let Some(tags) = arrived {
        let start = outbox.news.len();
        differs = index.update(Now { entity, tags, is_enabled, is_play: false, is_reloaded }, row, outbox);
        outbox.log_as_load(start);
    }
    if outbox.wanted.log {
        outbox.take_news(entity, set);
    }
    set.keep_news(outbox.wanted.log);
    set.set_id(entity.to_bits());
    if !matches!(untold, Untold::Arrival) {
        let is_play = !matches!(untold, Untold::Nothing);
        differs |= index.update(Now { entity, tags: set.tags(), is_enabled, is_play, is_reloaded }, row, outbox);
    }
    differs
}

/// Takes the index and the outbox out of the world, so that a component can be borrowed beside them.
///
/// A world without the plugin, such as that of a scene asset, has no index and gets no events.
fn with_index(world: &mut DeferredWorld, work: impl FnOnce(&mut DeferredWorld, &mut TagIndex, &mut Outbox) -> bool) {
    let Some(mut outbox) = world.get_resource_mut::<Outbox>().map(|mut outbox| outbox.lend()) else { return };
    let mut index = mem::take(world.resource_mut::<TagIndex>().bypass_change_detection());
    let differs = work(world, &mut index, &mut outbox);
    *world.resource_mut::<Outbox>() = outbox;
    let mut home = world.resource_mut::<TagIndex>();
    *home.bypass_change_detection() = index;
    if differs {
        home.set_changed();
    }
}

pub(crate) fn catch_up(world: &mut DeferredWorld, entity: Entity, is_reloaded: bool) {
    with_index(world, |world, index, outbox| {
        let is_enabled = world.get_entity(entity).is_ok_and(|it| !disabling_ids(world).any(|id| it.contains_id(id)));
        let Some(mut tags) = world.get_mut::<Tags>(entity) else { return false };
        let mut differs = visit(entity, tags.bypass_change_detection(), Some(is_enabled), false, index, outbox);
        if is_reloaded {
            tags.effects_mut().refresh();
            let tags = tags.bypass_change_detection();
            tags.untold = Untold::Nothing;
            differs |= visit(entity, tags, None, true, index, outbox);
        }
        differs
    });
}

pub(crate) fn on_insert(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    // What was done to a component before it was inserted is part of its arrival, unless a command made it.
    let is_first =
        |tags: &Tags| matches!(tags.untold, Untold::PlayAfter { .. }) && tags.effects().id() == entity.to_bits();
    let is_watched = world.get_resource::<Outbox>().is_some();
    if let Some(mut tags) = world.get_mut::<Tags>(entity).filter(|tags| !(is_watched && is_first(tags))) {
        tags.untold = if is_watched { Untold::Arrival } else { Untold::Nothing };
        tags.view.set.set_id(entity.to_bits());
        tags.view.set.keep_news(false);
        tags.view.set.refresh();
    }
    catch_up(&mut world, entity, false);
    world.commands().queue(deliver);
}

pub(crate) fn on_remove(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    with_index(&mut world, |world, index, outbox| {
        // The blow that kills often comes in the frame of the despawn.
        if let Some(mut tags) = world.get_mut::<Tags>(entity).filter(|_| outbox.wanted.log) {
            outbox.take_news(entity, &mut tags.bypass_change_detection().view.set);
        }
        index.remove(entity, outbox)
    });
    world.commands().queue(deliver);
}
