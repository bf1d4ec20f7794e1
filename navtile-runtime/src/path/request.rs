//! Takes a path request from its ends to its outcome: snaps the ends, asks the islands, runs the
//! shortest-path search, and falls back on the weighted one if areas differ in cost.

use navtile_core::Fine;

use super::SearchEnd;
use super::goals::Goal;
use super::offset::Offsetter;
use super::result::{Outcome, Path, PathOptions};
use super::savings::{MAX_LOSS, Trip};
use super::shortest::{GoalSearch, VisibilityFlood};
use super::trace::Tracer;
use super::weighted::WeightedSearch;
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::islands::Islands;
use crate::graph::{FilteredGraph, PolygonIndex, PolygonView, SnapFailure, TileGraph};
use crate::snapshot::Snapshot;
use crate::spatial::{End, Flood, Location};

/// How far a request has come.
#[derive(Clone, Copy, Default)]
enum Stage {
    /// It searches for a goal, and has this outcome if there is no path.
    Searching(Outcome<'static>),
    /// No goal can be reached, and it searches for the closest point that can.
    SearchingClosest,
    /// The shortest path is over dear ground, and it searches for a cheaper one.
    Weighted,
    Found,
    Failed(Outcome<'static>),
    #[default]
    Idle,
}

#[derive(Default)]
pub struct Request {
    shortest: GoalSearch,
    weighted: WeightedSearch,
    visibility: VisibilityFlood,
    /// The start, then the goals.
    ends: Vec<End>,
    options: PathOptions,
    stage: Stage,
    path: Path,
    tracer: Tracer,
    offsetter: Offsetter,
    containing: Vec<PolygonIndex>,
    reached: Flood,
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

    pub fn begin(&mut self, mesh: &Snapshot, filter: &Filter) -> Result<(), MeshError> {
        self.weighted.clear();
        self.visibility.clear();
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
            self.begin_shortest(graph);
            Stage::Searching(failure)
        };
        Ok(())
    }

    /// The most that the path may cost, in sub-steps.
    fn limit(&self, graph: &TileGraph) -> f64 {
        graph.settings.length_to_fine(self.options.limit.unwrap_or(f64::INFINITY))
    }

    /// The shortest-path search counts length, so it gets the longest that the limit could pay for.
    fn begin_shortest(&mut self, graph: FilteredGraph) {
        let longest = match graph.filter.least_cost() {
            Some(0.0) => f64::INFINITY,
            least => self.limit(&graph) / least.unwrap_or(1.0),
        };
        self.shortest.begin(graph, longest);
    }

    /// Searches about `budget` more polygons, and tells whether there is an outcome.
    pub fn resume(&mut self, mesh: &Snapshot, filter: &Filter, budget: usize) -> bool {
        let graph = mesh.graph.filtered(filter);
        let end = match self.stage {
            Stage::Searching(_) | Stage::SearchingClosest => self.shortest.resume(graph, budget),
            Stage::Weighted => self.weighted.resume(graph, self.shortest.problem(), budget),
            _ => return true,
        };
        self.stage = match (end, self.stage) {
            (None, _) => return false,
            (Some(SearchEnd::Arrived), Stage::Weighted) => self.take_weighted(graph),
            (Some(SearchEnd::Arrived), _) => self.take_shortest(graph),
            (Some(SearchEnd::OverLimit), _) => Stage::Failed(Outcome::OverLimit),
            (Some(SearchEnd::Exhausted), Stage::Searching(failure)) => {
                self.give_up(mesh, filter, failure)
            }
            (Some(SearchEnd::Exhausted), _) => Stage::Failed(Outcome::Unreachable),
        };
        if let Stage::Found = self.stage {
            self.offsetter.offset(graph, &self.options, &mut self.path);
        }
        matches!(self.stage, Stage::Found | Stage::Failed(_))
    }

    /// Takes the shortest path if it keeps to the cheapest ground, since it is then the cheapest.
    fn take_shortest(&mut self, graph: FilteredGraph) -> Stage {
        let limit = self.limit(&graph);
        let Self { shortest, tracer, path, .. } = self;
        let surcharge = tracer.trace(graph, &shortest.waypoints, path);
        debug_assert!(surcharge.is_some(), "the search found a leg that is blocked");
        let Some(surcharge) = surcharge else { return Stage::Failed(Outcome::Unreachable) };
        let least = graph.filter.least_cost();
        if let Some(least) = least {
            let ground = path.corridor.iter().map(|id| graph.polygon(id.index).area());
            let taken = shortest.waypoints.iter().flat_map(|at| {
                graph.off_mesh.attachments_on(at.index).filter(|it| Some(it.1.link.id) == at.link)
            });
            if ground
                .chain(taken.map(|it| it.1.link.link.area))
                .any(|area| graph.filter.cost(area) > least)
            {
                self.weighted.begin(graph, shortest.problem(), limit);
                return Stage::Weighted;
            }
        }
        path.cost = least.unwrap_or(1.0)
            * (path.length + graph.settings.length_to_world(surcharge)).max(0.0);
        path.goal = shortest.goal;
        path.is_cheapest = true;
        Stage::Found
    }

    fn take_weighted(&mut self, graph: FilteredGraph) -> Stage {
        let limit = self.limit(&graph);
        let Self { weighted, tracer, path, .. } = self;
        let waypoints = &mut self.shortest.waypoints;
        waypoints.clear();
        let (cost, goal) = weighted.refine(graph, |run, link| {
            let first = waypoints.len();
            waypoints.extend(&run.waypoints);
            waypoints.get_mut(first).into_iter().for_each(|end| end.link = link.map(|it| it.id));
        });
        if cost.is_infinite() || tracer.trace(graph, waypoints, path).is_none() {
            return Stage::Failed(Outcome::Unreachable);
        }
        path.cost = graph.settings.length_to_world(cost);
        path.goal = goal;
        path.is_cheapest = false;
        match cost {
            _ if cost <= limit => Stage::Found,
            _ => Stage::Failed(Outcome::OverLimit),
        }
    }

    /// Carries the outcome over from the `old` mesh, on which it was found. Returns false if the
    /// changes since then call for a new search.
    pub fn carry_over(&mut self, old: &TileGraph, graph: FilteredGraph) -> bool {
        if old.revision == graph.revision {
            return true;
        }
        let plan = |position| old.plan(position).expect("the ends have been checked");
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
            Trip { start, goal, shortfall, cost, corners }.saving_since(graph, old.revision)
        });
        let saving = savings.fold(0.0, f64::max);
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
        self.shortest.expansions() + self.weighted.expansions() + self.visibility.expansions()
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
        self.weighted.clear();
        self.visibility.clear();
        let problem = self.shortest.reset();
        if graph.filter.least_cost().is_some() {
            problem.start = start;
            starts.clone_into(&mut problem.starts);
            problem.slack = 0.0;
            problem.goals.clear();
            problem.goals.prepare(&graph);
            self.weighted.begin(graph, problem, limit);
            while self.weighted.resume(graph, problem, usize::MAX).is_none() {}
            self.weighted.entered().for_each(|(index, cost)| each(index, cost));
        } else {
            self.visibility
                .run(graph, start, starts, limit)
                .iter()
                .for_each(|&(index, cost)| each(index, cost));
        }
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
        self.begin_shortest(graph);
        self.path.missed = Some((self.ends[1 + number].position(), failure));
        Stage::SearchingClosest
    }

    /// The reachable point that is closest to any goal, with that goal's number.
    fn closest(&mut self, mesh: &Snapshot, filter: &Filter) -> Option<(usize, Location)> {
        let (graph, islands) = (mesh.graph.filtered(filter), mesh.islands());
        let starts = &self.shortest.problem().starts;
        // Islands know nothing of the filter, nor of which way a link leads.
        let is_by_island = filter.allows_all() && graph.off_mesh.is_empty();
        self.reached.begin(if is_by_island { &[] } else { starts });
        while let Some((_, index)) = self.reached.next_within(0.0) {
            let walks = graph.polygon(index).neighbours().map(|opening| opening.beyond);
            let links =
                graph.off_mesh.attachments_on(index).filter_map(|(_, it)| Some(it.exit(graph)?.0));
            walks
                .chain(links)
                .filter(|&it| graph.allows_index(it))
                .for_each(|it| self.reached.offer(0.0, it));
        }
        let is_reached = |polygon: &PolygonView| match is_by_island {
            true => starts.iter().any(|&it| islands.of(&graph.polygon(it)) == islands.of(polygon)),
            false => self.reached.has_visited(polygon.index),
        };
        let nearest = self.ends[1..].iter().enumerate().filter_map(|(number, goal)| {
            let found = graph.nearest(goal.position(), f64::INFINITY, is_reached).ok()??;
            Some((found.position().distance(goal.position()), number, found))
        });
        nearest.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, number, found)| (number, found))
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
