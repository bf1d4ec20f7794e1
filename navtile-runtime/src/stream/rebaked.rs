//! Keeps the residency table true when re-bakes load or unload a place behind the streamer's back.

use navtile_core::{Tile, TileCoord};

use super::Streamer;
use super::block::TileState;
use super::priority::Priority;
use crate::mesh::Mesh;

impl Streamer {
    /// Looks at each place that has been re-baked or reverted since the last update.
    pub(super) fn follow_rebakes(&mut self, mesh: &mut Mesh) {
        for coord in mesh.take_rebaked_places() {
            let (priority, state) = self.residency.get(coord);
            let is_loaded = mesh.tile(coord).is_some();
            // A re-bake where the world has no tile loads itself, however far away it is.
            let is_new = is_loaded && mesh.is_added_by_rebake(coord);
            match state {
                TileState::Loaded(_) if is_loaded => {}
                TileState::Loaded(_) => self.unload(mesh, coord),
                TileState::Missing(_) | TileState::Unavailable
                    if is_new && priority != Priority::UNWANTED =>
                {
                    self.count_rebaked(mesh, coord)
                }
                _ if is_new => _ = mesh.remove_tile(coord),
                TileState::Reading { .. } => {}
                // The place may have failed, or been too large, with the tile that it had before.
                _ => self.residency.set(coord, TileState::Missing(None)),
            }
        }
    }

    /// Counts a re-baked place that is loaded without a tile from the source. The mesh counts the
    /// re-baked tile itself.
    pub(super) fn count_rebaked(&mut self, mesh: &Mesh, coord: TileCoord) {
        let bytes = self.budget.measure(&Tile::empty(mesh.settings(), coord));
        self.note_loaded(coord, bytes);
    }
}
