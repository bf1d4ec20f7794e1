//! Inserting and removing points.

use super::topology::{NodeId, Origin};
use super::{Cdt, CdtError, HalfEdge, Located};
use crate::Point;

impl Cdt {
    /// Adds a point, or one more use of it. On a constraint it splits the edge, not the constraint.
    pub fn insert(&mut self, point: Point) -> Result<(), CdtError> {
        self.check_inside(point)?;
        let node = self.find_or_add(point).node;
        self.topology[node].inserts += 1;
        debug_assert_eq!(self.validate_near(point), Ok(()));
        Ok(())
    }

    /// Undoes one [`Self::insert`].
    ///
    /// The point goes unless it is still inserted, a corner, the end of a constraint, or where two
    /// constraints cross. A constraint that only runs through it does not keep it.
    pub fn remove(&mut self, point: Point) -> Result<(), CdtError> {
        self.check_inside(point)?;
        let found = self.find_point(point).filter(|found| self.topology[found.node].inserts > 0);
        let node = found.ok_or(CdtError::NotInserted { point })?.node;
        self.topology[node].inserts -= 1;
        self.drop_if_unused(node);
        debug_assert_eq!(self.validate_near(point), Ok(()));
        Ok(())
    }

    /// The node at `point`, which must be in the rectangle.
    #[inline]
    pub(super) fn find_or_add(&mut self, point: Point) -> Origin {
        let start = self.hints.near(point, &self.topology);
        if start.point() == point { start } else { self.walk_and_add(start, point) }
    }

    fn walk_and_add(&mut self, start: Origin, point: Point) -> Origin {
        let new = match self.topology.walk(start, point) {
            Located::Point(edge) => return self.topology[edge].origin,
            Located::Face(edge) => self.split_face(edge, point),
            Located::Edge(edge) => self.split_edge(edge, point),
            Located::Outside => unreachable!("a walk stays inside"),
        };
        if self.hints.is_outgrown(&self.topology) {
            self.hints.rebuild(self.min, self.max, &self.topology);
        }
        self.hints.enter(new);
        new
    }

    /// Whether something other than a crossing keeps the point.
    #[inline]
    pub(super) fn is_held(&self, id: NodeId) -> bool {
        let node = &self.topology[id];
        node.ends > 0 || node.inserts > 0 || id.is_corner()
    }

    #[inline]
    pub(super) fn drop_if_unused(&mut self, id: NodeId) {
        if !self.is_held(id) {
            self.drop_unless_crossing(id);
        }
    }

    /// Removes a point unless two constraints cross at it. No constraint ends there, so its
    /// constrained edges come in opposite pairs.
    fn drop_unless_crossing(&mut self, id: NodeId) {
        let node = self.topology[id];
        let centre = node.origin.point();
        self.open_cavity_around(node.edge);
        let spokes = self.cavity.rim.iter().map(|edge| edge.prev()).enumerate();
        let mut fixed = spokes.filter(|&(_, spoke)| self.is_fixed(spoke));
        let neighbour = self.topology[node.edge.next()].origin.node;
        match [fixed.next(), fixed.next(), fixed.next()] {
            [None, ..] => self.fill_star(centre),
            [Some((start, spoke)), opposite, None] => {
                let cover = self.topology[spoke].cover;
                let length = opposite.map_or(self.cavity.rim.len(), |(end, _)| end - start);
                self.cavity.rim.rotate_left(start);
                let base = self.fill_half_star(length, centre);
                // On the border nothing is left of the rim, and the base gets no twin.
                let twin = self.fill_half_star(self.cavity.rim.len(), centre);
                self.topology.join(base, twin, cover);
            }
            _ => return,
        }
        self.close_cavity();
        self.topology.free_node(id);
        self.hints.replace(node.origin, neighbour);
    }

    /// Whether `edge` is on a constraint or the border.
    #[inline]
    fn is_fixed(&self, edge: HalfEdge) -> bool {
        self.is_constrained(edge) || self.twin(edge).is_none()
    }

    /// Makes the triangles round the origin of `first` the cavity.
    fn open_cavity_around(&mut self, first: HalfEdge) {
        let cavity = &mut self.cavity;
        cavity.clear();
        let mut spoke = first;
        loop {
            cavity.rim.push_back(spoke.next());
            cavity.faces.push(spoke.face());
            spoke = self.topology[spoke.prev()].twin;
            if spoke == first {
                return;
            }
            if spoke == HalfEdge::NONE {
                break;
            }
        }
        let mut back = self.topology[first].twin;
        while back != HalfEdge::NONE {
            cavity.rim.push_front(back.prev());
            cavity.faces.push(back.face());
            back = self.topology[back.next()].twin;
        }
    }
}
