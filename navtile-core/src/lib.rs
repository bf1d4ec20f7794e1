//! Exact lattice geometry for navtile.

pub mod cdt;
mod codec;
mod heights;
pub mod predicates;
mod settings;
mod space;

pub use glam::{DVec2, DVec3};
pub use heights::{Heights, HeightsError};
pub use settings::{Agent, RangeError, Settings, SettingsError};
pub use space::{Area, Fine, Point, Side, TileCoord, Vertex};
