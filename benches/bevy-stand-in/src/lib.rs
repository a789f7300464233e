//! Bevy's real ECS and hash map under the umbrella crate's paths. Only the app and the log, which no timed code
//! touches, are imitations.

pub use bevy_ecs::{self as ecs, prelude};
pub use bevy_platform as platform;

pub mod log {
    pub use std::{eprintln as error, eprintln as warn};
}

pub mod app {
    pub type App = bevy_ecs::world::World;

    pub trait Plugin {
        fn build(&self, app: &mut App);
    }
}
