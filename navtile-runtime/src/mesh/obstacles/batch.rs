//! Changes to obstacles that take effect together or not at all.

use std::fmt;
use std::sync::Arc;

use navtile_core::{Obstacle, Settings};
use rustc_hash::FxHashMap;

use super::{ObstacleId, Obstacles, Placed};
use crate::error::MeshError;

/// The footprint that each changed obstacle is to have. `None` removes it.
pub(crate) type Changes = FxHashMap<ObstacleId, Option<Arc<Placed>>>;

/// Collects changes to obstacles inside [`Mesh::batch`](crate::Mesh::batch).
pub struct Batch<'a> {
    settings: &'a Settings,
    obstacles: &'a mut Obstacles,
    changes: Changes,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(settings: &'a Settings, obstacles: &'a mut Obstacles) -> Self {
        Self { settings, obstacles, changes: Changes::default() }
    }

    pub(crate) fn finish(mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    /// As [`Mesh::add_obstacle`](crate::Mesh::add_obstacle).
    pub fn add_obstacle(&mut self, obstacle: &Obstacle) -> Result<ObstacleId, MeshError> {
        let footprint = Placed::new(self.settings, obstacle)?;
        let id = self.obstacles.footprints.insert(None);
        self.changes.insert(id, Some(Arc::new(footprint)));
        Ok(id)
    }

    /// As [`Mesh::move_obstacle`](crate::Mesh::move_obstacle).
    pub fn move_obstacle(&mut self, id: ObstacleId, to: &Obstacle) -> Result<(), MeshError> {
        self.change(id, Some(Arc::new(Placed::new(self.settings, to)?)))
    }

    /// As [`Mesh::remove_obstacle`](crate::Mesh::remove_obstacle).
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), MeshError> {
        self.change(id, None)
    }

    fn change(&mut self, id: ObstacleId, to: Option<Arc<Placed>>) -> Result<(), MeshError> {
        match self.changes.get(&id).or(self.obstacles.footprints.get(id)) {
            Some(Some(_)) => _ = self.changes.insert(id, to),
            _ => return Err(MeshError::StaleObstacle),
        }
        Ok(())
    }
}

impl Drop for Batch<'_> {
    /// Gives back the handles of an abandoned batch.
    fn drop(&mut self) {
        for &id in self.changes.keys() {
            if self.obstacles.footprints[id].is_none() {
                self.obstacles.footprints.remove(id);
            }
        }
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("changes", &self.changes.len()).finish_non_exhaustive()
    }
}
