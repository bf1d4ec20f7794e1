//! Navigation for Bevy, from a scene's meshes to walking agents.
//!
//! ```
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_math::prelude::*};
//! # use {bevy_shape::prelude::*, bevy_transform::prelude::*};
//! # use {bevy_time::TimePlugin, bevy_transform::TransformPlugin};
//! use bevy_navtile::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, TransformPlugin, NavtilePlugin::default()));
//! app.add_systems(Startup, |mut commands: Commands| {
//!     // With a `Mesh3d` in place of the shape, the mesh is baked.
//!     commands.spawn((NavGeometry::Ground, NavShape::from(Cuboid::new(20.0, 0.2, 20.0))));
//!     commands.spawn((NavAgent::new(3.0), NavGoal::point(Vec3::new(1.0, 0.0, 1.0))));
//! });
//! while app.world().resource::<Messages<NavArrived>>().is_empty() {
//!     app.update();
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | choose 2D or 3D, and the sizes of agent | [`NavtilePlugin`], [`NavSettings`] |
//! | bake entities, and re-bake the tiles that they touch | [`NavGeometry`] |
//! | load or stream a `.nav` file | [`NavSource`], [`NavWorld`], [`NavInterest`] |
//! | change the live mesh | [`NavObstacle`], [`NavArea`], [`NavDoor`], [`NavLink`] |
//! | walk agents | [`NavAgent`], [`NavGoal`], [`NavFilter`], [`NavBody`] |
//! | find paths and cast rays | [`NavQuery`] |
//! | order systems round the plugin's | [`NavSystems`] |
//!
//! | Feature, on by default | Adds |
//! |---|---|
//! | `gizmos` | `NavGizmosPlugin` |
//! | `parallel` | threads for bakes and for large crowds. Without it a bake runs within a frame, unless Bevy's `multi_threaded` is on. |

mod agent;
mod background;
mod edits;
mod filter;
#[cfg(feature = "gizmos")]
mod gizmos;
mod level;
mod navmesh;
mod plugin;
mod query;
mod settings;
mod shape;
mod touched;
mod warning;
mod world;

/// The library underneath, for what [`NavMesh::meshes`] and [`NavWorld`] give and take.
pub use navtile;
pub use prelude::*;

/// All that a game needs. No name in it is also in Bevy's prelude.
pub mod prelude {
    pub use crate::agent::{
        NavAgent, NavArrived, NavAtLink, NavBody, NavGoal, NavLinkCrossed, NavMovement, NavNoWay,
        NavState, NavStuck, NavTarget, NavVelocity,
    };
    pub use crate::edits::{NavAccess, NavArea, NavDoor, NavLink, NavObstacle};
    pub use crate::filter::NavFilter;
    #[cfg(feature = "gizmos")]
    pub use crate::gizmos::{NavGizmos, NavGizmosPlugin};
    pub use crate::level::NavGeometry;
    pub use crate::navmesh::{NavMesh, NavMeshChanged};
    pub use crate::plugin::{NavSystems, NavtilePlugin};
    pub use crate::query::{NavCrossing, NavError, NavMove, NavPath, NavQuery, NavView};
    pub use crate::settings::{NavPlane, NavSettings, NavSize, NavSource};
    pub use crate::shape::NavShape;
    pub use crate::warning::NavWarning;
    pub use crate::world::{NavInterest, NavWorld};
}
