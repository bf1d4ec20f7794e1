//! Paths over ground of unequal costs, against a densely sampled optimum.

use navtile::{
    Area, DVec3, Filter, Fine, Follower, Grid, Guidance, Mesh, Obstacle, OffMeshLink, Outcome,
    Path, PathOptions, Query,
};
use navtile_testing::bake::{bake_mesh, tiles_of};
use navtile_testing::oracle::{Cheapest, Floor, leg_cost};
use navtile_testing::scene::{block, lattice, open_floor, plan, position};

use crate::links::add_links;
use crate::stage::{Stage, area, polygons};

const MUD: Area = Area(1);
const ROAD: Area = Area(2);
const DOOR: Area = Area(3);

/// The oracle cuts every edge into this many pieces.
const PIECES: u32 = 48;

/// Gives a stage costs. Returns those of its polygons, and a start followed by goals.
fn rates_and_ends(stage: &mut Stage) -> (Vec<f64>, Vec<Fine>) {
    stage.set_costs();
    let rate = |&id| stage.query.filter().cost(area(&stage.mesh, id));
    (stage.ids.iter().map(rate).collect(), (0..25).map(|_| stage.point().0).collect())
}

/// The mean, the 99th percentile and the greatest of some shares, in percent.
pub fn spread(mut shares: Vec<f64>) -> [f64; 3] {
    shares.sort_by(f64::total_cmp);
    let count = shares.len();
    let mean = shares.iter().sum::<f64>() / count as f64;
    let percent = [mean, shares[count * 99 / 100], shares[count - 1]].map(|share| 100.0 * share);
    println!(
        "{count} paths; percent over on average, at the 99th percentile, at worst: {percent:.3?}"
    );
    assert!(count > 100);
    percent
}

#[test]
fn the_oracle_runs_along_cheap_ground_at_the_critical_angle() {
    let mut mesh = open_floor(&lattice(16, 0.0), 0..2);
    mesh.add_obstacle(&block([-1.0, 7.0, 33.0, 33.0]).painting(MUD)).unwrap();
    let floor = Floor::of(&mesh);
    let ends = [[1.5, 0.0, 9.0], [29.0, 0.0, 12.0]].map(|at| plan(&mesh, at.into()));
    for rate in [2.0f64, 3.0, 10.0] {
        let rate_of = |id| if area(&mesh, id) == MUD { rate } else { 1.0 };
        let rates = Vec::from_iter(polygons(&mesh).map(rate_of));
        let cost = Cheapest::on_floor(&floor, &rates, PIECES, &ends)[0];
        let due = mesh.settings().length_to_fine(27.5 + (2.0 + 5.0) * (rate * rate - 1.0).sqrt());
        assert!((cost / due - 1.0).abs() < 1e-6, "{cost} for {due} at {rate}");
    }
}

#[test]
fn the_oracle_gains_next_to_nothing_from_more_samples() {
    let mut excesses = Vec::new();
    for mut stage in Stage::all(10) {
        let (rates, ends) = rates_and_ends(&mut stage);
        let [usual, dense] = [PIECES, 4 * PIECES]
            .map(|pieces| Cheapest::on_floor(&stage.floor, &rates, pieces, &ends));
        let pairs = usual.into_iter().zip(dense).filter(|(_, dense)| dense.is_normal());
        excesses.extend(pairs.map(|(usual, dense)| (usual / dense - 1.0).abs()));
    }
    let [mean, high, _] = spread(excesses);
    assert!(mean < 0.01 && high < 0.05);
}

#[test]
fn paths_cost_little_more_than_the_cheapest() {
    let mut excesses = Vec::new();
    for mut stage in Stage::all(60) {
        let (rates, ends) = rates_and_ends(&mut stage);
        let (unit, Stage { mesh, query, floor, seed, .. }) = (stage.fine(1.0), &mut stage);
        for (&to, best) in ends[1..].iter().zip(Cheapest::on_floor(floor, &rates, PIECES, &ends)) {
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
            }
        }
    }
    let [mean, high, _] = spread(excesses);
    assert!(mean < 1.0 && high < 10.0);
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

