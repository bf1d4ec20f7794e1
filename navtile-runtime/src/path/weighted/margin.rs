//! Moves a path off the borders of dearer ground.
//!
//! The cheapest path runs exactly along the edge of a road. An agent that follows it is then on the
//! grass for half of the way, and pays far more than was planned.

use glam::DVec2;
use navtile_core::{Corner, Edge, Fine};

use super::corridor::Bend;
use crate::graph::{FilteredGraph, PolygonId, PolygonIndex, PolygonView};

/// How far a point moves, in sub-steps. A straight border strays by a step to either side when it
/// is snapped to the lattice.
const MARGIN: f64 = 2.0 * Fine::PER_STEP as f64;

/// A leg hugs a border if the sine of the angle between them is less than this.
const HUGGING: f64 = 0.1;

/// A move may cost this share of what straying over the border would.
const MAX_PREMIUM: f64 = 0.01;

/// How many ever shorter moves are tried.
const TRIES: usize = 3;

#[derive(Default)]
pub struct Margins {
    fan: Vec<PolygonIndex>,
    crossed: Vec<PolygonId>,
    /// The cost of each leg, and the borders that each point's legs hug.
    legs: Vec<f64>,
    hugs: Vec<Hug>,
}

/// The borders that the two legs of one point run along.
#[derive(Clone, Copy, Default)]
struct Hug {
    /// The sum of their normals, which point to the cheap side.
    away: DVec2,
    /// How much more the legs would cost on the other side, up to what they cost on this one.
    stake: f64,
}

impl Margins {
    /// Moves the inner points whose legs hug a border, and gives what that adds to the cost.
    pub fn keep_off_borders(&mut self, graph: FilteredGraph, bends: &mut Vec<Bend>) -> f64 {
        drop_repeats(bends);
        self.hugs.clear();
        for points in bends.windows(3) {
            let hug = self.hug(graph, points);
            self.hugs.push(hug);
        }
        self.legs.clear();
        self.legs.extend(bends.windows(2).map(|it| it[0].rate * it[0].point.distance(it[1].point)));
        (0..self.hugs.len()).filter_map(|first| self.shift(graph, bends, first)).sum()
    }

    fn hug(&mut self, graph: FilteredGraph, points: &[Bend]) -> Hug {
        let (bend, mut hug) = (&points[1], Hug::default());
        let legs = [(points[0].point, points[0].rate), (points[2].point, bend.rate)]
            .map(|(end, rate)| ((end - bend.point).as_dvec2(), rate));
        let legs = legs.into_iter().filter(|(leg, _)| leg.length_squared() >= MARGIN * MARGIN);
        if legs.clone().next().is_none() {
            return hug;
        }
        let own = graph.polygon(bend.index);
        let is_here = |edge: &&Edge| own.point(edge.from) == bend.point;
        if own.edges.iter().find(is_here).is_some_and(|it| matches!(it.corner(), Corner::Wall(_))) {
            return hug;
        }
        graph.fan(&own, bend.point, &mut self.fan);
        for polygon in self.fan.iter().map(|&index| graph.polygon_near(&own, index)) {
            let dear = graph.filter.cost(polygon.area());
            for (leg, rate) in legs.clone().filter(|&(_, rate)| rate < dear) {
                if let Some((normal, length)) = hugged_edge(&polygon, bend.point, leg) {
                    hug.away += normal;
                    hug.stake += (dear - rate).min(rate) * length;
                }
            }
        }
        hug
    }

    /// Moves the point after the one at `first`, if it hugs a border and the move is cheap enough.
    fn shift(&mut self, graph: FilteredGraph, bends: &mut [Bend], first: usize) -> Option<f64> {
        let Hug { away, stake } = self.hugs[first];
        let (mut offset, allowed) = (away.try_normalize()? * MARGIN, MAX_PREMIUM * stake);
        let (before, bend, after) = (bends[first], bends[first + 1], bends[first + 2]);
        let old = self.legs[first] + self.legs[first + 1];
        // The cost grows in proportion to a short move, so the first try can fit.
        let [arriving, leaving] = [bend.point - before.point, after.point - bend.point]
            .map(|leg| leg.as_dvec2().normalize_or_zero());
        let growth = offset.dot(before.rate * arriving - bend.rate * leaving);
        offset *= (0.8 * allowed / growth.abs()).min(1.0);
        for _ in 0..TRIES {
            let point = bend.point + Fine::round(offset.x, offset.y);
            let (polygon, wall) =
                graph.cast(graph.polygon(bend.index), [bend.point, point], &mut ());
            let moved = Bend { point, index: polygon.index, ..bend };
            if wall.is_none()
                && let Some(arriving) = self.leg_cost(graph, &before, &moved)
                && let Some(leaving) = self.leg_cost(graph, &moved, &after)
                && arriving + leaving - old <= allowed
            {
                bends[first + 1] = moved;
                self.legs[first] = arriving;
                self.legs[first + 1] = leaving;
                return Some(arriving + leaving - old);
            }
            offset /= 4.0;
        }
        None
    }

    /// The cost of a straight leg, if it is clear.
    fn leg_cost(&mut self, graph: FilteredGraph, from: &Bend, to: &Bend) -> Option<f64> {
        let (first, leg) = (graph.polygon(from.index), [from.point, to.point]);
        self.crossed.clear();
        self.crossed.push(first.id());
        let (last, wall) = graph.cast(first, leg, &mut self.crossed);
        let arrives = wall.is_none() && graph.are_in_one_fan(&last, to.index, to.point);
        let rate = |id: &PolygonId| graph.filter.cost(graph.polygon_near(&first, id.index).area());
        arrives.then(|| match self.crossed.iter().all(|id| rate(id) == from.rate) {
            true => from.rate * from.point.distance(to.point),
            false => graph.segment_cost(leg, self.crossed.iter().copied()),
        })
    }
}

/// Of several points at one place, keeps the last, which has the rate of the leg from there.
fn drop_repeats(bends: &mut Vec<Bend>) {
    if bends.len() > 2 && bends[0].point != bends[bends.len() - 1].point {
        bends.dedup_by(|later, kept| {
            let is_repeat = later.point == kept.point;
            if is_repeat {
                *kept = *later;
            }
            is_repeat
        });
    }
}

/// The outward normal of an edge at `point` that `leg` runs along, and the leg's length.
fn hugged_edge(polygon: &PolygonView, point: Fine, leg: DVec2) -> Option<(DVec2, f64)> {
    (0..polygon.edges.len()).find_map(|k| {
        let [from, to] = polygon.edge_ends(k).map(|end| (polygon.point(end) - point).as_dvec2());
        let run = to - from;
        let touches = from.perp_dot(to) == 0.0 && from.dot(to) <= 0.0;
        let is_ahead = from.dot(leg).max(to.dot(leg)) > 0.0;
        let sideways = run.perp_dot(leg);
        let limit = HUGGING * HUGGING * run.length_squared() * leg.length_squared();
        (touches && is_ahead && sideways * sideways < limit)
            .then(|| (-run.perp().normalize(), leg.length()))
    })
}
