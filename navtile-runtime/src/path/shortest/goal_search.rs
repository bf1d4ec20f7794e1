//! The cone search from a start to the nearest of some goals.
//!
//! It first tries the straight line, and then a few cones. A search that turns out to be long goes
//! to the corner graph if that can settle it, and otherwise to cones that the landmarks guide.
//! `pacing.rs` says when.

use std::hint::select_unpredictable;

use navtile_core::{Fine, TileCoord};

use super::cone::View;
use super::corners::{CornerSearch, Progress};
use super::engine::{ConeSearch, Objective, Watched};
use super::estimate::Estimator;
use super::guide::Guide;
use super::pacing;
use super::tree::{ROUNDING, Root, RootKind, SearchTree};
use crate::graph::{FilteredGraph, PolygonIndex, PolygonView, TileGraph};
use crate::path::SearchEnd;
use crate::path::goals::{Problem, Rays, sees};
use crate::path::trace::Waypoint;

/// A goal this many tiles away is far.
const FAR_TILES: i64 = 4;

/// The guide's estimates are close, so they rise by only about this many sub-steps.
const GUIDED_SPREAD: f64 = 64.0 * Fine::PER_STEP as f64;

/// The objective of reaching a goal.
#[derive(Clone, Default)]
struct ToGoals {
    problem: Problem,
    /// The most that a path may cost, in sub-steps.
    limit: f64,
    /// The tiles that hold a goal, or hold the start in a dead end, sorted.
    watched: Vec<(TileCoord, Watched)>,
    estimator: Estimator,
    guide: Guide,
    /// Whether the guide gives the estimates. Only paths within its bound are then found.
    is_guided: bool,
    /// The root at the end of the best path so far.
    arrival: Option<u32>,
}

impl ToGoals {
    fn prepare(&mut self, graph: &TileGraph) {
        let Self { problem, watched, .. } = self;
        watched.clear();
        let is_dead_end = |index| graph.polygon(index).stored.pocket;
        for goals in problem.goals.polygons.chunk_by(|a, b| a.0.coord == b.0.coord) {
            let (first, last) = (goals[0].0, goals[goals.len() - 1].0);
            let count = last.number - first.number + 1;
            let enters_dead_ends = goals.iter().any(|&(index, _)| is_dead_end(index));
            watched.push((first.coord, Watched { first: first.number, count, enters_dead_ends }));
        }
        for start in problem.starts.iter().filter(|&&start| is_dead_end(start)) {
            let position = watched.partition_point(|&(coord, _)| coord < start.coord);
            if watched.get(position).is_none_or(|&(coord, _)| coord != start.coord) {
                watched.insert(position, (start.coord, Watched::default()));
            }
            watched[position].1.enters_dead_ends = true;
        }
    }
}

impl Objective for ToGoals {
    #[inline]
    fn estimate_root(
        &self,
        tree: &SearchTree,
        graph: &TileGraph,
        polygon: &PolygonView,
        fan: Option<u16>,
        root: &Root,
    ) -> f64 {
        if self.is_guided {
            return self.guide.of_root(tree, root);
        }
        self.estimator.targets[0].of_root(graph, &self.estimator.hops, polygon, fan, root)
    }

    #[inline]
    fn estimate_cone(&self, view: View, k: usize, root: &Root, rays: Rays) -> f64 {
        if self.is_guided {
            return self.guide.of_cone(view.tile.root, root, view.edge(k), rays);
        }
        self.estimator.targets[0].of_cone(Some(&self.estimator.hops), view, k, root, rays)
    }

    fn spread(&self, least: f64) -> f64 {
        if self.is_guided { GUIDED_SPREAD } else { pacing::spread(least) }
    }

    #[inline]
    fn enter_root(&mut self, tree: &SearchTree, root: u32) {
        if self.is_guided {
            self.guide.enter(tree, root);
        }
    }

    #[inline]
    fn bound(&self, tree: &SearchTree) -> f64 {
        let limit = if self.is_guided { self.guide.bound } else { self.limit };
        self.arrival.map_or(limit, |root| tree.root(root).cost.min(limit))
            * (1.0 + 100.0 * ROUNDING)
    }

    /// This runs for every tile that a cone enters, so the usual one or two tiles take no branch.
    #[inline]
    fn watched(&self, coord: TileCoord) -> Watched {
        let (nearest, watched) = match self.watched[..] {
            [] => return Watched::default(),
            [only] => only,
            [a, b] => select_unpredictable(a.0 == coord, a, b),
            [_, ref rest @ ..] => self.watched[rest.partition_point(|tile| tile.0 <= coord)],
        };
        select_unpredictable(nearest == coord, watched, Watched::default())
    }

