//! Lends a mesh its world's corner graph while all the tiles are loaded and the budget has room.
//!
//! The graph only saves time, so it is the first thing to give way to a tile.

use super::Streamer;
use super::source::LoadError;
use crate::mesh::Mesh;

impl Streamer {
    /// Reads the graph and gives it to the mesh, if that has every tile and there is room.
    pub(super) fn attach_corners(&mut self, mesh: &mut Mesh) {
        let room = self.budget.limit.saturating_sub(self.budget.used(mesh));
        if mesh.graph.corners.is_some() || self.budget.corners.own > room {
            return;
        }
        let Some(world) = self.readers.world() else { return };
        match mesh.read_corner_graph(world) {
            Ok(Some(corners)) => {
                self.budget.corners.own = corners.heap_bytes() + self.budget.page_bytes();
                self.budget.corners.kept_tiles = 0;
                if self.budget.corners.own <= room {
                    self.budget.corners.id = Some(corners.id);
                    mesh.set_corner_graph(Some(corners));
                }
            }
            Ok(None) => {}
            Err(error) => {
                // Failures are reported by tile, so this one goes under the world's first.
                let first = world.coords().next().unwrap_or_default();
                self.report.failed.push((first, LoadError::Index(error)));
                self.budget.corners.own = usize::MAX;
            }
        }
    }

    /// Takes the graph from the mesh, and tells whether that has freed anything.
    pub(super) fn drop_corners(&mut self, mesh: &mut Mesh) -> bool {
        let is_attached = self.budget.corner_bytes(mesh) > 0;
        if is_attached {
            mesh.set_corner_graph(None);
        }
        is_attached
    }
}
