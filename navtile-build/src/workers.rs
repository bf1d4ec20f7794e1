//! Spreads tiles over threads.

use std::sync::{Mutex, PoisonError};

use navtile_core::TileCoord;
#[cfg(feature = "parallel")]
use rayon::prelude::*;

use crate::BakeError;

/// Runs work on tiles, and keeps a scratch `S` for each thread that has taken part.
#[derive(Default)]
pub(crate) struct Workers<S> {
    /// Boxed, since a scratch is large and is moved for every tile.
    idle: Mutex<Vec<Box<S>>>,
}

impl<S: Default + Send> Workers<S> {
    /// How many results each thread makes before they are handed on. It bounds memory, and the
    /// wait for progress or for a cancellation to take effect.
    #[cfg(feature = "parallel")]
    const BATCH: usize = 64;

    pub fn with<T>(&self, work: impl FnOnce(&mut S) -> T) -> T {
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
        work: impl Fn(&mut S, TileCoord) -> Result<T, BakeError> + Sync,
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
