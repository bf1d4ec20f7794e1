//! An obstacle takes all the floor that the agent cannot stand on, and little more.

use fastrand::Rng;
use navtile::{DVec2, Mesh, Tile};
use navtile_testing::oracle::{Floor, Judge, Shape, sides};
use navtile_testing::scene::*;

/// In steps: the corners of the inflated polygon, the margin, and snap rounding.
const OVERSHOOT: f64 = 4.0;

/// Asserts that no polygon's edge or middle comes within the agent's radius of a shape.
fn assert_clear(mesh: &Mesh, floor: &Floor, shapes: &[Shape], scene: &str) {
    mesh.tiles().try_for_each(Tile::verify).unwrap();
    let settings = mesh.settings();
    let least = settings.agent().radius - settings.length_to_world(1.0);
    for polygon in &floor.polygons {
        let corners: Vec<DVec2> = polygon.0.iter().map(|&c| settings.to_world(c)).collect();
        let middle = corners.iter().sum::<DVec2>() / corners.len() as f64;
        for (a, b) in sides(&corners).chain([(middle, middle)]) {
            let entered = shapes.iter().find(|shape| shape.clearance(a, b) < least);
            assert!(entered.is_none(), "{scene}: floor from {a} to {b} is within {entered:?}");
        }
    }
}

#[test]
fn no_floor_is_left_within_the_radius_of_an_obstacle() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let scene = Scene::any(&mut rng);
        let mut mesh = scene.mesh();
        let shapes = scene.scatter(&mut mesh, 12, &mut rng);
        assert_clear(&mesh, &Floor::of(&mesh), &shapes, &format!("seed {seed}"));
    }
}

#[test]
fn a_star_whose_spikes_pile_up_is_carved_like_any_other_shape() {
    let mut rng = Rng::with_seed(1);
    for (radius, scatter) in [(2.0, 0.0), (3.3, 6.0)] {
        let spike = |k: usize| {
            let way = DVec2::from(libm::sincos(std::f64::consts::TAU * k as f64 / 1200.0));
            way * ([8.0, 20.0][k % 2] - scatter * rng.f64()) + 0.3
        };
        let star = [Shape::Polygon((0..1200).map(spike).collect())];
        let mut mesh = open_floor(&lattice(40, radius), -1..1);
        mesh.add_obstacle(&star[0].obstacle()).unwrap();
        let floor = Floor::of(&mesh);
        assert_clear(&mesh, &floor, &star, &format!("radius {radius}"));
        let corners = floor.walls.iter().map(|wall| mesh.settings().to_world(wall.from));
        for spot in corners.filter(|spot| spot.abs().max_element() < 40.0) {
            assert!(star[0].clearance(spot, spot) <= radius + OVERSHOOT, "{spot}");
        }
    }
}

#[test]
fn floor_is_lost_only_under_an_obstacle_and_close_beside_it() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let scene = Scene::open(&mut rng);
        let mut mesh = scene.mesh();
        let before = Floor::of(&mesh);
        let shapes = scene.scatter(&mut mesh, 8, &mut rng);
        let (after, settings) = (Floor::of(&mesh), mesh.settings());
        let reach = settings.agent().radius + OVERSHOOT * settings.step();
        let anywhere: Vec<DVec2> = (0..100).map(|_| scene.spot(&mut rng)).collect();
        let is_near = |spot| shapes.iter().any(|shape| shape.clearance(spot, spot) <= reach);
        for spot in anywhere.into_iter().filter(|&spot| !is_near(spot)) {
            let point = settings.to_fine(spot).unwrap();
            assert_eq!(after.contains(point), before.contains(point), "seed {seed}: {spot}");
        }
        let rim = 2 * settings.fine_span();
        let corners = after.walls.iter().map(|wall| wall.from);
        for corner in corners.filter(|corner| corner.x.abs().max(corner.z.abs()) < rim) {
            let spot = settings.to_world(corner);
            assert!(is_near(spot), "seed {seed}: a wall at {spot} is far from {shapes:?}");
        }
    }
}

#[test]
fn a_polygon_of_many_points_is_carved_like_any_other() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let radius = [0.0, 1.3][seed as usize % 2];
        let mut mesh = open_floor(&lattice(12, radius), -3..3);
        // From hundreds of points in a step to about one, and from smooth to ragged.
        let (size, ragged) = ([0.4, 4.0, 25.0][seed as usize % 3], 0.3 * (seed / 6) as f64);
        let mut point = |k: u16| {
            let angle = std::f64::consts::TAU * f64::from(k) / 400.0;
            let distance = size * (1.0 + 0.2 * libm::sin(3.0 * angle)) + ragged * rng.f64();
            DVec2::from(libm::sincos(angle)) * distance + 0.3
        };
        let shape = Shape::Polygon((0..400).map(&mut point).collect());
        mesh.add_obstacle(&shape.obstacle()).unwrap();
        let (floor, settings) = (Floor::of(&mesh), mesh.settings());
        assert_clear(&mesh, &floor, std::slice::from_ref(&shape), &format!("seed {seed}"));
        for spot in (0..300).map(|_| DVec2::new(rng.f64(), rng.f64()) * 72.0 - 36.0) {
            let is_near = shape.clearance(spot, spot) <= radius + OVERSHOOT;
            assert!(is_near || floor.contains(settings.to_fine(spot).unwrap()), "{seed}: {spot}");
        }
    }
}

#[test]
fn nearly_collinear_overlapping_slanted_edges_give_a_valid_mesh() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let mut mesh = open_floor(&lattice(60, [0.0, 1.3][rng.usize(..2)]), -1..1);
        let along = DVec2::new(50.0, rng.f64() * [2.0, 50.0][rng.usize(..2)]);
        let spread = [1e-9, 0.01, 1.5][rng.usize(..3)];
        let mut sliver = || {
            let [a, b] = [-1.0, 1.0]
                .map(|end| along * end * (0.2 + rng.f64()) + DVec2::Y * spread * rng.f64());
            Shape::Polygon(vec![a, b, along.perp() * [-0.3, -0.04, 0.04][rng.usize(..3)]])
        };
        let shapes: Vec<Shape> = (0..8).map(|_| sliver()).collect();
        for shape in &shapes {
            mesh.add_obstacle(&shape.obstacle()).unwrap();
        }
        let (mut judge, scene) = (Judge::new(&mesh, &[]), format!("seed {seed}"));
        assert_clear(&mesh, &judge.floor, &shapes, &scene);
        for _ in 0..20 {
            let [from, to] = [(); 2].map(|()| point_on(&judge.floor, mesh.settings(), &mut rng));
            judge.check(from, to, &scene);
        }
    }
}
