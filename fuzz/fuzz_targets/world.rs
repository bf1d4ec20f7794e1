//! A world. The input is a seed and the file, whose checksums are put right.

#![no_main]

use std::sync::Arc;

use navtile::{Mesh, World, WorldWriter};
use navtile_fuzz::{exercise, seal, split_seed};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    run(input);
});

fn run(input: &[u8]) -> Option<()> {
    let (mut rng, file) = split_seed(input)?;
    let mut file = file.to_vec();
    seal::world(&mut file, rng.u8(..4) > 0);
    let world = Arc::new(World::from_bytes(file).ok()?);
    let is_sound = world.check().is_ok();
    // A game need not check, and may go on with the tiles that it can read.
    let mut mesh = Mesh::for_world(&world);
    for coord in world.coords() {
        match world.read_tile(coord) {
            Ok(tile) => mesh.insert_tile(tile.unwrap()).unwrap(),
            Err(error) => assert!(!is_sound, "{error}"),
        }
    }
    exercise::journey(&world, &mesh, &mut rng);
    match rng.u8(..4) {
        0 => exercise::mesh(&mut mesh, &mut rng),
        1 => {
            let mut writer = WorldWriter::new(Vec::new(), world.settings()).unwrap();
            writer.add_world(&world, &[]).ok()?;
            World::from_bytes(writer.finish().unwrap()).unwrap().check().unwrap();
        }
        _ => {}
    }
    Some(())
}
