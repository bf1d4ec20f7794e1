//! Costs over ground of unequal rates, by Dijkstra's algorithm over points along every edge.
//!
//! `rates` holds what a sub-step costs on each of the floor's polygons.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use navtile::Fine;

use super::{Floor, sides};

/// The costs from the first of `ends` to each, over 32 points of every edge.
pub fn sampled_costs(floor: &Floor, rates: &[f64], ends: &[Fine]) -> Vec<f64> {
    let edges = floor.polygons.iter().flat_map(|polygon| sides(&polygon.0));
    let notches = edges.flat_map(|(a, b)| {
        let at = move |i: i64| a + Fine::new((b.x - a.x) / 256 * i, (b.z - a.z) / 256 * i);
        (8..256).step_by(8).map(at).chain((floor.fans(a).len() < 2).then_some(a))
    });
    let points = Vec::from_iter(ends.iter().copied().chain(BTreeSet::from_iter(notches)));
    let mut homes = vec![Vec::new(); points.len()];
    let members = Vec::from_iter(floor.polygons.iter().enumerate().map(|(index, polygon)| {
        let low = polygon.0.iter().copied().reduce(Fine::lower).unwrap();
        let high = polygon.0.iter().copied().reduce(Fine::upper).unwrap();
        let holds = |at: Fine| at.upper(low).lower(high) == at && polygon.contains(at);
        let members = Vec::from_iter((0..points.len()).filter(|&i| holds(points[i])));
        members.iter().for_each(|&i| homes[i].push(index));
        members
    }));
    let mut costs = vec![f64::INFINITY; points.len()];
    costs[0] = 0.0;
    let mut waiting = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((bits, here))) = waiting.pop() {
        if bits != costs[here].to_bits() || (1..ends.len()).contains(&here) {
            continue;
        }
        for &home in &homes[here] {
            for &next in &members[home] {
                let cost = costs[here] + rates[home] * points[here].distance(points[next]);
                if cost < costs[next] {
                    costs[next] = cost;
                    waiting.push(Reverse((cost.to_bits(), next)));
                }
            }
        }
    }
    costs[..ends.len()].to_vec()
}

/// What a straight walk costs. Along a border, `side` picks one of the two rates.
pub fn leg_cost(floor: &Floor, rates: &[f64], [a, b]: [Fine; 2], side: fn(f64, f64) -> f64) -> f64 {
    let parts = floor.polygons.iter().zip(rates).filter_map(|(polygon, &rate)| {
        Some((polygon.clip(a, b)?.map(|(over, under)| over as f64 / under as f64), rate))
    });
    let parts = Vec::from_iter(parts);
    let mut cuts = Vec::from_iter(parts.iter().flat_map(|part| part.0));
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    let stretch = |cut: &[f64]| {
        let over = parts.iter().filter(|part| part.0[0] <= cut[0] && cut[1] <= part.0[1]);
        (cut[1] - cut[0]) * over.map(|part| part.1).reduce(side).unwrap()
    };
    cuts.windows(2).map(stretch).sum::<f64>() * a.distance(b)
}
