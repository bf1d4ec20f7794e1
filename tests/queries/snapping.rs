//! The rule by which ends find their floor, and rays that must agree with it.

use navtile::{BakeOptions, DVec3, Heights, Mesh, Outcome, Query, SnapRange, Vertex};
use navtile_testing::bake::bake_mesh;
use navtile_testing::scene::{Soup, block, lattice, rectangle, tile};

/// Bakes a scene at several angles and offsets, and gives each mesh with the map of its points.
fn poses(scene: &Soup) -> impl Iterator<Item = (Mesh, impl Fn(f64, f64, f64) -> DVec3)> {
    (0..6).map(move |pose| {
        let (sin, cos) = libm::sincos(0.29 * f64::from(pose));
        let shift = DVec3::new(3.37, -0.8, 5.11) * f64::from(pose);
        let place = move |x, y, z| DVec3::new(x * cos - z * sin, y, x * sin + z * cos) + shift;
        let level = scene.clone().map(|at| place(at.x, at.y, at.z)).level();
        (bake_mesh(level, &BakeOptions::default()), place)
    })
}

fn ground() -> Soup {
    Soup::default().floor([0.0, 20.0], [0.0, 12.0], 0.0)
}

#[track_caller]
fn assert_snaps_to_height(mesh: &Mesh, position: DVec3, y: f64) {
    let found = mesh.locate(position).unwrap().map(|at| at.position().y);
    assert!(found.is_some_and(|found| (found - y).abs() < 0.15), "{position}: {found:?}, not {y}");
}

#[test]
fn every_point_of_a_rooms_floor_snaps_even_in_its_corners() {
    let corners = [[0.0, 0.0], [20.0, 0.0], [20.0, 12.0], [0.0, 12.0]];
    let room =
        (0..4).fold(ground(), |room, k| room.wall(corners[k], corners[(k + 1) % 4], [0.0, 3.0]));
    for (mesh, place) in poses(&room) {
        for (x, z) in (0..=20).flat_map(|x| [0, 6, 12].map(|z| (f64::from(x), f64::from(z)))) {
            assert_snaps_to_height(&mesh, place(x, 0.0, z), place(x, 0.0, z).y);
        }
        assert_eq!(mesh.locate(place(-2.0, 0.0, 6.0)).unwrap(), None);
    }
}

#[test]
fn an_end_takes_the_highest_storey_from_a_climb_above_to_two_heights_below() {
    for (mesh, place) in poses(&ground().floor([8.0, 20.0], [0.0, 12.0], 2.6)) {
        let cases = [
            (14.0, 1.6, 0.0),
            (14.0, 2.2, 2.6),
            (3.0, 3.4, 0.0),
            (8.0, 2.6, 2.6),
            (7.8, 4.0, 2.6),
            (8.0, 0.0, 0.0),
        ];
        for (x, y, floor) in cases {
            assert_snaps_to_height(&mesh, place(x, y, 6.0), place(x, floor, 6.0).y);
        }
        assert_eq!(mesh.locate(place(3.0, 3.8, 6.0)).unwrap(), None);
        let nearest = mesh.nearest(place(14.0, 1.6, 6.0), 5.0).unwrap().unwrap();
        assert!(nearest.position().distance(place(14.0, 2.6, 6.0)) < 0.1);
    }
}

#[test]
fn a_low_ledge_takes_its_own_edge_and_not_a_chest_beside_it() {
    for (mesh, place) in poses(&ground().block([8.0, 14.0], [3.0, 9.0], [0.0, 0.9])) {
        for (x, y, z, floor) in
            [(8.0, 0.9, 6.0, 0.9), (8.0, 0.9, 3.0, 0.9), (7.1, 1.0, 6.0, 0.0), (8.0, 0.0, 6.0, 0.0)]
        {
            assert_snaps_to_height(&mesh, place(x, y, z), place(x, floor, z).y);
        }
    }
}

#[test]
fn a_position_over_or_in_a_slope_moves_only_in_height() {
    for (mesh, place) in poses(&Soup::default().ramp([0.0, 20.0], [0.0, 12.0], [0.0, 16.0])) {
        for (x, above) in (3..18).flat_map(|x| [-0.9, 1.0, 3.0].map(|above| (f64::from(x), above)))
        {
            let found = mesh.locate(place(x, 0.8 * x + above, 6.0)).unwrap().unwrap();
            assert!(found.position().distance(place(x, 0.8 * x, 6.0)) < 0.2, "{x}, {above}");
        }
    }
}

