//! The search's index in a world file: it comes with the tiles, and never shows in an answer.

use std::ops::Range;
use std::sync::Arc;

use navtile::*;
use navtile_testing::bake::{bake_tiles, tiles_of, write_world};

use crate::index::harness::{assert_saves, compare};
use crate::index::scenes::tiles;

fn file_of(tiles: &[Tile], links: &[OffMeshLink]) -> Vec<u8> {
    write_world(tiles[0].settings(), tiles, links)
}

fn plain(tiles: &[Tile], links: &[OffMeshLink]) -> Mesh {
    let mut mesh = Mesh::from_tiles_without_index(tiles[0].settings(), tiles.to_vec()).unwrap();
    links.iter().for_each(|link| _ = mesh.add_off_mesh_link(link).unwrap());
    mesh
}

/// They lead through the walls, so paths that take them beat any distance measured without them.
fn ladders() -> Vec<OffMeshLink> {
    let ladder = |z: f64| OffMeshLink::new([60.5, 0.0, z - 1.5], [60.5, 0.0, z + 2.5]);
    [10.0, 50.0, 70.0].map(|z| OffMeshLink { two_way: z > 10.0, ..ladder(z) }).into()
}

fn everywhere() -> [Interest; 1] {
    [Interest::new([60.0, 0.0, 60.0], 100.0)]
}

fn streamer(world: &Arc<World>, memory: usize) -> Streamer {
    let options = StreamOptions { memory, threads: 0, ..Default::default() };
    Streamer::new(Arc::clone(world), &options).unwrap()
}

fn streamed(world: &Arc<World>) -> Mesh {
    let mut mesh = Mesh::for_world(world);
    streamer(world, usize::MAX).settle(&mut mesh, &everywhere()).unwrap();
    mesh
}

#[test]
fn it_reaches_a_mesh_however_the_tiles_do() {
    for links in [Vec::new(), ladders()] {
        let tiles = tiles(0, false);
        let world = Arc::new(World::from_bytes(file_of(&tiles, &links)).unwrap());
        world.check().unwrap();
        for mesh in [Mesh::load(&world).unwrap(), streamed(&world)] {
            assert_saves(&[mesh, plain(&tiles, &links)], 1, 0.9);
        }
        // This mesh has other links than those that were measured.
        let mut by_hand = Mesh::for_world(&World::from_bytes(file_of(&tiles[..1], &[])).unwrap());
        let other = [OffMeshLink::new([30.5, 0.0, 28.5], [30.5, 0.0, 32.5])];
        by_hand.add_off_mesh_link(&other[0]).unwrap();
        for tile in &tiles {
            let read = world.read_tile(tile.coord()).unwrap().unwrap();
            assert!(read == *tile && read.to_bytes() == tile.to_bytes());
            by_hand.insert_tile(read).unwrap();
        }
        assert_saves(&[by_hand, plain(&tiles, &other)], 2, 0.95);
    }
}

#[test]
fn each_option_leaves_it_out_and_replacing_tiles_keeps_that_choice() {
    let (tiles, folder) = (tiles(0, false), tempfile::tempdir().unwrap());
    let path = folder.path().join("world.nav");
    let mut writer = WorldWriter::create(&path, tiles[0].settings()).unwrap().without_index();
    tiles.iter().for_each(|tile| writer.add(tile).unwrap());
    writer.finish().unwrap();
    World::replace_tiles(&path, &tiles[..1]).unwrap();
    let (bare, indexed) =
        (World::open(&path).unwrap(), World::from_bytes(file_of(&tiles, &[])).unwrap());
    assert_eq!(bare.index_byte_len(), 0);
    assert!(indexed.index_byte_len().abs_diff(indexed.byte_len() - bare.byte_len()) <= 32);

    let heap = |mesh: &Mesh| mesh.tiles().map(Tile::heap_bytes).sum::<usize>();
    for world in [bare, indexed.without_index()].map(Arc::new) {
        for mesh in [Mesh::load(&world).unwrap(), streamed(&world)] {
            let meshes = [mesh, plain(&tiles, &[])];
            assert_eq!(heap(&meshes[0]), heap(&meshes[1]));
            assert_eq!(compare(&meshes, 3), 1.0);
        }
    }
}

