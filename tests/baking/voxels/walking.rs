//! Where the agent can and cannot go.

use navtile::{BakeOptions, DVec3, Mesh, Obstacle};
use navtile_testing::bake::bake_valid_mesh;

use super::{brute, length};
use navtile_testing::scene::Soup;

const VOXEL: f64 = 0.4 / 3.0;

fn usual(soup: &Soup) -> Mesh {
    bake_valid_mesh(soup.level(), &BakeOptions::default())
}

/// From x = -10 to 26, so that it crosses the seams at 0 and 16.
fn lane() -> Soup {
    Soup::default().floor([-10.0, 26.0], [1.0, 5.0], 0.0)
}

#[track_caller]
fn is_open(soup: &Soup, options: &BakeOptions, end_height: f64) -> bool {
    length(&bake_valid_mesh(soup.level(), options), [-8.0, 0.0, 3.0], [24.0, end_height, 3.0])
        .is_some()
}

#[test]
fn a_step_is_taken_up_to_the_climb_wherever_it_lies() {
    for x in [15.8, 15.95, 16.0, 16.05, 16.2, 7.0] {
        for radius in [0.0, 0.4] {
            let options = BakeOptions { radius: Some(radius), ..Default::default() };
            for (rise, open) in [(0.5, true), (0.52, false), (0.9, false)] {
                let soup = lane().block([x, 26.0], [1.0, 5.0], [0.0, rise]);
                assert_eq!(is_open(&soup, &options, rise), open, "{rise} at {x}, radius {radius}");
            }
        }
    }
}

#[test]
fn a_leaning_riser_is_a_step_but_a_steep_bank_is_not() {
    for x in [15.7, 15.85, 16.0, 7.03] {
        for (rise, run, open) in [(0.4, 0.25, true), (0.55, 0.25, false), (1.0, 0.6, false)] {
            let soup = Soup::default().floor([-10.0, x], [1.0, 5.0], 0.0);
            let soup = soup.ramp([x, x + run], [1.0, 5.0], [0.0, rise]);
            let soup = soup.floor([x + run, 26.0], [1.0, 5.0], rise);
            assert_eq!(is_open(&soup, &BakeOptions::default(), rise), open, "{rise} at {x}");
        }
    }
}

#[test]
fn a_thin_wall_blocks_wherever_it_lies() {
    for x in [0.0, 16.0, 15.99, 7.03] {
        for radius in [0.0, 0.4] {
            for [from, to] in
                [[[x, 0.0], [x, 6.0]], [[x, 6.0], [x, 0.0]], [[x - 3.0, 0.0], [x + 3.0, 6.0]]]
            {
                let options = BakeOptions { radius: Some(radius), ..Default::default() };
                assert!(!is_open(&lane().wall(from, to, [0.0, 0.6]), &options, 0.0), "{from:?}");
            }
        }
    }
}

#[test]
fn a_beam_must_clear_the_head() {
    for (y, open) in [(1.8, true), (1.78, false)] {
        let soup = lane().block([7.0, 7.05], [0.0, 6.0], [y, y + 0.1]);
        assert_eq!(is_open(&soup, &BakeOptions::default(), 0.0), open);
    }
}

#[test]
fn a_door_must_be_wider_than_the_agent() {
    for x in [0.0, 7.03] {
        for (width, open) in [(1.2, true), (0.79, false)] {
            let soup = lane().wall([x, 0.0], [x, 2.31], [0.0, 3.0]);
            let soup = soup.wall([x, 2.31 + width], [x, 6.0], [0.0, 3.0]);
            assert_eq!(is_open(&soup, &BakeOptions::default(), 0.0), open);
        }
    }
}

#[test]
fn a_ramp_is_walked_up_to_the_slope_even_with_no_climb() {
    for climb in [0.0, 0.5] {
        for (top, open) in [(3.3, true), (10.0, true), (10.5, false)] {
            let soup = Soup::default().floor([-10.0, 10.0], [1.0, 5.0], 0.0);
            let soup = soup.ramp([10.0, 20.0], [1.0, 5.0], [0.0, top]);
            let options = BakeOptions { climb: Some(climb), ..Default::default() };
            assert_eq!(is_open(&soup.floor([20.0, 26.0], [1.0, 5.0], top), &options, top), open);
        }
    }
}

#[test]
fn floors_are_level_and_ramps_and_stairs_are_planes() {
    let one_layer = |soup: Soup| {
        let mesh = usual(&soup);
        let tile = mesh.tile([0, 0].into()).unwrap();
        assert_eq!((tile.layers().len(), tile.polygons().len()), (1, 1));
        tile.layers()[0].heights().clone()
    };
    assert_eq!(one_layer(Soup::default().floor([1.0, 9.0], [1.0, 9.0], 2.5)).as_level(), Some(250));
    assert!(one_layer(Soup::default().ramp([1.0, 9.0], [1.0, 9.0], [0.0, 5.0])).is_plane());
    let stairs = (0..30).map(f64::from).fold(Soup::default(), |soup, stair| {
        soup.floor([1.0 + 0.3 * stair, 1.3 + 0.3 * stair], [1.0, 4.0], 0.17 * stair)
    });
    assert!(one_layer(stairs).is_plane());
}

