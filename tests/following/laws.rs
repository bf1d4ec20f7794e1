//! Laws that hold on any level: voxel bakes and ready navmeshes, with obstacles and links.

use std::collections::HashSet;

use fastrand::Rng;
use navtile::{
    Area, BakeOptions, DVec2, DVec3, Filter, Follower, Guidance, Level, Mesh, Obstacle,
    OffMeshLink, Query,
};
use navtile_testing::bake::{bake_mesh, tiles_of};
use navtile_testing::scene::Soup;

use crate::walker::Walker;
use crate::{at, plan_distance};

const SCENES: u64 = 12;

/// Ends are rounded to a sub-step, so lengths that should be equal differ by up to this much.
const ROUNDING: f64 = 0.005;

/// Ground with holes in it, which runs on under a ramp and its deck, turned about its middle.
fn ready_navmesh(rng: &mut Rng) -> Level {
    let mut soup = Soup::default().ramp([4.0, 12.0], [8.0, 12.0], [0.0, 3.0]);
    soup = soup.floor([12.0, 20.0], [8.0, 12.0], 3.0);
    for cell in (0..25).filter(|cell| cell / 5 == 2 || rng.u8(..6) != 0) {
        let [x, z] = [cell % 5, cell / 5].map(|it| 4.0 * f64::from(it));
        soup = soup.floor([x, x + 4.0], [z, z + 4.0], 0.0);
    }
    let middle = at(10.0, 10.0);
    Level::Walkable(
        soup.map(|it| it - middle).turned(7.0 * rng.f64()).map(|it| it + middle).level(),
    )
}

/// A point of the floor, on any storey.
fn spot(mesh: &Mesh, rng: &mut Rng) -> DVec3 {
    let mut tries =
        (0..1000).map(|_| DVec3::new(20.0 * rng.f64(), 7.0 * rng.f64(), 20.0 * rng.f64()));
    tries.find_map(|it| mesh.floor_beneath(it).unwrap()).unwrap().position()
}

fn obstacle(mesh: &Mesh, rng: &mut Rng) -> Obstacle {
    let place = spot(mesh, rng);
    match rng.bool() {
        true => Obstacle::cylinder(place, 0.2 + rng.f64(), 1.5),
        false => Obstacle::upright_box(place, [5.0 * rng.f64() + 0.2, 1.5, 0.3], 7.0 * rng.f64()),
    }
}

/// Checks a law on every scene, of which every other one is a ready navmesh.
fn on_every_scene(mut check: impl FnMut(u64, &mut Mesh, &mut Rng)) {
    for seed in 0..SCENES {
        let mut rng = Rng::with_seed(seed);
        let level = match seed % 2 {
            0 => Soup::random(&mut rng).level().into(),
            _ => ready_navmesh(&mut rng),
        };
        let mut mesh = bake_mesh(level, &tiles_of(5.0 + 7.0 * rng.f64()));
        for _ in 0..seed % 5 {
            let link = OffMeshLink::new(spot(&mesh, &mut rng), spot(&mesh, &mut rng));
            let cost = rng.bool().then(|| 6.0 * rng.f64());
            mesh.add_off_mesh_link(&OffMeshLink { two_way: rng.bool(), cost, ..link }).unwrap();
        }
        for _ in 0..6 {
            mesh.add_obstacle(&obstacle(&mesh, &mut rng)).unwrap();
        }
        check(seed, &mut mesh, &mut rng);
    }
}

/// The cost of the path, which is infinite if there is none.
fn cost(query: &mut Query, mesh: &Mesh, from: DVec3, to: DVec3) -> f64 {
    query.path(mesh, from, to).unwrap().path().map_or(f64::INFINITY, |path| path.cost())
}

