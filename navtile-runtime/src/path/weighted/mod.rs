//! Cheap paths where areas differ in cost, for which no exact method is practical.
//!
//! 1. `search.rs` runs A* over the openings between polygons, which chooses a corridor. It reads
//!    them from `table.rs`, four at a time, and `nodes.rs` decides which ways are worth going on with.
//! 2. `corridor.rs` pulls the path straight in it with the funnel, moves the points where the cost
//!    changes by Snell's law, and flips the corridor round vertices that hold the path back.
//! 3. `margin.rs` moves the path off the borders of dearer ground.
//!
//! `flood.rs` finds the cost to everything within a limit.

mod buckets;
mod corridor;
mod estimate;
mod flip;
mod flood;
mod funnel;
mod lanes;
mod margin;
mod nodes;
mod refraction;
mod search;
mod table;

pub use corridor::{Bend, Corridor, Gate};
pub use flood::WeightedFlood;
pub use margin::Margins;

use super::SearchEnd;
use super::goals::Problem;
use super::trace::Waypoint;
use crate::graph::{Costs, FilteredGraph};
use search::OpeningSearch;

/// How much work goes into the path through the corridor that the search chose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    Refined,
    /// It turns on every opening, so that each leg lies within one polygon.
    Rough,
}

#[derive(Clone, Default)]
pub struct WeightedSearch {
    search: OpeningSearch,
    corridor: Corridor,
    margins: Margins,
    /// The points of the path that was found, goal first.
    pub waypoints: Vec<Waypoint>,
    /// Its cost in sub-steps.
    pub cost: f64,
    /// Whether dear ground had no part in its shape, so that it may well be a shortest path.
    pub is_plain: bool,
}

impl WeightedSearch {
    pub fn clear(&mut self) {
        self.search.expansions = 0;
    }

    pub fn expansions(&self) -> usize {
        self.search.expansions
    }

    /// The caller's number for the goal that it reached.
    pub fn goal(&self) -> usize {
        self.search.goal.number
    }

    /// `limit` is the most that a path may cost, in sub-steps. The goals must have been prepared.
    pub fn begin(&mut self, graph: FilteredGraph, problem: &Problem, costs: &Costs, limit: f64) {
        self.search.begin(graph, problem, costs, limit);
    }

    /// Expands up to `budget` nodes, and tells how the search ended if it did.
    pub(super) fn resume(
        &mut self,
        graph: FilteredGraph,
        problem: &Problem,
        budget: usize,
    ) -> Option<SearchEnd> {
        self.search.resume(graph, problem, budget)
    }

    /// Moves the end of a finished path to the point of its range that is nearest to the last bend,
    /// if that is cheaper. The search chose the end before the path was pulled straight.
    pub fn aim_end(&mut self, graph: FilteredGraph, problem: &Problem, costs: &Costs) {
        let (goal, cost) = (self.search.goal, self.cost);
        let (true, [_, bend, ..]) = (goal.is_range(), &self.waypoints[..]) else { return };
        let polygon = graph.polygon(self.search.goal_polygon());
        let end = problem.goals.end_on(goal, &polygon, bend.point, |_| true);
        let Some(end) = end.filter(|&end| end != goal.point) else { return };
        self.search.goal.point = end;
        self.finish(graph, costs, Finish::Refined);
        if self.cost > cost {
            self.search.goal = goal;
            self.finish(graph, costs, Finish::Refined);
        }
    }

    /// Makes the path, once the search has arrived. Each walk between two links is made on its own.
    pub fn finish(&mut self, graph: FilteredGraph, costs: &Costs, finish: Finish) {
        let Self { search, corridor, margins, waypoints, .. } = self;
        waypoints.clear();
        self.cost = 0.0;
        self.is_plain = true;
        let mut next = Some(search.arrival);
        while let Some(last) = next {
            let (link, before) = search.read_walk(graph, last, corridor);
            next = before;
            let walk = corridor.finish(graph, margins, costs.least, finish);
            self.cost += walk.cost;
            self.is_plain &= walk.is_plain;
            let first = waypoints.len();
            let bends = corridor.best.iter().rev();
            waypoints.extend(bends.map(|it| Waypoint {
                point: it.point,
                index: it.index,
                link: None,
            }));
            if let Some(attachment) = link {
                let rate = graph.filter.cost(attachment.link.link.area);
                waypoints[first].link = Some(attachment.link.id);
                self.cost += attachment.cost * rate;
                self.is_plain &= rate == costs.least;
            }
        }
    }
}
