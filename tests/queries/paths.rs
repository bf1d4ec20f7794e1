//! Paths are shortest, and every other outcome is the right one.

use std::collections::BTreeMap;

use fastrand::Rng;
use navtile::{DVec2, DVec3, Heights, Mesh, Query, TileCoord};
use navtile_testing::oracle::{Floor, Judge, Shape, Verdict};
use navtile_testing::scene::*;

/// How often each verdict came up, to show that a run met them all.
#[derive(Default)]
struct Tally(BTreeMap<Verdict, usize>);

impl Tally {
    fn judge(&mut self, mesh: &Mesh, unloaded: &[TileCoord], shapes: &[Shape], seed: u64) {
        let (mut judge, mut rng) = (Judge::new(mesh, unloaded), Rng::with_seed(seed));
        let (settings, scene) = (mesh.settings(), format!("seed {seed}"));
        let least = settings.agent().radius - settings.length_to_world(1.0);
        for _ in 0..if judge.floor.polygons.is_empty() { 0 } else { 40 } {
            let [from, to] = [(); 2].map(|()| point_on(&judge.floor, settings, &mut rng));
            let (verdict, path) = judge.check(from, to, &scene);
            *self.0.entry(verdict).or_default() += 1;
            for leg in path.iter().flat_map(|path| path.points().windows(2)) {
                let [a, b] = [leg[0], leg[1]].map(|point| DVec2::new(point.x, point.z));
                let entered = shapes.iter().find(|shape| shape.clearance(a, b) < least);
                assert!(entered.is_none(), "{scene}: {a} to {b} enters {entered:?}");
            }
        }
    }

    fn assert_met(&self, verdicts: &[Verdict]) {
        assert!(
            verdicts.iter().all(|v| self.0.get(v) > Some(&100)),
            "too few of one: {:?}",
            self.0
        );
    }
}

/// Cells of one unit, with `#` for a blocked one.
fn drawn(rows: &[&str], tile_size: u8) -> Mesh {
    let cells: Vec<Vec<bool>> =
        rows.iter().map(|r| r.chars().map(|c| c != '#').collect()).collect();
    Scene::grid(&cells, tile_size, 0.0).mesh()
}

#[test]
fn paths_on_grids_equal_a_visibility_graph() {
    let mut tally = Tally::default();
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let cells = random_grid(&mut rng);
        let mesh = Scene::grid(&cells, rng.u8(1..=16), 0.0).mesh();
        let floor = Floor::of(&mesh);
        for (z, row) in cells.iter().enumerate() {
            for (x, &is_floor) in row.iter().enumerate() {
                let centre = plan(&mesh, DVec3::new(x as f64 + 0.5, 0.0, z as f64 + 0.5));
                assert_eq!(floor.contains(centre), is_floor, "seed {seed}: cell ({x}, {z})");
            }
        }
        tally.judge(&mesh, &[], &[], seed);
    }
    tally.assert_met(&[Verdict::Complete, Verdict::Unreachable]);
}

#[test]
fn paths_on_partly_loaded_grids_equal_a_visibility_graph() {
    let mut tally = Tally::default();
    for seed in 1000..1300 {
        let mut rng = Rng::with_seed(seed);
        let scene = Scene::grid(&random_grid(&mut rng), rng.u8(1..=5), 0.0);
        let mut mesh = scene.mesh();
        let unloaded = scene.unload_some(&mut mesh, &mut rng);
        tally.judge(&mesh, &unloaded, &[], seed);
    }
    tally.assert_met(&[Verdict::Complete, Verdict::Unreachable, Verdict::NeedsTiles]);
}

#[test]
fn paths_among_slanted_obstacles_equal_a_visibility_graph_and_enter_none() {
    let mut tally = Tally::default();
    for seed in 2000..2400 {
        let mut rng = Rng::with_seed(seed);
        let scene = Scene::any(&mut rng);
        let mut mesh = scene.mesh();
        let shapes = scene.scatter(&mut mesh, 14, &mut rng);
        let unloaded = if rng.bool() { scene.unload_some(&mut mesh, &mut rng) } else { Vec::new() };
        tally.judge(&mesh, &unloaded, &shapes, seed);
    }
    tally.assert_met(&[Verdict::Complete, Verdict::Unreachable, Verdict::NeedsTiles]);
}

#[test]
fn every_pair_of_cell_corners_is_joined_by_the_shortest_way() {
    let rows = ["......", ".#.#..", "..#..#", ".#..#.", "...#..", "#....."];
    for tile_size in [1, 2, 3, 6] {
        let mesh = drawn(&rows, tile_size);
        let mut judge = Judge::new(&mesh, &[]);
        let corners = (0..49).map(|i| plan(&mesh, DVec3::new((i % 7).into(), 0.0, (i / 7).into())));
        let corners: Vec<_> = corners.filter(|&corner| judge.floor.contains(corner)).collect();
        for &from in &corners {
            for &to in &corners {
                judge.check(from, to, &format!("tiles of {tile_size}"));
            }
        }
    }
}

#[test]
fn touching_corners_let_nobody_through_but_an_end_on_them_leaves_either_way() {
    for tile_size in [1, 2] {
        let mesh = drawn(&[".#", "#."], tile_size);
        assert_parted(&mesh, [0.5, 0.0, 0.5], [1.5, 0.0, 1.5]);
        assert_route(&mesh, &[[1.0, 0.0, 1.0], [0.5, 0.0, 0.5]]);
        assert_route(&mesh, &[[1.0, 0.0, 1.0], [1.5, 0.0, 1.5]]);
    }
}

