//! Tests of the world file's bytes, made with the public writer and by hand.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};

use fastrand::Rng;
use navtile_core::codec::{HEADER_LEN, write_record};
use navtile_core::{Agent, Area, DecodeError, Heights, Outline, TileBuilder, Vertex};

use super::directory::write_entry;
use super::sections::SectionWriter;
use super::*;
use crate::WorldWriter;

const LIMIT: i32 = TileCoord::LIMIT;

fn settings() -> Settings {
    Settings::new(16.0, 240, 0.01, Agent::PERSON).unwrap()
}

/// A tile whose content and length follow from its coordinate.
fn tile(coord: impl Into<TileCoord>) -> Tile {
    let (coord, mut builder) = (coord.into(), TileBuilder::default());
    builder.begin(&settings(), coord);
    builder.add_layer(Heights::level(coord.z));
    for x in 0..=coord.x as u8 % 16 {
        builder.add_polygon(Area(x), &[(x, 0), (x + 1, 0), (x, 9)].map(|(x, z)| Vertex::new(x, z)));
    }
    builder.finish().unwrap()
}

/// A tile that is all floor.
fn floor(coord: [i32; 2], y: i32) -> Tile {
    let mut builder = TileBuilder::default();
    builder.begin(&settings(), coord.into());
    builder.add_outline(Heights::level(y), &Outline { boundaries: vec![], fill: Some(Area(0)) });
    builder.finish().unwrap()
}

fn row(len: i32) -> Vec<TileCoord> {
    (0..len).map(|x| TileCoord::new(x, 0)).collect()
}

fn write<W: Write>(mut writer: WorldWriter<W>, coords: &[TileCoord]) -> Result<W, WorldError> {
    coords.iter().try_for_each(|&coord| writer.add(&tile(coord)))?;
    writer.finish()
}

fn world_bytes(coords: &[TileCoord]) -> Vec<u8> {
    write(WorldWriter::new(Vec::new(), &settings()).unwrap(), coords).unwrap()
}

fn assemble(sections: &[(Tag, &[u8])]) -> Vec<u8> {
    let mut writer = SectionWriter::new(Vec::new(), &settings()).unwrap();
    for &(tag, bytes) in sections {
        writer.write(bytes).unwrap();
        writer.end_section(tag);
    }
    writer.finish().unwrap()
}

fn complaint(bytes: &[u8]) -> String {
    World::from_bytes(bytes).and_then(|world| world.check()).unwrap_err().to_string()
}

#[test]
fn exactly_the_tiles_written_are_found() {
    let mut rng = Rng::with_seed(1);
    for count in (0..70).chain([1000]) {
        let mut index = || match rng.u8(..10) {
            0 => *rng.choice(&[-LIMIT, LIMIT]).unwrap(),
            1 => rng.i32(-LIMIT..=LIMIT),
            _ => rng.i32(-6..6),
        };
        let mut set = BTreeSet::new();
        while set.len() < count {
            set.insert(TileCoord::new(index(), index()));
        }
        let coords = Vec::from_iter(set.iter().copied());
        let bytes = world_bytes(&coords);
        let world = World::from_bytes(&bytes[..]).unwrap();
        world.check().unwrap();
        assert_eq!((world.tile_count(), world.byte_len()), (count, bytes.len() as u64));
        assert_eq!((world.settings(), world.coords().collect()), (&settings(), coords.clone()));
        let strangers = (0..100).map(|_| TileCoord::new(index(), index()));
        let extremes = [i32::MIN, i32::MAX].map(|end| TileCoord::new(end, end));
        for coord in strangers.chain(coords).chain(extremes) {
            assert_eq!(world.contains(coord), set.contains(&coord));
            assert_eq!(world.read_tile(coord).unwrap(), set.get(&coord).copied().map(tile));
        }
    }
}

#[test]
fn a_million_tiles_take_little_memory_however_far_apart() {
    for (spacing, bound) in [(1, 3_000_000), (2_000_000, 9_000_000)] {
        let (mut bytes, mut previous) = (Vec::new(), None);
        for index in 0..1_000_000 {
            let coord = [index % 1000, index / 1000].map(|at| (at - 500) * spacing).into();
            write_entry(&mut bytes, previous.replace(coord), coord, 150);
        }
        let directory = Directory::new(bytes.into(), 0..150_000_000).unwrap();
        assert_eq!(
            directory.find([spacing, 0].into()),
            Some((500_501, 500_501 * 150..500_502 * 150))
        );
        assert!(directory.heap_bytes() < bound, "{} bytes", directory.heap_bytes());
    }
}

