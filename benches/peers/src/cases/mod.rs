//! The cases. Each sets up both sides, checks their answers and times them.

mod bake_3d;
mod both;
mod bytes_resident;
mod bytes_stored;
mod cdt_squares;
mod nearest;
mod obstacle;
mod obstacle_crowded;
mod path_long;
mod path_polyanya;
mod path_short;
mod relink;
mod unreachable;

use std::hint::black_box;

use anyhow::Result;
use navtile::{Mesh, TileCoord};

use crate::report::Report;

/// One row of the comparison.
pub struct Case {
    pub name: &'static str,
    pub peer: &'static str,
    /// Fails if either side gives a wrong answer.
    pub run: fn() -> Result<Report>,
}

/// Every case, in the order of the table.
pub const CASES: &[Case] = &[
    Case { name: "relink", peer: "Detour", run: relink::run },
    Case { name: "obstacle", peer: "DetourTileCache", run: obstacle::run },
    Case { name: "obstacle_crowded", peer: "DetourTileCache", run: obstacle_crowded::run },
    Case { name: "path_long", peer: "Detour", run: path_long::run },
    Case { name: "path_short", peer: "Detour", run: path_short::run },
    Case { name: "path_polyanya", peer: "polyanya", run: path_polyanya::run },
    Case { name: "unreachable", peer: "Detour", run: unreachable::run },
    Case { name: "nearest", peer: "Detour", run: nearest::run },
    Case { name: "bake_3d", peer: "Recast", run: bake_3d::run },
    Case { name: "cdt_squares", peer: "spade", run: cdt_squares::run },
    Case { name: "bytes_stored", peer: "Detour", run: bytes_stored::run },
    Case { name: "bytes_resident", peer: "Detour", run: bytes_resident::run },
];

/// The same random choices in every run.
fn random() -> fastrand::Rng {
    fastrand::Rng::with_seed(1)
}

/// A position as Detour takes it.
fn narrow(position: [f64; 3]) -> [f32; 3] {
    position.map(|value| value as f32)
}

/// The distance between two positions in plan.
fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    let (dx, dz) = (a[0] - b[0], a[2] - b[2]);
    (dx * dx + dz * dz).sqrt()
}

/// Pays for the island upkeep that an edit of `tiles` leaves to the next query.
fn settle(mesh: &Mesh, tiles: &[TileCoord]) -> Result<()> {
    if let Some(polygon) = tiles.iter().find_map(|&coord| mesh.polygon_ids(coord).next()) {
        black_box(mesh.island(polygon)?);
    }
    Ok(())
}