#[test]
fn no_way_through_a_third_point_is_shorter() {
    let (mut query, mut compared) = (Query::new(), 0);
    on_every_scene(|seed, mesh, rng| {
        let spots = [(); 20].map(|_| spot(mesh, rng));
        let costs = spots.map(|from| spots.map(|to| cost(&mut query, mesh, from, to)));
        for [from, by, to] in (0..8000).map(|it| [it % 20, it / 20 % 20, it / 400]) {
            let (direct, detour) = (costs[from][to], costs[from][by] + costs[by][to]);
            let way = [from, by, to].map(|it| spots[it]);
            assert!(direct <= detour + ROUNDING, "scene {seed}: {direct} > {detour} by {way:?}");
            compared += usize::from(detour.is_finite());
        }
    });
    assert!(compared > 30_000, "{compared}");
}

#[test]
fn a_clear_ray_and_a_path_of_one_leg_go_together() {
    let (mut query, mut clear) = (Query::new(), 0);
    on_every_scene(|seed, mesh, rng| {
        for _ in 0..400 {
            let (from, floor) = (spot(mesh, rng), spot(mesh, rng));
            let to = floor + DVec3::Y * if rng.bool() { 3.0 * rng.f64() } else { 0.0 };
            let is_clear = query.raycast(mesh, from, to).unwrap().unwrap().hit.is_none();
            let (outcome, straight) =
                (query.path(mesh, from, to).unwrap(), plan_distance(from, to));
            if outcome.path().is_some_and(|it| !it.crossings().is_empty() && it.cost() < straight) {
                continue;
            }
            // A target in the air may snap aside, to a ledge, and a path then ends short of it.
            let is_one_leg = outcome.path().is_some_and(
                |path| matches!(path.points(), &[_, end] if plan_distance(end, to) < 1e-6),
            );
            assert_eq!(is_clear, is_one_leg, "scene {seed}: {from} to {to}: {outcome:?}");
            clear += usize::from(is_clear);
        }
    });
    assert!(clear > 500, "{clear}");
}

#[test]
fn an_obstacle_never_joins_or_shortens_anything() {
    let (mut query, mut lengthened) = (Query::new(), 0);
    on_every_scene(|seed, mesh, rng| {
        for _ in 0..8 {
            let before = mesh.clone();
            mesh.add_obstacle(&obstacle(mesh, rng)).unwrap();
            for _ in 0..40 {
                let (from, to) = (spot(mesh, rng), spot(mesh, rng));
                let [old, new] = [&before, &*mesh].map(|it| cost(&mut query, it, from, to));
                // Where two outlines cross, the corner is rounded to the lattice.
                let rounding = mesh.settings().step();
                assert!(new >= old - rounding, "scene {seed}: {from} to {to}: {old}, then {new}");
                lengthened += usize::from(new > old + rounding);
            }
        }
    });
    assert!(lengthened > 100, "{lengthened}");
}

#[test]
fn a_first_update_does_not_move_a_follower() {
    let mut query = Query::new();
    on_every_scene(|seed, mesh, rng| {
        for _ in 0..500 {
            // Many of these lie on a wall.
            let near = spot(mesh, rng) + at(2.0 * rng.f64() - 1.0, 2.0 * rng.f64() - 1.0);
            let position = mesh.nearest(near, 9.0).unwrap().unwrap().position();
            let mut follower = Follower::new();
            follower.update(mesh, &mut query, position).unwrap();
            let found = follower.location().unwrap().position();
            assert!(found.distance(position) < ROUNDING, "scene {seed}: {position} to {found}");
        }
    });
}

#[test]
fn a_follower_arrives_wherever_a_path_leads() {
    on_every_scene(|seed, mesh, rng| {
        for _ in 0..40 {
            let (from, to) = (spot(mesh, rng), spot(mesh, rng));
            let mut walker = Walker::new(mesh.clone(), from, to);
            let has_way = cost(&mut walker.query, mesh, from, to).is_finite();
            let mut guidance = walker.walk().0;
            for _ in 0..10 {
                let Some(landing) = walker.follower.take_off_mesh_link() else { break };
                walker.position = landing;
                guidance = walker.walk().0;
            }
            assert_eq!(guidance == Guidance::Arrived, has_way, "scene {seed}: {from} to {to}");
        }
    });
}

