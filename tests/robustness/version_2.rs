//! Files of format version 2 must open in every release.

use navtile::{Area, Mesh, Query, Tile, World};

// Version 2 wrote these files from a grid of scattered posts and from a painted square. They are
// never written again.
const WORLD_2: &[u8] = include_bytes!("../format-version-2/world.nav");
const WITHOUT_INDEX_2: &[u8] = include_bytes!("../format-version-2/without-index.nav");
const TILE_2: &[u8] = include_bytes!("../format-version-2/tile.bin");

/// If the check refuses the index, the survey has changed, and `METHOD` in `format/index.rs` must grow.
#[test]
fn worlds_of_version_2_open_whole() {
    for (bytes, has_index, digest) in [
        (WORLD_2, true, 6_492_158_312_202_178_585),
        (WITHOUT_INDEX_2, false, 3_834_306_088_336_112_956),
    ] {
        let world = World::from_bytes(bytes).unwrap();
        world.check().unwrap();
        assert_eq!((world.index_byte_len() > 0, world.off_mesh_links().len()), (has_index, 1));
        assert_eq!(Mesh::load(&world).unwrap().digest(), digest);
    }
}

#[test]
fn the_index_of_version_2_changes_no_path() {
    let open = || World::from_bytes(WORLD_2).unwrap();
    let meshes = [open(), open().without_index()].map(|world| Mesh::load(&world).unwrap());
    let (mut rng, mut queries) = (fastrand::Rng::with_seed(1), [Query::new(), Query::new()]);
    for _ in 0..100 {
        let [from, to] = [(); 2].map(|()| [rng.f64() * 96.0, 0.0, rng.f64() * 96.0]);
        let [with, without] = [0, 1].map(|i| {
            let path = queries[i].path(&meshes[i], from, to).unwrap().path();
            path.map(|path| path.points().to_vec())
        });
        assert_eq!(with, without);
    }
}

#[test]
fn a_tile_of_version_2_keeps_its_overlapping_paints() {
    let tile = Tile::from_bytes(TILE_2).unwrap();
    let has_both = |polygon| tile.areas_of(polygon).eq([Area(3), Area(5)]);
    assert!(tile.polygons().iter().any(has_both));
    assert_eq!(tile.area(), 100.0);
}
