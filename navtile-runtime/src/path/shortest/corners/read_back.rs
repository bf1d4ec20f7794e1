//! Reads the path back from a search of the corner graph, and checks that it is the real answer: that
//! no other is as short, and that nothing has blocked it since the bake.

use super::overlay::LinkEdge;
use super::search::{Arrival, BACKWARD, CornerSearch, FORWARD, TIE};
use crate::graph::{CornerGraph, FilteredGraph, Offset};
use crate::path::NONE;
use crate::path::shortest::guide::{Guide, Leg, LegKind};
use crate::path::trace::Waypoint;

#[derive(Clone, Copy)]
pub struct PathPoint {
    point: Offset,
    /// The ends of the path are no corner.
    corner: u32,
    /// The link that the path leaves by.
    link: Option<LinkEdge>,
}

/// Whether a query sees exactly the floor that the graph was built on.
#[inline]
pub fn is_as_baked(graph: &CornerGraph, real: FilteredGraph) -> bool {
    real.unmeasured.len() == 0 && has_all_floor(graph, real)
}

/// Whether no obstacle, filter, unloading or empty tile has taken floor away. Re-baked tiles that
/// have floor are not looked at.
#[inline]
pub fn has_all_floor(graph: &CornerGraph, real: FilteredGraph) -> bool {
    real.carved_bytes == 0
        && real.areas.tiles_with_floor == graph.baked.areas.tiles_with_floor
        && real.allows_all()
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
        guide: &mut Guide,
    ) -> Option<()> {
        let (pair, _) = *self.meetings.iter().find(|it| it.1 == self.best)?;
        self.list_points(graph, pair);
        // Only a walk tells on which side of a pinch the path arrives.
        let has_pinches = self.overlay.has_pinches || self.end_polygons[BACKWARD].len() > 1;
        if is_as_baked(graph, real) && !has_pinches {
            let mut landing = Some(self.end_polygons[FORWARD][0]);
            waypoints.extend(self.path.iter().map(|it| {
                let point = graph.origin + it.point.fine();
                let ends = it.link.and_then(|link| link.polygons(&real, point));
                let known = std::mem::replace(&mut landing, ends.map(|ends| ends[1]));
                let known = ends.map(|ends| ends[0]).or(known);
                let index = known.or(graph.polygons.get(it.corner as usize).copied());
                Waypoint {
                    point,
                    index: index.unwrap_or(self.end_polygons[BACKWARD][0]),
                    link: it.link.map(|link| link.id),
                }
            }));
        } else {
            self.walk(graph, real, waypoints)?;
        }
        waypoints.reverse();
        (!self.has_an_equal(graph, pair, guide)?).then_some(())
    }

    /// Lists the points of the path through a meeting, from the start.
    fn list_points(&mut self, graph: &CornerGraph, [forward, backward]: [u32; 2]) {
        let Self { path, overlay, arrivals, ends, .. } = self;
        let at =
            |corner, link| PathPoint { point: overlay.corner(graph, corner).point, corner, link };
        let end = |direction: usize| PathPoint { point: ends[direction], corner: NONE, link: None };
        let mut leaves_by = NONE;
        path.clear();
        path.extend(chain(arrivals, forward).map(|it| {
            let link = std::mem::replace(&mut leaves_by, it.link);
            at(it.corner, overlay.links.get(link as usize).copied())
        }));
        path.push(end(FORWARD));
        path.reverse();
        path.extend(chain(arrivals, backward).skip(1).map(|it| at(it.corner, None)));
        path.push(end(BACKWARD));
    }

    /// Whether another path may be as short as the one through the meeting `pair`. Gives nothing if
    /// the shortest paths have too many legs to tell.
    fn has_an_equal(
        &mut self,
        graph: &CornerGraph,
        pair: [u32; 2],
        guide: &mut Guide,
    ) -> Option<bool> {
        let bound = self.best * (1.0 + TIE);
        let has_rival = |it: &Arrival| {
            let equals = self.settled(it.corner, it.direction.into());
            equals.filter(|rival| rival.cost <= it.cost + TIE * self.best).count() > 1
        };
        if self.meetings.iter().filter(|it| it.1 <= bound).count() == 1
            && !pair.iter().flat_map(|&last| chain(&self.arrivals, last)).any(has_rival)
        {
            return Some(false);
        }
        // A rival may be the same line, which only names other corners that it grazes. So the path
        // has no equal if the legs of all the shortest paths lie on it. That does not hold for a
        // path with a loop, whose equal is the same path without the loop.
        if self.may_loop() {
            return Some(true);
        }
        self.list_legs(graph, bound, guide)?;
        let links = self.path.iter().filter(|it| it.link.is_some()).count();
        let is_on_path = |leg: &Leg| {
            let [from, to] = [leg.from, leg.to].map(|end| Offset::of(end - graph.origin));
            // Runs of legs in one direction count as one, since other legs may skip their corners.
            let mut first = self.path[0].point;
            self.path.windows(2).enumerate().any(|(position, ends)| {
                let (run, last) = (first.to(ends[1].point), ends[1].point);
                let is_within = |point: Offset| {
                    let (behind, ahead) = (point.to(first), point.to(last));
                    behind.cross(ahead) == 0 && behind.dot(ahead) <= 0
                };
                let is_found = ends[0].link.is_none()
                    && is_within(from)
                    && is_within(to)
                    && from.to(to).dot(run) >= 0;
                let onward = self.path.get(position + 2).map(|it| last.to(it.point));
                let goes_on = onward.is_some_and(|way| way.cross(run) == 0 && way.dot(run) > 0);
                if !goes_on || ends[0].link.is_some() || ends[1].link.is_some() {
                    first = last;
                }
                is_found
            })
        };
        let is_link = |leg: &&Leg| leg.kind == LegKind::Link;
        Some(
            guide.legs.iter().filter(is_link).count() != links
                || !guide.legs.iter().filter(|leg| !is_link(leg)).all(is_on_path),
        )
    }

    /// Whether the path takes a free link from a point that it comes back to.
    fn may_loop(&self) -> bool {
        self.path.iter().enumerate().any(|(position, from)| {
            from.link.is_some_and(|link| link.cost <= TIE * self.best)
                && self.path[position + 1..].iter().any(|it| it.point == from.point)
        })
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
            waypoints.push(Waypoint {
                point: point(from),
                index: polygon.index,
                link: from.link.map(|it| it.id),
            });
            let Some(to) = ahead.first() else { break };
            is_fresh = from.link.is_some();
            polygon = match from.link {
                Some(link) => {
                    let attachments =
                        real.graph.off_mesh.attachments_on(polygon.index).map(|(_, it)| it);
                    let mut exits = attachments
                        .filter(|it| (it.link.id, it.point) == (link.id, point(from)))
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
