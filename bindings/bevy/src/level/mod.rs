//! Bakes the navmesh from entities.
//!
//! | Stage | File | Thread |
//! |---|---|---|
//! | find the entities that are level geometry | `marks.rs` | the frame's |
//! | note those that changed, with their triangles | `gather.rs` | the frame's |
//! | turn them into the baker's pieces, and bake the stale tiles | `piece.rs`, `baker.rs` | another |
//! | start that work, and swap its tiles in | `bake.rs` | the frame's |
//! | build the search's index again | `index.rs` | another |

mod bake;
mod baker;
mod gather;
mod index;
mod marks;
mod piece;

use bevy_app::App;
use bevy_asset::AssetEvent;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use bevy_mesh::{
    Mesh, mark_2d_meshes_as_changed_if_their_assets_changed,
    mark_3d_meshes_as_changed_if_their_assets_changed,
};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

/// Makes an entity and its descendants level geometry, so it suits the root of a glTF scene.
///
/// Each is baked by its [`NavShape`](crate::NavShape), or else by its `Mesh3d` or `Mesh2d`. A
/// descendant with a `NavGeometry` of its own follows that. One that is an agent, a body, an
/// obstacle or a door is left out, with all below it.
///
/// When any of them is spawned, moved, changed or removed, its tiles are baked again on another
/// thread. What moves often is far cheaper as a [`NavObstacle`](crate::NavObstacle).
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform)]
pub enum NavGeometry {
    /// In 3D, what is level enough is floor, and the rest blocks. In 2D it is floor.
    #[default]
    Ground,
    /// The same, and its floor has this area id.
    Area(u8),
    /// In 2D it blocks the floor that it lies on. In 3D it is the same as `Ground`.
    Wall,
    /// It is left out, as grass or a sky box should be.
    Ignored,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<gather::Level>()
        .init_resource::<bake::Bakery>()
        .add_message::<AssetEvent<Mesh>>()
        .register_type::<NavGeometry>()
        .add_plugins(marks::plugin);
}

pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    let gather = gather::gather
        .after(mark_2d_meshes_as_changed_if_their_assets_changed)
        .after(mark_3d_meshes_as_changed_if_their_assets_changed);
    (marks::spread_marks, gather, bake::bake, index::renew_index).chain()
}
