//! Re-baked tiles as edits, while their places come and go.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use navtile::*;
use navtile_testing::bake::{tiles_of, write_world};
use navtile_testing::oracle::Verdict;
use navtile_testing::scene::{Soup, ask, lattice, rebaked_tile};

use crate::worlds::*;

const WEST: [f64; 3] = [15.0, 0.0, 15.5];
const EAST: [f64; 3] = [35.0, 0.0, 15.5];
const BRIDGE: TileCoord = TileCoord::new(2, 1);

/// Ten by three tiles. The world has none in the third column, which is a river.
fn banks() -> (Baker, Arc<World>) {
    let is_floor = |x: usize, _| x / 10 != 2;
    let baker = Baker::new(Grid::new(100, 30, is_floor).unwrap(), &tiles_of(TILE)).unwrap();
    let file = write_world(baker.settings(), &baker.bake().unwrap(), &[]);
    (baker, open(file))
}

fn set_cells(
    baker: &mut Baker,
    cells: impl Iterator<Item = [usize; 2]>,
    is_floor: bool,
) -> Vec<Tile> {
    cells.for_each(|[x, z]| baker.set_cell(x as _, z as _, is_floor).unwrap());
    baker.rebake().unwrap()
}

fn bridge(baker: &mut Baker) -> Vec<Tile> {
    set_cells(baker, (20..30).map(|x| [x, 15]), true)
}

/// It parts the west bank from north to south.
fn wall(baker: &mut Baker) -> Vec<Tile> {
    set_cells(baker, (0..30).map(|z| [12, z]), false)
}

fn streamer(source: impl TileSource + 'static, threads: usize) -> Streamer {
    Streamer::new(source, &StreamOptions { hysteresis: 0, ..options(threads) }).unwrap()
}

fn has_path(mesh: &Mesh, from: [f64; 3], to: [f64; 3]) -> bool {
    ask(mesh, from, to).1.is_some()
}

#[test]
fn a_wall_and_a_bridge_outlast_streaming_away_and_belong_to_their_instance() {
    let (mut baker, world) = banks();
    let (mut mesh, mut streamer) = (Mesh::for_world(&world), streamer(Arc::clone(&world), 1));
    let mut other = mesh.clone();
    streamer.settle(&mut mesh, &at(2, 1, 2.0)).unwrap();
    mesh.rebake_tiles([bridge(&mut baker), wall(&mut baker)].concat()).unwrap();
    assert!(has_path(&mesh, WEST, EAST) && !has_path(&mesh, WEST, [5.0, 0.0, 15.0]));
    let digest = mesh.digest();

    streamer.settle(&mut mesh, &at(9, 1, 1.0)).unwrap();
    assert!(mesh.tiles().all(|tile| tile.coord().x > 7));
    streamer.settle(&mut mesh, &at(2, 1, 2.0)).unwrap();
    assert_eq!(mesh.digest(), digest);

    self::streamer(world, 0).settle(&mut other, &at(2, 1, 2.0)).unwrap();
    assert!(!has_path(&other, WEST, EAST) && has_path(&other, WEST, [5.0, 0.0, 15.0]));
}

#[test]
fn a_reverted_bridge_leaves_no_tile_to_wait_for() {
    for is_unloaded_first in [false, true] {
        let (mut baker, world) = banks();
        let mut mesh = Mesh::load(&world).unwrap();
        mesh.rebake_tiles(bridge(&mut baker)).unwrap();
        assert!(has_path(&mesh, WEST, EAST));
        if is_unloaded_first {
            assert!(mesh.remove_tile(BRIDGE).unwrap().is_empty());
            assert_eq!(ask(&mesh, WEST, EAST).0, Verdict::NeedsTiles);
        }
        assert!(mesh.revert_tile(BRIDGE).is_some_and(|tile| !tile.is_empty()));
        assert!(mesh.revert_tile(BRIDGE).is_none());
        mesh.validate().unwrap();
        assert_eq!(ask(&mesh, WEST, EAST).0, Verdict::Unreachable);
        assert_eq!(mesh.stats(), Mesh::load(&world).unwrap().stats());
    }
}

