//! The nearest point is the truly nearest, and is on the mesh.

use fastrand::Rng;
use navtile::{DVec2, Fine, Mesh, Obstacle, Query};
use navtile_testing::oracle::{Convex, Floor, Verdict};
use navtile_testing::scene::*;

/// In sub-steps. A point of a slanted wall has to be rounded to a sub-step on the floor's side.
const ROUNDING: f64 = 3.0;

/// Holds one answer against the distance to every polygon, and tells whether it found a point.
fn check(mesh: &Mesh, floor: &Floor, spot: Fine, range: f64, scene: &str) -> bool {
    let (at, least) = (position(mesh, spot), floor.distance(spot));
    let reach = mesh.settings().length_to_fine(range);
    let Some(found) = mesh.nearest(at, range).unwrap() else {
        assert!(least > reach - ROUNDING, "{scene}: floor lies {least} sub-steps from {at}");
        return false;
    };
    let point = plan(mesh, found.position());
    let distance = point.distance(spot);
    let allowed = if least == 0.0 { 0.0 } else { least.min(reach) + ROUNDING };
    assert!(distance <= allowed, "{scene}: {distance} sub-steps from {at}, but {least} will do");
    assert!(
        Convex::of(mesh, found.polygon()).contains(point),
        "{scene}: off its polygon, for {at}"
    );
    let again = mesh.locate(found.position()).unwrap().map(|again| again.position());
    assert_eq!(again, Some(found.position()), "{scene}: a found point moves, for {at}");
    let mut query = Query::new();
    let outcome = query.path(mesh, found, found).unwrap();
    assert_eq!(Verdict::from(&outcome), Verdict::Complete, "{scene}: {at}");
    true
}

#[test]
fn the_nearest_point_equals_brute_force() {
    let mut counts = [0, 0];
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let scene = Scene::any(&mut rng);
        let mut mesh = scene.mesh();
        scene.scatter(&mut mesh, 20, &mut rng);
        scene.unload_some(&mut mesh, &mut rng);
        let (floor, settings) = (Floor::of(&mesh), mesh.settings());
        for _ in 0..60 {
            let spot = settings.to_fine(scene.spot(&mut rng)).unwrap();
            let range = settings.tile_size() * [0.05, 0.3, 1.0, 10.0][rng.usize(..4)];
            counts[usize::from(check(&mesh, &floor, spot, range, &format!("seed {seed}")))] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn the_truly_nearest_is_found_among_hundreds_of_polygons_in_range() {
    let mut mesh = open_floor(&lattice(240, 0.0), -1..1);
    let posts = (0..400).map(|i| DVec2::new((i % 20).into(), (i / 20).into()) * 23.0 - 220.0);
    let mut obstacles: Vec<_> =
        posts.map(|at| Obstacle::rotated_box(at, [5.0, 3.0], at.x)).collect();
    obstacles.push(Obstacle::circle([10.0, -20.0], 90.0));
    mesh.batch(|batch| obstacles.iter().try_for_each(|o| batch.add_obstacle(o).map(drop))).unwrap();
    let (floor, mut rng) = (Floor::of(&mesh), Rng::with_seed(1));
    assert!(floor.polygons.len() > 500);
    for _ in 0..200 {
        let spot = Fine::new(rng.i64(-25_000..25_000), rng.i64(-25_000..25_000));
        assert!(check(&mesh, &floor, spot, 400.0, "posts"));
    }
}

#[test]
fn a_vast_range_finds_a_distant_mesh() {
    let mesh = open_floor(&lattice(10, 0.0), 0..2);
    let found = mesh.nearest([5e6, 0.0, -5e6], 1e8).unwrap().unwrap();
    assert_eq!(found.position().to_array(), [20.0, 0.0, 0.0]);
}
