//! Checks a user's ring of floats, before quantising can hide or cause a fault.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use glam::DVec2;

use super::ShapeError;
use crate::RangeError;
use crate::geometry::ring_edges;

/// Which way a ring goes round its inside, with x to the right and z upward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winding {
    /// The inside is on the left.
    CounterClockwise,
    /// The inside is on the right.
    Clockwise,
}

/// Checks that a ring is finite, has area and does not cross itself, and gives its winding.
///
/// It may repeat points, end where it starts, and touch itself.
pub fn check_ring(ring: &[DVec2]) -> Result<Winding, ShapeError> {
    for value in ring.iter().flat_map(DVec2::to_array) {
        if !value.is_finite() {
            return Err(RangeError::NotFinite(value).into());
        }
        if value.abs() > 1e100 {
            return Err(RangeError::TooFar(value).into());
        }
    }
    let points = without_spikes(ring);
    if points.len() < 3 {
        return Err(ShapeError::NoArea);
    }
    let edges = Edges::new(&points);
    if let Some(place) = edges.crossing(1, 1) {
        return Err(ShapeError::SelfCrossing(place));
    }
    // A ring can also cross by running along itself and leaving on the other side. Then it no
    // longer turns once round.
    match edges.turns() {
        1 => Ok(Winding::CounterClockwise),
        -1 => Ok(Winding::Clockwise),
        _ => Err(ShapeError::SelfCrossing(points[0])),
    }
}

fn side(a: DVec2, b: DVec2, c: DVec2) -> Ordering {
    let [a, b, c] = [a, b, c].map(|p| robust::Coord { x: p.x, y: p.y });
    robust::orient2d(a, b, c).partial_cmp(&0.0).unwrap_or(Equal)
}

/// Drops each point that is repeated or in line with its neighbours, which also drops the places
/// where the ring doubles back on itself.
fn without_spikes(ring: &[DVec2]) -> Vec<DVec2> {
    let mut kept: Vec<DVec2> = Vec::with_capacity(ring.len());
    for &point in ring {
        while matches!(kept[..], [.., a, b] if side(a, b, point) == Equal) {
            kept.pop();
        }
        if kept.last() != Some(&point) {
            kept.push(point);
        }
    }
    let mut start = 0;
    loop {
        match kept[start..] {
            [first, .., a, b] if side(a, b, first) == Equal => kept.truncate(kept.len() - 1),
            [a, b, .., last] if side(last, a, b) == Equal => start += 1,
            _ => return kept.split_off(start),
        }
    }
}

/// Boxes alone are quick enough for a ring of this many edges.
const MAX_WITHOUT_STRIPS: usize = 64;

/// A rectangle round a polyline, turned along its longest edge.
struct Strip {
    /// Of unit length, across the rectangle.
    normal: DVec2,
    /// The least and the greatest product of a point with the normal.
    range: [f64; 2],
    corners: [DVec2; 4],
}

impl Strip {
    fn round(line: impl Iterator<Item = DVec2> + Clone) -> Self {
        let runs = line.clone().zip(line.clone().skip(1)).map(|(from, to)| to - from);
        let longest = runs.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        // The length of a tiny edge is too inexact to divide by.
        let along = longest.filter(|run| run.length() > 1e-100).map_or(DVec2::X, DVec2::normalize);
        let normal = along.perp();
        let turned = line.map(|point| DVec2::new(point.dot(along), point.dot(normal)));
        let widen = |[low, high]: [DVec2; 2], at| [low.min(at), high.max(at)];
        let [low, high] = turned.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], widen);
        // This is far more than all the rounding here and in `misses`.
        let slack = 64.0 * f64::EPSILON * low.abs().max(high.abs()).element_sum() + 1e-300;
        let [low, high] = [low - slack, high + slack];
        let corners = [low, high.with_y(low.y), high, low.with_y(high.y)];
        Self { normal, range: [low.y, high.y], corners: corners.map(|at| along.rotate(at)) }
    }

    /// Whether `other` lies all to one side of it.
    fn misses(&self, other: &Self) -> bool {
        let depths = other.corners.map(|corner| corner.dot(self.normal));
        depths.iter().all(|&it| it < self.range[0]) || depths.iter().all(|&it| it > self.range[1])
    }
}

