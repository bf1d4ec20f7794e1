//! A lone tile. The input is a seed, the settings, the coordinate, and a record less its checksum.

#![no_main]

use navtile::{Mesh, Tile};
use navtile_fuzz::{exercise, seal, split_seed};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    run(input);
});

fn run(input: &[u8]) -> Option<()> {
    let (mut rng, rest) = split_seed(input)?;
    let (settings, rest) = rest.split_at_checked(seal::SETTINGS.len())?;
    let (x, rest) = rest.split_first_chunk()?;
    let (z, body) = rest.split_first_chunk()?;
    let [x, z] = [*x, *z].map(i32::from_le_bytes);
    let read = |coord| Tile::from_bytes(&seal::tile(settings, coord, body)).ok();
    let tile = read([x, z])?;
    assert_eq!(Tile::from_bytes(&tile.to_bytes()).as_ref(), Ok(&tile));
    // Its own copies make it meet neighbours.
    let copies = [[x + 1, z], [x, z + 1], [x + 1, z + 1]].into_iter().take(rng.usize(..4));
    let mut mesh = Mesh::from_tiles(tile.settings(), copies.filter_map(read)).unwrap();
    mesh.insert_tile(tile).unwrap();
    mesh.survey();
    exercise::mesh(&mut mesh, &mut rng);
    Some(())
}
