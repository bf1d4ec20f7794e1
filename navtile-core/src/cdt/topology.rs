//! The pools of half-edges and points, and the links between them.

use std::ops::{Index, IndexMut};

use super::HalfEdge;
use crate::Point;

/// Names a [`PointNode`] for as long as its point is present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct NodeId(u32);

impl NodeId {
    pub const NONE: Self = Self(u32::MAX);

    /// The rectangle's corners come first, so the default id is one of them.
    pub fn is_corner(self) -> bool {
        self.0 < 4
    }
}

/// A point of the triangulation and its users.
#[derive(Clone, Copy, Debug)]
pub(super) struct PointNode {
    pub origin: Origin,
    /// Any half-edge that leaves the point; `NONE` in a free slot.
    pub edge: HalfEdge,
    /// How many distinct constraints end here.
    pub ends: u32,
    /// Insertions less removals.
    pub inserts: u64,
}

/// A node with a copy of its position, which saves the predicates a dependent load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Origin {
    x: i16,
    z: i16,
    pub node: NodeId,
}

impl Origin {
    #[inline]
    pub fn point(self) -> Point {
        Point::new(self.x.into(), self.z.into())
    }
}

/// What is stored for a half-edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct EdgeData {
    pub origin: Origin,
    pub twin: HalfEdge,
    /// How many distinct constraints run along the edge. Twins agree.
    pub cover: u32,
}

impl EdgeData {
    const FREE: Self = Self::new(Origin { x: 0, z: 0, node: NodeId::NONE }, HalfEdge::NONE);

    #[inline]
    pub const fn new(origin: Origin, twin: HalfEdge) -> Self {
        Self { origin, twin, cover: 0 }
    }

    #[inline]
    pub fn point(&self) -> Point {
        self.origin.point()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Topology {
    edges: Vec<EdgeData>,
    nodes: Vec<PointNode>,
    free_faces: Vec<u32>,
    free_nodes: Vec<NodeId>,
}

impl Topology {
    /// Leaves only the rectangle. Its diagonal avoids `max`, as the tie rule demands.
    pub fn reset(&mut self, min: Point, max: Point) {
        self.edges.clear();
        self.nodes.clear();
        self.free_faces.clear();
        self.free_nodes.clear();
        let corners = [min, Point::new(max.x, min.z), max, Point::new(min.x, max.z)];
        let [a, b, c, d] = corners.map(|corner| self.add_node(corner));
        let (lower, upper) = (self.add_face(), self.add_face());
        for (face, origins) in [(lower, [b, d, a]), (upper, [d, b, c])] {
            for (edge, origin) in face.into_iter().zip(origins) {
                self.place(edge, EdgeData::new(origin, HalfEdge::NONE));
            }
        }
        self.join(lower[0], upper[0], 0);
    }

    #[inline]
    pub fn face_slots(&self) -> usize {
        self.edges.len() / HalfEdge::SLOTS_PER_FACE
    }

    #[inline]
    pub fn faces(&self) -> impl Iterator<Item = HalfEdge> {
        let faces = self.edges.chunks_exact(HalfEdge::SLOTS_PER_FACE).enumerate();
        faces
            .filter(|(_, edges)| edges[0].origin.node != NodeId::NONE)
            .map(|(face, _)| HalfEdge::first_of(face))
    }

    pub fn nodes(&self) -> impl Iterator<Item = &PointNode> {
        self.nodes.iter().filter(|node| node.edge != HalfEdge::NONE)
    }

    #[inline]
    pub fn node_count(&self) -> usize {
        self.nodes.len() - self.free_nodes.len()
    }

    /// The node in slot `id`, unless that is free or `NONE`.
    #[inline]
    pub fn live_node(&self, id: NodeId) -> Option<&PointNode> {
        self.nodes.get(id.0 as usize).filter(|node| node.edge != HalfEdge::NONE)
    }

    #[inline]
    pub fn face_mut(&mut self, face: usize) -> &mut [EdgeData] {
        let first = HalfEdge::first_of(face).slot();
        &mut self.edges[first..first + 3]
    }

    /// Three half-edges for the caller to fill.
    #[inline]
    pub fn add_face(&mut self) -> [HalfEdge; 3] {
        HalfEdge::all_of(match self.free_faces.pop() {
            Some(face) => face as usize,
            None => {
                self.edges.extend_from_slice(&[EdgeData::FREE; HalfEdge::SLOTS_PER_FACE]);
                self.face_slots() - 1
            }
        })
    }

    #[inline]
    pub fn free_face(&mut self, face: usize) {
        self[HalfEdge::first_of(face)] = EdgeData::FREE;
        self.free_faces.push(face as u32);
    }

    /// A node with no users, for the caller to give an edge.
    #[inline]
    pub fn add_node(&mut self, point: Point) -> Origin {
        #[cfg(test)]
        super::POINTS_ADDED.set(super::POINTS_ADDED.get() + 1);
        let free = self.free_nodes.pop();
        let id = free.unwrap_or(NodeId(self.nodes.len() as u32));
        let origin = Origin { x: point.x as i16, z: point.z as i16, node: id };
        let node = PointNode { origin, edge: HalfEdge::NONE, ends: 0, inserts: 0 };
        match free {
            Some(id) => self[id] = node,
            None => self.nodes.push(node),
        }
        origin
    }

    pub fn free_node(&mut self, id: NodeId) {
        self[id].edge = HalfEdge::NONE;
        self.free_nodes.push(id);
    }

    /// Stores `edge` at `at`, and points its twin and its origin there.
    #[inline]
    pub fn place(&mut self, at: HalfEdge, edge: EdgeData) {
        self[at] = edge;
        self[edge.origin.node].edge = at;
        if edge.twin != HalfEdge::NONE {
            self[edge.twin].twin = at;
        }
    }

    /// Makes `edge` and `twin`, which may be `NONE`, the two sides of one edge.
    #[inline]
    pub fn join(&mut self, edge: HalfEdge, twin: HalfEdge, cover: u32) {
        (self[edge].twin, self[edge].cover) = (twin, cover);
        if twin != HalfEdge::NONE {
            (self[twin].twin, self[twin].cover) = (edge, cover);
        }
    }

    /// Changes the number of constraints along both sides of `edge`.
    #[inline]
    pub fn add_cover(&mut self, edge: HalfEdge, change: i32) {
        let EdgeData { twin, cover, .. } = self[edge];
        self.join(edge, twin, cover.wrapping_add_signed(change));
    }
}

impl Index<HalfEdge> for Topology {
    type Output = EdgeData;

    #[inline]
    fn index(&self, edge: HalfEdge) -> &EdgeData {
        &self.edges[edge.slot()]
    }
}

impl IndexMut<HalfEdge> for Topology {
    #[inline]
    fn index_mut(&mut self, edge: HalfEdge) -> &mut EdgeData {
        &mut self.edges[edge.slot()]
    }
}

impl Index<NodeId> for Topology {
    type Output = PointNode;

    #[inline]
    fn index(&self, id: NodeId) -> &PointNode {
        &self.nodes[id.0 as usize]
    }
}

impl IndexMut<NodeId> for Topology {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut PointNode {
        &mut self.nodes[id.0 as usize]
    }
}
