//! The cone search with no goal. It runs as Dijkstra's algorithm and records what each root sees,
//! which gives exact distances from the start to polygons and corners.

use navtile_core::geometry::cross;
use navtile_core::{Corner, Fine, TileCoord};

use super::cone::View;
use super::engine::{ConeSearch, Objective, Watched};
use super::queue::Queued;
use super::tree::{Root, SearchTree};
use crate::graph::{FilteredGraph, PolygonIndex, PolygonView, TileGraph};
use crate::path::goals::{Rays, nearest_through, sees};

/// The part of a polygon that one root sees.
#[derive(Clone, Copy)]
struct VisibleInterval {
    step: u32,
    root: u32,
    /// A root has none on its own polygon, all of which it sees.
    rays: Option<Rays>,
}

/// The objective of seeing everything within a cost.
#[derive(Default)]
struct Recorder {
    limit: f64,
    intervals: Vec<VisibleInterval>,
}

impl Objective for Recorder {
    fn estimate_root(&self, _: &TileGraph, _: &Root) -> f64 {
        0.0
    }

    fn estimate_cone(&self, _: Fine, edge: [Fine; 2], rays: Rays) -> f64 {
        nearest_through(edge, rays)
    }

    fn bound(&self, _: &SearchTree) -> f64 {
        self.limit
    }

    fn watched(&self, _: TileCoord) -> Watched {
        Watched::ALL
    }

    fn visit(search: &mut ConeSearch<Self>, view: View, rays: Option<Rays>) -> bool {
        let interval = VisibleInterval { step: view.step, root: view.tile.root, rays };
        search.objective.intervals.push(interval);
        false
    }
}

#[derive(Default)]
pub struct VisibilityFlood(ConeSearch<Recorder>);

impl VisibilityFlood {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn expansions(&self) -> usize {
        self.0.tree.expansions()
    }

    /// Begins a flood from `start`, which lies in `starts`, as far as `limit` sub-steps.
    pub fn begin(
        &mut self,
        graph: FilteredGraph,
        start: Fine,
        starts: &[PolygonIndex],
        limit: f64,
    ) {
        self.0.objective.intervals.clear();
        self.0.objective.limit = limit;
        self.0.reset(&graph, start, true);
        starts.iter().for_each(|&index| self.0.expand_start(graph, index));
    }

    /// Floods until about `steps` have been taken, and gives their number if it has finished.
    pub fn run(&mut self, graph: FilteredGraph, steps: usize) -> Option<usize> {
        self.0.advance(graph, steps).then_some(self.0.tree.steps.len())
    }

    /// As [`Self::run`], but turns no corner, so it covers only what the start itself sees.
    pub fn run_in_sight(&mut self, graph: FilteredGraph, steps: usize) {
        while self.0.tree.steps.len() < steps {
            match self.0.queue.pop(f64::INFINITY) {
                Some(Queued::Cone(cone)) => self.0.expand_cone(graph, cone),
                Some(Queued::Corner(_)) => {}
                None => return,
            }
        }
    }

    /// Visits each polygon that was seen, perhaps many times, with the cost of a path to it. The
    /// least for each polygon is the distance to its nearest point.
    pub fn polygons_seen(&self, graph: &TileGraph, mut each: impl FnMut(PolygonIndex, f64)) {
        for &VisibleInterval { step, root, rays } in &self.0.objective.intervals {
            let (polygon, root) =
                (graph.polygon(self.0.tree.polygon_of(step)), self.0.tree.root(root));
            let near_edges = rays.into_iter().flat_map(|[right, left]| {
                (0..polygon.edges.len()).filter_map(move |k| {
                    let [to, from] =
                        polygon.edge_ends(k).map(|end| polygon.point(end) - root.point);
                    let right = if cross(right, from) > 0 { from } else { right };
                    let left = if cross(left, to) < 0 { to } else { left };
                    (cross(from, to) > 0
                        && cross(right, left) > 0
                        && sees(rays, right)
                        && sees(rays, left))
                    .then(|| nearest_through([from, to], [right, left]))
                })
            });
            each(polygon.index, root.cost + near_edges.reduce(f64::min).unwrap_or(0.0));
        }
    }

    /// Visits each wall corner that was seen, by its polygon and its number in the tile, with the
    /// length of a path to it. The least for each corner is its distance from the start.
    pub fn corners_seen(&self, graph: &TileGraph, mut each: impl FnMut(&PolygonView, u16, f64)) {
        let tree = &self.0.tree;
        let Some(mut polygon) = tree.steps.first().map(|step| graph.polygon(step.index)) else {
            return;
        };
        for &VisibleInterval { step, root, rays } in &self.0.objective.intervals {
            polygon = graph.polygon_near(&polygon, tree.polygon_of(step));
            let root = tree.root(root);
            for edge in polygon.edges {
                let Corner::Wall(corner) = edge.corner() else { continue };
                let to = polygon.point(edge.from) - root.point;
                if sees(rays, to) {
                    each(&polygon, corner, root.cost + to.as_dvec2().length());
                }
            }
        }
    }
}
