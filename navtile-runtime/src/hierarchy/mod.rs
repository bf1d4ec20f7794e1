//! Hierarchical pathfinding: long routes over ground that is not loaded.
//!
//! A route is planned in two stages, as in HPA*. A coarse search picks the tiles, and crosses most
//! of them in one step by their summaries. A path search through those tiles gives the waypoints.
//!
//! | File | Job |
//! |---|---|
//! | `summarise.rs`, `writer.rs` | compute the summaries, and store them in a world file |
//! | `cache.rs` | reads summaries and tiles back |
//! | `graph.rs`, `search.rs`, `funnel.rs` | the coarse graph, A* over it, and the lengths of its edges |
//! | `planning.rs`, `waypoints.rs` | take one route through both stages, in slices |
//! | `route.rs`, `watch.rs` | the result, and whether edits have outdated it |
//! | `planner.rs` | the public face |

mod cache;
mod funnel;
mod graph;
mod indexer;
mod islands;
mod planner;
mod planning;
mod prune;
mod route;
mod search;
mod set_writer;
mod summarise;
mod watch;
mod waypoints;
mod writer;

use crate::error::{MeshError, SettingsMismatch};
use crate::format::WorldError;
pub use planner::Planner;
pub use prune::Pruning;
pub(crate) use route::Target;
pub use route::{Planned, Route};
pub use set_writer::WorldSetWriter;
pub use writer::WorldWriter;

/// Why a route could not be planned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    /// A position was refused.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// A summary or a tile could not be read.
    #[error(transparent)]
    World(#[from] WorldError),
    /// The mesh is not of the planner's world.
    #[error("the mesh and the world have other settings: the mesh's {0}")]
    OtherSettings(SettingsMismatch),
}
