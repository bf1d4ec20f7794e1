//! Inflates points and edges by the agent's radius: their Minkowski sum with a polygon that stands
//! for a disc.

use std::sync::LazyLock;

use glam::DVec2;

use crate::Fine;
use crate::geometry::clip_half_plane;
use crate::space::round;

const MAX_SIDES: usize = 256;
const STEP: f64 = Fine::PER_STEP as f64;

/// Unit vectors at even angles through the first quadrant.
static QUADRANT: LazyLock<[DVec2; MAX_SIDES / 4]> = LazyLock::new(|| {
    std::array::from_fn(|i| {
        let (sin, cos) = libm::sincos(std::f64::consts::TAU * i as f64 / MAX_SIDES as f64);
        DVec2::new(cos, sin)
    })
});

/// Inflates shapes by a radius. It uses a circumscribed polygon for the disc, with the fewest sides
/// that stay within two steps of the circle, because every corner costs search time.
#[derive(Clone, Copy, Debug)]
pub struct Inflater {
    /// In sub-steps.
    radius: i64,
    /// Half the width of a square by which slanted sides grow further, in sub-steps.
    margin: f64,
    sides: usize,
}

impl Inflater {
    /// An inflater of this radius, in sub-steps. Rounding may later move a slanted side either way.
    pub fn exact(radius: f64) -> Self {
        // A polygon of n sides overshoots its circle by less than 5.3 r / n².
        let mut sides = if radius <= STEP { 4 } else { 8 };
        while sides < MAX_SIDES && 5.3 * radius > 2.0 * STEP * (sides * sides) as f64 {
            sides *= 2;
        }
        Self { radius: round(radius), margin: 0.0, sides }
    }

    /// An inflater whose rings still cover the inflated shape once rounded. Snap rounding moves an
    /// edge by at most half a step along each axis, and quantising by a sub-step or two.
    pub fn covering(radius: f64) -> Self {
        Self { margin: STEP / 2.0 + 2.0, ..Self::exact(radius) }
    }

    /// The same, for rings that may move `drift` more sub-steps along each axis.
    pub(crate) fn allowing(self, drift: i64) -> Self {
        Self { margin: self.margin + drift as f64, ..self }
    }

    /// Sets `ring` to a counter-clockwise convex ring round the inflated `points`, or to nothing if
    /// that has no area. Besides the inflater's own sides it has two parallel to each of `along`.
    ///
    /// Axis-aligned sides move outward to the lattice, where rounding leaves them alone.
    pub fn sweep(&self, points: &[Fine], along: &[Fine], ring: &mut Vec<Fine>) {
        let both_ways = along.iter().flat_map(|&run| [run, Fine::default() - run]);
        self.enclose(points, both_ways, ring);
    }

    /// As [`Self::sweep`], but adds only the side on the right of each of `runs`. It clips the
    /// inflated bounding box by one half-plane for each side.
    pub(crate) fn enclose(
        &self,
        points: &[Fine],
        runs: impl Iterator<Item = Fine>,
        ring: &mut Vec<Fine>,
    ) {
        ring.clear();
        let down = |value: i64| value.div_euclid(Fine::PER_STEP) * Fine::PER_STEP;
        let Some(&first) = points.first() else { return };
        let low = points.iter().fold(first, |low, &point| low.lower(point));
        let high = points.iter().fold(first, |high, &point| high.upper(point));
        let low = Fine::new(down(low.x - self.radius), down(low.z - self.radius));
        let high = Fine::new(-down(-high.x - self.radius), -down(-high.z - self.radius));
        if low.x == high.x || low.z == high.z {
            return;
        }

        // Floats count from the lowest corner, so the ring is the same anywhere in the world.
        let size = (high - low).as_dvec2();
        let (mut hull, mut clipped) = (Vec::with_capacity(16), Vec::with_capacity(16));
        hull.extend([DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)]);
        let slanted = runs.filter(|run| run.x != 0 && run.z != 0);
        let own = QUADRANT.iter().step_by(MAX_SIDES / self.sides).skip(1);
        let normals = slanted
            .map(|run| -run.as_dvec2().normalize().perp())
            .chain(own.flat_map(|&normal| [normal, normal.perp(), -normal, -normal.perp()]));
        for normal in normals {
            let depths = points.iter().map(|&point| (point - low).as_dvec2().dot(normal));
            let reach = depths.fold(f64::MIN, f64::max)
                + self.radius as f64
                + self.margin * normal.abs().element_sum();
            let crossing = |a: DVec2, b: DVec2, start, end| a + (b - a) * (start / (start - end));
            clipped.clear();
            clip_half_plane(&hull, |at| reach - at.dot(normal), crossing, |at| clipped.push(at));
            std::mem::swap(&mut hull, &mut clipped);
        }
        ring.extend(hull.iter().map(|point| low + Fine::round(point.x, point.y)));
        ring.dedup();
    }
}
