//! Takes a path request from its ends to its outcome: snaps the ends, asks the islands, and runs the
//! shortest-path search or the weighted one, beside a check that there is any path.

use navtile_core::Fine;

use super::SearchEnd;
use super::connectivity::Connectivity;
use super::goals::{Goal, Problem};
use super::offset::Offsetter;
use super::result::{Outcome, Path, PathOptions};
use super::savings::{MAX_LOSS, Trip};
use super::shortest::{GoalSearch, VisibilityFlood};
use super::trace::{Tracer, Waypoint};
use super::uncovered::Uncovered;
use super::weighted::{Finish, WeightedFlood, WeightedSearch};
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::islands::Islands;
use crate::graph::{Costs, FilteredGraph, PolygonIndex, PolygonView, SnapFailure, TileGraph};
use crate::snapshot::Snapshot;
use crate::spatial::{End, Location};

/// While less than this share of the polygons is dear, the shortest path is tried first.
const RARELY_DEAR: f64 = 0.05;

/// A search takes this many steps between two turns of the check that there is any path.
const STEPS_PER_TURN: usize = 128;

/// A search is long after this many steps, and the check then gets a greater share of the work.
const LONG_SEARCH: usize = 2048;

/// Under a limit the check takes at most this many steps, so that the limit still bounds the work.
const MAX_LIMITED_CHECK: usize = 4096;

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

/// Which search is running.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Method {
    /// The shortest path is the answer if it keeps to the cheapest ground.
    #[default]
    Shortest,
    /// None is needed: the straight line to the goal keeps to the cheapest ground.
    Straight,
    Weighted {
        has_tried_shortest: bool,
    },
    /// The weighted search has found a path that dear ground did not shape. The shortest path
    /// replaces it if that keeps to the cheapest ground.
    Confirming,
}

