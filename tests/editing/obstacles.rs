//! Obstacles in the placings that are known to go wrong.

use navtile::{Mesh, Obstacle, TileCoord};
use navtile_testing::oracle::Verdict;
use navtile_testing::scene::*;

fn coords<const N: usize>(coords: [[i32; 2]; N]) -> [TileCoord; N] {
    coords.map(TileCoord::from)
}

fn carved(mut mesh: Mesh, obstacle: &Obstacle) -> Mesh {
    mesh.add_obstacle(obstacle).unwrap();
    mesh
}

#[test]
fn one_that_covers_a_whole_tile_empties_it_until_it_is_removed() {
    let open = open_floor(&lattice(10, 0.0), -2..3);
    let covers = [
        block([0.0, 0.0, 10.0, 10.0]),
        block([-4.0, -4.0, 14.0, 14.0]),
        Obstacle::circle([5.0, 5.0], 12.0),
        Obstacle::rotated_box([5.0, 5.0], [9.0, 9.0], 0.6),
    ];
    for cover in covers {
        let mut mesh = open.clone();
        let id = mesh.add_obstacle(&cover).unwrap();
        assert!(mesh.tile([0, 0].into()).unwrap().is_empty());
        assert_eq!(ask(&mesh, [-18.0, 0.0, 5.0], [5.0, 0.0, 5.0]).0, Verdict::OffMesh);
        mesh.remove_obstacle(id).unwrap();
        assert_same_bytes(&mesh, &open, "restored");
        assert_route(&mesh, &[[-18.0, 0.0, 5.0], [28.0, 0.0, 5.0]]);
    }
}

#[test]
fn one_far_larger_than_the_mesh_covers_it() {
    let open = open_floor(&lattice(10, 0.0), -1..1);
    assert_eq!(carved(open.clone(), &block([-3e4, -3e4, 3e4, 3e4])).stats().area, 0.0);
    assert_eq!(carved(open, &block([-3e4, -3e4, 3e4, 3.0])).stats().area, 140.0);
}

#[test]
fn moving_one_restores_the_old_tiles_and_carves_the_new() {
    let open = open_floor(&lattice(20, 0.0), -2..2);
    let (here, there) = (block([-25.0, 5.0, -15.0, 15.0]), block([25.0, -35.0, 35.0, -25.0]));
    let mut mesh = open.clone();
    let id = mesh.add_obstacle(&here).unwrap();
    assert_eq!(mesh.rebuilt(), coords([[-2, 0], [-1, 0]]));
    mesh.move_obstacle(id, &there).unwrap();
    assert_eq!(mesh.rebuilt(), coords([[1, -2], [-2, 0], [-1, 0]]));
    assert_eq!(mesh.stats().area, 6300.0);
    assert_same_bytes(&mesh, &carved(open, &there), "moved");
}

#[test]
fn a_thin_diagonal_wall_rebuilds_only_the_tiles_beside_it() {
    let open = open_floor(&lattice(20, 0.0), 0..8);
    let mesh = carved(open, &Obstacle::wall([5.0, 5.0], [155.0, 155.0], 1.0));
    assert!(mesh.rebuilt().len() >= 8);
    assert!(mesh.rebuilt().iter().all(|c| (c.x - c.z).abs() <= 1), "{:?}", mesh.rebuilt());
}

#[test]
fn one_outlives_the_unloading_of_its_tile() {
    let mut mesh = open_floor(&lattice(10, 0.0), 0..2);
    let id = mesh.add_obstacle(&block([8.0, 2.0, 13.0, 4.0])).unwrap();
    let baked = mesh.remove_tile([1, 0].into()).unwrap();
    assert_eq!((baked.area(), mesh.stats().area), (100.0, 296.0));
    mesh.insert_tile(baked.clone()).unwrap();
    assert_eq!(mesh.stats().area, 390.0);

    mesh.remove_tile(baked.coord()).unwrap();
    mesh.remove_obstacle(id).unwrap();
    mesh.insert_tile(baked).unwrap();
    assert_eq!(mesh.stats().area, 400.0);
}

#[test]
fn the_path_goes_round_a_gap_narrower_than_the_agent() {
    for (gap, fits) in [(9.9, false), (12.0, true)] {
        let mut mesh = open_floor(&lattice(100, 5.0), -1..1);
        mesh.add_obstacle(&block([-50.0, -5.0, -gap / 2.0, 5.0])).unwrap();
        mesh.add_obstacle(&block([gap / 2.0, -5.0, 50.0, 5.0])).unwrap();
        let length = ask(&mesh, [0.0, 0.0, -30.0], [0.0, 0.0, 30.0]).1.unwrap().length();
        assert!(if fits { length == 60.0 } else { length > 120.0 }, "{length} for a gap of {gap}");
    }
}

#[test]
fn a_square_over_the_corner_of_the_floor_leaves_an_l() {
    for (span, tiles) in [(100, 1), (50, 2), (20, 5)] {
        let open = open_floor(&lattice(span, 0.0), 0..tiles);
        let mesh = carved(open, &block([-20.0, -20.0, 80.0, 80.0]));
        assert_eq!(mesh.stats().area, 3600.0);
        assert_route(&mesh, &[[0.0, 0.0, 90.0], [80.0, 0.0, 80.0], [90.0, 0.0, 0.0]]);
    }
}

#[test]
fn removing_either_of_two_that_share_part_of_an_edge_leaves_just_the_other() {
    let open = open_floor(&lattice(20, 0.0), 0..2);
    let long = block([5.0, 10.0, 35.0, 15.0]);
    // Beside the long one and inside it, in the middle of its edge and at the end.
    for [x0, z0, x1, z1] in [[12, 6, 24, 10], [12, 10, 24, 12], [5, 6, 9, 10], [5, 10, 9, 12]] {
        let short = block([x0, z0, x1, z1].map(f64::from));
        for (gone, kept, taken) in [(&long, &short, (x1 - x0) * (z1 - z0)), (&short, &long, 150)] {
            let mut mesh = open.clone();
            let id = mesh.add_obstacle(gone).unwrap();
            mesh.add_obstacle(kept).unwrap();
            mesh.remove_obstacle(id).unwrap();
            assert_eq!(mesh.stats().area, f64::from(1600 - taken));
            assert_same_bytes(&mesh, &carved(open.clone(), kept), "one left");
        }
    }
}

#[test]
fn two_equal_ones_block_until_both_are_removed() {
    let mut mesh = open_floor(&lattice(10, 0.0), 0..2);
    let ids = [(); 2].map(|()| mesh.add_obstacle(&block([4.0, -1.0, 6.0, 21.0])).unwrap());
    for id in ids {
        assert_parted(&mesh, [1.0, 0.0, 5.0], [15.0, 0.0, 5.0]);
        mesh.remove_obstacle(id).unwrap();
    }
    assert_route(&mesh, &[[1.0, 0.0, 5.0], [15.0, 0.0, 5.0]]);
}

#[test]
fn a_wall_on_a_tile_border_blocks_from_both_sides() {
    let walls = [
        block([20.0, -5.0, 21.0, 45.0]),
        block([19.0, -5.0, 20.0, 45.0]),
        Obstacle::wall([20.0, -5.0], [20.0, 45.0], 0.01),
        Obstacle::wall([20.0, -5.0], [20.0, 45.0], 1e-6),
    ];
    for radius in [0.0, 0.3, 2.0] {
        for wall in &walls {
            let mesh = carved(open_floor(&lattice(20, radius), 0..2), wall);
            assert_parted(&mesh, [10.0, 0.0, 10.0], [30.0, 0.0, 30.0]);
        }
    }
}
