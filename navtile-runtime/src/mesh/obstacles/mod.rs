//! The obstacles of a mesh, whether or not their tiles are loaded.

mod batch;

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use navtile_core::{BoxIndex, Obstacle, Settings, TileCoord};

use crate::error::MeshError;
use crate::graph::{ObstacleId, Placed};
pub use batch::Batch;
pub(crate) use batch::Changes;

#[derive(Clone, Default)]
pub struct Obstacles {
    footprints: BTreeMap<ObstacleId, Arc<Placed>>,
    index: BoxIndex<Arc<Placed>>,
    /// The token of each prepared batch, with the obstacles that it needs to find still here.
    prepared: Vec<(Weak<()>, Vec<ObstacleId>)>,
}

impl Obstacles {
    pub fn iter(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.footprints.iter().map(|(&id, placed)| (id, &placed.given))
    }

    pub fn count(&self) -> usize {
        self.footprints.len()
    }

    pub fn get(&self, id: ObstacleId) -> Option<&Arc<Placed>> {
        self.footprints.get(&id)
    }

    /// The footprints that reach into a tile, and some that only come near it.
    #[inline]
    pub fn near(&self, coord: TileCoord) -> impl Iterator<Item = &Arc<Placed>> {
        self.index.near(coord)
    }

    /// Gives an obstacle a new footprint, or removes it. Returns the footprint that it had.
    pub fn set(
        &mut self,
        settings: &Settings,
        id: ObstacleId,
        new: Option<&Arc<Placed>>,
    ) -> Option<Arc<Placed>> {
        let old = match new {
            Some(new) => {
                self.index.insert(new.tile_range(settings), new);
                self.footprints.insert(id, Arc::clone(new))
            }
            None => self.footprints.remove(&id),
        };
        old.inspect(|old| self.index.remove(old.tile_range(settings), |it| Arc::ptr_eq(it, old)))
    }

    /// The footprints that the changes would take away, and those that they would bring.
    pub fn split(&self, settings: &Settings, changes: &Changes) -> [BoxIndex<Arc<Placed>>; 2] {
        let mut indices = [BoxIndex::default(), BoxIndex::default()];
        for (&id, new) in changes {
            for (index, footprint) in indices.iter_mut().zip([self.get(id), new.as_ref()]) {
                footprint.into_iter().for_each(|it| index.insert(it.tile_range(settings), it));
            }
        }
        indices
    }

    /// Remembers a prepared batch for as long as `token` lives.
    pub fn set_aside(&mut self, changes: &Changes, token: &Arc<()>) {
        self.prepared.retain(|(token, _)| token.strong_count() > 0);
        let needed = changes.keys().copied().filter(|&id| self.get(id).is_some()).collect();
        self.prepared.push((Arc::downgrade(token), needed));
    }

    /// Checks that a prepared batch can still be made, and forgets that it was prepared.
    pub fn take_up(&mut self, token: &Arc<()>) -> Result<(), MeshError> {
        let position = self.prepared.iter().position(|(known, needed)| {
            known.as_ptr() == Arc::as_ptr(token) && needed.iter().all(|&id| self.get(id).is_some())
        });
        self.prepared.swap_remove(position.ok_or(MeshError::StaleObstacle)?);
        Ok(())
    }
}