/// Posts on a square of open ground.
fn wood(size: usize) -> Mesh {
    let is_floor = |x: usize, z: usize| x % 7 != 3 || (z + x * x) % 7 != 3;
    bake_mesh(Grid::new(size, size, is_floor).unwrap(), &tiles_of(16.0))
}

/// The path to the nearest goal, and the work that it took.
fn search(mesh: &Mesh, filter: &Filter, from: [f64; 3], goals: &[[f64; 3]]) -> (Path, usize) {
    let mut query = Query::new();
    query.set_filter(filter);
    let outcome = query.path_with(mesh, from, goals.iter().copied(), &PathOptions::default());
    (outcome.unwrap().path().unwrap().clone(), query.expansions())
}

const WEST: [f64; 3] = [1.5, 0.0, 90.5];
const EAST: [f64; 3] = [198.5, 0.0, 110.5];

#[test]
fn only_the_areas_that_are_present_count() {
    let mut mesh = wood(200);
    let (filter, plain) = (Filter::new().costing(ROAD, 0.5).unwrap(), Filter::new());
    let is_as_plain =
        |mesh: &Mesh| search(mesh, &filter, WEST, &[EAST]) == search(mesh, &plain, WEST, &[EAST]);
    assert!(is_as_plain(&mesh));
    let road = mesh.add_obstacle(&block([0.0, 0.0, 9.0, 9.0]).painting(ROAD)).unwrap();
    assert!(!is_as_plain(&mesh));
    let tile = mesh.remove_tile([0, 0].into()).unwrap();
    assert!(is_as_plain(&mesh));
    mesh.insert_tile(tile).unwrap();
    assert!(!is_as_plain(&mesh));
    mesh.remove_obstacle(road).unwrap();
    assert!(is_as_plain(&mesh));
    let link = OffMeshLink { area: ROAD, ..OffMeshLink::new(WEST, EAST) };
    let link = mesh.add_off_mesh_link(&link).unwrap();
    assert_eq!(search(&mesh, &filter, WEST, &[EAST]).0.crossings().len(), 1);
    mesh.remove_off_mesh_link(link).unwrap();
    assert!(is_as_plain(&mesh));
}

#[test]
fn the_scale_of_the_costs_more_goals_and_cheap_links_add_little_work() {
    let (mut mesh, mut rng) = (wood(200), fastrand::Rng::with_seed(1));
    let mut anywhere = || [5.0 + 190.0 * rng.f64(), 5.0 + 190.0 * rng.f64()];
    for _ in 0..100 {
        mesh.add_obstacle(&Obstacle::circle(anywhere(), 5.0).painting(MUD)).unwrap();
    }
    let filter = Filter::new().costing(MUD, 4.0).unwrap();
    let (path, work) = search(&mesh, &filter, WEST, &[EAST]);
    assert!(work < mesh.stats().polygons / 3, "{work}");

    let scaled = Filter::new().costing(Area::GROUND, 0.25).unwrap();
    let (same, same_work) = search(&mesh, &scaled, WEST, &[EAST]);
    assert_eq!((same.points(), 4.0 * same.cost(), same_work), (path.points(), path.cost(), work));

    let goals = Vec::from_iter((0..100).map(|i| [EAST[0], 0.0, EAST[2] + 0.1 * f64::from(i)]));
    assert!(search(&mesh, &filter, WEST, &goals).1 < 2 * work);

    for [x, z] in [(); 100].map(|()| anywhere()) {
        let link = OffMeshLink::new([x, 0.0, z], [x + 2.0, 0.0, z]);
        mesh.add_off_mesh_link(&OffMeshLink { cost: Some(1.0), two_way: true, ..link }).unwrap();
    }
    assert!(search(&mesh, &filter, WEST, &[EAST]).1 < 2 * work);
}

