//! The ends of a search, and the straight-line estimate of the cost that is left.

use std::hint::select_unpredictable;

use navtile_core::Fine;
use navtile_core::geometry::cross;

use crate::graph::{PolygonIndex, TileGraph};

/// The directions of a cone's right and left ray.
pub type Rays = [Fine; 2];

/// Whether a root with these `rays` sees the point at `offset`. A root has no rays on its own
/// polygon, all of which it sees.
#[inline]
pub fn sees(rays: Option<Rays>, offset: Fine) -> bool {
    rays.is_none_or(|[right, left]| (cross(right, offset) >= 0) & (cross(left, offset) <= 0))
}

/// With more targets than this, estimating costs more than it saves.
const MAX_TARGETS: usize = 32;

/// Where a search starts, and what it is looking for.
#[derive(Default)]
pub struct Problem {
    pub start: Fine,
    /// The polygons that contain the start.
    pub starts: Vec<PolygonIndex>,
    pub goals: Goals,
    /// By what share the path may cost more than the cheapest.
    pub slack: f64,
}

#[derive(Clone, Copy)]
pub struct Goal {
    pub point: Fine,
    /// Its position in the caller's list.
    pub number: usize,
}

/// The goals of a search. With none, the estimate is zero and the search runs as Dijkstra's.
#[derive(Default)]
pub struct Goals {
    pub all: Vec<Goal>,
    /// Each polygon that contains a goal, with that goal. [`Self::prepare`] sorts them.
    pub polygons: Vec<(PolygonIndex, Goal)>,
    /// The estimate is the least over these points of the distance plus the cost beside it. They
    /// are the goals, and the starts of links that cost less than their span.
    targets: Vec<(Fine, f64)>,
    /// One estimate for all points, which stands in when there are too many targets.
    anywhere: Option<f64>,
}

impl Goals {
    pub fn clear(&mut self) {
        self.all.clear();
        self.polygons.clear();
    }

    pub fn add(&mut self, goal: Goal, containing: &[PolygonIndex]) {
        self.polygons.extend(containing.iter().map(|&index| (index, goal)));
        self.all.push(goal);
    }

    /// Sets up the estimate, once all goals have been added.
    pub fn prepare(&mut self, graph: &TileGraph) {
        self.polygons.sort_unstable_by_key(|&(index, goal)| (index, goal.number));
        self.targets.clear();
        self.anywhere = None;
        if (1..=MAX_TARGETS).contains(&self.all.len()) {
            self.targets.extend(self.all.iter().map(|goal| (goal.point, 0.0)));
            self.add_shortcuts(graph);
        } else {
            self.anywhere = Some(0.0);
        }
    }

    /// A link that costs less than its span brings the goal closer to its start.
    fn add_shortcuts(&mut self, graph: &TileGraph) {
        let (margin, goals) = (graph.snap_margin(), &self.all);
        let left = |from: Fine| {
            goals.iter().fold(f64::MAX, |least, goal| least.min(from.distance(goal.point)))
        };
        let directions = graph.off_mesh.shortcuts().iter().flat_map(|link| {
            let ([from, to], cost) = (link.points, link.cost.unwrap_or(0.0));
            [(from, to, cost), (to, from, cost)]
                .into_iter()
                .take(1 + usize::from(link.link.two_way))
        });
        let direct = |to: Fine| (left(to) - margin).max(0.0);
        let by_a_last_link =
            directions.clone().fold(f64::MAX, |least, (_, to, cost)| least.min(cost + direct(to)));
        for (from, to, cost) in directions {
            let rest = cost + direct(to).min(by_a_last_link) - margin;
            self.targets.extend((rest < left(from)).then_some((from, rest)));
        }
        if self.targets.len() > MAX_TARGETS {
            self.targets.truncate(self.all.len());
            self.anywhere = Some(by_a_last_link);
        }
    }

    /// The goals on one polygon.
    #[inline]
    pub fn on(&self, index: PolygonIndex) -> impl Iterator<Item = Goal> {
        let rest = &self.polygons[self.polygons.partition_point(|it| it.0 < index)..];
        rest.iter().take_while(move |it| it.0 == index).map(|it| it.1)
    }

    /// No path from `point` to a goal costs less than this.
    #[inline]
    pub fn estimate_from(&self, point: Fine) -> f64 {
        let by_target = self.targets.iter().map(|&(target, rest)| point.distance(target) + rest);
        by_target.fold(self.anywhere.unwrap_or(f64::MAX), f64::min).max(0.0)
    }
}

/// The distance from the origin to the part of `edge` between `rays`: half the way there and back.
#[inline]
pub fn nearest_through(edge: [Fine; 2], rays: Rays) -> f64 {
    through(edge, rays, Fine::default()) / 2.0
}

/// The length of the shortest path from the origin to `goal` that touches the part of `edge`
/// between `rays`. This is Polyanya's heuristic.
#[inline]
pub fn through(edge: [Fine; 2], rays: [Fine; 2], goal: Fine) -> f64 {
    let (start, run) = (edge[0].as_dvec2(), (edge[1] - edge[0]).as_dvec2());
    let [right, left] = rays.map(Fine::as_dvec2);
    // A goal on the near side is as far as its mirror image.
    let near = run.perp_dot(goal.as_dvec2() - start).max(0.0);
    let goal = goal.as_dvec2() - run.perp() * (2.0 * near / run.length_squared());
    let ray = select_unpredictable(left.perp_dot(goal) > 0.0, left, goal);
    let ray = select_unpredictable(right.perp_dot(goal) < 0.0, right, ray);
    let bend = ray * (start.perp_dot(run) / ray.perp_dot(run));
    bend.length() + bend.distance(goal)
}
