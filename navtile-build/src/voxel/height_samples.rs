//! The heights of one layer at the corners of its voxels, and how well a plane fits them.
//!
//! Heights and weights lie in arrays of their own, so that the loops over a row become vector code.

use std::ops::Range;

use navtile_core::Point;

use super::compact::CompactHeightfield;
use super::strips::{Strip, Strips};

/// How many samples are measured at once. Every target's vectors hold four `f32`.
const LANES: usize = 4;

/// The height at the tile's origin, and its change for each voxel along x and along z.
pub(super) type Plane = [f64; 3];

/// How far a sample's weighted error exceeds one, as the high half of an `f32`. The low half is its
/// z and x, so that the greatest value names the worst sample, or one within 1% of that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FitError(i32);

impl FitError {
    /// The greatest error that is allowed.
    pub const NONE: Self = Self(0xFFFF);

    #[inline(always)]
    pub fn new(error: f32, x: usize, z: usize) -> Self {
        Self::at(error, (z << 8 | x) as i32)
    }

    #[inline(always)]
    fn at(error: f32, position: i32) -> Self {
        Self((error.abs() - 1.0).to_bits() as i32 & !0xFFFF | position)
    }

    /// The sample, if its error is more than is allowed.
    pub fn place(self) -> Option<Point> {
        (self > Self::NONE).then(|| Point::new(self.0 & 0xFF, self.0 >> 8 & 0xFF))
    }
}

/// A corner of the voxels.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub y: f32,
    pub weight: f32,
}

/// There is one sample for each corner of the voxels, row by row, and a few more so that a vector
/// can be read from the last. Outside the layer they are zero.
#[derive(Debug, Default)]
pub(super) struct Samples {
    /// Height steps above the layer's lowest.
    pub heights: Vec<f32>,
    /// One over the error that is allowed.
    pub weights: Vec<f32>,
    /// For each row, the range of x that holds its samples.
    rows: Vec<Range<usize>>,
}

impl Samples {
    /// Starts a layer that has `side` corners each way.
    pub fn begin(&mut self, side: usize) {
        self.heights.resize(side * side + LANES, 0.0);
        self.weights.resize(side * side + LANES, 0.0);
        self.rows.clear();
        self.rows.resize(side, 0..0);
    }

    /// Clears the layer's samples, and any that were set at the ends of rows.
    pub fn reset(&mut self) {
        for values in [&mut self.heights, &mut self.weights] {
            for (row, used) in values.chunks_exact_mut(self.rows.len()).zip(&self.rows) {
                row[used.clone()].fill(0.0);
                row[0] = 0.0;
                row[row.len() - 1] = 0.0;
            }
        }
    }

    /// Adds the corners of a strip, with their heights above `base`.
    pub fn add(
        &mut self,
        compact: &CompactHeightfield,
        strips: &Strips,
        strip: &Strip,
        base: i32,
        weight: f32,
    ) {
        let side = self.side();
        for (edge, z) in strip.edges.iter().zip(usize::from(strip.z)..) {
            let (start, end) = (usize::from(edge.low), usize::from(edge.high) + 1);
            let used = &mut self.rows[z];
            *used =
                if used.end == 0 { start..end } else { used.start.min(start)..used.end.max(end) };
            self.weights[z * side..][start..end].fill(weight);
            let mut at = z * side + start;
            for run in strips.runs(compact, edge) {
                let corners = &compact.corner_heights[run];
                for (height, y) in self.heights[at..].iter_mut().zip(corners) {
                    *height = (y - base) as f32;
                }
                at += corners.len();
            }
        }
    }

