//! Keeps rounding from adding floor to a baked layer.
//!
//! Plain snap rounding bends a slanted wall to either side, which can close a thin gap between two
//! floors. Here a slanted baked edge stays exactly where it is unless another edge may come to
//! cross it. Only then is it *released*, and a released wall bends towards its floor alone.

use super::pixel::{HALF, pixel};
use super::snap::orient;
use super::{InputEdge, Rounding};
use crate::{Fine, Point};

/// The columns and rows of a [`StripIndex`]. Each is 8 steps wide, so they span the largest tile.
const STRIPS: usize = 32;

/// A slanted baked edge.
#[derive(Clone, Copy, Debug)]
struct HeldEdge {
    /// An index into the overlay's edges.
    index: u32,
    /// How it rounds once it is released.
    released: Rounding,
}

/// The slanted baked edges of one window.
#[derive(Clone, Debug, Default)]
pub(super) struct HeldEdges {
    edges: Vec<HeldEdge>,
    /// One for each 64 edges.
    indices: Vec<StripIndex>,
    /// The edges that may move, and have yet to be tested against those that are held.
    pending: Vec<u32>,
}

impl HeldEdges {
    pub fn clear(&mut self) {
        self.edges.clear();
    }

    #[inline]
    pub fn hold(&mut self, index: usize, released: Rounding) {
        self.edges.push(HeldEdge { index: index as u32, released });
    }

    /// Releases each held edge that a rounded edge may cross. The edges from `first_loose` on are
    /// not baked. The result does not depend on their order.
    pub fn release_crossed(&mut self, segments: &mut Vec<InputEdge>, first_loose: usize) {
        if self.edges.is_empty() {
            return;
        }
        self.indices.clear();
        self.indices.extend(self.edges.chunks(64).map(|edges| {
            StripIndex::new(edges.iter().map(|edge| pixel_box(&segments[edge.index as usize])))
        }));
        self.pending.extend(first_loose as u32..segments.len() as u32);
        while let Some(loose) = self.pending.pop() {
            let loose = segments[loose as usize];
            let bounds = pixel_box(&loose);
            for (edges, strips) in self.edges.chunks(64).zip(&mut self.indices) {
                let mut candidates = strips.near(bounds);
                while candidates != 0 {
                    let bit = candidates.trailing_zeros();
                    candidates &= candidates - 1;
                    let HeldEdge { index, released } = edges[bit as usize];
                    if may_cross(&loose, bounds, &segments[index as usize]) {
                        strips.held &= !(1 << bit);
                        segments[index as usize].rounding = released;
                        self.pending.push(index);
                        if let Some(half) = halve_if_long(&mut segments[index as usize]) {
                            self.pending.push(segments.len() as u32);
                            segments.push(half);
                        }
                    }
                }
            }
        }
    }
}

/// How far an edge that rounds inward is moved before it is routed, in sub-steps.
///
/// Its ends go to the corners of their pixels that lie furthest into the floor. It then meets only
/// pixels whose centres are on its own line or on the floor's side of it.
#[inline]
pub(super) fn inward_shift(edge: &InputEdge) -> Fine {
    let [x, z] = inward(edge).map(|part| if part > 0 { HALF - 1 } else { -HALF });
    Fine::new(x, z)
}

/// A normal that points to the floor.
#[inline]
fn inward(&InputEdge { from, to, delta, .. }: &InputEdge) -> [i32; 2] {
    [delta * (from[1] - to[1]), delta * (to[0] - from[0])]
}

/// Cuts a wall in two at a lattice point on its floor's side, if [`inward_shift`] is too coarse for
/// it, and gives the second half.
///
/// A pixel does not hold its highest corner, so a shift towards that corner is a sub-step short.
/// Only a wall that runs over 256 steps, along both axes together, passes so near a lattice point.
fn halve_if_long(wall: &mut InputEdge) -> Option<InputEdge> {
    let ([x, z], step) = (inward(wall), Fine::PER_STEP as i32);
    if wall.rounding != Rounding::Inward || x <= 0 || z <= 0 || x + z <= step * step {
        return None;
    }
    let middle = [0, 1].map(|axis| (wall.from[axis] + wall.to[axis] + step) / (2 * step) * step);
    let second = InputEdge { from: middle, ..*wall };
    wall.to = middle;
    Some(second)
}

