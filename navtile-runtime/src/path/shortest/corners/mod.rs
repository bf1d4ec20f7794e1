//! Shortest paths over the [corner graph](crate::graph::CornerGraph), which is the quick way.
//!
//! The graph is of the baked floor and the baked links, and a query adds the links that came later.
//! Obstacles, filters and unloading only take floor away, so a shortest path of the graph that is
//! still clear is the shortest on the real mesh. If it is blocked, or ties with another, the graph's
//! nearly shortest paths [guide](super::guide) the cone search, which decides. The two therefore
//! always give the same answer, and an edit costs the graph nothing.

mod build;
mod find;
mod legs;
mod link_ends;
mod overlay;
mod read_back;
mod scan;
mod search;

pub use build::{build_corner_graph, restore_corner_graph};
pub(super) use scan::is_between;
pub use search::{CornerSearch, Progress};
