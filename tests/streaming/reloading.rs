//! Streaming from a world file that is replaced meanwhile.

use std::fs;
use std::sync::Arc;

use navtile::*;
use navtile_testing::bake::{bake_world, tiles_of};

use crate::worlds::*;

/// Three by three tiles, without the one at (`missing`, 2) and with a post in the middle one.
fn level(missing: usize, post: usize) -> Grid {
    Grid::new(30, 30, |x, z| (x / 10, z / 10) != (missing, 2) && (x, z) != (post, 15)).unwrap()
}

#[test]
fn a_reload_gives_the_replaced_tiles_and_other_readers_keep_the_old() {
    for threads in [0, 2] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.nav");
        fs::write(&path, bake_world(level(0, 12), &tiles_of(TILE))).unwrap();
        let world = Arc::new(World::open(&path).unwrap());
        let mut mesh = Mesh::for_world(&world);
        let mut streamer = Streamer::new(Arc::clone(&world), &options(threads)).unwrap();
        streamer.settle(&mut mesh, &at(1, 1, 1.0)).unwrap();
        let first = mesh.digest();
        assert!(world.reopen().unwrap().is_none());

        // Each round changes a tile, adds one and removes one.
        for (missing, post) in [(1, 14), (2, 16), (0, 18)] {
            let baker = Baker::new(level(missing, post), &tiles_of(TILE)).unwrap();
            let coords = [[1, 1], [0, 2], [1, 2], [2, 2]].map(TileCoord::from);
            World::replace_tiles(&path, &coords.map(|it| baker.bake_tile(it).unwrap())).unwrap();
            coords.into_iter().for_each(|coord| streamer.reload(coord));
            assert!(streamer.settle(&mut mesh, &at(1, 1, 1.0)).unwrap().failed.is_empty());
            for tile in baker.bake().unwrap().iter().filter(|tile| !tile.is_empty()) {
                assert_eq!(mesh.tile(tile.coord()).unwrap().to_bytes(), tile.to_bytes());
            }
            assert!(mesh.tile([missing as i32, 2].into()).is_none_or(Tile::is_empty));
            assert_eq!(Mesh::load(&world).unwrap().digest(), first);
        }
    }
}

#[test]
fn a_replacement_that_cannot_be_used_is_reported_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, new) = (folder.path().join("world.nav"), folder.path().join("new"));
    fs::write(&path, forest_bytes()).unwrap();
    let world = World::open(&path).unwrap();
    let mut mesh = Mesh::for_world(&world);
    let mut streamer = Streamer::new(world, &options(0)).unwrap();
    streamer.settle(&mut mesh, &at(1, 1, 1.0)).unwrap();
    let other = bake_world(level(0, 12), &tiles_of(5.0));
    for (bytes, cause) in [(&b"nonsense"[..], "not a navtile world"), (&other, "other settings")] {
        fs::write(&new, bytes).unwrap();
        fs::rename(&new, &path).unwrap();
        streamer.reload([1, 1].into());
        let report = streamer.settle(&mut mesh, &at(1, 1, 1.0)).unwrap();
        let [(_, error)] = &report.failed[..] else { panic!("{report:?}") };
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(loaded(&mesh), square(1, 1, 1));
    }
    assert_eq!(streamer.settle(&mut mesh, &at(9, 9, 1.0)).unwrap().loaded.len(), 9);
}
