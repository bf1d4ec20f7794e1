//! Cheap paths where areas differ in cost, for which no exact method is practical.
//!
//! A* over points sampled along the polygons' edges chooses where to pass from one cost to another.
//! The cone search then straightens each run between those places, and they are moved in turn.

mod refine;

use navtile_core::{Fine, Vertex};
use rustc_hash::FxHashMap;

use super::goals::{Goal, Problem};
use super::{NONE, SearchEnd};
use crate::graph::{FilteredGraph, Opening, PolygonIndex, PolygonView};
use crate::open_list::OpenList;
use refine::Refiner;

/// A sampled way is at most about this much dearer than the same way straightened.
const SAMPLING_ERROR: f64 = 1.25;

/// An opening between two polygons, in one direction.
#[derive(Clone, Copy)]
struct Gate {
    start: Fine,
    /// A 256th of the way to its end, which is a whole number of sub-steps.
    part: Fine,
}

impl Gate {
    /// Ways cross strictly inside a gate, so that they never slip through a pinch.
    const NOTCHES: std::ops::RangeInclusive<i64> = 1..=255;

    fn at(self, notch: i64) -> Fine {
        self.start + Fine::new(self.part.x * notch, self.part.z * notch)
    }
}

/// How a way comes to a sample.
#[derive(Clone, Copy)]
enum Via {
    Start,
    Gate(Gate),
    /// By this one of the attachments in the tile before.
    Link(usize),
    /// It ends there, at the goal with this number.
    Goal(usize),
}

#[derive(Clone, Copy)]
struct Sample {
    point: Fine,
    /// The polygon that the way goes on across.
    index: PolygonIndex,
    via: Via,
    cost: f64,
    parent: u32,
    is_expanded: bool,
}

/// Names the samples that one polygon leads to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Gate([Vertex; 2], PolygonIndex),
    Link(usize),
    Goal(usize),
}

#[derive(Default)]
pub struct WeightedSearch {
    samples: Vec<Sample>,
    /// The first sample of each group.
    groups: FxHashMap<(PolygonIndex, Key), u32>,
    open: OpenList<u32>,
    /// What a sub-step that is left is taken to cost.
    rate: f64,
    limit: f64,
    arrival: Option<u32>,
    expansions: usize,
    refiner: Refiner,
}

impl WeightedSearch {
    pub fn clear(&mut self) {
        self.samples.clear();
        self.groups.clear();
        self.open.clear();
        (self.arrival, self.expansions) = (None, 0);
    }

    pub fn expansions(&self) -> usize {
        self.expansions
    }

    /// `limit` is the most that a way may cost, in sub-steps.
    pub fn begin(&mut self, graph: FilteredGraph, problem: &Problem, limit: f64) {
        self.clear();
        self.rate = graph.filter.least_cost().unwrap_or(1.0) * (1.0 + problem.slack);
        self.limit = limit * SAMPLING_ERROR * (1.0 + problem.slack);
        for &start in &problem.starts {
            let index = self.add(problem.start, start, Via::Start);
            self.relax(problem, index, NONE, 0.0);
        }
    }

    /// Expands up to `budget` samples, and tells how the search ended if it did.
    pub(super) fn resume(
        &mut self,
        graph: FilteredGraph,
        problem: &Problem,
        budget: usize,
    ) -> Option<SearchEnd> {
        for _ in 0..budget.max(1) {
            let Some((estimate, index)) = self.open.pop() else {
                return Some(SearchEnd::Exhausted);
            };
            let sample = &mut self.samples[index as usize];
            if estimate > self.limit {
                return Some(SearchEnd::OverLimit);
            }
            if let Via::Goal(_) = sample.via {
                self.arrival = Some(index);
                return Some(SearchEnd::Arrived);
            }
            if !std::mem::replace(&mut sample.is_expanded, true) {
                self.expand(graph, problem, index);
            }
        }
        None
    }

