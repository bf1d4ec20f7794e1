//! Scan-converts facets into columns. A facet fills every voxel that it passes through.

use navtile_core::{Area, DVec3};

use super::columns::{Columns, Span, Tread};
use super::facet::{Facet, Slice, covered, extent, floor, normal};
use super::lattice::Lattice;

/// The nearest height step. The offset makes truncation round down on both sides of zero.
#[inline(always)]
fn round(y: f64) -> i32 {
    ((y + (f64::from(Span::FAR) + 0.5)) as i32).wrapping_sub(Span::FAR)
}

#[inline(always)]
fn clamp(y: f64, [low, high]: [f64; 2]) -> f64 {
    extent([extent([y, low])[1], high])[0]
}

/// The voxels of one row that a facet passes through, as far as they are in the window.
#[derive(Clone, Copy)]
struct Row {
    /// The first and last, from the facet's origin.
    voxels: [i64; 2],
    /// The column of the first.
    column: usize,
}

impl Row {
    #[inline(always)]
    fn columns(self) -> std::ops::Range<usize> {
        self.column..self.column + (self.voxels[1] - self.voxels[0] + 1) as usize
    }
}

#[derive(Debug, Default)]
pub(super) struct Raster {
    pub columns: Columns,
    /// The window's first voxel.
    origin: [i64; 2],
    /// The height steps in a voxel's width.
    diagonal: f64,
    /// The heights in each voxel of the row in work.
    ranges: Vec<[f64; 2]>,
}

impl Raster {
    pub fn begin(&mut self, lattice: &Lattice, origin: [i64; 2]) {
        self.columns.begin(lattice.width(), lattice.headroom);
        (self.origin, self.diagonal) = (origin, lattice.voxel / lattice.height_step);
    }

    pub fn add(&mut self, facet: &Facet) {
        let DVec3 { x, y, z } = normal(facet.corners);
        let gradient = if y == 0.0 { [f64::INFINITY; 2] } else { [-x / y, -z / y] };
        let rise = gradient[0].abs().max(gradient[1].abs());
        let tread = facet.floor.map(|area| (area, (rise + 2.0) as u16));
        let [low, top] = extent(facet.corners.map(|corner| corner.y)).map(round);
        if low == top {
            let tread = facet.floor.map_or(Tread::NONE, |area| Tread::new(top, area, 0));
            self.scan(facet, |raster, row, _, _| {
                row.columns().for_each(|column| raster.columns.add(column, low, top, tread));
            });
        } else if y != 0.0 && (facet.floor.is_some() || rise <= self.diagonal) {
            let a = facet.corners[0];
            self.scan(facet, |raster, row, z, slice| {
                let x = row.voxels[0] as f64;
                let first = a.y + gradient[0] * (x + 0.5 - a.x) + gradient[1] * (z + 0.5 - a.z);
                raster.add_gentle(row, slice, first, gradient, tread);
            });
        } else {
            self.scan(facet, |raster, row, _, slice| raster.add_steep(row, slice));
        }
    }

    #[inline(always)]
    fn scan(&mut self, facet: &Facet, mut each: impl FnMut(&mut Self, Row, f64, &Slice)) {
        let width = self.columns.width as i64;
        let [left, near] = [0, 1].map(|axis| self.origin[axis] - facet.origin[axis]);
        let ([first, last], slicer) = (facet.rows(), facet.slicer());
        for z in first.max(near)..last.min(near + width - 1) + 1 {
            let slice = slicer.slice(z as f64, z as f64 + 1.0);
            let [low, high] = extent(slice.map(|point| point.x));
            let [first, last] = covered(low, high);
            let voxels = [first.max(left), last.min(left + width - 1)];
            if voxels[0] <= voxels[1] {
                let column = ((z - near) * width + voxels[0] - left) as usize;
                each(self, Row { voxels, column }, z as f64, &slice);
            }
        }
    }

    /// Takes heights from the facet's plane, which is at `first` in the middle of the first voxel.
    /// A floor's top is its height in the middle, so that ramps are not raised.
    #[inline(always)]
    fn add_gentle(
        &mut self,
        row: Row,
        slice: &Slice,
        first: f64,
        gradient: [f64; 2],
        tread: Option<(Area, u16)>,
    ) {
        let range = extent(slice.map(|point| point.y));
        let spread = 0.5 * (gradient[0].abs() + gradient[1].abs());
        let lift = if tread.is_some() { 0.0 } else { spread };
        for (column, along) in row.columns().zip(0..) {
            let middle = first + gradient[0] * f64::from(along);
            let [low, top] = [middle - spread, middle + lift].map(|y| round(clamp(y, range)));
            let tread = tread.map_or(Tread::NONE, |(area, rise)| Tread::new(top, area, rise));
            self.columns.add(column, low, top, tread);
        }
    }

    /// Takes heights from the slice's sides: a steep plane says little about where a facet ends.
    #[inline(always)]
    fn add_steep(&mut self, row: Row, slice: &Slice) {
        let [first, last] = row.voxels;
        let [left, right] = extent(slice.map(|point| point.x));
        if left >= first as f64 && right <= first as f64 + 1.0 {
            let [low, top] = extent(slice.map(|point| point.y)).map(round);
            return self.columns.add(row.column, low, top, Tread::NONE);
        }
        self.ranges.clear();
        self.ranges.resize(row.columns().len(), [f64::INFINITY, f64::NEG_INFINITY]);
        let mut widen = |voxel: i64, y: f64| {
            if let Some([low, top]) = self.ranges.get_mut((voxel - first) as usize) {
                (*low, *top) = (extent([*low, y])[0], extent([*top, y])[1]);
            }
        };
        let mut from = slice[4];
        for &to in slice {
            let voxel = floor(to.x);
            widen(voxel, to.y);
            if voxel as f64 == to.x {
                widen(voxel - 1, to.y);
            }
            let [start, end] = [voxel.min(floor(from.x)), voxel.max(floor(from.x))];
            if start < end {
                let slope = (to.y - from.y) / (to.x - from.x);
                for border in (start + 1).max(first)..end.min(last + 1) + 1 {
                    let y = from.y + slope * (border as f64 - from.x);
                    widen(border - 1, y);
                    widen(border, y);
                }
            }
            from = to;
        }
        for (column, &[low, top]) in row.columns().zip(&self.ranges) {
            self.columns.add(column, round(low), round(top), Tread::NONE);
        }
    }
}
