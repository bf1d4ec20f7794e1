//! Moves a path off the borders of dearer ground.
//!
//! The cheapest path runs exactly along the edge of a road. An agent that follows it is then on the
//! grass for half of the way, and pays far more than was planned.

use glam::DVec2;
use navtile_core::geometry::{cross, dot};
use navtile_core::{Corner, Fine};

use super::corridor::Bend;
use crate::graph::{FilteredGraph, Hand, PolygonId, PolygonIndex, PolygonView};

/// How far a point moves, in sub-steps. A straight border strays by a step to either side when it
/// is snapped to the lattice.
const MARGIN: f64 = 2.0 * Fine::PER_STEP as f64;

/// A leg hugs a border if the sine of the angle between them is less than this.
const HUGGING: f64 = 0.1;

/// A move may cost this share of what straying over the border would.
const MAX_PREMIUM: f64 = 0.01;

/// How many ever shorter moves are tried.
const TRIES: usize = 3;

#[derive(Clone, Default)]
pub struct Margins {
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
        self.hugs.extend(bends.windows(3).map(|points| hug(graph, points)));
        self.legs.clear();
        self.legs.extend(bends.windows(2).map(|it| it[0].rate * it[0].point.distance(it[1].point)));
        (0..self.hugs.len()).filter_map(|first| self.shift(graph, bends, first)).sum()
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
            if let Some((index, arriving)) = self.walk(graph, &before, point)
                && let moved = (Bend { point, index, ..bend })
                && let Some(leaving) = self.cost_of_leg(graph, &moved, &after)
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

    /// The cost of the straight leg between two points, if it is clear and comes to the right storey.
    pub fn cost_of_leg(&mut self, graph: FilteredGraph, from: &Bend, to: &Bend) -> Option<f64> {
        let (last, cost) = self.walk(graph, from, to.point)?;
        graph.are_in_one_fan(&graph.polygon(last), to.index, to.point).then_some(cost)
    }

    /// The last polygon and the cost of a straight leg, if it is clear.
    fn walk(&mut self, graph: FilteredGraph, from: &Bend, to: Fine) -> Option<(PolygonIndex, f64)> {
        let (first, leg) = (graph.polygon(from.index), [from.point, to]);
        self.crossed.clear();
        self.crossed.push(first.id());
        let (last, None) = graph.cast(first, leg, &mut self.crossed) else { return None };
        let rate = |id: &PolygonId| graph.filter.cost(graph.polygon_near(&first, id.index).area());
        let cost = match self.crossed.iter().all(|id| rate(id) == from.rate) {
            true => from.rate * from.point.distance(to),
            false => graph.segment_cost(leg, self.crossed.iter().copied()),
        };
        Some((last.index, cost))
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

/// Goes round the middle of three points, and sums up the borders there that its legs run along.
fn hug(graph: FilteredGraph, points: &[Bend]) -> Hug {
    let (bend, mut hug) = (&points[1], Hug::default());
    let legs = [(points[0].point, points[0].rate), (points[2].point, bend.rate)]
        .map(|(end, rate)| ((end - bend.point).as_dvec2(), rate));
    let own = graph.polygon(bend.index);
    let Some([right, left]) = edges_at(&own, bend.point) else { return hug };
    for (hand, mut k, sign) in [(Hand::Right, right, 1.0), (Hand::Left, left, -1.0)] {
        let mut polygon = own;
        while let Some((next, next_edge)) = graph.turn(&polygon, k, bend.point, hand) {
            let [here, beyond] = [polygon.area(), next.area()].map(|area| graph.filter.cost(area));
            let dear = here.max(beyond);
            for (leg, rate) in legs.into_iter().filter(|&(_, rate)| here != beyond && rate < dear) {
                let run = polygon.edge_vector(k).as_dvec2();
                if runs_along(leg, sign * run) {
                    hug.away += run.perp().normalize() * (beyond - here).signum();
                    hug.stake += (dear - rate).min(rate) * leg.length();
                }
            }
            if next.index == own.index {
                return hug;
            }
            (polygon, k) = (next, next_edge);
        }
    }
    hug
}

/// The edges by which to go round a point of a polygon's outline, to the right and to the left.
/// There are none for the corner of a wall, which stays where it is.
fn edges_at(polygon: &PolygonView, point: Fine) -> Option<[usize; 2]> {
    let offset = |k: usize| point - polygon.point(polygon.edges[k].from);
    let mut edges = 0..polygon.edges.len();
    match edges.clone().find(|&k| offset(k) == Fine::default()) {
        Some(k) if matches!(polygon.edges[k].corner(), Corner::Wall(_)) => None,
        Some(k) => Some([k, polygon.previous_edge(k)]),
        None => {
            let is_within = |&k: &usize| {
                let [from, to] = [offset(k), offset(polygon.next_edge(k))];
                cross(from, to) == 0 && dot(from, to) < 0
            };
            edges.find(is_within).map(|k| [k; 2])
        }
    }
}

/// Whether a leg that is long enough to matter hugs a border which leaves the same point.
fn runs_along(leg: DVec2, border: DVec2) -> bool {
    let (sideways, squared) = (border.perp_dot(leg), leg.length_squared());
    squared >= MARGIN * MARGIN
        && border.dot(leg) > 0.0
        && sideways * sideways < HUGGING * HUGGING * border.length_squared() * squared
}
