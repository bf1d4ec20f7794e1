//! One world file for several sizes.

use navtile::{
    Grid, Mesh, MeshError, MeshSet, OffMeshLink, Pruning, Query, Settings, SizesBaker, Tile, World,
    WorldError, WorldSet, WorldSetWriter,
};
use navtile_testing::bake::{tiles_of, write_world};
use navtile_testing::scene::lattice;

use super::{RADII, agents, ferry, file_of, worlds_of, yard};

#[test]
fn each_size_is_stored_as_the_very_bytes_of_its_own_file() {
    let (baker, bytes) = (yard(&RADII), file_of(&yard(&RADII)));
    let worlds = WorldSet::from_bytes(&bytes[..]).unwrap();
    worlds.check().unwrap();
    assert_eq!(worlds.byte_len(), bytes.len() as u64);
    for (size, (settings, tiles)) in baker.settings().zip(baker.bake().unwrap()).enumerate() {
        let alone = write_world(settings, &tiles, &[ferry()]);
        assert!(bytes.windows(alone.len()).any(|window| window == alone));
        assert_eq!(file_of(&yard(&RADII[size..=size])), alone);
        let as_set = WorldSet::from_bytes(alone).unwrap();
        assert_eq!(as_set.sizes().len(), 1);
        let [here, there] = [&worlds[size], &as_set[0]].map(|it| Mesh::load(it).unwrap());
        assert_eq!(here.digest(), there.digest());
    }
    assert_eq!(worlds.size(3).unwrap_err(), MeshError::NoSize { size: 3, count: 3 });
    let error = World::from_bytes(bytes).unwrap_err();
    assert!(error.to_string().contains("3 sizes of agent: open it with `WorldSet`"), "{error}");
}

#[test]
fn damage_anywhere_in_the_file_is_found() {
    let mut bytes = file_of(&yard(&RADII[..2]));
    let check = |bytes: &[u8]| WorldSet::from_bytes(bytes)?.check();
    let mut named = [false; 2];
    for at in (0..bytes.len()).step_by(29).chain(bytes.len() - 60..bytes.len()) {
        assert!(check(&bytes[..at]).is_err(), "cut at {at}");
        bytes[at] ^= 4;
        if let WorldError::InSize { size, .. } = check(&bytes).unwrap_err() {
            named[size] = true;
        }
        bytes[at] ^= 4;
    }
    assert_eq!(named, [true; 2]);
}

#[test]
fn a_writer_refuses_what_does_not_fit_and_goes_on() {
    let baker = yard(&RADII);
    let first = baker.settings().next().unwrap();
    for sizes in [vec![], vec![first, &lattice(240, 0.0)], vec![first; 256]] as [Vec<&Settings>; 3]
    {
        let refusal = WorldSetWriter::new(Vec::new(), sizes.clone());
        assert!(matches!(refusal, Err(WorldError::Sizes(_))));
        assert!(MeshSet::new(sizes).is_err());
    }
    let mut writer = WorldSetWriter::new(Vec::new(), baker.settings()).unwrap();
    for coord in baker.coords() {
        let tiles = baker.bake_tile(coord).unwrap();
        assert!(matches!(writer.add(&tiles[..2]), Err(WorldError::Sizes(_))));
        let swapped = [0, 2, 1].map(|size| tiles[size].clone());
        assert!(matches!(writer.add(&swapped), Err(WorldError::InSize { size: 1, .. })));
        writer.add(&tiles).unwrap();
    }
    writer.add_off_mesh_link(&ferry()).unwrap();
    assert_eq!(writer.finish().unwrap(), file_of(&baker));
}

#[test]
fn replaced_tiles_give_the_file_of_a_fresh_bake_and_each_size_reopens() {
    let (folder, mut baker) = (tempfile::tempdir().unwrap(), yard(&RADII));
    let path = folder.path().join("yard.nav");
    std::fs::write(&path, file_of(&baker)).unwrap();
    let old = WorldSet::open(&path).unwrap();
    baker.set_cell(9, 9, false).unwrap();
    let tiles = baker.rebake().unwrap();
    assert!(matches!(World::replace_tiles(&path, &tiles[0]), Err(WorldError::Sizes(_))));
    assert!(old[2].reopen().unwrap().is_none());

    WorldSet::replace_tiles(&path, &tiles).unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), file_of(&baker));
    let reopened = old[2].reopen().unwrap().unwrap();
    assert!(tiles[2].iter().all(|it| reopened.read_tile(it.coord()).unwrap().as_ref() == Some(it)));

    std::fs::write(&path, file_of(&yard(&RADII[..2]))).unwrap();
    assert!(matches!(old[2].reopen(), Err(WorldError::Sizes(_))));
}

#[test]
fn a_link_that_pruning_left_to_one_size_is_edited_and_saved_like_any_other() {
    // Only the smallest size passes the door to the room that the link is in.
    let rooms = Grid::new(48, 48, |x, z| x != 30 || z == 4).unwrap();
    let baker = SizesBaker::new(rooms, &agents(&RADII), &tiles_of(8.0)).unwrap();
    let beyond =
        OffMeshLink { cost: Some(1.0), ..OffMeshLink::new([36.0, 0.0, 8.0], [42.0, 0.0, 40.0]) };
    let pruning = Pruning { keep: vec![ferry().from], min_area: None };
    let writer = WorldSetWriter::new(Vec::new(), baker.settings()).unwrap();
    let mut writer = writer.pruned(&pruning).unwrap();
    writer.add_worlds(&worlds_of(&baker), &[] as &[Vec<Tile>]).unwrap();
    writer.add_off_mesh_link(&beyond).unwrap();
    let worlds = WorldSet::from_bytes(writer.finish().unwrap()).unwrap();
    let counts = |set: &MeshSet| [0, 1, 2].map(|size| set[size].off_mesh_links().count());

    let mut meshes = MeshSet::load(&worlds).unwrap();
    assert_eq!(counts(&meshes), [2, 1, 1]);
    let way = |set: &MeshSet| {
        let mut query = Query::new();
        let outcome = query.path(&set[0], beyond.from, beyond.to).unwrap();
        outcome.path().unwrap().crossings().first().map(|crossing| crossing.link)
    };
    meshes.remove_off_mesh_link(way(&meshes).unwrap()).unwrap();
    let mut restored = MeshSet::load(&worlds).unwrap();
    restored.restore_edits(&meshes.edits_to_bytes()).unwrap();
    assert_eq!([counts(&meshes), counts(&restored)], [[1; 3]; 2]);
}
