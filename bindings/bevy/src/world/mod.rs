//! Takes the navmesh from a `.nav` file, whole or streamed.

mod asset;
mod load;
mod stream;

use bevy_app::App;
use bevy_asset::{AssetApp, AssetLoadFailedEvent, AssetServer, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;

pub use asset::NavWorld;
pub use stream::NavInterest;
pub(crate) use stream::Streaming;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Streaming>()
        .add_message::<AssetLoadFailedEvent<NavWorld>>()
        .register_type::<NavInterest>();
    register_asset(app);
}

/// A server needs no `AssetPlugin`, and a game may add it before or after this plugin.
pub(crate) fn register_asset(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>() && !world.contains_resource::<Assets<NavWorld>>() {
        app.init_asset::<NavWorld>().register_asset_loader(asset::NavWorldLoader);
    }
}

pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (load::load, stream::stream).chain()
}
