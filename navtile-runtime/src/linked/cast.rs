//! Walks a straight line along the floor, exactly.

use std::hint::select_unpredictable;

use glam::DVec2;
use navtile_core::predicates::{cross, cross_near, dot};
use navtile_core::{Edge, Exit, Fine, Vertex};

use super::{Face, Hand, Linked, Place, PolygonId};
use crate::filter::Filter;

/// Where a line meets a wall.
#[derive(Clone, Copy)]
pub struct Impact {
    /// The edge that the wall is, or is a part of.
    pub edge: usize,
    /// The share of the way along that edge.
    pub along: f64,
}

/// The edge where a line leaves a polygon that it meets, and the `side` of the line that each end
/// of that edge is on: positive on the left, and zero for an end that the line leaves through.
///
/// Which edge it is cannot be predicted, so all are tested, with no branch.
#[inline(always)]
fn leaving(edges: &[Edge], side: impl Fn(Vertex) -> i64) -> (usize, [Vertex; 2], [i64; 2]) {
    let (mut before, mut end) = (side(edges[edges.len() - 1].from), 0);
    for (next, edge) in edges.iter().enumerate() {
        let after = side(edge.from);
        (end, before) = (
            select_unpredictable((before <= 0) & (after >= 0) & (before != after), next, end),
            after,
        );
    }
    let k = select_unpredictable(end == 0, edges.len(), end) - 1;
    let ends = [edges[k].from, edges[end].from];
    (k, ends, [side(ends[0]), side(ends[1])])
}

impl Face<'_> {
    /// The direction of edge `k`.
    #[inline]
    pub fn run(&self, k: usize) -> Fine {
        let [from, to] = self.ends(k);
        Fine::from(to) - from.into()
    }

    /// The share of the way along edge `k` that is nearest to `point`, on the edge's whole line.
    pub fn share(&self, k: usize, point: DVec2) -> f64 {
        let run = self.run(k).as_dvec2();
        run.dot(point - Fine::from(self.edges[k].from).as_dvec2()) / run.length_squared()
    }

    /// Whether a line from its `point` stays on it for a while.
    pub fn leads(&self, point: Fine, heading: Fine) -> bool {
        (0..self.edges.len()).all(|k| {
            cross(self.run(k), point - self.point(self.edges[k].from)) > 0
                || cross(self.run(k), heading) >= 0
        })
    }
}

/// A line is followed at most this far, in sub-steps. No mesh that fits in memory is so long.
const LONGEST: i64 = 1 << 44;