/// A world, or a part of one, with entrances and a link, and what a complaint about each byte
/// names.
fn mapped_file(shard: Option<Shard>) -> (Vec<u8>, Vec<String>) {
    let mut writer = WorldWriter::new(Vec::new(), &settings()).unwrap();
    let mut places = vec!["header".to_owned(); HEADER_LEN];
    for tile in [tile([-3, -1]), floor([0, 0], 0), floor([1, 0], 0), tile([15, 7])] {
        let mut record = Vec::new();
        write_record(&mut record, &tile);
        places.resize(places.len() + record.len(), format!("tile {}", tile.coord()));
        writer.add(&tile).unwrap();
    }
    writer.add_off_mesh_link(&OffMeshLink::new([1.0; 3], [20.0; 3])).unwrap();
    shard.into_iter().for_each(|shard| writer.set_shard(shard));
    let bytes = writer.finish().unwrap();
    let sections = Sections::open(ByteSource::Memory(bytes[..].into())).unwrap();
    let tags = [Tag::DIRECTORY, Tag::SUMMARIES, Tag::AREAS, Tag::LINKS]
        .into_iter()
        .chain(shard.map(|_| Tag::PART));
    for tag in tags {
        places.resize(sections.find(tag).unwrap().range.end as usize, tag.to_string());
    }
    places.resize(bytes.len() - 8, "section table".to_owned());
    places.resize(bytes.len(), "footer".to_owned());
    (bytes, places)
}

#[test]
fn every_flipped_bit_truncation_and_extra_byte_is_caught_and_placed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for shard in [None, Shard::new(2, 3, 4)] {
        let open = |bytes: &[u8]| match shard {
            None => World::from_bytes(bytes),
            Some(_) => {
                file.reopen()?.write_all(bytes)?;
                file.as_file().set_len(bytes.len() as u64)?;
                World::open_part(file.path()).map(|(_, world)| world)
            }
        };
        let (mut bytes, places) = mapped_file(shard);
        open(&bytes).unwrap().check().unwrap();
        for bit in 0..8 * bytes.len() {
            bytes[bit / 8] ^= 1 << (bit % 8);
            let error = open(&bytes).and_then(|world| world.check()).unwrap_err();
            assert!(error.to_string().contains(&places[bit / 8]), "bit {bit}: {error}");
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
        for len in 0..bytes.len() {
            let error = open(&bytes[..len]).unwrap_err();
            assert!(error.to_string().contains("truncated"), "{len} bytes: {error}");
            assert!(open(&[&bytes[..=len], &[0], &bytes[len + 1..]].concat()).is_err());
        }
        assert!(open(&bytes.repeat(2)).unwrap_err().to_string().contains("total length"));
    }
}

#[test]
fn summaries_that_are_not_those_of_the_tiles_fail_the_check() {
    let [tiles, directory, routes] = [Tag::TILES, Tag::DIRECTORY, Tag::SUMMARIES];
    let [joined, parted] = [0, 100].map(|y| {
        let mut writer = WorldWriter::new(Vec::new(), &settings()).unwrap();
        [floor([0, 0], 0), floor([1, 0], y)].iter().for_each(|tile| writer.add(tile).unwrap());
        let sections = Sections::open(ByteSource::Memory(writer.finish().unwrap().into())).unwrap();
        [tiles, directory, routes]
            .map(|it| sections.read(sections.find(it).unwrap()).unwrap().to_vec())
    });
    let with = |block: &[u8]| {
        let end = block.len() as u64 + 4;
        let section = [block, &crc32fast::hash(block).to_le_bytes(), &[0; 8], &end.to_le_bytes()];
        assemble(&[(tiles, &joined[0]), (directory, &joined[1]), (routes, &section.concat())])
    };
    // Each tile has one entrance, on its +x or its -x side, and is on island 0.
    World::from_bytes(with(&[1, 1, 0, 1, 0, 0])).unwrap().check().unwrap();
    for (block, cause) in [
        (&parted[2][..2], "at tile (0, 0), is damaged"),
        (&[1, 1, 0, 1, 0, 1], "at tile (1, 0), is damaged"),
        (&[1, 1, 0, 1, 4, 9, 0], "at tile (1, 0), is damaged"),
        (&[1, 1, 0, 1, 0, 0, 0], "length of a block"),
    ] {
        assert!(complaint(&with(block)).contains(cause), "{}", complaint(&with(block)));
    }
}

#[test]
fn other_files_and_newer_versions_are_told_apart() {
    for other in [&b"type octile\n"[..], &tile([0, 0]).to_bytes()] {
        assert!(matches!(World::from_bytes(other), Err(WorldError::NotAWorld)));
    }
    assert!(complaint(b"NAVWORLD\x03\0").contains("version 3, which is newer"));
}

#[test]
fn only_unknown_sections_in_small_letters_are_passed_over() {
    let with = |tag| assemble(&[(Tag::TILES, &[]), (Tag::DIRECTORY, &[]), (Tag(tag), b"extra")]);
    assert!(complaint(&with(*b"MORE")).contains("newer navtile, one that reads its section MORE"));
    let mut bytes = with(*b"more");
    World::from_bytes(&bytes[..]).unwrap().check().unwrap();
    bytes[HEADER_LEN] ^= 1;
    assert!(complaint(&bytes).contains("section more is damaged"));
}

