//! World files: their links, replacing their tiles, and writes that are cut short.

use std::fs;

use fastrand::Rng;
use navtile::{Mesh, OffMeshLink, Shard, Tile, TileCoord, World, WorldError, WorldWriter};

use crate::yard::{self, assert_alike, world_bytes};

fn links() -> [OffMeshLink; 5] {
    [0, 1, 2, 3, 4].map(|seed| yard::link(&mut Rng::with_seed(seed)))
}

#[test]
fn baked_links_are_as_links_added_by_hand() {
    let (baker, [a, b, c, d, e]) = (yard::baker(0), links());
    let bytes = world_bytes(&baker, &links());
    assert_eq!(bytes, world_bytes(&baker, &[e, a, d, c, b, a]));
    let (world, mut by_hand) = (World::from_bytes(bytes).unwrap(), yard::mesh());
    links().iter().for_each(|link| _ = by_hand.add_off_mesh_link(link).unwrap());
    assert_alike(&Mesh::load(&world).unwrap(), &by_hand);
    let mut streamed = Mesh::for_world(&world);
    assert_eq!(streamed.off_mesh_links().count(), 5);
    yard::tiles(0).into_iter().for_each(|tile| streamed.insert_tile(tile).unwrap());
    assert_alike(&streamed, &by_hand);

    let mut writer = WorldWriter::new(Vec::new(), baker.settings()).unwrap();
    let refusal = writer.add_off_mesh_link(&OffMeshLink { cost: Some(-1.0), ..a }).unwrap_err();
    assert!(refusal.to_string().contains("cost is -1"));
}

#[test]
fn replacing_tiles_gives_the_bytes_of_a_fresh_write() {
    let (mut baker, folder) = (yard::baker(0), tempfile::tempdir().unwrap());
    let path = folder.path().join("world.nav");
    fs::write(&path, world_bytes(&baker, &links())).unwrap();
    // The first, a middle and the last tile go, and then come back.
    for (is_floor, count) in [(false, 33), (true, 36)] {
        for (low, cell) in [0, 16, 40].into_iter().flat_map(|low| (0..64).map(move |it| (low, it)))
        {
            baker.set_cell(low + cell % 8, low + cell / 8, is_floor).unwrap();
        }
        let mut tiles = baker.rebake().unwrap();
        tiles.push(Tile::empty(baker.settings(), tiles[1].coord()));
        tiles.reverse();
        World::replace_tiles(&path, &tiles).unwrap();
        assert_eq!(World::open(&path).unwrap().tile_count(), count);
        assert_eq!(fs::read(&path).unwrap(), world_bytes(&baker, &links()));
    }
}

