//! Tiles with several layers, and floors that are not level.

use fastrand::Rng;
use navtile::{Heights, Mesh, Vertex};
use navtile_testing::oracle::Judge;
use navtile_testing::scene::*;

const WHOLE: [u8; 4] = [0, 0, 24, 24];

fn one_tile(slabs: &[Slab]) -> Mesh {
    let settings = lattice(24, 0.0);
    Mesh::from_tiles(&settings, [tile(&settings, [0, 0], slabs)]).unwrap()
}

/// Floors at heights 0, 3 and 6.
fn three_storeys() -> Mesh {
    one_tile(&[0, 24, 48].map(|height| -> Slab { (Heights::level(height), &[WHOLE]) }))
}

#[test]
fn two_layers_join_along_a_cut_up_to_the_climb_height() {
    let cut = |step| {
        one_tile(&[
            (Heights::level(0), &[[0, 0, 12, 14]]),
            (Heights::level(step), &[[12, 10, 24, 24]]),
        ])
    };
    assert_route(&cut(0), &[[11.0, 0.0, 1.0], [12.0, 0.0, 10.0], [22.0, 0.0, 12.0]]);
    assert_route(&cut(4), &[[2.0, 0.0, 12.0], [22.0, 0.5, 12.0]]);
    assert_parted(&cut(5), [2.0, 0.0, 12.0], [22.0, 0.625, 12.0]);
}

#[test]
fn an_obstacle_on_a_cut_parts_the_layers_until_it_is_removed() {
    let mut mesh = one_tile(&[
        (Heights::level(0), &[[0, 0, 12, 24]]),
        (Heights::level(0), &[[12, 0, 24, 24]]),
    ]);
    let (left, right) = ([2.0, 0.0, 4.0], [22.0, 0.0, 4.0]);
    mesh.add_obstacle(&block([12.0, 0.0, 14.0, 16.0])).unwrap();
    let door = mesh.add_obstacle(&block([10.0, 16.0, 12.0, 24.0])).unwrap();
    assert_parted(&mesh, left, right);
    mesh.remove_obstacle(door).unwrap();
    assert_route(&mesh, &[left, [12.0, 0.0, 16.0], [14.0, 0.0, 16.0], right]);
}

#[test]
fn paths_over_a_patchwork_of_layers_equal_a_visibility_graph() {
    let settings = lattice(12, 0.0);
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut patchwork = |coord| {
            // Each row is cut at its own places, so cuts meet in T-junctions.
            let mut patches = Vec::new();
            for z in [0, 3, 6, 9] {
                let cuts = [0, rng.u8(1..6), rng.u8(6..12), 12];
                let kept = cuts.windows(2).filter(|_| rng.u8(..4) > 0);
                patches.extend(kept.map(|x| [x[0], z, x[1], z + 3]));
            }
            let slabs: Vec<Slab> = patches.chunks(1).map(|one| (Heights::level(0), one)).collect();
            tile(&settings, coord, &slabs)
        };
        let tiles = [[-1, -1], [0, -1], [-1, 0], [0, 0]].map(&mut patchwork);
        let mesh = Mesh::from_tiles(&settings, tiles).unwrap();
        let mut judge = Judge::new(&mesh, &[]);
        for _ in 0..40 {
            let [from, to] = [(); 2].map(|()| point_on(&judge.floor, &settings, &mut rng));
            judge.check(from, to, &format!("seed {seed}"));
        }
    }
}

#[test]
fn a_crate_on_the_first_floor_leaves_the_other_floors_unchanged() {
    let mut mesh = three_storeys();
    mesh.add_obstacle(&block([10.0, 8.0, 14.0, 20.0]).between(3.0, 4.0)).unwrap();
    assert_eq!(mesh.stats().area, 3.0 * 576.0 - 48.0);
    for y in [0.0, 6.0] {
        assert_route(&mesh, &[[2.0, y, 12.0], [22.0, y, 12.0]]);
    }
    assert_route(&mesh, &[[2.0, 3.0, 12.0], [10.0, 3.0, 8.0], [14.0, 3.0, 8.0], [22.0, 3.0, 12.0]]);
}

#[test]
fn a_goal_straight_above_is_unreachable_without_a_ramp() {
    assert_parted(&three_storeys(), [5.0, 0.0, 5.0], [5.0, 3.0, 5.0]);
}

#[test]
fn a_goal_straight_above_is_reached_by_the_ramp() {
    // In the tile beside the storeys a ramp climbs to a landing, from which a gallery leads back.
    let settings = lattice(24, 0.0);
    let storeys = [0, 24].map(|height| -> Slab { (Heights::level(height), &[WHOLE]) });
    let stairwell: [Slab; 3] = [
        (Heights::plane(24, 0, 36, 0), &[[0, 0, 16, 4]]),
        (Heights::level(24), &[[16, 0, 24, 24]]),
        (Heights::level(24), &[[0, 20, 16, 24]]),
    ];
    let tiles = [tile(&settings, [0, 0], &storeys), tile(&settings, [1, 0], &stairwell)];
    let mesh = Mesh::from_tiles(&settings, tiles).unwrap();
    let path = ask(&mesh, [12.0, 0.0, 2.0], [12.0, 3.0, 2.0]).1.unwrap();
    let corners: Vec<_> = path.points().iter().map(|point| point.to_array()).collect();
    let (below, above) = ([12.0, 0.0, 2.0], [12.0, 3.0, 2.0]);
    assert_eq!(corners, [below, [40.0, 3.0, 4.0], [40.0, 3.0, 20.0], [24.0, 3.0, 20.0], above]);
}

#[test]
fn a_point_on_a_hill_inside_one_polygon_is_found_at_the_hills_height() {
    let mut samples = rectangle(WHOLE).map(|[x, z]| (Vertex::new(x, z), 0)).to_vec();
    samples.push((Vertex::new(12, 12), 64));
    let mut mesh = one_tile(&[(Heights::triangulated(24, &samples, &[]).unwrap(), &[WHOLE])]);
    for _ in 0..2 {
        for on_hill in [[12.0, 8.0, 12.0], [6.0, 4.0, 12.0]] {
            assert_eq!(mesh.locate(on_hill).unwrap().unwrap().position().to_array(), on_hill);
            assert_eq!(mesh.nearest(on_hill, 0.1).unwrap().unwrap().position().to_array(), on_hill);
        }
        assert!(mesh.locate([12.0, 0.0, 12.0]).unwrap().is_none());
        // Carving must not flatten the hill.
        mesh.add_obstacle(&block([15.0, 3.0, 18.0, 20.0])).unwrap();
    }
}
