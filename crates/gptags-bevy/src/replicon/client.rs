//! The client's side: it greets the server, and joins each entity's parts into its tags.

use super::protocol::{Answer, Greeting, OwnerPart, Part, PublicPart, TableNumber};
use super::{Families, TagTableRefused};
use crate::{TagSystems, Tags, TagsMut};
use bevy_app::prelude::*;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_replicon::prelude::*;
use bevy_state::prelude::*;
use gptags::TagCollection;
use gptags_net::NetTable;

pub(super) fn build(app: &mut App) {
    app.add_systems(OnExit(ClientState::Connected), leave).add_systems(
        PreUpdate,
        (greet.run_if(not(resource_exists::<Connection>)), accept_answers, remove_tags, update_tags)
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
    /// The number of the server's latest table, once it has answered.
    table_number: Option<TableNumber>,
    /// That table without the local families, unless it was refused.
    table: Option<NetTable>,
}

fn greet(mut commands: Commands, mut greetings: MessageWriter<Greeting>) {
    let own = NetTable::new();
    greetings.write(Greeting(own.greeting()));
    commands.insert_resource(Connection { own, table_number: None, table: None });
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
    let Some(answer) = answers.read().last() else { return };
    connection.table_number = Some(answer.table_number);
    connection.table = match connection.own.accept(&answer.bytes) {
        Ok(table) => {
            if table.fingerprint() == connection.own.fingerprint() {
                // The server may have just unloaded the mod that its last table was sent for.
                gptags_net::uninstall();
            }
            Some(table.without(families.local.iter().copied()))
        }
        Err(error) => {
            log::error!("no tags are replicated: {error}");
            commands.trigger(TagTableRefused { error });
            None
        }
    };
}

/// When the server removes an entity's `Tags`, so does the client, unless it has local tags there.
fn remove_tags(
    mut commands: Commands,
    connection: Res<Connection>,
    mut removed: RemovedComponents<PublicPart>,
    mut entities: Query<&mut Tags, (Without<PublicPart>, Allow<Disabled>)>,
) {
    for entity in removed.read() {
        let (Ok(mut tags), Some(table)) = (entities.get_mut(entity), &connection.table) else { continue };
        tags.edit(|tags| table.assign(&TagCollection::new(), tags));
        if tags.is_empty() {
            commands.entity(entity).try_remove::<Tags>();
        }
    }
}

type Target<'a> = (Entity, &'a mut PublicPart, Option<&'a mut OwnerPart>, Option<&'a mut Tags>);

fn update_tags(
    mut commands: Commands,
    connection: Res<Connection>,
    mut disowned: RemovedComponents<OwnerPart>,
    mut entities: Query<Target<'_>, (With<Remote>, Allow<Disabled>)>,
) {
    let disowned: EntityHashSet = disowned.read().collect();
    for (entity, mut public, mut private, tags) in &mut entities {
        let private_changed = private.as_ref().map_or_else(|| disowned.contains(&entity), Mut::is_changed);
        if !(public.is_changed() || private_changed || connection.is_changed()) {
            continue;
        }
        let public_ready = decode(&connection, entity, public.bypass_change_detection());
        let private_ready = private.as_mut().is_none_or(|it| decode(&connection, entity, it.bypass_change_detection()));
        let (true, Some(table)) = (public_ready && private_ready, &connection.table) else { continue };

        let mut state = public.tags.clone();
        state.extend(private.iter().flat_map(|private| private.tags.iter()));
        if let Some(mut tags) = tags {
            tags.edit(|tags| table.assign(&state, tags));
        } else {
            let mut tags = TagCollection::new();
            table.assign(&state, &mut tags);
            commands.entity(entity).try_insert(Tags::from(tags));
        }
    }
}

/// Applies a part's waiting bytes to its tags, and says whether it could. Bytes for another table keep waiting.
fn decode<const FOR_OWNER: bool>(connection: &Connection, entity: Entity, part: &mut Part<FOR_OWNER>) -> bool {
    if connection.table_number != Some(part.table_number) {
        return false;
    }
    // They are taken out even if the table was refused, so that they do not pile up.
    let waiting = std::iter::once(std::mem::take(&mut part.state)).chain(part.deltas.drain(..));
    let Some(table) = &connection.table else { return false };
    for bytes in waiting {
        if let Err(error) = table.apply(&bytes, &mut part.tags) {
            log::error!("a change of the tags of {entity} is lost: {error}");
        }
    }
    true
}