    fn visit(search: &mut ConeSearch<Self>, view: View, rays: Option<Rays>) -> bool {
        let ConeSearch { objective: Self { problem, arrival, estimator, .. }, tree, .. } = search;
        let (from, index) = (tree.root(view.tile.root).point, view.polygon().index);
        let mut is_done = false;
        for goal in problem.goals.on(index) {
            let is_visible = |point| sees(rays, point - from);
            let Some(end) = problem.goals.end_on(goal, &view.polygon(), from, is_visible) else {
                continue;
            };
            let root = tree.extend(view.tile.root, RootKind::Goal(goal.number as u32), end, index);
            if arrival.is_none_or(|best| tree.dominates(&root, best)) {
                *arrival = Some(tree.add(root));
            }
            // Nothing beats a straight leg to the only goal, unless a link costs less than its span.
            is_done = problem.goals.only_point().is_some() && estimator.hops.shortcuts.is_empty();
        }
        is_done
    }
}

#[derive(Clone, Default)]
pub struct GoalSearch {
    cones: ConeSearch<ToGoals>,
    corners: CornerSearch,
    /// Whether the corner graph is being searched, rather than cones.
    is_on_graph: bool,
    /// Whether the graph has given this search a guide, even one that fell short.
    was_guided: bool,
    starts: Vec<PolygonIndex>,
    /// The number of steps at which the estimate is to be sharpened.
    sharpen_at: Option<usize>,
    /// The steps that were taken before the search began again.
    earlier_steps: usize,
    /// The points of the path that was found, goal first.
    pub waypoints: Vec<Waypoint>,
    /// Its cost in sub-steps.
    pub cost: f64,
    /// The caller's number for its goal.
    pub goal: usize,
}

impl GoalSearch {
    pub fn problem(&self) -> &Problem {
        &self.cones.objective.problem
    }

    /// Forgets the last search, and gives the problem to fill in for the next.
    pub fn reset(&mut self) -> &mut Problem {
        self.cones.steps = 0;
        self.earlier_steps = 0;
        self.corners.steps = 0;
        self.is_on_graph = false;
        self.was_guided = false;
        self.cones.objective.is_guided = false;
        self.cones.watches_for_thrashing = false;
        self.waypoints.clear();
        &mut self.cones.objective.problem
    }

    pub fn expansions(&self) -> usize {
        self.earlier_steps + self.cones.steps + self.corners.steps
    }

    /// Begins the search for a path that costs at most `limit` sub-steps.
    pub fn begin(&mut self, graph: FilteredGraph, limit: f64) {
        self.reset().goals.prepare();
        let objective = &mut self.cones.objective;
        // Cones and the corner graph sum the legs in different orders, so the traced path decides a
        // limit that is within rounding of its cost.
        objective.limit = limit * (1.0 + 100.0 * ROUNDING);
        objective.estimator.begin(&graph, &objective.problem);
        if self.walk_straight(graph) {
            return;
        }
        // A small mesh lists what each polygon sees, so its graph is quicker than any cones. Nor are
        // a few cones worth trying for a goal that is far away.
        let is_far = self.cost > (FAR_TILES * graph.settings.fine_span()) as f64;
        if graph.corners.as_ref().is_some_and(|it| is_far || it.wedges.is_some())
            && self.problem().goals.only_point().is_some()
        {
            return self.use_index(graph);
        }
        let ToGoals { estimator, problem, .. } = &mut self.cones.objective;
        if pacing::starts_with_landmarks(&graph, problem) {
            estimator.sharpen(&graph, problem);
            self.sharpen_at = pacing::steps_before_graph(&graph, estimator.least());
            return match self.sharpen_at {
                Some(_) => self.begin_cones(graph),
                None => self.use_index(graph),
            };
        }
        self.sharpen_at = self.cones.objective.estimator.steps_before_sharpening(&graph);
        self.begin_cones(graph);
    }

    fn use_index(&mut self, graph: FilteredGraph) {
        self.sharpen_at = None;
        self.cones.watches_for_thrashing = graph.landmarks().is_some();
        let ToGoals { estimator, problem, limit, .. } = &mut self.cones.objective;
        estimator.sharpen(&graph, problem);
        let corners =
            graph.graph.corners.as_deref().filter(|_| problem.goals.only_point().is_some());
        self.is_on_graph =
            corners.is_some_and(|it| self.corners.begin(it, graph, problem, estimator, *limit));
        if !self.is_on_graph {
            self.begin_cones(graph);
        }
    }

