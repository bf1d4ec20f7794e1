//! Turns the result of a search into a path, and tells later whether the path still holds.

use glam::DVec3;
use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::result::{Crossing, Path};
use crate::graph::{FilteredGraph, OffMeshId, PolygonId, PolygonIndex, PolygonView, TileGraph};
use crate::snapshot::Snapshot;
use crate::spatial::{Location, segment_meets_hull};

/// A point of a path that a search has found.
#[derive(Clone, Copy)]
pub struct Waypoint {
    pub point: Fine,
    /// A polygon that contains it.
    pub index: PolygonIndex,
    /// The off-mesh link that the path takes from here.
    pub link: Option<OffMeshId>,
}

#[derive(Default)]
pub struct Tracer {
    /// The points at which the path really turns, from its start.
    corners: Vec<Waypoint>,
    containing: Vec<PolygonIndex>,
    /// The polygons along one leg, each with the position of the one that it was entered from.
    reached: Vec<(PolygonIndex, usize)>,
    crossed: Vec<PolygonId>,
    corridor: Vec<PolygonId>,
    point_polygons: Vec<PolygonId>,
}

impl Tracer {
    /// Sets a path's points, corridor, crossings and length from waypoints that are listed goal
    /// first. Returns what its links cost beyond their spans, in sub-steps, or nothing if a leg is
    /// blocked.
    ///
    /// The corridor comes from casting a ray along each leg, so it depends on the points alone.
    pub fn trace(
        &mut self,
        graph: FilteredGraph,
        waypoints: &[Waypoint],
        path: &mut Path,
    ) -> Option<f64> {
        self.keep_corners(waypoints);
        path.points.clear();
        path.corridor.clear();
        path.point_polygons.clear();
        path.crossings.clear();
        let (mut length, mut surcharge) = (0.0, 0.0);
        let mut polygon = graph.polygon(self.corners[0].index);
        for number in 0..self.corners.len() {
            let (from, to) = (self.corners[number], self.corners.get(number + 1).copied());
            let is_fresh = number == 0 || self.corners[number - 1].link.is_some();
            if is_fresh {
                // A path may leave a point where it starts or lands on any side, even at a pinch.
                graph.containing_polygons(
                    &graph.polygon(from.index),
                    from.point,
                    &mut self.containing,
                );
                let onward = to.filter(|_| from.link.is_none()).map_or(from.point, |to| to.point);
                polygon = graph.ray_start(&self.containing, [from.point, onward]);
                path.corridor.push(polygon.id());
            }
            path.points.push(graph.position(&polygon, from.point));
            path.point_polygons.push(polygon.id());
            let Some(to) = to else { break };
            length += from.point.distance(to.point);
            let Some(link) = from.link else {
                let sides = if is_fresh { self.containing.len() } else { 0 };
                let mut last = Self::cast_leg(graph, polygon, from.point, to, &mut path.corridor);
                last = last
                    .or_else(|| self.flood_leg(graph, polygon, from.point, to, &mut path.corridor));
                // The two sides of a pinch may both lead this way, on different storeys.
                for side in 0..sides {
                    if last.is_none() {
                        polygon = graph.polygon(self.containing[side]);
                        path.corridor.pop();
                        path.corridor.push(polygon.id());
                        path.point_polygons[number] = polygon.id();
                        path.points[number] = graph.position(&polygon, from.point);
                        last = self.flood_leg(graph, polygon, from.point, to, &mut path.corridor);
                    }
                }
                polygon = last?;
                continue;
            };
            let mut attachments = graph.graph.off_mesh.attachments_on(from.index).map(|(_, it)| it);
            if let Some(taken) = attachments.find(|it| it.link.id == link && it.point == from.point)
            {
                surcharge += taken.cost - from.point.distance(to.point);
                path.crossings.push(Crossing { point: number, link, user: taken.link.link.user });
            }
        }
        path.corridor.dedup();
        path.length = graph.settings.length_to_world(length);
        Some(surcharge)
    }

    /// Drops the waypoints where the path stands still, or grazes a corner without turning.
    fn keep_corners(&mut self, waypoints: &[Waypoint]) {
        self.corners.clear();
        for &next in waypoints.iter().rev() {
            match self.corners[..] {
                [.., a, b]
                    if a.link.is_none()
                        && b.link.is_none()
                        && cross(b.point - a.point, next.point - b.point) == 0
                        && dot(b.point - a.point, next.point - b.point) >= 0 =>
                {
                    _ = self.corners.pop()
                }
                [.., last]
                    if last.link.is_none()
                        && last.point == next.point
                        && (next.link.is_some() || self.corners.len() > 1) =>
                {
                    self.corners.pop();
                }
                _ => {}
            }
            self.corners.push(next);
        }
    }

    /// Adds the polygons of the leg from `from` on `polygon` to `to`, and gives the last of them.
    #[inline]
    fn cast_leg<'a>(
        graph: FilteredGraph<'a>,
        polygon: PolygonView<'a>,
        from: Fine,
        to: Waypoint,
        corridor: &mut Vec<PolygonId>,
    ) -> Option<PolygonView<'a>> {
        let count = corridor.len();
        let (last, wall) = graph.cast(polygon, [from, to.point], corridor);
        if wall.is_none() && graph.are_in_one_fan(&last, to.index, to.point) {
            return Some(last);
        }
        corridor.truncate(count);
        None
    }

    /// Does the work of [`Self::cast_leg`] where the floor winds round a point of the leg more than
    /// once. A ray cannot tell which way to go on there, so this tries them all.
    #[cold]
    fn flood_leg<'a>(
        &mut self,
        graph: FilteredGraph<'a>,
        first: PolygonView<'a>,
        from: Fine,
        to: Waypoint,
        corridor: &mut Vec<PolygonId>,
    ) -> Option<PolygonView<'a>> {
        let (reached, count) = (&mut self.reached, corridor.len());
        reached.clear();
        reached.push((first.index, 0));
        let mut next = 0;
        while reached.get(next)?.0 != to.index {
            let polygon = graph.polygon(reached[next].0);
            for opening in polygon.neighbours().filter(|it| graph.allows_index(it.beyond)) {
                let is_on_leg = segment_meets_hull(
                    &[from, to.point],
                    opening.ends.map(|end| polygon.point(end)),
                );
                if is_on_leg && reached.iter().all(|it| it.0 != opening.beyond) {
                    reached.push((opening.beyond, next));
                }
            }
            next += 1;
        }
        while next > 0 {
            corridor.push(graph.id(reached[next].0));
            next = reached[next].1;
        }
        corridor[count..].reverse();
        Some(graph.polygon(to.index))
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
        self.point_polygons.clear();
        self.point_polygons.push(at.polygon());
        for (leg, to) in locations.enumerate() {
            let link = path.crossings.iter().find(|it| it.point == leg).map(|it| it.link);
            at = graph.follow_leg(&at, link, &to, &mut self.crossed)?;
            self.corridor.extend(&self.crossed);
            self.point_polygons.push(at.polygon());
        }
        self.corridor.dedup();
        path.corridor.clone_from(&self.corridor);
        path.point_polygons.clone_from(&self.point_polygons);
        Some(())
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
        let mut at = 0;
        self.points.iter().zip(&self.point_polygons).map(move |(&position, id)| {
            let point = graph.plan(position).expect("a path's points are in range");
            let ahead = self.corridor[at..].iter().position(|it| it == id);
            at += ahead.expect("a point's polygon is in the corridor");
            let polygon = graph.polygon(id.index);
            (graph.location(&polygon, polygon.closest(point)), at)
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
