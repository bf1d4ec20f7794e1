//! Walks a straight line along the floor, exactly.

use std::hint::select_unpredictable;

use glam::DVec2;
use navtile_core::geometry::{cross, cross_near, dot};
use navtile_core::{Edge, Exit, Fine, Vertex};

use super::{Hand, PolygonId, PolygonIndex, PolygonView, TileGraph};
use crate::filter::Filter;

/// Where a line meets a wall.
#[derive(Clone, Copy)]
pub struct Impact {
    /// The edge that the wall is, or is a part of.
    pub edge: usize,
    /// The share of the way along that edge.
    pub along: f64,
}

/// A line as one tile sees it.
#[derive(Clone, Copy)]
struct Line {
    /// Its direction, times the sub-steps in a step.
    slope: Fine,
    /// The side of the tile's origin.
    offset: i64,
    /// From the tile's origin.
    end: Fine,
}

impl Line {
    #[inline(always)]
    fn new([from, to]: [Fine; 2], origin: Fine) -> Self {
        let heading = to - from;
        let slope = Fine::new(heading.x * Fine::PER_STEP, heading.z * Fine::PER_STEP);
        Self { slope, offset: cross_near(heading, origin - from), end: to - origin }
    }

    /// Positive on its left.
    #[inline(always)]
    fn side(&self, Vertex { x, z }: Vertex) -> i64 {
        self.offset + self.slope.x * i64::from(z) - self.slope.z * i64::from(x)
    }

    /// The edge where it leaves a polygon that it meets, with that edge's ends. If it leaves through
    /// a vertex, that is one of them.
    ///
    /// Which edge it is cannot be predicted, so all are tested, with no branch.
    #[inline(always)]
    fn leaving(&self, edges: &[Edge]) -> (usize, [Vertex; 2]) {
        let (mut before, mut end) = (self.side(edges[edges.len() - 1].from), usize::MAX);
        for (next, edge) in edges.iter().enumerate() {
            let after = self.side(edge.from);
            (end, before) = (select_unpredictable(before & !after < 0, next, end), after);
        }
        if end == usize::MAX {
            end = self.past_touch(edges);
        }
        let k = select_unpredictable(end == 0, edges.len(), end) - 1;
        (k, [edges[k].from, edges[end].from])
    }

    /// The first vertex after it touches a polygon that lies all to its left.
    #[cold]
    fn past_touch(&self, edges: &[Edge]) -> usize {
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

impl TileGraph {
    /// Of the polygons that hold `from`, one from which a line to `to` can set off, if any can.
    #[inline]
    pub fn leading(&self, homes: &[PolygonIndex], [from, to]: [Fine; 2]) -> PolygonView<'_> {
        let mut others = homes[1..].iter().map(|&home| self.face(home));
        others.find(|home| home.leads(from, to - from)).unwrap_or_else(|| self.face(homes[0]))
    }

    /// Goes from `from`, which is on `face`, straight towards `to`, and adds the polygons that it
    /// enters to `crossed`. Gives the last of them, and the wall that stops it if one does.
    ///
    /// At a fork it takes the first branch, or the best for a target whose `height` is given.
    #[inline]
    pub fn cast<'a>(
        &'a self,
        mut face: PolygonView<'a>,
        [from, to]: [Fine; 2],
        height: Option<f64>,
        filter: &Filter,
        crossed: &mut Vec<PolygonId>,
    ) -> (PolygonView<'a>, Option<Impact>) {
        let mut heading = to - from;
        while heading.x.abs().max(heading.z.abs()) > LONGEST {
            heading = Fine::new(heading.x / 2, heading.z / 2);
        }
        let to = from + heading;
        if from == to {
            return (face, None);
        }
        loop {
            let line = Line::new([from, to], face.origin);
            // Most steps are within a tile.
            let (k, ends, [right, left]) = loop {
                let (k, ends) = line.leaving(face.edges);
                let [right, left] = ends.map(|end| line.side(end));
                if (right == 0) | (left == 0) {
                    break (k, ends, [right, left]);
                }
                if line.ends_inside(ends) {
                    return (face, None);
                }
                let edge = &face.edges[k];
                let next = (edge.exit() == Exit::Polygon)
                    .then(|| face.sibling(edge.across(face.place.index).0));
                match next.filter(|next| filter.allows(next.polygon.area)) {
                    Some(next) => face = next,
                    None => break (k, ends, [right, left]),
                }
                crossed.push(face.id());
            };
            if (right == 0) | (left == 0) {
                let (k, vertex) = if right == 0 { (k, ends[0]) } else { (face.after(k), ends[1]) };
                if dot(heading, line.end - vertex.into()) <= 0 {
                    return (face, None);
                }
                match self.round_vertex(face, k, heading, filter, crossed) {
                    (beyond, None) => face = beyond,
                    stopped => return stopped,
                }
                continue;
            }
            let beyond = match face.edges[k].exit() {
                Exit::Portal(side) => match face.slot.whole_link(side, face.edges[k].portal()) {
                    Some(link) => Some(PolygonIndex {
                        coord: face.place.coord.neighbour(side),
                        index: link.polygon,
                    }),
                    None => self.pass(face, k, [from, to], height, filter, crossed),
                },
                Exit::Cut => self.pass(face, k, [from, to], height, filter, crossed),
                Exit::Wall | Exit::Polygon => None,
            };
            match beyond.map(|it| self.face(it)).filter(|it| filter.allows(it.polygon.area)) {
                Some(next) => face = next,
                None => {
                    return (
                        face,
                        Some(Impact { edge: k, along: right as f64 / (right - left) as f64 }),
                    );
                }
            }
            crossed.push(face.id());
        }
    }

