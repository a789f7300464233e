//! The set-up of a server or a client that replicates tags. A game adds one of replicon's transports to it.

use bevy_app::prelude::*;
use bevy_replicon::prelude::*;
use gptags_bevy::prelude::*;

fn main() {
    let mut app = App::new();
    app.add_plugins((bevy_state::app::StatesPlugin, RepliconPlugins));
    app.add_plugins(TagReplicationPlugin::new().hidden([tag!("Quest")]).owner_only([tag!("Stat.Morale")]));
    app.world_mut().spawn((Replicated, Tags::from([tag!("Status.OnFire")])));
}
