//! The Delaunay rule, and the flips that restore it.

use super::topology::{EdgeData, Topology};
use super::{Cdt, HalfEdge};
use crate::Point;
use crate::geometry::incircle;

/// Whether `cd` is Delaunay rather than `ab`, where `c` is left of `ab` and `d` right of it.
///
/// Among four co-circular points the diagonal avoids the greatest. That acts as lifting each point
/// by an infinitesimal that dwarfs those of all lesser points, so the triangulation is unique.
#[inline(always)]
pub(super) fn prefers_other_diagonal([a, b, c, d]: [Point; 4]) -> bool {
    // Measured from `c`, since `d` is the last to arrive from memory.
    match incircle(b, a, d, c) {
        0 => a.max(b) > c.max(d),
        inside => inside > 0,
    }
}

impl Topology {
    /// Whether `edge` must give way to the other diagonal of its two triangles.
    #[inline(always)]
    pub fn must_flip(&self, edge: HalfEdge) -> bool {
        let EdgeData { origin, twin, cover } = self[edge];
        if cover > 0 || twin == HalfEdge::NONE {
            return false;
        }
        let (a, b) = (origin.point(), self[twin].point());
        let (c, d) = (self[edge.prev()].point(), self[twin.prev()].point());
        prefers_other_diagonal([a, b, c, d])
    }

    /// Turns `abc` and `bad` into `adc` and `bcd`, where `ab` is `edge`.
    ///
    /// Returns `ad`, `db`, `bc` and `ca`. No other half-edge moves.
    #[inline(always)]
    fn flip(&mut self, edge: HalfEdge) -> [HalfEdge; 4] {
        let twin = self[edge].twin;
        let (dc, ca, cd, db) = (edge.next(), edge.prev(), twin.next(), twin.prev());
        let (ad, bc) = (self[cd], self[dc]);
        let (c, d) = (self[ca].origin, self[db].origin);
        self[dc] = EdgeData::new(d, cd);
        self[cd] = EdgeData::new(c, dc);
        self.place(edge, ad);
        self.place(twin, bc);
        [edge, db, twin, ca]
    }
}

impl Cdt {
    /// Flips until every edge is Delaunay, given that only the suspects may not be.
    pub(super) fn flip_suspects(&mut self) {
        while let Some(edge) = self.suspects.pop() {
            if self.topology.must_flip(edge) {
                self.suspects.extend(self.topology.flip(edge));
            }
        }
    }
}
