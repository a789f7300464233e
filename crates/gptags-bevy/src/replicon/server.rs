//! The server's side: it answers greetings, and keeps each entity's parts up with its tags.

use super::protocol::{Answer, Greeting, OwnerPart, Part, PublicPart, SetPart, TableNumber};
use super::{Families, Predicted, RemoteEffects, ServerSet, TagOwner, WithDisabled};
use crate::{TagSystems, Tags, sync};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::server::server_tick::ServerTick;
use bevy_state::prelude::*;
use bevy_time::{Real, Time};
use gptags_net::{NetTable, Replica};
use std::time::Duration;

/// How far the time of a set may fall behind, as in a pause, before the clients are told.
const MOST_LAG: Duration = Duration::from_millis(500);

pub(super) fn build(app: &mut App) {
    // The parts change only when replicon is about to send, so that the frames between two ticks make one delta.
    let update_parts = update_parts.run_if(resource_changed::<ServerTick>);
    app.add_visibility_filter::<VisibleTo>().add_systems(OnEnter(ServerState::Running), start).add_systems(
        PostUpdate,
        (update_tables, store_greetings, answer_greetings, update_parts)
            .chain()
            .after(TagSystems::Sync)
            .after(ServerSystems::IncrementTick)
            .before(ServerSystems::Send)
            .run_if(in_state(ServerState::Running)),
    );
}

#[derive(Resource)]
struct Tables {
    number: TableNumber,
    generations: (u64, u64),
    library_checksum: u64,
    /// That of the handshake.
    for_owner: NetTable,
    for_others: NetTable,
}

/// On a client's entity: its greeting, and the table and the library that it was last answered with.
#[derive(Component)]
struct Handshake {
    greeting: Vec<u8>,
    answered: Option<(u64, u64)>,
}

/// Shows the owner's parts to one client. It comes and goes with them, which replicon would otherwise show to all.
#[derive(Component, PartialEq)]
#[component(immutable)]
struct VisibleTo(Entity);

impl VisibilityFilter for VisibleTo {
    type ClientComponent = ConnectedClient;
    type Scope = (OwnerPart, SetPart);

    fn is_visible(&self, client: Entity, _: Option<&ConnectedClient>) -> bool {
        self.0 == client
    }
}

/// A program that was a client has the parts that it was sent, which no other client can read.
fn start(world: &mut World) -> Result {
    let mut parts = sync::with_disabled::<Query<Entity, With<PublicPart>>>(world);
    for entity in Vec::from_iter(parts.get(world)?.iter()) {
        world.entity_mut(entity).remove::<(PublicPart, OwnerPart, SetPart, VisibleTo, RemoteEffects, ServerSet)>();
    }
    world.remove_resource::<Tables>();
    Ok(())
}

/// Makes the first table, and another whenever the vocabulary has changed.
fn update_tables(mut commands: Commands, families: Res<Families>, mut tables: Option<ResMut<Tables>>) {
    let generations = sync::generations();
    let seen = tables.as_mut().map(|it| std::mem::replace(&mut it.bypass_change_detection().generations, generations));
    if seen == Some(generations) {
        return;
    }
    let mut for_owner = NetTable::new().without(families.hidden.iter().copied());
    if let Some(only) = &families.only {
        for_owner = for_owner.only(only.iter().copied());
    }
    let for_owner = for_owner.compacted();
    let library_checksum = for_owner.library_checksum();
    if let Some(tables) = tables.as_mut().filter(|tables| tables.for_owner.fingerprint() == for_owner.fingerprint()) {
        tables.library_checksum = library_checksum;
    } else {
        let for_others = for_owner.without(families.owner_only.iter().copied());
        let number = tables.map_or(0, |tables| tables.number.wrapping_add(1));
        commands.insert_resource(Tables { number, generations, library_checksum, for_owner, for_others });
    }
}

/// Only a client's first greeting counts, so that it cannot have the table sent over and over.
fn store_greetings(mut commands: Commands, mut greetings: MessageReader<FromClient<Greeting>>) {
    for FromClient { client_id, message } in greetings.read() {
        if let Some(client) = client_id.entity() {
            commands.entity(client).try_insert_if_new(Handshake { greeting: message.0.clone(), answered: None });
        }
    }
}

fn answer_greetings(
    tables: Res<Tables>,
    mut clients: Query<(Entity, &mut Handshake), With<AuthorizedClient>>,
    mut answers: MessageWriter<ToClients<Answer>>,
    mut disconnects: MessageWriter<DisconnectRequest>,
) {
    let fingerprint = (tables.for_owner.fingerprint(), tables.library_checksum);
    for (client, mut handshake) in &mut clients {
        if handshake.answered == Some(fingerprint) {
            continue;
        }
        handshake.answered = Some(fingerprint);
        match tables.for_owner.answer(&handshake.greeting) {
            Ok(bytes) => {
                let message = Answer { table_number: tables.number, bytes };
                answers.write(ToClients { targets: SendTargets::Single(ClientId::Client(client)), message });
            }
            Err(error) => {
                log::warn!("disconnecting the client {client}: {error}");
                disconnects.write(DisconnectRequest { client });
            }
        }
    }
}

