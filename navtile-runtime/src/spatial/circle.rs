//! The floor that a circle reaches without leaving it, and the walls of that floor.
//!
//! All distances here are squared, and in sub-steps.

use navtile_core::{Edge, Exit, Fine, Vertex};

use super::Flood;
use crate::graph::{FilteredGraph, PolygonIndex, PolygonView};

/// A circle in plan.
#[derive(Clone, Copy)]
pub struct Circle {
    pub centre: Fine,
    /// In sub-steps.
    pub radius: f64,
}

/// Where a point lies in relation to a segment between two vertices. Each measure is multiplied by
/// the segment's length in steps, which keeps it a whole number.
#[derive(Clone, Copy)]
struct Bearing {
    /// How far the point is to the left of the segment's line, in sub-steps.
    across: i64,
    /// How far it is along that line from the segment's start, in sub-steps.
    along: i64,
    /// In square steps.
    squared_length: i64,
}

impl Bearing {
    /// `point` is measured from the origin of the vertices' tile.
    #[inline(always)]
    fn new(point: Fine, [from, to]: [Vertex; 2]) -> Self {
        let (x, z) = (i64::from(to.x) - i64::from(from.x), i64::from(to.z) - i64::from(from.z));
        let offset = point - from.into();
        let across = x * offset.z - z * offset.x;
        Self { across, along: x * offset.x + z * offset.z, squared_length: x * x + z * z }
    }

    /// The distance from the point to the segment.
    #[inline(always)]
    fn distance(self) -> f64 {
        let past_an_end = self.along - self.along.min(self.squared_length * Fine::PER_STEP).max(0);
        let (across, past_an_end) = (self.across as f64, past_an_end as f64);
        (across * across + past_an_end * past_an_end) / self.squared_length as f64
    }

    /// Whether the point is on the left of the segment's line, or on it, and within `limit` of it.
    #[inline(always)]
    fn faces_within(self, limit: f64) -> bool {
        // The product is negative on the right, and then its bits are above those of any limit.
        let signed = self.across as f64 * self.across.abs() as f64;
        signed.to_bits()
            <= (limit * self.squared_length as f64 * (1.0 + 4.0 * f64::EPSILON)).to_bits()
    }
}

impl PolygonView<'_> {
    /// Visits each edge with its number and its ends, the last edge first.
    #[inline(always)]
    fn for_each_edge(&self, mut each: impl FnMut(usize, &Edge, [Vertex; 2])) {
        let mut k = self.edges.len() - 1;
        let mut edge = &self.edges[k];
        for (after, next) in self.edges.iter().enumerate() {
            each(k, edge, [edge.from, next.from]);
            k = after;
            edge = next;
        }
    }

    /// The polygon beyond edge `k`, if one lies along all of it and is quick to find.
    #[inline(always)]
    fn beyond_whole_edge(&self, k: usize) -> Option<PolygonIndex> {
        let (edge, own) = (&self.edges[k], self.index);
        match edge.exit() {
            Exit::Polygon => Some(PolygonIndex { number: edge.across(own.number).0, ..own }),
            Exit::Portal(side) => {
                let number = self.loaded.whole_link(side, edge.portal())?.polygon;
                Some(PolygonIndex { coord: own.coord.neighbour(side), number })
            }
            Exit::Wall | Exit::Cut => None,
        }
    }
}