#[test]
fn a_chain_of_teleports_that_leads_away_at_first_is_found() {
    let mut mesh = wood(200);
    mesh.add_obstacle(&block([50.0, 0.0, 150.0, 200.0]).painting(MUD)).unwrap();
    let hops = [([1.5, 60.5], [1.5, 1.5]), ([5.5, 1.5], [198.5, 100.5])];
    for ([x, z], [to_x, to_z]) in hops {
        let link = OffMeshLink::new([x, 0.0, z], [to_x, 0.0, to_z]);
        mesh.add_off_mesh_link(&OffMeshLink { cost: Some(1.0), ..link }).unwrap();
    }
    let (path, _) = search(&mesh, &Filter::new().costing(MUD, 1.1).unwrap(), WEST, &[EAST]);
    assert_eq!((path.crossings().len(), path.cost().round()), (2, 46.0));
    assert!(path.is_cheapest());
}

#[test]
fn costs_never_change_what_can_be_reached_and_limits_hold() {
    let mut found = 0;
    for mut stage in Stage::all(80) {
        let links = [0, 3, 50][stage.seed as usize / 2 % 3];
        add_links(&mut stage, links);
        let (from, plain) = (stage.point().1, stage.query.filter().clone());
        let goals = [(); 8].map(|()| stage.point().1);
        stage.set_costs();
        let Stage { mesh, query, seed, .. } = &mut stage;
        let mut shortest = Query::new();
        shortest.set_filter(&plain);
        for to in goals {
            let least = shortest.path(mesh, from, to).unwrap().path().map(Path::cost);
            let cost = query.path(mesh, from, to).unwrap().path().map(Path::cost);
            assert_eq!(cost.is_some(), least.is_some(), "{seed}: {from} to {to}");
            let (Some(cost), Some(least)) = (cost, least) else { continue };
            assert!(cost >= least - 1e-6, "{seed}: {from} to {to}");
            let options = PathOptions { limit: Some(1.001 * cost), ..Default::default() };
            let limited = query.path_with(mesh, from, [to], &options).unwrap().path();
            assert!(limited.is_some_and(|it| it.cost() <= 1.001 * cost), "{seed}: {from} to {to}");
            found += 1;
        }
    }
    assert!(found > 300, "{found}");
}

#[test]
fn a_shut_room_costs_what_the_room_does() {
    let mut mesh = wood(400);
    for side in [[90, 90, 100, 91], [90, 99, 100, 100], [90, 90, 91, 100], [99, 90, 100, 100]] {
        mesh.add_obstacle(&block(side.map(f64::from)).painting(DOOR)).unwrap();
    }
    mesh.add_obstacle(&block([0.0, 0.0, 200.0, 50.0]).painting(MUD)).unwrap();
    let (inside, outside) = ([95.5, 0.0, 95.5], [88.5, 0.0, 95.5]);
    let (shut, mut query) = (Filter::new().excluding(DOOR), Query::new());
    let little = mesh.stats().polygons / 4;
    // A way out is no way in.
    mesh.add_off_mesh_link(&OffMeshLink::new(inside, outside)).unwrap();
    for filter in [shut.clone(), shut.costing(MUD, 2.0).unwrap()] {
        query.set_filter(&filter);
        assert!(query.path(&mesh, inside, outside).unwrap().path().is_some());
        for limit in [None, Some(10.0), Some(1e6)] {
            let options = PathOptions { limit, ..Default::default() };
            let outcome = query.path_with(&mesh, outside, [inside], &options).unwrap();
            assert_eq!(outcome, Outcome::Unreachable);
            assert!(query.expansions() < little, "{} of {little}", query.expansions());
            query.begin(&mesh, outside, [inside], &options).unwrap();
            let is_unreachable = |it: Outcome| it == Outcome::Unreachable;
            let sliced =
                (0..little).find_map(|_| query.resume(&mesh, 1).unwrap().map(is_unreachable));
            assert_eq!(sliced, Some(true));
        }
        let options = PathOptions { closest: true, ..Default::default() };
        let outcome = query.path_with(&mesh, outside, [inside], &options).unwrap();
        let Outcome::Partial(path) = outcome else { panic!("{outcome:?}") };
        assert_eq!(path.points().last().unwrap().distance(inside.into()), 4.5);
        assert!(query.expansions() < little, "{} of {little}", query.expansions());
    }
}

