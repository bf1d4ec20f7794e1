//! The linked navtile mesh: obstacles, queries and world files.
//!
//! Depend on `navtile` instead: with its default features off, it is this crate and the types of
//! `navtile-core` that this one takes and gives.

#![warn(missing_debug_implementations)]

#[cfg(not(target_arch = "wasm32"))]
mod atomic;
pub mod debug;
mod edits;
mod error;
mod filter;
mod follow;
mod islands;
mod linked;
mod mesh;
mod obstacles;
mod priced;
mod query;
mod route;
mod search;
mod snapshot;
mod stream;
mod summary;
mod tile_map;
mod world;

pub use edits::EditsError;
pub use error::MeshError;
pub use filter::Filter;
pub use follow::{Follower, Guidance};
pub use islands::IslandId;
pub use linked::{Location, OffMeshId, OffMeshLink, OffMeshState, PolygonId};
pub use mesh::{Mesh, Rebuild};
pub use obstacles::{Batch, ObstacleId};
pub use query::{
    Crossing, End, Hit, NearestWall, Outcome, Path, PathOptions, Query, Ray, Reached, Slide, Wall,
};
pub use route::{Planner, Route, RouteError};
pub use snapshot::{Link, Snapshot, Stats};
pub use stream::{
    Interest, LoadError, SourceError, StreamOptions, StreamReport, Streamer, TileSource,
};
pub use world::{Shard, World, WorldError, WorldWriter};
