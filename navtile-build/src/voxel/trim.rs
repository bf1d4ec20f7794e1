//! Takes short sides out of straightened walls, by letting the sides next to them meet.
//!
//! A slanting wall or a round corner keeps several of its voxels' corners, and each that juts into
//! the floor costs a polygon. One new vertex, a little way into the floor, can stand for two.

use std::ops::Range;

use navtile_core::geometry::{closest_on_segment, grow_box, orient};
use navtile_core::{Area, DVec2, Point};

use super::config::VoxelConfig;
use super::contour::FarSide;
use super::triangle::round;

/// How far trimming may move a wall into the floor, in voxels.
const MAX_DEPTH: f64 = 1.5;

/// Removing one vertex may cost at most this much floor, in square voxels.
const MAX_LOST_AREA: f64 = 16.0;

/// A straight piece of a boundary, in steps, with floor on its left.
#[derive(Clone, Copy, Debug)]
pub(super) struct TrimEdge {
    pub from: Point,
    pub to: Point,
    pub sides: (Area, FarSide),
    /// The index of the next edge in the chain. The last edge of an open chain names itself.
    next: usize,
    /// How far it may have moved, in steps.
    moved: f64,
    is_gone: bool,
}

/// The boundaries of one layer.
#[derive(Debug, Default)]
pub(super) struct Trimmer {
    sides: Vec<TrimEdge>,
}

impl Trimmer {
    pub fn clear(&mut self) {
        self.sides.clear();
    }

    /// Adds a chain of two or more points.
    pub fn add(&mut self, mut points: impl Iterator<Item = Point>, sides: (Area, FarSide)) {
        let Some(start) = points.next() else { return };
        let (first, mut from) = (self.sides.len(), start);
        for to in points {
            let next = self.sides.len() + 1;
            self.sides.push(TrimEdge { from, to, sides, next, moved: 0.0, is_gone: false });
            from = to;
        }
        let last = self.sides.len() - 1;
        self.sides[last].next = if from == start { first } else { last };
    }

    /// Trims the walls, and gives all the boundaries.
    pub fn trim(&mut self, config: &VoxelConfig) -> impl Iterator<Item = &TrimEdge> {
        for first in 0..self.sides.len() {
            if self.sides[first].sides.1 == FarSide::Wall && !self.sides[first].is_gone {
                while self.drop_next(first, config).is_some() {}
            }
        }
        self.sides.iter().filter(|side| !side.is_gone)
    }

    /// Takes out the side after `first`, if that is cheap and leaves every way open.
    fn drop_next(&mut self, first: usize, config: &VoxelConfig) -> Option<()> {
        let middle = self.sides[first].next;
        let three = [first, middle, self.sides[middle].next];
        let [before, gone, after] = three.map(|index| self.sides[index]);
        let old @ [a, b, c, d] = [before.from, gone.from, gone.to, after.to];
        if three[1] == three[2] || a == d {
            return None;
        }
        let steps = f64::from(config.steps);
        let inside = 1..config.voxels as i32 * i32::from(config.steps);
        let corner = meeting(old, 2.0 * MAX_LOST_AREA * steps * steps, &inside)?;
        let from_old = old.windows(2).map(|side| distance(corner, side[0], side[1]));
        let from_new = |point| distance(point, a, corner).min(distance(point, corner, d));
        let depth = from_old.fold(f64::MAX, f64::min).max(from_new(b)).max(from_new(c));
        let moved = depth + before.moved.max(gone.moved).max(after.moved);
        if moved > MAX_DEPTH * steps || self.is_in_the_way(three, old, corner) {
            return None;
        }
        self.sides[middle].is_gone = true;
        self.sides[first] = TrimEdge { to: corner, next: three[2], moved, ..before };
        self.sides[three[2]] = TrimEdge { from: corner, moved, ..after };
        Some(())
    }

    /// Whether any side but `three` reaches into the floor between `old` and `corner`.
    fn is_in_the_way(&self, three: [usize; 3], old: [Point; 4], corner: Point) -> bool {
        let [low, high] = old.into_iter().fold([corner; 2], grow_box);
        let [a, b, c, d] = old;
        let is_lost = |point: Point| {
            let holds = |pair: &[Point]| in_triangle(point, [pair[0], pair[1], corner]);
            point != a && point != d && old.windows(2).any(holds)
        };
        let hand = |point| orient(a, d, point).signum();
        let passes_chord = hand(corner) != hand(b) || hand(corner) != hand(c);
        self.sides.iter().enumerate().any(|(index, &TrimEdge { from, to, is_gone, .. })| {
            let is_near = (from.x.max(to.x) >= low.x)
                & (from.x.min(to.x) <= high.x)
                & (from.z.max(to.z) >= low.z)
                & (from.z.min(to.z) <= high.z);
            (is_near & !is_gone)
                && !three.contains(&index)
                && (is_lost(from)
                    || is_lost(to)
                    || (passes_chord && ([from, to] == [a, d] || [from, to] == [d, a]))
                    || in_triangle(corner, [from, to, to])
                    || crosses([from, to], [a, corner])
                    || crosses([from, to], [corner, d]))
        })
    }
}

/// Looks near the crossing of the first and last of three edges for the lattice point that loses
/// least floor and gains none. Twice the lost area must be at most `most`.
fn meeting([a, b, c, d]: [Point; 4], most: f64, inside: &Range<i32>) -> Option<Point> {
    let [from_a, from_b] = [a, b].map(|point| orient(c, d, point) as f64);
    let part = from_a / (from_a - from_b);
    // The lines are parallel, or they meet beyond any tile.
    if !(0.0..512.0).contains(&part) {
        return None;
    }
    let along = |from: i32, to: i32| from + round(part * f64::from(to - from)) as i32;
    let (x, z) = (along(a.x, b.x), along(a.z, b.z));
    let near = (-1..=1).flat_map(|dx| (-1..=1).map(move |dz| Point::new(x + dx, z + dz)));
    near.filter(|point| inside.contains(&point.x) && inside.contains(&point.z))
        .filter_map(|point| {
            let losses = [orient(a, b, point), orient(b, c, point), orient(c, d, point)];
            let loses = losses[0] >= 0 && losses[1] > 0 && losses[2] >= 0;
            (loses && point != a && point != d).then(|| (losses.iter().sum::<i64>(), point))
        })
        .min()
        .and_then(|(loss, point)| (loss as f64 <= most).then_some(point))
}

/// The distance from a point to a segment, in steps.
fn distance(point: Point, from: Point, to: Point) -> f64 {
    let float = |p: Point| DVec2::new(p.x.into(), p.z.into());
    closest_on_segment([float(from), float(to)], float(point)).1.length()
}

/// Whether `point` is in or on a triangle, which must be counter-clockwise or have no area.
fn in_triangle(point: Point, [a, b, c]: [Point; 3]) -> bool {
    (a.x.min(b.x).min(c.x)..=a.x.max(b.x).max(c.x)).contains(&point.x)
        && (a.z.min(b.z).min(c.z)..=a.z.max(b.z).max(c.z)).contains(&point.z)
        && [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| orient(from, to, point) >= 0)
}

/// Whether two segments cross at a point inside both.
fn crosses([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    orient(a, b, c) * orient(a, b, d) < 0 && orient(c, d, a) * orient(c, d, b) < 0
}
