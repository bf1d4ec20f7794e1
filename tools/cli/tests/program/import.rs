//! `navtile import`

use navtile::DVec3;
use navtile_testing::detour::{Connection, Format, NavMesh, Polygon, Tile};

use crate::sandbox::Sandbox;

/// Two floors in two tiles, with a one-way connection between them.
fn two_floors() -> NavMesh {
    let tile = |x: i32| {
        let left = 12.0 * f64::from(x);
        let floor = Polygon { area: x as u8, ..Polygon::slab([left, 0.0, left + 6.0, 6.0], 0.0) };
        Tile { x, polygons: vec![floor], ..Tile::default() }
    };
    let mut navmesh = NavMesh { origin: DVec3::ZERO, tiles: vec![tile(0), tile(1)] };
    let ends = [5.0, 13.0].map(|x| DVec3::new(x, 0.0, 3.0));
    navmesh.connect(Connection { ends, radius: 0.5, area: 5, flags: 8, ..Connection::default() });
    navmesh
}

#[test]
fn a_set_and_a_map_with_its_tiles_give_one_world_and_list_its_areas() {
    let sandbox = Sandbox::new();
    sandbox.write("set.bin", two_floors().set(Format::DEMO));
    let output = sandbox.succeed("import set.bin -o set.nav");
    assert!(output.contains("2 is Detour's area 5 with flags 0x0008 (1 of"), "{output}");
    let path = sandbox.json("path set.nav --from 1,0,3 --to 17,0,3 --json");
    assert_eq!(path["status"], "complete");

    let names = ["001.mmap", "0010000.mmtile", "001_01_00.mmtile"];
    names.iter().zip(two_floors().mmap_files(15)).for_each(|(name, it)| sandbox.write(name, it));
    sandbox.write("00100000.mmtile", "a tile of map 0010");
    for files in ["001.mmap".into(), names.join(" ")] {
        sandbox.succeed(&format!("import {files} -o map.nav"));
        assert_eq!(sandbox.read("map.nav"), sandbox.read("set.nav"));
    }
    sandbox.fail("import 001.mmap -o 0010000.mmtile", &["cannot write"]);
}

#[test]
fn a_refusal_names_the_file_and_the_tile_and_writes_nothing() {
    let (sandbox, set) = (Sandbox::new(), two_floors().set(Format::DEMO));
    sandbox.write("short.bin", &set[..set.len() - 1]);
    sandbox.fail("import short.bin -o out.nav", &["short.bin", "tile (1, 0)", "cut short"]);
    sandbox.fail("import missing.bin -o out.nav", &["missing.bin"]);
    sandbox.fail("import . -o out.nav", &["not a regular file"]);
    assert_eq!(sandbox.file_count(), 1);
}