impl Linked {
    /// Of the polygons that hold `from`, one from which a line to `to` can set off, if any can.
    #[inline]
    pub fn leading(&self, homes: &[Place], [from, to]: [Fine; 2]) -> Face<'_> {
        let mut others = homes[1..].iter().map(|&home| self.face(home));
        others.find(|home| home.leads(from, to - from)).unwrap_or_else(|| self.face(homes[0]))
    }

    /// Goes from `from`, which is on `face`, straight towards `to`, and adds the polygons that it
    /// enters to `crossed`. Gives the last of them, and the wall that stops it if one does.
    #[inline]
    pub fn cast<'a>(
        &'a self,
        face: Face<'a>,
        [from, to]: [Fine; 2],
        filter: &Filter,
        crossed: &mut Vec<PolygonId>,
    ) -> (Face<'a>, Option<Impact>) {
        let mut heading = to - from;
        while heading.x.abs().max(heading.z.abs()) > LONGEST {
            heading = Fine::new(heading.x / 2, heading.z / 2);
        }
        let to = from + heading;
        if from == to {
            return (face, None);
        }
        // Most steps are within a tile or through a whole portal, and need no `Face`.
        let (mut slot, mut place, mut origin) = (face.slot, face.place, face.origin);
        let mut polygon = face.polygon;
        loop {
            let (shift, end) = (origin - from, to - origin);
            let side = |vertex: Vertex| cross_near(heading, shift + vertex.into());
            let edges = slot.tile.edges(polygon);
            let (k, ends, [right, left]) = leaving(edges, side);
            let here = |slot, place, origin| Face { slot, place, polygon, edges, origin };
            if (right == 0) | (left == 0) {
                let face = here(slot, place, origin);
                let k = if right == 0 { k } else { face.after(k) };
                if dot(heading, end - edges[k].from.into()) <= 0 {
                    return (face, None);
                }
                match self.round_vertex(&face, k, heading, filter, crossed) {
                    (beyond, None) => Face { slot, place, origin, polygon, .. } = beyond,
                    stopped => return stopped,
                }
                continue;
            }
            let [start, finish] = [Fine::from(ends[0]), Fine::from(ends[1])];
            if cross(finish - start, end - start) >= 0 {
                return (here(slot, place, origin), None);
            }
            let beyond = match edges[k].exit() {
                Exit::Wall => None,
                Exit::Polygon => {
                    Some((slot, Place { index: edges[k].across(place.index).0, ..place }))
                }
                exit => {
                    let whole = match exit {
                        Exit::Portal(border) => {
                            slot.whole_link(border, edges[k].portal()).map(|join| Place {
                                coord: place.coord.neighbour(border),
                                index: join.polygon,
                            })
                        }
                        _ => None,
                    };
                    whole
                        .or_else(|| self.pass(&here(slot, place, origin), k, side, filter))
                        .map(|place| (self.slot(place.coord), place))
                }
            };
            let beyond = beyond
                .map(|(slot, place)| (slot, place, &slot.tile.polygons()[place.index as usize]));
            let Some(beyond) = beyond.filter(|it| filter.allows(it.2.area)) else {
                let along = right as f64 / (right - left) as f64;
                return (here(slot, place, origin), Some(Impact { edge: k, along }));
            };
            (slot, place, polygon) = beyond;
            origin = self.settings.origin(place.coord);
            crossed.push(slot.id(place));
        }
    }

    /// The polygon beyond the place where a line crosses edge `k`.
    #[inline(never)]
    fn pass(
        &self,
        face: &Face,
        k: usize,
        side: impl Fn(Vertex) -> i64,
        filter: &Filter,
    ) -> Option<Place> {
        let ways = face.openings(k).filter(|way| side(way.ends[0]) <= 0 && side(way.ends[1]) >= 0);
        ways.map(|way| way.beyond)
            .find(|&it| filter.allows_all() || filter.allows(self.face(it).polygon.area))
    }

    /// Finds the polygon that `heading` leads into from the start of edge `k`, or else the wall
    /// there that is most nearly its way.
    #[cold]
    fn round_vertex<'a>(
        &'a self,
        start: &Face<'a>,
        k: usize,
        heading: Fine,
        filter: &Filter,
        crossed: &mut Vec<PolygonId>,
    ) -> (Face<'a>, Option<Impact>) {
        let (pivot, count) = (start.point(start.edges[k].from), crossed.len());
        let sweep = |hand, crossed: &mut Vec<PolygonId>| {
            crossed.truncate(count);
            let (mut face, mut edge) =
                (*start, if hand == Hand::Right { k } else { start.before(k) });
            // A whole turn would pass every heading, so this ends at the heading or at a wall.
            while let Some(next) = self.turn(&face, edge, pivot, hand, filter) {
                (face, edge) = next;
                crossed.push(face.id());
                if face.leads(pivot, heading) {
                    return (face, None);
                }
            }
            let along = face.share(edge, (pivot - face.origin).as_dvec2());
            (face, Some(Impact { edge, along }))
        };
        let right = sweep(Hand::Right, crossed);
        let Some(right_wall) = right.1 else { return right };
        let left = sweep(Hand::Left, crossed);
        let Some(left_wall) = left.1 else { return left };
        let forward = |face: &Face, wall: Impact| {
            face.run(wall.edge).as_dvec2().normalize().dot(heading.as_dvec2())
        };
        if forward(&right.0, right_wall) > -forward(&left.0, left_wall) {
            sweep(Hand::Right, crossed)
        } else {
            left
        }
    }
}
