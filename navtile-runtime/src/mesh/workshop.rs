//! The memory that makes carving fast. No result depends on it.

use navtile_core::{Carver, Footprint, LiveTile, Tile, TileCoord};
use rustc_hash::FxHashMap;

/// How many triangulations are kept for the next tiles to be carved.
const SPARE_TILES: usize = 8;

#[derive(Default)]
pub struct Workshop {
    carver: Carver,
    /// The triangulations of the loaded tiles that have obstacles.
    live: FxHashMap<TileCoord, LiveTile>,
    spare: Vec<LiveTile>,
}

impl Workshop {
    pub fn carve(&mut self, base: &Tile, footprints: &[&Footprint]) -> Tile {
        let live = self.live.entry(base.coord());
        let live = live.or_insert_with(|| self.spare.pop().unwrap_or_default());
        self.carver.carve(base, footprints.iter().copied(), live)
    }

    /// For a tile that has been unloaded or has lost its last obstacle.
    #[inline]
    pub fn release(&mut self, coord: TileCoord) {
        if !self.live.is_empty()
            && let Some(mut live) = self.live.remove(&coord)
            && self.spare.len() < SPARE_TILES
        {
            live.forget();
            self.spare.push(live);
        }
    }
}
