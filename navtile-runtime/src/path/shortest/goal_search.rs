//! The cone search from a start to the nearest of some goals.
//!
//! It first tries the straight line. Then it searches with the straight-line estimate, and brings
//! in the landmarks only if the search turns out to be long.

use std::hint::select_unpredictable;

use navtile_core::{Fine, TileCoord};

use super::cone::View;
use super::engine::{ConeSearch, Objective, Watched};
use super::flood::VisibilityFlood;
use super::landmark_heuristic::LandmarkHeuristic;
use super::tree::{Root, RootKind, SearchTree, Waypoint};
use crate::graph::{FilteredGraph, PolygonId, PolygonIndex, TileGraph};
use crate::path::goals::{Problem, Rays, sees};
use crate::path::{NONE, SearchEnd};

/// A search of fewer steps than this is over before setting up the landmarks would pay.
const STEPS_WITHOUT_LANDMARKS: usize = 80;

/// The objective of reaching a goal.
#[derive(Default)]
struct ToGoals {
    problem: Problem,
    /// The most that a path may cost, in sub-steps.
    limit: f64,
    /// The tiles that hold a goal, or hold the start in a dead end, sorted.
    watched: Vec<(TileCoord, Watched)>,
    landmarks: Option<LandmarkHeuristic>,
    /// The root at the end of the best path so far, and the number of its goal.
    arrival: Option<(u32, usize)>,
}

impl ToGoals {
    fn prepare(&mut self, graph: &TileGraph) {
        let Self { problem, watched, .. } = self;
        problem.goals.prepare(graph);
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
    fn estimate_root(&self, graph: &TileGraph, root: &Root) -> f64 {
        let by_landmarks = match (&self.landmarks, root.kind) {
            (Some(landmarks), RootKind::Turn { landmark_row, .. }) => {
                landmarks.estimate(graph, landmark_row)
            }
            _ => 0.0,
        };
        by_landmarks.max(self.problem.goals.estimate_from(root.point)) * (1.0 + self.problem.slack)
    }

    #[inline]
    fn estimate_cone(&self, root: Fine, edge: [Fine; 2], rays: Rays) -> f64 {
        self.problem.goals.estimate_through(root, edge, rays) * (1.0 + self.problem.slack)
    }

    #[inline]
    fn bound(&self, tree: &SearchTree) -> f64 {
        let best = self.arrival.map(|(root, _)| tree.root(root).cost);
        best.filter(|&cost| cost <= self.limit).unwrap_or(self.limit * (1.0 + self.problem.slack))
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
        let ConeSearch { objective: Self { problem, arrival, .. }, tree, ties, .. } = search;
        let (from, mut has_arrived) = (tree.root(view.tile.root).point, false);
        for goal in problem.goals.on(view.polygon().index).filter(|it| sees(rays, it.point - from))
        {
            let root = tree.extend(view.tile.root, RootKind::End, goal.point, view.step);
            if arrival.is_none_or(|(best, _)| tree.dominates(&root, best, ties)) {
                *arrival = Some((tree.add_root(root), goal.number));
            }
            has_arrived = true;
        }
        // Nothing beats a straight leg to the only goal, unless a link costs less than its span.
        has_arrived
            && problem.goals.all.len() == 1
            && view.tile.graph.off_mesh.shortcuts().is_empty()
    }
}

#[derive(Default)]
pub struct GoalSearch {
    cones: ConeSearch<ToGoals>,
    /// Whether it has yet to set up the landmarks.
    is_early: bool,
    /// Looks round the goal for the landmarks' estimate.
    goal_scan: VisibilityFlood,
    crossed: Vec<PolygonId>,
}

impl GoalSearch {
    pub fn problem(&self) -> &Problem {
        &self.cones.objective.problem
    }

    /// Forgets the last search, and gives the problem to fill in for the next.
    pub fn reset(&mut self) -> &mut Problem {
        self.cones.clear();
        self.cones.objective.arrival = None;
        self.cones.objective.landmarks = None;
        &mut self.cones.objective.problem
    }

    pub fn expansions(&self) -> usize {
        self.cones.tree.expansions()
    }

    /// Begins the search for a path that costs at most `limit` sub-steps.
    pub fn begin(&mut self, graph: FilteredGraph, limit: f64) {
        self.reset();
        self.cones.objective.limit = limit;
        self.cones.objective.prepare(&graph);
        self.is_early = true;
        if !self.walk_straight(graph) {
            self.expand_starts(graph);
        }
    }