#[test]
fn a_follower_on_a_road_pays_what_was_planned() {
    let options = navtile::BakeOptions { radius: Some(0.4), ..tiles_of(16.0) };
    let mut mesh = bake_mesh(Grid::new(128, 128, |_, _| true).unwrap(), &options);
    let road = [[8.0, 10.0], [70.0, 21.0], [112.0, 60.0], [112.0, 100.0], [30.0, 117.0]];
    for stretch in road.windows(2) {
        mesh.add_obstacle(&Obstacle::wall(stretch[0], stretch[1], 4.0).painting(ROAD)).unwrap();
        mesh.add_obstacle(&Obstacle::circle(stretch[1], 2.0).painting(ROAD)).unwrap();
    }
    let (filter, mut query) = (Filter::new().costing(Area::GROUND, 3.0).unwrap(), Query::new());
    query.set_filter(&filter);
    for (from, to) in
        [([4.0, 16.0], [104.0, 95.0]), ([40.0, 22.0], [95.0, 52.0]), ([40.0, 110.0], [105.0, 62.0])]
    {
        let [from, to] = [from, to].map(|[x, z]| DVec3::new(x, 0.0, z));
        let planned = follow_within_plan(&mesh, &mut query, from, to);
        assert!(planned < 2.5 * from.distance(to), "it keeps off the road");
    }
}

#[test]
fn a_follower_round_small_patches_of_mud_pays_what_was_planned() {
    let options = navtile::BakeOptions { radius: Some(0.4), ..tiles_of(16.0) };
    let mut mesh = bake_mesh(Grid::new(32, 32, |_, _| true).unwrap(), &options);
    let (mut rng, mut query) = (fastrand::Rng::with_seed(1), Query::new());
    let mut anywhere = || [1.0 + 30.0 * rng.f64(), 1.0 + 30.0 * rng.f64()];
    for _ in 0..14 {
        mesh.add_obstacle(&Obstacle::circle(anywhere(), 2.5).painting(MUD)).unwrap();
    }
    query.set_filter(&Filter::new().costing(MUD, 3.0).unwrap());
    for _ in 0..100 {
        let [from, to] = [anywhere(), anywhere()].map(|[x, z]| DVec3::new(x, 0.0, z));
        follow_within_plan(&mesh, &mut query, from, to);
    }
}

/// Walks an agent whose position is an `f32`, checks what it pays, and gives the planned cost.
fn follow_within_plan(mesh: &Mesh, query: &mut Query, from: DVec3, to: DVec3) -> f64 {
    let planned = query.path(mesh, from, to).unwrap().path().unwrap().cost();
    let (mut follower, mut at, mut paid) = (Follower::new(), from, 0.0);
    follower.set_goal(mesh, to).unwrap();
    while let Guidance::Walk(corner) = follower.update(mesh, query, at).unwrap() {
        let next = at.move_towards(corner, 0.05).as_vec3().as_dvec3();
        let rate = query.filter().cost(area(mesh, follower.location().unwrap().polygon()));
        paid += at.distance(next) * rate;
        assert!(paid < 1.03 * planned, "{paid} for {planned} from {from} to {to}");
        at = next;
    }
    assert!(at.distance(to) < 0.5);
    planned
}