#[test]
fn it_counts_in_the_budget() {
    let open = || World::from_bytes(file_of(&tiles(0, false), &[])).unwrap();
    let [with, without] = [open(), open().without_index()].map(Arc::new);
    let settle = |world: &Arc<World>, memory| {
        let (mut mesh, mut streamer) = (Mesh::for_world(world), streamer(world, memory));
        let report = streamer.settle(&mut mesh, &everywhere()).unwrap();
        (report.memory, report.is_full)
    };
    let needed = settle(&without, usize::MAX).0;
    let whole = settle(&with, usize::MAX).0;
    assert!(whole - needed > with.index_byte_len() as usize);
    // The corner graph gives way before any tile does.
    let (without_corners, is_full) = settle(&with, whole - 1);
    assert!(!is_full && needed < without_corners && without_corners < whole - 1);
    let (counted, is_full) = settle(&with, needed);
    assert!(is_full && counted <= needed);
}

#[test]
fn parts_have_none_and_merge_to_the_same_bytes() {
    let (tiles, folder) = (tiles(0, false), tempfile::tempdir().unwrap());
    let (settings, path) = (tiles[0].settings(), folder.path().join("part"));
    let mut merged = WorldWriter::new(Vec::new(), settings).unwrap();
    for shard in [1, 2].map(|index| Shard::new(index, 2, 0).unwrap()) {
        let mut writer = WorldWriter::create(&path, settings).unwrap();
        writer.set_shard(shard);
        tiles[shard.share(tiles.len())].iter().for_each(|tile| writer.add(tile).unwrap());
        ladders().iter().rev().for_each(|link| writer.add_off_mesh_link(link).unwrap());
        writer.finish().unwrap();
        let part = World::open_part(&path).unwrap().1;
        assert_eq!(part.index_byte_len(), 0);
        merged.add_world(&part, &[]).unwrap();
    }
    assert!(merged.finish().unwrap() == file_of(&tiles, &ladders()));
}

#[test]
fn the_surveys_of_a_replaced_world_are_never_mixed() {
    let (old, new, folder) = (tiles(6, false), tiles(6, true), tempfile::tempdir().unwrap());
    let path = folder.path().join("world.nav");
    std::fs::write(&path, file_of(&old, &ladders())).unwrap();
    let world = Arc::new(World::open(&path).unwrap());
    let mut streamer = streamer(&world, usize::MAX);
    let mut meshes = [Mesh::for_world(&world), plain(&old, &ladders())];
    for mesh in &mut meshes {
        mesh.add_obstacle(&Obstacle::circle([20.0, 20.0], 2.0)).unwrap();
    }
    streamer.settle(&mut meshes[0], &everywhere()).unwrap();
    compare(&meshes, 0);

    World::replace_tiles(&path, &new).unwrap();
    assert!(std::fs::read(&path).unwrap() == file_of(&new, &ladders()));
    let mut order = new.clone();
    fastrand::Rng::with_seed(1).shuffle(&mut order);
    for (batch, seed) in order.chunks(24).zip(1..) {
        batch.iter().for_each(|tile| streamer.reload(tile.coord()));
        streamer.settle(&mut meshes[0], &everywhere()).unwrap();
        meshes[1].insert_tiles(batch.to_vec()).unwrap();
        compare(&meshes, seed);
    }
    assert_saves(&meshes, 0, 0.9);
}

/// Where a section lies in a file, and where its checksum lies in the table.
fn find_section(file: &[u8], tag: &[u8; 4]) -> (Range<usize>, usize) {
    let (count, mut start) = (usize::from(file[file.len() - 13]), 63);
    for row in (file.len() - 13 - 16 * count..).step_by(16).take(count) {
        let end = start + u64::from_le_bytes(file[row + 4..row + 12].try_into().unwrap()) as usize;
        if file[row..].starts_with(tag) {
            return (start..end, row + 12);
        }
        start = end;
    }
    panic!("there is no such section");
}

fn seal(file: &mut [u8], covered: Range<usize>, at: usize) {
    let checksum = crc32fast::hash(&file[covered]);
    file[at..at + 4].copy_from_slice(&checksum.to_le_bytes());
}

