//! Goals that are a range. The oracle is the plain path to the nearest of dense samples of it.

use fastrand::Rng;
use navtile::{
    DVec2, DVec3, Goal, Location, Mesh, MeshError, Obstacle, OffMeshLink, Outcome, Path,
    PathOptions, Query,
};
use navtile_testing::bake::{bake_mesh, tiles_of};
use navtile_testing::scene::{Soup, block, lattice, open_floor};

use crate::index::harness::{answer, twins, twins_of_any_size};
use crate::index::scenes::{CAR_PARK, COURT, YARD, car_park, court, tiles};
use crate::stage::{Stage, storeys};

/// About how far apart the samples are, in world units.
const SPACING: f64 = 0.1;

fn in_plan(position: DVec3) -> DVec2 {
    DVec2::new(position.x, position.z)
}

fn end(path: &Path) -> DVec3 {
    *path.points().last().unwrap()
}

fn path_to(mesh: &Mesh, from: [f64; 3], goal: Goal) -> Path {
    let mut query = Query::new();
    let outcome = query.path(mesh, from, goal).unwrap();
    outcome.path().unwrap_or_else(|| panic!("{outcome:?}")).clone()
}

/// The allowed floor just inside a range's border. `excess` is a point's distance beyond that. It
/// marches to the border from points along each polygon's edges, towards the polygon's middle.
fn samples(stage: &Stage, excess: impl Fn(DVec2) -> f64) -> Vec<Location> {
    let mut found = Vec::new();
    for &id in &stage.ids {
        let corners = Vec::from_iter(stage.mesh.corners(id).unwrap().map(in_plan));
        let mut add = |point: DVec2| {
            let at = stage.mesh.closest_on(id, [point.x, 0.0, point.y]).unwrap();
            found.extend(
                (-2.0 * SPACING..=0.0).contains(&excess(in_plan(at.position()))).then_some(at),
            );
        };
        let middle = corners.iter().sum::<DVec2>() / corners.len() as f64;
        if corners.iter().all(|it| it.distance(middle) < excess(middle)) {
            continue;
        }
        for (k, &from) in corners.iter().enumerate() {
            let to = corners[(k + 1) % corners.len()];
            let count = (from.distance(to) / SPACING).ceil();
            for on_edge in (0..count as usize).map(|step| from.lerp(to, step as f64 / count)) {
                // The excess is a distance, so a stride of that length cannot pass the border.
                let mut point = on_edge;
                for _ in 0..8 {
                    point = point.move_towards(middle, (excess(point) + 0.005).abs());
                }
                let next = on_edge + (to - from) / count;
                let (mut inside, mut outside) =
                    if excess(on_edge) < -0.005 { (on_edge, next) } else { (next, on_edge) };
                // Bisection finds where the border meets the edge.
                let is_near = excess(on_edge).abs() < 2.0 * SPACING;
                for _ in 0..if is_near { 8 } else { 0 } {
                    let half = inside.midpoint(outside);
                    *(if excess(half) < -0.005 { &mut inside } else { &mut outside }) = half;
                }
                [inside, point].into_iter().for_each(&mut add);
            }
        }
    }
    found
}

/// Asserts that the path to a goal ends in range, and is as short as the plain path to any sample.
/// Gives its cost as a share of that one's, if there is a path of some length.
fn check(
    stage: &mut Stage,
    goal: Goal,
    samples: &[Location],
    excess: &dyn Fn(DVec2) -> f64,
) -> Option<f64> {
    let ((_, from), plain) = (stage.point(), PathOptions::default());
    let Stage { mesh, query, seed, .. } = stage;
    let (case, rounding) =
        (format!("seed {seed}: {from} to {goal:?}"), mesh.settings().step() / 64.0);
    let best = query.path_with(mesh, from, samples.iter().copied(), &plain).unwrap();
    let best = best.path().map(Path::cost);
    let Some(path) = query.path(mesh, from, goal).unwrap().path().cloned() else {
        assert_eq!(best, None, "{case}");
        return None;
    };
    assert!(excess(in_plan(end(&path))) < rounding, "{case}: it ends at {}", end(&path));
    if path.cost() == 0.0 {
        return None;
    }
    if let Goal::Within { .. } = goal {
        assert!(excess(in_plan(from)) > -rounding, "{case}: it starts in range");
    }
    if path.is_cheapest() {
        assert!(
            path.cost() <= best.unwrap_or(f64::INFINITY) + 10.0 * rounding,
            "{case}: {path:?} for {best:?}"
        );
        let direct = query.path(mesh, from, end(&path)).unwrap().path().unwrap().cost();
        assert!(direct >= path.cost() - 10.0 * rounding, "{case}");
        for (share, is_enough) in [(0.99, false), (1.0, true)] {
            let options = PathOptions { limit: Some(share * path.cost()), ..plain };
            let limited = query.path_with(mesh, from, [goal], &options).unwrap();
            assert_eq!(limited.path().is_some(), is_enough, "{case}, within {share}");
        }
    }
    query.begin(mesh, from, [goal], &plain).unwrap();
    let sliced = loop {
        if let Some(outcome) = query.resume(mesh, 5).unwrap() {
            break outcome;
        }
    };
    assert_eq!(sliced.path(), Some(&path), "{case}");
    Some(path.cost() / best.filter(|&best| best > 1.0)?)
}

