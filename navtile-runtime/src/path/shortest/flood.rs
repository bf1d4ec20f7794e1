//! The cone search with no goal. It runs as Dijkstra's algorithm, and gives the exact distance from
//! the start to each polygon that it reaches.

use navtile_core::Fine;
use navtile_core::geometry::cross;

use super::cone::View;
use super::engine::{ConeSearch, Objective};
use super::tree::SearchTree;
use crate::graph::{FilteredGraph, PolygonIndex};
use crate::path::goals::{Rays, nearest_through, sees};

/// The objective of seeing everything within a cost.
#[derive(Clone, Default)]
struct Recorder {
    limit: f64,
    seen: Vec<(PolygonIndex, f64)>,
}

impl Objective for Recorder {
    fn bound(&self, _: &SearchTree) -> f64 {
        self.limit
    }

    fn visit(search: &mut ConeSearch<Self>, view: View, rays: Option<Rays>) -> bool {
        let near_edges = rays.into_iter().flat_map(|[right, left]| {
            (0..view.polygon().edges.len()).filter_map(move |k| {
                let [to, from] = view.edge(k);
                let right = if cross(right, from) > 0 { from } else { right };
                let left = if cross(left, to) < 0 { to } else { left };
                (cross(from, to) > 0
                    && cross(right, left) > 0
                    && sees(rays, right)
                    && sees(rays, left))
                .then(|| nearest_through([from, to], [right, left]))
            })
        });
        let cost =
            search.tree.root(view.tile.root).cost + near_edges.reduce(f64::min).unwrap_or(0.0);
        search.objective.seen.push((view.polygon().index, cost));
        false
    }
}

#[derive(Clone, Default)]
pub struct VisibilityFlood(ConeSearch<Recorder>);

impl VisibilityFlood {
    pub fn clear(&mut self) {
        self.0.steps = 0;
    }

    pub fn expansions(&self) -> usize {
        self.0.steps
    }

    /// Floods from `start`, which lies in `starts`, as far as `limit` sub-steps. Gives each polygon
    /// that it saw, perhaps many times, with the cost of a path to it. The least for each polygon
    /// is the distance to its nearest point.
    pub fn run(
        &mut self,
        graph: FilteredGraph,
        start: Fine,
        starts: &[PolygonIndex],
        limit: f64,
    ) -> &[(PolygonIndex, f64)] {
        self.0.objective.seen.clear();
        self.0.objective.limit = limit;
        self.0.begin(graph, start, starts, 0.0);
        self.0.advance(graph, usize::MAX);
        &self.0.objective.seen
    }
}
