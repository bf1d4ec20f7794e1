//! Turns a search's trail into a path, and tells later whether the path still holds.

use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::path::{Crossing, Path};
use crate::graph::{OffMeshId, PolygonIndex, RegisteredLink, TileGraph};
use crate::search::Search;
use crate::snapshot::Snapshot;

/// The handle and the user's number of an off-mesh link.
type Leaving = (OffMeshId, u64);

#[derive(Default)]
pub struct Tracer {
    /// The points that are kept, each with a polygon and any link that leaves from it.
    stops: Vec<(Fine, PolygonIndex, Option<Leaving>)>,
}

impl Tracer {
    pub fn begin(&mut self, path: &mut Path) {
        self.stops.clear();
        path.corridor.clear();
    }

    /// Puts the way of a search before those that were added already. `onward` leads from it to them.
    pub fn prepend(
        &mut self,
        mesh: &TileGraph,
        search: &Search,
        mut onward: Option<&RegisteredLink>,
        path: &mut Path,
    ) {
        for place in search.places_backward() {
            match path.corridor.last() {
                Some(last) if last.place == place => {}
                Some(last) if last.tile() == place.coord => path.corridor.push(last.sibling(place)),
                _ => path.corridor.push(mesh.id(place)),
            }
        }
        let stops = &mut self.stops;
        for stop in search.stops_backward(mesh) {
            let link = onward.take().or(stop.link).map(|link| (link.id, link.link.user));
            match stops[..] {
                _ if link.is_some() => {}
                // A way that stands still, or grazes a corner without turning, is one leg.
                [.., (b, _, Some(_))] if b == stop.point => continue,
                [.., (a, ..), (b, _, None)]
                    if cross(b - a, stop.point - b) == 0 && dot(b - a, stop.point - b) >= 0 =>
                {
                    _ = stops.pop()
                }
                _ => {}
            }
            stops.push((stop.point, stop.place, link));
        }
    }

    /// Sets the path's points, crossings and length.
    pub fn finish(&mut self, mesh: &TileGraph, path: &mut Path) {
        let stops = &mut self.stops;
        stops.reverse();
        if let [.., (_, _, Some(_)), (a, _, None), (b, ..)] = stops[..]
            && a == b
        {
            stops.pop();
        }

        let legs = stops.windows(2).map(|leg| leg[0].0.distance(leg[1].0));
        path.length = mesh.settings.length_to_world(legs.sum());
        path.points.clear();
        path.points
            .extend(stops.iter().map(|&(point, place, _)| mesh.position(&mesh.face(place), point)));
        path.crossings.clear();
        path.crossings.extend(
            stops.iter().enumerate().filter_map(|(point, stop)| {
                stop.2.map(|(link, user)| Crossing { point, link, user })
            }),
        );
        path.corridor.reverse();
    }
}

impl Snapshot {
    /// Whether a path's polygons and off-mesh links are all still in the mesh, unchanged.
    pub fn holds(&self, path: &Path) -> bool {
        let linked = &self.graph;
        let mut tiles = path.corridor.chunk_by(|a, b| a.tile() == b.tile());
        tiles.all(|ids| linked.resolve(ids[0]).is_ok())
            && path.crossings.iter().all(|crossing| {
                let end = |i: usize| linked.plan(path.points[crossing.point + i]);
                let (Ok(from), Ok(to)) = (end(0), end(1)) else { return false };
                linked.is_moored(crossing.link, from, to)
            })
    }
}
