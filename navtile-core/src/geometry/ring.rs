//! Rings: lists of points whose last leads back to the first.

use glam::DVec2;

/// Each point of a ring with the one after it.
pub fn ring_edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    ring.iter().enumerate().map(|(i, &from)| (from, *ring.get(i + 1).unwrap_or(&ring[0])))
}

/// Sets `kept` to the part of a convex ring where `depth`, a linear function, is not negative.
pub fn clip_ring(ring: &[DVec2], depth: impl Fn(DVec2) -> f64, kept: &mut Vec<DVec2>) {
    kept.clear();
    for (from, to) in ring_edges(ring) {
        let (start, end) = (depth(from), depth(to));
        kept.extend((start >= 0.0).then_some(from));
        kept.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
    }
}
