//! Links between tiles that were made apart and do not match.

use std::collections::BTreeSet;

use fastrand::Rng;
use navtile::{Heights, Mesh, Side, Tile, TileCoord};
use navtile_testing::oracle::Judge;
use navtile_testing::scene::*;

const WHOLE: [u8; 4] = [0, 0, 12, 12];

fn level_tile(coord: [i32; 2], height: i32, rectangles: &[[u8; 4]]) -> Tile {
    tile(&lattice(12, 0.0), coord, &[(Heights::level(height), rectangles)])
}

fn joined(tiles: impl IntoIterator<Item = Tile>) -> Mesh {
    Mesh::from_tiles(&lattice(12, 0.0), tiles).unwrap()
}

/// The intervals linked from tile (0, 0) to tile (1, 0), after checking that the way back agrees.
fn intervals(mesh: &Mesh) -> Vec<[u8; 2]> {
    mesh.validate().unwrap();
    let there = mesh.links([0, 0].into(), Side::PosX).map(|l| ([l.low, l.high], l.from, l.to));
    let back = mesh.links([1, 0].into(), Side::NegX).map(|l| ([l.low, l.high], l.to, l.from));
    let (mut there, mut back): (Vec<_>, Vec<_>) = (there.collect(), back.collect());
    there.sort_by_key(|link| link.0);
    back.sort_by_key(|link| link.0);
    assert_eq!(there, back);
    there.into_iter().map(|link| link.0).collect()
}

fn strips(count: u8) -> Vec<[u8; 4]> {
    (0..count).map(|i| [0, i * 12 / count, 12, (i + 1) * 12 / count]).collect()
}

#[test]
fn one_border_edge_links_to_every_polygon_that_it_faces() {
    let mesh = joined([level_tile([0, 0], 0, &[WHOLE]), level_tile([1, 0], 0, &strips(12))]);
    assert_eq!(intervals(&mesh), (0..12).map(|z| [z, z + 1]).collect::<Vec<_>>());
    for z in 0..=24 {
        assert_route(&mesh, &[[1.0, 0.0, 6.0], [23.0, 0.0, f64::from(z) / 2.0]]);
    }
}

#[test]
fn border_edges_that_share_only_a_point_are_not_linked() {
    let mesh =
        joined([level_tile([0, 0], 0, &[[0, 0, 12, 6]]), level_tile([1, 0], 0, &[[0, 6, 12, 12]])]);
    assert!(intervals(&mesh).is_empty());
    assert_parted(&mesh, [9.0, 0.0, 3.0], [15.0, 0.0, 9.0]);

    let diagonal = joined([level_tile([0, 0], 0, &[WHOLE]), level_tile([1, 1], 0, &[WHOLE])]);
    assert_parted(&diagonal, [6.0, 0.0, 6.0], [18.0, 0.0, 18.0]);
}

#[test]
fn partly_overlapping_edges_link_along_just_the_overlap() {
    let mesh =
        joined([level_tile([0, 0], 0, &[[0, 0, 12, 7]]), level_tile([1, 0], 0, &[[0, 5, 12, 12]])]);
    assert_eq!(intervals(&mesh), [[5, 7]]);
    assert_route(&mesh, &[[11.0, 0.0, 0.0], [12.0, 0.0, 5.0], [20.0, 0.0, 6.0]]);
    assert_route(&mesh, &[[2.0, 0.0, 6.0], [12.0, 0.0, 7.0], [13.0, 0.0, 12.0]]);
}

#[test]
fn a_baked_wall_on_a_tile_border_blocks_from_both_sides() {
    for radius in [0.0, 0.4, 1.0] {
        for column in [3, 4] {
            let cells = vec![(0..8).map(|x| x != column).collect::<Vec<_>>(); 8];
            let mesh = Scene::grid(&cells, 4, radius).mesh();
            assert_parted(&mesh, [1.5, 0.0, 4.0], [6.5, 0.0, 4.0]);
            let wall = f64::from(column) + 0.5;
            let nearest = mesh.nearest([wall, 0.0, 4.0], 4.0).unwrap().unwrap().position();
            assert!(
                (nearest.x - wall).abs() >= 0.5 + radius - 1e-9,
                "{nearest} at radius {radius}"
            );
        }
    }
}