/// Checks paths to random circles on a stage, and gives their costs as shares of the oracle's.
fn check_circles(stage: &mut Stage) -> Vec<f64> {
    let mut shares = Vec::new();
    for _ in 0..3 {
        let (centre, radius) = (stage.scene.spot(&mut stage.rng), 0.2 + 4.0 * stage.rng.f64());
        let settings = stage.mesh.settings();
        let centre = settings.to_world(settings.to_fine(centre).unwrap());
        let (goal, excess) = (Goal::within([centre.x, 0.0, centre.y], radius), |at: DVec2| {
            at.distance(centre) - radius
        });
        let samples = samples(stage, excess);
        let listed = stage.query.polygons_of_goal(&stage.mesh, goal).unwrap();
        assert!(samples.iter().all(|at| listed.contains(&at.polygon())), "seed {}", stage.seed);
        shares.extend((0..6).filter_map(|_| check(stage, goal, &samples, &excess)));
    }
    shares
}

#[test]
fn a_path_to_a_circle_is_as_short_as_that_to_any_of_its_points() {
    let mut count = 0;
    for mut stage in Stage::all(80) {
        for _ in 0..stage.seed % 3 {
            let link = OffMeshLink::new(stage.point().1, stage.point().1);
            let cost = stage.rng.bool().then_some(1.0);
            stage.mesh.add_off_mesh_link(&OffMeshLink { cost, ..link }).unwrap();
        }
        count += check_circles(&mut stage).len();
    }
    assert!(count > 500, "{count}");
}

#[test]
fn over_unequal_costs_it_is_about_as_cheap() {
    let shares = Vec::from_iter(Stage::all(60).flat_map(|mut stage| {
        stage.set_costs();
        check_circles(&mut stage)
    }));
    let mean = shares.iter().sum::<f64>() / shares.len() as f64;
    let worst = shares.iter().copied().fold(0.0, f64::max);
    println!("{} paths cost {mean} of the oracle's on average, and {worst} at worst", shares.len());
    assert!(shares.len() > 200 && mean < 1.01 && worst < 1.25, "{mean}, {worst}");
}

#[test]
fn a_path_beside_an_obstacle_is_as_short_as_that_to_any_floor_near_its_shape() {
    let mut count = 0;
    for mut stage in Stage::all(40) {
        let shape = stage.scene.shape(&mut stage.rng);
        let obstacle = stage.mesh.add_obstacle(&shape.obstacle()).unwrap();
        if !stage.list_floor() {
            continue;
        }
        let settings = *stage.mesh.settings();
        // The mesh keeps up to four steps further from a shape than the agent's radius.
        let nearest = settings.agent().radius + 4.0 * settings.step();
        for distance in [0.0, nearest + stage.rng.f64()] {
            let clearance = |at: DVec2| shape.clearance(at, at);
            let samples = samples(&stage, |at| clearance(at) - distance);
            let (goal, excess) =
                (Goal::beside(obstacle, distance), |at| clearance(at) - distance.max(nearest));
            count += (0..6).filter_map(|_| check(&mut stage, goal, &samples, &excess)).count();
        }
    }
    assert!(count > 50, "{count}");
}

