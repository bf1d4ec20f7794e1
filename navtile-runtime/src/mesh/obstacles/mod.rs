//! The obstacles of a mesh, whether or not their tiles are loaded.

mod batch;

use std::ops::Deref;
use std::sync::{Arc, Weak};

use navtile_core::{BoxIndex, Footprint, Obstacle, Settings, ShapeError, TileCoord};
use slotmap::SlotMap;

use crate::error::MeshError;
pub use batch::Batch;
pub(crate) use batch::Changes;

slotmap::new_key_type! {
    /// Names an obstacle until it is removed.
    pub struct ObstacleId;
}

/// A footprint, and the obstacle that it was made from.
#[derive(Debug)]
pub struct Placed {
    pub footprint: Footprint,
    given: Obstacle,
}

impl Placed {
    fn new(settings: &Settings, obstacle: &Obstacle) -> Result<Self, ShapeError> {
        Ok(Self { footprint: Footprint::new(settings, obstacle)?, given: obstacle.clone() })
    }
}

impl Deref for Placed {
    type Target = Footprint;

    #[inline]
    fn deref(&self) -> &Footprint {
        &self.footprint
    }
}

#[derive(Clone, Default)]
pub struct Obstacles {
    /// `None` holds the handle of an obstacle whose batch has yet to take effect.
    footprints: SlotMap<ObstacleId, Option<Arc<Placed>>>,
    index: BoxIndex<Arc<Placed>>,
    /// Those handles, for each prepared batch.
    prepared: Vec<(Weak<()>, Vec<ObstacleId>)>,
}

impl Obstacles {
    pub fn is_empty(&self) -> bool {
        self.footprints.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.footprints.iter().filter_map(|(id, placed)| Some((id, &placed.as_ref()?.given)))
    }

    pub fn get(&self, id: ObstacleId) -> Option<&Arc<Placed>> {
        self.footprints.get(id)?.as_ref()
    }

    /// The footprints that reach into a tile, and some that only come near it.
    #[inline]
    pub fn near(&self, coord: TileCoord) -> impl Iterator<Item = &Arc<Placed>> {
        self.index.near(coord)
    }

    /// Gives an obstacle a new footprint, or removes it.
    pub fn set(&mut self, settings: &Settings, id: ObstacleId, new: Option<Arc<Placed>>) {
        let old = match new {
            Some(new) => {
                self.index.insert(new.tile_range(settings), &new);
                self.footprints[id].replace(new)
            }
            None => self.footprints.remove(id).flatten(),
        };
        if let Some(old) = old {
            self.index.remove(old.tile_range(settings), |it| Arc::ptr_eq(it, &old));
        }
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

    /// Keeps the new handles of a prepared batch for as long as `token` lives, and frees those of
    /// the batches that were dropped.
    pub fn set_aside(&mut self, changes: &Changes, token: &Arc<()>) {
        for (_, ids) in self.prepared.extract_if(.., |(token, _)| token.strong_count() == 0) {
            ids.into_iter().for_each(|id| _ = self.footprints.remove(id));
        }
        let new = changes.keys().copied().filter(|&id| self.get(id).is_none()).collect();
        self.prepared.push((Arc::downgrade(token), new));
    }

    /// Checks that a prepared batch can still be made, and forgets that it was prepared.
    pub fn take_up(&mut self, changes: &Changes, token: &Arc<()>) -> Result<(), MeshError> {
        let place = self.prepared.iter().position(|it| it.0.as_ptr() == Arc::as_ptr(token));
        let place = place.filter(|_| changes.keys().all(|&id| self.footprints.contains_key(id)));
        self.prepared.swap_remove(place.ok_or(MeshError::StaleObstacle)?);
        Ok(())
    }
}
