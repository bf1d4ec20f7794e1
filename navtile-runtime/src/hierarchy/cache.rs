//! What a planner has read of its world: summaries, the tiles' areas, and whole tiles.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use navtile_core::{Tile, TileCoord};
use rustc_hash::{FxHashMap, FxHashSet};

use super::RouteError;
use super::watch::Openings;
use crate::format::{StoredSummary, TileAreas, World};
use crate::graph::{Carved, LoadedTile, next_generation};
use crate::mesh::Mesh;

/// Each cache is emptied when it reaches its size.
const MAX_BLOCKS: usize = 4096;
const MAX_TILE_BYTES: usize = 32 << 20;

/// A tile of the world file, if it has one there, and how it was last carved.
#[derive(Default)]
struct CachedTile {
    baked: Option<Arc<Tile>>,
    carving: Option<(Arc<Tile>, Carved)>,
}

pub struct WorldCache {
    pub world: Arc<World>,
    /// The tiles that are treated as having no floor.
    pub avoided: FxHashSet<TileCoord>,
    /// This number changes whenever they do.
    pub avoided_revision: u64,
    openings: Openings,
    /// Blocks of summaries, by number.
    blocks: FxHashMap<usize, Vec<StoredSummary>>,
    /// This is read when a filter first needs it.
    areas: Option<Option<Arc<TileAreas>>>,
    tiles: FxHashMap<TileCoord, CachedTile>,
    tile_bytes: usize,
    pub tiles_read: usize,
}

impl WorldCache {
    pub fn new(world: Arc<World>) -> Self {
        let (avoided, openings, blocks, areas, tiles, tile_bytes, tiles_read) = Default::default();
        let avoided_revision = 0;
        Self {
            world,
            avoided,
            avoided_revision,
            openings,
            blocks,
            areas,
            tiles,
            tile_bytes,
            tiles_read,
        }
    }

    pub fn set_avoided(&mut self, coord: TileCoord, is_avoided: bool) {
        if if is_avoided { self.avoided.insert(coord) } else { self.avoided.remove(&coord) } {
            self.avoided_revision = next_generation();
        }
    }

    /// The [`Openings`] of a mesh. All routes share them until its next edit.
    pub fn openings(&mut self, mesh: &Mesh) -> Openings {
        if self.openings.revision != mesh.edits_revision() {
            self.openings = Openings::of(mesh);
        }
        self.openings
    }

    /// The file's summary of a tile, if it has one, with the tile's number in the directory.
    pub fn summary(
        &mut self,
        coord: TileCoord,
    ) -> Result<Option<(usize, &StoredSummary)>, RouteError> {
        let Some(place) = self.world.locate_summary(coord) else { return Ok(None) };
        if self.blocks.len() > MAX_BLOCKS {
            self.blocks.clear();
        }
        let block = match self.blocks.entry(place.block) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(self.world.read_summaries(place.block)?),
        };
        Ok(block.get(place.index).map(|stored| (place.tile, stored)))
    }

    /// The areas of the tiles, if the file tells them.
    pub fn areas(&mut self) -> Result<Option<Arc<TileAreas>>, RouteError> {
        if self.areas.is_none() {
            self.areas = Some(self.world.read_tile_areas()?.map(Arc::new));
        }
        Ok(self.areas.clone().flatten())
    }

    /// Gives `patch`, which is a copy of a mesh without its tiles, the tile at `coord` as that mesh
    /// would have it. Tells whether that took any work.
    pub fn load(&mut self, patch: &mut Mesh, coord: TileCoord) -> Result<bool, RouteError> {
        if patch.tile(coord).is_some() || self.avoided.contains(&coord) {
            return Ok(false);
        }
        if self.tile_bytes > MAX_TILE_BYTES {
            self.tiles.clear();
            self.tile_bytes = 0;
        }
        let rebaked = patch.rebaked(coord).cloned();
        let cached = match self.tiles.entry(coord) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let baked = self.world.read_bare_tile(coord)?.map(Arc::new);
                self.tiles_read += usize::from(baked.is_some());
                self.tile_bytes += size_of::<CachedTile>();
                self.tile_bytes += baked.as_deref().map_or(0, LoadedTile::bytes_for);
                entry.insert(CachedTile { baked, carving: None })
            }
        };
        let Some(base) = rebaked.or_else(|| cached.baked.clone()) else { return Ok(false) };
        let had_carving = cached.carving.is_some();
        let known = cached.carving.take().filter(|(of, _)| Arc::ptr_eq(of, &base));
        let carved = patch.install_reusing(Arc::clone(&base), known.map(|(_, carved)| carved));
        if let Some(carved) = carved.as_ref().filter(|_| !had_carving) {
            self.tile_bytes += LoadedTile::bytes_for(&carved.tile);
        }
        cached.carving = carved.map(|carved| (base, carved));
        Ok(true)
    }
}
