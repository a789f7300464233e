//! The client's side: it greets the server, and turns each entity's parts into its tags and effects.

use super::protocol::{Answer, Greeting, OwnerPart, Part, PublicPart, SetPart, TableNumber};
use super::{Families, RemoteEffects, ServerSet, TagTableRefused, WithDisabled};
use crate::component::entity_of;
use crate::{TagSystems, Tags, TagsMut, sync};
use bevy_app::prelude::*;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::server_entity_map::ServerEntityMap;
use bevy_state::prelude::*;
use bevy_time::Time;
use gptags::TagCollection;
use gptags_effects::{Cause, EffectSet};
use gptags_net::{NetTable, Replica};
use std::sync::Arc;

pub(super) fn build(app: &mut App) {
    app.world_mut().register_component_hooks::<PublicPart>().on_add(join_on_arrival);
    app.world_mut().register_component_hooks::<OwnerPart>().on_add(join_on_arrival);
    app.add_observer(wait_for_the_table).add_systems(OnExit(ClientState::Connected), leave).add_systems(
        PreUpdate,
        (greet.run_if(not(resource_exists::<Connection>)), accept_answers, update_tags)
            .chain()
            .after(ClientSystems::Receive)
            .after(TagSystems::Assets)
            .before(TagSystems::Sync)
            .run_if(in_state(ClientState::Connected)),
    );
}

#[derive(Resource)]
struct Connection {
    /// The table that the client greeted with.
    own: NetTable,
    accepted: Option<NetTable>,
    answered: Option<Arc<Answered>>,
    /// Whether the library is the server's, as of some generations. A reload shows all values again, as it may move them.
    can_predict: Option<((u64, u64), bool)>,
}

/// The server's latest table.
struct Answered {
    number: TableNumber,
    /// It lacks the local families, and is `None` if it was refused.
    table: Option<NetTable>,
}

fn greet(mut commands: Commands, mut greetings: MessageWriter<Greeting>) {
    let own = NetTable::new();
    greetings.write(Greeting(own.greeting()));
    commands.insert_resource(Connection { own, accepted: None, answered: None, can_predict: None });
}

/// Entities that came before it would come without their tags.
fn wait_for_the_table(mut replication: On<ShouldApplyReplication>, connection: Option<Res<Connection>>) {
    replication.should_apply &= connection.is_some_and(|connection| connection.answered.is_some());
}

fn leave(mut commands: Commands) {
    commands.remove_resource::<Connection>();
    gptags_net::uninstall();
}

fn accept_answers(
    mut commands: Commands,
    families: Res<Families>,
    mut connection: ResMut<Connection>,
    mut answers: MessageReader<Answer>,
) {
    if let Some(answer) = answers.read().last() {
        let table = connection.own.accept(&answer.bytes).map_err(|error| {
            log::error!("no tags are replicated: {error}");
            commands.trigger(TagTableRefused { error });
        });
        connection.accepted = table.ok();
        let table = connection.accepted.as_ref().map(|table| table.without(families.local.iter().copied()));
        connection.answered = Some(Arc::new(Answered { number: answer.table_number, table }));
        connection.can_predict = None;
    }
    let now = sync::generations();
    if connection.can_predict.is_none_or(|(then, _)| then != now) {
        connection.can_predict = Some((now, connection.accepted.as_ref().is_some_and(NetTable::has_servers_library)));
    }
}