/// Changes some of a section's `count` blocks, and puts every checksum right.
fn forge(
    sound: &[u8],
    tag: &[u8; 4],
    count: usize,
    mut change: impl FnMut(usize, &mut [u8]),
) -> World {
    let (mut file, section) = (sound.to_vec(), find_section(sound, tag).0);
    let offsets = sound[section.end - 8 * (count + 1)..section.end].as_chunks().0.iter();
    let offsets =
        Vec::from_iter(offsets.map(|&it| section.start + u64::from_le_bytes(it) as usize));
    for (number, ends) in offsets.windows(2).enumerate() {
        change(number, &mut file[ends[0]..ends[1] - 4]);
        seal(&mut file, ends[0]..ends[1] - 4, ends[1] - 4);
    }
    reseal(file, tag)
}

/// Puts the checksums of a section and of the table right.
fn reseal(mut file: Vec<u8>, tag: &[u8; 4]) -> World {
    let (section, checksum) = find_section(&file, tag);
    seal(&mut file, section, checksum);
    let footer = file.len() - 12;
    let table = footer - 1 - 16 * usize::from(file[footer - 1]);
    seal(&mut file, table..footer, footer);
    World::from_bytes(file).unwrap()
}

#[test]
fn a_flipped_bit_is_refused_and_a_copy_mends_it() {
    let tiles = tiles(0, false);
    let (sound, mut rng) = (file_of(&tiles, &[]), fastrand::Rng::with_seed(1));
    let section = find_section(&sound, b"mark").0;
    let offsets = section.end - 8 * (tiles.len() + 2);
    let anywhere = Vec::from_iter((0..60).map(|_| rng.usize(section.clone())));
    let edges = (section.start..section.start + 24).chain(offsets..offsets + 24);
    for (round, place) in edges.chain(section.end - 8..section.end).chain(anywhere).enumerate() {
        let mut file = sound.clone();
        file[place] ^= 1 << rng.u8(..8);
        let world = World::from_bytes(file).unwrap();
        for error in [Mesh::load(&world).unwrap_err(), world.check().unwrap_err()] {
            assert!(error.to_string().contains("section mark is damaged"), "{place}: {error}");
        }
        if round % 50 == 0 {
            let mut copy = WorldWriter::new(Vec::new(), world.settings()).unwrap();
            copy.add_world(&world, &[]).unwrap();
            assert!(copy.finish().unwrap() == sound);
            Mesh::load(&world.without_index()).unwrap();
        }
    }
}

#[test]
fn forged_distances_fail_the_check_and_every_search_still_ends() {
    let tiles = tiles(0, false);
    let (sound, mut rng) = (file_of(&tiles, &ladders()), fastrand::Rng::with_seed(1));
    let (reference, mut query) = (plain(&tiles, &ladders()), Query::new());
    for unit in [1e-6, 0.5, 40.0, 1e12, 0.0, -1.0, f64::NAN, f64::INFINITY] {
        // The first row of a tile has nothing to refer to, so its distances follow one byte of head.
        let world = forge(&sound, b"mark", tiles.len() + 1, |number, block| match number {
            0 => block[9..].copy_from_slice(&f64::to_le_bytes(unit)),
            _ => (1..=2 * usize::from(block[0])).for_each(|at| block[at] = rng.u8(..)),
        });
        assert!(world.check().unwrap_err().to_string().contains("section mark"));
        let loaded = Mesh::load(&world);
        assert_eq!(loaded.is_ok(), (1e-6..=1e12).contains(&unit));
        let Ok(mut mesh) = loaded else { continue };
        for round in 0..40 {
            let [from, to] = [(); 2].map(|()| [rng.f64() * 120.0, 0.0, rng.f64() * 120.0]);
            let is_found = query.path(&mesh, from, to).unwrap().path().is_some();
            if round < 20 {
                assert_eq!(is_found, query.path(&reference, from, to).unwrap().path().is_some());
            } else {
                mesh.add_obstacle(&Obstacle::circle([to[0], to[2]], 1.0)).unwrap();
            }
        }
    }
}

