//! Levels made of square cells.

use crate::BakeError;

/// An occupancy grid. Cell `(x, z)` covers the unit square from `(x, z)`, at height 0, and all
/// that lies outside the grid is blocked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub(crate) width: usize,
    /// Row by row; true for floor.
    pub(crate) cells: Vec<bool>,
}

impl Grid {
    /// The most cells in one grid.
    pub const MAX_CELLS: usize = crate::limits::MAX_CELLS;

    /// A grid of `width` cells along x and `depth` along z, with floor where `is_floor(x, z)`.
    pub fn new(
        width: usize,
        depth: usize,
        mut is_floor: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, BakeError> {
        let count = width.saturating_mul(depth);
        if !(1..=Self::MAX_CELLS).contains(&count) {
            return Err(BakeError::GridSize { width, depth });
        }
        let mut cells = Vec::with_capacity(count);
        for z in 0..depth {
            cells.extend((0..width).map(|x| is_floor(x, z)));
        }
        Ok(Self { width, cells })
    }

    /// The number of cells along x.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of cells along z.
    pub fn depth(&self) -> usize {
        self.cells.len() / self.width
    }

    /// Whether cell `(x, z)` is floor. Cells outside the grid are not.
    #[inline]
    pub fn is_floor(&self, x: usize, z: usize) -> bool {
        let index = z.saturating_mul(self.width).saturating_add(x);
        x < self.width && self.cells.get(index) == Some(&true)
    }
}