#[test]
fn callers_give_their_own_range_or_ask_for_the_floor_beneath() {
    let mesh =
        bake_mesh(ground().floor([8.0, 20.0], [0.0, 12.0], 6.0).level(), &BakeOptions::default());
    let height = |found: Option<navtile::Location>| found.map(|at| at.position().y.round());
    let within = |position: [f32; 3], across, up, down| {
        mesh.locate_within(position, SnapRange { across, up, down })
    };
    assert_eq!(height(within([14.0, 4.0, 6.0], 0.0, 3.0, 1.0).unwrap()), Some(6.0));
    assert_eq!(height(within([14.0, 4.0, 6.0], 0.0, 1.0, 5.0).unwrap()), Some(0.0));
    assert_eq!(height(within([14.0, 4.0, 6.0], 9.0, 1.0, 1.0).unwrap()), None);
    assert_eq!(height(within([-5.0, 0.0, 6.0], 6.0, 1.0, 1.0).unwrap()), Some(0.0));
    assert!(within([0.0; 3], 1.0, f64::NAN, 1.0).unwrap_err().to_string().contains("range up"));
    for (x, y, floor) in [
        (14.0, 900.0, Some(6.0)),
        (14.0, 6.0, Some(6.0)),
        (14.0, 5.5, Some(0.0)),
        (7.9, 9.0, Some(0.0)),
        (3.0, -1.0, None),
    ] {
        assert_eq!(height(mesh.floor_beneath([x, y, 6.0]).unwrap()), floor, "{x}, {y}");
    }
}

#[test]
fn a_ray_is_clear_only_if_a_path_to_its_target_is_one_leg() {
    let (mut query, mut rng, mut counts) = (Query::new(), fastrand::Rng::with_seed(3), [0; 2]);
    for (mesh, place) in poses(&ground().floor([2.0, 10.0], [2.0, 10.0], 3.0)) {
        for _ in 0..300 {
            let (from, to) = (
                place(16.0, 0.0, 6.0),
                place(1.5 + 12.0 * rng.f64(), 7.0 * rng.f64(), 1.5 + 9.0 * rng.f64()),
            );
            let is_clear = query.raycast(&mesh, from, to).unwrap().unwrap().hit.is_none();
            let outcome = query.path(&mesh, from, to).unwrap();
            assert_eq!(
                is_clear,
                matches!(outcome, Outcome::Complete(path) if path.points().len() == 2),
                "{to}"
            );
            counts[usize::from(is_clear)] += 1;
        }
    }
    assert!(counts[0] > 300 && counts[1] > 300, "{counts:?}");
}

#[test]
fn over_rough_hills_a_ray_is_clear_just_where_its_target_snaps_to_its_end() {
    let (mut rng, mut query, mut verdicts) = (fastrand::Rng::with_seed(1), Query::new(), [0; 2]);
    for round in 0..40 {
        let settings = lattice(20, [0.0, 0.4][round % 2]);
        let quarters = [[0, 0, 9, 9], [9, 0, 20, 9], [0, 9, 9, 20], [9, 9, 20, 20]];
        let tiles = (0..9).map(|number| {
            // The corners leave steps at the seams, some of them too high to climb.
            let corners =
                rectangle([0, 0, 20, 20]).map(|[x, z]| (Vertex::new(x, z), rng.i32(0..6)));
            let peaks = [[8, 4], [10, 5], [3, 10], [12, 18], [18, 8]];
            let peaks = peaks.map(|[x, z]| (Vertex::new(x, z), rng.i32(-30..30)));
            let heights = Heights::triangulated(20, &[&corners[..], &peaks].concat(), &[]).unwrap();
            tile(&settings, [number % 3, number / 3], &[(heights, &quarters)])
        });
        let mut mesh = Mesh::from_tiles_without_index(&settings, Vec::from_iter(tiles)).unwrap();
        for _ in 0..8 {
            let [x, z] = [(); 2].map(|()| 60.0 * rng.f64());
            mesh.add_obstacle(&block([x, z, x + 0.3, z + 4.0])).unwrap();
        }
        for _ in 0..500 {
            let over = DVec3::new(60.0 * rng.f64(), 9.0, 60.0 * rng.f64());
            let Some(from) = mesh.floor_beneath(over).unwrap() else { continue };
            let step = DVec3::new(rng.f64() - 0.5, rng.f64() - 0.4, rng.f64() - 0.5);
            let to = from.position() + 8.0 * step;
            let ray = query.raycast(&mesh, from, to).unwrap().unwrap();
            if ray.hit.is_none_or(|hit| hit.normal.y != 0.0) {
                let (end, snapped) = (ray.end().position(), mesh.locate(to).unwrap());
                let is_there = snapped.is_some_and(|it| it.position().distance(end) < 0.001);
                assert_eq!(ray.hit.is_none(), is_there, "{round}: to {to}");
                verdicts[usize::from(is_there)] += 1;
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
}

#[test]
fn a_ray_keeps_its_end_when_its_polygons_are_overwritten() {
    let (mesh, mut query) = (bake_mesh(ground().level(), &BakeOptions::default()), Query::new());
    let mut ray = query.raycast(&mesh, [2.0_f32, 0.0, 6.0], [40.0_f32, 0.0, 6.0]).unwrap().unwrap();
    let end = ray.end();
    ray.polygons = &[];
    assert_eq!(ray.end(), end);
}