#[test]
fn removing_a_rebaked_place_gives_back_the_tile_that_was_inserted() {
    let (mut baker, world) = banks();
    let (mut mesh, coord) = (Mesh::load(&world).unwrap(), TileCoord::new(1, 1));
    let (first, no_edits) = (mesh.digest(), mesh.edits_to_bytes());
    mesh.rebake_tiles(wall(&mut baker)).unwrap();
    let walled = mesh.digest();
    let removed = mesh.remove_tile(coord).unwrap();
    assert_eq!(Some(&*removed), world.read_tile(coord).unwrap().as_ref());
    mesh.insert_tile(removed).unwrap();
    assert_eq!(mesh.digest(), walled);
    mesh.restore_edits(&no_edits).unwrap();
    assert_eq!((mesh.digest(), mesh.rebaked_tiles().count()), (first, 0));
}

#[test]
fn a_rebake_that_equals_the_world_changes_no_tile_and_no_handle() {
    let (baker, world) = banks();
    let mut mesh = Mesh::load(&world).unwrap();
    let (digest, here) = (mesh.digest(), mesh.locate(WEST).unwrap().unwrap());
    mesh.rebake_tiles(baker.bake().unwrap()).unwrap();
    assert_eq!(mesh.digest(), digest);
    assert!(mesh.polygon(here.polygon()).is_ok());
}

#[test]
fn a_refused_tile_or_save_changes_nothing() {
    let (mut baker, world) = banks();
    let mut mesh = Mesh::load(&world).unwrap();
    mesh.rebake_tiles(wall(&mut baker)).unwrap();
    let before = (mesh.digest(), mesh.edits_to_bytes());
    let (mut tiles, mut other) = (bridge(&mut baker), Mesh::load(&world).unwrap());
    other.rebake_tiles(tiles.clone()).unwrap();

    let settings = lattice(7, 0.0);
    tiles.push(Tile::empty(&settings, BRIDGE));
    assert!(matches!(mesh.rebake_tiles(tiles), Err(MeshError::OtherSettings { .. })));
    let save = other.edits_to_bytes();
    for len in 0..save.len() {
        assert!(mesh.restore_edits(&save[..len]).is_err(), "{len} bytes");
    }
    assert_eq!((mesh.digest(), mesh.edits_to_bytes()), before);
}

#[test]
fn a_rebaked_place_loads_when_its_source_fails_and_is_read_again_once_reverted() {
    let (mut baker, world) = banks();
    let (mut mesh, coord) = (Mesh::for_world(&world), TileCoord::new(1, 1));
    let source = Counted::new(move |at| match at == coord {
        true => Err("the disc is scratched".into()),
        false => world.load(at),
    });
    let mut streamer = streamer(source, 0);
    let mut failures =
        |mesh: &mut Mesh| streamer.settle(mesh, &at(1, 1, 1.0)).unwrap().failed.len();
    assert_eq!((failures(&mut mesh), failures(&mut mesh)), (1, 0));
    mesh.rebake_tiles(wall(&mut baker)).unwrap();
    assert_eq!(failures(&mut mesh), 1);
    assert_eq!(mesh.tile(coord), Some(&baker.bake_tile(coord).unwrap()));
    mesh.revert_tile(coord).unwrap();
    assert_eq!((failures(&mut mesh), mesh.tile(coord)), (1, None));
}

#[test]
fn rebaked_tiles_count_in_the_budget_while_they_are_loaded() {
    let (mut baker, world) = banks();
    let mut mesh = Mesh::for_world(&world);
    let memory =
        streamer(Arc::clone(&world), 0).settle(&mut mesh.clone(), &at(6, 1, 1.0)).unwrap().memory;
    let options = StreamOptions { memory, hysteresis: 0, ..options(0) };
    let mut streamer = Streamer::new(world, &options).unwrap();
    assert!(!streamer.settle(&mut mesh, &at(6, 1, 1.0)).unwrap().is_full);

    let posts = (0..25).map(|i| [60 + i % 5 * 2, 10 + i / 5 * 2]);
    mesh.rebake_tiles(set_cells(&mut baker, posts, false)).unwrap();
    let report = streamer.settle(&mut mesh, &at(6, 1, 1.0)).unwrap();
    assert!(report.is_full && !report.unloaded.is_empty() && report.memory <= options.memory);
    assert_eq!(streamer.settle(&mut mesh, &[]).unwrap().memory, 0);
}

