//! Files of format version 1 must open in every release.

use navtile::{Mesh, Obstacle, Query, Tile, World};
use navtile_testing::golden::{added_link, baked_link, edit, obstacles};

// Version 1 wrote these files from the golden script's 3D level and edits. They are never written again.
const WORLD_1: &[u8] = include_bytes!("../format-version-1/world.nav");
const EDITS_1: &[u8] = include_bytes!("../format-version-1/edits.bin");
const TILE_1: &[u8] = include_bytes!("../format-version-1/tile.bin");

#[test]
fn a_world_of_version_1_opens_whole() {
    let world = World::from_bytes(WORLD_1).unwrap();
    world.check().unwrap();
    assert_eq!(world.off_mesh_links(), [baked_link()]);
    let mesh = Mesh::load(&world).unwrap();
    let stats = mesh.stats();
    assert_eq!((stats.tiles, stats.polygons, mesh.digest()), (6, 35, 5_610_666_135_982_827_643));
    let mut query = Query::new();
    let path = query.path(&mesh, [-10.0, 0.0, -10.0], [20.0, 4.0, 0.0]).unwrap().path().unwrap();
    assert!((path.points().last().unwrap().y - 4.0).abs() < 0.02, "it ends on the deck");

    let tile = Tile::from_bytes(TILE_1).unwrap();
    assert_eq!((tile.layers().len(), mesh.tile(tile.coord())), (2, Some(&tile)));
}

#[test]
fn edits_of_version_1_are_restored() {
    let mut restored = Mesh::load(&World::from_bytes(WORLD_1).unwrap()).unwrap();
    let mut edited = restored.clone();
    restored.restore_edits(EDITS_1).unwrap();
    edit(&mut edited);
    assert_eq!(restored.digest(), edited.digest());
    let mut found = Vec::from_iter(restored.obstacles().map(|(_, obstacle)| obstacle.clone()));
    found.sort_by_key(Obstacle::user);
    assert_eq!(found, obstacles());
    let mut links = Vec::from_iter(restored.off_mesh_links().map(|(_, link)| *link));
    links.sort_by_key(|link| link.user);
    assert_eq!(links, [baked_link(), added_link()]);
}