#[test]
fn an_index_of_another_method_or_a_file_of_version_1_gets_a_survey() {
    let tiles = tiles(0, false);
    let mut file = file_of(&tiles, &[]);
    let other = forge(&file, b"mark", tiles.len() + 1, |_, block| block.fill(200));
    // In version 1 the section means nothing, so damage to it goes unnoticed by a load.
    let start = find_section(&file, b"mark").0.start;
    file[start] ^= 1;
    file[8] = 1;
    other.check().unwrap();
    for world in [other, World::from_bytes(file).unwrap()] {
        assert_saves(&[Mesh::load(&world).unwrap(), plain(&tiles, &[])], 1, 0.9);
    }
}

/// The expansions of some long paths, which tell how much of the index a mesh has.
fn work(mesh: &Mesh) -> usize {
    let (mut rng, mut query) = (fastrand::Rng::with_seed(1), Query::new());
    let path = |_| {
        let [from, to] = [0.0, 100.0].map(|z| [rng.f64() * 120.0, 0.0, z + rng.f64() * 20.0]);
        query.path(mesh, from, to).unwrap();
        query.expansions()
    };
    (0..30).map(path).sum()
}

#[test]
fn a_stored_index_does_exactly_the_work_of_a_fresh_one() {
    let is_floor = |x: usize, z: usize| z % 4 != 1 || if z % 8 == 1 { x < 3 } else { x > 116 };
    let zigzag = bake_tiles(Grid::new(120, 120, is_floor).unwrap(), &tiles_of(4.0)).1;
    // The zigzag is small enough for its corner graph to be built when it is loaded.
    for (tiles, has_edges) in [(&tiles(0, false), true), (&zigzag, false)] {
        let file = file_of(tiles, &[]);
        assert_eq!(!find_section(&file, b"corn").0.is_empty(), has_edges);
        let world = Arc::new(World::from_bytes(file).unwrap());
        let fresh = work(&Mesh::from_tiles(world.settings(), tiles.to_vec()).unwrap());
        assert_eq!([work(&Mesh::load(&world).unwrap()), work(&streamed(&world))], [fresh; 2]);
    }
}

#[test]
fn the_corner_graph_outlasts_rebakes_and_reaches_a_mesh_that_restores_them() {
    let world = Arc::new(World::from_bytes(file_of(&tiles(0, false), &[])).unwrap());
    let quick = work(&Mesh::load(&world).unwrap());
    let empty = |coord: [i32; 2]| Tile::empty(world.settings(), coord.into());
    let mut breach = tiles(0, true);
    breach.retain(|tile| tile.coord().x == 6);
    for (seed, rebaked) in (0..).zip([vec![empty([5, 4]), empty([12, 3])], breach]) {
        let mut loaded = Mesh::load(&world).unwrap();
        loaded.rebake_tiles(rebaked.clone()).unwrap();
        let mut restored = Mesh::for_world(&world);
        restored.restore_edits(&loaded.edits_to_bytes()).unwrap();
        streamer(&world, usize::MAX).settle(&mut restored, &everywhere()).unwrap();
        for mesh in [loaded, restored] {
            let mut meshes = [mesh, plain(&[tiles(0, false), rebaked.clone()].concat(), &[])];
            compare(&meshes, seed);
            rebaked.iter().for_each(|tile| _ = meshes[0].revert_tile(tile.coord()));
            assert_eq!(work(&meshes[0]), quick);
        }
    }
}

#[test]
fn a_small_mesh_gives_the_same_paths_with_its_table_when_tiles_are_emptied() {
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let posts =
            Grid::new(120, 120, |x, z| !(x / 4 * 7 + z / 4 * 3 + seed as usize).is_multiple_of(37));
        let (settings, tiles) = bake_tiles(posts.unwrap(), &tiles_of(20.0));
        let mut meshes = crate::index::harness::twins_of_any_size(&tiles, &[]);
        let emptied =
            [(); 4].map(|()| Tile::empty(&settings, [rng.i32(0..7), rng.i32(0..7)].into()));
        meshes.iter_mut().for_each(|mesh| mesh.rebake_tiles(emptied.clone()).unwrap());
        compare(&meshes, seed);
    }
}

