//! Locates points and edges by walking along a straight line. Unlike a visibility walk, that
//! terminates in any triangulation.

use super::topology::{Origin, Topology};
use super::{Cdt, HalfEdge};
use crate::Point;
use crate::geometry::orient;

/// How many triangles to try round one end of a segment before trying the other end.
const FIRST_TURNS: usize = 8;

/// Where a point lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Located {
    /// Outside the rectangle.
    Outside,
    /// Strictly inside this half-edge's triangle.
    Face(HalfEdge),
    /// On this half-edge, between its ends.
    Edge(HalfEdge),
    /// At this half-edge's origin.
    Point(HalfEdge),
}

/// How a ray leaves a point.
#[derive(Clone, Copy)]
pub(super) enum Heading {
    /// Along `edge`, which may run either way, to its `far` end.
    Along { edge: HalfEdge, far: Origin },
    /// Through the triangle of this half-edge, which leaves the point.
    Through(HalfEdge),
}

/// Whether `point` comes before `far` on a ray from `start` that holds both.
#[inline]
fn is_before(start: Point, point: Point, far: Point) -> bool {
    let reach = |p: Point| (p.x - start.x).abs() + (p.z - start.z).abs();
    reach(point) < reach(far)
}

impl Topology {
    /// The way from `start` to another point of the rectangle, if found within `turns` triangles.
    ///
    /// Turning the short way round never leaves the rectangle, because it is convex.
    #[inline(always)]
    fn heading(&self, start: Origin, target: Point, turns: usize) -> Option<Heading> {
        let from = start.point();
        let side = |spoke: Origin| orient(from, spoke.point(), target);
        let mut edge = self[start.node].edge;
        let far = self[edge.next()].origin;
        let first_side = side(far);
        if first_side == 0 && (far.point() > from) == (target > from) {
            return Some(Heading::Along { edge, far });
        }
        if first_side >= 0 {
            for _ in 0..turns {
                let back = self[edge.prev()];
                match side(back.origin) {
                    0 => return Some(Heading::Along { edge: edge.prev(), far: back.origin }),
                    ..0 => return Some(Heading::Through(edge)),
                    _ => edge = back.twin,
                }
            }
        } else {
            for _ in 0..turns {
                edge = self[edge].twin.next();
                let far = self[edge.next()].origin;
                match side(far) {
                    0 => return Some(Heading::Along { edge, far }),
                    1.. => return Some(Heading::Through(edge)),
                    _ => {}
                }
            }
        }
        None
    }

    /// Finds the way from one of `ends` to the other, and the index of the end that it leaves.
    ///
    /// It tries the two ends in turn, so it costs the lesser of their degrees. A point with many
    /// edges is therefore not searched once for each of them.
    #[inline]
    pub fn heading_between(&self, ends: [Origin; 2]) -> (usize, Heading) {
        let (mut end, mut turns) = (0, FIRST_TURNS);
        loop {
            if let Some(heading) = self.heading(ends[end], ends[1 - end].point(), turns) {
                return (end, heading);
            }
            (end, turns) = (1 - end, 2 * turns);
        }
    }

    /// Walks from `start` to `target`, which must be in the rectangle.
    #[inline(always)]
    pub fn walk(&self, mut start: Origin, target: Point) -> Located {
        while start.point() != target {
            let from = start.point();
            let heading = self.heading(start, target, usize::MAX);
            let (far, short_of_far) = match heading.expect("the turns are unlimited") {
                Heading::Along { edge, far } => (far, Located::Edge(edge)),
                Heading::Through(edge) => {
                    let mut exit = edge.next();
                    let (mut right, mut left) = (self[exit].point(), self[edge.prev()].point());
                    loop {
                        match orient(right, left, target) {
                            0 => return Located::Edge(exit),
                            1.. => return Located::Face(exit),
                            _ => {}
                        }
                        let entry = self[exit].twin;
                        let apex = self[entry.prev()].origin;
                        match orient(from, target, apex.point()) {
                            0 => break (apex, Located::Face(entry)),
                            1.. => (exit, left) = (entry.next(), apex.point()),
                            _ => (exit, right) = (entry.prev(), apex.point()),
                        }
                    }
                }
            };
            if is_before(from, target, far.point()) {
                return short_of_far;
            }
            start = far;
        }
        Located::Point(self[start.node].edge)
    }
}

impl Cdt {
    /// The triangle, edge or point at `point`.
    pub fn locate(&self, point: Point) -> Located {
        if !self.contains(point) {
            return Located::Outside;
        }
        self.topology.walk(self.hints.near(point, &self.topology), point)
    }

    /// The half-edge from `a` to `b`, if they are joined by one edge.
    ///
    /// The border has only its counter-clockwise half-edges. A constraint that runs through
    /// other points is several edges.
    pub fn find_edge(&self, a: Point, b: Point) -> Option<HalfEdge> {
        if a == b || !self.contains(b) {
            return None;
        }
        let start = self.find_point(a)?;
        let (target, heading) = match self.topology.heading(start, b, FIRST_TURNS) {
            Some(heading) => (b, heading),
            None => {
                let (end, heading) = self.topology.heading_between([start, self.find_point(b)?]);
                ([b, a][end], heading)
            }
        };
        match heading {
            Heading::Along { edge, far } if far.point() == target => {
                if self.origin(edge) == a {
                    Some(edge)
                } else {
                    self.twin(edge)
                }
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn find_point(&self, point: Point) -> Option<Origin> {
        if !self.contains(point) {
            return None;
        }
        let start = self.hints.near(point, &self.topology);
        if start.point() == point {
            return Some(start);
        }
        let Located::Point(edge) = self.locate(point) else { return None };
        Some(self.topology[edge].origin)
    }
}
