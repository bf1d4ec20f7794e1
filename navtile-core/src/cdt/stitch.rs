//! Restores the Delaunay property where an edge has lost its last constraint.
//!
//! Flips would do it, but may take time quadratic in the number of triangles that change. Every new
//! edge crosses the old one, so the new edges, or *stitches*, can be made in order along it, as
//! when two Delaunay triangulations are merged. The cavity's rim runs from the right end of the
//! latest stitch round to its left end, and grows wherever a stitch needs the room.

use super::flip::prefers_other_diagonal;
use super::{Cdt, HalfEdge};
use crate::Point;
use crate::geometry::orient;

impl Cdt {
    /// Makes the triangulation Delaunay, given that only `edge` may not be.
    #[inline]
    pub(super) fn restore_delaunay(&mut self, edge: HalfEdge) {
        if self.topology.must_flip(edge) {
            self.stitch_across(edge);
        }
    }

    fn stitch_across(&mut self, edge: HalfEdge) {
        let twin = self.topology[edge].twin;
        self.cavity.clear();
        self.cavity.faces.extend([edge.face(), twin.face()]);
        self.cavity.rim.extend([twin.next(), twin.prev(), edge.next(), edge.prev()]);
        while self.widen_right(self.next_left()) || self.widen_left(self.next_right()) {}
        let (mut stitch, first) = (self.cavity.left_edge(), self.cavity.right_edge());
        self.cut_ear([stitch, first, first.next()]);
        self.cavity.rim.pop_back();
        self.cavity.rim.pop_front();
        loop {
            let (left, right) = (self.origin(stitch), self.origin(self.cavity.right_edge()));
            let right_is_ahead = orient(left, right, self.next_right()) > 0;
            let left_is_ahead = orient(left, right, self.next_left()) > 0;
            while right_is_ahead && self.widen_right(left) {}
            while left_is_ahead && self.widen_left(right) {}
            if self.cavity.rim.len() == 2 {
                break;
            }
            let (left_edge, right_edge) = (self.cavity.left_edge(), self.cavity.right_edge());
            let quad = [self.next_right(), left, right, self.next_left()];
            if !right_is_ahead || (left_is_ahead && prefers_other_diagonal(quad)) {
                self.cut_ear([left_edge, stitch, right_edge]);
                self.cavity.rim.pop_back();
                stitch = left_edge;
            } else {
                self.cut_ear([stitch, right_edge, right_edge.next()]);
                self.cavity.rim.pop_front();
            }
        }
        self.cavity.rim.push_back(stitch);
        self.fill_triangle();
        // The stitches are Delaunay as they are made.
        self.suspects.clear();
        self.close_cavity();
    }

    fn next_left(&self) -> Point {
        self.origin(self.cavity.left_edge())
    }

    fn next_right(&self) -> Point {
        self.origin(self.cavity.right_edge().next())
    }

    fn widen_left(&mut self, opposite: Point) -> bool {
        let Some(beyond) = self.absorb(self.cavity.left_edge(), opposite) else {
            return false;
        };
        self.cavity.rim.pop_back();
        self.cavity.rim.extend([beyond.next(), beyond.prev()]);
        true
    }

    fn widen_right(&mut self, opposite: Point) -> bool {
        let Some(beyond) = self.absorb(self.cavity.right_edge(), opposite) else {
            return false;
        };
        self.cavity.rim[0] = beyond.prev();
        self.cavity.rim.push_front(beyond.next());
        true
    }

    /// If the rim's `edge` would not be Delaunay in a triangle with `opposite`, adds the face
    /// beyond it to the cavity and returns the twin.
    fn absorb(&mut self, edge: HalfEdge, opposite: Point) -> Option<HalfEdge> {
        let twin = self.twin(edge).filter(|_| !self.is_constrained(edge))?;
        let quad = [self.origin(edge), self.origin(twin), opposite, self.origin(twin.prev())];
        prefers_other_diagonal(quad).then(|| {
            self.cavity.faces.push(twin.face());
            twin
        })
    }
}
