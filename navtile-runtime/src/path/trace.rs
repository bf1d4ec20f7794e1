//! Turns the result of a search into a path, and tells later whether the path still holds.

use std::sync::Arc;

use glam::DVec3;
use navtile_core::geometry::{cross, dot};
use navtile_core::{Corner, Fine};

use super::corridor::PathPolygons;
use super::result::{Crossing, Path};
use crate::filter::Filter;
use crate::graph::{CornerGraph, FilteredGraph, OffMeshId, PolygonId, PolygonIndex, TileGraph};
use crate::snapshot::Snapshot;
use crate::spatial::Location;

/// A point of a path that a search has found.
#[derive(Clone, Copy)]
pub struct Waypoint {
    pub point: Fine,
    /// A polygon that contains it.
    pub index: PolygonIndex,
    /// The off-mesh link that the path takes from here.
    pub link: Option<OffMeshId>,
}

#[derive(Clone, Default)]
pub struct Tracer {
    /// The points at which the path really turns, from its start.
    corners: Vec<Waypoint>,
    fan: Vec<PolygonIndex>,
    crossed: Vec<PolygonId>,
    retraced: PathPolygons,
}

impl Tracer {
    /// Sets a path's points, corridor, crossings and length from waypoints that are listed goal
    /// first. Returns what its links cost beyond their spans, in sub-steps, or nothing if a leg is
    /// blocked.
    pub fn trace(
        &mut self,
        graph: FilteredGraph,
        waypoints: &[Waypoint],
        path: &mut Path,
    ) -> Option<f64> {
        self.keep_corners(waypoints);
        let of_points = &path.polygons.trace(graph, &self.corners)?.of_points;
        path.points.clear();
        path.points.extend(
            (self.corners.iter().zip(of_points))
                .map(|(at, id)| graph.position(&graph.polygon(id.index), at.point)),
        );
        Some(self.measure(&graph, path))
    }

    /// Does the work of [`Self::trace`] for a path that is known to be clear, and leaves its corridor
    /// until that is asked for. The `ends` must each lie in just one polygon.
    ///
    /// Gives nothing if the corridor cannot wait, because the corner graph does not keep these very
    /// tiles, or because only the corridor tells the height of a point.
    pub fn trace_lazily(
        &mut self,
        graph: FilteredGraph,
        waypoints: &[Waypoint],
        [start, goal]: [DVec3; 2],
        path: &mut Path,
    ) -> Option<f64> {
        let floor = graph.unedited_corner_graph()?;
        self.keep_corners(waypoints);
        let [_, turns @ .., _] = &self.corners[..] else { return None };
        self.corners.iter().all(|it| it.link.is_none()).then_some(())?;
        path.points.clear();
        path.points.push(start);
        for turn in turns {
            path.points.push(only_position(graph, turn, &mut self.fan)?);
        }
        path.points.push(goal);
        path.polygons.defer(floor, &self.corners);
        Some(self.measure(&graph, path))
    }

    /// Sets a path's length and crossings, and gives what its links cost beyond their spans.
    fn measure(&self, graph: &TileGraph, path: &mut Path) -> f64 {
        path.crossings.clear();
        let (mut length, mut surcharge) = (0.0, 0.0);
        for (number, leg) in self.corners.windows(2).enumerate() {
            let (from, span) = (leg[0], leg[0].point.distance(leg[1].point));
            length += span;
            let Some(link) = from.link else { continue };
            let mut attachments = graph.off_mesh.attachments_on(from.index).map(|(_, it)| it);
            if let Some(taken) = attachments.find(|it| it.link.id == link && it.point == from.point)
            {
                surcharge += taken.cost - span;
                path.crossings.push(Crossing { point: number, link, user: taken.link.link.user });
            }
        }
        path.length = graph.settings.length_to_world(length);
        surcharge
    }

