//! The one flood over polygons. It visits each polygon once, nearest first.

use navtile_core::{Fine, Vertex};
use rustc_hash::FxHashSet;

use crate::graph::{FilteredGraph, PolygonIndex, PolygonView};
use crate::open_list::OpenList;

/// The memory of a flood. The caller takes polygons with [`Self::next_within`], and offers those of
/// their neighbours that it wants, so it decides what distance means.
#[derive(Default)]
pub struct Flood {
    open: OpenList<PolygonIndex>,
    visited: FxHashSet<PolygonIndex>,
    /// The distance of the polygon that was visited last.
    reached: f64,
}

impl Flood {
    pub fn begin(&mut self, starts: &[PolygonIndex]) {
        self.open.clear();
        self.visited.clear();
        self.reached = 0.0;
        starts.iter().for_each(|&index| self.open.push(0.0, index));
    }

    /// Queues a polygon. It counts as no nearer than the one that it is reached from.
    pub fn offer(&mut self, distance: f64, index: PolygonIndex) {
        if !self.has_visited(index) {
            self.open.push(distance.max(self.reached), index);
        }
    }

    /// Visits the nearest polygon that is left, unless it is beyond `limit`.
    pub fn next_within(&mut self, limit: f64) -> Option<(f64, PolygonIndex)> {
        loop {
            let (distance, index) = self.open.pop().filter(|next| next.0 <= limit)?;
            if self.visited.insert(index) {
                self.reached = distance;
                return Some((distance, index));
            }
        }
    }

    pub fn has_visited(&self, index: PolygonIndex) -> bool {
        self.visited.contains(&index)
    }

    /// Visits the polygons that a circle reaches without leaving the floor, from those that the
    /// flood began with. `visit` may shrink the radius, which is in sub-steps.
    pub fn fill_circle<'a>(
        &mut self,
        graph: FilteredGraph<'a>,
        centre: Fine,
        mut radius: f64,
        mut visit: impl FnMut(&PolygonView<'a>, &mut f64),
    ) {
        while let Some((_, index)) = self.next_within(radius) {
            let polygon = graph.polygon(index);
            visit(&polygon, &mut radius);
            for opening in polygon.neighbours() {
                let distance = polygon.offset_to(opening.ends, centre).length();
                if distance <= radius && graph.allows_index(opening.beyond) {
                    self.offer(distance, opening.beyond);
                }
            }
        }
    }
}

impl FilteredGraph<'_> {
    /// Visits the stretches of a polygon's edges that lead to no allowed polygon.
    pub fn walls_of(self, polygon: &PolygonView, mut each: impl FnMut([Vertex; 2])) {
        for k in 0..polygon.edges.len() {
            // The openings are sorted from the edge's lesser end, whichever way the edge runs.
            let [from, to] = polygon.edge_ends(k);
            let mut wall = |low, high| each(if from < to { [low, high] } else { [high, low] });
            let mut reached = from.min(to);
            for opening in polygon.openings(k).filter(|it| self.allows_index(it.beyond)) {
                let [a, b] = opening.ends;
                if reached < a.min(b) {
                    wall(reached, a.min(b));
                }
                reached = reached.max(a.max(b));
            }
            if reached < from.max(to) {
                wall(reached, from.max(to));
            }
        }
    }
}
