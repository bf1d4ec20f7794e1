//! Reads the path back from a search of the corner graph, and checks that it is the real answer: that
//! no other is as short, and that nothing has blocked it since the bake.

use super::search::{Arrival, BACKWARD, CornerSearch, FORWARD};
use crate::graph::{CornerGraph, FilteredGraph, OffMeshId, Offset};
use crate::path::NONE;
use crate::path::trace::Waypoint;

#[derive(Clone, Copy)]
pub struct PathPoint {
    point: Offset,
    /// The ends of the path are no corner.
    corner: u32,
    /// The link that the path leaves by.
    link: Option<OffMeshId>,
}

/// Whether a query sees exactly the floor that the graph was built on.
#[inline]
pub fn is_as_baked(graph: &CornerGraph, real: FilteredGraph) -> bool {
    real.carved_bytes == 0
        && real.unmeasured.len() == 0
        && real.tiles.len() == graph.baked.tiles.len()
        && real.filter.allows_all()
}

/// An arrival and those before it.
fn chain(arrivals: &[Arrival], last: u32) -> impl Iterator<Item = &Arrival> {
    std::iter::successors(arrivals.get(last as usize), |it| arrivals.get(it.parent as usize))
}

impl CornerSearch {
    /// Adds the path to `waypoints`, goal first. Gives nothing if the cone search must decide.
    pub(super) fn read_back(
        &mut self,
        graph: &CornerGraph,
        real: FilteredGraph,
        waypoints: &mut Vec<Waypoint>,
    ) -> Option<()> {
        self.list_points(graph, *self.meetings.first()?);
        (!self.has_an_equal(graph)).then_some(())?;
        if self.overlay.added.is_empty()
            && is_as_baked(graph, real)
            && self.end_polygons[BACKWARD].len() == 1
        {
            let ends = [0, self.path.len() - 1];
            waypoints.extend(self.path.iter().enumerate().rev().map(|(position, it)| {
                let end = || self.end_polygons[usize::from(position != ends[FORWARD])][0];
                let index = graph.polygons.get(it.corner as usize).copied().unwrap_or_else(end);
                Waypoint { point: graph.origin + it.point.fine(), index, link: None }
            }));
            return Some(());
        }
        self.walk(graph, real, waypoints)?;
        waypoints.reverse();
        Some(())
    }

    /// Lists the points of the path through a meeting, from the start.
    fn list_points(&mut self, graph: &CornerGraph, [forward, backward]: [u32; 2]) {
        let Self { path, overlay, arrivals, ends, .. } = self;
        let at =
            |corner, link| PathPoint { point: overlay.corner(graph, corner).point, corner, link };
        let end = |direction: usize| PathPoint { point: ends[direction], corner: NONE, link: None };
        let mut leaves_by_link = false;
        path.clear();
        path.extend(chain(arrivals, forward).map(|it| {
            let takeoff = std::mem::replace(&mut leaves_by_link, it.is_by_link)
                .then(|| it.corner as usize - graph.corners.len());
            at(it.corner, takeoff.and_then(|takeoff| Some(overlay.added[takeoff].link?.id)))
        }));
        path.push(end(FORWARD));
        path.reverse();
        path.extend(chain(arrivals, backward).skip(1).map(|it| at(it.corner, None)));
        path.push(end(BACKWARD));
    }

    /// Whether another path may be as short: two ways tie at a point of this one, or the ends also
    /// meet on a way that leaves it.
    fn has_an_equal(&self, graph: &CornerGraph) -> bool {
        let is_on_path = |point: Offset| {
            self.path.windows(2).any(|leg| {
                let (behind, ahead) = (point.to(leg[0].point), point.to(leg[1].point));
                behind.cross(ahead) == 0 && behind.dot(ahead) <= 0
            })
        };
        let is_own = |corner: u32| {
            self.path.iter().any(|it| it.corner == corner)
                || is_on_path(self.overlay.corner(graph, corner).point)
        };
        let links = |pair: &[u32; 2]| {
            chain(&self.arrivals, pair[FORWARD]).filter(|it| it.is_by_link).count()
        };
        let is_same_path = |pair: &[u32; 2]| {
            links(pair) == links(&self.meetings[0])
                && pair
                    .iter()
                    .flat_map(|&last| chain(&self.arrivals, last))
                    .all(|it| is_own(it.corner))
        };
        self.ties.iter().any(|&tie| is_on_path(tie)) || !self.meetings[1..].iter().all(is_same_path)
    }

    /// Follows the path over the real mesh from its start, unless it is blocked.
    fn walk(
        &mut self,
        graph: &CornerGraph,
        real: FilteredGraph,
        waypoints: &mut Vec<Waypoint>,
    ) -> Option<()> {
        let point = |at: &PathPoint| graph.origin + at.point.fine();
        let mut polygon = real.polygon(self.end_polygons[FORWARD][0]);
        let mut is_fresh = true;
        for (position, from) in self.path.iter().enumerate() {
            let ahead = &self.path[position + 1..];
            if is_fresh && let Some(onward) = ahead.iter().find(|it| it.point != from.point) {
                real.containing_polygons(&polygon, point(from), &mut self.polygons);
                polygon = real.ray_start(&self.polygons, [point(from), point(onward)]);
            }
            waypoints.push(Waypoint { point: point(from), index: polygon.index, link: from.link });
            let Some(to) = ahead.first() else { break };
            is_fresh = from.link.is_some();
            polygon = match from.link {
                Some(link) => {
                    let attachments =
                        real.graph.off_mesh.attachments_on(polygon.index).map(|(_, it)| it);
                    let mut exits = attachments
                        .filter(|it| (it.link.id, it.point) == (link, point(from)))
                        .filter_map(|it| it.exit(real));
                    real.polygon(exits.next()?.0)
                }
                None => {
                    Some(real.cast(polygon, [point(from), point(to)], &mut ()))
                        .filter(|it| it.1.is_none())?
                        .0
                }
            };
        }
        self.end_polygons[BACKWARD].contains(&polygon.index).then_some(())
    }
}
