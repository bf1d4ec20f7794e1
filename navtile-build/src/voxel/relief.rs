//! Fits a layer's heights: level, a plane, or a triangulation with as few samples as will do.

use navtile_core::cdt::Cdt;
use navtile_core::predicates::orient;
use navtile_core::{Heights, Point, Vertex};

use super::facet::{extent, floor};
use super::floors::Floors;
use super::lattice::{Body, Lattice};
use super::strips::Strip;

/// How far heights may stray from the voxels' corners, in voxels.
const TOLERANCE: f64 = 0.5;

/// The height at the tile's origin, and its change for each voxel along x and along z.
type Plane = [f64; 3];

/// A corner of the voxels.
#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    /// Height steps above the layer's lowest.
    y: f32,
    /// One over the error allowed here. Zero outside the layer.
    weight: f32,
}

#[derive(Debug, Default)]
pub(super) struct Relief {
    /// By corner. All are blank between layers.
    samples: Vec<Sample>,
    /// For each row of corners, the range of x that holds its samples.
    rows: Vec<[usize; 2]>,
    cdt: Option<Cdt>,
    /// By face: the corners that it had when it was last looked at.
    seen: Vec<[Point; 3]>,
    chosen: Vec<Point>,
}

impl Relief {
    pub fn fit<'a>(
        &mut self,
        floors: &Floors,
        strips: impl Iterator<Item = &'a Strip> + Clone,
        seams: &[[Point; 2]],
        lattice: &Lattice,
        body: &Body,
    ) -> Heights {
        let widen =
            |[low, high]: [i32; 2], s: &Strip| [low.min(s.heights[0]), high.max(s.heights[1])];
        let [low, high] = strips.clone().fold([i32::MAX, i32::MIN], widen);
        if low == high {
            return Heights::level(low);
        }
        let side = lattice.voxels + 1;
        let tolerance = (TOLERANCE * lattice.voxel / lattice.height_step).max(1.0);
        self.gather(floors, strips, side, low, tolerance.recip() as f32);
        // Two layers that stray in opposite ways at a seam must still be within a step.
        let at_seams = tolerance.min(f64::from(body.climb) / 3.0).max(1e-3).recip() as f32;
        for &[a, b] in seams {
            for z in a.z.min(b.z)..=a.z.max(b.z) {
                for x in a.x.min(b.x)..=a.x.max(b.x) {
                    self.samples[z as usize * side + x as usize].weight = at_seams;
                }
            }
        }
        let plane = self.best_plane();
        let heights = self
            .as_plane(plane, low, body.settings.span())
            .unwrap_or_else(|| self.triangulate(plane, [low, high], lattice));
        for (row, &[start, end]) in self.samples.chunks_exact_mut(side).zip(&self.rows) {
            row[start.min(end)..end].fill(Sample::default());
            (row[0], row[side - 1]) = Default::default();
        }
        heights
    }

    fn gather<'a>(
        &mut self,
        floors: &Floors,
        strips: impl Iterator<Item = &'a Strip>,
        side: usize,
        base: i32,
        weight: f32,
    ) {
        self.samples.resize(side * side, Sample::default());
        self.rows.clear();
        self.rows.resize(side, [side, 0]);
        for strip in strips {
            for (flank, z) in strip.flanks.iter().zip(usize::from(strip.z)..) {
                let (start, end) = (usize::from(flank.low), usize::from(flank.high) + 1);
                self.rows[z] = [self.rows[z][0].min(start), self.rows[z][1].max(end)];
                let samples = &mut self.samples[z * side..][start..end];
                if samples.iter().all(|sample| sample.weight > 0.0) {
                    continue;
                }
                let mut corner = flank.floor as usize;
                for sample in samples {
                    *sample = Sample { y: (floors.corner_heights[corner] - base) as f32, weight };
                    corner = floors.floors[corner].east as usize;
                }
            }
        }
    }

    /// By least squares. A layer has area, so its samples are never in one line.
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
        let ends = [y, y + dx * size, y + dz * size].map(|y| floor(y + 0.5) as f64);
        let plane = [ends[0], (ends[1] - ends[0]) / size, (ends[2] - ends[0]) / size];
        let fits = (0..self.rows.len()).all(|z| {
            let mut worst = (1.0, None);
            self.scan(plane, z, self.rows[z], &mut worst);
            worst.1.is_none()
        });
        let [origin, x_end, z_end] = ends.map(|y| base.saturating_add(y as i32));
        fits.then(|| Heights::plane(span, origin, x_end, z_end))
    }

    /// Raises `worst` to the greatest weighted error along part of a row.
    #[inline]
    fn scan(
        &self,
        plane: Plane,
        z: usize,
        [start, end]: [usize; 2],
        worst: &mut (f32, Option<Point>),
    ) {
        let Some(samples) = self.samples[z * self.rows.len()..].get(start..end) else { return };
        let first = (plane[0] + plane[1] * start as f64 + plane[2] * z as f64) as f32;
        for (sample, along) in samples.iter().zip(0..) {
            let error = (first + plane[1] as f32 * along as f32 - sample.y).abs() * sample.weight;
            if error > worst.0 {
                *worst = (error, Some(Point::new(start as i32 + along, z as i32)));
            }
        }
    }

    /// Adds the worst sample of each triangle, round after round, until all are near enough.
    fn triangulate(&mut self, plane: Plane, [low, high]: [i32; 2], lattice: &Lattice) -> Heights {
        const INSIDE: &str = "the samples are within the tile";
        let size = lattice.voxels as i32;
        self.chosen.clear();
        self.chosen
            .extend([(0, 0), (size, 0), (0, size), (size, size)].map(|(x, z)| Point::new(x, z)));
        for &Point { x, z } in &self.chosen {
            let sample = &mut self.samples[(z * (size + 1) + x) as usize];
            if sample.weight == 0.0 {
                let y = plane[0] + plane[1] * f64::from(x) + plane[2] * f64::from(z);
                sample.y = floor(y + 0.5).clamp(0, (high - low).into()) as f32;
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
                let corners = [edge, edge.next(), edge.prev()].map(|edge| cdt.origin(edge));
                if std::mem::replace(&mut self.seen[edge.face()], corners) != corners {
                    self.chosen.extend(self.worst(corners));
                }
            }
            if self.chosen.len() == known {
                break;
            }
            for &point in &self.chosen[known..] {
                cdt.insert(point).expect(INSIDE);
                // A vertex is exact, whatever the rounding of a scan says.
                self.samples[(point.z * (size + 1) + point.x) as usize].weight = 0.0;
            }
        }
        self.cdt = Some(cdt);
        let vertex = |p: Point| Vertex::new(p.x as u8 * lattice.steps, p.z as u8 * lattice.steps);
        let samples: Vec<_> =
            self.chosen.iter().map(|&p| (vertex(p), low + self.y(p) as i32)).collect();
        Heights::triangulated(size as u8 * lattice.steps, &samples, &[])
            .expect("a layer's heights fit in 16 bits")
    }

    #[inline]
    fn y(&self, point: Point) -> f64 {
        self.samples[point.z as usize * self.rows.len() + point.x as usize].y.into()
    }

    /// The sample that a triangle misses by most, if that is too much.
    fn worst(&self, mut corners: [Point; 3]) -> Option<Point> {
        corners.sort_unstable_by_key(|corner| corner.z);
        let [a, b, c] = corners;
        let (area, [ya, yb, yc]) = (orient(a, b, c) as f64, corners.map(|corner| self.y(corner)));
        let [ux, uz, vx, vz] = [b.x - a.x, b.z - a.z, c.x - a.x, c.z - a.z].map(f64::from);
        let dx = ((yb - ya) * vz - (yc - ya) * uz) / area;
        let dz = ((yc - ya) * ux - (yb - ya) * vx) / area;
        let plane = [ya - dx * f64::from(a.x) - dz * f64::from(a.z), dx, dz];
        let slopes = [vx / vz, ux / uz.max(1.0), (vx - ux) / (vz - uz).max(1.0)];
        let mut worst = (1.0, None);
        for z in a.z..c.z + 1 {
            let [start, end] = self.rows[z as usize];
            let long = f64::from(a.x) + slopes[0] * f64::from(z - a.z);
            let short = f64::from(b.x) + slopes[if z < b.z { 1 } else { 2 }] * f64::from(z - b.z);
            // A crossing that is not whole misses by at least 1/255, so these round exactly.
            let [left, right] = extent([long, short]);
            let within = [(left + 0.999) as i32 as usize, (right + 1.001) as i32 as usize];
            self.scan(plane, z as usize, [start.max(within[0]), end.min(within[1])], &mut worst);
        }
        worst.1
    }
}
