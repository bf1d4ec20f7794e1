//! Tests whether parts of the mesh overlap a caller's box or convex shape.

use navtile_core::Fine;
use navtile_core::geometry::{cross, ring_edges};

use crate::graph::PolygonView;

/// Finds the corners of the convex hull of some points, counter-clockwise, by Andrew's monotone
/// chain. It may be only a segment or a point. `room` must be twice as long as `points`, which must
/// not be empty and are left sorted.
pub fn convex_hull<'a>(points: &mut [Fine], room: &'a mut [Fine]) -> &'a [Fine] {
    points.sort_unstable();
    let mut len = 0;
    for (position, &point) in points.iter().chain(points.iter().rev().skip(1)).enumerate() {
        // The way back must keep the far end of the way there.
        let is_way_back = position >= points.len();
        while let [.., a, b] = room[..len]
            && cross(b - a, point - a) <= 0
            && !(is_way_back && b == points[points.len() - 1])
        {
            len -= 1;
        }
        room[len] = point;
        len += 1;
    }
    &room[..(len - 1).max(1)]
}

/// Whether a segment meets a [`convex_hull`], such as another segment. They are apart just if an
/// axis, the segment's line or a side of the hull separates them.
#[inline]
pub fn segment_meets_hull(hull: &[Fine], [a, b]: [Fine; 2]) -> bool {
    let [mut low, mut high] = [hull[0]; 2];
    let (mut has_left, mut has_right) = (false, false);
    for (from, to) in ring_edges(hull) {
        if (cross(to - from, a - from) < 0) & (cross(to - from, b - from) < 0) {
            return false;
        }
        let side = cross(b - a, from - a);
        has_left |= side >= 0;
        has_right |= side <= 0;
        low = low.lower(from);
        high = high.upper(from);
    }
    let [low, high] = [low.upper(a.lower(b)), high.lower(a.upper(b))];
    has_left && has_right && low.x <= high.x && low.z <= high.z
}

/// Whether a polygon touches a box, exactly in plan and conservatively in height.
pub fn polygon_meets_box(polygon: &PolygonView, plan: [Fine; 2], [bottom, top]: [i64; 2]) -> bool {
    let [least, most] = polygon.stored.bounds.map(Fine::from);
    let (low, high) =
        ((plan[0] - polygon.origin).upper(least), (plan[1] - polygon.origin).lower(most));
    let corners = [low, Fine::new(high.x, low.z), high, Fine::new(low.x, high.z)];
    let is_behind = |k: usize| {
        corners
            .iter()
            .any(|&at| cross(polygon.edge_vector(k), at - polygon.edges[k].from.into()) >= 0)
    };
    if low.x > high.x || low.z > high.z || !(0..polygon.edges.len()).all(is_behind) {
        return false;
    }
    let heights = polygon.tile().heights(polygon.stored);
    let meets = |[least, most]: [i64; 2]| least <= top && bottom <= most;
    let widen = |[least, most]: [i64; 2], y: i64| [least.min(y), most.max(y)];
    let mut range = corners.iter().map(|&at| heights.at(at)).fold([i64::MAX, i64::MIN], widen);
    // Only uneven floor that passes close by needs a look between the corners.
    let may_meet = || meets(heights.range().map(|y| i64::from(y) * Fine::PER_STEP));
    if !meets(range) && !heights.is_plane() && may_meet() {
        let mut add = |y: i64| range = widen(range, y);
        heights.triangles_near(polygon.tile().settings().span(), [low, high], |triangle| {
            for (vertex, _) in triangle {
                add(heights.at(Fine::from(vertex).upper(low).lower(high)));
            }
        });
        for side in 0..4 {
            let (from, to) = (corners[side], corners[(side + 1) % 4]);
            heights.bends(from, to, |share| {
                let offset = (to - from).as_dvec2() * share;
                add(heights.at(from + Fine::round(offset.x, offset.y)));
            });
        }
    }
    meets(range)
}

#[cfg(test)]
mod tests {
    use navtile_core::geometry::dot;

    use super::*;

    /// The hull cuts the segment's line between the extreme crossings of its chords.
    fn meets_a_chord(points: &[Fine], [a, b]: [Fine; 2]) -> bool {
        let (mut starts_before_b, mut ends_after_a) = (false, false);
        let side = |&point: &Fine| cross(b - a, point - a);
        for &left in points.iter().filter(|point| side(point) >= 0) {
            for &right in points.iter().filter(|point| side(point) <= 0) {
                let beyond = |end: Fine| match cross(b - a, left - right) {
                    0 => dot(b - a, left - end),
                    _ => cross(right - end, left - end),
                };
                starts_before_b |= beyond(b) <= 0;
                ends_after_a |= beyond(a) >= 0;
            }
        }
        starts_before_b && ends_after_a
    }

    #[test]
    fn a_hull_meets_the_segments_that_its_chords_enclose() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..50_000 {
            // A tiny lattice is full of repeated points and points in line.
            let mut point = || Fine::new(rng.i64(0..5), rng.i64(0..5));
            let count = [1, 2, 3, 4, 6, 32][round % 6];
            let mut points = Vec::from_iter((0..count).map(|_| point()));
            let segment = [point(), point()];
            if segment[0] != segment[1] {
                let expected = meets_a_chord(&points, segment);
                let mut room = vec![Fine::default(); 2 * count];
                let found = segment_meets_hull(convex_hull(&mut points, &mut room), segment);
                assert_eq!(found, expected, "{points:?} and {segment:?}");
            }
        }
    }
}
