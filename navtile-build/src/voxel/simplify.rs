//! Turns a layer's chains into an outline with few vertices.
//!
//! A wall only ever moves into the floor. The ends of chains stay, and so do cuts. No shortcut
//! passes over another point of the layer, so boundaries never cross and no way is closed.

use navtile_core::geometry::{grow_box, orient};
use navtile_core::{Area, Boundary, Outline, Point};

use super::config::VoxelConfig;
use super::contour::{Chain, Contour, FarSide, along_border};
use super::mark_slopes;
use super::trim::Trimmer;

/// How far a wall may move into the floor, in voxels.
const WALL_TOLERANCE: f64 = 2.0;

/// How far it may move on average, so that a long wall is not tilted to save a short one.
const MEAN_TOLERANCE: f64 = 1.0;

/// How far the boundary between two areas may move either way, in voxels.
const AREA_TOLERANCE: f64 = 1.0;

#[derive(Debug, Default)]
pub(super) struct Simplifier {
    outline: Outline,
    /// Every point's z, x and index, sorted.
    sorted: Vec<(u8, u8, u32)>,
    /// The ends of the chains that are one straight line, the lesser first.
    straight: Vec<[Point; 2]>,
    kept: Vec<usize>,
    pending: Vec<usize>,
    /// The steps along a tile, and along a voxel.
    size: i32,
    /// The tolerance of the current chain, if that lies between two areas.
    area_tolerance: f64,
    steps: f64,
    trimmer: Trimmer,
}

impl Simplifier {
    /// Simplifies a contour whose points are in steps. If it has no chains, the layer covers the tile with `area`.
    pub fn outline(&mut self, contour: &Contour, config: &VoxelConfig, area: Area) -> &Outline {
        let points = &contour.points[..];
        self.size = config.voxels as i32 * i32::from(config.steps);
        self.steps = config.steps.into();
        self.outline.fill = points.is_empty().then_some(area);
        self.outline.boundaries.clear();
        self.sorted.clear();
        self.sorted.extend(points.iter().zip(0..).map(|(p, index)| (p.z as u8, p.x as u8, index)));
        self.sorted.sort_unstable_by_key(|point| point.0);
        self.straight.clear();
        let straight = contour.chains.iter().filter(|chain| chain.points.len() == 2);
        self.straight.extend(straight.map(|chain| ends(&points[chain.points.clone()])));
        self.trimmer.clear();
        for chain in &contour.chains {
            let by_slope = match chain.sides {
                (left, FarSide::Floor(right)) => {
                    mark_slopes::boundary_tolerance(config, [left, right])
                }
                _ => None,
            };
            self.area_tolerance = by_slope.unwrap_or(0.0).max(AREA_TOLERANCE);
            self.choose(points, chain);
            self.trimmer.add(self.kept.iter().map(|&at| points[at]), chain.sides);
        }
        self.outline.boundaries.extend(self.trimmer.trim(config).map(|side| {
            let (from, to, left) = (side.from, side.to, Some(side.sides.0));
            let right = if let FarSide::Floor(area) = side.sides.1 { Some(area) } else { None };
            if from < to {
                Boundary { from, to, left, right }
            } else {
                Boundary { from: to, to: from, left: right, right: left }
            }
        }));
        self.outline.boundaries.sort_unstable_by_key(|boundary| (boundary.from, boundary.to));
        &self.outline
    }

    /// Fills `kept` as Douglas and Peucker's algorithm does, by splitting the chain where it strays
    /// most. Splits that later prove needless are undone.
    fn choose(&mut self, points: &[Point], chain: &Chain) {
        let (first, last) = (chain.points.start, chain.points.end - 1);
        self.kept.clear();
        if chain.sides.1 == FarSide::Cut || last == first + 1 {
            return self.kept.extend(chain.points.clone());
        }
        self.kept.push(first);
        self.pending.push(last);
        let mut from = first;
        while let Some(&to) = self.pending.last() {
            if let Some(split) = self.split(points, chain, from, to) {
                self.pending.push(split);
                continue;
            }
            while let [.., before, _] = self.kept[..]
                && self.split(points, chain, before, to).is_none()
            {
                self.kept.pop();
            }
            self.kept.push(to);
            self.pending.pop();
            from = to;
        }
        if self.kept.len() == 2 {
            self.straight.push(ends(&points[first..=last]));
        }
    }

