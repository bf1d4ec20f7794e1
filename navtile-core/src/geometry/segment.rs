//! The distance from a point to a segment.

use glam::DVec2;

/// Finds the point of a segment that is closest to `point`. Gives how far along the segment that
/// is, from 0 to 1, and the offset to it from `point`. The segment must have a length.
#[inline]
pub fn closest_on_segment([from, to]: [DVec2; 2], point: DVec2) -> (f64, DVec2) {
    let (run, offset) = (to - from, point - from);
    let along = (run.dot(offset) / run.length_squared()).clamp(0.0, 1.0);
    (along, run * along - offset)
}
