//! Changes to obstacles that take effect together or not at all.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use navtile_core::Obstacle;

use crate::error::MeshError;
use crate::graph::{ObstacleId, Placed, TileGraph};

/// The footprint that each changed obstacle is to have. `None` removes it.
pub(crate) type Changes = BTreeMap<ObstacleId, Option<Arc<Placed>>>;

/// Collects changes to obstacles inside [`Mesh::batch`](crate::Mesh::batch).
pub struct Batch<'a> {
    graph: &'a TileGraph,
    changes: Changes,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(graph: &'a TileGraph) -> Self {
        Self { graph, changes: Changes::default() }
    }

    pub(crate) fn finish(self) -> Changes {
        self.changes
    }

    /// As [`Mesh::add_obstacle`](crate::Mesh::add_obstacle).
    pub fn add_obstacle(&mut self, obstacle: &Obstacle) -> Result<ObstacleId, MeshError> {
        let footprint = Placed::new(&self.graph.settings, obstacle)?;
        let id = ObstacleId::unique();
        self.changes.insert(id, Some(Arc::new(footprint)));
        Ok(id)
    }

    /// As [`Mesh::move_obstacle`](crate::Mesh::move_obstacle).
    pub fn move_obstacle(&mut self, id: ObstacleId, to: &Obstacle) -> Result<(), MeshError> {
        self.change(id, Some(Arc::new(Placed::new(&self.graph.settings, to)?)))
    }

    /// As [`Mesh::remove_obstacle`](crate::Mesh::remove_obstacle).
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), MeshError> {
        self.change(id, None)
    }

    fn change(&mut self, id: ObstacleId, to: Option<Arc<Placed>>) -> Result<(), MeshError> {
        let present = self.changes.get(&id).map_or(self.graph.obstacles.get(id), Option::as_ref);
        present.ok_or(MeshError::StaleObstacle)?;
        self.changes.insert(id, to);
        Ok(())
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("changes", &self.changes.len()).finish_non_exhaustive()
    }
}
