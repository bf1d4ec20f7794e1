//! Small helpers that several cases share.

use std::hint::black_box;

use anyhow::Result;
use navtile::{Mesh, TileCoord};

/// The same random choices in every run.
pub fn random() -> fastrand::Rng {
    fastrand::Rng::with_seed(1)
}

/// A position as Detour takes it.
pub fn narrow(position: [f64; 3]) -> [f32; 3] {
    position.map(|value| value as f32)
}

/// The distance between two positions in plan.
pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    let (dx, dz) = (a[0] - b[0], a[2] - b[2]);
    (dx * dx + dz * dz).sqrt()
}

/// Pays for the island upkeep that an edit of `tiles` leaves to the next query.
pub fn settle(mesh: &Mesh, tiles: &[TileCoord]) -> Result<()> {
    if let Some(polygon) = tiles.iter().find_map(|&coord| mesh.polygon_ids(coord).next()) {
        black_box(mesh.island(polygon)?);
    }
    Ok(())
}
