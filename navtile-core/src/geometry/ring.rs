//! Helpers for rings, which are lists of points whose last leads back to the first: edges,
//! clipping, bounds and normals.

use glam::{DVec2, DVec3};

use crate::Point;

/// Each point of a ring with the one after it.
pub fn ring_edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    ring.iter().enumerate().map(|(i, &from)| (from, *ring.get(i + 1).unwrap_or(&ring[0])))
}

/// Drops each point that repeats the one before it, and a last point that repeats the first.
pub fn dedup_ring<T: PartialEq>(ring: &mut Vec<T>) {
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
}

/// Hands `keep` the corners of the part of a convex ring where `depth`, a linear function, is not
/// negative. This is one pass of Sutherland and Hodgman's clipper.
///
/// `crossing` gives the point of depth zero on an edge, from the edge's ends and their depths. The
/// caller supplies it because its rounding reaches the bytes of a tile.
#[inline]
pub fn clip_half_plane<P: Copy>(
    ring: &[P],
    depth: impl Fn(P) -> f64,
    crossing: impl Fn(P, P, f64, f64) -> P,
    mut keep: impl FnMut(P),
) {
    for (from, to) in ring_edges(ring) {
        let (start, end) = (depth(from), depth(to));
        if start >= 0.0 {
            keep(from);
        }
        if start * end < 0.0 {
            keep(crossing(from, to, start, end));
        }
    }
}

/// Sets `kept` to the part of a convex ring where `depth`, a linear function, is not negative.
pub fn clip_ring(ring: &[DVec2], depth: impl Fn(DVec2) -> f64, kept: &mut Vec<DVec2>) {
    kept.clear();
    let crossing = |from: DVec2, to, start, end| from.lerp(to, start / (start - end));
    clip_half_plane(ring, depth, crossing, |corner| kept.push(corner));
}

/// The normal of a triangle's front, as long as twice its area.
#[inline]
pub fn normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// Grows a box, given as its lowest and its highest corner, until it holds `point`.
#[inline]
pub fn grow_box([low, high]: [Point; 2], Point { x, z }: Point) -> [Point; 2] {
    [Point::new(low.x.min(x), low.z.min(z)), Point::new(high.x.max(x), high.z.max(z))]
}
