//! Terrain, as a height at each point of a square grid.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use navtile_core::{DVec2, DVec3, SettingsError};

use crate::BakeError;
use crate::limits::MAX_CELLS;

/// The height of a sample that has been left out. Unlike NaN, it equals itself.
const HOLE: f32 = f32::NEG_INFINITY;

/// Terrain, as a height at each point of a square grid. It is part of a 3D level: see
/// [`Triangles::with_heightmap`](crate::Triangles::with_heightmap).
///
/// The sample in column `c` and row `r` stands at x = `c * spacing` and z = `r * spacing` from the
/// origin. Each cell between four samples is two triangles, which meet along the diagonal from its
/// least x and z to its greatest. A bake makes them only as a tile needs them, so a heightmap takes
/// four bytes a sample. Its clones share those.
#[derive(Clone, PartialEq)]
pub struct Heightmap {
    columns: usize,
    rows: usize,
    spacing: f64,
    origin: DVec3,
    /// The heights above the origin, row by row.
    pub(super) samples: Arc<Vec<f32>>,
    /// The least and the greatest of the heights that it was made with.
    range: [f32; 2],
}

impl Heightmap {
    /// A heightmap of `columns` by `rows` samples that are `spacing` apart. `heights` gives them row
    /// by row, in world units. They are kept in single precision.
    ///
    /// Fails unless there are at least 2 by 2 samples, each has one finite height, and the spacing
    /// is positive.
    pub fn new(
        columns: usize,
        rows: usize,
        spacing: f64,
        heights: impl IntoIterator<Item = impl Into<f64>>,
    ) -> Result<Self, BakeError> {
        let mut samples = Self::reserve(columns, rows)?;
        let mut heights = heights.into_iter().map(|height| height.into() as f32);
        samples.extend(heights.by_ref().take(columns * rows));
        if samples.len() < columns * rows || heights.next().is_some() {
            return Err(BakeError::HeightCount { columns, rows });
        }
        if let Some(index) = samples.iter().position(|height| !height.is_finite()) {
            return Err(BakeError::Height { column: index % columns, row: index / columns });
        }
        Self::from_samples(columns, spacing, samples)
    }

    /// An empty list with room for the samples. Fails if no heightmap can have that size.
    pub(crate) fn reserve(columns: usize, rows: usize) -> Result<Vec<f32>, BakeError> {
        let (count, mut samples) = (columns.saturating_mul(rows), Vec::new());
        if columns.min(rows) < 2 || count > MAX_CELLS || samples.try_reserve_exact(count).is_err() {
            return Err(BakeError::HeightmapSize { columns, rows });
        }
        Ok(samples)
    }

    /// `samples` must fill a list from [`Self::reserve`] with finite heights.
    pub(crate) fn from_samples(
        columns: usize,
        spacing: f64,
        samples: Vec<f32>,
    ) -> Result<Self, BakeError> {
        let is_sound = (1e-9..=1e9).contains(&spacing);
        SettingsError::require("spacing", spacing, is_sound, "from 1e-9 to 1e9")?;
        let widen = |[low, high]: [f32; 2], &height: &f32| [low.min(height), high.max(height)];
        let range = samples.iter().fold([f32::MAX, f32::MIN], widen);
        let rows = samples.len() / columns;
        Ok(Self { columns, rows, spacing, origin: DVec3::ZERO, samples: Arc::new(samples), range })
    }

    /// Puts the first sample at the x and z of `origin`, and measures heights from its y. Fails
    /// unless it is finite.
    pub fn with_origin(mut self, origin: impl Into<DVec3>) -> Result<Self, BakeError> {
        self.origin = origin.into();
        for value in self.origin.to_array() {
            SettingsError::require("heightmap's origin", value, value.is_finite(), "finite")?;
        }
        Ok(self)
    }

