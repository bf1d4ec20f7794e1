//! Exact lattice geometry for navtile.

pub mod cdt;
#[doc(hidden)]
pub mod codec;
mod heights;
mod overlay;
pub mod predicates;
mod settings;
mod shape;
mod space;
mod tile;

pub use codec::DecodeError;
pub use glam::{DVec2, DVec3};
pub use heights::{Heights, HeightsError};
pub use overlay::{Boundary, Outline, Overlay, Role};
pub use settings::{Agent, RangeError, Settings, SettingsError};
pub use shape::{Brush, Footprint, Obstacle, ShapeError, Winding, check_ring};
pub use space::{Area, Fine, Point, Side, TileCoord, Vertex};
pub use tile::{
    Carver, Corner, Edge, Exit, Join, Layer, LiveTile, Polygon, Portal, Tile, TileBuilder,
    TileError,
};
