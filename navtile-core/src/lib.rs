//! Exact lattice geometry for navtile: the tile, its bytes, and the [triangulation](cdt).
//!
//! Depend on it directly only to use the triangulation alone. `navtile` re-exports all that is
//! documented here. The hidden items serve navtile's other crates, and may change in any release.

#![warn(missing_debug_implementations)]

mod area_set;
mod box_index;
mod branchless;
mod carve;
pub mod cdt;
#[doc(hidden)]
pub mod codec;
#[doc(hidden)]
pub mod geometry;
mod heights;
mod off_mesh;
mod overlap;
mod overlay;
mod polymesh;
mod position;
mod settings;
mod shape;
mod space;
mod tile;

pub use codec::DecodeError;
pub use glam::{DVec2, DVec3};
pub use heights::{Heights, HeightsError};
pub use off_mesh::OffMeshLink;
pub use polymesh::TileBuilder;
pub use position::Position;
pub use settings::{Agent, RangeError, Settings, SettingsError};
pub use shape::{Obstacle, ShapeError, UprightBox};
pub use space::{Area, Fine, Point, Side, TileCoord, Vertex};
pub use tile::{Edge, Exit, Layer, Polygon, Portal, Tile, TileError};

#[doc(hidden)]
pub use {
    area_set::AreaSet,
    box_index::BoxIndex,
    branchless::{max_each, min_each, push_if},
    carve::{Carver, LiveTile},
    overlay::{Boundary, Outline, Overlay, Role},
    shape::{Footprint, Inflater, TrueShape, Winding, check_ring},
    tile::{Corner, HalfLink, StoredRows, StoredSurvey},
};
