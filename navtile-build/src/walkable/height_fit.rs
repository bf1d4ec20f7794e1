//! The heights of a layer.
//!
//! The facets' corners are the samples and their edges the creases. Where a cliff or rounding keeps
//! that from being enough, samples are added until the heights fit the facets.

use std::collections::BTreeSet;

use navtile_core::cdt::Cdt;
use navtile_core::geometry::{clip_half_plane, normal, ring_edges};
use navtile_core::{DVec3, Fine, Heights, Point, Vertex};

use super::Rectangle;
use super::surface::Position;

const STEP: f64 = Fine::PER_STEP as f64;
/// The width of a block of probes, in steps.
const BLOCK: usize = 32;

/// A facet's corners, measured from the tile's origin, and whether it stands at a cliff.
pub(crate) type LayerFacet = ([Position; 3], bool);

/// Heights that follow the faces within the rectangle. Faces that `may_have_cracks` between them are
/// always probed.
pub(super) fn height_fit(
    span: u8,
    rectangle: Rectangle,
    faces: &[LayerFacet],
    may_have_cracks: bool,
) -> Heights {
    let patches = |keep_back: bool| {
        Vec::from_iter(faces.iter().map(|face| patch(face.0, face.1 && keep_back, rectangle)))
    };
    let whole = patches(false);
    let triangles = faces.iter().map(|face| face.0.map(in_steps));
    let widest = triangles.max_by(|a, b| normal(*a).y.abs().total_cmp(&normal(*b).y.abs()));
    let widest = widest.expect("a sheet has a facet");
    if let Some(plane) = plane(span, widest, whole.iter().flatten()) {
        return plane;
    }

    let patches = if faces.iter().any(|face| face.1) { patches(true) } else { whole };
    let mut samples = corner_samples(&patches);
    let given = samples.len();
    for corner in [[0, 0], [0, span], [span, 0], [span, span]].map(|[x, z]| Vertex::new(x, z)) {
        let far =
            |at: Vertex| u32::from(at.x.abs_diff(corner.x)) + u32::from(at.z.abs_diff(corner.z));
        let near = samples[..given].iter().min_by_key(|sample| far(sample.0));
        samples.push((corner, near.map_or(nearest(widest[0].y), |sample| sample.1)));
    }

    let mut creases = creases(&patches);
    // Rounding may make creases cross. Those are left out, and the probes find any error that
    // results.
    let mut cdt = Cdt::new(Point::default(), Vertex::new(span, span).into()).expect("a tile fits");
    let wanted = creases.len();
    creases.retain(|&[a, b]| cdt.enforce(a.into(), b.into()).is_ok());
    creases.truncate(3 * given);

    let is_exact = !may_have_cracks && creases.len() == wanted && faces.iter().all(|face| !face.1);
    let probes = if is_exact { Vec::new() } else { probes(rectangle, faces) };
    let mut taken: BTreeSet<_> = samples.iter().map(|sample| sample.0).collect();
    loop {
        let heights = Heights::triangulated(span, &samples, &creases);
        let heights = heights.expect("the settings bound the heights");
        let before = samples.len();
        for block in probes.chunk_by(|a, b| a.block == b.block) {
            let misses = block.iter().map(|probe| (probe.miss(&heights), probe));
            let open = misses.filter(|(miss, probe)| *miss > 0.0 && !taken.contains(&probe.at));
            if let Some((_, worst)) = open.max_by(|a, b| a.0.total_cmp(&b.0)) {
                taken.insert(worst.at);
                samples.push((worst.at, nearest(worst.y)));
            }
        }
        if samples.len() == before {
            return heights;
        }
    }
}

/// The patches' corners on the lattice, sorted, with one height each.
fn corner_samples(patches: &[Vec<DVec3>]) -> Vec<(Vertex, i32)> {
    let mut samples =
        Vec::from_iter(patches.iter().flatten().map(|&at| (vertex(at), nearest(at.y))));
    samples.sort_unstable();
    samples.dedup_by_key(|sample| sample.0);
    samples
}

/// The patches' edges on the lattice, sorted, once each.
fn creases(patches: &[Vec<DVec3>]) -> Vec<[Vertex; 2]> {
    let edges = patches.iter().flat_map(|patch| ring_edges(patch));
    let edges = edges.map(|(a, b)| [vertex(a).min(vertex(b)), vertex(a).max(vertex(b))]);
    let mut creases = Vec::from_iter(edges.filter(|[a, b]| a != b));
    creases.sort_unstable();
    creases.dedup();
    creases
}

/// A place where the fitted heights are compared with a facet. Heights are in height steps.
struct FitCheck {
    /// The probe's facet and square. Each round adds a sample at the worst probe of each such
    /// block.
    block: [usize; 3],
    at: Vertex,
    y: f64,
    allowed: f64,
}

