//! Moves a point along the floor, sliding along walls: Detour's `moveAlongSurface`.

use navtile_core::Fine;
use navtile_core::geometry::dot;

use super::{Location, WallHit};
use crate::graph::{FilteredGraph, PolygonId, PolygonIndex, PolygonView};

impl<'a> FilteredGraph<'a> {
    /// Slides from the start of `segment`, which is on the polygon `start`, towards its end. Adds the
    /// polygons that it enters to `crossed`. Gives where it stops, and the last wall that it met.
    pub fn slide(
        self,
        start: PolygonIndex,
        mut segment: [Fine; 2],
        crossed: &mut Vec<PolygonId>,
        scratch: &mut Vec<PolygonIndex>,
    ) -> (Location, Option<(PolygonView<'a>, WallHit)>) {
        let mut polygon = self.polygon(start);
        let (push, mut last_wall) = (segment[1] - segment[0], None);
        let end = loop {
            let wall;
            (polygon, wall) = self.cast(polygon, segment, crossed);
            let Some(wall @ WallHit { edge, along }) = wall else { break segment[1] };
            last_wall = Some((polygon, wall));
            let (run, wanted) = (polygon.edge_vector(edge), polygon.project(edge, segment[1]));
            // A slide never goes against the push, as it would up the far side of a blunt corner.
            if (wanted - along) * dot(run, push) as f64 <= 0.0 {
                break polygon.point_on_edge(edge, along);
            }
            if (0.0..=1.0).contains(&wanted) {
                break polygon.point_on_edge(edge, wanted);
            }
            let ends = polygon.edge_ends(edge).map(|end| polygon.point(end));
            let (corner, rest) = (ends[usize::from(wanted > 1.0)], run.as_dvec2() * wanted);
            let target = ends[0] + Fine::round(rest.x, rest.y);
            // Rounding must not send the slide to and fro.
            if dot(corner - segment[0], push) <= 0 || dot(target - corner, push) <= 0 {
                break corner;
            }
            segment = [corner, target];
        };
        (self.location(&polygon, self.short_of_pinch(&polygon, end, scratch)), last_wall)
    }

    /// Steps back from a pinch, which is a point where two blocked corners touch. The next move
    /// could leave such a point on its far side.
    fn short_of_pinch(
        self,
        polygon: &PolygonView,
        point: Fine,
        scratch: &mut Vec<PolygonIndex>,
    ) -> Fine {
        let is_here = |&k: &usize| polygon.point(polygon.edges[k].from) == point;
        let Some(k) = (0..polygon.edges.len()).find(is_here) else { return point };
        self.fan(polygon, point, scratch);
        let joined = scratch.len();
        self.containing_polygons(polygon, point, scratch);
        if scratch.len() <= joined {
            return point;
        }
        let length = polygon.edge_vector(k).as_dvec2().length();
        let mut retreats =
            (0..=8).map(|doublings| polygon.point_on_edge(k, f64::from(1 << doublings) / length));
        retreats.find(|&at| at != point).unwrap_or(point)
    }
}
