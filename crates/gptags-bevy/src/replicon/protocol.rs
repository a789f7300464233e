//! What travels between the server and its clients.

use bevy_ecs::prelude::*;
use bevy_replicon::prelude::*;
use gptags_net::Replica;
use serde::{Deserialize, Serialize};
use std::time::Duration;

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

/// What every client sees of an entity.
pub(super) type PublicPart = Part<false>;

/// What its owner sees, in place of that.
pub(super) type OwnerPart = Part<true>;

/// An entity's tags and effects. Replicon sends a client the deltas that it lacks or, failing that, the whole part.
#[derive(Component, Default, Serialize, Deserialize)]
pub(super) struct Part<const FOR_OWNER: bool> {
    pub(super) table_number: TableNumber,
    /// On the server, `shown` as a whole state. On a client, a state that has not been applied to `shown` yet.
    pub(super) state: Vec<u8>,
    /// The time that has passed for the effects since `state` was made.
    pub(super) age: Duration,
    /// On a client, the deltas that follow `state` and have not been applied yet.
    #[serde(skip)]
    pub(super) deltas: Vec<Vec<u8>>,
    #[serde(skip)]
    pub(super) shown: Replica,
    /// On the server, what the set's clock read when `shown` last followed it.
    #[serde(skip)]
    pub(super) clock: u64,
    /// On the server, the real time up to which the clock has kept pace.
    #[serde(skip)]
    pub(super) in_step_at: Duration,
}

/// The whole set, for an owner that predicts.
#[derive(Component, PartialEq, Serialize, Deserialize)]
pub(super) struct SetPart {
    pub(super) table_number: TableNumber,
    pub(super) played: u64,
    pub(super) bytes: Vec<u8>,
}

impl<const FOR_OWNER: bool> Diffable for Part<FOR_OWNER> {
    type Diff = Vec<u8>;

    /// It has no table to read the delta with, so it keeps it for the system that has one.
    fn apply_diff(&mut self, delta: &Vec<u8>) -> Result {
        self.deltas.push(delta.clone());
        Ok(())
    }
}