/// A ring's edges as the leaves of a binary tree of boxes, laid out as a heap.
struct Edges<'a> {
    points: &'a [DVec2],
    boxes: Vec<[DVec2; 2]>,
    /// A tighter bound for each node that is not a leaf, if the ring is long enough to need it. The
    /// boxes of long slanted edges overlap by the thousand.
    strips: Vec<Strip>,
    leaves: usize,
}

impl<'a> Edges<'a> {
    fn new(points: &'a [DVec2]) -> Self {
        let leaves = points.len().next_power_of_two();
        let mut boxes = vec![[DVec2::INFINITY, DVec2::NEG_INFINITY]; 2 * leaves];
        for (leaf, (from, to)) in boxes[leaves..].iter_mut().zip(ring_edges(points)) {
            *leaf = [from.min(to), from.max(to)];
        }
        for node in (1..leaves).rev() {
            let (a, b) = (boxes[2 * node], boxes[2 * node + 1]);
            boxes[node] = [a[0].min(b[0]), a[1].max(b[1])];
        }
        let strip = |node: usize| {
            let width = leaves >> node.max(1).ilog2();
            let first = (node * width % leaves).min(points.len());
            let last = (first + width).min(points.len());
            Strip::round((first..=last).map(|index| points[index % points.len()]))
        };
        let strips = (0..leaves).filter(|_| leaves > MAX_WITHOUT_STRIPS).map(strip).collect();
        Self { points, boxes, strips, leaves }
    }

    /// Point `index` with the ones before and after it.
    fn around(&self, index: usize) -> [DVec2; 3] {
        let count = self.points.len();
        [index + count - 1, index, index + 1].map(|i| self.points[i % count])
    }

    /// A place where an edge under node `a` crosses one under node `b` of the same depth.
    fn crossing(&self, a: usize, b: usize) -> Option<DVec2> {
        let (first, second) = (self.boxes[a], self.boxes[b]);
        if a > b || first[0].cmpgt(second[1]).any() || second[0].cmpgt(first[1]).any() {
            return None;
        }
        if let (Some(first), Some(second)) = (self.strips.get(a), self.strips.get(b))
            && (first.misses(second) || second.misses(first))
        {
            return None;
        }
        if a < self.leaves {
            return (0..4).find_map(|k| self.crossing(2 * a + k / 2, 2 * b + k % 2));
        }
        let (p, q) = (self.around(a - self.leaves), self.around(b - self.leaves));
        let parts = |s: [DVec2; 3], t: [DVec2; 3]| {
            matches!(
                [t[1], t[2]].map(|end| side(s[1], s[2], end)),
                [Less, Greater] | [Greater, Less]
            )
        };
        if parts(p, q) && parts(q, p) {
            let (run, other) = (p[2] - p[1], q[2] - q[1]);
            return Some(p[1] + run * (q[1] - p[1]).perp_dot(other) / run.perp_dot(other));
        }
        passes_through(p, q).or_else(|| passes_through(q, p))
    }

    /// How many times the direction of travel turns round, counter-clockwise.
    fn turns(&self) -> i64 {
        let rises = |from: DVec2, to: DVec2| (from.y, from.x) < (to.y, to.x);
        let half_turns = (0..self.points.len()).map(|index| {
            let [a, b, c] = self.around(index);
            if rises(a, b) == rises(b, c) { 0 } else { side(a, b, c) as i64 }
        });
        half_turns.sum::<i64>() / 2
    }
}

