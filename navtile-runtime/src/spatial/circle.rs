//! The floor that a circle reaches without leaving it, and the walls of that floor.
//!
//! All distances here are squared, and in sub-steps.

use std::hint::select_unpredictable;

use glam::DVec2;
use navtile_core::geometry::closest_on_segment;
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

/// A point as one tile sees it. It is in steps, which spares each vertex a multiplication and
/// changes no rounding.
#[derive(Clone, Copy)]
struct LocalPoint(DVec2);

impl LocalPoint {
    const STEP: f64 = Fine::PER_STEP as f64;

    #[inline(always)]
    fn new(point: Fine, polygon: &PolygonView) -> Self {
        Self((point - polygon.origin).as_dvec2() / Self::STEP)
    }

    #[inline(always)]
    fn offset_to(self, Vertex { x, z }: Vertex) -> DVec2 {
        DVec2::new(x.into(), z.into()) - self.0
    }

    /// The distance to the segment between two vertices.
    #[inline(always)]
    fn distance(self, [from, to]: [Vertex; 2]) -> f64 {
        let ends = [self.offset_to(from), self.offset_to(to)];
        closest_on_segment(ends, DVec2::ZERO).1.length_squared() * (Self::STEP * Self::STEP)
    }

    /// Whether it is on the inner side of an edge's line, or on that line.
    #[inline(always)]
    fn faces(self, [from, to]: [Vertex; 2]) -> bool {
        self.offset_to(from).perp_dot(self.offset_to(to) - self.offset_to(from)) >= 0.0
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
        let (point, allows_all) = (LocalPoint::new(point, polygon), self.filter.allows_all());
        polygon.for_each_edge(
            #[inline(always)]
            |k, edge, ends| {
                if edge.exit() == Exit::Wall {
                    return;
                }
                match polygon.beyond_whole_edge(k) {
                    Some(beyond) if allows_all || self.allows_index(beyond) => {
                        each(point.distance(ends), beyond);
                    }
                    Some(_) => {}
                    None => self.measure_edge(polygon, k, point, &mut each),
                }
            },
        );
    }

    /// The same for edge `k` alone, which may have several openings.
    #[inline(never)]
    fn measure_edge(
        self,
        polygon: &PolygonView,
        k: usize,
        point: LocalPoint,
        mut each: impl FnMut(f64, PolygonIndex),
    ) {
        for opening in polygon.openings(k).filter(|it| self.allows_index(it.beyond)) {
            each(point.distance(opening.ends), opening.beyond);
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
        let mut limit = radius * radius;
        // No wall has both its ends at one vertex, so that stands for none.
        let (mut owner, mut wall) = (polygon.index, [Vertex::default(); 2]);
        flood.begin(starts);
        while let Some((_, index)) = flood.next_within(limit) {
            polygon = self.graph.polygon_near(&polygon, index);
            let (point, mut is_owner) = (LocalPoint::new(centre, &polygon), false);
            // Neither an edge's distance nor its kind can be predicted, so most take no branch.
            polygon.for_each_edge(
                #[inline(always)]
                |k, edge, ends| {
                    let distance = point.distance(ends);
                    let is_near = point.faces(ends) & (distance <= limit);
                    let is_wall = edge.exit() == Exit::Wall;
                    let is_plain = (edge.exit() == Exit::Polygon) & allows_all;
                    let sibling = PolygonIndex { number: edge.across(index.number).0, ..index };
                    flood.offer_if(is_near & is_plain, distance, sibling);
                    limit = select_unpredictable(is_near & is_wall, distance, limit);
                    wall = select_unpredictable(is_near & is_wall, ends, wall);
                    is_owner |= is_near & is_wall;
                    if select_unpredictable(is_wall | is_plain, false, is_near) {
                        match polygon.beyond_whole_edge(k) {
                            Some(beyond) if allows_all || self.allows_index(beyond) => {
                                flood.offer_if(true, distance, beyond);
                            }
                            _ => {
                                self.measure_edge(&polygon, k, point, |at, it| flood.offer(at, it));
                                if let Some((distance, ends)) =
                                    self.nearest_of_edge(&polygon, k, point)
                                    && distance <= limit
                                {
                                    limit = distance;
                                    wall = ends;
                                    is_owner = true;
                                }
                            }
                        }
                    }
                },
            );
            owner = select_unpredictable(is_owner, index, owner);
        }
        (wall[0] != wall[1]).then(|| (self.polygon(owner), wall))
    }

    /// The nearest of the walls along edge `k`, with its distance.
    #[inline(never)]
    fn nearest_of_edge(
        self,
        polygon: &PolygonView,
        k: usize,
        point: LocalPoint,
    ) -> Option<(f64, [Vertex; 2])> {
        let mut nearest = None;
        self.walls_of_edge(polygon, k, |ends| {
            let distance = point.distance(ends);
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