/// The oracle is a plain map of tiles, and a mesh that is made of those in range.
#[test]
fn any_rebakes_reverts_restores_and_streaming_give_the_tiles_in_range() {
    let (_, world) = banks();
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut streamer = streamer(Arc::clone(&world), rng.usize(..3));
        let (mut mesh, mut rebaked) = (Mesh::for_world(&world), BTreeMap::new());
        let (mut save, mut centre) = ((mesh.edits_to_bytes(), rebaked.clone()), [2, 1]);
        for step in 0..150 {
            let coord = TileCoord::new(rng.i32(0..5), rng.i32(-1..3));
            match rng.u8(..12) {
                0..4 => {
                    let tile = rebaked_tile(&world, coord, &mut rng);
                    mesh.rebake_tiles([tile.clone()]).unwrap();
                    rebaked.insert(coord, tile);
                }
                4..7 => {
                    assert_eq!(mesh.revert_tile(coord).as_deref(), rebaked.remove(&coord).as_ref())
                }
                7 => save = (mesh.edits_to_bytes(), rebaked.clone()),
                8 => {
                    mesh.restore_edits(&save.0).unwrap();
                    rebaked = save.1.clone();
                }
                9 => streamer.reload(coord),
                _ => centre = [coord.x, coord.z],
            }
            let interest = at(centre[0], centre[1], 1.0);
            match rng.u8(..3) {
                0 => continue,
                1 => _ = streamer.update(&mut mesh, &interest).unwrap(),
                _ => {
                    let memory = streamer.settle(&mut mesh, &interest).unwrap().memory;
                    let tiles = square(centre[0], centre[1], 1).into_iter().filter_map(|coord| {
                        rebaked.get(&coord).cloned().or_else(|| world.read_tile(coord).unwrap())
                    });
                    let expected = Mesh::from_tiles_without_index(world.settings(), tiles).unwrap();
                    assert_eq!(mesh.digest(), expected.digest(), "seed {seed}, step {step}");

                    let mut fresh = Mesh::for_world(&world);
                    fresh.rebake_tiles(rebaked.values().cloned()).unwrap();
                    assert!(
                        mesh.edits_to_bytes() == fresh.edits_to_bytes(),
                        "seed {seed}, step {step}"
                    );
                    let mut streamer = self::streamer(Arc::clone(&world), 0);
                    assert_eq!(streamer.settle(&mut fresh, &interest).unwrap().memory, memory);
                }
            }
            mesh.validate().unwrap();
        }
        assert_eq!(streamer.settle(&mut mesh, &[]).unwrap().memory, 0);
        assert_eq!(mesh.stats().tiles, 0);
    }
}

#[test]
fn generated_links_are_part_of_the_rebake_whether_or_not_it_is_loaded() {
    let platforms = Soup::default().block([0.0, 4.0], [0.0, 4.0], [-6.0, 0.0]);
    let far = Soup::default().block([5.9, 9.9], [0.0, 4.0], [-6.0, 0.0]);
    let options = BakeOptions { drop: Some(3.0), jump: Some(2.0), ..tiles_of(2.0) };
    let mut baker = Baker::new(platforms.level(), &options).unwrap();
    let far = baker.add_piece(far.level()).unwrap();
    let whole = baker.bake().unwrap();
    let world = open(write_world(baker.settings(), &whole, &[]));
    let ids = |mesh: &Mesh| Vec::from_iter(mesh.off_mesh_links().map(|it| it.0));
    let count = world.off_mesh_links().len();
    assert!(count > 1);

    // A re-bake that brings the same links keeps their handles, and a link that was removed stays so.
    let mut mesh = Mesh::load(&world).unwrap();
    mesh.remove_off_mesh_link(ids(&mesh)[0]).unwrap();
    let before = ids(&mesh);
    mesh.rebake_tiles(whole.clone()).unwrap();
    world.coords().for_each(|coord| _ = mesh.remove_tile(coord));
    assert_eq!(ids(&mesh), before);
    let mut restored = Mesh::for_world(&world);
    restored.restore_edits(&mesh.edits_to_bytes()).unwrap();
    assert_eq!(ids(&restored).len(), count - 1);

    baker.rebake().unwrap();
    baker.remove_piece(far).unwrap();
    let tiles = baker.rebake().unwrap();
    let mut mesh = Mesh::for_world(&world);
    mesh.rebake_tiles(tiles.clone()).unwrap();
    mesh.insert_tiles(world.coords().filter_map(|it| world.read_tile(it).unwrap())).unwrap();
    assert_eq!(ids(&mesh), []);
    tiles.iter().for_each(|tile| _ = mesh.revert_tile(tile.coord()));
    assert_eq!(ids(&mesh).len(), count);
    assert_eq!(mesh.edits_to_bytes(), Mesh::for_world(&world).edits_to_bytes());

    // The links that inserted tiles bring are no edits.
    let inserted = Mesh::from_tiles(baker.settings(), whole).unwrap();
    assert_eq!(inserted.edits_to_bytes(), Mesh::new(baker.settings()).edits_to_bytes());
}