#[test]
fn a_goal_in_plain_sight_across_many_tiles_takes_one_segment() {
    let mesh = open_floor(&lattice(4, 0.0), -10..10);
    assert_route(&mesh, &[[-39.5, 0.0, -31.25], [38.0, 0.0, 17.5]]);
    // Through tile corners, along a seam, and along the rim.
    assert_route(&mesh, &[[-40.0, 0.0, -40.0], [40.0, 0.0, 40.0]]);
    assert_route(&mesh, &[[-38.0, 0.0, 8.0], [38.0, 0.0, 8.0]]);
    assert_route(&mesh, &[[40.0, 0.0, -40.0], [40.0, 0.0, 40.0]]);
}

#[test]
fn a_start_on_a_lone_island_is_unreachable_without_a_search() {
    let mesh = drawn(&[".....", ".###.", ".#.#.", ".###.", "....."], 2);
    let mut query = Query::new();
    let mut verdict = |from: [f64; 3]| {
        let verdict = Verdict::from(&query.path(&mesh, from, [4.5, 0.0, 4.5]).unwrap());
        (verdict, query.expansions() > 0)
    };
    assert_eq!(verdict([0.5, 0.0, 0.5]), (Verdict::Complete, true));
    assert_eq!(verdict([2.5, 0.0, 2.5]), (Verdict::Unreachable, false));
}

#[test]
fn an_unloaded_tile_and_an_empty_one_give_different_answers() {
    let cells = [[true, true, true, true, true, true, false, false, true, true].to_vec()];
    let scene = Scene::grid(&cells, 2, 0.0);
    let mut mesh = Mesh::for_world(&scene.world);
    let verdict = |mesh: &Mesh, x: f64| ask(mesh, [1.0, 0.0, 0.5], [x, 0.0, 0.5]).0;
    assert_eq!(verdict(&mesh, 1.5), Verdict::NeedsTiles);
    for x in [0, 2, 4] {
        scene.load(&mut mesh, TileCoord::new(x, 0));
    }
    let all = |mesh: &Mesh| [3.0, 5.0, 7.0, 9.0].map(|x| verdict(mesh, x));
    use Verdict::{Complete, NeedsTiles, OffMesh, Unreachable};
    assert_eq!(all(&mesh), [NeedsTiles, NeedsTiles, OffMesh, Unreachable]);
    scene.load(&mut mesh, TileCoord::new(1, 0));
    assert_eq!(all(&mesh), [Complete, Complete, OffMesh, Unreachable]);
}

#[test]
fn an_end_in_an_unloaded_tile_needs_tiles_wherever_the_other_is() {
    let mesh = Mesh::for_world(&Scene::grid(&[vec![true; 2]], 2, 0.0).world);
    let (unloaded, outside) = ([1.0, 0.0, 0.5], [50.0, 0.0, 0.5]);
    assert_eq!(ask(&mesh, unloaded, outside).0, Verdict::NeedsTiles);
    assert_eq!(ask(&mesh, outside, unloaded).0, Verdict::NeedsTiles);
    assert_eq!(ask(&mesh, outside, outside).0, Verdict::OffMesh);
}

#[test]
fn an_end_on_any_border_of_an_unloaded_tile_needs_that_tile() {
    let scene = Scene::grid(&[vec![true; 2], vec![true; 2]], 2, 0.0);
    let mut mesh = Mesh::for_world(&scene.world);
    let verdicts = |mesh: &Mesh| -> Vec<_> {
        let ends = (0..9).map(|i| [f64::from(i % 3), 0.0, f64::from(i / 3)]);
        ends.map(|end| ask(mesh, end, end).0).collect()
    };
    assert_eq!(verdicts(&mesh), [Verdict::NeedsTiles; 9]);
    scene.load(&mut mesh, TileCoord::new(0, 0));
    assert_eq!(verdicts(&mesh), [Verdict::Complete; 9]);
}

#[test]
fn an_end_at_a_pinch_with_an_unloaded_tile_is_not_called_unreachable() {
    let mut mesh = drawn(&[".##", "#.."], 1);
    let verdict = |mesh: &Mesh| ask(mesh, [1.0, 0.0, 1.0], [2.5, 0.0, 1.5]).0;
    assert_eq!(verdict(&mesh), Verdict::Complete);
    mesh.remove_tile(TileCoord::new(1, 1)).unwrap();
    assert_eq!(verdict(&mesh), Verdict::NeedsTiles);
}

#[test]
fn ends_snap_within_the_documented_range() {
    for (radius, reach) in [(0.0, 2.0), (5.0, 19.0)] {
        let settings = lattice(20, radius);
        let floor = tile(&settings, [0, 0], &[(Heights::level(0), &[[0, 0, 20, 20]])]);
        let mesh = Mesh::from_tiles(&settings, [floor]).unwrap();
        let start = |from: [f64; 3]| {
            let (verdict, path) = ask(&mesh, from, [10.0, 0.0, 10.0]);
            let start = path.map(|path| path.points()[0]);
            assert_eq!(mesh.locate(from).unwrap().map(|found| found.position()), start);
            start.map(<[f64; 3]>::from).ok_or(verdict)
        };
        assert_eq!(start([0.1 - reach, 0.0, 7.0]), Ok([0.0, 0.0, 7.0]));
        assert_eq!(start([-0.1 - reach, 0.0, 7.0]), Err(Verdict::OffMesh));
        assert_eq!(start([-0.8 * reach, 0.0, -0.8 * reach]), Err(Verdict::OffMesh));
        for (sign, range) in [(1.0, 3.6), (-1.0, 1.8)] {
            assert_eq!(start([3.0, sign * (range - 0.1), 7.0]), Ok([3.0, 0.0, 7.0]));
            assert_eq!(start([3.0, sign * (range + 0.1), 7.0]), Err(Verdict::OffMesh));
        }
    }
}