#[test]
fn attackers_reach_a_building_each_from_its_own_side() {
    let mut mesh = open_floor(&lattice(16, 1.0), 0..3);
    let building = mesh.add_obstacle(&block([20.0, 20.0, 28.0, 28.0])).unwrap();
    let centre = DVec3::new(24.0, 0.0, 24.0);
    for side in [DVec3::X, DVec3::Z, -DVec3::X, -DVec3::Z] {
        let from = (centre + 20.0 * side).to_array();
        let goals = [
            (Goal::beside(building, 0.0), 5.0),
            (Goal::beside(building, 3.0), 7.0),
            (Goal::within(centre, 6.0), 6.0),
        ];
        for (goal, stand_off) in goals {
            assert_eq!(
                path_to(&mesh, from, goal).points(),
                [from.into(), centre + stand_off * side]
            );
        }
    }
    // A slanted side is rounded, and must still be reached straight on.
    mesh.move_obstacle(building, &Obstacle::rotated_box([24.0, 24.0], [6.0, 6.0], 0.3)).unwrap();
    for turn in 0..24 {
        let side = DVec2::new(libm::cos(0.26 * f64::from(turn)), libm::sin(0.26 * f64::from(turn)));
        let from = [24.0 + 20.0 * side.x, 0.0, 24.0 + 20.0 * side.y];
        let path = path_to(&mesh, from, Goal::beside(building, 0.0));
        assert!(path.points().len() == 2 && path.length() < 13.0, "{path:?}");
    }
}

#[test]
fn floor_across_a_wall_counts_and_a_start_in_range_stays() {
    let mut mesh = open_floor(&lattice(16, 0.0), 0..2);
    mesh.add_obstacle(&block([15.0, -1.0, 16.0, 33.0])).unwrap();
    let (goal, mut query) = (Goal::within([18.0, 0.0, 10.0], 5.0), Query::new());
    assert_eq!(path_to(&mesh, [2.0, 0.0, 10.0], goal).length(), 11.0);
    // The circle meets the wall four units from the line through its centre.
    let along_wall = path_to(&mesh, [15.0, 0.0, 30.0], goal);
    assert_eq!(end(&along_wall), DVec3::new(15.0, 0.0, 14.0));
    let stay = path_to(&mesh, [14.0, 0.0, 10.0], goal);
    assert_eq!((stay.points(), stay.length()), (&[DVec3::new(14.0, 0.0, 10.0)][..], 0.0));
    assert_eq!(stay.corridor().len(), 1);

    let options = PathOptions { clearance: 1.0, variation: 1.0, ..PathOptions::default() };
    let goals = [Goal::from([1.0, 0.0, 1.0]), goal];
    let nearest = query.path_with(&mesh, [14.0, 0.0, 10.0], goals, &options).unwrap();
    assert_eq!(nearest.path().map(|it| (it.goal(), it.length())), Some((1, 0.0)));
}

#[test]
fn the_outcomes_keep_their_meaning() {
    let mut mesh = open_floor(&lattice(16, 0.0), 0..3);
    let wall = mesh.add_obstacle(&block([14.0, -1.0, 20.0, 49.0])).unwrap();
    let (from, mut query) = ([2.0, 0.0, 8.0], Query::new());
    let far = Goal::within([40.0, 0.0, 8.0], 3.0);
    assert_eq!(query.path(&mesh, from, far), Ok(Outcome::Unreachable));
    assert_eq!(query.path(&mesh, from, Goal::within([17.0, 0.0, 8.0], 2.0)), Ok(Outcome::OffMesh));
    assert_eq!(query.path(&mesh, [-50.0, 0.0, 8.0], far), Ok(Outcome::OffMesh));
    let closest = PathOptions { closest: true, ..PathOptions::default() };
    let partial = query.path_with(&mesh, from, [far], &closest).unwrap();
    assert!(matches!(partial, Outcome::Partial(path) if end(path) == DVec3::new(14.0, 0.0, 8.0)));
    assert_eq!(path_to(&mesh, from, Goal::within([40.0, 0.0, 8.0], f64::INFINITY)).length(), 0.0);

    query.begin(&mesh, from, [Goal::beside(wall, 0.0)], &closest).unwrap();
    mesh.move_obstacle(wall, &block([24.0, -1.0, 26.0, 49.0])).unwrap();
    let length = std::iter::repeat_with(|| Some(query.resume(&mesh, 9).unwrap()?.path()?.length()));
    assert_eq!(length.flatten().next(), Some(22.0));

    mesh.remove_obstacle(wall).unwrap();
    mesh.remove_tile([2, 0].into());
    assert_eq!(query.path(&mesh, from, far), Ok(Outcome::NeedsTiles));
    assert_eq!(path_to(&mesh, from, Goal::within([40.0, 0.0, 8.0], 10.0)).length(), 28.0);
    assert_eq!(query.path(&mesh, from, Goal::beside(wall, 1.0)), Err(MeshError::StaleObstacle));
    for radius in [-1.0, f64::NAN] {
        let refusal = query.path(&mesh, from, Goal::within(from, radius));
        assert!(matches!(refusal, Err(MeshError::Measure { name: "goal's radius", .. })));
    }
}

