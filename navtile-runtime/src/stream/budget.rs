//! The streamer's memory budget: the bytes that loaded tiles and tiles in flight take.

use navtile_core::{Tile, TileCoord};
use rustc_hash::FxHashMap;

use super::block::Block;
use crate::graph::LoadedTile;
use crate::mesh::Mesh;

/// The mesh keeps loaded tiles and island entries in pages of four by four tiles, under branches.
const PAGE_BYTES: usize = 16 * (size_of::<LoadedTile>() + 112) + 512;

/// What the corner graph of one size costs.
#[derive(Clone, Default)]
pub struct CornerCost {
    /// The graph that the streamer last gave to that size's mesh.
    pub id: Option<u64>,
    /// Its own bytes, when it was last read.
    pub own: usize,
}

impl CornerCost {
    /// Whether the mesh has the graph that the streamer gave it.
    pub fn is_attached(&self, mesh: &Mesh) -> bool {
        mesh.graph.corners.as_ref().is_some_and(|it| Some(it.id) == self.id)
    }
}

#[derive(Default)]
pub struct Budget {
    /// There is one for each size.
    pub corners: Vec<CornerCost>,
    /// The bytes of the tiles that the corner graphs may be keeping alive, since they were unloaded.
    pub kept_tiles: usize,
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
    pub fn new(limit: usize, sizes: usize) -> Self {
        Self { limit, corners: vec![CornerCost::default(); sizes], ..Self::default() }
    }

    pub fn used(&self, meshes: &[Mesh]) -> usize {
        let carved: usize = meshes.iter().map(Mesh::carved_bytes).sum();
        self.held + self.reserved + carved + self.corner_bytes(meshes)
    }

    /// The bytes of the corner graphs that the streamer gave to the meshes, and that they still have.
    pub fn corner_bytes(&self, meshes: &[Mesh]) -> usize {
        let attached =
            self.corners.iter().zip(meshes).filter(|(cost, mesh)| cost.is_attached(mesh));
        let own = attached.map(|(cost, _)| cost.own).reduce(usize::saturating_add);
        own.map_or(0, |own| own.saturating_add(self.kept_tiles))
    }

    /// The bytes of one mesh's pages. A corner graph comes to have copies of those that are edited.
    pub fn page_bytes(&self) -> usize {
        self.pages.len() * Self::page_cost(1)
    }

    /// What the tiles of one place will cost once they are linked.
    pub fn measure<'a>(&mut self, tiles: impl Iterator<Item = &'a Tile>) -> usize {
        let bytes = tiles.map(LoadedTile::bytes_for).sum();
        self.largest = self.largest.max(bytes);
        bytes
    }

    /// The bytes to reserve for a tile that has never been read. They are capped, so that one huge
    /// tile does not stop all the others from being requested.
    pub fn estimate(&self) -> Option<usize> {
        (self.largest > 0).then_some(self.largest.min(self.limit / 8))
    }

    /// What loading a tile of `bytes` adds to the bytes used.
    pub fn need(&self, bytes: usize, needs_page: bool) -> usize {
        bytes + usize::from(needs_page) * Self::page_cost(self.corners.len())
    }

    /// Each size has a page. At worst, they also have a block of the residency table to themselves.
    fn page_cost(sizes: usize) -> usize {
        sizes * PAGE_BYTES + size_of::<Block>()
    }

    /// Whether no loaded tile is in the page of `coord`.
    pub fn needs_page(&self, coord: TileCoord) -> bool {
        !self.pages.contains_key(&page(coord))
    }

    pub fn add(&mut self, coord: TileCoord, bytes: usize) {
        self.held += self.need(bytes, self.needs_page(coord));
        *self.pages.entry(page(coord)).or_default() += 1;
    }

    pub fn subtract(&mut self, coord: TileCoord, bytes: usize) {
        if let Some(count @ 2..) = self.pages.remove(&page(coord)) {
            self.pages.insert(page(coord), count - 1);
        }
        self.kept_tiles = self.kept_tiles.saturating_add(bytes);
        self.held -= self.need(bytes, self.needs_page(coord));
    }
}

fn page(coord: TileCoord) -> TileCoord {
    TileCoord::new(coord.x >> 2, coord.z >> 2)
}
