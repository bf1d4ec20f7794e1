//! The linked navtile mesh: obstacles, queries and world files.
//!
//! Depend on `navtile` instead: with its default features off, it is this crate and the types of
//! `navtile-core` that this one takes and gives.

#![warn(missing_debug_implementations)]

pub mod debug;

mod agent;
mod crowd;
mod door_state;
mod error;
mod field;
mod filter;
mod graph;
mod mesh;

mod format;
mod hierarchy;
mod listing;
mod open_list;
mod path;
mod query;
mod sizes;
mod snapshot;
mod spatial;
mod stream;

pub use agent::{Follower, Guidance};
pub use crowd::{
    AgentId, AgentOptions, AgentState, BodyOptions, Crowd, CrowdAgent, CrowdEvent, CrowdOptions,
    Movement, Sizes,
};
pub use door_state::DoorState;
pub use error::{MeshError, SettingsMismatch};
pub use field::{DistanceField, Sample};
pub use filter::Filter;
#[cfg(not(target_arch = "wasm32"))]
pub use format::atomic::abandon_writes;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use format::atomic::replace_file;
pub use format::edits::EditsError;
pub use format::{Shard, World, WorldError, WorldSet};
pub use graph::islands::IslandId;
pub use graph::{DoorId, ObstacleId, OffMeshId, OffMeshLink, OffMeshState, PolygonId};
pub use hierarchy::{Planned, Planner, Pruning, Route, RouteError, WorldSetWriter, WorldWriter};
pub use mesh::obstacles::Batch;
pub use mesh::{Mesh, Rebuild};
pub use path::{Crossing, Outcome, Path, PathOptions};
pub use query::{Hit, NearestWall, Query, Ray, Reached, Slide, Wall};
pub use sizes::{MeshSet, SetRebuild};
pub use snapshot::{Link, Snapshot, Stats};
pub use spatial::{End, Goal, Location, SnapRange};
pub use stream::{
    Interest, LoadError, SourceError, StreamOptions, StreamReport, Streamer, TileSource,
};
