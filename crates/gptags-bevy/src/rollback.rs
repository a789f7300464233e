//! Telling the frames that a rollback plays again from new ones.

use bevy_ecs::prelude::*;

/// Says whether the frame is being played again after a rollback. Every event has that as `is_replay`.
///
/// An observer that changes the game's state runs in a replay too, since that state was rolled back. One that plays a sound
/// should skip what it has played already; a peer's late input happens for the first time in a replay.
///
/// With bevy_ggrs, start the rollback schedule with `replay.enter_frame(frame.0)`, where `frame` is `RollbackFrameCount`.
#[derive(Resource, Debug, Default)]
pub struct TagReplay {
    latest: Option<i64>,
    is_replay: bool,
}

impl TagReplay {
    /// Starts a frame. It is a replay if it, or a later one, has been started before. Reset the resource for a new match.
    pub fn enter_frame(&mut self, frame: impl Into<i64>) {
        let frame = Some(frame.into());
        self.is_replay = frame <= self.latest;
        self.latest = self.latest.max(frame);
    }

    /// Whether the present frame has been played before.
    pub fn is_replay(&self) -> bool {
        self.is_replay
    }
}
