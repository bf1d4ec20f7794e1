//! Straightens a sampled way, and moves the places where its cost changes.

use navtile_core::Fine;

use super::{Gate, Via, WeightedSearch};
use crate::filter::Filter;
use crate::graph::{FilteredGraph, PolygonIndex, RegisteredLink};
use crate::path::goals::Goal;
use crate::path::shortest::GoalSearch;

/// A sweep that gains less than this share of the cost is the last.
const WORTHWHILE: f64 = 1e-4;
const MAX_SWEEPS: usize = 12;

/// How a run leads to the next.
#[derive(Clone, Copy)]
enum Onward {
    Gate(Gate),
    /// By this one of the attachments in its last tile.
    Link(usize),
    Goal,
}

/// A part of the way over ground of one cost.
#[derive(Clone)]
struct Run {
    ends: [(Fine, PolygonIndex); 2],
    rate: f64,
    filter: Filter,
    onward: Onward,
    /// In sub-steps.
    length: f64,
    /// The point after its start, and the one before its end.
    inner: [Fine; 2],
}

#[derive(Default)]
pub struct Refiner {
    runs: Vec<Run>,
    search: GoalSearch,
}

impl Run {
    fn cost(&self) -> f64 {
        self.rate * self.length
    }

    /// Finds its shortest course. There is one, since the sampled way stays on its ground.
    fn straighten(&mut self, graph: FilteredGraph, search: &mut GoalSearch) {
        let [(start, first), (goal, last)] = self.ends;
        let graph = graph.graph.filtered(&self.filter);
        let problem = search.reset();
        problem.goals.clear();
        problem.goals.add(Goal { point: goal, number: 0 }, &[last]);
        problem.start = start;
        graph.fan(&graph.polygon(first), start, &mut problem.starts);
        search.begin(graph, f64::INFINITY);
        while search.resume(graph, usize::MAX).is_none() {}
        self.length = if search.waypoints.is_empty() { f64::INFINITY } else { search.cost };
        let points = || search.waypoints.iter().map(|stop| stop.point);
        let after_start = points().filter(|&point| point != start).last();
        self.inner =
            [after_start.unwrap_or(goal), points().find(|&point| point != goal).unwrap_or(start)];
    }
}

impl WeightedSearch {
    /// Refines the way that was found, and gives its runs from the last to the first: each as a
    /// finished search, with the off-mesh link that leads on from it. Returns its cost and its goal.
    pub fn refine(
        &mut self,
        graph: FilteredGraph,
        mut each: impl FnMut(&GoalSearch, Option<&RegisteredLink>),
    ) -> (f64, usize) {
        let goal = self.cut_into_runs(graph);
        let Refiner { runs, search } = &mut self.refiner;
        runs.iter_mut().for_each(|run| run.straighten(graph, search));
        for _ in 0..MAX_SWEEPS {
            let before: f64 = runs.iter().map(Run::cost).sum();
            let gain: f64 =
                (1..runs.len()).map(|i| shift_gate(graph, search, &mut runs[i - 1..=i])).sum();
            if gain <= WORTHWHILE * before {
                break;
            }
        }
        let mut cost = 0.0;
        for run in runs.iter_mut().rev() {
            run.straighten(graph, search);
            let attachment = match run.onward {
                Onward::Link(number) => {
                    Some(&graph.off_mesh.attachments(run.ends[1].1.coord)[number])
                }
                _ => None,
            };
            let link_cost = attachment
                .and_then(|it| Some(it.exit(graph)?.2 * graph.filter.cost(it.link.link.area)));
            cost += run.cost() + link_cost.unwrap_or(0.0);
            each(search, attachment.map(|attachment| &*attachment.link));
        }
        (cost, goal)
    }

    /// Returns the goal's number.
    fn cut_into_runs(&mut self, graph: FilteredGraph) -> usize {
        let (runs, mut goal) = (&mut self.refiner.runs, 0);
        runs.clear();
        let mut index = self.arrival.unwrap_or(super::NONE);
        while let Some(sample) = self.samples.get(index as usize)
            && let Some(before) = self.samples.get(sample.parent as usize)
        {
            index = sample.parent;
            let (start, rate) = (
                (before.point, before.index),
                graph.filter.cost(graph.polygon(before.index).area()),
            );
            let (end, onward) = match (sample.via, runs.last_mut()) {
                (Via::Gate(_), Some(run)) if run.rate == rate => {
                    run.ends[0] = start;
                    continue;
                }
                (Via::Gate(gate), _) => (sample.point, Onward::Gate(gate)),
                (Via::Link(number), _) => (
                    graph.off_mesh.attachments(before.index.coord)[number].point,
                    Onward::Link(number),
                ),
                (Via::Goal(number), _) => {
                    goal = number;
                    (sample.point, Onward::Goal)
                }
                (Via::Start, _) => break,
            };
            let (ends, filter) = ([start, (end, before.index)], graph.filter.only_at(rate));
            runs.push(Run { ends, rate, filter, onward, length: 0.0, inner: [end; 2] });
        }
        runs.reverse();
        goal
    }
}

/// Moves the point between two runs along its gate, towards where the way refracts as light would.
/// Returns what that saves.
fn shift_gate(graph: FilteredGraph, search: &mut GoalSearch, pair: &mut [Run]) -> f64 {
    let [first, second] = pair else { return 0.0 };
    let Onward::Gate(gate) = first.onward else { return 0.0 };
    let (from, to, present) = (first.inner[1], second.inner[0], first.ends[1].0);
    let cost = |notch: &i64| {
        first.rate * from.distance(gate.at(*notch)) + second.rate * to.distance(gate.at(*notch))
    };
    let Some(mut best) = Gate::NOTCHES.min_by(|a, b| cost(a).total_cmp(&cost(b))) else {
        return 0.0;
    };
    let now = Gate::NOTCHES.into_iter().find(|&notch| gate.at(notch) == present).unwrap_or(best);
    // The move may bring a new corner into the way, so a shorter one is tried after it.
    while best != now {
        let mut moved = [first.clone(), second.clone()];
        (moved[0].ends[1].0, moved[1].ends[0].0) = (gate.at(best), gate.at(best));
        moved.iter_mut().for_each(|run| run.straighten(graph, search));
        let gain = first.cost() + second.cost() - moved[0].cost() - moved[1].cost();
        if gain > 0.0 {
            [*first, *second] = moved;
            return gain;
        }
        best = now + (best - now) / 4;
    }
    0.0
}
