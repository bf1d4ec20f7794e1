//! Keeps the residency table true when re-bakes load or unload a place behind the streamer's back.

use navtile_core::{Tile, TileCoord};

use super::Streamer;
use super::block::TileState;
use super::priority::Priority;
use super::update::is_awaited;
use crate::mesh::Mesh;

impl Streamer {
    /// Looks at each place that has been re-baked or reverted since the last update.
    pub(super) fn follow_rebakes(&mut self, meshes: &mut [Mesh]) {
        let mut places = Vec::from_iter(meshes.iter_mut().flat_map(Mesh::take_rebaked_places));
        places.sort_unstable();
        places.dedup();
        for coord in places {
            let (priority, state) = self.residency.get(coord);
            let has_tile = |mesh: &Mesh| mesh.tile(coord).is_some();
            let is_loaded = meshes.iter().any(has_tile) && !is_awaited(meshes, coord);
            // A re-bake where the world has no tile loads itself, however far away it is.
            let is_new = meshes.iter().any(|it| has_tile(it) && it.is_added_by_rebake(coord));
            match state {
                TileState::Loaded(_) if is_loaded => {}
                TileState::Loaded(_) => self.unload(meshes, coord),
                TileState::Missing(_) | TileState::Unavailable
                    if is_new && is_loaded && priority != Priority::UNWANTED =>
                {
                    self.count_rebaked(meshes, coord)
                }
                _ if is_new => meshes.iter_mut().for_each(|mesh| _ = mesh.remove_tile(coord)),
                TileState::Reading { .. } => {}
                // The place may have failed, or been too large, with the tile that it had before.
                _ => self.residency.set(coord, TileState::Missing(None)),
            }
        }
    }

    /// Counts a re-baked place that is loaded without a tile from the source. The mesh counts the
    /// re-baked tile itself.
    pub(super) fn count_rebaked(&mut self, meshes: &[Mesh], coord: TileCoord) {
        let empty = Tile::empty(meshes[0].settings(), coord);
        let bytes = self.budget.measure(std::iter::repeat_n(&empty, meshes.len()));
        self.note_loaded(coord, bytes);
    }
}
