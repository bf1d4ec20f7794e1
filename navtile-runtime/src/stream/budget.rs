//! The streamer's memory budget: the bytes that loaded tiles and tiles in flight take.

use navtile_core::{Tile, TileCoord};
use rustc_hash::FxHashMap;

use super::block::Block;
use crate::graph::LoadedTile;
use crate::mesh::Mesh;

/// The mesh keeps loaded tiles and island entries in pages of four by four tiles, under branches.
/// At worst, each page also has a block of the residency table to itself.
const PAGE_BYTES: usize = 16 * (size_of::<LoadedTile>() + 112) + 512 + size_of::<Block>();

/// What the world's corner graph costs.
#[derive(Default)]
pub struct CornerCost {
    /// The graph that the streamer last gave to its mesh.
    pub id: Option<u64>,
    /// Its own bytes, when it was last read.
    pub own: usize,
    /// The bytes of the tiles that it may be keeping alive, since they were unloaded.
    pub kept_tiles: usize,
}

#[derive(Default)]
pub struct Budget {
    pub corners: CornerCost,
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
        self.held + self.reserved + mesh.carved_bytes() + self.corner_bytes(mesh)
    }

    /// The bytes of the corner graph, while the mesh has the one that the streamer gave it.
    pub fn corner_bytes(&self, mesh: &Mesh) -> usize {
        let is_attached =
            mesh.graph.corners.as_ref().is_some_and(|it| Some(it.id) == self.corners.id);
        if is_attached { self.corners.own.saturating_add(self.corners.kept_tiles) } else { 0 }
    }

    /// The bytes of the mesh's pages. A corner graph comes to have copies of those that are edited.
    pub fn page_bytes(&self) -> usize {
        self.pages.len() * PAGE_BYTES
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
        self.corners.kept_tiles = self.corners.kept_tiles.saturating_add(bytes);
        self.held -= Self::need(bytes, self.needs_page(coord));
    }
}

fn page(coord: TileCoord) -> TileCoord {
    TileCoord::new(coord.x >> 2, coord.z >> 2)
}
