//! Walks a straight line along the floor, exactly.

use std::hint::select_unpredictable;

use glam::DVec2;
use navtile_core::predicates::{cross, cross_near, dot};
use navtile_core::{Exit, Fine};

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

/// Where a line leaves a polygon.
enum Leaving {
    /// Between the ends of this edge.
    Edge(usize),
    /// At the start of this edge.
    Vertex(usize),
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

    /// `side` is positive left of the line, which meets the polygon.
    ///
    /// Which edge it is cannot be predicted, so all are tested, with no branch.
    #[inline]
    fn leaving(&self, side: impl Fn(Fine) -> i64) -> Leaving {
        let mut before = side(self.edges[self.edges.len() - 1].from.into());
        let mut found = (0, 0, 0);
        for (next, edge) in self.edges.iter().enumerate() {
            let after = side(edge.from.into());
            let leaves = (before <= 0) & (after >= 0) & (before != after);
            (found, before) = (select_unpredictable(leaves, (next, before, after), found), after);
        }
        match found {
            (next, 0, _) => Leaving::Vertex(self.before(next)),
            (next, _, 0) => Leaving::Vertex(next),
            (next, ..) => Leaving::Edge(self.before(next)),
        }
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
    pub fn cast<'a>(
        &'a self,
        mut face: Face<'a>,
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
        loop {
            let (shift, end) = (face.origin - from, to - face.origin);
            let side = |local: Fine| cross_near(heading, shift + local);
            face = match face.leaving(side) {
                Leaving::Edge(k) if cross(face.run(k), end - face.edges[k].from.into()) >= 0 => {
                    break;
                }
                Leaving::Edge(k) => {
                    let edge = &face.edges[k];
                    let beyond = match edge.exit() {
                        Exit::Wall => None,
                        Exit::Polygon => Some(face.sibling(edge.across(face.place.index).0)),
                        Exit::Portal(border) => match face.slot.whole_join(border, edge.portal()) {
                            Some(join) => Some(self.face(Place {
                                coord: face.place.coord.neighbour(border),
                                index: join.polygon,
                            })),
                            None => self.pass(&face, k, side, filter),
                        },
                        Exit::Cut => self.pass(&face, k, side, filter),
                    };
                    let Some(beyond) = beyond.filter(|it| filter.allows(it.polygon.area)) else {
                        let [right, left] = face.ends(k).map(|end| side(end.into()) as f64);
                        return (face, Some(Impact { edge: k, along: right / (right - left) }));
                    };
                    crossed.push(beyond.id());
                    beyond
                }
                Leaving::Vertex(k) if dot(heading, end - face.edges[k].from.into()) <= 0 => break,
                Leaving::Vertex(k) => match self.round_vertex(&face, k, heading, filter, crossed) {
                    (beyond, None) => beyond,
                    stopped => return stopped,
                },
            };
        }
        (face, None)
    }

    /// The polygon beyond the place where a line crosses edge `k`.
    #[inline(never)]
    fn pass<'a>(
        &'a self,
        face: &Face<'a>,
        k: usize,
        side: impl Fn(Fine) -> i64,
        filter: &Filter,
    ) -> Option<Face<'a>> {
        let ways = face
            .openings(k)
            .filter(|way| side(way.ends[0].into()) <= 0 && side(way.ends[1].into()) >= 0);
        ways.map(|way| self.face_near(face, way.beyond)).find(|it| filter.allows(it.polygon.area))
    }

    /// Finds the polygon that `heading` leads into from the start of edge `k`, or else the wall
    /// there that is most nearly its way.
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