    /// Gives the point at which to split the chain between `from` and `to`, or `None` if one
    /// straight edge may replace that stretch.
    fn split(&self, points: &[Point], chain: &Chain, from: usize, to: usize) -> Option<usize> {
        if to == from + 1 {
            return None;
        }
        let (a, b) = (points[from], points[to]);
        let square = |p: Point, q: Point| i64::from((p.x - q.x).pow(2) + (p.z - q.z).pow(2));
        let length = square(a, b);
        // To stay in integers, each squared distance is multiplied by `length`, the squared length
        // of the shortcut.
        let (mut farthest, mut leftmost, mut right, mut doubled_loss) =
            ((-1, from), (0, from), 0, 0);
        for at in from + 1..to {
            let (point, side) = (points[at], orient(a, b, points[at]));
            let (to_a, to_b) = (square(point, a), square(point, b));
            let is_past_an_end = (to_a - to_b).abs() >= length;
            let distance =
                if is_past_an_end { to_a.min(to_b) * length.max(1) } else { side * side };
            farthest = farthest.max((distance, at));
            leftmost = leftmost.max((side, at));
            right = right.min(side);
            doubled_loss += orient(a, point, points[at + 1]);
        }
        let is_wall = chain.sides.1 == FarSide::Wall;
        let tolerance = self.steps * if is_wall { WALL_TOLERANCE } else { self.area_tolerance };
        if farthest.0 as f64 > tolerance * tolerance * length as f64 {
            return Some(farthest.1);
        }
        if is_wall && leftmost.0 > 0 {
            return Some(leftmost.1);
        }
        let mean_tolerance = if is_wall { MEAN_TOLERANCE } else { self.area_tolerance };
        let is_wasteful =
            doubled_loss as f64 > 2.0 * mean_tolerance * self.steps * (length as f64).sqrt();
        // Only a whole chain, or part of a ring, can fall on another line with the same ends.
        let is_whole = to - from + 1 == chain.points.len();
        let is_ring = points[chain.points.start] == points[chain.points.end - 1];
        let is_doubled = (is_whole && self.straight.contains(&ends(&[a, b])))
            || (is_ring && to + 1 == chain.points.end && self.kept.get(1) == Some(&from))
            || (is_ring && from == chain.points.start && to + 2 == chain.points.end);
        let is_barred = is_wasteful
            || is_doubled
            || along_border(a, b, self.size)
            || self.passes_a_point(points, from, to, [right, leftmost.0]);
        is_barred.then_some(farthest.1)
    }

    /// Whether another point may lie between a stretch of a chain and its shortcut. `sides` is the
    /// range of `orient` over the stretch, measured against the shortcut.
    fn passes_a_point(&self, points: &[Point], from: usize, to: usize, sides: [i64; 2]) -> bool {
        let (a, b) = (points[from], points[to]);
        let [low, high] = points[from..=to].iter().copied().fold([a; 2], grow_box);
        let start = self.sorted.partition_point(|&(z, ..)| i32::from(z) < low.z);
        let mut near = self.sorted[start..].iter().take_while(|&&(z, ..)| i32::from(z) <= high.z);
        near.any(|&(z, x, index)| {
            let point = Point::new(x.into(), z.into());
            (low.x..=high.x).contains(&point.x)
                && !(from..=to).contains(&(index as usize))
                && (sides[0]..=sides[1]).contains(&orient(a, b, point))
                && point != a
                && point != b
        })
    }
}

/// The first and last point, the lesser first.
fn ends(points: &[Point]) -> [Point; 2] {
    let (first, last) = (points[0], points[points.len() - 1]);
    [first.min(last), first.max(last)]
}