/// Five threads in two processes remove all the tiles but one row, a tile in each call.
#[cfg(unix)]
#[test]
fn replacements_at_once_all_hold() {
    const TEST: &str = "files::replacements_at_once_all_hold";
    let baker = yard::baker(0);
    let remove_rows = |path: &std::path::Path, rows: std::ops::Range<i32>| {
        std::thread::scope(|scope| {
            for z in rows {
                let row = (0..6).map(|x| Tile::empty(baker.settings(), TileCoord::new(x, z)));
                let row = Vec::from_iter(row);
                scope.spawn(move || {
                    row.chunks(1).for_each(|it| World::replace_tiles(path, it).unwrap())
                });
            }
        });
    };
    if let Ok(path) = std::env::var("NAVTILE_TEST_OUTPUT") {
        return remove_rows(path.as_ref(), 3..5);
    }

    let folder = tempfile::tempdir().unwrap();
    let (path, alias) = (folder.path().join("world.nav"), folder.path().join("alias.nav"));
    fs::write(&path, world_bytes(&baker, &links())).unwrap();
    std::os::unix::fs::symlink(&path, &alias).unwrap();
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", TEST]).env("NAVTILE_TEST_OUTPUT", &alias);
    let mut child = child.stdout(std::process::Stdio::null()).spawn().unwrap();
    while World::open(&path).unwrap().tile_count() == 36 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    remove_rows(&path, 0..3);
    assert!(child.wait().unwrap().success());
    let left = Vec::from_iter(World::open(&path).unwrap().coords());
    assert_eq!(left, Vec::from_iter((0..6).map(|x| TileCoord::new(x, 5))));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_damaged_tile_stops_a_replacement_unless_it_is_replaced() {
    let (baker, folder) = (yard::baker(0), tempfile::tempdir().unwrap());
    let (path, sound) = (folder.path().join("world.nav"), world_bytes(&baker, &[]));
    let mut damaged = sound.clone();
    damaged[70] ^= 1;
    fs::write(&path, &damaged).unwrap();
    let replace =
        |x| World::replace_tiles(&path, &[baker.bake_tile(TileCoord::new(x, 0)).unwrap()]);
    assert!(replace(1).unwrap_err().to_string().contains("tile (0, 0) is damaged"));
    assert_eq!(fs::read(&path).unwrap(), damaged);
    replace(0).unwrap();
    assert_eq!(fs::read(&path).unwrap(), sound);
}

#[test]
fn parts_with_links_join_into_the_whole() {
    let (baker, folder) = (yard::baker(0), tempfile::tempdir().unwrap());
    let (tiles, path) = (baker.bake().unwrap(), folder.path().join("part"));
    let mut whole = WorldWriter::new(Vec::new(), baker.settings()).unwrap();
    for (index, link) in (1..).zip(links()) {
        let shard = Shard::new(index, 5, 7).unwrap();
        let mut part = WorldWriter::create(&path, baker.settings()).unwrap();
        part.set_shard(shard);
        tiles[shard.share(tiles.len())].iter().for_each(|tile| part.add(tile).unwrap());
        [link, links()[0]].iter().for_each(|link| part.add_off_mesh_link(link).unwrap());
        part.finish().unwrap();
        assert!(matches!(World::open(&path), Err(WorldError::OnlyAPart(it)) if it == shard));
        whole.add_world(&World::open_part(&path).unwrap().1, &[]).unwrap();
    }
    assert_eq!(whole.finish().unwrap(), world_bytes(&baker, &links()));
}

/// The test runs itself under a limit on the size of files. A write past it kills the process, or
/// fails as on a full disk if the signal is ignored.
#[cfg(unix)]
#[test]
fn a_kill_or_a_full_disk_leaves_the_old_file_or_the_new() {
    use std::os::unix::process::ExitStatusExt;
    const TEST: &str = "files::a_kill_or_a_full_disk_leaves_the_old_file_or_the_new";

    let (mut mesh, rng) = (Mesh::new(yard::baker(0).settings()), &mut Rng::with_seed(1));
    (0..50).for_each(|_| _ = mesh.add_obstacle(&yard::obstacle(rng)).unwrap());
    if let Ok(path) = std::env::var("NAVTILE_TEST_OUTPUT") {
        let is_written = match path.ends_with("edits") {
            true => mesh.save_edits(path).is_ok(),
            false => World::replace_tiles(path, &yard::baker(1).bake().unwrap()).is_ok(),
        };
        std::process::exit(if is_written { 0 } else { 3 });
    }

    let [old_world, new_world] = [0, 1].map(|seed| world_bytes(&yard::baker(seed), &links()));
    let (old_edits, new_edits) = (yard::mesh().edits_to_bytes(), mesh.edits_to_bytes());
    for (name, old, new) in [("world", old_world, new_world), ("edits", old_edits, new_edits)] {
        let enough = new.len().div_ceil(512);
        for (blocks, trap) in
            [0, 1, enough - 1, enough].into_iter().flat_map(|n| [(n, "-"), (n, "''")])
        {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(name);
            fs::write(&path, &old).unwrap();
            let script = format!("trap {trap} XFSZ; ulimit -c 0; ulimit -f {blocks}; exec \"$@\"");
            let mut child = std::process::Command::new("sh");
            child.args(["-c", &script, "sh"]).arg(std::env::current_exe().unwrap());
            child.args(["--exact", TEST]).env("NAVTILE_TEST_OUTPUT", &path);
            let status = child.output().unwrap().status;
            assert_eq!(&fs::read(&path).unwrap(), if blocks == enough { &new } else { &old });
            if blocks < enough && trap == "-" {
                assert!(status.signal().is_some(), "{status}");
            } else {
                assert_eq!(status.code(), Some(if blocks == enough { 0 } else { 3 }));
                assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
            }
        }
    }
}