/// The corner `path[1]`, if it lies on the edge from `wall[1]` to `wall[2]` and the path changes
/// sides there.
fn passes_through(path: [DVec2; 3], wall: [DVec2; 3]) -> Option<DVec2> {
    let corner = path[1];
    let on_edge = side(wall[1], wall[2], corner) == Equal
        && corner.clamp(wall[1].min(wall[2]), wall[1].max(wall[2])) == corner;
    if !on_edge || corner == wall[2] {
        return None;
    }
    let before = if corner == wall[1] { wall[0] } else { wall[1] };
    let hand = |point: DVec2| {
        let (first, second) = (side(before, corner, point), side(corner, wall[2], point));
        if side(before, corner, wall[2]) == Greater { first.min(second) } else { first.max(second) }
    };
    matches!([hand(path[0]), hand(path[2])], [Less, Greater] | [Greater, Less]).then_some(corner)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(points: &[[i32; 2]]) -> Result<Winding, ShapeError> {
        let ring: Vec<_> = points.iter().map(|p| DVec2::new(p[0].into(), p[1].into())).collect();
        check_ring(&ring)
    }

    #[test]
    fn rings_that_only_touch_themselves_pass() {
        let closed = [[0, 0], [0, 0], [2, 0], [4, 0], [4, 4], [0, 0]];
        let pinched = [[0, 0], [4, 0], [4, 4], [2, 0], [0, 4]];
        let spiked = [[0, 0], [4, 0], [9, 0], [4, 0], [4, 4]];
        let keyhole =
            [[0, 0], [9, 0], [9, 9], [0, 9], [0, 0], [3, 3], [3, 6], [6, 6], [6, 3], [3, 3]];
        for ring in [&closed[..], &pinched, &spiked, &keyhole] {
            assert_eq!(check(ring), Ok(Winding::CounterClockwise), "{ring:?}");
            let reversed: Vec<_> = ring.iter().rev().copied().collect();
            assert_eq!(check(&reversed), Ok(Winding::Clockwise), "{ring:?}");
        }
    }

    #[test]
    fn crossings_are_found_in_edges_at_corners_and_along_overlaps() {
        let in_edges = [[0, 0], [4, 4], [4, 0], [0, 4]];
        let at_corners = [[0, 0], [2, 2], [5, 3], [5, 0], [2, 2], [0, 3]];
        let along = [[0, 0], [2, 2], [4, 2], [6, 4], [6, 0], [4, 2], [2, 2], [0, 4]];
        assert_eq!(check(&in_edges), Err(ShapeError::SelfCrossing(DVec2::splat(2.0))));
        assert_eq!(check(&at_corners), Err(ShapeError::SelfCrossing(DVec2::splat(2.0))));
        assert!(matches!(check(&along), Err(ShapeError::SelfCrossing(_))));
    }

    #[test]
    fn long_rings_cross_just_where_two_of_their_edges_do() {
        let (mut rng, mut verdicts) = (fastrand::Rng::with_seed(1), [0; 2]);
        for round in 0..200 {
            let (count, centre) = (rng.usize(65..300), [0.0, 1e9][round % 2]);
            let spike = |k: usize| {
                let way = libm::sincos(std::f64::consts::TAU * k as f64 / count as f64);
                DVec2::from(way) * (1.0 + 9.0 * rng.f64()) + centre
            };
            let mut ring = Vec::from_iter((0..count).map(spike));
            ring[rng.usize(..count)] += DVec2::new(rng.f64(), rng.f64()) / 2.0;
            let parts = |(a, b), (c, d)| side(a, b, c) as i8 * (side(a, b, d) as i8) < 0;
            let crosses = |s| ring_edges(&ring).any(|t| parts(s, t) && parts(t, s));
            let is_crossed = ring_edges(&ring).any(crosses);
            assert_eq!(check_ring(&ring).is_err(), is_crossed, "{round}");
            verdicts[usize::from(is_crossed)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
    }

    #[test]
    fn points_on_one_line_have_no_area() {
        for ring in [&[][..], &[[1, 1]], &[[0, 0], [1, 1], [3, 3], [2, 2]]] {
            assert_eq!(check(ring), Err(ShapeError::NoArea));
        }
    }
}
