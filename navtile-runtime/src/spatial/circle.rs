//! The floor that a circle reaches without leaving it, and the walls of that floor.
//!
//! All distances here are squared, and in steps.

use std::mem::replace;

use glam::DVec2;
use navtile_core::{Edge, Exit, Fine, Vertex};

use super::visited::{Mark, PAGE};
use super::{Flood, Order};
use crate::graph::{FilteredGraph, PolygonIndex, PolygonView};

/// [`FilteredGraph::open_floor`] gives up after so many polygons.
const MAX_OPEN_POLYGONS: u32 = 12;

/// A circle in plan.
#[derive(Clone, Copy, Debug)]
pub struct Circle {
    pub centre: Fine,
    /// In sub-steps.
    pub radius: f64,
}

impl Circle {
    /// The distance from its centre to its rim.
    #[inline]
    fn limit(self) -> f64 {
        let radius = self.radius / Fine::PER_STEP as f64;
        radius * radius
    }

    /// Its centre in the coordinates of a polygon's vertices.
    #[inline(always)]
    fn centre_for(self, polygon: &PolygonView) -> DVec2 {
        (self.centre - polygon.origin).as_dvec2() / Fine::PER_STEP as f64
    }
}

#[inline(always)]
fn in_steps(vertex: Vertex) -> DVec2 {
    DVec2::new(vertex.x.into(), vertex.z.into())
}

/// A point as it is seen from a segment between two vertices. These floats hold whole numbers of
/// sub-steps, so their products are exact.
#[derive(Clone, Copy)]
struct Bearing {
    /// From the segment's start to its end.
    run: DVec2,
    /// From the segment's start to the point.
    offset: DVec2,
}

impl Bearing {
    #[inline(always)]
    fn new(point: DVec2, [from, to]: [DVec2; 2]) -> Self {
        Self { run: to - from, offset: point - from }
    }

    /// The distance from the point to the segment.
    #[inline(always)]
    fn distance(self) -> f64 {
        let Self { run, offset } = self;
        let (across, along, length) = (run.perp_dot(offset), run.dot(offset), run.length_squared());
        // Unlike `min` and `max`, which allow for NaN, these are one instruction each.
        let within = if along < length { along } else { length };
        let past_an_end = along - if within > 0.0 { within } else { 0.0 };
        (across * across + past_an_end * past_an_end) / length
    }

    /// Whether the point is on the left of the segment's line, or on it, and within `limit` of it.
    #[inline(always)]
    fn faces_within(self, limit: f64) -> bool {
        // Adding zero turns -0 into 0.
        let across = self.run.perp_dot(self.offset) + 0.0;
        // The product is negative on the right, and then its bits are above those of any limit.
        (across * across.abs()).to_bits()
            <= (limit * (1.0 + 4.0 * f64::EPSILON) * self.run.length_squared()).to_bits()
    }
}

/// A polygon that a flood is visiting.
#[derive(Clone, Copy)]
struct Visit<'a> {
    polygon: PolygonView<'a>,
    mark: Mark,
    /// The centre of the circle, in the coordinates of the polygon's vertices.
    point: DVec2,
    /// Whether the filter allows everything, and its tile fits on one page of the visited set. A
    /// step within the tile then needs no look-up.
    is_plain: bool,
}

