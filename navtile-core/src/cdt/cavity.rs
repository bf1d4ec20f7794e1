//! Retriangulates a cavity: a patch of triangles that an edit replaces. Its *rim* is the ring of
//! edges round it.
//!
//! Ears are cut off the rim in linear time, and flips then make them Delaunay. The old faces stay
//! allocated until the cavity is filled. Their slots hold the rim meanwhile, so an edge with the
//! cavity on both sides needs no special case.

use std::collections::VecDeque;

use super::topology::EdgeData;
use super::{Cdt, HalfEdge};
use crate::geometry::orient;

/// Scratch for one cavity.
#[derive(Clone, Debug, Default)]
pub(super) struct Cavity {
    /// The half-edges round the cavity, counter-clockwise, on its inner side.
    pub rim: VecDeque<HalfEdge>,
    /// The faces to replace.
    pub faces: Vec<usize>,
    /// The part of a chain that has no ear yet.
    reflex: Vec<HalfEdge>,
}

impl Cavity {
    pub fn clear(&mut self) {
        self.rim.clear();
        self.faces.clear();
    }

    /// The first edge of the rim.
    pub fn right_edge(&self) -> HalfEdge {
        self.rim[0]
    }

    /// The last edge of the rim.
    pub fn left_edge(&self) -> HalfEdge {
        self.rim[self.rim.len() - 1]
    }
}

impl Cdt {
    /// Fills a cavity whose rim has three edges.
    #[inline]
    pub(super) fn fill_triangle(&mut self) {
        for (k, edge) in self.topology.add_face().into_iter().enumerate() {
            self.topology.place(edge, self.topology[self.cavity.rim[k]]);
        }
    }

    /// Takes the first `length` edges off the rim, and fills the space between them and the base
    /// edge that joins their ends. Each corner must see some of the base. Returns the base, with no
    /// twin set.
    pub(super) fn fill_chain(&mut self, length: usize) -> HalfEdge {
        self.cavity.reflex.clear();
        let mut base = HalfEdge::NONE;
        for k in 0..length {
            let mut edge = self.cavity.rim[k];
            let beyond = edge.next();
            while let Some(&before) = self.cavity.reflex.last()
                && orient(self.origin(before), self.origin(edge), self.origin(beyond)) > 0
            {
                base = self.cut_ear([before, edge, beyond]);
                self.cavity.reflex.pop();
                edge = before;
            }
            self.cavity.reflex.push(edge);
        }
        self.cavity.rim.drain(..length);
        base
    }

    /// Frees the old faces and makes the new ones Delaunay.
    pub(super) fn close_cavity(&mut self) {
        for &face in &self.cavity.faces {
            self.topology.free_face(face);
        }
        self.flip_suspects();
    }

    /// Makes a face of the rim's `ab` and `bc`, and returns its third side, `ca`.
    ///
    /// The slot of `ab` then holds `ac`, the new piece of rim.
    #[inline]
    pub(super) fn cut_ear(&mut self, [ab, bc, from_c]: [HalfEdge; 3]) -> HalfEdge {
        let topology = &mut self.topology;
        let [first, second, ca] = topology.add_face();
        topology.place(first, topology[ab]);
        topology.place(second, topology[bc]);
        topology[ab].cover = 0;
        topology.place(ca, EdgeData::new(topology[from_c].origin, ab));
        self.suspects.push(ca);
        ca
    }
}
