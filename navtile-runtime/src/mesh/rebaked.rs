//! Re-baked tiles: edits that stand in for the tiles of the world, loaded or not.

use std::sync::Arc;

use navtile_core::{Tile, TileCoord};

use super::Mesh;
use crate::error::MeshError;
use crate::graph::tile_map::TileMap;
use crate::graph::{ChangeKind, LoadedTile};

/// The re-baked tiles of a mesh, and what it takes to undo them. A clone shares their memory.
#[derive(Clone, Default)]
pub(super) struct RebakedTiles {
    tiles: TileMap<Arc<Tile>>,
    /// The tile that was inserted at each re-baked place that is loaded. A place has none if the
    /// world has no tile there, or could not give it.
    replaced: TileMap<Arc<Tile>>,
    /// The places that have floor only because of a re-bake.
    additions: TileMap<()>,
    /// The places that have been re-baked or reverted since a streamer last asked.
    changed: TileMap<()>,
    /// The memory of the re-baked tiles whose places are loaded.
    pub loaded_bytes: usize,
    /// This number differs between any two states whose re-baked tiles differ.
    pub revision: u64,
}

impl RebakedTiles {
    /// A copy for a mesh with no loaded tile.
    pub fn unloaded(&self) -> Self {
        Self { tiles: self.tiles.clone(), revision: self.revision, ..Self::default() }
    }

    /// Forgets the tile that was inserted at a place, and gives it back.
    #[inline]
    pub fn take_replaced(&mut self, coord: TileCoord) -> Option<Arc<Tile>> {
        self.replaced.get(coord)?;
        self.replaced.remove(coord)
    }
}

impl Mesh {
    /// Puts re-baked tiles in place of the world's, as an edit: they outlast unloading, belong to
    /// this mesh and its later clones, and are [saved](Self::edits_to_bytes). If any of them is
    /// refused, nothing changes. Of two at one coordinate, the later counts.
    ///
    /// A tile shows at once if its place is loaded, or if the world has no tile there. Otherwise it
    /// shows when any tile is inserted there. An empty tile takes the floor away. A tile's
    /// [generated links](Tile::generated_links) replace the world's at once.
    pub fn rebake_tiles(
        &mut self,
        tiles: impl IntoIterator<Item = impl Into<Arc<Tile>>>,
    ) -> Result<(), MeshError> {
        for tile in self.checked_tiles(tiles)? {
            let coord = tile.coord();
            self.change_generated_links(coord, |mesh| mesh.set_rebaked(coord, Some(tile)));
        }
        Ok(())
    }

    /// Undoes the re-bake at a place, which gets the world's tile and generated links back. Gives
    /// the re-baked tile, or `None` if there was none.
    pub fn revert_tile(&mut self, coord: TileCoord) -> Option<Arc<Tile>> {
        let tile = Arc::clone(self.rebaked(coord)?);
        self.change_generated_links(coord, |mesh| mesh.set_rebaked(coord, None));
        Some(tile)
    }

    /// The re-baked tiles as they were given, loaded or not, in the order of their coordinates.
    pub fn rebaked_tiles(&self) -> impl Iterator<Item = &Arc<Tile>> {
        self.rebaked.tiles.sorted().into_iter().map(|(_, tile)| tile)
    }

    /// A copy with every re-bake reverted, if there is any.
    pub(super) fn without_rebakes(&self) -> Option<Self> {
        let mut copy = (self.rebaked.tiles.len() > 0).then(|| self.clone())?;
        self.rebaked.tiles.for_each(|coord, _| _ = copy.revert_tile(coord));
        Some(copy)
    }

    /// The re-baked tile at a place, loaded or not.
    #[inline]
    pub(crate) fn rebaked(&self, coord: TileCoord) -> Option<&Arc<Tile>> {
        self.rebaked.tiles.get(coord)
    }

    /// The memory of the re-baked tile at a place, if that is loaded.
    #[inline]
    pub(super) fn rebaked_bytes_at(&self, coord: TileCoord) -> usize {
        let loaded = self.rebaked(coord).filter(|_| self.tile(coord).is_some());
        loaded.map_or(0, |tile| LoadedTile::bytes_for(tile))
    }

