//! Levels made of square cells.

use navtile_core::{Area, DVec2, RangeError, SettingsError};

use crate::BakeError;

/// An occupancy grid at height 0. All that lies outside it is blocked.
///
/// Cell `(x, z)` covers the unit square from `(x, z)`, unless the grid is given another
/// [cell size](Self::with_cell_size) or [origin](Self::with_origin).
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub(crate) width: usize,
    /// Row by row; true for floor.
    pub(crate) cells: Vec<bool>,
    /// The area of each cell, or nothing if no cell was given one.
    pub(crate) areas: Vec<Area>,
    cell_size: f64,
    origin: DVec2,
}

/// The cell size and the origin are never NaN.
impl Eq for Grid {}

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
        Ok(Self { width, cells, areas: Vec::new(), cell_size: 1.0, origin: DVec2::ZERO })
    }

    /// Gives each cell the area `area_of(x, z)`. Areas change no wall.
    #[must_use]
    pub fn with_areas(mut self, mut area_of: impl FnMut(usize, usize) -> Area) -> Self {
        let width = self.width;
        self.areas = (0..self.cells.len()).map(|at| area_of(at % width, at / width)).collect();
        self
    }

    /// Makes each cell `size` world units wide. Fails unless that is finite and above 0.
    pub fn with_cell_size(self, size: f64) -> Result<Self, BakeError> {
        SettingsError::require("cell size", size, size > 0.0 && size.is_finite(), "above 0")?;
        Ok(Self { cell_size: size, ..self })
    }

    /// Puts the low corner of cell `(0, 0)` at this `(x, z)`. Fails unless it is finite.
    pub fn with_origin(self, origin: impl Into<DVec2>) -> Result<Self, BakeError> {
        let origin: DVec2 = origin.into();
        match origin.to_array().into_iter().find(|value| !value.is_finite()) {
            Some(value) => Err(RangeError::NotFinite(value).into()),
            None => Ok(Self { origin, ..self }),
        }
    }

    /// The width of a cell, in world units.
    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// The low corner of cell `(0, 0)`, in world units.
    pub fn origin(&self) -> DVec2 {
        self.origin
    }

    /// The area of cell `(x, z)`, which is plain ground outside the grid.
    pub fn area(&self, x: usize, z: usize) -> Area {
        let index = z.saturating_mul(self.width).saturating_add(x);
        self.areas.get(index).filter(|_| x < self.width).copied().unwrap_or_default()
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
