//! Fits a layer's heights to its spans: level, a plane, or a triangulation of as few samples as
//! keep the error within bounds.

use navtile_core::cdt::Cdt;
use navtile_core::geometry::orient;
use navtile_core::{Heights, Point, Vertex};

use super::compact::CompactHeightfield;
use super::config::{VoxelAgent, VoxelConfig};
use super::strips::Strip;
use super::triangle::{greater, lesser, round};

/// How far heights may stray from the voxels' corners, in voxels.
const TOLERANCE: f64 = 2.0 / 3.0;

/// A sample that has become a vertex gets this tiny weight, so that rounding errors never choose it
/// again.
const SETTLED: f32 = 1e-9;

/// A sample's weighted error in the high half and its position in the low half, so that the
/// greatest value names the worst sample.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FitError(u64);

impl FitError {
    /// The greatest error that is allowed.
    const NONE: Self = Self((1_f32.to_bits() as u64) << 32 | u32::MAX as u64);

    #[inline(always)]
    fn new(error: f32, x: usize, z: usize) -> Self {
        Self(u64::from(error.abs().to_bits()) << 32 | (z << 8 | x) as u64)
    }

    fn place(self) -> Option<Point> {
        (self > Self::NONE).then(|| Point::new((self.0 as u8).into(), ((self.0 >> 8) as u8).into()))
    }
}

/// The height at the tile's origin, and its change for each voxel along x and along z.
type Plane = [f64; 3];

/// A corner of the voxels.
#[derive(Clone, Copy, Debug, Default)]
struct CornerSample {
    /// Height steps above the layer's lowest.
    y: f32,
    /// One over the error allowed here. Zero outside the layer.
    weight: f32,
}

#[derive(Debug, Default)]
pub(super) struct HeightFit {
    /// There is one sample for each corner of the voxels. All are reset after each layer.
    samples: Vec<CornerSample>,
    /// For each row of corners, the range of x that holds its samples.
    rows: Vec<[usize; 2]>,
    cdt: Option<Cdt>,
    /// For each face, the corners that it had when it was last measured. Unchanged faces are
    /// skipped.
    seen: Vec<[Point; 3]>,
    chosen: Vec<Point>,
}

