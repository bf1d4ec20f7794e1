//! Shortest paths at uniform cost: A* over cones of sight, after Polyanya (Cui, Harabor and
//! Grastien, IJCAI 2017). `docs/architecture.md` has a picture.
//!
//! A *root* is the start, or a corner where the path turns. A *cone* is what a root sees through a
//! part of an edge. Its two rays pass through lattice points, so every test of sight is exact. A
//! cone has a positive width and includes both rays.
//!
//! Unlike Polyanya's, a corner is a search node of its own, and expands into everything that is
//! hidden behind it at once. That is why a second path to it of equal length can be dropped.
//!
//! `engine.rs` holds the loop, which `goal_search.rs` and `flood.rs` use for their own ends.

mod chains;
mod cone;
mod corner;
mod corners;
mod engine;
mod estimate;
mod flood;
mod goal_search;
mod guide;
mod hops;
mod landmark_survey;
mod links;
mod pacing;
mod queue;
mod range_scan;
mod spiral;
mod table;
mod tree;

pub use corners::{build_corner_graph, restore_corner_graph};
pub use flood::VisibilityFlood;
pub use goal_search::GoalSearch;
pub use landmark_survey::survey;
pub use table::TableSearch;
