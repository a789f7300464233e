//! Keeps the index and the observers up with the components. Each path ends in the index comparing an entity with its
//! copy, so it does no harm to look at one twice.

use crate::events::{News, Outbox, deliver};
use crate::index::Now;
use crate::{TagIndex, Tags, TagsMut};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_ecs::world::DeferredWorld;
use gptags::{TagCollection, registry};
use std::collections::VecDeque;

type Watched<'w, 's> = Query<'w, 's, (Entity, Ref<'static, Tags>)>;
type Watch = SystemState<(Watched<'static, 'static>, ResMut<'static, TagIndex>, ResMut<'static, Outbox>)>;

/// How many change ticks are tested at once. The compiler makes that a few vector instructions.
const TICKS_AT_ONCE: usize = 16;

/// How far the last catch-up got. All copies of [`sync_tags`] share it, so each change is looked at once.
#[derive(Resource, Default)]
pub(crate) struct Progress {
    watch: Option<Box<Watch>>,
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
/// It skips the tables in which nothing changed. After a change of the registry it visits the entities that have a
/// [changed tag](registry::changed_since), and moves the values of renamed tags to their new names.
///
/// # Panics
///
/// If the app lacks [`TagsPlugin`](crate::TagsPlugin).
pub fn sync_tags(world: &mut World) {
    let mut progress = world.get_resource_mut::<Progress>().expect("`sync_tags` needs `TagsPlugin`; add it to the app");
    // It is read first, so that a change on another thread from here on is caught next time.
    let generation = registry::generation();
    let seen = std::mem::replace(&mut progress.generation, generation);
    let watch = progress.watch.take();
    #[cfg(feature = "effects")]
    crate::entity_effects::catch_up(world);
    let is_disabling_new = observe_disabling(world);
    // A query leaves out only the disabling components that were registered when it was made.
    let mut watch = watch.filter(|_| !is_disabling_new).unwrap_or_else(|| Box::new(Watch::new(world)));
    let (watched, mut index, mut outbox) = watch.get_mut(world).expect("`TagsPlugin` has added the resources");
    if is_disabling_new || seen != generation {
        let changed_tags = registry::changed_since(seen).filter(|_| !is_disabling_new);
        let affected = changed_tags.map_or_else(|| index.known(), |tags| index.using(&tags));
        let mut changed = Vec::new();
        for_each_changed(&watched, |entity, _| changed.push(entity));
        catch_up_with_registry(&mut world.into(), &affected, &changed);
    } else {
        let (news, mut differs) = (&mut outbox.news, false);
        for_each_changed(&watched, |entity, tags| {
            differs |= index.bypass_change_detection().update(Now { entity, tags, is_enabled: true }, news);
        });
        if differs {
            index.set_changed();
        }
    }
    world.resource_mut::<Progress>().watch = Some(watch);
    deliver(world);
}

fn for_each_changed(watched: &Watched, mut visit: impl FnMut(Entity, &Tags)) {
    let Ok(tables) = watched.contiguous_iter() else {
        // A disabling component in sparse storage rules out going table by table.
        return watched.iter().filter(|(_, tags)| tags.is_changed()).for_each(|(entity, tags)| visit(entity, &tags));
    };
    for (entities, tags) in tables {
        let (tags, ticks) = ContiguousRef::split(tags);
        if ticks.summary_tick_is_changed() == Some(false) {
            continue;
        }
        let (last_run, this_run) = (ticks.last_run(), ticks.this_run());
        let changed_among = |ticks: &[Tick]| {
            let bits =
                ticks.iter().enumerate().map(|(nth, tick)| u32::from(tick.is_newer_than(last_run, this_run)) << nth);
            bits.fold(0, |all, bit| all | bit)
        };
        let (groups, rest) = ticks.changed().as_chunks::<TICKS_AT_ONCE>();
        for (group, mut bits) in
            groups.iter().map(|ticks| changed_among(ticks)).chain([changed_among(rest)]).enumerate()
        {
            while bits != 0 {
                let row = group * TICKS_AT_ONCE + bits.trailing_zeros() as usize;
                visit(entities[row], &tags[row]);
                bits &= bits - 1;
            }
        }
    }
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

/// A copy of an entity's tags, and whether it is enabled.
fn look_at(world: &World, entity: Entity) -> Option<(TagCollection, bool)> {
    let found = world.get_entity(entity).ok()?;
    Some((found.get::<Tags>()?.0.clone(), !disabling_ids(world).any(|id| found.contains_id(id))))
}

pub(crate) fn catch_up_and_tell(world: &mut World, entity: Entity) {
    catch_up(&mut world.into(), entity);
    deliver(world);
}

fn catch_up(world: &mut DeferredWorld, entity: Entity) {
    if let Some((tags, is_enabled)) = &look_at(world, entity) {
        change_index(world, |index, news| index.update(Now { entity, tags, is_enabled: *is_enabled }, news));
    }
}

/// `affected` entities had a tag that the registry has changed, and `changed` ones may have been given one.
fn catch_up_with_registry(world: &mut DeferredWorld, affected: &[Entity], changed: &[Entity]) {
    affected.iter().chain(changed).for_each(|&entity| follow_redirects(world, entity));
    let copies = Vec::from_iter(affected.iter().filter_map(|&entity| Some((entity, look_at(world, entity)?))));
    let now = Vec::from_iter(copies.iter().map(|&(entity, (ref tags, is_enabled))| Now { entity, tags, is_enabled }));
    change_index(world, |index, news| index.update_afresh(&now, news));
    changed.iter().for_each(|&entity| catch_up(world, entity));
}

/// Marks the index as changed if `change` says so.
///
/// A world without the plugin, such as that of a scene asset, has no index and gets no events.
fn change_index(world: &mut DeferredWorld, change: impl FnOnce(&mut TagIndex, &mut VecDeque<News>) -> bool) {
    let Some(mut outbox) = world.get_resource_mut::<Outbox>() else { return };
    let mut news = std::mem::take(&mut outbox.news);
    if let Some(mut index) = world.get_resource_mut::<TagIndex>()
        && change(index.bypass_change_detection(), &mut news)
    {
        index.set_changed();
    }
    world.resource_mut::<Outbox>().news = news;
}

pub(crate) fn on_insert(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    // A scene may have been read before the source that renames its tags.
    follow_redirects(&mut world, entity);
    catch_up(&mut world, entity);
    world.commands().queue(deliver);
}

pub(crate) fn on_remove(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    change_index(&mut world, |index, news| index.remove(entity, news));
    world.commands().queue(deliver);
}

/// It runs before [`on_remove`], which then has nothing to tell.
pub(crate) fn on_despawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    change_index(&mut world, |index, news| {
        let news_before = news.len();
        let was_known = index.remove(entity, news);
        news.truncate(news_before);
        was_known
    });
}
