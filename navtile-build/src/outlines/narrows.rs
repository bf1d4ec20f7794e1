//! Finds where two edges face each other so closely that rounding could join them.
//!
//! Snap rounding joins two edges only where both pass through one square of the lattice. A *narrow*
//! is a stretch where they could.

use std::ops::Range;

use navtile_core::geometry::dot;
use navtile_core::{DVec2, Fine, Inflater};

use super::segment::Segment;
use super::window::DRIFT;

pub(super) const STEP: f64 = Fine::PER_STEP as f64;
/// A wedge that opens within this many widths of its tip is an ordinary corner. Rounding blunts it
/// by no more than that.
const MAX_TIP: f64 = 4.0;

/// Which side of both edges a narrow is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Between {
    Inside,
    Outside,
}

/// A stretch of each of two edges, in sub-steps. Both run the same way, with their ends opposite
/// each other.
#[derive(Clone, Copy)]
pub(super) struct Narrow {
    pub sides: [[DVec2; 2]; 2],
}

impl Narrow {
    /// The line halfway between its sides.
    pub fn middle(&self) -> [DVec2; 2] {
        [0, 1].map(|end| self.sides[0][end].midpoint(self.sides[1][end]))
    }

    /// The offset from its first side to its second, at its wider end.
    pub fn across(&self) -> DVec2 {
        let [start, end] = [0, 1].map(|end| self.sides[1][end] - self.sides[0][end]);
        if start.length_squared() > end.length_squared() { start } else { end }
    }

    /// Whether its sides meet at one end.
    pub fn tapers(&self) -> bool {
        (0..2).any(|end| self.sides[0][end].distance(self.sides[1][end]) <= DRIFT as f64)
    }

    /// The part between two shares of its length.
    pub fn part(&self, shares: Range<f64>) -> Self {
        let part =
            |[from, to]: [DVec2; 2]| [shares.start, shares.end].map(|at| from + (to - from) * at);
        Self { sides: self.sides.map(part) }
    }
}

/// The narrows between `edges` that are under `steps` squares of the lattice wide, whatever lies in
/// them. Their order and their ends do not depend on the order of the edges.
pub(super) fn find_narrows(edges: &[Segment], between: Between, steps: f64) -> Vec<Narrow> {
    let mut edges = edges.to_vec();
    edges.sort_unstable_by_key(|&edge| (edge.low().x, edge));
    let reach = (2.0 * steps * STEP) as i64;
    let mut narrows = Vec::new();
    for (index, &a) in edges.iter().enumerate() {
        let (low, high) = (a.low(), a.high());
        for &b in edges[index + 1..].iter().take_while(|b| b.low().x < high.x + reach) {
            let is_near = b.low().z < high.z + reach && b.high().z > low.z - reach;
            if is_near && dot(a.direction(), b.direction()) < 0 {
                let pair = if a.extent() >= b.extent() { [a, b] } else { [b, a] };
                narrows.extend(narrow_of(pair, between, steps));
            }
        }
    }
    narrows
}

/// The narrow between two edges that run opposite ways. It is measured along the longer one.
fn narrow_of([long, short]: [Segment; 2], between: Between, steps: f64) -> Option<Narrow> {
    let (along, length) = long.direction().as_dvec2().normalize_and_length();
    let normal = if between == Between::Inside { along.perp() } else { -along.perp() };
    let [start, end] = [short.to, short.from].map(|at| (at - long.from).as_dvec2());
    let (first, last) = (start.dot(along), end.dot(along));
    let crack = DRIFT as f64;
    if last <= 0.0 || first >= length {
        // The edges do not overlap, but rounding can still join two floors corner to corner.
        let (own, other) = if last <= 0.0 { (long.from, short.from) } else { (long.to, short.to) };
        let gap = (other - own).as_dvec2();
        let is_close = gap.dot(normal) > crack && gap.abs().max_element() < steps * STEP;
        let sides = [own, other].map(|end| [-1.0, 1.0].map(|way| end.as_dvec2() + along * way));
        return (is_close && between == Between::Outside).then_some(Narrow { sides });
    }
    let slope = (end - start).dot(normal) / (last - first);
    let width_at = |at: f64| start.dot(normal) + slope * (at - first);
    // Edges that are exactly a square apart stay apart.
    let limit = steps * STEP * along.abs().element_sum() - 0.5;
    let range = clip(first.max(0.0)..last.min(length), width_at(0.0), slope, 0.0..limit)?;

    let ends = [range.start, range.end];
    let [least, most] = [f64::min, f64::max].map(|pick| pick(width_at(ends[0]), width_at(ends[1])));
    let is_corner =
        least <= crack && most >= limit - crack && ends[1] - ends[0] < MAX_TIP * steps * STEP;
    let near = ends.map(|at| long.from.as_dvec2() + along * at);
    let far = [0, 1].map(|end| near[end] + normal * width_at(ends[end]));
    (most > crack && !is_corner).then_some(Narrow { sides: [near, far] })
}

/// The part of `range` where `value + slope * at` is within `bounds`, if it has a length.
pub(super) fn clip(
    range: Range<f64>,
    value: f64,
    slope: f64,
    bounds: Range<f64>,
) -> Option<Range<f64>> {
    let clipped = if slope == 0.0 {
        bounds.contains(&value).then_some(range)?
    } else {
        let [a, b] = [bounds.start, bounds.end].map(|bound| (bound - value) / slope);
        range.start.max(a.min(b))..range.end.min(a.max(b))
    };
    (clipped.start < clipped.end).then_some(clipped)
}

/// A ring that holds the inflated `points` and stays a step wide once it is rounded. The first two
/// points give its direction.
pub(super) fn widen(points: &[DVec2], inflater: &Inflater) -> Vec<Fine> {
    let mut points = Vec::from_iter(points.iter().map(|at| Fine::round(at.x, at.y)));
    let mut along = points[1] - points[0];
    let low = points.iter().fold(points[0], |low, &at| low.lower(at));
    let high = points.iter().fold(points[0], |high, &at| high.upper(at));
    if Segment::new(points[0], points[1]).extent() < Fine::PER_STEP {
        // Whole squares make the many narrows of a finely drawn curve alike, so that few remain.
        let square = |at: Fine| {
            at - Fine::new(at.x.rem_euclid(Fine::PER_STEP), at.z.rem_euclid(Fine::PER_STEP))
        };
        let (low, high) = (square(low), square(high) + Fine::new(Fine::PER_STEP, Fine::PER_STEP));
        points = vec![low, Fine::new(high.x, low.z), high, Fine::new(low.x, high.z)];
        along = Fine::default();
    } else {
        // A line along the lattice would otherwise get no width.
        points.push(points[0] + Fine::new((low.x == high.x).into(), (low.z == high.z).into()));
    }
    let mut ring = Vec::new();
    inflater.sweep(&points, &[along], &mut ring);
    ring
}