#[test]
fn a_range_keeps_to_its_storey() {
    let (mut mesh, mut query) = (storeys(), Query::new());
    let barrel = mesh.add_obstacle(&Obstacle::cylinder([20.0, 4.0, 8.0], 3.0, 1.0)).unwrap();
    for goal in [Goal::within([20.0, 4.5, 8.0], 6.0), Goal::beside(barrel, 3.0)] {
        assert_eq!(query.path(&mesh, [15.0, 0.0, 8.0], goal), Ok(Outcome::Unreachable));
        assert_eq!(end(&path_to(&mesh, [2.0, 4.0, 8.0], goal)), DVec3::new(14.0, 4.0, 8.0));
    }

    // The circle holds the whole ramp, which leads to the deck above its centre.
    let soup =
        Soup::default().floor([0.0, 30.0], [0.0, 10.0], 0.0).floor([0.0, 30.0], [0.0, 10.0], 4.0);
    let soup = soup.floor([0.0, 4.0], [-3.0, 0.0], 0.0).ramp([4.0, 12.0], [-3.0, 0.0], [0.0, 4.0]);
    let mesh = bake_mesh(soup.floor([12.0, 16.0], [-3.0, 0.0], 4.0).level(), &tiles_of(6.0));
    let down = path_to(&mesh, [8.0, 4.0, 8.0], Goal::within([8.0, 0.0, 3.0], 12.0));
    assert!(down.length() > 8.0 && end(&down).z < 0.5, "{down:?}");

    let hill = bake_mesh(
        Soup::default().ramp([0.0, 40.0], [0.0, 10.0], [0.0, 20.0]).level(),
        &tiles_of(4.0),
    );
    for x in [2.0, 38.0] {
        let path = path_to(&hill, [x, x / 2.0, 5.0], Goal::within([20.0, 10.0, 5.0], 12.0));
        assert!((path.length() - 6.0).abs() < 0.01, "{path:?}");
    }
}

#[test]
fn the_index_changes_no_path_to_a_range_and_saves_work() {
    let levels = [
        (YARD, twins(&tiles(0, false), &[])),
        (YARD, twins(&tiles(1, false), &[])),
        (CAR_PARK, twins(&car_park(false), &[])),
        (COURT, twins_of_any_size(&court(0, false), &[])),
    ];
    for (number, (space, mut meshes)) in levels.into_iter().enumerate() {
        let (mut rng, mut query, mut work) = (Rng::with_seed(7), Query::new(), [0; 3]);
        for round in 0..100 {
            let [from, centre] = [(); 2].map(|()| space.point(&mut rng));
            let radius = [0.5, 1.0, 3.0, 8.0][round % 4] * rng.f64();
            let mut goals = [Goal::within(centre, radius); 2];
            if round >= 70 && round % 3 == 0 {
                let hut = Obstacle::upright_box(centre, [3.0, 2.0, 1.0], rng.f64());
                goals = meshes
                    .each_mut()
                    .map(|it| Goal::beside(it.add_obstacle(&hut).unwrap(), radius));
            }
            let [indexed, plain] = [0, 1].map(|i| {
                let answer = answer(&meshes[i], &query.path(&meshes[i], from, goals[i]).unwrap());
                work[i] += query.expansions();
                answer
            });
            let [a, b] = [&indexed, &plain].map(|it| it.without_corridor());
            assert!(indexed == plain, "level {number}: {from} to {:?}: {a} for {b}", goals[0]);
            query.path(&meshes[0], from, centre).unwrap();
            work[2] += query.expansions();
        }
        println!("level {number}: expansions with the index, without, and to the centre: {work:?}");
        assert!(number != 0 || work[0] < work[1] * 3 / 4, "{work:?}");
    }
}
