//! The buffers that one thread reuses from tile to tile.

use std::sync::{Mutex, PoisonError};

use navtile_core::{Area, Brush, Fine, Heights, Outline, Overlay, Role, TileBuilder, TileCoord};
#[cfg(feature = "parallel")]
use rayon::prelude::*;

use crate::BakeError;
use crate::voxel::Stages;

/// The role of floor that has no area of its own.
pub(crate) const GROUND: Role = Role::Floor(Area::GROUND);

#[derive(Default)]
pub(crate) struct Scratch {
    pub builder: TileBuilder,
    /// The tile in work.
    pub overlay: Overlay,
    /// For questions about a single polygon, while `overlay` is in use.
    pub side_overlay: Overlay,
    pub stages: Stages,
    ring: Vec<Fine>,
}

impl Scratch {
    /// Blocks all that the brush touches on its way along `wall`.
    pub fn erode(&mut self, brush: &Brush, wall: [Fine; 2], along: &[Fine]) {
        brush.sweep(&wall, along, &mut self.ring);
        self.overlay.add_ring(Role::Block, &self.ring);
    }

    /// Makes the overlay's floor a layer at height 0.
    pub fn add_flat_layer(&mut self) {
        self.builder.add_outline(Heights::level(0), self.overlay.resolve());
    }

    /// Adds a layer at height 0 that covers the whole tile.
    pub fn add_open_layer(&mut self) {
        let open = Outline { boundaries: Vec::new(), fill: Some(Area::GROUND) };
        self.builder.add_outline(Heights::level(0), &open);
    }
}

/// Runs work on tiles, and keeps a scratch for each thread that has taken part.
#[derive(Default)]
pub(crate) struct Workers {
    #[expect(clippy::vec_box, reason = "a scratch is large, and is moved for every tile")]
    idle: Mutex<Vec<Box<Scratch>>>,
}

impl Workers {
    /// How many results each thread makes before they are handed on. It bounds memory, and the
    /// wait for progress or for a cancellation to take effect.
    #[cfg(feature = "parallel")]
    const BATCH: usize = 64;

    pub fn with<T>(&self, work: impl FnOnce(&mut Scratch) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scratch = idle().pop().unwrap_or_default();
        let result = work(&mut scratch);
        idle().push(scratch);
        result
    }

    /// Hands what `work` makes of each coordinate to `each`, in order, until either fails.
    pub fn for_each<T: Send, E: From<BakeError>>(
        &self,
        coords: &[TileCoord],
        work: impl Fn(&mut Scratch, TileCoord) -> Result<T, BakeError> + Sync,
        mut each: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let run = |&coord: &TileCoord| self.with(|scratch| work(scratch, coord));
        #[cfg(feature = "parallel")]
        let mut results = coords
            .chunks(Self::BATCH * rayon::current_num_threads())
            .flat_map(|batch| batch.par_iter().map(run).collect::<Vec<_>>());
        #[cfg(not(feature = "parallel"))]
        let mut results = coords.iter().map(run);
        results.try_for_each(|result| each(result?))
    }
}