    /// Drops the waypoints where the path stands still, or grazes a corner without turning.
    fn keep_corners(&mut self, waypoints: &[Waypoint]) {
        self.corners.clear();
        for &next in waypoints.iter().rev() {
            match self.corners[..] {
                [.., a, b]
                    if a.link.is_none()
                        && b.link.is_none()
                        && is_straight([a.point, b.point, next.point]) =>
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

    /// Gives a path of the `old` mesh its corridor on the present one, unless it is blocked now.
    pub fn retrace(
        &mut self,
        old: &TileGraph,
        graph: FilteredGraph,
        path: &mut Path,
    ) -> Option<()> {
        let mut locations = path.locations(old).map(|(at, _)| at);
        let mut at = graph.refresh(&locations.next()?)?;
        let PathPolygons { corridor, of_points } = &mut self.retraced;
        corridor.clear();
        corridor.push(at.polygon());
        of_points.clear();
        of_points.push(at.polygon());
        for (leg, to) in locations.enumerate() {
            let link = path.crossings.iter().find(|it| it.point == leg).map(|it| it.link);
            at = graph.follow_leg(&at, link, &to, &mut self.crossed)?;
            corridor.extend(&self.crossed);
            of_points.push(at.polygon());
        }
        corridor.dedup();
        path.polygons.set(corridor, of_points.iter().copied());
        Some(())
    }
}

/// Whether a path through three points goes straight on at the second, or stands still there.
#[inline]
pub fn is_straight([a, b, c]: [Fine; 3]) -> bool {
    cross(b - a, c - b) == 0 && dot(b - a, c - b) >= 0
}

/// The position of a waypoint, if all the polygons round it agree on its height. Those of another
/// tile or layer may be a step higher.
#[inline]
fn only_position(
    graph: FilteredGraph,
    at: &Waypoint,
    fan: &mut Vec<PolygonIndex>,
) -> Option<DVec3> {
    let polygon = graph.polygon(at.index);
    let (local, span) = (at.point - polygon.origin, graph.settings.fine_span());
    let is_in_one_layer = if polygon.tile().cuts().is_empty() {
        [local.x, local.z].iter().all(|&it| 0 < it && it < span)
    } else {
        (polygon.edges.iter())
            .any(|it| Fine::from(it.from) == local && matches!(it.corner(), Corner::Wall(_)))
    };
    if !is_in_one_layer {
        graph.fan(&polygon, at.point, fan);
        let height = polygon.height(at.point);
        let mut others = fan[1..].iter().map(|&index| graph.polygon_near(&polygon, index));
        others.all(|it| it.height(at.point) == height).then_some(())?;
    }
    Some(graph.position(&polygon, at.point))
}

impl Path {
    pub(crate) fn is_intact(&self, graph: &TileGraph) -> bool {
        let ends = |it: &Crossing| (it.link, [self.points[it.point], self.points[it.point + 1]]);
        graph.is_intact(self.corridor().iter().copied(), self.crossings.iter().map(ends))
    }

    /// Whether a door or the state of a link bars it. It must be intact.
    pub(crate) fn is_barred(&self, graph: FilteredGraph) -> bool {
        graph.bars(self.corridor().iter().copied(), self.crossings.iter().map(|it| it.link))
    }

    /// Locates each point on the mesh that the path was found on, and gives the position of its
    /// polygon in the corridor.
    pub(crate) fn locations(&self, graph: &TileGraph) -> impl Iterator<Item = (Location, usize)> {
        let (PathPolygons { corridor, of_points }, mut at) = (self.polygons.get(), 0);
        self.points.iter().zip(of_points).map(move |(&position, id)| {
            let point = graph.plan(position).expect("a path's points are in range");
            let ahead = corridor[at..].iter().position(|it| it == id);
            at += ahead.expect("a point's polygon is in the corridor");
            let polygon = graph.polygon(id.index);
            (graph.location(&polygon, polygon.closest(point)), at)
        })
    }
}

impl<'a> FilteredGraph<'a> {
    /// The corner graph, if this query sees exactly the tiles that it keeps, handles and all.
    #[inline]
    pub fn unedited_corner_graph(self) -> Option<&'a Arc<CornerGraph>> {
        let corners = self.graph.corners.as_ref()?;
        (self.allows_all() && self.tiles.is_copy_of(&corners.baked.tiles)).then_some(corners)
    }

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
            ((attachment.link.id, attachment.point, point) == (link, from.point, to.point)
                && self.is_on_storey(index, point, to.position()))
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
        self.are_current(polygons).is_ok() && links.all(|(link, ends)| self.is_attached(link, ends))
    }
}

impl Snapshot {
    /// Whether a path's polygons and off-mesh links are all still in the mesh, unchanged, and none
    /// of its doors and links is [shut](crate::DoorState::Shut). A lock does not count, as a path
    /// does not know who holds which key.
    pub fn holds(&self, path: &Path) -> bool {
        path.is_intact(&self.graph)
            && !path.is_barred(self.graph.filtered(&Filter::with_all_keys()))
    }
}
