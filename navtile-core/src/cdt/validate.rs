//! Checks the triangulation's invariants: all of them for tests, and those near an edit in debug
//! builds.

use super::topology::EdgeData;
use super::walk::Heading;
use super::{Cdt, Flaw, HalfEdge};
use crate::Point;
use crate::geometry::orient;

fn require(holds: bool, near: Point, what: &'static str) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(Flaw { near, what }) }
}

impl Cdt {
    /// Checks that the triangles tile the rectangle, follow the constraints and are otherwise
    /// Delaunay. It visits everything, so it is for tests.
    pub fn validate(&self) -> Result<(), Flaw> {
        let mut area = 0;
        for face in self.faces() {
            let [a, b, c] = HalfEdge::all_of(face.face()).map(|edge| self.origin(edge));
            require(orient(a, b, c) > 0, a, "a triangle is flat or clockwise")?;
            area += orient(a, b, c);
        }
        let whole = 2 * orient(self.min, Point::new(self.max.x, self.min.z), self.max);
        require(area == whole, self.min, "the triangles do not add up to the rectangle")?;
        self.half_edges().try_for_each(|edge| self.validate_edge(edge))?;
        for node in self.topology.nodes() {
            let leaves = self.topology[node.edge].origin == node.origin;
            require(leaves, node.origin.point(), "a point's edge starts elsewhere")?;
        }
        self.validate_constraints()
    }

    /// Checks one triangle beside the place of an edit. It takes constant time, so debug builds run
    /// it after every edit.
    pub(super) fn validate_near(&self, point: Point) -> Result<(), Flaw> {
        let is_finished = self.facing.len() + self.suspects.len() + self.orphans.len() == 0;
        require(is_finished, point, "an edit left work undone")?;
        let face = self.topology[self.hints.near(point, &self.topology).node].edge.face();
        HalfEdge::all_of(face).into_iter().try_for_each(|edge| self.validate_edge(edge))
    }

    fn half_edges(&self) -> impl Iterator<Item = HalfEdge> {
        self.faces().flat_map(|face| HalfEdge::all_of(face.face()))
    }

    fn validate_edge(&self, edge: HalfEdge) -> Result<(), Flaw> {
        let EdgeData { origin, twin, cover } = self.topology[edge];
        let (a, b) = (origin.point(), self.origin(edge.next()));
        let present =
            self.topology.live_node(origin.node).is_some_and(|node| node.origin == origin);
        require(present, a, "an edge leaves a point that has gone")?;
        if twin == HalfEdge::NONE {
            let on_side = |p: Point| (a.x == p.x && b.x == p.x) || (a.z == p.z && b.z == p.z);
            return require(on_side(self.min) || on_side(self.max), a, "an inner edge has no twin");
        }
        let other = self.topology[twin];
        let agree = other.twin == edge && other.point() == b && other.cover == cover;
        require(agree, a, "twins disagree")?;
        require(!self.topology.must_flip(edge), a, "an edge is not Delaunay")
    }

    fn validate_constraints(&self) -> Result<(), Flaw> {
        let mut covers = vec![0; 3 * self.face_slots()];
        for [a, b] in self.constraints.iter() {
            let (Some(start), Some(end)) = (self.find_point(a), self.find_point(b)) else {
                return require(false, a, "a constraint has lost an end");
            };
            let mut gap = [start, end];
            while gap[0] != gap[1] {
                let (end, Heading::Along { edge, far }) = self.topology.heading_between(gap) else {
                    return require(false, gap[0].point(), "a constraint crosses a triangle");
                };
                for side in [Some(edge), self.twin(edge)].into_iter().flatten() {
                    covers[side.index()] += 1;
                }
                gap[end] = far;
            }
        }
        self.half_edges().try_for_each(|edge| {
            let agree = covers[edge.index()] == self.topology[edge].cover;
            require(agree, self.origin(edge), "an edge miscounts its constraints")
        })
    }
}
