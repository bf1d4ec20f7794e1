//! Keeps the triangulations of edited tiles, so that the next edit only applies the difference.
//! No result depends on this cache.

use std::sync::Arc;

use navtile_core::{Carver, LiveTile, Tile, TileCoord};
use rustc_hash::FxHashMap;

use crate::graph::Placed;

/// How many triangulations are kept for the next tiles to be carved.
const SPARE_TILES: usize = 8;

/// A live triangulation's memory is estimated, not measured. Its *allowance* is this much for each
/// layer, and `PIECE_BYTES` for each polygon or footprint.
const LAYER_BYTES: usize = 4096;
const PIECE_BYTES: usize = 1280;

#[derive(Default)]
struct Live {
    tile: LiveTile,
    /// The largest allowance that it has had, as it never gives memory back.
    bytes: usize,
}

#[derive(Default)]
pub struct CarveCache {
    carver: Carver,
    /// The triangulations of the loaded tiles whose obstacles have changed since they were loaded.
    live: FxHashMap<TileCoord, Live>,
    /// The sum of their allowances.
    bytes: usize,
    spare: Vec<Live>,
}

impl CarveCache {
    pub fn carve(&mut self, base: &Tile, footprints: &[Arc<Placed>]) -> Tile {
        let live = self.live.entry(base.coord()).and_modify(|live| self.bytes -= live.bytes);
        let live = live.or_insert_with(|| self.spare.pop().unwrap_or_default());
        let tile =
            self.carver.carve(base, footprints.iter().map(|it| &it.footprint), &mut live.tile);
        let pieces = tile.polygons().len().max(base.polygons().len()) + footprints.len();
        live.bytes = live.bytes.max(LAYER_BYTES * base.layers().len() + PIECE_BYTES * pieces);
        self.bytes += live.bytes;
        tile
    }

    /// Forgets a tile that has been loaded or unloaded, or has lost its last obstacle.
    #[inline]
    pub fn release(&mut self, coord: TileCoord) {
        if !self.live.is_empty()
            && let Some(mut live) = self.live.remove(&coord)
        {
            self.bytes -= live.bytes;
            if self.spare.len() < SPARE_TILES {
                live.tile.forget();
                self.spare.push(live);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn bytes_at(&self, coord: TileCoord) -> usize {
        self.live.get(&coord).map_or(0, |live| live.bytes)
    }
}