    /// The polygon beyond the place where a line crosses edge `k`.
    #[inline(never)]
    fn pass(
        &self,
        face: PolygonView,
        k: usize,
        ends: [Fine; 2],
        height: Option<f64>,
        filter: &Filter,
        crossed: &mut Vec<PolygonId>,
    ) -> Option<PolygonIndex> {
        let line = Line::new(ends, face.origin);
        let ways = face
            .openings(k)
            .filter(|way| line.side(way.ends[0]) <= 0 && line.side(way.ends[1]) >= 0);
        let mut ways = ways
            .map(|way| way.beyond)
            .filter(|&it| filter.allows_all() || filter.allows(self.face(it).polygon.area));
        match height {
            Some(height) if face.slot.has_a_fork() => {
                ways.min_by_key(|&way| self.shortfall(way, ends, height, filter, crossed))
            }
            _ => ways.next(),
        }
    }

    /// How far short of its target a line stops on one branch of a fork, in sub-steps: in plan, and
    /// then in height. It takes the first branch of later forks, or the cost would double at each.
    #[cold]
    fn shortfall(
        &self,
        branch: PolygonIndex,
        ends @ [_, to]: [Fine; 2],
        height: f64,
        filter: &Filter,
        crossed: &mut Vec<PolygonId>,
    ) -> [u64; 2] {
        let count = crossed.len();
        let (face, wall) = self.cast(self.face(branch), ends, None, filter, crossed);
        crossed.truncate(count);
        let end = wall.map_or(to, |wall| face.point_on_edge(wall.edge, wall.along));
        let rise = self.settings.length_to_fine(self.position(&face, end).y - height);
        [end.distance(to) as u64, rise.abs() as u64]
    }

    /// Finds the polygon that `heading` leads into from the start of edge `k`, or else the wall
    /// there that is most nearly its way.
    #[cold]
    fn round_vertex<'a>(
        &'a self,
        start: PolygonView<'a>,
        k: usize,
        heading: Fine,
        filter: &Filter,
        crossed: &mut Vec<PolygonId>,
    ) -> (PolygonView<'a>, Option<Impact>) {
        let (pivot, count) = (start.point(start.edges[k].from), crossed.len());
        let sweep = |hand, crossed: &mut Vec<PolygonId>| {
            crossed.truncate(count);
            let (mut face, mut edge) =
                (start, if hand == Hand::Right { k } else { start.before(k) });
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
        let forward = |face: &PolygonView, wall: Impact| {
            face.run(wall.edge).as_dvec2().normalize().dot(heading.as_dvec2())
        };
        if forward(&right.0, right_wall) > -forward(&left.0, left_wall) {
            sweep(Hand::Right, crossed)
        } else {
            left
        }
    }
}