type Parts = (Entity, &'static mut PublicPart, Option<&'static mut OwnerPart>, &'static mut Tags);

/// It runs before any observer hears of the components that arrive with the part.
fn join_on_arrival(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(answered) = world.get_resource::<Connection>().and_then(|it| it.answered.clone()) else { return };
    if let Ok((entity, mut public, mut own, mut tags)) = world.entity_mut(entity).into_components_mut::<Parts>()
        && let Some(shown) = answered.join(entity, public.bypass_change_detection(), own.as_deref_mut())
    {
        answered.show(shown.tags(), &mut tags);
    }
}

type Outputs = (Option<Ref<'static, SetPart>>, Option<&'static mut RemoteEffects>, Has<ServerSet>);
type Updates<'w, 's> = (
    Commands<'w, 's>,
    (Res<'w, Connection>, Res<'w, ServerEntityMap>, Res<'w, Time>),
    Query<'w, 's, (Parts, Outputs), With<Remote>>,
    (RemovedComponents<'w, 's, OwnerPart>, RemovedComponents<'w, 's, SetPart>, RemovedComponents<'w, 's, PublicPart>),
);

fn update_tags(world: &mut World, mut updates: Local<WithDisabled<Updates<'static, 'static>>>) -> Result {
    let (mut commands, (connection, twins, time), mut entities, mut removed) = updates.0.get_mut(world)?;
    let Some(answered) = connection.answered.clone() else { return Ok(()) };
    let disowned = EntityHashSet::from_iter(removed.0.read().chain(removed.1.read()));
    let untagged = Vec::from_iter(removed.2.read());
    // A source that this client does not know is nobody.
    let map = |source| entity_of(source).map_or(source, |it| twins.to_client().get(&it).map_or(0, |it| it.to_bits()));
    for ((entity, mut public, mut own, mut tags), (whole, mut effects, is_predicted)) in &mut entities {
        let is_new = connection.is_changed() || disowned.contains(&entity);
        let is_changed = is_new || public.is_changed() || own.as_ref().is_some_and(Mut::is_changed);
        let (public, mut own) = (public.bypass_change_detection(), own.as_mut().map(Mut::bypass_change_detection));
        let replicas = own.iter_mut().map(|own| &mut own.shown).chain([&mut public.shown]);
        for shown in replicas.chain(effects.as_mut().map(|it| &mut it.bypass_change_detection().0)) {
            shown.advance(time.delta());
        }

        let can_predict = connection.can_predict.is_some_and(|(_, is_same)| is_same);
        if whole.is_some() && !can_predict && (is_new || whole.as_ref().is_some_and(Ref::is_added)) {
            log::warn!("{entity} is not predicted, since the server has another library of effects; load the same one");
        }
        let whole = whole.filter(|_| can_predict);
        if let Some(part) = whole.as_ref().filter(|part| is_new || part.is_changed())
            && let Some(mut set) = answered.decode_set(entity, part, tags.effects().base())
        {
            set.map_sources(map);
            if !is_predicted {
                tags.effects_mut().assign_as(&set, Cause::Network);
            }
            commands.entity(entity).try_insert(ServerSet { set, played: part.played });
        } else if whole.is_none() && is_predicted {
            commands.entity(entity).try_remove::<ServerSet>();
            let plain = tags.effects().base().clone().into();
            tags.effects_mut().assign_as(&plain, Cause::Network);
        }
        if is_changed && let Some(shown) = answered.join(entity, public, own) {
            if whole.is_none() {
                answered.show(shown.tags(), &mut tags);
            }
            let mut mapped = shown.clone();
            mapped.map_sources(map);
            match effects {
                Some(mut effects) => effects.0 = mapped,
                None => _ = commands.entity(entity).try_insert(RemoteEffects(mapped)),
            }
        }
    }
    updates.0.apply(world);
    // When the server removes an entity's `Tags`, so does the client, unless it has local tags there.
    for entity in untagged {
        if let Ok(mut entity) = world.get_entity_mut(entity)
            && !entity.contains::<PublicPart>()
            && let Some(mut tags) = entity.remove::<(RemoteEffects, ServerSet)>().get_mut::<Tags>()
        {
            answered.show(&TagCollection::new(), &mut tags);
            if tags.is_empty() {
                entity.remove::<Tags>();
            }
        }
    }
    Ok(())
}

impl Answered {
    /// What this client sees of an entity, unless that waits for another table.
    fn join<'a>(
        &self,
        entity: Entity,
        public: &'a mut PublicPart,
        own: Option<&'a mut OwnerPart>,
    ) -> Option<&'a Replica> {
        let public = self.decode(entity, public);
        own.map_or(public, |own| self.decode(entity, own))
    }

    /// The server's set, with the local families of the base that the entity has now.
    fn decode_set(&self, entity: Entity, part: &SetPart, own: &TagCollection) -> Option<EffectSet> {
        let table = self.table.as_ref().filter(|_| self.number == part.table_number)?;
        let set = table.decode_set(&part.bytes).inspect_err(|error| log::error!("{entity} is not corrected: {error}"));
        let mut parts = set.ok()?.to_parts();
        table.assign(&std::mem::replace(&mut parts.base, own.clone()), &mut parts.base);
        EffectSet::from_parts(&parts, Cause::Network).ok()
    }

    /// Makes the current values those of the server. The bases of those that a client's own effects change make up for them.
    fn show(&self, state: &TagCollection, tags: &mut Mut<Tags>) {
        let Some(table) = &self.table else { return };
        let mut set = tags.effects().clone();
        set.make_up_for(|shown| table.assign(state, shown));
        tags.effects_mut().assign_as(&set, Cause::Network);
    }

    /// Applies a part's waiting bytes to its replica. Bytes for another table keep waiting.
    fn decode<'a, const FOR_OWNER: bool>(&self, entity: Entity, part: &'a mut Part<FOR_OWNER>) -> Option<&'a Replica> {
        if self.number != part.table_number {
            return None;
        }
        // They are taken out even if the table was refused, so that they do not pile up.
        let waiting = std::iter::once(std::mem::take(&mut part.state)).chain(part.deltas.drain(..));
        let table = self.table.as_ref()?;
        for bytes in waiting {
            if let Err(error) = table.apply_effects(&bytes, &mut part.shown) {
                log::error!("a change of the tags of {entity} is lost: {error}");
            }
            part.shown.advance(std::mem::take(&mut part.age));
        }
        Some(&part.shown)
    }
}
