//! Saved edits. The input is a seed, a byte whose lowest bit picks the version, and what lies
//! between their header and their checksum.

#![no_main]

use std::sync::LazyLock;

use navtile::{Mesh, World};
use navtile_core::codec::HEADER_LEN;
use navtile_fuzz::{exercise, sample, seal, split_seed};

static STAGE: LazyLock<World> = LazyLock::new(|| World::from_bytes(sample::stage()).unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((mut rng, [version, lists @ ..])) = split_seed(input) else { return };
    let mut mesh = Mesh::load(&STAGE).unwrap();
    _ = mesh.add_obstacle(&exercise::obstacle(&mesh, &mut rng));
    let before = (mesh.edits_to_bytes(), mesh.digest());
    let mut file = [&before.0[..HEADER_LEN], lists, &[0; 4]].concat();
    file[seal::VERSION] = 1 + version % 2;
    seal::trailer(&[], &mut file);
    if mesh.restore_edits(&file).is_err() {
        return assert_eq!((mesh.edits_to_bytes(), mesh.digest()), before);
    }
    let (saved, mut fresh) = (mesh.edits_to_bytes(), Mesh::load(&STAGE).unwrap());
    fresh.restore_edits(&saved).unwrap();
    assert_eq!((fresh.edits_to_bytes(), fresh.digest()), (saved, mesh.digest()));
    exercise::mesh(&mut mesh, &mut rng);
});
