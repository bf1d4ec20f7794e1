//! Inserting and removing points.

use super::topology::{Edge, NodeId, Origin, Topology};
use super::{Cdt, CdtError, HalfEdge, Located};
use crate::Point;

impl Cdt {
    /// Adds a point, or one more use of it. On a constraint it splits the edge, not the constraint.
    pub fn insert(&mut self, point: Point) -> Result<(), CdtError> {
        self.check_inside(point)?;
        let node = self.find_or_add(point).node;
        self.topology[node].inserts += 1;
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
        Ok(())
    }

    /// The node at `point`, which must be in the rectangle.
    pub(super) fn find_or_add(&mut self, point: Point) -> Origin {
        let new = match self.locate(point) {
            Located::Point(edge) => return self.topology[edge].origin,
            Located::Face(edge) => self.split_face(edge, point),
            Located::Edge(edge) => self.split_edge(edge, point),
            Located::Outside => unreachable!("callers check that the point is inside"),
        };
        if self.hints.is_outgrown(&self.topology) {
            self.hints.rebuild(self.min, self.max, &self.topology);
        }
        self.hints.enter(new);
        new
    }

    fn split_face(&mut self, ab: HalfEdge, point: Point) -> Origin {
        let topology = &mut self.topology;
        let p = topology.add_node(point);
        let (bp, pa) = (ab.next(), ab.prev());
        let (a, old_bc, old_ca) = (topology[ab].origin, topology[bp], topology[pa]);
        let ([bc, cp, pb], [ca, ap, pc]) = (topology.add_face(), topology.add_face());
        topology.place(bc, old_bc);
        topology.place(ca, old_ca);
        for (inward, outward, corner) in
            [(ap, pa, a), (bp, pb, old_bc.origin), (cp, pc, old_ca.origin)]
        {
            topology[inward] = Edge::new(corner, outward);
            topology[outward] = Edge::new(p, inward);
        }
        topology[p.node].edge = pa;
        self.settle_around_new_point(&[ab, bc, ca]);
        p
    }

    fn split_edge(&mut self, edge: HalfEdge, point: Point) -> Origin {
        let p = self.topology.add_node(point);
        let Edge { twin, cover, .. } = self.topology[edge];
        let rest = self.topology.split_side(edge, p);
        self.topology.join(rest, twin, cover);
        if twin == HalfEdge::NONE {
            self.settle_around_new_point(&[edge.prev(), rest.next()]);
        } else {
            let twin_rest = self.topology.split_side(twin, p);
            self.topology.join(twin_rest, edge, cover);
            self.settle_around_new_point(&[
                edge.prev(),
                rest.next(),
                twin.prev(),
                twin_rest.next(),
            ]);
        }
        p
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

    /// No constraint ends at the point, so its constrained edges come in opposite pairs.
    fn drop_unless_crossing(&mut self, id: NodeId) {
        let node = self.topology[id];
        let centre = node.origin.point();
        self.dig_around(node.edge);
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
    fn dig_around(&mut self, first: HalfEdge) {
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

impl Topology {
    /// Splits `abc` at `p` on `ab`, which becomes `ap`. Returns `pb`, with no twin set.
    #[inline]
    fn split_side(&mut self, ab: HalfEdge, p: Origin) -> HalfEdge {
        let pc = ab.next();
        let [pb, bc, cp] = self.add_face();
        self.place(bc, self[pc]);
        self.place(pb, Edge::new(p, HalfEdge::NONE));
        self[pc] = Edge::new(p, cp);
        self[cp] = Edge::new(self[ab.prev()].origin, pc);
        pb
    }
}