    /// Makes a `change` to a re-baked place, and keeps the count of memory right.
    #[inline]
    pub(super) fn counting_rebaked<T>(
        &mut self,
        coord: TileCoord,
        change: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.rebaked.loaded_bytes -= self.rebaked_bytes_at(coord);
        let result = change(self);
        self.rebaked.loaded_bytes += self.rebaked_bytes_at(coord);
        result
    }

    /// Whether a place has floor only because of a re-bake.
    pub(crate) fn is_added_by_rebake(&self, coord: TileCoord) -> bool {
        self.rebaked.additions.get(coord).is_some()
    }

    /// The places that have been re-baked or reverted since the last call, in ascending order.
    #[inline]
    pub(crate) fn take_rebaked_places(&mut self) -> Vec<TileCoord> {
        if self.rebaked.changed.len() == 0 {
            return Vec::new();
        }
        let changed = std::mem::take(&mut self.rebaked.changed);
        changed.sorted().into_iter().map(|(coord, _)| coord).collect()
    }

    /// Loads the re-baked tile at a place, if there is one, without the tile that it stands in for.
    pub(crate) fn load_rebaked(&mut self, coord: TileCoord) {
        let Some(rebaked) = self.rebaked(coord) else { return };
        // The world's own tile is better than an equal one, since it has rows of the stored index.
        let equal = self.rebaked.replaced.get(coord).filter(|replaced| *replaced == rebaked);
        let tile = Arc::clone(equal.unwrap_or(rebaked));
        self.counting_rebaked(coord, |mesh| mesh.install(tile));
    }

    /// Loads a re-baked place, and keeps the tile that was `inserted` there for a revert.
    pub(super) fn load_rebaked_over(&mut self, inserted: Arc<Tile>) {
        let coord = inserted.coord();
        if !inserted.is_empty() {
            self.rebaked.additions.remove(coord);
        }
        self.rebaked.replaced.insert(coord, inserted);
        self.load_rebaked(coord);
    }

    /// Sets or reverts the re-baked tile of a place. The caller sees to its generated links.
    pub(super) fn set_rebaked(&mut self, coord: TileCoord, tile: Option<Arc<Tile>>) {
        if self
            .rebaked(coord)
            .zip(tile.as_ref())
            .is_some_and(|(old, new)| old == new && old.generated_links() == new.generated_links())
        {
            return;
        }
        let has_floor = tile.as_ref().is_some_and(|tile| !tile.is_empty());
        let previous = self.counting_rebaked(coord, |mesh| match tile {
            Some(tile) => mesh.rebaked.tiles.insert(coord, tile),
            None => mesh.rebaked.tiles.remove(coord),
        });
        self.rebaked.changed.insert(coord, ());
        self.note_edit();
        self.rebaked.revision = self.edits_revision();

        if self.is_added_by_rebake(coord) && !has_floor {
            self.remove_addition(coord);
        } else if let Some(loaded) = self.now.graph.tiles.get(coord) {
            if previous.is_none() {
                self.rebaked.replaced.insert(coord, Arc::clone(loaded.base()));
            }
            self.reload_place(coord);
        } else if has_floor && !self.now.graph.is_unloaded(coord) {
            // The world has no tile here, so nothing would ever load the place.
            self.rebaked.additions.insert(coord, ());
            self.load_rebaked(coord);
        }
    }

    /// Brings a loaded place in line with its re-baked tile, or with the lack of one.
    fn reload_place(&mut self, coord: TileCoord) {
        if self.rebaked(coord).is_some() {
            self.load_rebaked(coord);
        } else if let Some(replaced) = self.rebaked.take_replaced(coord) {
            self.install(replaced);
        } else {
            // The world's tile could not be read, so the place has to be loaded again.
            self.uninstall(coord);
        }
    }

    /// Makes a place one where the world has no tile again, so that no path waits for it.
    fn remove_addition(&mut self, coord: TileCoord) {
        self.rebaked.additions.remove(coord);
        self.rebaked.take_replaced(coord);
        self.uninstall(coord);
        self.now.graph.remove_from_extent(coord);
        // A path that waited for the tile learns as much from this as from loading an empty one.
        self.record_tile(ChangeKind::Loaded, coord);
        self.now.note(coord);
    }
}
