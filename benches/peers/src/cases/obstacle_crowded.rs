//! The `obstacle` case on open ground, where every tile already holds 30 cylinders.
//!
//! The ground is a square of its own. The two sides' tiles differ a little in size, so far from
//! the origin a tile that is open and full for one side would not be so for the other.

use anyhow::Result;

use super::{obstacle, random};
use crate::level::{Cells, Level, TILE_CELLS};
use crate::report::Report;

const TILES_ACROSS: i32 = 4;
const CROWD_PER_TILE: usize = 30;
const PLACES: usize = 500;

pub fn run() -> Result<Report> {
    let size = TILES_ACROSS * TILE_CELLS;
    let mut random = random();
    let mut within = |low: [i32; 2], width: i32| {
        let [x, z] = low.map(|low| f64::from(low) + random.f64() * f64::from(width));
        [x, 0.0, z]
    };
    let tiles = Cells::open(TILES_ACROSS);
    let crowd: Vec<_> = tiles
        .all()
        .flat_map(|tile| [tile.map(|index| index * TILE_CELLS); CROWD_PER_TILE])
        .map(|low| within(low, TILE_CELLS))
        .collect();
    let places: Vec<_> = (0..PLACES).map(|_| within([0, 0], size)).collect();
    let report = obstacle::compare(&Level::of_grid(&Cells::open(size))?, &crowd, &places)?;
    Ok(report.with("crowd_per_tile", CROWD_PER_TILE))
}
