//! Tests whether parts of the mesh overlap a caller's box or convex shape.

use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use crate::graph::PolygonView;

/// Whether a segment meets the convex hull of `points`.
pub fn segment_meets_hull(points: &[Fine], [a, b]: [Fine; 2]) -> bool {
    // The hull cuts the segment's line between the extreme crossings of its chords.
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
    let mut range = [i64::MAX, i64::MIN];
    let mut add = |y: i64| range = [range[0].min(y), range[1].max(y)];
    corners.into_iter().for_each(|corner| add(heights.at(corner)));
    if !heights.is_plane() {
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
    range[0] <= top && bottom <= range[1]
}
