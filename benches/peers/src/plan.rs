//! Geometry in plan, for the checks. None of it goes through navtile's own.

use navtile::{DVec2, DVec3};

/// A position without its height.
pub fn plan(position: impl Into<[f64; 3]>) -> DVec2 {
    let [x, _, z] = position.into();
    DVec2::new(x, z)
}

/// A point in plan, at height zero.
pub fn on_floor(point: DVec2) -> DVec3 {
    DVec3::new(point.x, 0.0, point.y)
}

/// The distance between two positions in plan.
pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    plan(a).distance(plan(b))
}

/// The unit vector at a share of a whole turn.
pub fn direction(turns: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(turns * std::f64::consts::TAU);
    DVec2::new(cos, sin)
}

/// The distance from a point to a segment.
pub fn distance_to_segment(point: DVec2, [a, b]: [DVec2; 2]) -> f64 {
    let along = (point - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

/// The middles of the equal pieces of a segment, which are at most `spacing` long.
pub fn samples([a, b]: [DVec2; 2], spacing: f64) -> impl ExactSizeIterator<Item = DVec2> {
    let count = (a.distance(b) / spacing).ceil();
    (0..count as u32).map(move |piece| a.lerp(b, (f64::from(piece) + 0.5) / count))
}

/// The edges of a ring.
pub fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]])
}

/// Whether a convex ring of either winding holds a point.
pub fn contains(ring: &[DVec2], point: DVec2) -> bool {
    let sides = || edges(ring).map(|[a, b]| (b - a).perp_dot(point - a));
    sides().all(|side| side >= 0.0) || sides().all(|side| side <= 0.0)
}

/// The lowest and the highest corner of the box round some points.
pub fn bounds(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    let nothing = [DVec2::INFINITY, DVec2::NEG_INFINITY];
    points.into_iter().fold(nothing, |[low, high], point| [low.min(point), high.max(point)])
}
