//! Fits a layer's heights to its spans: level, a plane, or a triangulation of as few samples as
//! keep the error within bounds.

use navtile_core::cdt::Cdt;
use navtile_core::geometry::orient;
use navtile_core::{Heights, Point, Vertex};

use super::compact::CompactHeightfield;
use super::config::{VoxelAgent, VoxelConfig};
use super::height_samples::{FitError, Plane, Samples, Scan};
use super::strips::{Strip, Strips};
use super::triangle::{greater, lesser, round};

/// How far heights may stray from the voxels' corners, in voxels.
const TOLERANCE: f64 = 2.0 / 3.0;

/// A sample that has become a vertex gets this tiny weight, so that rounding errors never choose it
/// again.
const SETTLED: f32 = 1e-9;

#[derive(Debug, Default)]
pub(super) struct HeightFit {
    samples: Samples,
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
        strips: &Strips,
        members: impl Iterator<Item = &'a Strip> + Clone,
        seams: &[[Point; 2]],
        config: &VoxelConfig,
        agent: &VoxelAgent,
    ) -> Heights {
        let widen =
            |[low, high]: [i32; 2], s: &Strip| [low.min(s.heights[0]), high.max(s.heights[1])];
        let [low, high] = members.clone().fold([i32::MAX, i32::MIN], widen);
        if low == high {
            return Heights::level(low);
        }
        let tolerance = (TOLERANCE * config.voxel / config.height_step).max(1.0);
        self.samples.begin(config.voxels + 1);
        for strip in members {
            self.samples.add(compact, strips, strip, low, tolerance.recip() as f32);
        }
        // Two layers that stray in opposite ways at a seam must still be within a step.
        let at_seams = tolerance.min(f64::from(agent.climb) / 3.0).max(1e-3).recip() as f32;
        for &[a, b] in seams {
            for z in a.z.min(b.z)..=a.z.max(b.z) {
                for x in a.x.min(b.x)..=a.x.max(b.x) {
                    let at = self.samples.index(Point::new(x, z));
                    self.samples.weights[at] = at_seams;
                }
            }
        }
        let plane = self.samples.best_plane();
        let heights = self
            .as_plane(plane, low, agent.settings.span())
            .unwrap_or_else(|| self.triangulate(plane, [low, high], config));
        self.samples.reset();
        heights
    }

    fn as_plane(&self, [y, dx, dz]: Plane, base: i32, span: u8) -> Option<Heights> {
        let size = (self.samples.side() - 1) as f64;
        let ends = [y, y + dx * size, y + dz * size].map(|y| round(y) as f64);
        let plane = [ends[0], (ends[1] - ends[0]) / size, (ends[2] - ends[0]) / size];
        let side = self.samples.side();
        let mut scan = Scan::new(&self.samples, plane);
        let fits = (0..side).all(|z| {
            scan.add_row(z, 0..side);
            scan.worst().is_none()
        });
        let [origin, x_end, z_end] = ends.map(|y| base.saturating_add(y as i32));
        fits.then(|| Heights::plane(span, origin, x_end, z_end))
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
        for &corner in &self.chosen {
            let at = self.samples.index(corner);
            if self.samples.weights[at] == 0.0 {
                let y = plane[0] + plane[1] * f64::from(corner.x) + plane[2] * f64::from(corner.z);
                self.samples.heights[at] = round(y).clamp(0, (high - low).into()) as f32;
            } else {
                self.samples.weights[at] = SETTLED;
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
                let at = self.samples.index(point);
                self.samples.weights[at] = SETTLED;
            }
        }
        let sample = |p: Point| {
            let vertex = Vertex::new(p.x as u8 * config.steps, p.z as u8 * config.steps);
            (vertex, low + self.samples.y(p) as i32)
        };
        let samples = Vec::from_iter(self.chosen.iter().copied().map(sample));
        let triangles = cdt.faces().map(|edge| {
            let corner = |edge| sample(cdt.origin(edge));
            [corner(edge), corner(edge.next()), corner(edge.prev())]
        });
        let heights = Heights::from_delaunay(size as u8 * config.steps, &samples, triangles);
        self.cdt = Some(cdt);
        heights.expect("a layer's heights fit in 16 bits")
    }

    /// A sample that a triangle misses by too much: the worst, or nearly.
    fn worst(&self, [a, b, c]: [Point; 3]) -> Option<Point> {
        let order = |p: Point, q: Point| if p.z <= q.z { (p, q) } else { (q, p) };
        let (a, b) = order(a, b);
        let (b, c) = order(b, c);
        let (a, b) = order(a, b);
        let (area, ya) = (orient(a, b, c) as f64, self.samples.y(a));
        let from_a =
            |p: Point| (f64::from(p.x - a.x), self.samples.y(p) - ya, f64::from(p.z - a.z));
        let ((ux, uy, uz), (vx, vy, vz)) = (from_a(b), from_a(c));
        let (dx, dz) = ((uy * vz - vy * uz) / area, (vy * ux - uy * vx) / area);
        let plane = [ya - dx * f64::from(a.x) - dz * f64::from(a.z), dx, dz];
        let slopes = [vx / vz, ux / greater(uz, 1.0), (vx - ux) / greater(vz - uz, 1.0)];
        // A large triangle is nearly always far off, and a few of its rows show that.
        let (mut scan, mut stride) = (Scan::new(&self.samples, plane), ((c.z - a.z) / 6).max(1));
        loop {
            let mut z = a.z;
            while z <= c.z {
                let long = f64::from(a.x) + slopes[0] * f64::from(z - a.z);
                let short = f64::from(b.x) + slopes[1 + usize::from(z >= b.z)] * f64::from(z - b.z);
                // An edge that does not cross the row at a sample misses it by at least 1/255, so
                // these round exactly.
                let left = round(lesser(long, short) + 0.499) as usize;
                let right = round(greater(long, short) + 0.501) as usize;
                scan.add_row(z as usize, left..right);
                z += stride;
            }
            let worst = scan.worst();
            if worst.is_some() || stride == 1 {
                return worst;
            }
            stride = 1;
        }
    }

    /// A sample beside a place where a side of the triangle strays too far. A thin triangle can
    /// pass between samples and hold none.
    fn worst_side(&self, [a, b, c]: [Point; 3]) -> Option<Point> {
        let (side, mut worst) = (self.samples.side(), FitError::NONE);
        // Each edge is measured once, by the triangle in which it runs from its lesser end.
        for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from < to) {
            let (run, rise) = (to.x - from.x, to.z - from.z);
            let (count, y) = (run.max(rise.abs()), self.samples.y(from));
            let per_step = |change: f64| change / f64::from(count);
            let (dx, dy, dz) =
                (per_step(run.into()), per_step(self.samples.y(to) - y), per_step(rise.into()));
            let across = if run == count { side } else { 1 };
            for along in (1..count).map(f64::from) {
                let (x, z) = (f64::from(from.x) + dx * along, f64::from(from.z) + dz * along);
                let (column, row) = (round(x - 0.499), round(z - 0.499));
                let part = (x - column as f64 + z - row as f64) as f32;
                let at = row as usize * side + column as usize;
                if part < 1e-3 {
                    continue;
                }
                let (near, far) = (self.samples.get(at), self.samples.get(at + across));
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
