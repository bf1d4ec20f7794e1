//! The ends of a search, and the straight lines that lead to them.

use std::hint::select_unpredictable;

use glam::DVec2;
use navtile_core::geometry::cross;
use navtile_core::{Fine, TileCoord};

use crate::graph::{PolygonIndex, PolygonView};
use crate::spatial::Range;

/// The directions of a cone's right and left ray.
pub type Rays = [Fine; 2];

/// Whether a root with these `rays` sees the point at `offset`. A root has no rays on its own
/// polygon, all of which it sees.
#[inline]
pub fn sees(rays: Option<Rays>, offset: Fine) -> bool {
    rays.is_none_or(|[right, left]| (cross(right, offset) >= 0) & (cross(left, offset) <= 0))
}

/// Where a search starts, and what it is looking for.
#[derive(Clone, Default)]
pub struct Problem {
    pub start: Fine,
    /// The polygons that contain the start.
    pub starts: Vec<PolygonIndex>,
    pub goals: Goals,
    /// By what share a path over unequal costs may be dearer, for a quicker search.
    pub slack: f64,
}

#[derive(Clone, Copy, Default)]
pub struct SearchGoal {
    /// For a range, its middle.
    pub point: Fine,
    /// A path may end this many sub-steps from there, at most. It is zero unless the goal is a range.
    pub radius: f64,
    /// Its position in the caller's list.
    pub number: usize,
}

impl SearchGoal {
    pub fn point(point: Fine, number: usize) -> Self {
        Self { point, radius: 0.0, number }
    }

    #[inline]
    pub fn is_range(&self) -> bool {
        self.radius > 0.0
    }
}

/// The goals of a search.
#[derive(Clone, Default)]
pub struct Goals {
    pub all: Vec<SearchGoal>,
    /// Each polygon that contains a goal, with that goal. [`Self::prepare`] sorts them.
    pub polygons: Vec<(PolygonIndex, SearchGoal)>,
    /// The ranges among the caller's goals, by their numbers, even those that cannot be reached.
    /// [`Self::clear`] keeps them.
    pub ranges: Vec<Option<Range>>,
}

impl Goals {
    pub fn clear(&mut self) {
        self.all.clear();
        self.polygons.clear();
    }

    pub fn add(&mut self, goal: SearchGoal, containing: &[PolygonIndex]) {
        self.polygons.extend(containing.iter().map(|&index| (index, goal)));
        self.all.push(goal);
    }

    /// Adds one of [`Self::ranges`] with the polygons of its floor, unless there are none.
    pub fn add_range(&mut self, number: usize, floor: impl Iterator<Item = PolygonIndex>) {
        let Some(bounds) = self.range(number).map(|range| range.bounds) else { return };
        let goal = SearchGoal { point: bounds.centre, radius: bounds.radius, number };
        let count = self.polygons.len();
        self.polygons.extend(floor.map(|index| (index, goal)));
        self.all.extend((self.polygons.len() > count).then_some(goal));
    }

    pub fn range(&self, number: usize) -> Option<&Range> {
        self.ranges.get(number)?.as_ref()
    }

    /// The goal, if there is just one and it is a point.
    #[inline]
    pub fn only_point(&self) -> Option<SearchGoal> {
        match self.all[..] {
            [only] if !only.is_range() => Some(only),
            _ => None,
        }
    }

    /// Where a straight leg from `from` ends best at a goal on a polygon, if that point `is_visible`.
    #[inline]
    pub fn end_on(
        &self,
        goal: SearchGoal,
        polygon: &PolygonView,
        from: Fine,
        is_visible: impl Fn(Fine) -> bool,
    ) -> Option<Fine> {
        match goal.is_range() {
            true => self.range(goal.number)?.nearest_on(polygon, from, is_visible),
            false => is_visible(goal.point).then_some(goal.point),
        }
    }

    /// Makes the goals quick to look up, once all have been added.
    pub fn prepare(&mut self) {
        self.polygons.sort_unstable_by_key(|&(index, goal)| (index, goal.number));
    }

    /// The goals on one polygon.
    #[inline]
    pub fn on(&self, index: PolygonIndex) -> impl Iterator<Item = SearchGoal> {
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
