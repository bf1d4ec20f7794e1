//! The cheapest path over either side's polygons, by brute force: a search over points spaced along
//! every shared edge, whose best path is then refined. Its cost is that of a real path, so it is
//! never below the true least.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};

use anyhow::{Context, Result};
use navtile::{DVec2, DVec3};

use crate::level::AGENT;
use crate::plan::{bounds, contains, distance_to_segment, edges, plan};
use crate::scene::Pair;

/// How far apart two edges may be and still be one, in metres. Detour's corners are `f32`.
const TOUCHING: f64 = 0.005;
/// The width of the buckets that find neighbouring polygons, in metres.
const BUCKET: f64 = 8.0;
/// Each pass of the refinement looks this share as far as the one before.
const NARROWING: f64 = 0.8;
const REFINEMENTS: usize = 30;

/// A convex polygon, and what a metre of it costs.
pub struct PricedPolygon {
    pub corners: Vec<DVec3>,
    pub cost: f64,
}

/// A point on an edge that two polygons share.
#[derive(Clone, Copy)]
struct Sample {
    point: DVec2,
    edge: [DVec2; 2],
    polygons: [usize; 2],
}

/// A point of a path, the edge that it may move along, and the cost of a metre on the way to it.
struct Waypoint {
    point: DVec2,
    edge: [DVec2; 2],
    cost: f64,
}

pub struct Cheapest {
    polygons: Vec<PricedPolygon>,
    samples: Vec<Sample>,
    /// The samples on each polygon's outline.
    outlines: Vec<Vec<usize>>,
    spacing: f64,
}

impl Cheapest {
    /// Puts samples at most `spacing` metres apart along every shared edge, and at its ends.
    pub fn new(polygons: Vec<PricedPolygon>, spacing: f64) -> Self {
        let (mut samples, mut outlines) = (Vec::new(), vec![Vec::new(); polygons.len()]);
        for pair in nearby_pairs(&polygons) {
            let [first, second] = pair.map(|index| &polygons[index].corners);
            let shared =
                edges(first).flat_map(|a| edges(second).filter_map(move |b| overlap(a, b)));
            for edge @ [from, to] in shared {
                let pieces = (from.distance(to) / spacing).ceil();
                for piece in 0..=pieces as u32 {
                    pair.iter().for_each(|&polygon| outlines[polygon].push(samples.len()));
                    let point = from.lerp(to, f64::from(piece) / pieces);
                    samples.push(Sample { point, edge, polygons: pair });
                }
            }
        }
        Self { polygons, samples, outlines, spacing }
    }

    /// The least cost between two positions.
    pub fn cost(&self, pair: Pair) -> Result<f64> {
        let mut path = self.search(pair).context("the reference finds no path")?;
        let reaches = std::iter::successors(Some(self.spacing), |reach| Some(reach * NARROWING));
        let costs = reaches.take(REFINEMENTS).map(|reach| refine(&mut path, reach));
        Ok(costs.fold(f64::INFINITY, f64::min))
    }

