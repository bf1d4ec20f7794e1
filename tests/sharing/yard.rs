//! A level of six by six tiles, and random things to do in it.

use std::sync::Arc;

use fastrand::Rng;
use navtile::{
    Area, BakeOptions, Baker, DVec3, Grid, Mesh, Obstacle, OffMeshLink, Outcome, Query, Snapshot,
    Tile,
};
use navtile_testing::bake::write_world;

const SIDE: f64 = 48.0;

/// Each seed scatters other posts.
pub fn baker(seed: u64) -> Baker {
    let mut rng = Rng::with_seed(seed);
    let grid = Grid::new(48, 48, |_, _| rng.u8(..25) > 0).unwrap();
    let options = BakeOptions { tile_size: Some(8.0), radius: Some(0.2), ..Default::default() };
    Baker::new(grid, &options).unwrap()
}

pub fn tiles(seed: u64) -> Vec<Arc<Tile>> {
    baker(seed).bake().unwrap().into_iter().map(Arc::new).collect()
}

pub fn mesh() -> Mesh {
    let tiles = tiles(0);
    Mesh::from_tiles(&tiles[0].settings().clone(), tiles).unwrap()
}

pub fn world_bytes(baker: &Baker, links: &[OffMeshLink]) -> Vec<u8> {
    write_world(baker.settings(), &baker.bake().unwrap(), links)
}

pub fn place(rng: &mut Rng) -> DVec3 {
    DVec3::new(rng.f64() * SIDE, 0.0, rng.f64() * SIDE)
}

pub fn obstacle(rng: &mut Rng) -> Obstacle {
    let (DVec3 { x, z, .. }, size) = (place(rng), 0.5 + 3.0 * rng.f64());
    let shape = match rng.u8(..4) {
        0 => Obstacle::circle([x, z], size),
        1 => Obstacle::rotated_box([x, z], [size, 1.0], rng.f64()),
        2 => Obstacle::wall([x, z], [x + 3.0 * size, z + 2.0], 0.3),
        _ => Obstacle::polygon([[x, z], [x + size, z + 1.0], [x + 5.0, z], [x + size, z + 4.0]]),
    };
    let shape = shape.with_user(rng.u64(..));
    match rng.u8(..6) {
        0 => shape.painting(Area(rng.u8(1..4))),
        1 => shape.between(3.0 * rng.f64(), 4.0),
        _ => shape,
    }
}

pub fn link(rng: &mut Rng) -> OffMeshLink {
    let (from, to, cost) = (place(rng), place(rng), rng.bool().then(|| 5.0 * rng.f64()));
    OffMeshLink { from, to, cost, two_way: rng.bool(), area: Area(rng.u8(..3)), user: rng.u64(..) }
}

/// Adds, moves or removes an obstacle or a link.
pub fn edit(mesh: &mut Mesh, rng: &mut Rng) {
    let old = mesh.obstacles().nth(rng.usize(..12)).map(|it| it.0);
    let old_link = mesh.off_mesh_links().nth(rng.usize(..4)).map(|it| it.0);
    match (rng.u8(..5), old, old_link) {
        (0, _, Some(id)) => mesh.remove_off_mesh_link(id).unwrap(),
        (0, _, None) => _ = mesh.add_off_mesh_link(&link(rng)).unwrap(),
        (1 | 2, Some(id), _) => mesh.move_obstacle(id, &obstacle(rng)).unwrap(),
        (_, Some(id), _) => mesh.remove_obstacle(id).unwrap(),
        (_, None, _) => _ = mesh.add_obstacle(&obstacle(rng)).unwrap(),
    }
}

/// Unloads a tile, or loads one of `tiles` in place of any other.
pub fn stream(mesh: &mut Mesh, tiles: &[Arc<Tile>], rng: &mut Rng) {
    let tile = &tiles[rng.usize(..tiles.len())];
    match rng.u8(..5) {
        0 => _ = mesh.remove_tile(tile.coord()),
        _ => mesh.insert_tile(Arc::clone(tile)).unwrap(),
    }
}

/// The points of a path, or the reason why there is none.
pub type Answer = Result<Vec<DVec3>, String>;

pub fn answer(outcome: Outcome) -> Answer {
    outcome.path().map(|path| path.points().to_vec()).ok_or_else(|| format!("{outcome:?}"))
}

/// The digest, the count of islands and some paths.
pub fn survey(mesh: &Snapshot, query: &mut Query, seed: u64) -> (u64, usize, [Answer; 6]) {
    let rng = &mut Rng::with_seed(seed);
    let paths = [(); 6].map(|()| answer(query.path(mesh, place(rng), place(rng)).unwrap()));
    (mesh.digest(), mesh.island_count(), paths)
}

#[track_caller]
pub fn assert_alike(mesh: &Snapshot, other: &Snapshot) {
    mesh.validate().unwrap();
    assert_eq!(survey(mesh, &mut Query::new(), 1), survey(other, &mut Query::new(), 1));
}
