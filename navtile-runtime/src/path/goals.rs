//! The ends of a search, and the straight lines that lead to them.

use std::hint::select_unpredictable;

use glam::DVec2;
use navtile_core::geometry::cross;
use navtile_core::{Fine, TileCoord};

use crate::graph::PolygonIndex;

/// The directions of a cone's right and left ray.
pub type Rays = [Fine; 2];

/// Whether a root with these `rays` sees the point at `offset`. A root has no rays on its own
/// polygon, all of which it sees.
#[inline]
pub fn sees(rays: Option<Rays>, offset: Fine) -> bool {
    rays.is_none_or(|[right, left]| (cross(right, offset) >= 0) & (cross(left, offset) <= 0))
}

/// Where a search starts, and what it is looking for.
#[derive(Default)]
pub struct Problem {
    pub start: Fine,
    /// The polygons that contain the start.
    pub starts: Vec<PolygonIndex>,
    pub goals: Goals,
    /// By what share a path over unequal costs may be dearer, for a quicker search.
    pub slack: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Goal {
    pub point: Fine,
    /// Its position in the caller's list.
    pub number: usize,
}

/// The goals of a search.
#[derive(Default)]
pub struct Goals {
    pub all: Vec<Goal>,
    /// Each polygon that contains a goal, with that goal. [`Self::prepare`] sorts them.
    pub polygons: Vec<(PolygonIndex, Goal)>,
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

    /// Makes the goals quick to look up, once all have been added.
    pub fn prepare(&mut self) {
        self.polygons.sort_unstable_by_key(|&(index, goal)| (index, goal.number));
    }

    /// The goals on one polygon.
    #[inline]
    pub fn on(&self, index: PolygonIndex) -> impl Iterator<Item = Goal> {
        let rest = &self.polygons[self.polygons.partition_point(|it| it.0 < index)..];
        rest.iter().take_while(move |it| it.0 == index).map(|it| it.1)
    }

    /// Whether any goal lies in a tile.
    pub fn are_in(&self, coord: TileCoord) -> bool {
        self.polygons.binary_search_by_key(&coord, |it| it.0.coord).is_ok()
    }
}

/// The distance from the origin to the part of `edge` between `rays`: half the way there and back.
#[inline]
pub fn nearest_through(edge: [Fine; 2], rays: Rays) -> f64 {
    through(edge, rays, Fine::default()) / 2.0
}

/// The length of the shortest path from the origin to `goal` that touches the part of `edge`
/// between `rays`. This is Polyanya's heuristic.
#[inline(always)]
pub fn through(edge: [Fine; 2], rays: [Fine; 2], goal: Fine) -> f64 {
    let (start, run) = (edge[0].as_dvec2(), (edge[1] - edge[0]).as_dvec2());
    let (ray, goal) = aim(rays.map(Fine::as_dvec2), start, run, goal.as_dvec2());
    let bend = ray * (start.perp_dot(run) / ray.perp_dot(run));
    bend.length() + bend.distance(goal)
}

/// The direction between two rays in which the shortest path to `goal` by way of an edge sets out,
/// and the point that it then heads for. The edge lies along `run` through `on_edge`.
#[inline(always)]
pub fn aim(
    [right, left]: [DVec2; 2],
    on_edge: DVec2,
    run: DVec2,
    mut goal: DVec2,
) -> (DVec2, DVec2) {
    // A goal on the near side is as far as its mirror image.
    let near = run.perp_dot(goal - on_edge);
    if near > 0.0 {
        goal -= run.perp() * (2.0 * near / run.length_squared());
    }
    let ray = select_unpredictable(left.perp_dot(goal) > 0.0, left, goal);
    (select_unpredictable(right.perp_dot(goal) < 0.0, right, ray), goal)
}
