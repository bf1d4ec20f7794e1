//! The polygons in a box or a convex shape, those of a goal, and those within a cost of travel.

use navtile_core::{Fine, Position};

use super::Query;
use crate::error::MeshError;
use crate::graph::{PolygonId, TileGraph};
use crate::snapshot::Snapshot;
use crate::spatial::{
    End, Goal, Order, Range, RangeFloor, convex_hull, polygon_meets_box, segment_meets_hull,
};

const MAX_CORNERS: usize = 32;

/// A polygon that can be reached.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[repr(C)] // The C API mirrors this layout.
pub struct Reached {
    /// The polygon.
    pub polygon: PolygonId,
    /// The cost of the path to its nearest point, in world units.
    pub cost: f64,
}

impl Query {
    /// The polygons that touch the box between two opposite corners, connected or not.
    ///
    /// The test is exact in plan. On uneven ground it may add a polygon that only comes near the
    /// box in height.
    pub fn polygons_in_box(
        &mut self,
        mesh: &Snapshot,
        a: impl Into<Position>,
        b: impl Into<Position>,
    ) -> Result<&[PolygonId], MeshError> {
        let (graph, a, b) = (&mesh.graph, a.into().0, b.into().0);
        let (start, end) = (graph.plan(a)?, graph.plan(b)?);
        let plan = [start.lower(end), start.upper(end)];
        let heights = [a.y.min(b.y), a.y.max(b.y)].map(|y| graph.settings.height_to_fine(y));
        let filter = &self.filter;
        self.polygons.clear();
        graph.tiles.for_each_in(graph.tiles_meeting(plan[0], plan[1]), |_, loaded| {
            let inside = graph.polygons(loaded).filter(|polygon| {
                mesh.graph.filtered(filter).allows(polygon)
                    && polygon_meets_box(polygon, plan, heights)
            });
            self.polygons.extend(inside.map(|polygon| polygon.id()));
        });
        Ok(&self.polygons)
    }

    /// The polygons that the convex hull of `corners` reaches in plan without leaving the floor,
    /// starting at `from`, which should lie within it. There are none if `from` is off the mesh.
    ///
    /// It takes from 1 to 32 corners, in any order.
    pub fn polygons_within(
        &mut self,
        mesh: &Snapshot,
        from: impl Into<End>,
        corners: &[impl Into<Position> + Copy],
    ) -> Result<&[PolygonId], MeshError> {
        let (graph, mut hull) = (&mesh.graph, [Fine::default(); MAX_CORNERS]);
        let (name, value) = ("number of corners", corners.len() as f64);
        let hull = hull.get_mut(..corners.len()).filter(|hull| !hull.is_empty());
        let hull = hull.ok_or(MeshError::Measure { name, value, rule: "from 1 to 32" })?;
        for (point, &corner) in hull.iter_mut().zip(corners) {
            *point = graph.plan(corner.into().0)?;
        }
        self.polygons.clear();
        if self.locate_start(graph, from.into())?.is_none() {
            return Ok(&self.polygons);
        }
        let mut room = [Fine::default(); 2 * MAX_CORNERS];
        let (graph, hull) = (graph.filtered(&self.filter), convex_hull(hull, &mut room));
        self.flood.begin(Order::Any, &self.containing);
        while let Some(index) = self.flood.next_queued() {
            let polygon = graph.polygon(index);
            self.polygons.push(polygon.id());
            polygon.neighbours().for_each(|opening| {
                let is_wanted = !self.flood.has_visited(opening.beyond)
                    && segment_meets_hull(hull, opening.ends.map(|end| polygon.point(end)))
                    && graph.allows_index(opening.beyond);
                self.flood.queue_if(is_wanted, opening.beyond);
            });
        }
        Ok(&self.polygons)
    }

    /// The polygons on which a path to a goal could end: those that hold its point, or that its
    /// range meets on its storey. They need not be reachable.
    pub fn polygons_of_goal(
        &mut self,
        mesh: &Snapshot,
        goal: impl Into<Goal>,
    ) -> Result<&[PolygonId], MeshError> {
        let (graph, goal) = (&mesh.graph, goal.into());
        self.polygons.clear();
        if let Some(range) = Range::of(mesh, goal)? {
            self.range_floor(graph, &range);
            self.polygons.extend(self.range_floor.polygons.iter().map(|&index| graph.id(index)));
        } else if let Goal::At(end) = goal
            && self.locate_start(graph, end)?.is_some()
        {
            self.polygons.extend(self.containing.iter().map(|&index| graph.id(index)));
        }
        Ok(&self.polygons)
    }

    /// Finds the floor of a range that the filter allows.
    pub(crate) fn range_floor(&mut self, graph: &TileGraph, range: &Range) -> &RangeFloor {
        self.range_floor.find(graph.filtered(&self.filter), range);
        &self.range_floor
    }

    /// Every polygon that a path from `from` reaches at no more than `cost` world units, cheapest
    /// first, off-mesh links included. The costs are exact unless areas differ in cost; then they
    /// are a little high.
    pub fn reachable(
        &mut self,
        mesh: &Snapshot,
        from: impl Into<End>,
        cost: f64,
    ) -> Result<&[Reached], MeshError> {
        let graph = &mesh.graph;
        let limit = graph.settings.length_to_fine(MeshError::at_least_zero("cost", cost)?);
        self.reached.clear();
        let Some(start) = self.locate_start(graph, from.into())? else { return Ok(&self.reached) };
        self.held = None;
        let filtered = graph.filtered(&self.filter);
        self.request.flood(filtered, start.point, &self.containing, limit, |index, cost| {
            if cost <= limit {
                let cost = graph.settings.length_to_world(cost);
                self.reached.push(Reached { polygon: graph.id(index), cost });
            }
        });
        let by_cost = |a: &Reached, b: &Reached| a.cost.total_cmp(&b.cost);
        let by_index = |a: &Reached, b: &Reached| a.polygon.index.cmp(&b.polygon.index);
        self.reached.sort_unstable_by(|a, b| by_index(a, b).then(by_cost(a, b)));
        self.reached.dedup_by_key(|reached| reached.polygon);
        self.reached.sort_unstable_by(|a, b| by_cost(a, b).then(by_index(a, b)));
        Ok(&self.reached)
    }
}
