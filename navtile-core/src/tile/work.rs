//! A limit on the work of comparing a tile's layers with each other.
//!
//! Layers that come near each other are compared edge by edge and cell by cell. Real tiles have few
//! such places, but a crafted one of a few hundred kilobytes could ask for minutes.

use std::cell::Cell;

use super::TileError;

/// What is left of one tile's work. The count depends only on the tile, so every machine refuses
/// the same tiles. A unit is one comparison of two integers, or about two nanoseconds.
#[derive(Debug)]
pub(crate) struct Work(Cell<usize>);

impl Work {
    /// The cost of finding the height of a layer at one point.
    pub const HEIGHT: usize = 8;

    /// The limit for a tile that is built or read.
    pub fn limited() -> Self {
        Self(Cell::new(1 << 28))
    }

    /// For tiles that have already passed the limit.
    pub fn unlimited() -> Self {
        Self(Cell::new(usize::MAX))
    }

    /// Takes some units, and tells whether any are left. Once none is, a caller may skip its work,
    /// as [`Self::check`] will refuse the tile.
    #[inline]
    pub fn spend(&self, units: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(units));
        self.0.get() > 0
    }

    pub fn check(&self) -> Result<(), TileError> {
        if self.0.get() > 0 { Ok(()) } else { Err(TileError::EntangledLayers) }
    }
}