    /// The polygon under a position. Of several storeys it takes the nearest.
    fn locate(&self, position: [f64; 3]) -> Option<usize> {
        let point = plan(position);
        let height_gap = |polygon: &PricedPolygon| {
            let ring = Vec::from_iter(polygon.corners.iter().map(|&corner| plan(corner)));
            let is_near = |edge| distance_to_segment(point, edge) < 2.0 * TOUCHING;
            let sum: f64 = polygon.corners.iter().map(|corner| corner.y).sum();
            let gap = (sum / ring.len() as f64 - position[1]).abs();
            (contains(&ring, point) || edges(&ring).any(is_near)).then_some(gap)
        };
        let gaps = (0..).zip(&self.polygons).filter_map(|(at, it)| Some((at, height_gap(it)?)));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// A* over the samples, with an estimate that is never too high.
    fn search(&self, [from, to]: Pair) -> Option<Vec<Waypoint>> {
        let ends = [self.locate(from)?, self.locate(to)?];
        let (start, goal) = (self.samples.len(), self.samples.len() + 1);
        let sample = |node: usize| match node.checked_sub(start) {
            None => self.samples[node],
            Some(end) => {
                let point = plan([from, to][end]);
                Sample { point, edge: [point; 2], polygons: [ends[end]; 2] }
            }
        };
        let least = self.polygons.iter().map(|polygon| polygon.cost).fold(f64::INFINITY, f64::min);
        let mut spent = vec![f64::INFINITY; goal + 1];
        // For each node, the one before it and the polygon between the two.
        let mut parents = vec![[start, ends[0]]; goal + 1];
        let mut is_closed = vec![false; goal + 1];
        spent[start] = 0.0;
        // The bits of floats that are not negative sort as the floats do.
        let mut open = BinaryHeap::from([Reverse((0, start))]);
        while !is_closed[goal] {
            let Reverse((_, node)) = open.pop()?;
            if std::mem::replace(&mut is_closed[node], true) {
                continue;
            }
            let here = sample(node);
            // The parent has already offered a straight way across the polygon between the two.
            let crossed = (node != start).then_some(parents[node][1]);
            for polygon in here.polygons.into_iter().filter(|&it| Some(it) != crossed) {
                let outline = self.outlines[polygon].iter().copied();
                for next in outline.chain((polygon == ends[1]).then_some(goal)) {
                    if is_closed[next] {
                        continue;
                    }
                    let point = sample(next).point;
                    let cost =
                        spent[node] + here.point.distance(point) * self.polygons[polygon].cost;
                    if cost < spent[next] {
                        spent[next] = cost;
                        parents[next] = [node, polygon];
                        let estimate = cost + least * point.distance(plan(to));
                        open.push(Reverse((estimate.to_bits(), next)));
                    }
                }
            }
        }
        let back = std::iter::successors(Some(goal), |&it| (it != start).then(|| parents[it][0]));
        let mut path = Vec::from_iter(back.map(|node| {
            let Sample { point, edge, .. } = sample(node);
            Waypoint { point, edge, cost: self.polygons[parents[node][1]].cost }
        }));
        path.reverse();
        Some(path)
    }
}

/// Moves all the points at once to the best of a few places within `reach` along their edges, and
/// gives the path's cost.
fn refine(path: &mut [Waypoint], reach: f64) -> f64 {
    const SHIFTS: [f64; 5] = [0.0, -0.5, 0.5, -1.0, 1.0];
    let places = Vec::from_iter(path.iter().map(|&Waypoint { point, edge: [a, b], .. }| {
        SHIFTS.map(|shift| a.move_towards(b, (a.distance(point) + shift * reach).max(0.0)))
    }));
    let (mut spent, mut choices) = ([0.0; SHIFTS.len()], Vec::new());
    for (leg, waypoint) in places.windows(2).zip(&path[1..]) {
        let best = leg[1].map(|to| {
            let ways =
                (0..SHIFTS.len()).map(|k| (spent[k] + leg[0][k].distance(to) * waypoint.cost, k));
            ways.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are shifts")
        });
        spent = best.map(|(cost, _)| cost);
        choices.push(best.map(|(_, choice)| choice));
    }
    let mut choice = 0;
    for (at, before) in choices.iter().enumerate().rev() {
        choice = before[choice];
        path[at].point = places[at][choice];
    }
    spent[0]
}

/// The pairs of polygons whose boxes share a bucket.
fn nearby_pairs(polygons: &[PricedPolygon]) -> BTreeSet<[usize; 2]> {
    let mut buckets: HashMap<[i32; 2], Vec<usize>> = HashMap::new();
    let mut pairs = BTreeSet::new();
    for (index, polygon) in polygons.iter().enumerate() {
        let [low, high] = bounds(polygon.corners.iter().map(|&corner| plan(corner)));
        let [low, high] =
            [low - TOUCHING, high + TOUCHING].map(|at| (at / BUCKET).floor().as_ivec2());
        for key in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| [x, z])) {
            let bucket = buckets.entry(key).or_default();
            pairs.extend(bucket.iter().map(|&other| [other, index]));
            bucket.push(index);
        }
    }
    pairs
}

/// The stretch along which two edges face each other on one storey.
fn overlap([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> Option<[DVec2; 2]> {
    let (origin, length) = (plan(a), plan(b - a).length());
    let axis = plan(b - a) / length;
    let [far, near] = [c, d].map(|end| axis.dot(plan(end) - origin));
    let (low, high) = (near.max(0.0), far.min(length));
    let on_other = |along: f64| d.lerp(c, (along - near) / (far - near));
    let is_in_line = |along| axis.perp_dot(plan(on_other(along)) - origin).abs() < TOUCHING;
    let middle = low.midpoint(high);
    let rise = on_other(middle).y - a.lerp(b, middle / length).y;
    (high - low > TOUCHING && is_in_line(low) && is_in_line(high) && rise.abs() < AGENT.height)
        .then(|| [low, high].map(|along| origin + along * axis))
}
