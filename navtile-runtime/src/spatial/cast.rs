//! Walks a straight line along the floor with exact tests: the counterpart of Detour's `raycast`.

use std::hint::select_unpredictable;

use navtile_core::geometry::{cross, cross_near, dot};
use navtile_core::{Edge, Exit, Fine, Vertex};

use crate::graph::{FilteredGraph, Hand, PolygonId, PolygonIndex, PolygonView};

/// Where a line meets a wall.
#[derive(Clone, Copy)]
pub struct WallHit {
    /// The edge that the wall is, or is a part of.
    pub edge: usize,
    /// The share of the way along that edge.
    pub along: f64,
}

/// Collects the polygons that a ray enters. `()` stands in where nobody wants them.
pub trait Crossed {
    fn push(&mut self, _: PolygonId) {}
    fn truncate(&mut self, _: usize) {}
    fn len(&self) -> usize {
        0
    }
}

impl Crossed for () {}

impl Crossed for Vec<PolygonId> {
    #[inline]
    fn push(&mut self, id: PolygonId) {
        self.push(id);
    }

    fn truncate(&mut self, len: usize) {
        self.truncate(len);
    }

    fn len(&self) -> usize {
        self.len()
    }
}

/// A ray in the coordinates of one tile, where testing a vertex takes two multiplications.
#[derive(Clone, Copy)]
struct LocalRay {
    /// Its direction, times the sub-steps in a step.
    slope: Fine,
    /// The value of [`Self::side`] at the tile's origin.
    offset: i64,
    /// Where it ends, from the tile's origin.
    end: Fine,
}

/// The edge where a ray leaves a polygon. If it leaves through a vertex, that is one of the ends.
#[derive(Clone, Copy)]
struct Crossing {
    k: usize,
    ends: [Vertex; 2],
    /// The [`LocalRay::side`] of its start.
    right: i64,
    /// That of its end.
    left: i64,
}

impl LocalRay {
    #[inline(always)]
    fn new([from, to]: [Fine; 2], origin: Fine) -> Self {
        let heading = to - from;
        let slope = Fine::new(heading.x * Fine::PER_STEP, heading.z * Fine::PER_STEP);
        Self { slope, offset: cross_near(heading, origin - from), end: to - origin }
    }

    /// Positive for a vertex on its left, and zero for one on its line.
    #[inline(always)]
    fn side(&self, Vertex { x, z }: Vertex) -> i64 {
        self.offset + self.slope.x * i64::from(z) - self.slope.z * i64::from(x)
    }

    /// Where it leaves a polygon that it meets.
    ///
    /// Which edge it is cannot be predicted, so all are tested, with no branch.
    #[inline(always)]
    fn exit_edge(&self, edges: &[Edge]) -> Crossing {
        let (mut before, mut end) = (self.side(edges[edges.len() - 1].from), usize::MAX);
        for (next, edge) in edges.iter().enumerate() {
            let after = self.side(edge.from);
            (end, before) = (select_unpredictable(before & !after < 0, next, end), after);
        }
        if end == usize::MAX {
            end = self.vertex_after_touch(edges);
        }
        let k = select_unpredictable(end == 0, edges.len(), end) - 1;
        let ends = [edges[k].from, edges[end].from];
        Crossing { k, ends, right: self.side(ends[0]), left: self.side(ends[1]) }
    }

    /// The same for a polygon that it has entered between the ends of the edge `entry`. Only the
    /// vertices on its right need a test. `right` is the [`Self::side`] of the first.
    #[inline(always)]
    fn exit_after(&self, polygon: &PolygonView, entry: u16, mut right: i64) -> Crossing {
        let mut k = polygon.next_edge(entry.into());
        loop {
            let next = polygon.next_edge(k);
            let to = polygon.edges[next].from;
            let left = self.side(to);
            if left >= 0 {
                return Crossing { k, ends: [polygon.edges[k].from, to], right, left };
            }
            k = next;
            right = left;
        }
    }

    /// The first vertex after it touches a polygon that lies all to its left.
    #[cold]
    fn vertex_after_touch(&self, edges: &[Edge]) -> usize {
        let side = |k: usize| self.side(edges[k % edges.len()].from);
        let touch = (0..edges.len()).find(|&k| side(k) == 0 && side(k + 1) > 0);
        touch.map_or(0, |k| (k + 1) % edges.len())
    }

    /// Whether it ends before it has crossed the line of an edge.
    #[inline(always)]
    fn ends_inside(&self, [start, finish]: [Vertex; 2]) -> bool {
        let [x, z] =
            [(start.x, finish.x), (start.z, finish.z)].map(|(a, b)| i64::from(b) - i64::from(a));
        cross_near(Fine::new(x, z), self.end - start.into()) >= 0
    }
}

impl PolygonView<'_> {
    /// Whether a ray from `point`, which is on the polygon, starts inside it or along its border.
    #[inline]
    pub fn contains_heading(&self, point: Fine, heading: Fine) -> bool {
        (0..self.edges.len()).all(|k| {
            cross(self.edge_vector(k), point - self.point(self.edges[k].from)) > 0
                || cross(self.edge_vector(k), heading) >= 0
        })
    }
}

/// A line is followed at most this far, in sub-steps. No mesh that fits in memory is so long.
const LONGEST: i64 = 1 << 44;

