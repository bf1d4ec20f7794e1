//! Lends each mesh its world's corner graph while all the tiles are loaded and the budget has room.
//!
//! The graphs only save time, so they are the first thing to give way to a tile.

use super::Streamer;
use super::source::LoadError;
use crate::mesh::Mesh;

impl Streamer {
    /// Reads the graph of each size whose mesh has every tile, and gives it to that if there is room.
    pub(super) fn attach_corners(&mut self, meshes: &mut [Mesh]) {
        for size in 0..meshes.len() {
            self.attach_corners_of(meshes, size);
        }
    }

    fn attach_corners_of(&mut self, meshes: &mut [Mesh], size: usize) {
        let room = self.budget.limit.saturating_sub(self.budget.used(meshes));
        if meshes[size].graph.corners.is_some() || self.budget.corners[size].own > room {
            return;
        }
        let Some(world) = self.readers.world(size) else { return };
        match meshes[size].read_corner_graph(world) {
            Ok(Some(corners)) => {
                self.budget.corners[size].own = corners.heap_bytes() + self.budget.page_bytes();
                if self.budget.corner_bytes(meshes) == 0 {
                    self.budget.kept_tiles = 0;
                }
                if self.budget.corners[size].own <= room {
                    self.budget.corners[size].id = Some(corners.id);
                    meshes[size].set_corner_graph(Some(corners));
                }
            }
            Ok(None) => {}
            Err(error) => {
                // Failures are reported by tile, so this one goes under the world's first.
                let first = world.coords().next().unwrap_or_default();
                self.report.failed.push((first, LoadError::Index(error)));
                self.budget.corners[size].own = usize::MAX;
            }
        }
    }

    /// Takes the graphs from the meshes, and tells whether that has freed anything.
    pub(super) fn drop_corners(&mut self, meshes: &mut [Mesh]) -> bool {
        let has_any = self.budget.corner_bytes(meshes) > 0;
        for (mesh, cost) in meshes.iter_mut().zip(&self.budget.corners) {
            if cost.is_attached(mesh) {
                mesh.set_corner_graph(None);
            }
        }
        has_any
    }
}
