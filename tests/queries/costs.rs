//! Paths over ground of unequal costs, against a densely sampled optimum.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use navtile::{Area, Filter, Fine, OffMeshLink, Outcome, PathOptions, Query};
use navtile_testing::oracle::{Floor, sides};
use navtile_testing::scene::{block, lattice, open_floor, plan, position};

use crate::stage::{Stage, area};

/// The costs from the first of `ends` to each, over 32 points of every edge.
fn sampled(floor: &Floor, rates: &[f64], ends: &[Fine]) -> Vec<f64> {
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
fn leg_cost(floor: &Floor, rates: &[f64], [a, b]: [Fine; 2], side: fn(f64, f64) -> f64) -> f64 {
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

#[test]
fn paths_cost_little_more_than_a_densely_sampled_optimum() {
    let (mut excesses, mut worst) = (Vec::new(), (0.0, String::new()));
    for mut stage in Stage::all(60) {
        stage.set_costs();
        let ends = Vec::from_iter((0..25).map(|_| stage.point().0));
        let (unit, Stage { mesh, query, floor, ids, seed, .. }) = (stage.fine(1.0), &mut stage);
        let rates = Vec::from_iter(ids.iter().map(|&id| query.filter().cost(area(mesh, id))));
        for (&to, best) in ends.iter().zip(sampled(floor, &rates, &ends)).skip(1) {
            let case = format!("{seed}: {:?} to {to:?}", ends[0]);
            let outcome = query.path(mesh, position(mesh, ends[0]), position(mesh, to)).unwrap();
            assert_eq!(outcome.path().is_some(), best.is_finite(), "{case}");
            let Some(path) = outcome.path().filter(|_| best > 0.0) else { continue };
            let points = Vec::from_iter(path.points().iter().map(|&at| plan(mesh, at)));
            assert_eq!([points[0], points[points.len() - 1]], [ends[0], to], "{case}");
            assert!(points.windows(2).all(|leg| floor.sees(leg[0], leg[1])), "{case}");
            assert!(points.windows(3).all(|at| floor.passes(at[0], at[1], at[2])), "{case}");
            let [cost, most] = [f64::min, f64::max].map(|side| {
                let legs = points.windows(2);
                legs.map(|leg| leg_cost(floor, &rates, [leg[0], leg[1]], side)).sum::<f64>()
            });
            let stated = path.cost() * unit;
            assert!((cost - 1e-4..most + 1e-4).contains(&stated), "{case}: {stated} for {cost}");
            if path.is_cheapest() {
                assert!(cost <= best * (1.0 + 1e-9), "{case}");
            } else {
                excesses.push((stated / best - 1.0).max(0.0));
                if stated / best - 1.0 > worst.0 {
                    worst = (stated / best - 1.0, format!("{case}: {points:?}"));
                }
            }
        }
    }
    let mean = excesses.iter().sum::<f64>() / excesses.len() as f64;
    println!(
        "{} paths: {:.3}% over, {:.2}% at worst",
        excesses.len(),
        100.0 * mean,
        100.0 * worst.0
    );
    assert!(excesses.len() > 300 && mean < 0.01 && worst.0 < 0.05, "{mean}, {worst:?}");
}

#[test]
fn costs_that_make_no_sense_are_refused() {
    let mut mesh = open_floor(&lattice(16, 0.0), 0..1);
    for cost in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(Filter::new().costing(Area(1), cost).is_err());
        let link = OffMeshLink { cost: Some(cost), ..OffMeshLink::new([1.0; 3], [2.0; 3]) };
        assert!(mesh.add_off_mesh_link(&link).is_err());
        let options = PathOptions { slack: cost, ..Default::default() };
        assert!(Query::new().path_with(&mesh, [1.0; 3], [[2.0; 3]], &options).is_err());
    }
    assert!(Query::new().reachable(&mesh, [1.0; 3], f64::NAN).is_err());
    assert_eq!(mesh.off_mesh_links().count(), 0);
}

#[test]
fn a_strip_costs_its_width_at_any_price_and_links_pay_their_area() {
    let (mut mesh, mut query) = (open_floor(&lattice(16, 0.0), 0..2), Query::new());
    mesh.add_obstacle(&block([10.0, -1.0, 20.0, 33.0]).painting(Area(1))).unwrap();
    let [from, to] = [[2.0, 0.0, 8.0], [30.0, 0.0, 8.0]];
    for rate in [0.0, 0.5, 3.0, 1e12] {
        query.set_filter(&Filter::new().costing(Area(1), rate).unwrap());
        let (cost, due) =
            (query.path(&mesh, from, to).unwrap().path().unwrap().cost(), 18.0 + 10.0 * rate);
        assert!((cost / due - 1.0).abs() < 1e-3, "{cost} at {rate}");
        for (share, is_over) in [(0.99, true), (1.01, false)] {
            let options = PathOptions { limit: Some(due * share), ..Default::default() };
            let outcome = query.path_with(&mesh, from, [to], &options).unwrap();
            assert_eq!(outcome == Outcome::OverLimit, is_over, "{share} at {rate}");
        }
        let far = query.reachable(&mesh, from, f64::INFINITY).unwrap().iter();
        let far = far.filter(|it| mesh.corners(it.polygon).unwrap().all(|at| at.x >= 20.0));
        let cost = far.map(|it| it.cost).fold(f64::MAX, f64::min);
        assert!((1.0..1.05).contains(&(cost / (due - 10.0) + 1e-12)), "{cost} at {rate}");
    }
    let bridge = OffMeshLink::new([9.0, 0.0, 8.0], [21.0, 0.0, 8.0]);
    mesh.add_off_mesh_link(&OffMeshLink { area: Area(2), ..bridge }).unwrap();
    for (toll, due, links) in [(2.0, 40.0, 1), (9.0, 68.0, 0)] {
        let filter = Filter::new().costing(Area(1), 5.0).unwrap();
        query.set_filter(&filter.costing(Area(2), toll).unwrap());
        let path = query.path(&mesh, from, to).unwrap().path().unwrap();
        assert!((path.cost() - due).abs() < 0.01 && path.crossings().len() == links, "{path:?}");
    }
}
