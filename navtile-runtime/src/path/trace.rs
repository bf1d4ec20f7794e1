//! Turns the result of a search into a path, and tells later whether the path still holds.

use glam::DVec3;
use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::result::{Crossing, Path};
use super::shortest::GoalSearch;
use crate::graph::{OffMeshId, PolygonId, PolygonIndex, RegisteredLink, TileGraph};
use crate::snapshot::Snapshot;
use crate::spatial::{Containment, Location};

/// The handle and the user's number of an off-mesh link.
type Leaving = (OffMeshId, u64);

#[derive(Default)]
pub struct Tracer {
    /// The points that are kept, each with a polygon and any link that leaves from it.
    waypoints: Vec<(Fine, PolygonIndex, Option<Leaving>)>,
}

impl Tracer {
    pub fn begin(&mut self, path: &mut Path) {
        self.waypoints.clear();
        path.corridor.clear();
    }

    /// Puts the path of a search before those that were added already. `onward` leads from it to them.
    pub fn prepend(
        &mut self,
        graph: &TileGraph,
        search: &GoalSearch,
        mut onward: Option<&RegisteredLink>,
        path: &mut Path,
    ) {
        for index in search.polygons_backward() {
            match path.corridor.last() {
                Some(last) if last.index == index => {}
                Some(last) if last.tile() == index.coord => path.corridor.push(last.sibling(index)),
                _ => path.corridor.push(graph.id(index)),
            }
        }
        let waypoints = &mut self.waypoints;
        for waypoint in search.waypoints_backward(graph) {
            let link = onward.take().or(waypoint.link).map(|link| (link.id, link.link.user));
            match waypoints[..] {
                _ if link.is_some() => {}
                // A path that stands still, or grazes a corner without turning, is one leg.
                [.., (b, _, Some(_))] if b == waypoint.point => continue,
                [.., (a, ..), (b, _, None)]
                    if cross(b - a, waypoint.point - b) == 0
                        && dot(b - a, waypoint.point - b) >= 0 =>
                {
                    _ = waypoints.pop()
                }
                _ => {}
            }
            waypoints.push((waypoint.point, waypoint.index, link));
        }
    }

    /// Sets the path's points, crossings and length.
    pub fn finish(&mut self, graph: &TileGraph, path: &mut Path) {
        let waypoints = &mut self.waypoints;
        waypoints.reverse();
        if let [.., (_, _, Some(_)), (a, _, None), (b, ..)] = waypoints[..]
            && a == b
        {
            waypoints.pop();
        }

        let legs = waypoints.windows(2).map(|leg| leg[0].0.distance(leg[1].0));
        path.length = graph.settings.length_to_world(legs.sum());
        path.points.clear();
        path.points.extend(
            waypoints.iter().map(|&(point, index, _)| graph.position(&graph.polygon(index), point)),
        );
        path.crossings.clear();
        path.crossings.extend(waypoints.iter().enumerate().filter_map(|(point, waypoint)| {
            waypoint.2.map(|(link, user)| Crossing { point, link, user })
        }));
        path.corridor.reverse();
    }
}

impl Path {
    /// Locates each point on the mesh that the path was found on, and gives the position of its
    /// polygon in the corridor.
    pub(crate) fn locations(&self, graph: &TileGraph) -> impl Iterator<Item = (Location, usize)> {
        let (mut at, last) = (0, self.corridor.len() - 1);
        self.points.iter().enumerate().map(move |(number, &position)| {
            let point = graph.plan(position).expect("a path's points are in range");
            let polygon = |at: usize| graph.polygon(self.corridor[at].index);
            let is_under = |&at: &usize| {
                polygon(at).containment(point) != Containment::Outside
                    && graph.is_same_storey(graph.position(&polygon(at), point), position)
            };
            let is_goal = number + 1 == self.points.len();
            at = if is_goal { last } else { (at..last).find(is_under).unwrap_or(last) };
            (graph.location(&polygon(at), polygon(at).closest(point)), at)
        })
    }
}

impl TileGraph {
    /// Whether a path's polygons are all unchanged, and its links attached at the same points.
    pub fn is_intact(
        &self,
        polygons: impl IntoIterator<Item = PolygonId>,
        mut links: impl Iterator<Item = (OffMeshId, [DVec3; 2])>,
    ) -> bool {
        self.are_current(polygons).is_ok()
            && links.all(|(link, ends)| match ends.map(|end| self.plan(end)) {
                [Ok(from), Ok(to)] => self.is_attached(link, [from, to]),
                _ => false,
            })
    }
}

impl Snapshot {
    /// Whether a path's polygons and off-mesh links are all still in the mesh, unchanged.
    pub fn holds(&self, path: &Path) -> bool {
        let ends = |it: &Crossing| (it.link, [path.points[it.point], path.points[it.point + 1]]);
        self.graph.is_intact(path.corridor.iter().copied(), path.crossings.iter().map(ends))
    }
}
