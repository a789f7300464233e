//! What travels between the server and its clients.

use bevy_ecs::prelude::*;
use bevy_replicon::prelude::*;
use gptags::TagCollection;
use serde::{Deserialize, Serialize};

/// Counts the server's tables, of which it makes a new one when its vocabulary changes.
///
/// Tables and tags travel on different channels, so each state says which table it needs.
pub(super) type TableNumber = u8;

/// A client's `NetTable::greeting`.
#[derive(Message, Serialize, Deserialize)]
pub(super) struct Greeting(pub(super) Vec<u8>);

/// The server's `NetTable::answer`, which it sends again for each new table.
#[derive(Message, Serialize, Deserialize)]
pub(super) struct Answer {
    pub(super) table_number: TableNumber,
    pub(super) bytes: Vec<u8>,
}

/// The tags of an entity that every client gets.
pub(super) type PublicPart = Part<false>;

/// The tags of an entity that only its owner gets.
pub(super) type OwnerPart = Part<true>;

/// Some of an entity's tags. Replicon sends a client the deltas that it lacks or, failing that, the whole part.
#[derive(Component, Serialize, Deserialize)]
pub(super) struct Part<const FOR_OWNER: bool> {
    pub(super) table_number: TableNumber,
    /// On the server, `tags` as a whole state. On a client, a state that has not been applied to `tags` yet.
    pub(super) state: Vec<u8>,
    /// On a client, the deltas that follow `state` and have not been applied yet.
    #[serde(skip)]
    pub(super) deltas: Vec<Vec<u8>>,
    #[serde(skip)]
    pub(super) tags: TagCollection,
}

impl<const FOR_OWNER: bool> Diffable for Part<FOR_OWNER> {
    type Diff = Vec<u8>;

    /// It has no table to read the delta with, so it keeps it for the system that has one.
    fn apply_diff(&mut self, delta: &Vec<u8>) -> Result {
        self.deltas.push(delta.clone());
        Ok(())
    }
}