impl HeightFit {
    pub fn fit<'a>(
        &mut self,
        compact: &CompactHeightfield,
        strips: impl Iterator<Item = &'a Strip> + Clone,
        seams: &[[Point; 2]],
        config: &VoxelConfig,
        agent: &VoxelAgent,
    ) -> Heights {
        let widen =
            |[low, high]: [i32; 2], s: &Strip| [low.min(s.heights[0]), high.max(s.heights[1])];
        let [low, high] = strips.clone().fold([i32::MAX, i32::MIN], widen);
        if low == high {
            return Heights::level(low);
        }
        let side = config.voxels + 1;
        let tolerance = (TOLERANCE * config.voxel / config.height_step).max(1.0);
        self.gather(compact, strips, side, low, tolerance.recip() as f32);
        // Two layers that stray in opposite ways at a seam must still be within a step.
        let at_seams = tolerance.min(f64::from(agent.climb) / 3.0).max(1e-3).recip() as f32;
        for &[a, b] in seams {
            for z in a.z.min(b.z)..=a.z.max(b.z) {
                for x in a.x.min(b.x)..=a.x.max(b.x) {
                    self.samples[z as usize * side + x as usize].weight = at_seams;
                }
            }
        }
        let plane = self.best_plane();
        let heights = self
            .as_plane(plane, low, agent.settings.span())
            .unwrap_or_else(|| self.triangulate(plane, [low, high], config));
        for (row, &[start, end]) in self.samples.chunks_exact_mut(side).zip(&self.rows) {
            row[start.min(end)..end].fill(CornerSample::default());
            (row[0], row[side - 1]) = Default::default();
        }
        heights
    }

    fn gather<'a>(
        &mut self,
        compact: &CompactHeightfield,
        strips: impl Iterator<Item = &'a Strip>,
        side: usize,
        base: i32,
        weight: f32,
    ) {
        self.samples.resize(side * side, CornerSample::default());
        self.rows.clear();
        self.rows.resize(side, [side, 0]);
        for strip in strips {
            for (edge, z) in strip.edges.iter().zip(usize::from(strip.z)..) {
                let (start, end) = (usize::from(edge.low), usize::from(edge.high) + 1);
                self.rows[z] = [self.rows[z][0].min(start), self.rows[z][1].max(end)];
                let samples = &mut self.samples[z * side..][start..end];
                if samples.iter().all(|sample| sample.weight > 0.0) {
                    continue;
                }
                let mut corner = edge.floor as usize;
                for sample in samples {
                    *sample =
                        CornerSample { y: (compact.corner_heights[corner] - base) as f32, weight };
                    corner = compact.spans[corner].east as usize;
                }
            }
        }
    }

    /// Fits a plane by least squares. A layer has area, so its samples are never all in one line.
    fn best_plane(&self) -> Plane {
        let [mut n, mut sx, mut sz, mut sy, mut xx, mut xz, mut zz, mut xy, mut zy] = [0.0; 9];
        let rows = self.samples.chunks_exact(self.rows.len()).zip(&self.rows);
        for ((row, &[start, end]), z) in rows.zip(0_u32..) {
            let mut sums = [0_i64; 5];
            for x in (start..end).filter(|&x| row[x].weight > 0.0) {
                let (x, y) = (x as i64, row[x].y as i64);
                sums = [sums[0] + 1, sums[1] + x, sums[2] + y, sums[3] + x * x, sums[4] + x * y];
            }
            let ([count, x, y, x_x, x_y], z) = (sums.map(|sum| sum as f64), f64::from(z));
            (n, sx, sz, sy) = (n + count, sx + x, sz + count * z, sy + y);
            (xx, xz, zz, xy, zy) = (xx + x_x, xz + x * z, zz + count * z * z, xy + x_y, zy + y * z);
        }
        let (xx, xz, zz) = (xx - sx * sx / n, xz - sx * sz / n, zz - sz * sz / n);
        let (xy, zy) = (xy - sx * sy / n, zy - sz * sy / n);
        let determinant = xx * zz - xz * xz;
        let (dx, dz) = ((xy * zz - zy * xz) / determinant, (zy * xx - xy * xz) / determinant);
        [(sy - dx * sx - dz * sz) / n, dx, dz]
    }

    fn as_plane(&self, [y, dx, dz]: Plane, base: i32, span: u8) -> Option<Heights> {
        let size = (self.rows.len() - 1) as f64;
        let ends = [y, y + dx * size, y + dz * size].map(|y| round(y) as f64);
        let plane = [ends[0], (ends[1] - ends[0]) / size, (ends[2] - ends[0]) / size];
        let fits =
            (0..self.rows.len()).all(|z| self.scan(plane, z, self.rows[z]) == FitError::NONE);
        let [origin, x_end, z_end] = ends.map(|y| base.saturating_add(y as i32));
        fits.then(|| Heights::plane(span, origin, x_end, z_end))
    }

    /// The worst error of `plane` along part of a row.
    #[inline(always)]
    fn scan(&self, plane: Plane, z: usize, [start, end]: [usize; 2]) -> FitError {
        let row = z * self.rows.len();
        let mut y = plane[0] + plane[1] * f64::from(start as i32) + plane[2] * f64::from(z as i32);
        let mut worst = FitError::NONE;
        for (sample, x) in self.samples[row + start.min(end)..row + end].iter().zip(start..) {
            worst = worst.max(FitError::new((y as f32 - sample.y) * sample.weight, x, z));
            y += plane[1];
        }
        worst
    }

    /// Adds the worst sample of each triangle, round after round, until all are near enough.
    fn triangulate(
        &mut self,
        plane: Plane,
        [low, high]: [i32; 2],
        config: &VoxelConfig,
    ) -> Heights {
        const INSIDE: &str = "the samples are within the tile";
        let size = config.voxels as i32;
        self.chosen.clear();
        self.chosen
            .extend([(0, 0), (size, 0), (0, size), (size, size)].map(|(x, z)| Point::new(x, z)));
        for &Point { x, z } in &self.chosen {
            let sample = &mut self.samples[(z * (size + 1) + x) as usize];
            if sample.weight == 0.0 {
                let y = plane[0] + plane[1] * f64::from(x) + plane[2] * f64::from(z);
                sample.y = round(y).clamp(0, (high - low).into()) as f32;
            } else {
                sample.weight = SETTLED;
            }
        }
        let (min, max) = (self.chosen[0], self.chosen[3]);
        let mut cdt = self.cdt.take().unwrap_or_else(|| Cdt::new(min, max).expect(INSIDE));
        cdt.reset(min, max).expect(INSIDE);
        self.seen.clear();
        loop {
            let known = self.chosen.len();
            self.seen.resize(cdt.face_slots(), Default::default());
            for edge in cdt.faces() {
                let corners = [cdt.origin(edge), cdt.origin(edge.next()), cdt.origin(edge.prev())];
                if std::mem::replace(&mut self.seen[edge.face()], corners) != corners {
                    self.chosen.extend(self.worst(corners).or_else(|| self.worst_side(corners)));
                }
            }
            if self.chosen.len() == known {
                break;
            }
            for &point in &self.chosen[known..] {
                cdt.insert(point).expect(INSIDE);
                self.samples[(point.z * (size + 1) + point.x) as usize].weight = SETTLED;
            }
        }
        self.cdt = Some(cdt);
        let vertex = |p: Point| Vertex::new(p.x as u8 * config.steps, p.z as u8 * config.steps);
        let samples: Vec<_> =
            self.chosen.iter().map(|&p| (vertex(p), low + self.y(p) as i32)).collect();
        Heights::triangulated(size as u8 * config.steps, &samples, &[])
            .expect("a layer's heights fit in 16 bits")
    }

    #[inline]
    fn y(&self, point: Point) -> f64 {
        self.samples[point.z as usize * self.rows.len() + point.x as usize].y.into()
    }

    /// A sample that a triangle misses by too much: the worst, or nearly.
    fn worst(&self, [a, b, c]: [Point; 3]) -> Option<Point> {
        let order = |p: Point, q: Point| if p.z <= q.z { (p, q) } else { (q, p) };
        let (a, b) = order(a, b);
        let (b, c) = order(b, c);
        let (a, b) = order(a, b);
        let (area, ya) = (orient(a, b, c) as f64, self.y(a));
        let from_a = |p: Point| (f64::from(p.x - a.x), self.y(p) - ya, f64::from(p.z - a.z));
        let ((ux, uy, uz), (vx, vy, vz)) = (from_a(b), from_a(c));
        let (dx, dz) = ((uy * vz - vy * uz) / area, (vy * ux - uy * vx) / area);
        let plane = [ya - dx * f64::from(a.x) - dz * f64::from(a.z), dx, dz];
        let slopes = [vx / vz, ux / greater(uz, 1.0), (vx - ux) / greater(vz - uz, 1.0)];
        let scan_row = |z: i32| {
            let [start, end] = self.rows[z as usize];
            let long = f64::from(a.x) + slopes[0] * f64::from(z - a.z);
            let short = f64::from(b.x) + slopes[1 + usize::from(z >= b.z)] * f64::from(z - b.z);
            // An edge that does not cross the row at a sample misses it by at least 1/255, so these
            // round exactly.
            let left = round(lesser(long, short) + 0.499) as usize;
            let right = round(greater(long, short) + 0.501) as usize;
            self.scan(plane, z as usize, [start.max(left), end.min(right)])
        };
        // A large triangle is nearly always far off, and a few of its rows show that.
        let stride = (c.z - a.z) as usize / 6;
        if stride > 1 {
            let rough =
                (a.z..c.z + 1).step_by(stride).map(scan_row).fold(FitError::NONE, FitError::max);
            if rough > FitError::NONE {
                return rough.place();
            }
        }
        (a.z..c.z + 1).map(scan_row).fold(FitError::NONE, FitError::max).place()
    }

    /// A sample beside a place where a side of the triangle strays too far. A thin triangle can
    /// pass between samples and hold none.
    fn worst_side(&self, [a, b, c]: [Point; 3]) -> Option<Point> {
        let (side, mut worst) = (self.rows.len(), FitError::NONE);
        // Each edge is measured once, by the triangle in which it runs from its lesser end.
        for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from < to) {
            let (run, rise) = (to.x - from.x, to.z - from.z);
            let (count, y) = (run.max(rise.abs()), self.y(from));
            let per_step = |change: f64| change / f64::from(count);
            let (dx, dy, dz) =
                (per_step(run.into()), per_step(self.y(to) - y), per_step(rise.into()));
            let across = if run == count { side } else { 1 };
            for along in (1..count).map(f64::from) {
                let (x, z) = (f64::from(from.x) + dx * along, f64::from(from.z) + dz * along);
                let (column, row) = (round(x - 0.499), round(z - 0.499));
                let part = (x - column as f64 + z - row as f64) as f32;
                let at = row as usize * side + column as usize;
                if part < 1e-3 {
                    continue;
                }
                let (near, far) = (self.samples[at], self.samples[at + across]);
                let error = (y + dy * along) as f32 - near.y - (far.y - near.y) * part;
                let error = error.abs() * near.weight.max(far.weight);
                if error > 1.0 && near.weight > 0.0 && far.weight > 0.0 {
                    let takes_far = near.weight == SETTLED || (part > 0.5 && far.weight != SETTLED);
                    let at = if takes_far { at + across } else { at };
                    worst = worst.max(FitError::new(error, at % side, at / side));
                }
            }
        }
        worst.place()
    }
}
