//! Levels that are large, sparse or far away.

use navtile_build::{BakeOptions, Baker, Grid};
use navtile_core::{DVec2, TileCoord};

use crate::baked::*;

#[test]
fn the_void_between_islands_costs_no_tiles() {
    let islands =
        floors(&[rectangle(1.0, 1.0, 11.0, 11.0), rectangle(1e8, 1e8, 1e8 + 10.0, 1e8 + 10.0)]);
    assert!(Baker::new(islands.clone(), &options(24.0, 0.5)).unwrap().coords().len() <= 8);
    assert_near(Baked::new(islands, &BakeOptions::default()).area(), 200.0, 1e-6);
}

#[test]
fn a_long_thin_diagonal_is_baked_from_end_to_end() {
    // Its sides are too long for the overlay to take in one piece.
    let length = 60_000.0;
    let road = floors(&[ring([[0.0, 0.0], [2.0, 0.0], [length + 2.0, length], [length, length]])]);
    let baker = Baker::new(road, &options(6.0, 0.0)).unwrap();
    assert!(baker.coords().len() < 41_000);
    let area: f64 = baker.bake().unwrap().iter().map(|tile| tile.area()).sum();
    assert_near(area, 2.0 * length, 1e-3);
}

#[test]
fn a_shift_by_a_million_tiles_changes_no_polygon() {
    let bake = |shift: f64| {
        let place =
            |points: Vec<DVec2>| points.into_iter().map(|at| at + shift).collect::<Vec<_>>();
        let mut outlines = floors(&[place(ring([[-9.0, 1.0], [20.5, -7.25], [13.0, 29.0]]))]);
        outlines.add_obstacle(&place(ring([[3.0, 3.0], [9.0, 4.5], [7.0, 8.0]])), &[]).unwrap();
        let tiles = Baked::new(outlines, &options(7.5, 0.4)).tiles;
        let corners =
            tiles.iter().flat_map(|tile| tile.polygons().iter().flat_map(|at| tile.vertices(at)));
        corners.collect::<Vec<_>>()
    };
    assert_eq!(bake(0.0), bake(7.5e6));
    assert_eq!(bake(0.0), bake(-7.5e6));
}

#[test]
fn a_million_tiles_are_within_the_limit() {
    let baker =
        Baker::new(floors(&[rectangle(0.5, 0.5, 999.5, 999.5)]), &options(1.0, 0.0)).unwrap();
    assert_eq!(baker.coords().len(), 1_000_000);
    assert_near(baker.bake_tile(TileCoord::new(500, 500)).unwrap().area(), 1.0, 1e-9);
}

#[test]
fn obstacles_and_fences_may_have_many_points_to_a_step() {
    let circle = |count: u32, centre: f64| {
        let angle = |k: u32| std::f64::consts::TAU * f64::from(k) / f64::from(count);
        Vec::from_iter((0..count).map(|k| DVec2::from(libm::sincos(angle(k))) * 2.0 + centre))
    };
    let mut outlines = floors(&[rectangle(0.0, 0.0, 24.0, 24.0)]);
    outlines.add_obstacle(&circle(20_000, 6.0), &[]).unwrap();
    outlines.add_fence(&circle(20_000, 18.0)).unwrap();
    let baked = Baked::new(outlines, &options(12.0, 0.5));
    let mut rng = fastrand::Rng::with_seed(1);
    for point in (0..3_000).map(|_| random_point(&mut rng, 1.0, 23.0)) {
        let [lake, fence] = [6.0, 18.0].map(|centre| point.distance(DVec2::splat(centre)) - 2.0);
        let room = lake.min(fence.abs());
        assert!((0.5..0.7).contains(&room) || baked.contains(point) == (room > 0.5), "{point}");
    }
}

#[test]
fn an_agent_wider_than_a_tile_keeps_just_the_floor_that_it_fits_on() {
    let grid = Grid::new(100, 70, |_, _| true).unwrap();
    assert_near(Baked::new(grid, &options(10.0, 29.5)).area(), 41.0 * 11.0, 1e-6);
    let hall = floors(&[rectangle(0.0, 0.0, 100.0, 70.0)]);
    assert_near(Baked::new(hall, &options(10.0, 29.5)).area(), 41.0 * 11.0, 1e-6);
    let forest = Grid::new(300, 300, |x, z| x % 3 + z % 3 > 0).unwrap();
    assert!(refusal(forest, &options(30.0, 40.0)).contains("too narrow"));
}

#[test]
fn absurd_levels_are_refused() {
    let sliver = ring([[0.0, 0.0], [1e8, 1e8], [0.0, 1e-3]]);
    for outline in [rectangle(0.0, 0.0, 1e4, 1e4), rectangle(0.0, 0.0, 1e99, 1e99), sliver] {
        assert!(refusal(floors(&[outline]), &options(1.0, 0.0)).contains("raise the tile size"));
    }
    let fields = [0.0, 4e3, 8e3].map(|x| rectangle(x, 0.0, x + 3e3, 3e3));
    assert!(refusal(floors(&fields), &options(1.0, 0.0)).contains("raise the tile size"));
    let far = floors(&[rectangle(1e12, 0.0, 1e12 + 5.0, 5.0)]);
    assert!(refusal(far, &options(1.0, 0.0)).contains("out of range"));
    for size in [1e-100, 1e99] {
        assert!(
            Baker::new(floors(&[rectangle(0.0, 0.0, size, size)]), &BakeOptions::default())
                .is_err()
        );
    }
}