impl FitCheck {
    /// How much further off the heights are than is allowed.
    fn miss(&self, heights: &Heights) -> f64 {
        (heights.at(self.at.into()) as f64 / STEP - self.y).abs() - self.allowed
    }
}

/// Every other lattice point on the faces but clear of cliffs, and each on the rectangle's border,
/// where the heights decide the links. They are sorted by block.
fn probes([low, high]: Rectangle, faces: &[LayerFacet]) -> Vec<FitCheck> {
    let mut probes = Vec::new();
    for (index, &(corners, at_cliff)) in faces.iter().enumerate() {
        let triangle = corners.map(in_steps);
        let ([a, b, c], normal) = (triangle, normal(triangle));
        let allowed = 1.0 + (normal.x.abs() + normal.z.abs()) / normal.y.abs();
        let inward = [b - a, c - b, a - c].map(|side| DVec3::new(-side.z, 0.0, side.x).normalize());
        let (least, most) = (a.min(b).min(c).as_ivec3(), a.max(b).max(c).as_ivec3());
        for z in least.z.max(low.z)..=most.z.min(high.z) {
            for x in least.x.max(low.x)..=most.x.min(high.x) {
                let on_border = x == low.x || x == high.x || z == low.z || z == high.z;
                let point = DVec3::new(x.into(), a.y, z.into());
                let margin = if at_cliff && !on_border { 1.0 } else { 0.0 };
                if (on_border || (x | z) % 2 == 0)
                    && (0..3).all(|k| (point - triangle[k]).dot(inward[k]) >= margin)
                {
                    let y = a.y - (point - a).dot(normal) / normal.y;
                    let block = [index, x as usize / BLOCK, z as usize / BLOCK];
                    probes.push(FitCheck { block, at: Vertex::new(x as u8, z as u8), y, allowed });
                }
            }
        }
    }
    probes.sort_by_key(|probe| probe.block);
    probes
}

fn nearest(value: f64) -> i32 {
    (value + 0.5).floor() as i32
}

fn vertex(at: DVec3) -> Vertex {
    Vertex::new(nearest(at.x) as u8, nearest(at.z) as u8)
}

/// In steps and height steps.
fn in_steps((at, y): Position) -> DVec3 {
    DVec3::new(at.x as f64, y as f64, at.z as f64) / STEP
}

/// The plane of `triangle`, if it passes within half a height step of all the `points`.
fn plane<'a>(
    span: u8,
    triangle: [DVec3; 3],
    mut points: impl Iterator<Item = &'a DVec3>,
) -> Option<Heights> {
    let (normal, end) = (normal(triangle), f64::from(span));
    let at = |x, z| {
        triangle[0].y - (DVec3::new(x, triangle[0].y, z) - triangle[0]).dot(normal) / normal.y
    };
    let heights @ [origin, x_end, z_end] = [at(0.0, 0.0), at(end, 0.0), at(0.0, end)];
    let fits = heights.iter().all(|y| (y - triangle[0].y).abs() < f64::from(u16::MAX))
        && points.all(|point| (at(point.x, point.z) - point.y).abs() <= 0.5);
    fits.then(|| Heights::plane(span, nearest(origin), nearest(x_end), nearest(z_end)))
}

/// Clips a facet to the rectangle. At a cliff the facet first shrinks by a step, which leaves room
/// for a slope to the other height.
fn patch(corners: [Position; 3], at_cliff: bool, [low, high]: Rectangle) -> Vec<DVec3> {
    let mut corners = corners.map(in_steps);
    if at_cliff {
        let [a, b, c] = corners;
        let sides = [c - b, a - c, b - a].map(|side| side.with_y(0.0).length());
        let perimeter: f64 = sides.iter().sum();
        let centre = a + ((b - a) * sides[1] + (c - a) * sides[2]) / perimeter;
        let radius = normal(corners).y.abs() / perimeter;
        corners = corners.map(|corner| corner.lerp(centre, radius.recip().min(1.0)));
    }
    // Measuring from the inner end makes the facet across the edge find the same point.
    let crossing = |a: DVec3, b: DVec3, start: f64, end: f64| {
        if start > 0.0 { a.lerp(b, start / (start - end)) } else { b.lerp(a, end / (end - start)) }
    };
    let mut ring = corners.to_vec();
    for (axis, limit, sign) in
        [(0, low.x, 1.0), (0, high.x, -1.0), (2, low.z, 1.0), (2, high.z, -1.0)]
    {
        let depth = |corner: DVec3| sign * (corner[axis] - f64::from(limit));
        clip_half_plane(&std::mem::take(&mut ring), depth, crossing, |corner| ring.push(corner));
    }
    ring
}