/// Whether `loose` may cross `held` once it is rounded. `bounds` is the box of its ends' pixels.
///
/// The rounded edge stays in that box, and in a band along its line. This looks for a line that
/// parts `held` from the box or the band. Touching is not crossing.
#[inline]
fn may_cross(loose: &InputEdge, [low, high]: [Point; 2], held: &InputEdge) -> bool {
    let [least, most] = pixel_box(held);
    if (least.x >= high.x) | (most.x <= low.x) | (least.z >= high.z) | (most.z <= low.z) {
        return false;
    }
    let is_inward = loose.rounding == Rounding::Inward;
    let width = half_pixel_width(loose);
    let band = if is_inward { [0, 2 * width] } else { [-width, width] };
    let reach = half_pixel_width(held) * if is_inward { 2 } else { 1 };
    let corners = [low, high, Point::new(low.x, high.z), Point::new(high.x, low.z)];
    !(is_beside(loose, band, &held.ends())
        || is_beside(held, [-reach, reach], &loose.ends())
        || is_beside(held, [0, 0], &corners.map(Fine::from)))
}

/// Whether all `points` are on one side of a band along an edge. The band's limits are values of
/// `orient`, which are positive towards the edge's inside.
#[inline]
fn is_beside(edge: &InputEdge, [right, left]: [i64; 2], points: &[Fine]) -> bool {
    let [from, to] = edge.ends();
    let mut sides = points.iter().map(|&point| orient(from, to, point) * i64::from(edge.delta));
    sides.clone().all(|side| side <= right) || sides.all(|side| side >= left)
}

/// The most that `orient` with the edge changes from a pixel's centre to its corner.
#[inline]
fn half_pixel_width(edge: &InputEdge) -> i64 {
    let [from, to] = edge.ends();
    HALF * ((to.x - from.x).abs() + (to.z - from.z).abs())
}

#[inline]
fn pixel_box(edge: &InputEdge) -> [Point; 2] {
    let (first, last) = (pixel(edge.from), pixel(edge.to));
    [Point::new(first.x, first.z.min(last.z)), Point::new(last.x, first.z.max(last.z))]
}

/// Finds which of up to 64 boxes are near another, as the bits of one word.
#[derive(Clone, Debug)]
struct StripIndex {
    /// For each axis and strip, the boxes that start in it or before it.
    started: [[u64; STRIPS]; 2],
    /// For each axis and strip, the boxes that end in it or after it.
    unfinished: [[u64; STRIPS]; 2],
    /// The boxes whose edges have not been released.
    held: u64,
}

impl StripIndex {
    fn new(boxes: impl Iterator<Item = [Point; 2]>) -> Self {
        let (mut started, mut unfinished) = ([[0; STRIPS]; 2], [[0; STRIPS]; 2]);
        for (bit, bounds) in boxes.enumerate() {
            let [low, high] = bounds.map(strips_of);
            for axis in 0..2 {
                started[axis][low[axis]] |= 1 << bit;
                unfinished[axis][high[axis]] |= 1 << bit;
            }
        }
        for (started, unfinished) in started.iter_mut().zip(&mut unfinished) {
            for strip in 1..STRIPS {
                started[strip] |= started[strip - 1];
                unfinished[STRIPS - 1 - strip] |= unfinished[STRIPS - strip];
            }
        }
        Self { started, unfinished, held: u64::MAX }
    }

    #[inline]
    fn near(&self, bounds: [Point; 2]) -> u64 {
        let [low, high] = bounds.map(strips_of);
        let along = |axis: usize| self.started[axis][high[axis]] & self.unfinished[axis][low[axis]];
        self.held & along(0) & along(1)
    }
}

#[inline]
fn strips_of(point: Point) -> [usize; 2] {
    [point.x, point.z].map(|at| at.clamp(0, 255) as usize / (256 / STRIPS))
}