#[test]
fn a_step_at_a_seam_links_only_up_to_the_climb_height() {
    // The climb is four height steps.
    for step in -9..=9 {
        let mesh = joined([level_tile([0, 0], 0, &[WHOLE]), level_tile([1, 0], step, &[WHOLE])]);
        let ends = [[6.0, 0.0, 6.0], [18.0, f64::from(step) / 8.0, 6.0]];
        if step.abs() <= 4 {
            assert_eq!(intervals(&mesh), [[0, 12]]);
            assert_route(&mesh, &ends);
        } else {
            assert!(intervals(&mesh).is_empty(), "a step of {step}");
            assert_parted(&mesh, ends[0], ends[1]);
        }
    }
}

#[test]
fn a_seam_that_parts_gradually_links_only_where_the_step_is_low() {
    let rising = tile(&lattice(12, 0.0), [1, 0], &[(Heights::plane(12, 0, 0, 12), &[WHOLE])]);
    let mesh = joined([level_tile([0, 0], 0, &[WHOLE]), rising]);
    assert_eq!(intervals(&mesh), [[0, 4]]);
    let path = ask(&mesh, [6.0, 0.0, 10.0], [18.0, 1.25, 10.0]).1.unwrap();
    let in_plan: Vec<_> = path.points().iter().map(|point| [point.x, point.z]).collect();
    assert_eq!(in_plan, [[6.0, 10.0], [12.0, 4.0], [18.0, 10.0]]);
}

#[test]
fn replacing_a_tile_refuses_its_old_handles_and_relinks_its_neighbours() {
    let mut mesh = joined([level_tile([0, 0], 0, &[WHOLE]), level_tile([1, 0], 0, &strips(6))]);
    let old: Vec<_> = mesh.polygon_ids(TileCoord::new(1, 0)).collect();
    let neighbour = mesh.polygon_ids(TileCoord::new(0, 0)).next().unwrap();
    assert_eq!(old.len(), 6);
    mesh.insert_tile(level_tile([1, 0], 0, &[[0, 3, 12, 9]])).unwrap();
    for id in old {
        assert!(mesh.polygon(id).is_err() && mesh.corners(id).is_err() && mesh.island(id).is_err());
    }
    assert!(mesh.polygon(neighbour).is_ok());
    assert_eq!(intervals(&mesh), [[3, 9]]);
    assert_route(&mesh, &[[11.0, 0.0, 0.0], [12.0, 0.0, 3.0], [20.0, 0.0, 4.0]]);
}

/// Bars right across the tile along one axis, of random widths, with some left out.
fn random_bars(rng: &mut Rng) -> Vec<[u8; 4]> {
    let cuts: BTreeSet<u8> = (0..rng.u8(..6)).map(|_| rng.u8(1..12)).chain([0, 12]).collect();
    let (cuts, along_x) = (Vec::from_iter(cuts), rng.bool());
    let bar = |c: &[u8]| if along_x { [0, c[0], 12, c[1]] } else { [c[0], 0, c[1], 12] };
    cuts.windows(2)
        .enumerate()
        .filter(|(i, _)| *i == 0 || rng.u8(..3) > 0)
        .map(|(_, c)| bar(c))
        .collect()
}

#[test]
fn paths_over_mismatched_tiles_equal_a_visibility_graph() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mesh =
            joined((0..16).map(|i| level_tile([i % 4 - 2, i / 4 - 2], 0, &random_bars(&mut rng))));
        let mut judge = Judge::new(&mesh, &[]);
        for _ in 0..40 {
            let [from, to] = [(); 2].map(|()| point_on(&judge.floor, mesh.settings(), &mut rng));
            judge.check(from, to, &format!("seed {seed}"));
        }
    }
}
