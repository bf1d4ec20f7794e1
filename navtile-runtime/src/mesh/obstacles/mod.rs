//! Finds the obstacles and doors near a tile, whether or not it is loaded. The graph holds them by
//! handle, so that snapshots can list them.

mod batch;

use std::sync::{Arc, Weak};

use navtile_core::{BoxIndex, Settings, TileCoord};

use crate::error::MeshError;
use crate::graph::{ObstacleId, Placed, TileGraph};
pub use batch::Batch;
pub(crate) use batch::Changes;

#[derive(Clone, Default)]
pub struct Obstacles {
    index: BoxIndex<Arc<Placed>>,
    /// The token of each prepared batch, with the obstacles that it needs to find still here.
    prepared: Vec<(Weak<()>, Vec<ObstacleId>)>,
}

impl Obstacles {
    /// Frees the room that was left by footprints that have gone.
    pub fn shrink(&mut self) {
        self.index.shrink();
    }

    /// The footprints that reach into a tile, and some that only come near it.
    #[inline]
    pub fn near(&self, coord: TileCoord) -> impl Iterator<Item = &Arc<Placed>> {
        self.index.near(coord)
    }

    /// Files a `new` footprint in place of an `old` one. Either may be missing.
    pub fn exchange(
        &mut self,
        settings: &Settings,
        old: Option<&Arc<Placed>>,
        new: Option<&Arc<Placed>>,
    ) {
        if let Some(new) = new {
            self.index.insert(new.tile_range(settings), new);
        }
        if let Some(old) = old {
            self.index.remove(old.tile_range(settings), |it| Arc::ptr_eq(it, old));
        }
    }

    /// The footprints that the changes would take away, and those that they would bring.
    pub fn split(graph: &TileGraph, changes: &Changes) -> [BoxIndex<Arc<Placed>>; 2] {
        let settings = &graph.settings;
        let mut indices = [BoxIndex::default(), BoxIndex::default()];
        for (&id, new) in changes {
            for (index, footprint) in
                indices.iter_mut().zip([graph.obstacles.get(id), new.as_ref()])
            {
                footprint.into_iter().for_each(|it| index.insert(it.tile_range(settings), it));
            }
        }
        indices
    }

    /// Remembers a prepared batch for as long as `token` lives.
    pub fn set_aside(&mut self, graph: &TileGraph, changes: &Changes, token: &Arc<()>) {
        self.prepared.retain(|(token, _)| token.strong_count() > 0);
        let needed =
            changes.keys().copied().filter(|&id| graph.obstacles.get(id).is_some()).collect();
        self.prepared.push((Arc::downgrade(token), needed));
    }

    /// Checks that a prepared batch can still be made, and forgets that it was prepared.
    pub fn take_up(&mut self, graph: &TileGraph, token: &Arc<()>) -> Result<(), MeshError> {
        let position = self.prepared.iter().position(|(known, needed)| {
            known.as_ptr() == Arc::as_ptr(token)
                && needed.iter().all(|&id| graph.obstacles.get(id).is_some())
        });
        self.prepared.swap_remove(position.ok_or(MeshError::StaleObstacle)?);
        Ok(())
    }
}
