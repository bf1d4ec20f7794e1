//! The streamer's memory budget: the bytes that loaded tiles and tiles in flight take.

use navtile_core::{Tile, TileCoord};
use rustc_hash::FxHashMap;

use super::block::Block;
use crate::graph::LoadedTile;
use crate::mesh::Mesh;

/// The mesh keeps loaded tiles and island entries in pages of four by four tiles, under branches.
/// At worst, each page also has a block of the residency table to itself.
const PAGE_BYTES: usize = 16 * (size_of::<LoadedTile>() + 112) + 512 + size_of::<Block>();

#[derive(Default)]
pub struct Budget {
    pub limit: usize,
    /// The bytes set aside for the tiles in flight.
    pub reserved: usize,
    /// The bytes of the loaded tiles and their pages. The mesh counts carved copies itself.
    held: usize,
    /// How many loaded tiles each page has.
    pages: FxHashMap<TileCoord, u8>,
    /// The cost of the largest tile seen so far.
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
    pub fn measure(&mut self, tile: &Tile) -> usize {
        let bytes = LoadedTile::bytes_for(tile);
        self.largest = self.largest.max(bytes);
        bytes
    }

    /// The bytes to reserve for a tile that has never been read. They are capped, so that one huge
    /// tile does not stop all the others from being requested.
    pub fn estimate(&self) -> Option<usize> {
        (self.largest > 0).then_some(self.largest.min(self.limit / 8))
    }

    /// What loading a tile of `bytes` adds to the bytes used.
    pub fn need(bytes: usize, needs_page: bool) -> usize {
        bytes + usize::from(needs_page) * PAGE_BYTES
    }

    /// Whether no loaded tile is in the page of `coord`.
    pub fn needs_page(&self, coord: TileCoord) -> bool {
        !self.pages.contains_key(&page(coord))
    }

    pub fn add(&mut self, coord: TileCoord, bytes: usize) {
        self.held += Self::need(bytes, self.needs_page(coord));
        *self.pages.entry(page(coord)).or_default() += 1;
    }

    pub fn subtract(&mut self, coord: TileCoord, bytes: usize) {
        if let Some(count @ 2..) = self.pages.remove(&page(coord)) {
            self.pages.insert(page(coord), count - 1);
        }
        self.held -= Self::need(bytes, self.needs_page(coord));
    }
}

fn page(coord: TileCoord) -> TileCoord {
    TileCoord::new(coord.x >> 2, coord.z >> 2)
}