#[test]
fn nonsense_with_right_checksums_is_refused() {
    let listing = |entries| assemble(&[(Tag::TILES, &[0; 8]), (Tag::DIRECTORY, entries)]);
    assert!(complaint(&listing(&[0xff, 0xff, 0xff, 0xff, 0x7f, 0, 2])).contains("total length"));
    assert!(complaint(&listing(&[9, 0, 2, 9, 0, 0])).contains("coordinate"));
    assert!(complaint(&listing(&[16])).contains("coordinate"));
    assert!(complaint(&listing(&[17, 0])).contains("truncated"));
    assert!(complaint(&assemble(&[(Tag::TILES, &[])])).contains("set of sections"));
    let twice = [Tag::TILES, Tag::DIRECTORY, Tag::TILES].map(|tag| (tag, &[][..]));
    assert!(complaint(&assemble(&twice)).contains("set of sections"));
}

#[test]
fn a_damaged_tile_leaves_the_others_readable() {
    let mut bytes = world_bytes(&row(2));
    bytes[HEADER_LEN + 3] ^= 1;
    let world = World::from_bytes(bytes).unwrap();
    let error = world.read_tile([0, 0].into()).unwrap_err();
    assert!(matches!(error, WorldError::DamagedTile { cause: DecodeError::Checksum, .. }));
    assert_eq!(world.read_tile([1, 0].into()).unwrap(), Some(tile([1, 0])));
}

#[test]
fn refused_and_empty_tiles_leave_no_trace() {
    let mut writer = WorldWriter::new(Vec::new(), &settings()).unwrap();
    writer.add(&tile([0, 0])).unwrap();
    writer.add(&Tile::empty(&settings(), [1, 0].into())).unwrap();
    let other = Settings::new(16.0, 240, 0.01, Agent::POINT).unwrap();
    for (refused, cause) in [
        (tile([1, 0]), "tile (1, 0) is out of order after tile (1, 0)"),
        (tile([5, -1]), "tile (5, -1) is out of order after tile (1, 0)"),
        (Tile::empty(&other, [9, 9].into()), "its radius is 0, the world's 0.4"),
        (Tile::empty(&settings(), [i32::MAX, 9].into()), "out of range"),
    ] {
        assert!(writer.add(&refused).unwrap_err().to_string().contains(cause), "{cause}");
    }
    let [first, second] = [[0, 0], [2, 0]].map(TileCoord::from);
    assert_eq!(write(writer, &[second]).unwrap(), world_bytes(&[first, second]));
}

/// An output whose first write fails and whose later ones succeed.
#[derive(Debug, Default)]
struct Stumbling(bool);

impl Write for Stumbling {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let has_failed = std::mem::replace(&mut self.0, true);
        if has_failed { Ok(bytes.len()) } else { Err(io::ErrorKind::StorageFull.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_world_with_a_failed_write_never_finishes() {
    let start = || WorldWriter::new(Stumbling::default(), &settings()).unwrap();
    assert!(matches!(write(start(), &row(1)), Err(WorldError::Io(_))));
    let mut writer = start();
    let failure = row(1000).into_iter().find_map(|coord| writer.add(&tile(coord)).err());
    assert!(matches!(failure, Some(WorldError::Io(_))));
    assert!(matches!(writer.finish(), Err(WorldError::Incomplete)));
}

#[test]
fn a_file_is_replaced_only_by_finishing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("île au trésor.nav");
    fs::write(&path, "old").unwrap();
    let mut abandoned = WorldWriter::create(&path, &settings()).unwrap();
    row(1000).into_iter().for_each(|coord| abandoned.add(&tile(coord)).unwrap());
    drop(abandoned);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    write(WorldWriter::create(&path, &settings()).unwrap(), &row(3)).unwrap();
    assert_eq!(fs::read(&path).unwrap(), world_bytes(&row(3)));
    assert!(matches!(WorldWriter::create(folder.path(), &settings()), Err(WorldError::NotAFile)));
    assert!(matches!(World::open(folder.path()), Err(WorldError::NotAFile)));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn replacing_follows_a_link_and_spares_open_readers() {
    let folder = tempfile::tempdir().unwrap();
    let [path, link] = ["world", "link"].map(|name| folder.path().join(name));
    fs::write(&path, world_bytes(&row(2))).unwrap();
    std::os::unix::fs::symlink(&path, &link).unwrap();
    let before = World::open(&link).unwrap();
    write(WorldWriter::create(&link, &settings()).unwrap(), &[]).unwrap();
    assert!(link.is_symlink());
    assert_eq!(World::open(&path).unwrap().tile_count(), 0);
    assert_eq!(before.read_tile([1, 0].into()).unwrap(), Some(tile([1, 0])));
}

#[test]
fn threads_read_one_file_until_it_is_cut_short() {
    let file = tempfile::NamedTempFile::new().unwrap();
    write(WorldWriter::new(file.as_file(), &settings()).unwrap(), &row(500)).unwrap();
    let world = World::open(file.path()).unwrap();
    let read_all =
        || world.coords().all(|coord| world.read_tile(coord).unwrap() == Some(tile(coord)));
    std::thread::scope(|scope| {
        assert!([(); 4].map(|()| scope.spawn(read_all)).into_iter().all(|run| run.join().unwrap()));
    });
    file.as_file().set_len(200).unwrap();
    let error = world.read_tile([499, 0].into()).unwrap_err();
    assert!(matches!(error, WorldError::DamagedTile { cause: DecodeError::Truncated, .. }));
}
