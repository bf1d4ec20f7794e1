//! Turns a layer's outline into convex polygons, as Recast's poly mesh stage does.
//!
//! The outline is triangulated (`triangulation`) and the triangles are merged (`merge`). Baking
//! comes here through `builder`. Carving uses the same two steps, so a carved tile is just a tile.

mod builder;
mod merge;
mod triangulation;

pub use builder::TileBuilder;
pub(crate) use {merge::Merger, triangulation::LiveLayer};
