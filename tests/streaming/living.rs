//! Routes and travelling followers under filters, doors and re-bakes, against the whole mesh.

use std::sync::Arc;

use navtile::*;
use navtile_testing::bake::{bake_world, tiles_of};
use navtile_testing::scene::countryside::{Countryside, RIVER, ROAD};

use crate::traveller::Traveller;
use crate::worlds::*;

fn country(seed: u64) -> (Countryside, Arc<World>) {
    let country = Countryside { cells: 320, spacing: 64, seed };
    (country, open(bake_world(country.grid(), &tiles_of(TILE))))
}

fn query_with(filter: &Filter) -> Query {
    let mut query = Query::new();
    query.set_filter(filter);
    query
}

fn random_floor(query: &Query, whole: &Mesh, rng: &mut fastrand::Rng, size: f64) -> DVec3 {
    let near = [rng.f64() * size, 0.0, rng.f64() * size];
    query.nearest(whole, near, 50.0).unwrap().unwrap().position()
}

/// What a line of points costs, by sampling the grid's own cells. No sample may be in a river.
fn sampled_cost(country: &Countryside, filter: &Filter, points: &[DVec3]) -> f64 {
    let leg_cost = |leg: &[DVec3]| {
        let samples = (20.0 * leg[0].distance(leg[1])).ceil();
        let rate = |sample: usize| {
            let at = leg[0].lerp(leg[1], (sample as f64 + 0.5) / samples);
            // A point on the border of two cells may count as either.
            let cells = [[-1, -1], [-1, 1], [1, -1], [1, 1]].map(|[x, z]: [i8; 2]| {
                [at.x + 1e-3 * f64::from(x), at.z + 1e-3 * f64::from(z)].map(|it| it as usize)
            });
            let floor = cells.into_iter().filter(|&[x, z]| country.is_floor(x, z));
            let allowed = floor.map(|[x, z]| country.area(x, z)).filter(|&it| filter.allows(it));
            let least = allowed.map(|it| filter.cost(it)).reduce(f64::min);
            least.unwrap_or_else(|| panic!("{at} is not on allowed floor"))
        };
        (0..samples as usize).map(rate).sum::<f64>() * leg[0].distance(leg[1]) / samples.max(1.0)
    };
    points.windows(2).map(leg_cost).sum()
}

#[test]
fn walks_and_waypoints_over_roads_rivers_and_doors_are_near_the_cheapest() {
    let (mut walks, mut routes) = (Vec::new(), Vec::new());
    for seed in 0..3 {
        let ((country, world), mut rng) = (country(seed), fastrand::Rng::with_seed(seed));
        let (mut whole, mut traveller) = (Mesh::load(&world).unwrap(), Traveller::new(&world));
        // Gates stand across the roads, and some of them on bridges.
        for _ in 0..3000 {
            let (x, z) = (rng.usize(..320), rng.usize(..320));
            let is_bridge = (z.saturating_sub(3)..z + 4).any(|z| country.area(x, z) == RIVER);
            if country.area(x, z) == ROAD && (is_bridge || rng.u8(..8) == 0) {
                let gate = Obstacle::circle([x as f64, z as f64], 3.0);
                let state =
                    [DoorState::Open, DoorState::Shut, DoorState::Locked(1)][rng.usize(..3)];
                whole.add_door(&gate, state).unwrap();
                traveller.mesh.add_door(&gate, state).unwrap();
            }
        }
        for filter in [Countryside::dry(), Countryside::walker().with_key(1).unwrap()] {
            let mut query = query_with(&filter);
            traveller.follower.set_filter(Some(&filter));
            let mut planner = Planner::new(Arc::clone(&world));
            planner.set_filter(&filter);
            for _ in 0..12 {
                let [from, to] = [(); 2].map(|()| random_floor(&query, &whole, &mut rng, 320.0));
                let best = query.path(&whole, from, to).unwrap().path().map(Path::cost);
                let (guidance, mut route) = (traveller.go(from, to), Route::new(to));
                let planned = planner.plan(&traveller.mesh, &mut route, from).unwrap();
                let Some(best) = best else {
                    assert_eq!(guidance, Guidance::Waiting(Outcome::Unreachable));
                    assert_eq!(planned, Planned::Unreachable);
                    continue;
                };
                assert_eq!((guidance, planned), (Guidance::Arrived, Planned::Found));
                let ends = [route.points()[0], route.points()[route.points().len() - 1]];
                assert!(ends[0].distance(from) < 0.01 && ends[1].distance(to) < 0.01);
                let cost = sampled_cost(&country, &filter, route.points());
                assert!((cost / route.cost().unwrap() - 1.0).abs() < 0.01, "{cost}, {route:?}");
                routes.push(cost / best - 1.0);
                walks.push(sampled_cost(&country, &filter, &traveller.trail) / best - 1.0);
            }
        }
    }
    for (name, excess) in [("waypoints", routes), ("walks", walks)] {
        let mean = excess.iter().sum::<f64>() / excess.len() as f64;
        let worst = excess.iter().copied().fold(0.0, f64::max);
        println!(
            "{} {name}: {:.2}% dearer, {:.2}% at worst",
            excess.len(),
            100.0 * mean,
            100.0 * worst
        );
        assert!(excess.len() > 40 && mean < 0.03 && worst < 0.1);
    }
}