    /// Each polygon that a way has entered, with the way's cost, perhaps many times.
    pub fn entered(&self) -> impl Iterator<Item = (PolygonIndex, f64)> {
        self.samples
            .iter()
            .filter(|sample| sample.is_expanded)
            .map(|sample| (sample.index, sample.cost))
    }

    fn expand(&mut self, graph: FilteredGraph, problem: &Problem, index: u32) {
        self.expansions += 1;
        let Sample { point, index: here, cost, parent, via, .. } = self.samples[index as usize];
        let (polygon, filter) = (graph.polygon(here), graph.filter);
        let rate = filter.cost(polygon.area());
        let cost_at = |to: Fine| cost + rate * point.distance(to);
        let behind = matches!(via, Via::Gate(_)).then(|| self.samples[parent as usize].index);
        for opening in polygon.neighbours() {
            let beyond = graph.polygon_near(&polygon, opening.beyond);
            let area = beyond.area();
            // Going back pays only after running along the cheaper side of a border.
            if graph.allows(&beyond) && (behind != Some(opening.beyond) || filter.cost(area) > rate)
            {
                for next in self.gate(&polygon, opening, filter.cost(area) != rate) {
                    self.relax(problem, next, index, cost_at(self.samples[next as usize].point));
                }
            }
        }
        for Goal { point: goal, number } in problem.goals.on(here) {
            let next = self.lone((here, Key::Goal(number)), goal, here, Via::Goal(number));
            self.relax(problem, next, index, cost_at(goal));
        }
        for (number, attachment) in graph.off_mesh.attachments_on(here) {
            let Some((beyond, landing, link_cost)) = attachment.exit(graph) else { continue };
            let next = self.lone((here, Key::Link(number)), landing, beyond, Via::Link(number));
            self.relax(
                problem,
                next,
                index,
                cost_at(attachment.point) + link_cost * filter.cost(attachment.link.link.area),
            );
        }
    }

    /// The samples of an opening: more on a long one, and twice as many where the cost changes.
    fn gate(
        &mut self,
        polygon: &PolygonView,
        opening: Opening,
        is_border: bool,
    ) -> std::ops::Range<u32> {
        let [start, end] = opening.ends.map(|end| polygon.point(end));
        let part =
            Fine::new((end.x - start.x) / Fine::PER_STEP, (end.z - start.z) / Fine::PER_STEP);
        let eighths =
            8 * part.x.abs().max(part.z.abs()) / i64::from(polygon.tile().settings().span());
        let gaps = eighths.clamp(4, 8) << u32::from(is_border);
        let fresh = self.samples.len() as u32;
        let first = *self
            .groups
            .entry((polygon.index, Key::Gate(opening.ends, opening.beyond)))
            .or_insert(fresh);
        if first == fresh {
            let gate = Gate { start, part };
            for notch in (0..=gaps).map(|i| 1 + 254 * i / gaps) {
                self.add(gate.at(notch), opening.beyond, Via::Gate(gate));
            }
        }
        first..first + gaps as u32 + 1
    }

    fn lone(
        &mut self,
        key: (PolygonIndex, Key),
        point: Fine,
        index: PolygonIndex,
        via: Via,
    ) -> u32 {
        let fresh = self.samples.len() as u32;
        let known = *self.groups.entry(key).or_insert(fresh);
        if known == fresh { self.add(point, index, via) } else { known }
    }

    fn add(&mut self, point: Fine, index: PolygonIndex, via: Via) -> u32 {
        self.samples.push(Sample {
            point,
            index,
            via,
            cost: f64::INFINITY,
            parent: NONE,
            is_expanded: false,
        });
        self.samples.len() as u32 - 1
    }

    #[inline]
    fn relax(&mut self, problem: &Problem, index: u32, parent: u32, cost: f64) {
        let sample = &mut self.samples[index as usize];
        if cost < sample.cost && !sample.is_expanded {
            (sample.cost, sample.parent) = (cost, parent);
            let estimate = cost + self.rate * problem.goals.estimate_from(sample.point);
            self.open.push(estimate, index);
        }
    }
}
