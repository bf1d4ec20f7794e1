//! The point of one polygon that is closest in plan to another, on the lattice of sub-steps.

use std::hint::select_unpredictable;

use glam::DVec2;
use navtile_core::geometry::{closest_on_segment, cross, cross_near, dot};
use navtile_core::{Fine, Vertex};

use crate::graph::{Containment, PolygonView};

impl PolygonView<'_> {
    /// The mean of its vertices, if that is inside it. A sliver may hold no sub-step there.
    pub fn middle(&self) -> Option<Fine> {
        let sum = self.edges.iter().fold(Fine::default(), |sum, edge| sum + edge.from.into());
        let count = self.edges.len() as i64;
        let middle = self.origin + Fine::new(sum.x / count, sum.z / count);
        (self.containment(middle) == Containment::Inside).then_some(middle)
    }

    /// The closest point of the border to a `point` outside, as its edge, the fraction of the way
    /// along that, and its squared distance in sub-steps.
    #[inline]
    pub fn closest_edge(&self, point: Fine) -> (usize, f64, f64) {
        let point = (point - self.origin).as_dvec2();
        let mut best = (0, 0.0, f64::INFINITY);
        for k in 0..self.edges.len() {
            let ends @ [from, to] = self.edge_ends(k).map(|end| Fine::from(end).as_dvec2());
            if (to - from).perp_dot(point - from) < 0.0 {
                let (along, offset) = closest_on_segment(ends, point);
                let distance = offset.length_squared();
                if distance < best.2 {
                    best = (k, along, distance);
                }
            }
        }
        best
    }

    /// The offset from `point` to the closest point between two vertices, in sub-steps.
    #[inline]
    pub fn offset_to(&self, ends: [Vertex; 2], point: Fine) -> DVec2 {
        let ends = [Fine::from(ends[0]).as_dvec2(), Fine::from(ends[1]).as_dvec2()];
        closest_on_segment(ends, (point - self.origin).as_dvec2()).1
    }

    /// Projects `point` on the line of edge `k`. The edge starts at 0 and ends at 1.
    pub fn project(&self, k: usize, point: Fine) -> f64 {
        let edge = self.edge_vector(k).as_dvec2();
        edge.dot((point - self.point(self.edges[k].from)).as_dvec2()) / edge.length_squared()
    }

    /// The sub-step of the polygon that is closest to `point`.
    pub fn closest(&self, point: Fine) -> Fine {
        if self.containment(point) != Containment::Outside {
            return point;
        }
        let (k, along, _) = self.closest_edge(point);
        self.point_on_edge(k, along)
    }

    /// A sub-step that the polygon holds, next to the point a fraction `along` edge `k`.
    #[inline]
    pub fn point_on_edge(&self, k: usize, along: f64) -> Fine {
        let (from, run) = (self.point(self.edges[k].from), self.edge_vector(k));
        let exact = run.as_dvec2() * along;
        let nearest = Fine::round(exact.x, exact.y);
        let (is_inner, inward) = (cross_near(run, nearest) >= 0, Fine::new(-run.z.signum(), 0));
        let first = nearest + select_unpredictable(is_inner, Fine::default(), inward);
        if self.containment(from + first) != Containment::Outside {
            return from + first;
        }
        self.point_in_corner(k, nearest)
    }

    /// Does the work of [`Self::point_on_edge`] where rounding has crossed another edge. `nearest`
    /// is measured from the start of edge `k`.
    #[cold]
    fn point_in_corner(&self, k: usize, nearest: Fine) -> Fine {
        let (from, run) = (self.point(self.edges[k].from), self.edge_vector(k));
        let inward = [Fine::new(-run.z.signum(), 0), Fine::new(0, run.x.signum())];
        let offsets = [Fine::default(), inward[0], inward[1], inward[0] + inward[1]];
        let candidates = offsets.map(|offset| nearest + offset);
        let mut inner = candidates.into_iter().filter(|&at| cross(run, at) >= 0);
        if let Some(at) = inner.find(|&at| self.containment(from + at) != Containment::Outside) {
            return from + at;
        }
        // It is near the tip of a sliver. Every 256th of an edge ends on a sub-step.
        let parts = (dot(nearest, run) * 512 / dot(run, run) + 1) as i64 / 2;
        let parts = parts.clamp(0, Fine::PER_STEP);
        from + Fine::new(run.x / Fine::PER_STEP * parts, run.z / Fine::PER_STEP * parts)
    }
}
