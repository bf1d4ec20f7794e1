//! Inserts a point by joining it to every edge that it can see, in one sweep round it. The new
//! point is the *hub*, and its edges are *spokes*.

use super::flip::prefers_other_diagonal;
use super::topology::{EdgeData, Origin, Topology};
use super::{Cdt, HalfEdge};
use crate::Point;

/// An edge that faces the new point and is yet to be tested.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facing {
    edge: EdgeData,
    end: Origin,
    /// The face that is set aside for the edge's triangle.
    face: u32,
}

impl Facing {
    #[inline]
    fn new(edge: EdgeData, end: Origin, face: HalfEdge) -> Self {
        Self { edge, end, face: face.face() as u32 }
    }
}

impl Cdt {
    /// Adds `point`, which is strictly inside the triangle of `edge`.
    #[inline]
    pub(super) fn split_face(&mut self, edge: HalfEdge, point: Point) -> Origin {
        let hub = self.topology.add_node(point);
        let last = self.topology[edge];
        let face = self.topology.add_face()[0];
        self.facing.push(Facing::new(last, self.topology[edge.next()].origin, face));
        let [outward, inward] = self.fan_out(edge, hub);
        self.topology.join(outward, inward, 0);
        hub
    }

    /// Adds `point`, which is between the ends of `edge`.
    pub(super) fn split_edge(&mut self, edge: HalfEdge, point: Point) -> Origin {
        let hub = self.topology.add_node(point);
        let EdgeData { twin, cover, .. } = self.topology[edge];
        let [outward, inward] = self.fan_out(edge, hub);
        let [twin_outward, twin_inward] =
            if twin == HalfEdge::NONE { [twin; 2] } else { self.fan_out(twin, hub) };
        self.topology.join(outward, twin_inward, cover);
        self.topology.join(inward, twin_outward, cover);
        hub
    }

    /// Fans out from `hub` to the other two sides of the triangle of `base`, and then to any edge
    /// that is waiting. Returns the first spoke, outward, and the last, inward, with no twins set.
    #[inline(always)]
    fn fan_out(&mut self, base: HalfEdge, hub: Origin) -> [HalfEdge; 2] {
        let topology = &mut self.topology;
        let (first, second) = (topology[base.next()], topology[base.prev()]);
        self.facing.push(Facing::new(second, topology[base].origin, topology.add_face()[0]));
        topology.sweep(hub, Facing::new(first, second.origin, base), &mut self.facing)
    }
}

impl Topology {
    /// Gives each facing edge a triangle with `hub`, unless the edge would not be Delaunay: then
    /// the far sides of the triangle behind it take its place, and that face is used again.
    #[inline(always)]
    fn sweep(&mut self, hub: Origin, mut next: Facing, waiting: &mut Vec<Facing>) -> [HalfEdge; 2] {
        // An edge that is replaced passes its face on, so the first spoke's slot is known already.
        let first_spoke = HalfEdge::all_of(next.face as usize)[2];
        self[hub.node].edge = first_spoke;
        let mut last_spoke = HalfEdge::NONE;
        loop {
            let Facing { edge, end, face } = next;
            if edge.cover == 0 && edge.twin != HalfEdge::NONE {
                let beyond = self[edge.twin.prev()];
                if prefers_other_diagonal([edge.point(), end.point(), hub.point(), beyond.point()])
                {
                    waiting.push(Facing::new(beyond, end, edge.twin));
                    next = Facing { edge: self[edge.twin.next()], end: beyond.origin, face };
                    continue;
                }
            }
            let [rim, inward, outward] = HalfEdge::all_of(face as usize);
            let sides = self.face_mut(face as usize);
            sides[1] = EdgeData::new(end, HalfEdge::NONE);
            sides[2] = EdgeData::new(hub, last_spoke);
            self.place(rim, edge);
            if last_spoke != HalfEdge::NONE {
                self[last_spoke].twin = outward;
            }
            last_spoke = inward;
            let Some(facing) = waiting.pop() else {
                self[end.node].edge = inward;
                return [first_spoke, inward];
            };
            next = facing;
        }
    }
}
