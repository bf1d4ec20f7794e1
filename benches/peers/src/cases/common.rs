//! Small helpers that several cases share.

use std::hint::black_box;

use anyhow::Result;
use navtile::{Mesh, TileCoord};

pub use crate::plan::distance;
pub use crate::scene::random;

/// A position as Detour takes it.
pub fn narrow(position: [f64; 3]) -> [f32; 3] {
    position.map(|value| value as f32)
}

/// A position that Detour gave, as navtile takes it.
pub fn widen(position: [f32; 3]) -> [f64; 3] {
    position.map(f64::from)
}

/// Pays for the island upkeep that an edit of `tiles` leaves to the next query.
pub fn settle(mesh: &Mesh, tiles: &[TileCoord]) -> Result<()> {
    if let Some(polygon) = tiles.iter().find_map(|&coord| mesh.polygon_ids(coord).next()) {
        black_box(mesh.island(polygon)?);
    }
    Ok(())
}
