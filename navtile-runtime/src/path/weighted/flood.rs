//! The cost of travel to everything within a limit, where areas differ in cost.
//!
//! It has no goal to place a node by, so it runs Dijkstra's algorithm over a few fixed points of
//! each opening. Every cost that it gives is that of a real path.

use glam::DVec2;
use navtile_core::{Fine, Vertex};
use rustc_hash::FxHashMap;

use crate::graph::{FilteredGraph, PolygonIndex};
use crate::open_list::OpenList;

/// The points of an opening, as shares of the way along it.
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

#[derive(Clone, Copy)]
struct Sample {
    /// In sub-steps from the start.
    point: DVec2,
    /// The polygon that the way goes on across.
    index: PolygonIndex,
    cost: f64,
    /// The polygon that the way has walked in from.
    behind: Option<PolygonIndex>,
}

/// A way out of a polygon.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    Opening([Vertex; 2], PolygonIndex),
    /// This one of its tile's attachments.
    Link(usize),
}

#[derive(Clone, Default)]
pub struct WeightedFlood {
    samples: Vec<Sample>,
    /// The first sample of each way out of each polygon.
    groups: FxHashMap<(PolygonIndex, Way), usize>,
    open: OpenList<usize>,
    pub expansions: usize,
}

impl WeightedFlood {
    /// Floods from `start`, which lies in `starts`, as far as `limit` sub-steps. Visits each polygon
    /// that it enters, perhaps many times, with the cost of a path to it.
    pub fn run(
        &mut self,
        graph: FilteredGraph,
        start: Fine,
        starts: &[PolygonIndex],
        limit: f64,
        mut each: impl FnMut(PolygonIndex, f64),
    ) {
        self.samples.clear();
        self.groups.clear();
        self.open.clear();
        for &index in starts {
            self.open.push(0.0, self.samples.len());
            self.samples.push(Sample { point: DVec2::ZERO, index, cost: 0.0, behind: None });
        }
        while let Some((cost, number)) = self.open.pop().filter(|&(cost, _)| cost <= limit) {
            let sample = self.samples[number];
            if cost == sample.cost {
                each(sample.index, cost);
                self.expand(graph, start, sample);
            }
        }
    }

    fn expand(&mut self, graph: FilteredGraph, start: Fine, from: Sample) {
        self.expansions += 1;
        let polygon = graph.polygon(from.index);
        let rate = graph.filter.cost(polygon.area());
        let cost_at = |point: DVec2| from.cost + rate * point.distance(from.point);
        for opening in polygon.neighbours() {
            let beyond = graph.polygon_near(&polygon, opening.beyond);
            // Going back pays only after running along the cheaper side of a border.
            let is_futile =
                from.behind == Some(beyond.index) && graph.filter.cost(beyond.area()) <= rate;
            if is_futile || !graph.allows(&beyond) {
                continue;
            }
            let [right, left] = opening.ends.map(|end| (polygon.point(end) - start).as_dvec2());
            let way = (from.index, Way::Opening(opening.ends, beyond.index));
            let points = SHARES.map(|share| right.lerp(left, share));
            let first = self.group(way, &points, beyond.index, Some(from.index));
            (first..).zip(points).for_each(|(number, point)| self.relax(number, cost_at(point)));
        }
        for (position, attachment) in graph.off_mesh.attachments_on(from.index) {
            let Some((beyond, landing, cost)) = attachment.exit(graph) else { continue };
            let [takeoff, landing] = [attachment.point, landing].map(|at| (at - start).as_dvec2());
            let number = self.group((from.index, Way::Link(position)), &[landing], beyond, None);
            self.relax(
                number,
                cost_at(takeoff) + cost * graph.filter.cost(attachment.link.link.area),
            );
        }
    }

    /// The first of the samples of one way, which are added if they are new.
    fn group(
        &mut self,
        way: (PolygonIndex, Way),
        points: &[DVec2],
        index: PolygonIndex,
        behind: Option<PolygonIndex>,
    ) -> usize {
        *self.groups.entry(way).or_insert_with(|| {
            let sample = |&point| Sample { point, index, cost: f64::INFINITY, behind };
            self.samples.extend(points.iter().map(sample));
            self.samples.len() - points.len()
        })
    }

    fn relax(&mut self, number: usize, cost: f64) {
        if cost < self.samples[number].cost {
            self.samples[number].cost = cost;
            self.open.push(cost, number);
        }
    }
}