    fn begin_cones(&mut self, graph: FilteredGraph) {
        self.earlier_steps += self.cones.steps;
        self.cones.objective.prepare(&graph);
        self.starts.clone_from(&self.cones.objective.problem.starts);
        self.cones.objective.arrival = None;
        let ToGoals { is_guided, estimator, .. } = &self.cones.objective;
        let least = if *is_guided { self.corners.least() } else { estimator.least() };
        self.cones.begin(graph, self.problem().start, &self.starts, least);
    }

    /// Goes on for about `steps` more polygons, and tells how the search ended if it did.
    pub(in crate::path) fn resume(
        &mut self,
        graph: FilteredGraph,
        steps: usize,
    ) -> Option<SearchEnd> {
        let until = self.expansions().saturating_add(steps.max(1));
        while self.waypoints.is_empty() {
            if let Some(corners) = graph.corners.as_deref().filter(|_| self.is_on_graph) {
                let steps = until.saturating_sub(self.earlier_steps + self.cones.steps);
                match self.corners.advance(
                    corners,
                    graph,
                    steps,
                    &mut self.waypoints,
                    &mut self.cones.objective.guide,
                ) {
                    Progress::Searching => return None,
                    Progress::Found(cost) => {
                        self.cost = cost;
                        self.goal = self.problem().goals.all[0].number;
                    }
                    Progress::Guided => {
                        self.is_on_graph = false;
                        self.was_guided = true;
                        self.cones.objective.is_guided = true;
                        self.cones.objective.guide.begin();
                        self.begin_cones(graph);
                    }
                    Progress::Unsettled => {
                        self.is_on_graph = false;
                        self.begin_cones(graph);
                    }
                }
                continue;
            }
            let sharpen_at = self.sharpen_at.unwrap_or(usize::MAX);
            if self.cones.advance(
                graph,
                until.saturating_sub(self.earlier_steps + self.corners.steps).min(sharpen_at),
            ) {
                if self.cones.objective.is_guided {
                    let ToGoals { guide, arrival, .. } = &self.cones.objective;
                    let cost = arrival.map_or(f64::INFINITY, |it| self.cones.tree.root(it).cost);
                    let is_within = cost * (1.0 + 100.0 * ROUNDING) <= guide.bound;
                    self.corners.count_outcome(is_within);
                    if !is_within {
                        self.cones.objective.is_guided = false;
                        self.begin_cones(graph);
                        continue;
                    }
                }
                let Some(arrival) = self.cones.objective.arrival else {
                    return Some(if self.cones.queue.is_empty() {
                        SearchEnd::Exhausted
                    } else {
                        SearchEnd::OverLimit
                    });
                };
                self.corners.count_cone_steps(self.cones.steps);
                self.cost = self.cones.tree.root(arrival).cost;
                if std::mem::take(&mut self.was_guided) {
                    self.corners.count_detour(self.cost);
                }
                if let RootKind::Goal(number) =
                    self.cones.tree.read_back(&graph, arrival, &mut self.waypoints)
                {
                    self.goal = number as usize;
                }
            } else if self.cones.is_thrashing() {
                self.cones.watches_for_thrashing = false;
                self.cones.objective.is_guided = false;
                let ToGoals { estimator, problem, .. } = &mut self.cones.objective;
                estimator.begin(&graph, problem);
                self.begin_cones(graph);
            } else if self.cones.steps >= sharpen_at {
                let (estimator, front) =
                    (&self.cones.objective.estimator, self.cones.queue.front());
                match pacing::steps_while_straight(&graph, estimator, front) {
                    Some(more) => self.sharpen_at = Some(self.cones.steps + more),
                    None => self.use_index(graph),
                }
            } else {
                return None;
            }
        }
        Some(if self.cost <= self.cones.objective.limit {
            SearchEnd::Arrived
        } else {
            SearchEnd::OverLimit
        })
    }

    /// Tries the straight line, which is far quicker than a search and often the answer.
    fn walk_straight(&mut self, graph: FilteredGraph) -> bool {
        let ToGoals {
            problem: Problem { start, ref starts, ref goals, .. }, ref estimator, ..
        } = self.cones.objective;
        let Some(goal) = goals.only_point() else { return false };
        self.cost = start.distance(goal.point);
        if self.cost > estimator.least_with_hop {
            return false;
        }
        let first = graph.ray_start(starts, [start, goal.point]);
        let (last, wall) = graph.cast(first, [start, goal.point], &mut ());
        if wall.is_some() || goals.on(last.index).next().is_none() {
            return false;
        }
        self.cones.steps = 1;
        self.goal = goal.number;
        self.waypoints.extend(
            [(goal.point, last.index), (start, first.index)].map(|(point, index)| Waypoint {
                point,
                index,
                link: None,
            }),
        );
        true
    }
}
