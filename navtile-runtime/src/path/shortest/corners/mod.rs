//! Shortest paths over the [corner graph](crate::graph::CornerGraph), which is the quick way.
//!
//! The graph is of the baked floor. A query keeps an overlay for obstacles, filters and links, and
//! adds to it only what gets in a path's way. Whatever this cannot settle, such as a tie between two
//! paths, is left to the cone search, so the two always give the same answer.

mod build;
mod clearance;
mod find;
mod overlay;
mod scan;
mod search;

pub use build::{build_corner_graph, restore_corner_graph};
pub use search::{CornerSearch, Progress};
