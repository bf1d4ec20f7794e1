//! Landmarks save work and never show in an answer.

use navtile::{DVec3, Grid, Mesh, Obstacle, Query, Tile, TileCoord};
use navtile_testing::bake::{bake_tiles, tiles_of};

const SIZE: usize = 120;

/// Scattered or regular posts between long walls, which end in a gap unless `breached` opens more.
pub fn tiles(seed: u64, breached: bool) -> Vec<Tile> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let posts: Vec<bool> = (0..SIZE * SIZE).map(|_| rng.u8(..10) == 0).collect();
    let is_floor = |x: usize, z: usize| {
        let gap = if z % 40 == 10 { x < 5 } else { x > SIZE - 5 };
        let wall = z % 20 == 10 && !gap && !(breached && x.abs_diff(63) < 2);
        let post = if seed.is_multiple_of(2) { posts[z * SIZE + x] } else { x % 3 + z % 3 == 0 };
        !wall && !post
    };
    let grid = Grid::new(SIZE, SIZE, is_floor).unwrap();
    bake_tiles(grid, &tiles_of(10.0)).1
}

/// A mesh with landmarks, and the same one without.
fn twins(tiles: Vec<Tile>) -> [Mesh; 2] {
    let settings = *tiles[0].settings();
    let mut plain = Mesh::from_tiles(&settings, Vec::<Tile>::new()).unwrap();
    tiles.iter().for_each(|tile| plain.insert_tile(tile.clone()).unwrap());
    [Mesh::from_tiles(&settings, tiles).unwrap(), plain]
}

/// Asserts equal answers, and gives the expansions of the guided mesh as a share of the other's.
pub fn compare([guided, plain]: &[Mesh; 2], seed: u64) -> f64 {
    let (mut rng, mut queries, mut work) =
        (fastrand::Rng::with_seed(seed), [Query::new(), Query::new()], [0; 2]);
    for _ in 0..120 {
        // Whole and half cells put ends on walls, pinches and seams.
        let mut coordinate = || rng.usize(..=2 * SIZE) as f64 / 2.0;
        let [from, to] = [(); 2].map(|()| DVec3::new(coordinate(), 0.0, coordinate()));
        let answers = [(guided, 0), (plain, 1)].map(|(mesh, i)| {
            let answer = queries[i].path(mesh, from, to).unwrap().path().map(|path| {
                let corridor = path.corridor().iter().map(|&id| *mesh.polygon(id).unwrap().1);
                (path.points().to_vec(), Vec::from_iter(corridor))
            });
            work[i] += queries[i].expansions();
            answer
        });
        assert!(answers[0] == answers[1], "seed {seed}: {:?}", answers.map(|it| it.map(|it| it.0)));
    }
    work[0] as f64 / work[1] as f64
}

/// Asserts equal answers, and that landmarks cut the expansions to less than `max_share`.
#[track_caller]
pub fn assert_saves(meshes: &[Mesh; 2], seed: u64, max_share: f64) {
    let share = compare(meshes, seed);
    assert!(share < max_share, "seed {seed}: landmarks leave {share} of the expansions");
}

#[test]
fn they_save_expansions_and_change_no_path_or_corridor() {
    for seed in 0..4 {
        // Landmarks save far less among regular posts than among scattered ones.
        let max_share = if seed % 2 == 0 { 0.9 } else { 0.99 };
        assert_saves(&twins(tiles(seed, false)), seed, max_share);
    }
}

#[test]
fn they_outlast_obstacles_and_unloading() {
    let (mut meshes, fresh) = (twins(tiles(4, false)), tiles(4, false));
    for mesh in &mut meshes {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..20 {
            let centre = [rng.f64() * 120.0, rng.f64() * 120.0];
            mesh.add_obstacle(&Obstacle::rotated_box(centre, [3.0, 0.5], rng.f64())).unwrap();
            mesh.insert_tile(fresh[rng.usize(..fresh.len())].clone()).unwrap();
        }
        mesh.remove_tile(TileCoord::new(5, 2)).unwrap();
    }
    assert_saves(&meshes, 4, 0.98);
}

#[test]
fn they_allow_for_new_floor_and_a_survey_measures_it() {
    let mut meshes = twins(tiles(6, false));
    for mesh in &mut meshes {
        mesh.add_obstacle(&Obstacle::circle([20.0, 20.0], 2.0)).unwrap();
        tiles(6, true).into_iter().for_each(|tile| mesh.insert_tile(tile).unwrap());
    }
    compare(&meshes, 6);
    meshes[0].survey();
    assert_saves(&meshes, 6, 0.7);
}
