//! The linked navtile mesh: obstacles, queries and world files.

mod error;
mod islands;
mod linked;
mod mesh;
mod obstacles;
mod query;
mod search;
mod snapshot;
mod tile_map;
mod world;

pub use error::MeshError;
pub use islands::IslandId;
pub use linked::PolygonId;
pub use mesh::Mesh;
pub use obstacles::{Batch, ObstacleId};
pub use query::{End, Location, Outcome, Path, Query};
pub use snapshot::{Link, Snapshot, Stats};
pub use world::{World, WorldError, WorldWriter};