/// Whether a crate has boxed the walker in: it is not under the crate, and a flood over the floor as
/// it was `before` finds no open floor without passing through the crate.
fn is_boxed_in(walker: &mut Walker, before: &Mesh, middle: DVec3, radius: f64) -> bool {
    let (stood, step) = (walker.position, before.settings().step());
    let mut seen = HashSet::from([[0, 0]]);
    let mut open = vec![[0, 0]];
    while let Some([x, z]) = open.pop() {
        for cell in [[x + 1, z], [x - 1, z], [x, z + 1], [x, z - 1]] {
            let point = stood + at(f64::from(cell[0]), f64::from(cell[1])) * step / 4.0;
            let is_on = |mesh: &Mesh| walker.query.nearest(mesh, point, 0.001).unwrap().is_some();
            // Both sides of a gap are rounded, so one of under two steps may be shut.
            if seen.insert(cell) && point.distance(middle) > radius + 2.0 * step && is_on(before) {
                if is_on(&walker.mesh) {
                    return false;
                }
                open.push(cell);
            }
        }
    }
    stood.distance(middle) > radius - 1.5 * step
}

#[test]
fn no_agent_changes_sides_of_a_wall() {
    let (door, mut displaced, mut lost) = (Area(2), 0, 0);
    let mut stranded = Vec::new();
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let (sin, cos) = libm::sincos(7.0 * rng.f64());
        let (centre, along) = (DVec2::new(9.0 + rng.f64(), 9.0 + rng.f64()), DVec2::new(cos, sin));
        let [from, to] = [-16.0, 16.0].map(|it| centre + along * it);
        let place = |ahead: f64, aside: f64| {
            let point = centre + along * ahead + along.perp() * aside;
            at(point.x, point.y)
        };
        let (ground, options) =
            (Soup::default().floor([0.0, 20.0], [0.0, 20.0], 0.0), BakeOptions::default());
        let mut mesh = match seed % 6 {
            0 => bake_mesh(ground.wall(from.into(), to.into(), [0.0, 3.0]).level(), &options),
            1 | 2 => bake_mesh(ground.level(), &options),
            3 => bake_mesh(Level::Walkable(ground.level()), &options),
            _ => bake_mesh(
                Level::Walkable(ground.level()),
                &BakeOptions { radius: Some(0.0), ..tiles_of(16.0) },
            ),
        };
        let wall = Obstacle::wall(from, to, 0.3);
        if seed % 6 != 0 {
            mesh.add_obstacle(&if seed % 2 == 0 { wall.painting(door) } else { wall }).unwrap();
        }
        for round in 0..30 {
            let ahead = 8.0 * rng.f64() - 4.0;
            let mut walker = Walker::new(mesh.clone(), place(ahead, 2.0), place(ahead, 2.0));
            walker.query.set_filter(&Filter::new().excluding(door));
            walker.update();
            // The agent is pushed hard against the wall, and then crates land on it.
            walker.position = place(ahead + rng.f64(), -1.0);
            walker.update();
            for _ in 0..2 {
                let (stood, before) = (walker.position, walker.mesh.clone());
                let middle = stood + place(rng.f64() - 0.5, rng.f64()) - place(0.0, 0.0);
                let radius = 0.3 + 1.5 * rng.f64();
                walker.mesh.add_obstacle(&Obstacle::cylinder(middle, radius, 1.0)).unwrap();
                // An agent that is boxed in is lost, and the next update must not let it out either.
                if walker.update() == Guidance::Lost {
                    if !is_boxed_in(&mut walker, &before, middle, radius) {
                        stranded.push((seed, round));
                    }
                    lost += 1;
                }
                walker.update();
                let side =
                    (DVec2::new(walker.position.x, walker.position.z) - centre).dot(along.perp());
                assert!(side > 0.0, "scene {seed}, round {round}: {stood} to {}", walker.position);
                displaced += usize::from(walker.position != stood);
            }
        }
    }
    println!("{displaced} displaced, {lost} lost");
    // A few agents in a narrow wedge between the wall and a crate miss a way out that the flood finds.
    assert!(stranded.len() <= 3, "lost, though they had a way out: {stranded:?}");
    assert!(displaced > 3000 && lost < displaced / 50);
}
