//! Finds the path to a circle that no wall shadows as the path to its centre, cut short.
//!
//! If the centre sees all the floor of the circle, every path to it ends with a straight leg of one
//! radius. A search for one point has the corner graph and the corner table, which a range has not.

use navtile_core::Fine;
use navtile_core::geometry::cross;

use super::{Request, Stage};
use crate::graph::{Containment, FilteredGraph, PolygonIndex};
use crate::path::goals::SearchGoal;
use crate::path::trace::Waypoint;
use crate::spatial::{Goal, Range, RangeFloor};

impl Request {
    /// Puts the centre in place of the only goal, if that is such a circle and costs are uniform.
    pub(super) fn aim_at_centre(&mut self, graph: FilteredGraph) {
        let goals = &mut self.shortest.reset().goals;
        let (Some(Some(range)), 1) = (goals.ranges.first(), self.goals.len()) else { return };
        let (centre, floor) = (range.bounds.centre, &self.range_floor);
        let holds_centre = |&&index: &&PolygonIndex| {
            graph.polygon(index).containment(centre) != Containment::Outside
        };
        let mut holders = floor.polygons.iter().filter(holds_centre);
        let (Goal::Within { .. }, Some(&first)) = (range.goal, holders.next()) else { return };
        graph.containing_polygons(&graph.polygon(first), centre, &mut self.containing);
        if self.costs.are_uniform()
            && holders.all(|index| self.containing.contains(index))
            && self.containing.iter().all(|&index| floor.includes(index))
            && is_seen_from_centre(graph, range, floor)
        {
            self.shortfall = range.bounds.radius;
            goals.clear();
            goals.add(SearchGoal::point(centre, 0), &self.containing);
        }
    }

    /// Ends the path that has been found to the centre where it enters the circle. Gives the stage
    /// to go on with instead, if rounding that end would take the last leg through a wall.
    pub(super) fn cut_short(&mut self, graph: FilteredGraph) -> Option<Stage> {
        let mut waypoints = std::mem::take(self.found_waypoints());
        let end = self.end_of_last_leg(graph, &mut waypoints);
        *self.found_waypoints() = waypoints;
        if end.is_some() {
            return None;
        }
        self.shortfall = 0.0;
        let goals = &mut self.shortest.reset().goals;
        goals.clear();
        goals.add_range(0, self.range_floor.polygons.iter().copied());
        self.begin_search(graph);
        Some(self.stage)
    }

    /// Puts the circle's nearest point in place of the waypoints that lie within it.
    fn end_of_last_leg(
        &mut self,
        graph: FilteredGraph,
        waypoints: &mut Vec<Waypoint>,
    ) -> Option<()> {
        let range = self.shortest.problem().goals.range(0)?;
        let outside = waypoints.iter().position(|it| !range.contains(&graph.settings, it.point))?;
        let corner = Some(waypoints[outside]).filter(|it| it.link.is_none())?;
        let ends = self.range_floor.polygons.iter().filter_map(|&index| {
            let polygon = graph.polygon(index);
            Some((range.nearest_on(&polygon, corner.point, |_| true)?, polygon))
        });
        let length = |end: &(Fine, _)| end.0.distance(corner.point);
        let (point, polygon) = ends.min_by(|a, b| length(a).total_cmp(&length(b)))?;
        let (last, wall) = graph.cast(polygon, [point, corner.point], &mut ());
        (wall.is_none() && graph.are_in_one_fan(&last, corner.index, corner.point)).then_some(())?;
        waypoints.drain(..outside);
        waypoints.insert(0, Waypoint { point, index: polygon.index, link: None });
        self.snapped[1] = graph.position(&polygon, point);
        self.is_end_on_border = polygon.containment(point) != Containment::Inside;
        Some(())
    }
}

/// Whether every wall in a circle faces its centre, and no link or other storey leads into it.
fn is_seen_from_centre(graph: FilteredGraph, range: &Range, floor: &RangeFloor) -> bool {
    floor.polygons.iter().all(|&index| {
        let (polygon, mut has_shadow) = (graph.polygon(index), false);
        let is_met = |ends| range.meets(&graph.settings, ends);
        graph.walls_of(&polygon, |wall| {
            let ends @ [from, to] = wall.map(|end| polygon.point(end));
            has_shadow |= cross(to - from, range.bounds.centre - from) < 0 && is_met(ends);
        });
        let mut links = graph.off_mesh.attachments_on(index);
        !has_shadow
            && !links.any(|(_, it)| range.contains(&graph.settings, it.point))
            && polygon.neighbours().all(|it| {
                floor.includes(it.beyond)
                    || !graph.allows_index(it.beyond)
                    || !is_met(it.ends.map(|end| polygon.point(end)))
            })
    })
}