#[derive(Default)]
pub struct Request {
    shortest: GoalSearch,
    weighted: WeightedSearch,
    visibility: VisibilityFlood,
    weighted_flood: WeightedFlood,
    connectivity: Connectivity,
    /// The start, then the goals.
    ends: Vec<End>,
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
        goals: impl Iterator<Item = End>,
        options: &PathOptions,
    ) -> Result<(), MeshError> {
        options.check()?;
        self.options = *options;
        self.ends.clear();
        self.ends.push(from);
        self.ends.extend(goals);
        Ok(())
    }

    /// Turns located ends into positions, so that they outlive their polygons.
    pub fn forget_locations(&mut self) {
        self.ends.iter_mut().for_each(|end| *end = end.position().into());
    }

    /// Forgets the work of the last request, and looks at the costs for the next.
    fn clear(&mut self, graph: FilteredGraph) {
        self.weighted.clear();
        self.visibility.clear();
        self.connectivity.clear();
        self.weighted_flood.expansions = 0;
        self.costs = graph.costs();
    }

    pub fn begin(&mut self, mesh: &Snapshot, filter: &Filter) -> Result<(), MeshError> {
        self.clear(mesh.graph.filtered(filter));
        self.path.missed = None;
        let Self { shortest, ends, options, containing, .. } = self;
        let (graph, islands, problem) =
            (mesh.graph.filtered(filter), mesh.islands(), shortest.reset());
        problem.goals.clear();
        problem.slack = options.slack;
        let start = ends[0].find(graph, &mut problem.starts)?;
        let island = |&index: &PolygonIndex| islands.of(&graph.polygon(index));
        let (mut snap_failure, mut has_floor, mut is_goal_open) = (start.err(), false, false);
        for (number, goal) in ends[1..].iter().enumerate() {
            match goal.find(graph, containing)? {
                Ok(goal) if start.is_ok() => {
                    let is_joined =
                        |index| problem.starts.iter().any(|it| island(it) == island(index));
                    if containing.iter().any(is_joined) {
                        problem.goals.add(Goal { point: goal.point, number }, containing);
                    }
                    has_floor = true;
                    is_goal_open |= is_open(&graph, &islands, &goal, containing);
                }
                found => snap_failure = snap_failure.max(found.err()),
            }
        }
        let failure = match (start, snap_failure) {
            (_, Some(SnapFailure::Unloaded)) => Outcome::NeedsTiles,
            (Err(_), _) | (_, Some(SnapFailure::NoFloor)) if !has_floor => Outcome::OffMesh,
            (Ok(start), _)
                if is_goal_open && is_open(&graph, &islands, &start, &problem.starts) =>
            {
                Outcome::NeedsTiles
            }
            _ => Outcome::Unreachable,
        };
        drop(islands);
        problem.start = start.map_or(Fine::default(), |start| start.point);
        self.stage = if start.is_err() {
            Stage::Failed(failure)
        } else if problem.goals.all.is_empty() {
            self.give_up(mesh, filter, failure)
        } else {
            self.steps_in_doubt = (!graph.are_islands_exact()).then_some(0);
            self.begin_search(graph);
            Stage::Searching(failure)
        };
        Ok(())
    }

    /// The most that the path may cost, in sub-steps.
    fn limit(&self, graph: &TileGraph) -> f64 {
        graph.settings.length_to_fine(self.options.limit.unwrap_or(f64::INFINITY))
    }

    fn begin_search(&mut self, graph: FilteredGraph) {
        if self.costs.dear_share < RARELY_DEAR {
            self.method = Method::Shortest;
            self.begin_shortest(graph, self.limit(&graph));
            return;
        }
        self.shortest.reset().goals.prepare();
        match self.straight_line(graph) {
            Some(ends) => {
                self.method = Method::Straight;
                self.shortest.waypoints.extend(ends);
            }
            None => self.begin_weighted(graph, false),
        }
    }

    /// The shortest-path search counts length, so it gets the longest that `limit` could pay for.
    fn begin_shortest(&mut self, graph: FilteredGraph, limit: f64) {
        let least = self.costs.least;
        self.shortest.begin(graph, if least == 0.0 { f64::INFINITY } else { limit / least });
    }

    fn begin_weighted(&mut self, graph: FilteredGraph, has_tried_shortest: bool) {
        self.method = Method::Weighted { has_tried_shortest };
        self.weighted.begin(graph, self.shortest.problem(), &self.costs, self.limit(&graph));
    }

    /// The ends of the straight line to the only goal, goal first, if no path can be cheaper.
    fn straight_line(&self, graph: FilteredGraph) -> Option<[Waypoint; 2]> {
        let Problem { start, starts, goals, .. } = self.shortest.problem();
        let ([goal], []) = (&goals.all[..], graph.off_mesh.shortcuts()) else { return None };
        let (line, cheapest) = ([*start, goal.point], graph.filter.without(self.costs.dear));
        let graph = graph.graph.filtered(&cheapest);
        let first = Some(graph.ray_start(starts, line)).filter(|it| graph.allows(it))?;
        let (last, None) = graph.cast(first, line, &mut ()) else { return None };
        goals.on(last.index).next()?;
        let ends = [(goal.point, last.index), (*start, first.index)];
        Some(ends.map(|(point, index)| Waypoint { point, index, link: None }))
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
            self.offsetter.offset(graph, &self.options, &mut self.path);
        }
        matches!(self.stage, Stage::Found | Stage::Failed(_))
    }

    /// Runs the search, by turns with the check that there is any path while that is in doubt.
    fn advance(&mut self, graph: FilteredGraph, mut budget: usize) -> Option<SearchEnd> {
        while let Some(given) = self.steps_in_doubt {
            let turn = budget.min(STEPS_PER_TURN);
            let (end, given) = (self.search(graph, turn), given + turn);
            self.steps_in_doubt = Some(given);
            let most = if self.options.limit.is_some() { MAX_LIMITED_CHECK } else { usize::MAX };
            let due = match end {
                None if given < STEPS_PER_TURN => 0,
                None => most.min(given / 8 + given.saturating_sub(LONG_SEARCH) / 2),
                // Otherwise the outcome would depend on which of the two had been quicker.
                Some(SearchEnd::OverLimit) => most,
                Some(_) => {
                    self.steps_in_doubt = None;
                    return end;
                }
            };
            match self.check_connectivity(graph, due) {
                Some(false) => return Some(SearchEnd::Exhausted),
                Some(true) => self.steps_in_doubt = None,
                None => {}
            }
            budget -= turn;
            if end.is_some() || budget == 0 {
                return end;
            }
        }
        self.search(graph, budget)
    }

    fn search(&mut self, graph: FilteredGraph, budget: usize) -> Option<SearchEnd> {
        match self.method {
            Method::Shortest | Method::Confirming => self.shortest.resume(graph, budget),
            Method::Straight => Some(SearchEnd::Arrived),
            Method::Weighted { .. } => self.weighted.resume(graph, self.shortest.problem(), budget),
        }
    }

    /// Whether there is any path, if `steps` in all are enough to tell.
    fn check_connectivity(&mut self, graph: FilteredGraph, steps: usize) -> Option<bool> {
        let (connectivity, problem) = (&mut self.connectivity, self.shortest.problem());
        if steps == 0 {
            return None;
        }
        if connectivity.steps() == 0 {
            connectivity.begin(graph, problem);
            let Problem { goals, .. } = problem;
            connectivity.ask(graph, goals.all[0].point, goals.polygons.iter().map(|it| it.0));
        }
        connectivity.advance_to(graph, steps)
    }

    /// Takes the shortest path if it keeps to the cheapest ground, since it is then the cheapest.
    fn take_shortest(&mut self, graph: FilteredGraph) -> Stage {
        let Self { shortest, tracer, path, costs, .. } = self;
        let surcharge = tracer.trace(graph, &shortest.waypoints, path);
        debug_assert!(
            surcharge.is_some() || graph.landmarks().is_some_and(|it| it.is_stored()),
            "the search found a leg that is blocked"
        );
        let Some(surcharge) = surcharge else { return Stage::Failed(Outcome::Unreachable) };
        path.cost =
            costs.least * (path.length + graph.settings.length_to_world(surcharge)).max(0.0);
        path.goal = shortest.goal;
        path.is_cheapest = true;
        match self.method {
            Method::Straight => {
                path.goal = shortest.problem().goals.all[0].number;
                self.found_within_limit()
            }
            _ if costs.are_uniform() || self.keeps_to_cheapest(graph) => self.found_within_limit(),
            Method::Confirming => self.take_weighted(graph),
            _ => {
                self.begin_weighted(graph, true);
                self.stage
            }
        }
    }

    /// Whether the shortest path, which has been traced, meets no dear ground or link.
    fn keeps_to_cheapest(&self, graph: FilteredGraph) -> bool {
        let ground = self.path.corridor.iter().map(|id| graph.polygon(id.index).area());
        let taken = self.shortest.waypoints.iter().filter(|at| at.link.is_some()).flat_map(|at| {
            graph.off_mesh.attachments_on(at.index).filter(|it| Some(it.1.link.id) == at.link)
        });
        !ground.chain(taken.map(|it| it.1.link.link.area)).any(|it| self.costs.dear.contains(it))
    }

    fn finish_weighted(&mut self, graph: FilteredGraph, has_tried_shortest: bool) -> Stage {
        self.weighted.finish(graph, &self.costs, Finish::Refined);
        if has_tried_shortest || !self.weighted.is_plain {
            return self.take_weighted(graph);
        }
        self.method = Method::Confirming;
        // The extra sub-step allows for rounding.
        let to_beat = self.weighted.cost + self.costs.least;
        self.begin_shortest(graph, to_beat.min(self.limit(&graph)));
        self.stage
    }

    fn take_weighted(&mut self, graph: FilteredGraph) -> Stage {
        let Self { weighted, tracer, path, costs, .. } = self;
        if tracer.trace(graph, &weighted.waypoints, path).is_none() {
            // A corridor that winds round a point on several storeys can mislead the funnel.
            weighted.finish(graph, costs, Finish::Rough);
            let surcharge = tracer.trace(graph, &weighted.waypoints, path);
            debug_assert!(surcharge.is_some(), "a leg within one polygon is blocked");
            if surcharge.is_none() {
                return Stage::Failed(Outcome::Unreachable);
            }
        }
        path.cost = graph.settings.length_to_world(weighted.cost);
        path.goal = weighted.goal();
        path.is_cheapest = false;
        self.found_within_limit()
    }

    fn found_within_limit(&self) -> Stage {
        match self.options.limit {
            Some(limit) if self.path.cost > limit => Stage::Failed(Outcome::OverLimit),
            _ => Stage::Found,
        }
    }

    /// Carries the outcome over from the `old` mesh, on which it was found. Returns false if the
    /// changes since then call for a new search.
    pub fn carry_over(&mut self, old: &TileGraph, graph: FilteredGraph) -> bool {
        if old.revision == graph.revision {
            return true;
        }
        let plan = |position| old.plan(position).expect("the ends have been checked");
        let mut uncovered = std::mem::take(&mut self.uncovered);
        let path = self.outcome().path();
        let points = path.map_or(&[][..], |path| &path.points);
        let cost = match self.outcome() {
            Outcome::Complete(path) => old.settings.length_to_fine(path.cost),
            Outcome::OverLimit => self.limit(old),
            _ => f64::INFINITY,
        };
        let savings = self.ends[1..].iter().enumerate().map(|(number, goal)| {
            let goal = plan(goal.position());
            let end = path.filter(|it| it.goal == number || it.missed.is_some()).and(points.last());
            let shortfall = end.map_or(old.snap_margin(), |&end| plan(end).distance(goal));
            let start = plan(points.first().copied().unwrap_or(self.ends[0].position()));
            let corners = points.iter().skip(1).map(|&corner| plan(corner));
            Trip { start, goal, shortfall, cost, corners }.saving_since(
                graph,
                old.revision,
                &mut uncovered,
            )
        });
        let saving = savings.fold(0.0, f64::max);
        self.uncovered = uncovered;
        match self.outcome() {
            _ if saving.is_infinite() || saving > MAX_LOSS * cost => false,
            Outcome::Complete(_) | Outcome::Partial(_) => {
                self.path.is_cheapest &= saving == 0.0;
                self.path.is_intact(&graph)
                    || self.tracer.retrace(old, graph, &mut self.path).is_some()
            }
            outcome => outcome != Outcome::OverLimit || saving == 0.0,
        }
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
        let searches = self.shortest.expansions() + self.weighted.expansions();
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

    /// Fails, or searches for the closest reachable point if that was asked for.
    fn give_up(&mut self, mesh: &Snapshot, filter: &Filter, failure: Outcome<'static>) -> Stage {
        let closest = self.options.closest.then(|| self.closest(mesh, filter)).flatten();
        let Some((number, goal)) = closest else { return Stage::Failed(failure) };
        let (graph, goals) = (mesh.graph.filtered(filter), &mut self.shortest.reset().goals);
        let own = graph.polygon(goal.polygon().index);
        graph.containing_polygons(&own, goal.point, &mut self.containing);
        goals.clear();
        goals.add(Goal { point: goal.point, number }, &self.containing);
        self.steps_in_doubt = None;
        self.begin_search(graph);
        self.path.missed = Some((self.ends[1 + number].position(), failure));
        Stage::SearchingClosest
    }

    /// The reachable point that is closest to any goal, with that goal's number.
    ///
    /// It tries the closest point of the start's island. If that cannot be reached, the check has
    /// ruled out all that is shut in with it, and the closest of the rest is tried.
    fn closest(&mut self, mesh: &Snapshot, filter: &Filter) -> Option<(usize, Location)> {
        let (graph, islands) = (mesh.graph.filtered(filter), mesh.islands());
        let (problem, connectivity) = (self.shortest.problem(), &mut self.connectivity);
        let is_by_island = graph.are_islands_exact();
        connectivity.begin(graph, problem);
        let mut widening = 1;
        loop {
            let is_candidate = |polygon: &PolygonView| {
                let island = islands.of(polygon);
                problem.starts.iter().any(|&it| islands.of(&graph.polygon(it)) == island)
                    && (is_by_island
                        || graph.allows(polygon) && connectivity.may_reach(graph, polygon))
            };
            let nearest = self.ends[1..].iter().enumerate().filter_map(|(number, goal)| {
                let found = graph.nearest(goal.position(), f64::INFINITY, is_candidate).ok()??;
                Some((found.position().distance(goal.position()), number, found))
            });
            let (_, number, found) = nearest.min_by(|a, b| a.0.total_cmp(&b.0))?;
            if is_by_island {
                return Some((number, found));
            }
            connectivity.ask(graph, found.point, [found.polygon().index]);
            if connectivity.advance_to(graph, usize::MAX)? {
                return Some((number, found));
            }
            // Doubling bounds the number of tries, however many rooms are shut.
            connectivity.widen_start(graph, widening);
            widening *= 2;
        }
    }
}

/// Whether loading a tile could add to what an end reaches.
fn is_open(
    graph: &TileGraph,
    islands: &Islands,
    end: &Location,
    containing: &[PolygonIndex],
) -> bool {
    let on_border = |value: i64| value % graph.settings.fine_span() == 0;
    // An end on a tile's border may also stand on floor beyond it that no portal leads to.
    containing.iter().any(|&index| islands.is_open(islands.of(&graph.polygon(index))))
        || ((on_border(end.point.x) || on_border(end.point.z)) && graph.is_unloaded_at(end.point))
}
