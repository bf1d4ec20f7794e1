//! Files of format version 2 must open in every release.

use navtile::{
    Area, DoorState, Filter, Mesh, MeshSet, Planner, Query, Route, Tile, World, WorldSet,
};

// Version 2 wrote these files from a grid of scattered posts, a painted square, and two rooms with
// a strip of area 1, baked for two sizes. They are never written again.
const WORLD_2: &[u8] = include_bytes!("../format-version-2/world.nav");
const WITHOUT_INDEX_2: &[u8] = include_bytes!("../format-version-2/without-index.nav");
const SIZES_2: &[u8] = include_bytes!("../format-version-2/sizes.nav");
const EDITS_2: &[u8] = include_bytes!("../format-version-2/edits.bin");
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

#[test]
fn a_world_of_two_sizes_opens_whole_and_its_save_is_restored() {
    let worlds = WorldSet::from_bytes(SIZES_2).unwrap();
    worlds.check().unwrap();
    let mut meshes = MeshSet::load(&worlds).unwrap();
    let digests = |meshes: &MeshSet| Vec::from_iter(meshes.sizes().iter().map(|it| it.digest()));
    assert_eq!(digests(&meshes), [931_908_689_073_744_369, 4_797_162_190_118_880_351]);
    // The strip ends at z = 16, and the stored areas must tell the planner of it.
    let (mut planner, mut route) = (Planner::new(worlds[0].clone()), Route::new([35.0, 0.0, 4.0]));
    planner.set_filter(&Filter::new().excluding(Area(1)));
    planner.plan(&meshes[0], &mut route, [2.0, 0.0, 4.0]).unwrap();
    assert!(route.points().iter().any(|point| point.z >= 16.0));

    meshes.restore_edits(EDITS_2).unwrap();
    assert_eq!(digests(&meshes), [125_987_452_141_704_858, 11_645_782_307_125_736_751]);
    let (link, _) = meshes[1].off_mesh_links().find(|(_, link)| link.user == 3).unwrap();
    assert_eq!(meshes[1].off_mesh_door_state(link), Ok(DoorState::Shut));
    assert!(meshes[1].rebaked_tiles().count() > 0);
    assert_eq!(meshes.edits_to_bytes(), EDITS_2);
}