#[test]
fn a_post_is_no_floor_and_a_ledge_is_kept_clear() {
    let table = Soup::default().floor([1.0, 9.0], [1.0, 9.0], 0.0);
    let mesh = usual(&table.floor([12.0, 13.3], [2.0, 3.3], 0.0));
    assert_eq!(mesh.island_count(), 1);
    let side = mesh.stats().area.sqrt();
    assert!((7.2 - 2.0 * VOXEL..=7.2).contains(&side), "{side}");
}

#[test]
fn a_spiral_inside_one_tile_is_walked_turn_by_turn() {
    let at = |radius: f64, part: u32| {
        let (sin, cos) = libm::sincos(f64::from(part) * std::f64::consts::TAU / 32.0);
        DVec3::new(8.0 + radius * cos, f64::from(part) * 3.0 / 32.0, 8.0 + radius * sin)
    };
    let soup = (0..5 * 32).fold(Soup::default(), |soup, part| {
        soup.quad([at(2.0, part), at(2.0, part + 1), at(6.0, part + 1), at(6.0, part)])
    });
    let mesh = usual(&soup);
    assert_eq!((mesh.stats().tiles, mesh.island_count()), (1, 1));
    let turns = length(&mesh, at(2.7, 4), at(2.7, 4 + 4 * 32)).unwrap() / std::f64::consts::TAU;
    assert!((4.0 * 2.39..4.0 * 2.7).contains(&turns), "{turns}");
    brute::check(&soup.level(), &mesh, VOXEL, 1000);
}

#[test]
fn a_bridge_is_reached_by_its_ramp_and_a_crate_on_it_spares_the_road() {
    let soup = Soup::default().floor([-20.0, 20.0], [-10.0, 10.0], 0.0);
    let soup =
        soup.ramp([-15.0, -5.0], [-2.0, 2.0], [0.0, 4.0]).floor([-5.0, 10.0], [-2.0, 2.0], 4.0);
    let mut mesh = usual(&soup);
    assert!(length(&mesh, [8.0, 0.0, 0.0], [8.0, 4.0, 0.0]).unwrap() > 42.0);
    mesh.add_obstacle(&Obstacle::circle([3.0, 0.0], 2.5).between(4.0, 5.0)).unwrap();
    assert_eq!(length(&mesh, [8.0, 0.0, 0.0], [8.0, 4.0, 0.0]), None);
    assert!((length(&mesh, [3.0, 0.0, -8.0], [3.0, 0.0, 8.0]).unwrap() - 16.0).abs() < 1e-3);
}

#[test]
fn a_hill_inside_one_polygon_keeps_its_height() {
    let hill =
        |x: f64, z: f64| 2.0 * libm::exp(-((x - 8.0) * (x - 8.0) + (z - 8.0) * (z - 8.0)) / 16.0);
    let mesh = usual(&Soup::default().terrain(16, hill));
    assert_eq!(mesh.stats().polygons, 1);
    let top = mesh.locate([8.0, 2.0, 8.0]).unwrap().unwrap().position();
    assert!((top.y - 2.0).abs() < 0.1, "{top}");
}

#[test]
fn random_levels_have_floor_and_room_and_link_alike_in_any_tiles() {
    for seed in 0..30 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let level = Soup::random(&mut rng).level();
        let [whole, parts] = [51.0, 2.0].map(|size| {
            let options =
                BakeOptions { voxel: Some(0.2), tile_size: Some(size), ..Default::default() };
            let mesh = bake_valid_mesh(level.clone(), &options);
            brute::check(&level, &mesh, 0.2, 300);
            mesh
        });
        // The outlines are straightened differently, so only some points are on both.
        let mut points = brute::sample(&whole, 200, &mut rng);
        let plan = |p: DVec3| p.with_y(0.0);
        points.retain(|&at| {
            let found = parts.locate(at).unwrap().map(|found| found.position());
            found.is_some_and(|p| plan(p - at).length() < 1e-3 && (p.y - at.y).abs() < 0.3)
        });
        // A vertex may be where two islands touch, and so belong to either.
        points.retain(|at| (at.x / 0.2 - (at.x / 0.2).round()).abs() > 0.01);
        assert!(points.len() > 20);
        for ends in points.windows(2) {
            let [one, many] = [&whole, &parts].map(|mesh| length(mesh, ends[0], ends[1]).is_some());
            assert_eq!(one, many, "seed {seed}: {ends:?}");
        }
    }
}

#[test]
fn a_slanting_room_needs_few_polygons() {
    let room = Soup::default().floor([-5.0, 5.0], [-4.0, 4.0], 0.0);
    let room = room.block([-1.0, 1.0], [-0.7, 0.7], [0.0, 1.0]);
    let polygons = (1..=12).map(|turn| {
        let soup = room.clone().turned(0.12 * f64::from(turn));
        let soup = soup.map(|p| p + DVec3::new(8.0, 0.0, 8.0));
        let mesh = usual(&soup);
        brute::check(&soup.level(), &mesh, VOXEL, 200);
        // All of the floor is 9.2 by 7.2, less about 2.8 by 2.2.
        assert!(mesh.stats().area > 0.8 * 60.0, "{}", mesh.stats().area);
        mesh.stats().polygons
    });
    let polygons: usize = polygons.sum();
    assert!(polygons <= 12 * 9, "{polygons}");
}