impl<'a> FilteredGraph<'a> {
    /// Visits the polygons that a circle reaches from `starts`, nearest first.
    #[inline]
    pub fn fill_circle_in_order(
        self,
        flood: &mut Flood,
        starts: &[PolygonIndex],
        circle: Circle,
        mut visit: impl FnMut(&PolygonView<'a>),
    ) {
        flood.begin(starts);
        let (mut polygon, limit) = (self.polygon(starts[0]), circle.radius * circle.radius);
        while let Some((_, index)) = flood.next_within(f64::INFINITY) {
            polygon = self.graph.polygon_near(&polygon, index);
            visit(&polygon);
            self.measure_openings(
                &polygon,
                circle.centre,
                #[inline(always)]
                |distance, beyond| {
                    flood.offer_if(
                        (distance <= limit) & !flood.has_visited(beyond),
                        distance,
                        beyond,
                    );
                },
            );
        }
    }

    /// Visits the same polygons in any order, and leaves them in [`Flood::queued`].
    #[inline]
    pub fn fill_circle(
        self,
        flood: &mut Flood,
        starts: &[PolygonIndex],
        circle: Circle,
        mut visit: impl FnMut(&PolygonView<'a>),
    ) {
        flood.begin_unordered(starts);
        let (mut polygon, limit) = (self.polygon(starts[0]), circle.radius * circle.radius);
        while let Some(index) = flood.next_queued() {
            polygon = self.graph.polygon_near(&polygon, index);
            visit(&polygon);
            self.measure_openings(
                &polygon,
                circle.centre,
                #[inline(always)]
                |distance, beyond| {
                    flood.queue_if(distance <= limit, beyond);
                },
            );
        }
    }

    /// Visits the allowed neighbours of a polygon, with the distance from `point` to each opening.
    #[inline(always)]
    fn measure_openings(
        self,
        polygon: &PolygonView,
        point: Fine,
        mut each: impl FnMut(f64, PolygonIndex),
    ) {
        let (point, allows_all) = (point - polygon.origin, self.filter.allows_all());
        polygon.for_each_edge(
            #[inline(always)]
            |k, edge, ends| {
                if edge.exit() == Exit::Wall {
                    return;
                }
                match polygon.beyond_whole_edge(k) {
                    Some(beyond) if allows_all || self.allows_index(beyond) => {
                        each(Bearing::new(point, ends).distance(), beyond);
                    }
                    Some(_) => {}
                    None => self.measure_edge(polygon, k, point, &mut each),
                }
            },
        );
    }

    /// The same for edge `k` alone, which may have several openings. Here `point` is measured from
    /// the origin of the tile.
    #[inline(never)]
    fn measure_edge(
        self,
        polygon: &PolygonView,
        k: usize,
        point: Fine,
        mut each: impl FnMut(f64, PolygonIndex),
    ) {
        for opening in polygon.openings(k).filter(|it| self.allows_index(it.beyond)) {
            each(Bearing::new(point, opening.ends).distance(), opening.beyond);
        }
    }

    /// The wall in a circle that is nearest to its centre, with the polygon that it bounds.
    ///
    /// No wall is nearer, so a straight line leads to it, and that line crosses only edges that
    /// face the centre. The flood goes nearest first, so that it meets no other storey.
    #[inline]
    pub fn nearest_wall(
        self,
        flood: &mut Flood,
        starts: &[PolygonIndex],
        Circle { centre, radius }: Circle,
    ) -> Option<(PolygonView<'a>, [Vertex; 2])> {
        let (mut polygon, allows_all) = (self.polygon(starts[0]), self.filter.allows_all());
        let (mut limit, mut nearest) = (radius * radius, None);
        flood.begin(starts);
        while let Some((_, index)) = flood.next_within(limit) {
            polygon = self.graph.polygon_near(&polygon, index);
            let point = centre - polygon.origin;
            polygon.for_each_edge(
                #[inline(always)]
                |k, edge, mut ends| {
                    let bearing = Bearing::new(point, ends);
                    if !bearing.faces_within(limit) {
                        return;
                    }
                    let mut distance = bearing.distance();
                    if edge.exit() != Exit::Wall {
                        if let Some(beyond) = polygon.beyond_whole_edge(k)
                            && (allows_all || self.allows_index(beyond))
                        {
                            return flood.offer_if(distance <= limit, distance, beyond);
                        }
                        self.measure_edge(&polygon, k, point, |at, beyond| flood.offer(at, beyond));
                        let Some(part) = self.nearest_of_edge(&polygon, k, point) else { return };
                        (distance, ends) = part;
                    }
                    if distance <= limit {
                        limit = distance;
                        nearest = Some((index, ends));
                    }
                },
            );
        }
        nearest.map(|(index, ends)| (self.polygon(index), ends))
    }

    /// The nearest of the walls along edge `k`, with its distance.
    #[inline(never)]
    fn nearest_of_edge(
        self,
        polygon: &PolygonView,
        k: usize,
        point: Fine,
    ) -> Option<(f64, [Vertex; 2])> {
        let mut nearest = None;
        self.walls_of_edge(polygon, k, |ends| {
            let distance = Bearing::new(point, ends).distance();
            if nearest.is_none_or(|(least, _)| distance < least) {
                nearest = Some((distance, ends));
            }
        });
        nearest
    }

    /// Visits the stretches of a polygon's edges that lead to no allowed polygon.
    #[inline]
    pub fn walls_of(self, polygon: &PolygonView, mut each: impl FnMut([Vertex; 2])) {
        for (k, edge) in polygon.edges.iter().enumerate() {
            if edge.exit() == Exit::Wall {
                each(polygon.edge_ends(k));
            } else if !polygon.beyond_whole_edge(k).is_some_and(|it| self.allows_index(it)) {
                self.walls_of_edge(polygon, k, &mut each);
            }
        }
    }

    /// The same for edge `k` alone.
    #[inline(never)]
    fn walls_of_edge(self, polygon: &PolygonView, k: usize, mut each: impl FnMut([Vertex; 2])) {
        // The openings are sorted from the edge's lesser end, whichever way the edge runs.
        let [from, to] = polygon.edge_ends(k);
        let mut wall = |low, high| each(if from < to { [low, high] } else { [high, low] });
        let mut reached = from.min(to);
        for opening in polygon.openings(k).filter(|it| self.allows_index(it.beyond)) {
            let [a, b] = opening.ends;
            if reached < a.min(b) {
                wall(reached, a.min(b));
            }
            reached = reached.max(a.max(b));
        }
        if reached < from.max(to) {
            wall(reached, from.max(to));
        }
    }
}