    /// Leaves out each sample whose column and row pass `is_hole`, and the four cells round it, as
    /// for the mouth of a cave.
    pub fn with_holes(mut self, mut is_hole: impl FnMut(usize, usize) -> bool) -> Self {
        let rows = Arc::make_mut(&mut self.samples).chunks_exact_mut(self.columns);
        for (row, samples) in rows.enumerate() {
            for (column, sample) in samples.iter_mut().enumerate() {
                if is_hole(column, row) {
                    *sample = HOLE;
                }
            }
        }
        self
    }

    /// The number of samples along x.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of samples along z.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The distance between neighbouring samples, in world units.
    pub fn spacing(&self) -> f64 {
        self.spacing
    }

    /// Where the first sample would stand if its height were zero.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// The lowest and the highest corner of the box round it, holes included.
    pub fn bounds(&self) -> [DVec3; 2] {
        let [low, high] = self.range;
        [self.position(0, 0, low), self.position(self.columns - 1, self.rows - 1, high)]
    }

    /// Where a sample stands, or `None` if it is a hole or outside the heightmap.
    #[inline]
    pub fn sample(&self, column: usize, row: usize) -> Option<DVec3> {
        let is_inside = column < self.columns && row < self.rows;
        let height = if is_inside { self.samples[row * self.columns + column] } else { HOLE };
        (height != HOLE).then(|| self.position(column, row, height))
    }

    /// The height of its surface over a point in plan, as for setting a prop on it. `None` over a
    /// hole or outside the heightmap.
    pub fn height_at(&self, x: f64, z: f64) -> Option<f64> {
        let split = |from_origin: f64, samples: usize| {
            let along = from_origin / self.spacing;
            let cell = (along as usize).min(samples - 2);
            (0.0..=(samples - 1) as f64).contains(&along).then_some((cell, along - cell as f64))
        };
        let (column, u) = split(x - self.origin.x, self.columns)?;
        let (row, v) = split(z - self.origin.z, self.rows)?;
        let [[first, north, last], [.., east]] = self.cell(column, row)?;
        let side = if u > v { east } else { north };
        Some(first.y + (side.y - first.y) * u.max(v) + (last.y - side.y) * u.min(v))
    }

    /// Makes its triangles one by one, in world units. They face up.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles_of(0..self.columns - 1, 0..self.rows - 1)
    }

    /// The triangles of the cells that meet a box in plan.
    pub(crate) fn triangles_within(
        &self,
        [low, high]: [DVec2; 2],
    ) -> impl Iterator<Item = [DVec3; 3]> {
        let origin = DVec2::new(self.origin.x, self.origin.z);
        let [low, high] = [low, high].map(|corner| (corner - origin) / self.spacing);
        // The casts round down, and take a negative number to zero.
        let cells = |low: f64, high: f64, samples: usize| {
            low as usize..((high + 1.0) as usize).min(samples - 1)
        };
        self.triangles_of(cells(low.x, high.x, self.columns), cells(low.y, high.y, self.rows))
    }

    fn triangles_of(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
    ) -> impl Iterator<Item = [DVec3; 3]> {
        rows.flat_map(move |row| columns.clone().filter_map(move |column| self.cell(column, row)))
            .flatten()
    }

    #[inline]
    fn cell(&self, column: usize, row: usize) -> Option<[[DVec3; 3]; 2]> {
        let (first, last) = (self.sample(column, row)?, self.sample(column + 1, row + 1)?);
        let (north, east) = (self.sample(column, row + 1)?, self.sample(column + 1, row)?);
        Some([[first, north, last], [first, last, east]])
    }

    #[inline]
    fn position(&self, column: usize, row: usize, height: f32) -> DVec3 {
        let [x, z] = [column, row].map(|index| f64::from(index as u32) * self.spacing);
        self.origin + DVec3::new(x, height.into(), z)
    }
}

impl fmt::Debug for Heightmap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Heightmap")
            .field("columns", &self.columns)
            .field("rows", &self.rows)
            .field("bounds", &self.bounds())
            .finish_non_exhaustive()
    }
}