#[test]
fn the_corner_graph_gives_way_to_obstacles_and_comes_back() {
    let world = Arc::new(World::from_bytes(file_of(&tiles(0, false), &[])).unwrap());
    let mut mesh = Mesh::for_world(&world);
    let whole =
        streamer(&world, usize::MAX).settle(&mut mesh.clone(), &everywhere()).unwrap().memory;
    let mut streamer = streamer(&world, whole);
    while streamer.update(&mut mesh, &everywhere()).unwrap().pending > 0 {}
    let quick = work(&mesh);
    assert_eq!(quick, work(&Mesh::load(&world).unwrap()));

    let obstacle = mesh.add_obstacle(&Obstacle::circle([20.0, 20.0], 2.0)).unwrap();
    let report = streamer.update(&mut mesh, &everywhere()).unwrap();
    assert!(report.unloaded.is_empty() && report.memory < whole);
    mesh.remove_obstacle(obstacle).unwrap();
    assert_ne!(work(&mesh), quick);
    mesh.shrink();
    assert_eq!(streamer.settle(&mut mesh, &everywhere()).unwrap().memory, whole);
    assert_eq!(work(&mesh), quick);
}

#[test]
fn a_path_that_a_forged_edge_leads_through_a_wall_still_has_a_corridor() {
    // With no links, nothing checks a path's legs before its corridor is read.
    let (mut file, mut rng) = (file_of(&tiles(0, false), &[]), fastrand::Rng::with_seed(1));
    let (section, mut forged) = (find_section(&file, b"corn").0, None);
    for _ in 0..600 {
        let mut altered = file.clone();
        altered[rng.usize(section.clone())] ^= 1 << rng.u8(..8);
        if let Ok(mesh) = Mesh::load(&reseal(altered.clone(), b"corn")) {
            file = altered;
            forged = Some(mesh);
        }
    }
    let (mesh, mut query, mut rays, mut blocked) = (forged.unwrap(), Query::new(), Query::new(), 0);
    for _ in 0..500 {
        let [from, to] = [(); 2].map(|()| [rng.f64() * 120.0, 0.0, rng.f64() * 120.0]);
        let Some(path) = query.path(&mesh, from, to).unwrap().path() else { continue };
        assert!(!path.corridor().is_empty() && mesh.holds(path));
        mesh.drape(path, &mut Vec::new()).unwrap();
        Follower::new().set_path(&mesh, path).unwrap();
        for leg in path.points().windows(2) {
            let ray = rays.raycast(&mesh, leg[0].midpoint(leg[1]), leg[1]).unwrap();
            blocked += usize::from(ray.is_none_or(|it| it.share < 0.9));
        }
    }
    assert!(blocked > 0);
}

#[test]
fn damaged_edges_are_refused_and_forged_ones_fail_the_check_and_harm_no_search() {
    let tiles = tiles(0, false);
    let (sound, mut rng) = (file_of(&tiles, &ladders()), fastrand::Rng::with_seed(1));
    let (section, mut accepted) = (find_section(&sound, b"corn").0, 0);
    let mut file = sound.clone();
    for round in 0..600 {
        let mut altered = file.clone();
        altered[rng.usize(section.clone())] ^= 1 << rng.u8(..8);
        if round < 3 {
            let world = Arc::new(World::from_bytes(&altered[..]).unwrap());
            assert!(
                Mesh::load(&world).unwrap_err().to_string().contains("section corn is damaged")
            );
            let (mut mesh, mut streamer) = (Mesh::for_world(&world), streamer(&world, usize::MAX));
            let failed = &streamer.settle(&mut mesh, &everywhere()).unwrap().failed;
            assert!(matches!(failed[..], [(_, LoadError::Index(_))]));
            assert!(streamer.settle(&mut mesh, &everywhere()).unwrap().failed.is_empty());
        }
        // Forgeries that are accepted pile up, so that searches meet them.
        let world = reseal(altered.clone(), b"corn");
        let Ok(mut mesh) = Mesh::load(&world) else { continue };
        file = altered;
        accepted += 1;
        if accepted % 100 == 1 {
            assert!(world.check().unwrap_err().to_string().contains("section corn"));
            work(&mesh);
            mesh.add_obstacle(&Obstacle::circle([58.0, 15.0], 3.0)).unwrap();
            work(&mesh);
        }
    }
    assert!(accepted > 100);
}
