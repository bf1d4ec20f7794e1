//! Filling the cavity of a point that has been removed.
//!
//! On a long rim, ears taken in order can be quadratically many flips from Delaunay. Taking first
//! the ear whose circle holds the point least deeply gives the Delaunay triangles themselves.
//! Floats only order the ears: exact tests admit them, and flips put right any near tie.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Cdt, HalfEdge};
use crate::Point;
use crate::geometry::{incircle, orient};

/// Rims of up to this many edges are filled faster without the queue.
const MAX_PLAIN_RIM: usize = 24;

/// An edge of the rim, linked to its neighbours by their places in [`Ears::ring`].
#[derive(Clone, Copy, Debug)]
struct RimEdge {
    edge: HalfEdge,
    before: usize,
    /// `usize::MAX` once the edge is in a triangle.
    after: usize,
}

/// Scratch for the queue of ears.
#[derive(Clone, Debug, Default)]
pub(super) struct Ears {
    ring: Vec<RimEdge>,
    /// The depth of each ear, and the pieces that started at its corners when it was queued.
    queue: BinaryHeap<Reverse<(u64, [usize; 3])>>,
}

/// Whether three successive corners of a rim that can all see `centre` make a triangle in it.
///
/// A convex corner that leaves the centre in the cavity holds no other point.
#[inline]
fn is_ear([a, b, c]: [Point; 3], centre: Point) -> bool {
    orient(a, b, c) > 0 && orient(a, c, centre) >= 0
}

impl Cdt {
    /// Fills a cavity whose whole rim can see `centre`.
    pub(super) fn fill_star(&mut self, centre: Point) {
        if self.cavity.rim.len() > MAX_PLAIN_RIM {
            self.shrink_hub_rim(centre);
        }
        while self.cavity.rim.len() > 3 {
            let rim = &mut self.cavity.rim;
            let ear = [rim[0], rim[1], rim[2]];
            let corners = ear.map(|edge| self.topology[edge].point());
            rim.pop_front();
            if is_ear(corners, centre) {
                rim[0] = ear[0];
                // The corner before the ear may have become one.
                if let Some(last) = rim.pop_back() {
                    rim.push_front(last);
                }
                self.cut_ear(ear);
            } else {
                rim.push_back(ear[0]);
            }
        }
        self.fill_triangle();
    }

    /// Cuts ears off a rim that surrounds `centre` until a triangle is left.
    fn shrink_hub_rim(&mut self, centre: Point) {
        self.cut_shallowest_ears(self.cavity.rim.len(), None, centre);
        let left = self.ears.ring.iter().filter(|piece| piece.after != usize::MAX);
        self.cavity.rim.extend(left.map(|piece| piece.edge));
    }

    /// As [`Self::fill_chain`], for a chain that can see `centre` on its base.
    pub(super) fn fill_half_star(&mut self, length: usize, centre: Point) -> HalfEdge {
        if length <= MAX_PLAIN_RIM {
            return self.fill_chain(length);
        }
        self.cut_shallowest_ears(length, Some(self.cavity.rim[length - 1].next()), centre)
    }

    /// Takes `length` edges of the rim, which are a ring unless a half-edge from the `end` of their
    /// chain is given. Returns the third side of the last ear.
    fn cut_shallowest_ears(
        &mut self,
        length: usize,
        end: Option<HalfEdge>,
        centre: Point,
    ) -> HalfEdge {
        let count = length + usize::from(end.is_some());
        let edges = self.cavity.rim.drain(..length).chain(end).enumerate();
        let link =
            |(k, edge)| RimEdge { edge, before: (k + count - 1) % count, after: (k + 1) % count };
        self.ears.ring.clear();
        self.ears.ring.extend(edges.map(link));
        self.ears.queue.clear();
        (0..length).for_each(|first| self.queue_ear(first, length, centre));
        let mut cuts = if end.is_some() { length - 1 } else { length - 3 };
        let mut side = HalfEdge::NONE;
        while cuts > 0 {
            let Reverse((_, [a, b, c])) = self.ears.queue.pop().expect("a star has an ear");
            let ring = &mut self.ears.ring;
            if ring[a].after != b || ring[b].after != c {
                continue;
            }
            (ring[a].after, ring[b].after, ring[c].before) = (c, usize::MAX, a);
            let (before, ear) = (ring[a].before, [a, b, c].map(|piece| ring[piece].edge));
            side = self.cut_ear(ear);
            self.queue_ear(before, length, centre);
            self.queue_ear(a, length, centre);
            cuts -= 1;
        }
        side
    }

    /// Queues the ear that starts with piece `first`, if it is one. Piece `base` is in no ear.
    fn queue_ear(&mut self, first: usize, base: usize, centre: Point) {
        let ring = &self.ears.ring;
        let second = ring[first].after;
        let pieces = [first, second, ring[second].after];
        let [a, b, c] = pieces.map(|piece| self.origin(ring[piece].edge));
        if first != base && second != base && is_ear([a, b, c], centre) {
            let depth = incircle(a, b, c, centre).max(0) as f64 / orient(a, b, c) as f64;
            // Floats that are not negative order as their bits do.
            self.ears.queue.push(Reverse((depth.to_bits(), pieces)));
        }
    }
}
