//! Joins the two ends of a search to the corner graph: finds the corners that each sees, from the
//! stored wedges, with cones, or with a ray to every corner.

use navtile_core::Fine;

use super::{Arrival, BACKWARD, CornerSearch, FORWARD, Label};
use crate::graph::{CornerGraph, FilteredGraph, Offset, PolygonIndex};
use crate::path::NONE;
use crate::path::shortest::corners::link_ends::FloorPoint;
use crate::path::shortest::corners::read_back::is_as_baked;
use crate::path::shortest::corners::scan::is_between;

/// On open ground an end sees very many polygons and few corners. Trying every corner with a ray
/// is then quicker than a scan.
const POLYGONS_PER_CORNER_IN_THE_OPEN: usize = 32;
const MAX_UNSCANNED_CORNERS: usize = 2_048;

impl CornerSearch {
    /// Offers the first corners from both ends, or begins the scans for them. Returns false if an
    /// end is not on the baked floor.
    pub(super) fn begin_ends(&mut self, graph: &CornerGraph, real: FilteredGraph) -> bool {
        self.run = self.run.checked_add(1).unwrap_or_else(|| {
            self.labels.clear();
            1
        });
        let count = graph.corners.len() + self.overlay.points.len();
        self.labels.resize(count.max(self.labels.len()), [Label::default(); 2]);
        self.is_unscanned = count <= MAX_UNSCANNED_CORNERS
            && count * POLYGONS_PER_CORNER_IN_THE_OPEN <= graph.grid.polygons();
        self.arrivals.clear();
        self.open.clear();
        self.reopened = 0;
        self.meetings.clear();
        self.scanned = self.scans[FORWARD].objective.targets.least();
        self.stride = self.scanned / 256.0 + 4.0 * Fine::PER_STEP as f64;
        let points = self.ends.map(|end| graph.origin + end.fine());
        for direction in [FORWARD, BACKWARD] {
            let (given, baked) = (&self.end_polygons[direction], &mut self.baked_ends[direction]);
            // An end on the border of floor that is gone also stands on that floor.
            if is_as_baked(graph, real) {
                baked.clone_from(given);
            } else {
                FloorPoint::new(&real, given[0], points[direction])
                    .list_polygons(&graph.baked, baked);
            }
        }
        if self.baked_ends.iter().any(Vec::is_empty) {
            return false;
        }
        // The real straight line has been tried, but the baked one is an edge like any other.
        if !self.overlay.links.is_empty() || !is_as_baked(graph, real) {
            let baked = graph.baked.unfiltered();
            let (last, wall) =
                baked.cast(baked.ray_start(&self.baked_ends[FORWARD], points), points, &mut ());
            if wall.is_none() && self.baked_ends[BACKWARD].contains(&last.index) {
                self.meet([NONE; 2], points[0].distance(points[1]));
            }
        }
        for direction in [FORWARD, BACKWARD] {
            if self.is_unscanned {
                for corner in 0..count as u32 {
                    self.offer_seen(graph, direction, corner, Default::default());
                }
                self.scanned = f64::INFINITY;
                continue;
            }
            if let Some(wedges) = graph.wedges.as_ref().filter(|_| self.overlay.points.is_empty()) {
                for position in 0..self.baked_ends[direction].len() {
                    for wedge in
                        wedges.get(graph.grid.polygon(self.baked_ends[direction][position]))
                    {
                        let corner = &graph.corners[wedge.corner as usize];
                        let way = corner.point.to(self.ends[direction]);
                        if is_between(wedge.rays, way) & corner.can_arrive(way) {
                            self.offer(
                                graph,
                                Arrival::first(direction, wedge.corner, way.reversed()),
                            );
                        }
                    }
                }
                self.scanned = f64::INFINITY;
                continue;
            }
            let scan = &mut self.scans[direction];
            let is_one_tile = |polygons: &Vec<PolygonIndex>| {
                polygons.iter().all(|it| it.coord == polygons[0].coord)
            };
            scan.objective.link_tiles.clone_from(&self.overlay.dead_end_tiles);
            let skips_dead_ends = self.end_polygons.iter().all(is_one_tile);
            scan.objective.end_tiles =
                skips_dead_ends.then(|| [0, 1].map(|end| self.end_polygons[end][0].coord));
            scan.objective.seen.clear();
            scan.begin(
                graph.baked.unfiltered(),
                points[direction],
                &self.baked_ends[direction],
                self.scanned,
            );
        }
        true
    }

    /// Lets both scans go on a little, towards the estimate `until`, and queues what they see.
    pub(super) fn scan_further(&mut self, graph: &CornerGraph, until: f64) {
        self.scanned += self.stride;
        self.stride *= if until > self.scanned { 1.25 } else { 1.05 };
        for direction in [FORWARD, BACKWARD] {
            let scan = &mut self.scans[direction];
            scan.objective.bound = self.scanned;
            scan.advance(graph.baked.unfiltered(), usize::MAX);
            let mut seen = std::mem::take(&mut scan.objective.seen);
            self.steps += seen.len();
            for (index, rays) in seen.drain(..) {
                let number = graph.grid.polygon(index);
                graph
                    .on_polygon
                    .get(number)
                    .iter()
                    .for_each(|&corner| self.offer_seen(graph, direction, corner, rays));
                for position in 0..self.overlay.on_polygon(number).len() {
                    self.offer_seen(
                        graph,
                        direction,
                        self.overlay.on_polygon(number)[position],
                        rays,
                    );
                }
            }
            self.scans[direction].objective.seen = seen;
        }
        if self.scans.iter().all(|scan| scan.queue.is_empty()) {
            self.scanned = f64::INFINITY;
        }
    }

    /// Offers the straight way from an end to a corner, if that lies between `rays`.
    #[inline(always)]
    fn offer_seen(
        &mut self,
        graph: &CornerGraph,
        direction: usize,
        corner: u32,
        rays: [Offset; 2],
    ) {
        let seen = self.overlay.corner(graph, corner);
        let way = self.ends[direction].to(seen.point);
        if is_between(rays, way) & seen.can_arrive(way) {
            let label = self.labels[corner as usize][direction];
            // Several polygons show the same corner, and it needs only one first arrival. An equal
            // cost would not tell that it has one, since a way by a link may cost exactly as much.
            if label.run != self.run || !label.has_first {
                self.offer(graph, Arrival::first(direction, corner, way));
            }
        }
    }

    /// Whether an end sees a corner on the baked floor.
    pub(super) fn is_in_sight(&self, graph: &CornerGraph, direction: usize, corner: u32) -> bool {
        let ends = [self.ends[direction], self.overlay.corner(graph, corner).point]
            .map(|it| graph.origin + it.fine());
        let baked = graph.baked.unfiltered();
        let (last, wall) =
            baked.cast(baked.ray_start(&self.baked_ends[direction], ends), ends, &mut ());
        let number = graph.grid.polygon(last.index);
        wall.is_none()
            && graph
                .on_polygon
                .get(number)
                .iter()
                .chain(self.overlay.on_polygon(number))
                .any(|&it| it == corner)
    }
}
