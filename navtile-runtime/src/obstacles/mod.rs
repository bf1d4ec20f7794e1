//! The obstacles of a mesh, whether or not their tiles are loaded.

mod batch;
mod index;

use std::sync::Arc;

use navtile_core::{Footprint, Settings, TileCoord};
use slotmap::SlotMap;

pub use batch::Batch;
pub(crate) use batch::Changes;
use index::BoxIndex;

slotmap::new_key_type! {
    /// Names an obstacle until it is removed.
    pub struct ObstacleId;
}

#[derive(Clone, Default)]
pub struct Obstacles {
    /// `None` holds the handle of an obstacle whose batch is still open.
    footprints: SlotMap<ObstacleId, Option<Arc<Footprint>>>,
    index: BoxIndex<Arc<Footprint>>,
}

impl Obstacles {
    pub fn is_empty(&self) -> bool {
        self.footprints.is_empty()
    }

    /// The footprints that reach into a tile.
    #[inline]
    pub fn touching<'a>(
        &'a self,
        settings: &'a Settings,
        coord: TileCoord,
    ) -> impl Iterator<Item = &'a Arc<Footprint>> {
        self.index.near(coord).filter(move |footprint| footprint.touches(settings, coord))
    }

    /// Gives an obstacle a new footprint, or removes it. Returns the old one.
    pub fn set(
        &mut self,
        settings: &Settings,
        id: ObstacleId,
        new: Option<Arc<Footprint>>,
    ) -> Option<Arc<Footprint>> {
        let old = match new {
            Some(new) => {
                self.index.insert(new.tile_range(settings), &new);
                self.footprints[id].replace(new)
            }
            None => self.footprints.remove(id).flatten(),
        };
        old.inspect(|old| self.index.remove(old.tile_range(settings), |it| Arc::ptr_eq(it, old)))
    }
}
