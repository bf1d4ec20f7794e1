//! The `obstacle` case on open ground, where every tile already holds 30 cylinders.

use anyhow::Result;

use super::common::random;
use super::obstacle;
use crate::level::{Cells, Level, TILE_SIZE};
use crate::report::Report;
use crate::trial::Trial;

const TILES_ACROSS: i32 = 4;
const CROWD_PER_TILE: usize = 30;
const PLACES: usize = 500;

pub fn run(trial: Trial) -> Result<Report> {
    let size = f64::from(TILES_ACROSS) * TILE_SIZE;
    let mut random = random();
    let mut within = |tile: [i32; 2], width: f64| {
        let [x, z] = tile.map(|index| f64::from(index) * TILE_SIZE + random.f64() * width);
        [x, 0.0, z]
    };
    let tiles = Cells::open(TILES_ACROSS);
    let tiles = tiles.all().flat_map(|tile| [tile; CROWD_PER_TILE]);
    let crowd: Vec<_> = tiles.map(|tile| within(tile, TILE_SIZE)).collect();
    let places: Vec<_> = (0..PLACES).map(|_| within([0, 0], size)).collect();
    let report =
        obstacle::compare(trial, &Level::of_grid(&Cells::open(size as i32)), &crowd, &places)?;
    Ok(report.with("crowd_per_tile", CROWD_PER_TILE))
}
