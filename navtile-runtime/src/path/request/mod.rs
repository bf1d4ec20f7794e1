//! Takes a path request from its ends to its outcome, in stages that can be run in slices.

mod carry_over;
mod closest;
mod doubt;
mod ends;
mod method;
mod open_range;

use glam::DVec3;
use navtile_core::Fine;

use super::SearchEnd;
use super::connectivity::Connectivity;
use super::goals::Problem;
use super::offset::Offsetter;
use super::result::{Outcome, Path, PathOptions};
use super::shortest::{GoalSearch, TableSearch, VisibilityFlood};
use super::trace::Tracer;
use super::uncovered::Uncovered;
use super::weighted::{WeightedFlood, WeightedSearch};
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::{Costs, FilteredGraph, PolygonIndex, TileGraph};
use crate::snapshot::Snapshot;
use crate::spatial::{End, Goal, RangeFloor};
pub use ends::{failure, is_open};
use method::Method;

/// How far a request has come.
#[derive(Clone, Copy, Default)]
enum Stage {
    /// It searches for a goal, and has this outcome if there is no path.
    Searching(Outcome<'static>),
    /// No goal can be reached, and it searches for the closest point that can.
    SearchingClosest,
    Found,
    Failed(Outcome<'static>),
    #[default]
    Idle,
}

#[derive(Clone, Default)]
pub struct Request {
    shortest: GoalSearch,
    table: TableSearch,
    weighted: WeightedSearch,
    visibility: VisibilityFlood,
    weighted_flood: WeightedFlood,
    connectivity: Connectivity,
    start: Option<End>,
    goals: Vec<Goal>,
    /// The floor of the latest goal that is a range.
    range_floor: RangeFloor,
    /// By how many sub-steps the path is to stop short of the search's goal, at most. It is zero
    /// unless that is the centre of an [open range](open_range).
    shortfall: f64,
    /// Whether the path that was cut short so ends on the border of a polygon.
    is_end_on_border: bool,
    /// Where the start and the latest goal of the search have snapped to.
    snapped: [DVec3; 2],
    options: PathOptions,
    costs: Costs,
    stage: Stage,
    method: Method,
    /// How many steps the searches have been given, for as long as there may be no path at all.
    steps_in_doubt: Option<usize>,
    path: Path,
    tracer: Tracer,
    uncovered: Uncovered,
    offsetter: Offsetter,
    containing: Vec<PolygonIndex>,
}

impl Request {
    /// Takes the ends and the options of the next search.
    pub fn ask(
        &mut self,
        from: End,
        goals: impl Iterator<Item = Goal>,
        options: &PathOptions,
    ) -> Result<(), MeshError> {
        options.check()?;
        self.options = *options;
        self.start = Some(from);
        self.goals.clear();
        self.goals.extend(goals);
        Ok(())
    }

    /// Turns located ends into positions, so that they outlive their polygons.
    pub fn forget_locations(&mut self) {
        self.start = Some(self.start().position().into());
        for goal in &mut self.goals {
            if let Goal::At(end) = goal {
                *end = end.position().into();
            }
        }
    }

    fn start(&self) -> End {
        self.start.expect("a request is asked before it begins")
    }

    /// Where each goal was given, or the middle of its range.
    fn goal_positions<'a>(
        goals: &'a [Goal],
        problem: &'a Problem,
        graph: &'a TileGraph,
        start: End,
    ) -> impl Iterator<Item = DVec3> + Clone {
        goals.iter().enumerate().filter_map(move |(number, goal)| match goal {
            Goal::At(end) => Some(end.position()),
            _ => Some(
                problem.goals.range(number)?.position_or_at(&graph.settings, start.position().y),
            ),
        })
    }

    /// Forgets the work of the last request, and looks at the costs for the next.
    fn clear(&mut self, graph: FilteredGraph) {
        self.table.steps = 0;
        self.weighted.clear();
        self.visibility.clear();
        self.connectivity.clear();
        self.weighted_flood.expansions = 0;
        self.costs = graph.costs();
    }

    /// The most that the path may cost, in sub-steps.
    fn limit(&self, graph: &TileGraph) -> f64 {
        graph.settings.length_to_fine(self.options.limit.unwrap_or(f64::INFINITY))
    }

    /// Searches about `budget` more polygons, and tells whether there is an outcome.
    pub fn resume(&mut self, mesh: &Snapshot, filter: &Filter, budget: usize) -> bool {
        let graph = mesh.graph.filtered(filter);
        let failure = match self.stage {
            Stage::Searching(failure) => Some(failure),
            Stage::SearchingClosest => None,
            _ => return true,
        };
        let Some(end) = self.advance(graph, budget) else { return false };
        self.stage = match (end, self.method) {
            (SearchEnd::Arrived, Method::Weighted { has_tried_shortest }) => {
                self.finish_weighted(graph, has_tried_shortest)
            }
            (SearchEnd::Arrived, _) => self.take_shortest(graph),
            (_, Method::Confirming) => self.take_weighted(graph),
            (SearchEnd::OverLimit, _) => Stage::Failed(Outcome::OverLimit),
            (SearchEnd::Exhausted, _) => match failure {
                Some(failure) => self.give_up(mesh, filter, failure),
                None => Stage::Failed(Outcome::Unreachable),
            },
        };
        if let Stage::Found = self.stage {
            self.path.range = self.shortest.problem().goals.range(self.path.goal).map(|it| it.goal);
            self.offsetter.offset(graph, &self.options, &mut self.path);
        }
        matches!(self.stage, Stage::Found | Stage::Failed(_))
    }

    pub fn outcome(&self) -> Outcome<'_> {
        match self.stage {
            Stage::Found if self.path.missed.is_none() => Outcome::Complete(&self.path),
            Stage::Found => Outcome::Partial(&self.path),
            Stage::Failed(outcome) => outcome,
            _ => Outcome::Unreachable,
        }
    }

    pub fn expansions(&self) -> usize {
        let searches = self.table.steps + self.shortest.expansions() + self.weighted.expansions();
        let floods = self.visibility.expansions() + self.weighted_flood.expansions;
        searches + floods + self.connectivity.steps()
    }

    /// Visits the polygons within `limit` of a point and some beyond, perhaps many times each, with
    /// the cost of a path to them. Both are in sub-steps.
    pub fn flood(
        &mut self,
        graph: FilteredGraph,
        start: Fine,
        starts: &[PolygonIndex],
        limit: f64,
        mut each: impl FnMut(PolygonIndex, f64),
    ) {
        self.clear(graph);
        self.shortest.reset();
        let rate = self.costs.least;
        if !self.costs.are_uniform() {
            return self.weighted_flood.run(graph, start, starts, limit, each);
        }
        let longest = if rate == 0.0 { f64::INFINITY } else { limit / rate };
        let seen = self.visibility.run(graph, start, starts, longest);
        seen.iter().for_each(|&(index, length)| each(index, rate * length));
    }
}