impl<'a> FilteredGraph<'a> {
    /// Chooses among the polygons that contain `from` one that a ray to `to` starts in, if any.
    #[inline]
    pub fn ray_start(self, containing: &[PolygonIndex], [from, to]: [Fine; 2]) -> PolygonView<'a> {
        let mut others = containing[1..].iter().map(|&index| self.polygon(index));
        others
            .find(|it| it.contains_heading(from, to - from))
            .unwrap_or_else(|| self.polygon(containing[0]))
    }

    /// Goes from `from`, which is on `polygon`, straight towards `to`, and adds the polygons that
    /// it enters to `crossed`. Gives the last of them, and the wall that stops it if one does.
    #[inline]
    pub fn cast<C: Crossed>(
        self,
        mut polygon: PolygonView<'a>,
        [from, to]: [Fine; 2],
        crossed: &mut C,
    ) -> (PolygonView<'a>, Option<WallHit>) {
        let mut heading = to - from;
        while heading.x.abs().max(heading.z.abs()) > LONGEST {
            heading = Fine::new(heading.x / 2, heading.z / 2);
        }
        let to = from + heading;
        if from == to {
            return (polygon, None);
        }
        let allows_all = self.allows_all();
        // This loop begins again wherever the ray does not enter a polygon through a whole edge.
        loop {
            let mut ray = LocalRay::new([from, to], polygon.origin);
            let mut crossing = ray.exit_edge(polygon.edges);
            while (crossing.right != 0) & (crossing.left != 0) {
                if ray.ends_inside(crossing.ends) {
                    return (polygon, None);
                }
                let edge = &polygon.edges[crossing.k];
                let (next, entry) = if edge.is_inner() {
                    let (number, entry) = edge.across(polygon.index.number);
                    (polygon.sibling(number), entry)
                } else if let Exit::Portal(side) = edge.exit()
                    && let Some(link) = polygon.loaded.whole_link(side, edge.portal())
                {
                    let coord = polygon.index.coord.neighbour(side);
                    let next = self.polygon(PolygonIndex { coord, number: link.polygon });
                    ray = LocalRay::new([from, to], next.origin);
                    (next, link.edge)
                } else {
                    break;
                };
                if !allows_all && !self.allows(&next) {
                    break;
                }
                polygon = next;
                crossed.push(polygon.id());
                crossing = ray.exit_after(&polygon, entry, crossing.right);
            }
            let Crossing { k, ends, right, left } = crossing;
            if (right == 0) | (left == 0) {
                let (k, vertex) =
                    if right == 0 { (k, ends[0]) } else { (polygon.next_edge(k), ends[1]) };
                if dot(heading, ray.end - vertex.into()) <= 0 {
                    return (polygon, None);
                }
                match self.round_vertex(polygon.index, k, heading, crossed) {
                    (beyond, None) => polygon = beyond,
                    stopped => return stopped,
                }
                continue;
            }
            let may_open = !polygon.edges[k].is_wall();
            let Some(next) =
                may_open.then(|| self.cross_edge(polygon.index, k, [from, to])).flatten()
            else {
                let along = right as f64 / (right - left) as f64;
                return (polygon, Some(WallHit { edge: k, along }));
            };
            polygon = self.polygon(next);
            crossed.push(polygon.id());
        }
    }

    /// The allowed polygon beyond the place where a line crosses edge `k`.
    #[inline(never)]
    fn cross_edge(self, index: PolygonIndex, k: usize, ends: [Fine; 2]) -> Option<PolygonIndex> {
        let polygon = self.polygon(index);
        let ray = LocalRay::new(ends, polygon.origin);
        let openings = polygon
            .openings(k)
            .filter(|opening| ray.side(opening.ends[0]) <= 0 && ray.side(opening.ends[1]) >= 0);
        openings.map(|opening| opening.beyond).find(|&it| self.allows_index(it))
    }

    /// Continues a ray that passes exactly through the start of edge `k`. Gives the polygon that it
    /// goes on in, or else whichever wall at that vertex is closer to its heading.
    #[cold]
    fn round_vertex<C: Crossed>(
        self,
        start: PolygonIndex,
        k: usize,
        heading: Fine,
        crossed: &mut C,
    ) -> (PolygonView<'a>, Option<WallHit>) {
        let start = self.polygon(start);
        let (pivot, count) = (start.point(start.edges[k].from), crossed.len());
        let sweep = |hand, crossed: &mut C| {
            crossed.truncate(count);
            let (mut polygon, mut edge) =
                (start, if hand == Hand::Right { k } else { start.previous_edge(k) });
            // A whole turn would pass every heading, so this ends at the heading or at a wall.
            while let Some(next) = self.turn(&polygon, edge, pivot, hand) {
                (polygon, edge) = next;
                crossed.push(polygon.id());
                if polygon.contains_heading(pivot, heading) {
                    return (polygon, None);
                }
            }
            let along = polygon.project(edge, pivot);
            (polygon, Some(WallHit { edge, along }))
        };
        let right = sweep(Hand::Right, crossed);
        let Some(right_wall) = right.1 else { return right };
        let left = sweep(Hand::Left, crossed);
        let Some(left_wall) = left.1 else { return left };
        let forward = |polygon: &PolygonView, wall: WallHit| {
            polygon.edge_vector(wall.edge).as_dvec2().normalize().dot(heading.as_dvec2())
        };
        if forward(&right.0, right_wall) > -forward(&left.0, left_wall) {
            sweep(Hand::Right, crossed)
        } else {
            left
        }
    }
}