type Source<'a> = (
    Entity,
    Ref<'a, Tags>,
    Ref<'a, Replicated>,
    Option<Ref<'a, TagOwner>>,
    Option<&'a VisibleTo>,
    Option<&'a Predicted>,
);
type Sources<'w, 's> = (
    Commands<'w, 's>,
    Res<'w, Tables>,
    Query<'w, 's, Source<'static>>,
    Query<'w, 's, Entity, (With<PublicPart>, Without<Tags>)>,
    Query<'w, 's, Entity, (With<VisibleTo>, Without<TagOwner>)>,
    Query<'w, 's, Entity, (With<SetPart>, Without<Predicted>)>,
);

fn update_parts(world: &mut World, mut sources: Local<WithDisabled<Sources<'static, 'static>>>) -> Result {
    let (mut commands, tables, entities, untagged, unowned, unpredicted) = sources.0.get_mut(world)?;
    for entity in &untagged {
        commands.entity(entity).try_remove::<(PublicPart, OwnerPart, SetPart, VisibleTo)>();
    }
    for entity in &unowned {
        commands.entity(entity).try_remove::<(OwnerPart, SetPart, VisibleTo)>();
    }
    for entity in &unpredicted {
        commands.entity(entity).try_remove::<SetPart>();
    }
    for (entity, tags, replicated, owner, visible_to, predicted) in &entities {
        let is_changed = tags.is_changed() || owner.as_ref().is_some_and(Ref::is_changed) || tables.is_changed();
        let is_running = predicted.is_some() || tags.effects().applications().len() > 0;
        if !(is_changed || replicated.is_added() || is_running) {
            continue;
        }
        let mut entity = commands.entity(entity);
        if let Some(owner) = owner {
            if visible_to != Some(&VisibleTo(owner.0)) {
                entity.try_insert(VisibleTo(owner.0));
            }
            entity.queue(update_part::<true>);
            if let Some(&Predicted { played }) = predicted {
                let part =
                    SetPart { table_number: tables.number, played, bytes: tables.for_owner.encode_set(tags.effects()) };
                entity.queue(move |mut entity: EntityWorldMut| {
                    if entity.get() != Some(&part) {
                        entity.insert(part);
                    }
                });
            }
        }
        entity.queue(update_part::<false>);
    }
    sources.0.apply(world);
    Ok(())
}

/// If a client would see no difference, replicon sees none. So time, and a change of a hidden tag, send nothing.
fn update_part<const FOR_OWNER: bool>(mut entity: EntityWorldMut) -> Result {
    // If replicon saw a write as a change of its own, it would send the whole part instead of the delta.
    let old = entity.get_mut::<Part<FOR_OWNER>>().map(|mut part| std::mem::take(part.bypass_change_detection()));
    let (tables, Some(set)) = (entity.resource::<Tables>(), entity.get::<Tags>().map(Tags::effects)) else {
        return Ok(());
    };
    let table = if FOR_OWNER { &tables.for_owner } else { &tables.for_others };
    let old = old.filter(|part| part.table_number == tables.number);
    let (is_new, mut part) = (old.is_none(), old.unwrap_or_default());

    // A clock that went back belongs to another set, whose times the delta then corrects.
    let step = set.clock().wrapping_sub(std::mem::replace(&mut part.clock, set.clock()));
    let step =
        Duration::from_nanos(if step.cast_signed() < 0 || part.shown.applications().len() == 0 { 0 } else { step });
    part.shown.advance(step);
    (part.table_number, part.age) = (tables.number, part.age.saturating_add(step));
    // A client counts down all the same, so its times are put right when they are too far ahead.
    let now = entity.world().get_resource::<Time<Real>>().map_or(Duration::ZERO, Time::elapsed);
    part.in_step_at = if part.shown.applications().len() == 0 { now } else { now.min(part.in_step_at + step) };
    if now - part.in_step_at > MOST_LAG {
        part.shown.advance(now - std::mem::replace(&mut part.in_step_at, now));
    }
    let delta = table.encode_effects(&part.shown, set);
    if !delta.is_empty() {
        table.apply_effects(&delta, &mut part.shown)?;
        (part.state, part.age) = (table.encode_effects(&Replica::new(), set), Duration::ZERO);
    }
    if is_new {
        entity.insert(part);
        return Ok(());
    } else if !delta.is_empty() {
        entity.apply_diff::<Part<FOR_OWNER>>(delta)?;
    }
    if let Some(mut place) = entity.get_mut::<Part<FOR_OWNER>>() {
        *place.bypass_change_detection() = part;
    }
    Ok(())
}