impl PolygonView<'_> {
    /// The number of each edge with its bearing of `point`, the last edge first.
    #[inline(always)]
    fn bearings(&self, point: DVec2) -> impl Iterator<Item = (usize, Bearing)> + use<'_> {
        let mut k = self.edges.len() - 1;
        let mut from = in_steps(self.edges[k].from);
        self.edges.iter().enumerate().map(move |(after, next)| {
            let to = in_steps(next.from);
            (replace(&mut k, after), Bearing::new(point, [replace(&mut from, to), to]))
        })
    }

    /// Visits the edges that `pick` passes, with their numbers and ends, the last edge first. Which
    /// they are cannot be predicted, so they are picked with no branch.
    #[inline(always)]
    fn for_picked_edges(
        &self,
        pick: impl Fn(&Edge) -> bool,
        mut each: impl FnMut(usize, [Vertex; 2]),
    ) {
        let (edges, mut first) = (self.edges, 0);
        while first < edges.len() {
            // Each bit stands for the edge that ends at one vertex, from `first` on.
            let end = edges.len().min(first + u64::BITS as usize);
            let add = |picked: u64, edge| 2 * picked + u64::from(pick(edge));
            let mut picked = edges[first..end - 1].iter().rfold(0, add);
            picked = add(picked, &edges[self.previous_edge(first)]);
            while picked != 0 {
                let after = first + picked.trailing_zeros() as usize;
                let k = self.previous_edge(after);
                picked &= picked - 1;
                each(k, [edges[k].from, edges[after].from]);
            }
            first = end;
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
    /// Visits the polygons that a circle reaches from `starts`.
    #[inline(always)]
    pub fn fill_circle(
        self,
        flood: &mut Flood,
        starts: &[PolygonIndex],
        circle: Circle,
        order: Order,
        mut each: impl FnMut(&PolygonView<'a>),
    ) {
        flood.begin(order, starts);
        let (mut visit, limit) = (self.first_visit(starts[0], circle), circle.limit());
        while let Some(mark) = flood.next(order, f64::INFINITY) {
            self.move_on(&mut visit, flood, mark, circle);
            each(&visit.polygon);
            let visited = if visit.is_plain { flood.visited.siblings(mark) } else { 0 };
            visit.polygon.for_picked_edges(
                |edge| edge.leads_past(visited),
                #[inline(always)]
                |k, ends| {
                    let distance = Bearing::new(visit.point, ends.map(in_steps)).distance();
                    self.cross_within(flood, order, &visit, k, [distance, limit]);
                },
            );
        }
    }

    #[inline(always)]
    fn first_visit(self, index: PolygonIndex, circle: Circle) -> Visit<'a> {
        let polygon = self.polygon(index);
        let is_plain =
            polygon.tile().polygons().len() <= PAGE as usize && self.allows_all_in(polygon.loaded);
        Visit { polygon, mark: Mark::default(), point: circle.centre_for(&polygon), is_plain }
    }

    #[inline(always)]
    fn move_on(self, visit: &mut Visit<'a>, flood: &Flood, mark: Mark, circle: Circle) {
        let index = flood.visited.index(mark);
        if index.coord == visit.polygon.index.coord {
            visit.polygon = visit.polygon.sibling(index.number);
        } else {
            *visit = self.first_visit(index, circle);
        }
        visit.mark = mark;
    }

    /// Lets the flood through the openings of edge `k` that are within `limit`. The edge as a whole
    /// is at `distance`. Tells whether a part of it within the limit may be a wall.
    #[inline(always)]
    fn cross_within(
        self,
        flood: &mut Flood,
        order: Order,
        visit: &Visit,
        k: usize,
        [distance, limit]: [f64; 2],
    ) -> bool {
        let Visit { polygon, mark, point, is_plain } = *visit;
        if is_plain && polygon.edges[k].is_inner() {
            let beyond = mark.sibling(polygon.edges[k].across(polygon.index.number).0);
            flood.reach_if(order, distance <= limit, distance, beyond);
            return false;
        }
        if distance > limit {
            return false;
        }
        if let Some(beyond) = polygon.beyond_whole_edge(k)
            && (is_plain || self.allows_index(beyond))
        {
            flood.reach(order, distance, beyond);
            return false;
        }
        self.cross_openings(flood, order, polygon.index, k, point, limit);
        true
    }

    /// Does the work of [`Self::cross_within`] for an edge that may have several openings.
    #[inline(never)]
    fn cross_openings(
        self,
        flood: &mut Flood,
        order: Order,
        index: PolygonIndex,
        k: usize,
        point: DVec2,
        limit: f64,
    ) {
        for opening in self.polygon(index).openings(k).filter(|it| self.allows_index(it.beyond)) {
            let distance = Bearing::new(point, opening.ends.map(in_steps)).distance();
            if distance <= limit {
                flood.reach(order, distance, opening.beyond);
            }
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
        circle: Circle,
    ) -> Option<(PolygonView<'a>, [Vertex; 2])> {
        let order = Order::NearestFirst;
        flood.begin(order, starts);
        let (mut visit, mut limit) = (self.first_visit(starts[0], circle), circle.limit());
        let mut nearest = None;
        while let Some(mark) = flood.next(order, limit) {
            self.move_on(&mut visit, flood, mark, circle);
            for (k, bearing) in visit.polygon.bearings(visit.point) {
                if !bearing.faces_within(limit) {
                    continue;
                }
                let (mut distance, mut ends) = (bearing.distance(), visit.polygon.edge_ends(k));
                if !visit.polygon.edges[k].is_wall() {
                    if !self.cross_within(flood, order, &visit, k, [distance, limit]) {
                        continue;
                    }
                    let part = self.nearest_of_edge(visit.polygon.index, k, visit.point);
                    let Some(part) = part else { continue };
                    (distance, ends) = part;
                }
                if distance <= limit {
                    limit = distance;
                    nearest = Some((mark, ends));
                }
            }
        }
        let (mark, ends) = nearest?;
        Some((self.graph.polygon_near(&visit.polygon, flood.visited.index(mark)), ends))
    }

    /// Tells quickly that a circle holds one storey of allowed floor and no wall, if that is plain.
    /// It then gives a radius, in sub-steps, within which all that floor is on the centre's `polygon`.
    pub fn open_floor(self, polygon: &PolygonView, circle: Circle) -> Option<f64> {
        let distance = self.open_floor_beyond(polygon, circle, &mut { MAX_OPEN_POLYGONS })?;
        Some(distance.sqrt() * Fine::PER_STEP as f64)
    }

    /// Checks a polygon and those that it leads to, away from the centre, and gives the distance to
    /// its nearest edge in the circle. A polygon may be checked twice, which the `budget` bounds.
    fn open_floor_beyond(
        self,
        polygon: &PolygonView,
        circle: Circle,
        budget: &mut u32,
    ) -> Option<f64> {
        *budget = budget.checked_sub(1).filter(|_| polygon.tile().layers().len() == 1)?;
        let (point, limit) = (circle.centre_for(polygon), circle.limit());
        let mut nearest = limit;
        for (k, bearing) in polygon.bearings(point) {
            if bearing.faces_within(limit) && bearing.distance() <= limit {
                nearest = nearest.min(bearing.distance());
                let beyond = polygon.beyond_whole_edge(k).filter(|&it| self.allows_index(it))?;
                self.open_floor_beyond(&self.polygon_near(polygon, beyond), circle, budget)?;
            }
        }
        Some(nearest)
    }

    /// The nearest of the walls along edge `k`, with its distance.
    #[inline(never)]
    fn nearest_of_edge(
        self,
        index: PolygonIndex,
        k: usize,
        point: DVec2,
    ) -> Option<(f64, [Vertex; 2])> {
        let mut nearest = None;
        self.walls_of_edge(&self.polygon(index), k, |ends| {
            let distance = Bearing::new(point, ends.map(in_steps)).distance();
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
