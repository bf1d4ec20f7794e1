//! A rectangle of a grid's cells, and the walls in it.

use std::ops::Range;

use navtile_core::{Area, AreaSet};

use crate::Grid;

/// A corner of a cell, as `[x, z]`.
pub(super) type CellCorner = [i64; 2];

/// The cells of a grid that lie in a square. It sees all other cells as blocked.
pub(super) struct CellBlock<'a> {
    grid: &'a Grid,
    columns: Range<usize>,
    rows: Range<usize>,
    /// Whether the square lies wholly on the grid.
    whole: bool,
}

impl<'a> CellBlock<'a> {
    /// The square of `size` cells from `low`.
    pub fn new(grid: &'a Grid, low: CellCorner, size: i64) -> Self {
        let clip = |start: i64, end: usize| {
            let [from, to] = [start, start + size].map(|at| at.clamp(0, end as i64) as usize);
            from..to
        };
        let (columns, rows) = (clip(low[0], grid.width()), clip(low[1], grid.depth()));
        let whole = columns.len().min(rows.len()) as i64 == size;
        Self { grid, columns, rows, whole }
    }

    pub fn has_floor(&self) -> bool {
        self.rows.clone().any(|z| self.row(&self.grid.cells, z).contains(&true))
    }

    pub fn is_all_floor(&self) -> bool {
        self.whole && self.rows.clone().all(|z| !self.row(&self.grid.cells, z).contains(&false))
    }

    /// The areas of its cells, other than plain ground.
    pub fn areas(&self) -> AreaSet {
        let rows = self.rows.clone().filter(|_| !self.grid.areas.is_empty());
        let areas = rows.flat_map(|z| self.row(&self.grid.areas, z)).copied();
        areas.filter(|&area| area != Area::GROUND).collect()
    }

    /// Visits each maximal straight run of cell edges that has floor on its left only.
    pub fn walls(&self, each: impl FnMut(CellCorner, CellCorner)) {
        self.borders(&self.grid.cells, true, each);
    }

    /// The same for the cells of one of [`Self::areas`], whether floor or blocked.
    pub fn area_borders(&self, area: Area, each: impl FnMut(CellCorner, CellCorner)) {
        self.borders(&self.grid.areas, area, each);
    }

    /// Visits the runs that have the value `inside` on their left only. It is not the default.
    fn borders<T: Copy + Default + PartialEq>(
        &self,
        values: &[T],
        inside: T,
        mut each: impl FnMut(CellCorner, CellCorner),
    ) {
        let (width, left) = (self.columns.len(), self.columns.start as i64);
        let outside = vec![T::default(); width];
        let mut along_z = vec![WallRun::default(); width + 1];
        let mut before = outside.as_slice();
        for z in self.rows.start..=self.rows.end {
            let row = if z < self.rows.end { self.row(values, z) } else { &outside };
            // Between equal rows no run starts or ends.
            if row == before {
                continue;
            }
            let cell = |cells: &[T], i: usize| i8::from(cells.get(i) == Some(&inside));
            let mut along_x = WallRun::default();
            for (i, column) in along_z.iter_mut().enumerate() {
                let (x, z) = (left + i as i64, z as i64);
                if let Some([from, to]) = along_x.advance(x, cell(row, i) - cell(before, i)) {
                    each([from, z], [to, z]);
                }
                let heading = cell(row, i.wrapping_sub(1)) - cell(row, i);
                if let Some([from, to]) = column.advance(z, heading) {
                    each([x, from], [x, to]);
                }
            }
            before = row;
        }
    }

    fn row<'v, T>(&self, values: &'v [T], z: usize) -> &'v [T] {
        &values[z * self.grid.width..][self.columns.clone()]
    }
}

/// The wall that is being followed along one grid line.
#[derive(Clone, Copy, Default)]
struct WallRun {
    start: i64,
    /// 1 if the wall heads up the line, -1 if down it, and 0 between walls.
    heading: i8,
}

impl WallRun {
    /// Takes the heading of the cell edge that starts `at`, and gives the wall that ends there.
    #[inline]
    fn advance(&mut self, at: i64, heading: i8) -> Option<[i64; 2]> {
        if heading == self.heading {
            return None;
        }
        let ended = std::mem::replace(self, Self { start: at, heading });
        match ended.heading {
            0 => None,
            1 => Some([ended.start, at]),
            _ => Some([at, ended.start]),
        }
    }
}
