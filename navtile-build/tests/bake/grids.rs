use navtile_build::{BakeError, BakeOptions, Baker, Grid};
use navtile_core::{DVec2, TileCoord};

use crate::baked::{Baked, assert_near, options, random_point, refusal};

fn random_grid(rng: &mut fastrand::Rng, blocked: f64) -> Grid {
    Grid::new(rng.usize(20..40), rng.usize(20..40), |_, _| rng.f64() >= blocked).unwrap()
}

fn cells(grid: &Grid) -> impl Iterator<Item = (DVec2, bool)> {
    // A frame of cells stands for the outside.
    let all =
        (-1..=grid.width() as i64).flat_map(|x| (-1..=grid.depth() as i64).map(move |z| (x, z)));
    all.map(|(x, z)| (DVec2::new(x as f64, z as f64), grid.is_floor(x as usize, z as usize)))
}

#[test]
fn a_point_agent_gets_exactly_the_floor_cells() {
    let mut rng = fastrand::Rng::with_seed(1);
    for tile_size in [1.0, 2.0, 7.0, 17.0, 30.0, 121.0, 255.0] {
        for blocked in [0.0, 0.1, 0.5, 0.9] {
            let grid = random_grid(&mut rng, blocked);
            let baked = Baked::new(grid.clone(), &options(tile_size, 0.0));
            assert_near(baked.area(), cells(&grid).filter(|cell| cell.1).count() as f64, 1e-6);
            for (corner, floor) in cells(&grid) {
                assert_eq!(baked.contains(corner + random_point(&mut rng, 0.01, 0.99)), floor);
            }
        }
    }
}

#[test]
fn erosion_keeps_the_radius_from_blocked_cells_and_little_more() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (tile_size, radius) in
        [(1.0, 1.5), (5.0, 0.4), (19.0, 0.6), (8.0, 2.0), (30.0, 0.01), (255.0, 0.4)]
    {
        let grid = random_grid(&mut rng, 0.02);
        let baked = Baked::new(grid.clone(), &options(tile_size, radius));
        let blocked: Vec<_> = cells(&grid).filter(|cell| !cell.1).map(|cell| cell.0).collect();
        let clearance = |point: DVec2| {
            let distances = blocked.iter().map(|&low| point.distance(point.clamp(low, low + 1.0)));
            distances.fold(f64::INFINITY, f64::min)
        };
        let step = baked.settings.step();
        for corner in baked.corners() {
            assert!(clearance(corner) >= radius - 0.71 * step, "{corner} at size {tile_size}");
        }
        for point in (0..2000).map(|_| random_point(&mut rng, 0.0, 20.0)) {
            if baked.contains(point) {
                assert!(clearance(point) >= radius - 0.71 * step, "{point} at size {tile_size}");
            } else {
                assert!(
                    clearance(point) <= 1.1 * radius + 2.0 * step,
                    "{point} at size {tile_size}"
                );
            }
        }
    }
}

#[test]
fn a_wall_on_a_tile_border_erodes_the_tile_beyond() {
    let grid = Grid::new(20, 10, |x, _| x != 9).unwrap();
    assert_near(Baked::new(grid, &options(10.0, 0.5)).area(), (8.0 + 9.0) * 9.0, 1e-9);
}

#[test]
fn tiles_off_the_grid_are_empty() {
    let baker =
        Baker::new(Grid::new(30, 30, |_, _| true).unwrap(), &BakeOptions::default()).unwrap();
    assert_eq!(baker.coords(), [TileCoord::new(0, 0)]);
    for coord in [[-1, 0], [1, 0], [0, 1], [TileCoord::LIMIT, -TileCoord::LIMIT]] {
        assert!(baker.bake_tile(coord.into()).unwrap().is_empty());
    }
}

#[test]
fn the_number_of_threads_does_not_show() {
    let grid = random_grid(&mut fastrand::Rng::with_seed(3), 0.1);
    let baker = Baker::new(grid, &options(3.0, 0.3)).unwrap();
    let mut singly: Vec<_> =
        baker.coords().into_iter().map(|at| baker.bake_tile(at).unwrap()).collect();
    singly.retain(|tile| !tile.is_empty());
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| baker.bake()).unwrap(), singly);
    }
}

#[test]
fn an_error_from_the_caller_ends_the_bake() {
    let baker = Baker::new(Grid::new(90, 90, |_, _| true).unwrap(), &options(1.0, 0.0)).unwrap();
    let mut seen = Vec::new();
    let result = baker.bake_each::<Box<dyn std::error::Error>>(&baker.coords(), |tile| {
        seen.push(tile.coord());
        if seen.len() == 1500 { Err("cancelled".into()) } else { Ok(()) }
    });
    assert_eq!(result.unwrap_err().to_string(), "cancelled");
    assert_eq!(seen, baker.coords()[..1500]);
}

#[test]
fn senseless_grids_and_options_are_refused_with_the_cause() {
    for (width, depth) in [(0, 5), (5, 0), (1 << 20, 1 << 20), (usize::MAX, 2)] {
        assert!(matches!(Grid::new(width, depth, |_, _| true), Err(BakeError::GridSize { .. })));
    }
    let open = || Grid::new(4, 4, |_, _| true).unwrap();
    for tile_size in [0.0, -3.0, 2.5, 256.0, f64::NAN] {
        assert!(refusal(open(), &options(tile_size, 0.0)).contains("whole number of cells"));
    }
    assert!(refusal(open(), &options(4.0, -1.0)).contains("the radius is -1"));
    assert!(refusal(open(), &options(4.0, 2.0)).contains("too narrow for an agent of radius 2"));
    assert!(
        refusal(open(), &BakeOptions { voxel: Some(0.1), ..options(4.0, 0.0) }).contains("voxel")
    );
    let solid = Grid::new(4, 4, |_, _| false).unwrap();
    assert!(refusal(solid, &options(4.0, 0.0)).contains("every cell is blocked"));
}
