//! The cheapest path over either side's polygons, from the tests' oracle. Only the polygons' corners
//! are read, so the edges that they share are found by geometry.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};
use navtile::{DVec2, DVec3};
use navtile_testing::oracle::{Cheapest, PathEnd, SharedEdge};

use crate::level::AGENT;
use crate::plan::{bounds, contains, distance_to_segment, edges, plan};
use crate::scene::Pair;

/// How far apart two edges may be and still be one, in metres. Detour's corners are `f32`.
const TOUCHING: f64 = 0.005;
/// The width of the buckets that find neighbouring polygons, in metres.
const BUCKET: f64 = 8.0;

/// A convex polygon, and what a metre of it costs.
pub struct PricedPolygon {
    pub corners: Vec<DVec3>,
    pub cost: f64,
}

pub struct Reference {
    polygons: Vec<PricedPolygon>,
    cheapest: Cheapest,
}

impl Reference {
    /// Puts samples at most `spacing` metres apart along every shared edge, and at its ends.
    pub fn new(polygons: Vec<PricedPolygon>, spacing: f64) -> Self {
        let shared = nearby_pairs(&polygons).into_iter().flat_map(|pair| {
            let [first, second] = pair.map(|index| &polygons[index].corners);
            let overlaps =
                edges(first).flat_map(|a| edges(second).filter_map(move |b| overlap(a, b)));
            overlaps.map(move |ends| SharedEdge { ends, polygons: pair })
        });
        let rates = polygons.iter().map(|polygon| polygon.cost).collect();
        let cheapest = Cheapest::new(rates, shared, |length| (length / spacing).ceil() as u32);
        Self { polygons, cheapest }
    }

    /// The least cost between two positions.
    pub fn cost(&mut self, pair: Pair) -> Result<f64> {
        let [start, goal] = pair.map(|at| {
            let polygon = self.locate(at).context("the reference has no floor at an end")?;
            anyhow::Ok(PathEnd { point: plan(at), polygons: vec![polygon] })
        });
        let cost = self.cheapest.costs(&start?, &[goal?])[0];
        ensure!(cost.is_finite(), "the reference finds no path");
        Ok(cost)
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
