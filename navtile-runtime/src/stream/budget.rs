//! What loaded tiles cost.

use navtile_core::{Tile, TileCoord};
use rustc_hash::FxHashMap;

use super::block::Block;
use crate::graph::LoadedTile;
use crate::mesh::Mesh;

/// The mesh keeps slots and island entries in pages of four by four tiles, under branches. At
/// worst, each page also has a block of the ledger to itself.
const PAGE_BYTES: usize = 16 * (size_of::<LoadedTile>() + 112) + 512 + size_of::<Block>();

#[derive(Default)]
pub struct Budget {
    pub limit: usize,
    /// For the tiles in flight.
    pub reserved: usize,
    /// For the loaded tiles and their pages, less carved copies, which the mesh counts.
    held: usize,
    /// How many loaded tiles each page has.
    pages: FxHashMap<TileCoord, u8>,
    largest: usize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    pub fn used(&self, mesh: &Mesh) -> usize {
        self.held + self.reserved + mesh.carved_bytes()
    }

    /// What `tile` will cost once it is linked.
    pub fn weigh(&mut self, tile: &Tile) -> usize {
        let bytes = LoadedTile::bytes_for(tile);
        self.largest = self.largest.max(bytes);
        bytes
    }

    /// What to set aside for a tile that has not been seen. One giant must not shut out the rest.
    pub fn guess(&self) -> Option<usize> {
        (self.largest > 0).then_some(self.largest.min(self.limit / 8))
    }

    /// What a tile of `bytes` needs, with a page of its own if it comes `alone`.
    pub fn need(bytes: usize, alone: bool) -> usize {
        bytes + usize::from(alone) * PAGE_BYTES
    }

    pub fn is_alone(&self, coord: TileCoord) -> bool {
        !self.pages.contains_key(&page(coord))
    }

    pub fn add(&mut self, coord: TileCoord, bytes: usize) {
        self.held += Self::need(bytes, self.is_alone(coord));
        *self.pages.entry(page(coord)).or_default() += 1;
    }

    pub fn subtract(&mut self, coord: TileCoord, bytes: usize) {
        if let Some(count @ 2..) = self.pages.remove(&page(coord)) {
            self.pages.insert(page(coord), count - 1);
        }
        self.held -= Self::need(bytes, self.is_alone(coord));
    }
}

fn page(coord: TileCoord) -> TileCoord {
    TileCoord::new(coord.x >> 2, coord.z >> 2)
}