#[test]
fn a_route_fails_exactly_when_the_path_on_the_whole_mesh_does() {
    let mut counts = [0; 3];
    for seed in 0..16 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let blocks = Vec::from_iter((0..30 * 30).map(|_| rng.u8(..100)));
        let block = |x: usize, z: usize| blocks[z / 3 * 30 + x / 3];
        let grid = Grid::new(90, 90, |x, z| block(x, z) >= 24 && x / 10 != 4).unwrap();
        let grid = grid.with_areas(|x, z| if block(x, z) > 92 { RIVER } else { Area::GROUND });
        let world = open(bake_world(grid.clone(), &tiles_of(TILE)));
        let mut baker = Baker::new(grid, &tiles_of(TILE)).unwrap();
        let mut meshes = [Mesh::load(&world).unwrap(), Mesh::for_world(&world)];
        let mut planner = Planner::new(Arc::clone(&world));
        for _ in 0..12 {
            let at = [rng.f64() * 90.0, rng.f64() * 90.0];
            let shape = Obstacle::rotated_box(at, [6.0, 1.0], rng.f64() * 3.0);
            let state = [DoorState::Shut, DoorState::Locked(rng.u16(..2))][rng.usize(..2)];
            let [from, to] = [(); 2].map(|()| [rng.f64() * 90.0, 0.0, rng.f64() * 90.0]);
            let link = OffMeshLink { two_way: rng.bool(), ..OffMeshLink::new(from, to) };
            // A causeway or a wall, which may run over the void in the middle.
            let (left, row, is_floor) = (rng.usize(20..45), rng.usize(..90), rng.u8(..4) > 0);
            let kind = rng.u8(..6);
            if kind == 0 {
                (left..left + 25).for_each(|x| baker.set_cell(x, row, is_floor).unwrap());
            }
            let tiles = baker.rebake().unwrap();
            for mesh in &mut meshes {
                match kind {
                    0 => mesh.rebake_tiles(tiles.clone()).unwrap(),
                    1 => _ = mesh.add_obstacle(&shape).unwrap(),
                    2 => _ = mesh.add_obstacle(&shape.clone().painting(RIVER)).unwrap(),
                    3 => _ = mesh.add_obstacle(&shape.clone().painting(ROAD)).unwrap(),
                    4 => _ = mesh.add_door(&shape, state).unwrap(),
                    _ => _ = mesh.add_off_mesh_link(&link).unwrap(),
                }
            }
            let filters = [Filter::new(), Countryside::dry(), Countryside::walker()];
            let filter = filters[rng.usize(..3)].clone().with_key(rng.u16(..2)).unwrap();
            planner.set_filter(&filter);
            let mut query = query_with(&filter);
            for _ in 0..10 {
                let [from, to] = [(); 2].map(|()| [rng.f64() * 90.0, 0.0, rng.f64() * 90.0]);
                let goal =
                    if rng.u8(..4) == 0 { Goal::within(to, 8.0 * rng.f64()) } else { to.into() };
                let mut route = Route::new(goal);
                let planned = planner.plan(&meshes[1], &mut route, from).unwrap();
                let (expected, kind) = match query.path(&meshes[0], from, goal).unwrap() {
                    Outcome::Complete(path) => {
                        let is_near = route.cost().is_some_and(|it| it <= 1.1 * path.cost() + 1e-6);
                        assert!(is_near, "seed {seed}: {planned:?}, {route:?}, {}", path.cost());
                        (Planned::Found, 0)
                    }
                    Outcome::Unreachable => (Planned::Unreachable, 1),
                    _ => (Planned::OffMesh, 2),
                };
                assert_eq!(planned, expected, "seed {seed}: {from:?} to {goal:?}");
                counts[kind] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn planning_in_slices_gives_the_same_route_and_keeps_the_old_one_meanwhile() {
    let (_, world) = country(1);
    let (mesh, mut planner) = (Mesh::for_world(&world), Planner::new(world));
    planner.set_filter(&Countryside::walker());
    let (from, mut route) = ([16.5, 0.0, 0.5], Route::new([272.5, 0.0, 314.5]));
    assert_eq!(planner.plan(&mesh, &mut route, from).unwrap(), Planned::Found);
    let (whole, mut slices) = (route.points().to_vec(), 0);
    while planner.plan_slice(&mesh, &mut route, from, 50).unwrap().is_none() {
        assert!(route.is_planning() && route.points() == whole);
        slices += 1;
    }
    assert!(slices > 20 && !route.is_planning() && route.points() == whole, "{slices}");

    let length = route.length().unwrap();
    let places =
        Vec::from_iter((0..=500).map(|it| route.position_at(f64::from(it) * length / 500.0)));
    assert!(places.windows(2).all(|it| it[0].unwrap().distance(it[1].unwrap()) <= length / 499.0));
    assert_eq!(route.position_at(-1.0), whole.first().copied());
    assert_eq!(route.position_at(f64::INFINITY), whole.last().copied());
}

/// A void from x = 100 to 120, with a bridge at z = 190.
fn gorge() -> (Baker, Arc<World>) {
    let grid = Grid::new(200, 200, |x, z| !(100..120).contains(&x) || z == 190).unwrap();
    (Baker::new(grid.clone(), &tiles_of(TILE)).unwrap(), open(bake_world(grid, &tiles_of(TILE))))
}

const WEST: [f64; 3] = [5.0, 0.0, 10.5];
const EAST: [f64; 3] = [195.0, 0.0, 10.5];

#[test]
fn a_traveller_with_only_its_own_tiles_takes_a_bridge_that_is_rebuilt_far_ahead() {
    let (mut baker, world) = gorge();
    let mut traveller = Traveller { has_interest: false, ..Traveller::new(&world) };
    baker.set_cell(110, 190, false).unwrap();
    traveller.mesh.rebake_tiles(baker.rebake().unwrap()).unwrap();
    assert_eq!(traveller.go(WEST, EAST), Guidance::Waiting(Outcome::Unreachable));

    baker.set_cell(110, 190, true).unwrap();
    traveller.mesh.rebake_tiles(baker.rebake().unwrap()).unwrap();
    assert!((0..100).any(|_| matches!(traveller.frame(), Guidance::Walk(_))));
    let guidance = traveller.go_with(WEST, EAST, |mesh, here| {
        if here.x > 10.0 {
            (100..120).for_each(|x| baker.set_cell(x, 15, true).unwrap());
            mesh.rebake_tiles(baker.rebake().unwrap()).unwrap();
        }
    });
    assert_eq!(guidance, Guidance::Arrived);
    assert!(traveller.trail.iter().all(|at| at.z < 80.0));
}

#[test]
fn a_traveller_turns_from_a_far_door_that_shuts_and_takes_a_link() {
    let (_, world) = gorge();
    let mut traveller = Traveller { has_interest: false, ..Traveller::new(&world) };
    let gate = Obstacle::circle([110.0, 190.5], 2.0);
    let door = traveller.mesh.add_door(&gate, DoorState::Open).unwrap();
    let ferry = OffMeshLink::new([95.0, 0.0, 100.0], [155.0, 0.0, 100.0]);
    traveller.mesh.add_off_mesh_link(&OffMeshLink { cost: Some(900.0), ..ferry }).unwrap();
    let guidance = traveller.go_with(WEST, EAST, |mesh, here| {
        mesh.set_door(door, if here.x > 10.0 { DoorState::Shut } else { DoorState::Open }).unwrap();
    });
    assert_eq!((guidance, traveller.links_taken), (Guidance::Arrived, 1));
    assert!(traveller.trail.iter().all(|at| at.z < 101.0));
}

#[test]
fn a_traveller_stops_beside_a_far_building() {
    let (_, world) = gorge();
    let mut traveller = Traveller::new(&world);
    let keep = Obstacle::rotated_box([160.0, 40.0], [15.0, 15.0], 0.0);
    let keep = traveller.mesh.add_obstacle(&keep).unwrap();
    assert_eq!(traveller.go(WEST, Goal::beside(keep, 1.0)), Guidance::Arrived);
    assert!((traveller.position.distance([145.0, 0.0, 55.0].into()) - 1.0).abs() < 0.05);
}

#[test]
fn a_barrel_that_rolls_along_a_route_does_not_outdate_it_but_a_wall_does() {
    let (_, world) = gorge();
    let (mut mesh, mut planner) = (Mesh::for_world(&world), Planner::new(world));
    let barrel = mesh.add_obstacle(&Obstacle::circle([0.0, 0.0], 0.5)).unwrap();
    let mut route = Route::new([95.0, 0.0, 15.0]);
    assert!(planner.is_outdated(&mesh, &mut route).unwrap());
    planner.plan(&mesh, &mut route, [5.0, 0.0, 15.0]).unwrap();
    for x in 10..90 {
        mesh.move_obstacle(barrel, &Obstacle::circle([f64::from(x), 15.0], 0.5)).unwrap();
        assert!(!planner.is_outdated(&mesh, &mut route).unwrap(), "{x}");
    }
    mesh.add_obstacle(&Obstacle::wall([55.0, 0.0], [55.0, 40.0], 0.5)).unwrap();
    assert!(planner.is_outdated(&mesh, &mut route).unwrap());
}