    #[inline]
    pub fn side(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn index(&self, point: Point) -> usize {
        point.z as usize * self.side() + point.x as usize
    }

    #[inline]
    pub fn get(&self, index: usize) -> Sample {
        Sample { y: self.heights[index], weight: self.weights[index] }
    }

    #[inline]
    pub fn y(&self, point: Point) -> f64 {
        self.heights[self.index(point)].into()
    }

    /// Fits a plane by least squares. A layer has area, so its samples are never all in one line.
    pub fn best_plane(&self) -> Plane {
        let [mut n, mut sx, mut sz, mut sy, mut xx, mut xz, mut zz, mut xy, mut zy] = [0.0; 9];
        for (z, used) in self.rows.iter().enumerate().filter(|(_, used)| used.end > 0) {
            let ([count, x, y, x_x, x_y], z) = (self.row_sums(z, used).map(f64::from), z as f64);
            (n, sx, sz, sy) = (n + count, sx + x, sz + count * z, sy + y);
            (xx, xz, zz, xy, zy) = (xx + x_x, xz + x * z, zz + count * z * z, xy + x_y, zy + y * z);
        }
        let (xx, xz, zz) = (xx - sx * sx / n, xz - sx * sz / n, zz - sz * sz / n);
        let (xy, zy) = (xy - sx * sy / n, zy - sz * sy / n);
        let determinant = xx * zz - xz * xz;
        let (dx, dz) = ((xy * zz - zy * xz) / determinant, (zy * xx - xy * xz) / determinant);
        [(sy - dx * sx - dz * sz) / n, dx, dz]
    }

    /// The sums of 1, x, y, x² and xy over a row's samples. They fit, since y has 16 bits and x 8.
    fn row_sums(&self, z: usize, used: &Range<usize>) -> [u32; 5] {
        /// Adding this to a whole number below it leaves that number in the low bits. Unlike a
        /// cast, that can be done to a vector.
        const SHIFT: f32 = (1 << 23) as f32;
        let [heights, weights] =
            [&self.heights, &self.weights].map(|all| &all[z * self.side()..][used.clone()]);
        let mut sums = [0; 5];
        for (x, (&y, &weight)) in
            (used.start as u32..used.end as u32).zip(heights.iter().zip(weights))
        {
            let (count, y) = (u32::from(weight > 0.0), (y + SHIFT).to_bits() & 0xFFFF);
            let x = if weight > 0.0 { x & 0xFF } else { 0 };
            sums = [sums[0] + count, sums[1] + x, sums[2] + y, sums[3] + x * x, sums[4] + x * y];
        }
        sums
    }
}

/// Measures a plane against samples, row by row.
pub(super) struct Scan<'a> {
    samples: &'a Samples,
    plane: Plane,
    /// The greatest [`FitError`] of each lane. As floats, they take one instruction to compare.
    worst: [f32; LANES],
}

impl<'a> Scan<'a> {
    pub fn new(samples: &'a Samples, plane: Plane) -> Self {
        Self { samples, plane, worst: [0.0; LANES] }
    }

    #[inline(always)]
    pub fn add_row(&mut self, z: usize, columns: Range<usize>) {
        let (samples, [y, dx, dz]) = (self.samples, self.plane);
        let used = &samples.rows[z];
        let (start, end) = (columns.start.max(used.start), columns.end.min(used.end));
        if start >= end {
            return;
        }
        // A thin triangle's plane can be very steep, so single precision starts within the row.
        let first = (y + dz * f64::from(z as i32) + dx * f64::from(start as i32)) as f32;
        let at = z * samples.side() + start;
        let range = at..at + (end - start).next_multiple_of(LANES);
        let heights = samples.heights[range.clone()].as_chunks::<LANES>().0;
        let weights = samples.weights[range].as_chunks::<LANES>().0;
        let (position, count) = ((z << 8 | start) as i32, (end - start) as i32);
        let (mut worst, mut along) = (self.worst, [0, 1, 2, 3]);
        for (heights, weights) in heights.iter().zip(weights) {
            for lane in 0..LANES {
                let error =
                    (first + dx as f32 * along[lane] as f32 - heights[lane]) * weights[lane];
                let is_in_row = -i32::from(along[lane] < count);
                let error = FitError::at(error, position + along[lane]).0 & is_in_row;
                let error = f32::from_bits(error as u32);
                worst[lane] = if worst[lane] > error { worst[lane] } else { error };
                along[lane] += LANES as i32;
            }
        }
        self.worst = worst;
    }

    /// The worst sample so far, if its error is more than is allowed.
    #[inline(always)]
    pub fn worst(&self) -> Option<Point> {
        let errors = self.worst.iter().map(|error| FitError(error.to_bits() as i32));
        errors.fold(FitError::NONE, FitError::max).place()
    }
}
