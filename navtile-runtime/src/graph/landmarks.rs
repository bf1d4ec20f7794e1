//! The distance from each wall corner to a few far points, measured on the tiles as baked.
//!
//! Obstacles and unloading only lengthen paths, so the distances keep giving lower bounds. A tile
//! that was not measured may shorten them, and they go unused for as long as it is loaded.

use std::sync::{Arc, Weak};

use navtile_core::codec::write_payload;
use navtile_core::{Tile, TileCoord};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

/// The most landmarks on one island. Twice as many save only a tenth of the work on Aurora.
pub const LANDMARKS: usize = 8;

/// A distance to each landmark of the island, in [`Landmarks::unit`]s, rounded down.
pub type Distances = [u16; LANDMARKS];

pub struct Landmarks {
    pub tiles: FxHashMap<TileCoord, Measured>,
    /// One row for each wall corner of each tile.
    pub distances: Box<[Distances]>,
    /// The unit of the distances, in sub-steps.
    pub unit: f64,
}

/// Recognises a tile without keeping it in memory.
pub struct Measured {
    tile: Weak<Tile>,
    hash: u64,
    /// The row at which the tile's corners start.
    pub first: u32,
}

impl Measured {
    pub fn new(tile: &Arc<Tile>, first: u32, bytes: &mut Vec<u8>) -> Self {
        Self { tile: Arc::downgrade(tile), hash: hash(tile, bytes), first }
    }

    #[inline]
    pub fn is(&self, tile: &Arc<Tile>, bytes: &mut Vec<u8>) -> bool {
        self.tile.as_ptr() == Arc::as_ptr(tile) || self.hash == hash(tile, bytes)
    }
}

fn hash(tile: &Tile, bytes: &mut Vec<u8>) -> u64 {
    bytes.clear();
    write_payload(bytes, tile);
    xxh3_64(bytes)
}