    /// Goes on for about `steps` more polygons, and tells how the search ended if it did.
    pub(in crate::path) fn resume(
        &mut self,
        graph: FilteredGraph,
        steps: usize,
    ) -> Option<SearchEnd> {
        let until = self.cones.tree.steps.len().saturating_add(steps.max(1));
        let mut is_over = false;
        if self.is_early {
            is_over = self.cones.advance(graph, until.min(STEPS_WITHOUT_LANDMARKS));
            if !is_over && self.cones.tree.steps.len() >= STEPS_WITHOUT_LANDMARKS {
                self.is_early = false;
                self.use_landmarks(graph);
            }
        }
        if !is_over && !self.cones.advance(graph, until) {
            return None;
        }
        // Landmarks must not choose between equal paths, since a mesh may or may not have them.
        if self.cones.objective.landmarks.is_some()
            && self.cones.tree.has_an_equal(self.last_root(), &self.cones.ties)
        {
            let left = until.saturating_sub(self.cones.tree.steps.len());
            self.reset();
            self.expand_starts(graph);
            return self.resume(graph, left);
        }
        Some(match self.cost() {
            Some(cost) if cost <= self.cones.objective.limit => SearchEnd::Arrived,
            None if self.cones.queue.is_empty() => SearchEnd::Exhausted,
            _ => SearchEnd::OverLimit,
        })
    }

    fn expand_starts(&mut self, graph: FilteredGraph) {
        self.cones.reset(&graph, self.problem().start, self.problem().slack == 0.0);
        for position in 0..self.problem().starts.len() {
            self.cones.expand_start(graph, self.problem().starts[position]);
        }
    }

    /// Tries the straight line, which is far quicker than a search and often the answer.
    fn walk_straight(&mut self, graph: FilteredGraph) -> bool {
        let Problem { start, ref starts, ref goals, .. } = self.cones.objective.problem;
        let (&[goal], []) = (&goals.all[..], graph.off_mesh.shortcuts()) else { return false };
        let first = graph.ray_start(starts, [start, goal.point]);
        self.crossed.clear();
        let (last, wall) = graph.cast(first, [start, goal.point], &mut self.crossed);
        if wall.is_some() || goals.on(last.index).next().is_none() {
            return false;
        }
        self.cones.reset(&graph, start, true);
        let tree = &mut self.cones.tree;
        let first_step = tree.add_step(first.index, NONE);
        let step = self.crossed.iter().fold(first_step, |step, id| tree.add_step(id.index, step));
        let root = tree.add_root(tree.extend(0, RootKind::End, goal.point, step));
        self.cones.objective.arrival = Some((root, goal.number));
        true
    }

    /// Lets the landmarks, if there are any, estimate for the rest of the search.
    fn use_landmarks(&mut self, graph: FilteredGraph) {
        let ConeSearch { objective, queue, tree, .. } = &mut self.cones;
        // With slack, the estimate would show in the path.
        if objective.problem.slack == 0.0 {
            objective.landmarks =
                LandmarkHeuristic::new(&graph, &objective.problem.goals, &mut self.goal_scan);
        }
        if objective.landmarks.is_some() {
            queue.estimate_corners(|root| {
                tree.root(root).cost + objective.estimate_root(&graph, tree.root(root))
            });
        }
    }

    fn last_root(&self) -> u32 {
        self.cones.objective.arrival.map_or(NONE, |(root, _)| root)
    }

    /// The cost of the best path so far, in sub-steps.
    pub fn cost(&self) -> Option<f64> {
        self.cones.tree.roots.get(self.last_root() as usize).map(|root| root.cost)
    }

    /// The caller's number for the goal that was reached.
    pub fn goal(&self) -> usize {
        self.cones.objective.arrival.map_or(0, |(_, goal)| goal)
    }

    /// The points of the path that was found, goal first.
    pub fn waypoints_backward<'a>(
        &self,
        graph: &'a TileGraph,
    ) -> impl Iterator<Item = Waypoint<'a>> {
        self.cones.tree.waypoints_backward(graph, self.last_root())
    }

    /// The polygons of the path that was found, the goal's first.
    pub fn polygons_backward(&self) -> impl Iterator<Item = PolygonIndex> {
        let tree = &self.cones.tree;
        tree.polygons_backward(tree.roots.get(self.last_root() as usize).map_or(NONE, |it| it.step))
    }
}
