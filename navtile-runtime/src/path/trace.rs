//! Turns the result of a search into a path, and tells later whether the path still holds.

use glam::DVec3;
use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::result::{Crossing, Path};
use super::shortest::GoalSearch;
use crate::graph::{FilteredGraph, OffMeshId, PolygonId, PolygonIndex, RegisteredLink, TileGraph};
use crate::snapshot::Snapshot;
use crate::spatial::{Containment, Location};

/// The handle and the user's number of an off-mesh link.
type Leaving = (OffMeshId, u64);

#[derive(Default)]
pub struct Tracer {
    crossed: Vec<PolygonId>,
    corridor: Vec<PolygonId>,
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

    /// Gives a path of the `old` mesh its corridor on the present one, unless it is blocked now.
    pub fn retrace(
        &mut self,
        old: &TileGraph,
        graph: FilteredGraph,
        path: &mut Path,
    ) -> Option<()> {
        let mut locations = path.locations(old).map(|(at, _)| at);
        let mut at = graph.refresh(&locations.next()?)?;
        self.corridor.clear();
        self.corridor.push(at.polygon());
        for (leg, to) in locations.enumerate() {
            let link = path.crossings.iter().find(|it| it.point == leg).map(|it| it.link);
            at = graph.follow_leg(&at, link, &to, &mut self.crossed)?;
            self.corridor.extend(&self.crossed);
        }
        self.corridor.dedup();
        path.corridor.clone_from(&self.corridor);
        Some(())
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
    pub(crate) fn is_intact(&self, graph: &TileGraph) -> bool {
        let ends = |it: &Crossing| (it.link, [self.points[it.point], self.points[it.point + 1]]);
        graph.is_intact(self.corridor.iter().copied(), self.crossings.iter().map(ends))
    }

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

impl FilteredGraph<'_> {
    /// Follows one leg of a path that was found on an earlier mesh, on foot or by its `link`. Gives
    /// its end and sets `crossed` to its polygons, unless it is blocked now.
    pub fn follow_leg(
        self,
        from: &Location,
        link: Option<OffMeshId>,
        to: &Location,
        crossed: &mut Vec<PolygonId>,
    ) -> Option<Location> {
        let Some(link) = link else { return self.sight([from, to], crossed) };
        let landing = self.location(&self.polygon(self.link_exit(from, link, to)?.0), to.point);
        crossed.clear();
        crossed.extend([from.polygon(), landing.polygon()]);
        Some(landing)
    }

    /// The polygon that a link leads to and its filtered cost, if it still joins these two points.
    pub fn link_exit(
        self,
        from: &Location,
        link: OffMeshId,
        to: &Location,
    ) -> Option<(PolygonIndex, f64)> {
        self.off_mesh.attachments_on(from.polygon().index).find_map(|(_, attachment)| {
            let (index, point, cost) = attachment.exit(self)?;
            ((attachment.link.id, attachment.point, point) == (link, from.point, to.point))
                .then(|| (index, cost * self.filter.cost(attachment.link.link.area)))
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
        path.is_intact(&self.graph)
    }
}
