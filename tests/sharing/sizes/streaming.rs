//! One streamer and one budget for several sizes.

use navtile::{
    Interest, Mesh, MeshError, MeshSet, Obstacle, StreamOptions, Streamer, TileCoord, WorldSet,
};

use super::{RADII, worlds_of, yard};

fn unthreaded() -> StreamOptions {
    StreamOptions { threads: 0, ..Default::default() }
}

fn streamer_of(worlds: &WorldSet) -> Streamer {
    Streamer::for_sizes(worlds, &unthreaded()).unwrap()
}

#[test]
fn each_size_is_streamed_as_it_would_be_alone_through_edits_and_rebakes() {
    let mut baker = yard(&RADII);
    let worlds = worlds_of(&baker);
    let (mut meshes, mut streamer) = (MeshSet::for_worlds(&worlds), streamer_of(&worlds));
    let mut alone = Vec::from_iter(worlds.sizes().iter().map(|world| {
        (Mesh::for_world(world), Streamer::new(world.clone(), &unthreaded()).unwrap())
    }));
    let mut rng = fastrand::Rng::with_seed(2);
    for step in 0..80 {
        let [x, z] = [rng.usize(24..44), rng.usize(24..44)];
        let tile = TileCoord::new(x as i32 / 8, z as i32 / 8);
        if step % 4 == 0 {
            let rock = Obstacle::circle([x as f64, z as f64], 1.0);
            meshes.add_obstacle(&rock).unwrap();
            alone.iter_mut().for_each(|(mesh, _)| _ = mesh.add_obstacle(&rock).unwrap());
        } else if step % 4 == 1 {
            // This also makes floor where some sizes, or all, have no tile.
            let is_floor = rng.u8(..3) > 0;
            (0..16).for_each(|at| baker.set_cell(x + at % 4, z + at / 4, is_floor).unwrap());
            let tiles = baker.rebake().unwrap();
            meshes.rebake_tiles(tiles.clone()).unwrap();
            alone.iter_mut().zip(tiles).for_each(|((mesh, _), it)| mesh.rebake_tiles(it).unwrap());
        } else if step % 4 == 2 {
            meshes.revert_tile(tile);
            alone.iter_mut().for_each(|(mesh, _)| _ = mesh.revert_tile(tile));
        }
        // Tiles that are only kept may differ, so nothing is left in range from the last step.
        let here = [Interest::new([48.0 * rng.f64(), 0.0, 48.0 * rng.f64()], 9.0)];
        for interests in [&here[..], &[]] {
            let report = streamer.settle_sizes(&mut meshes, interests).unwrap();
            assert!(report.failed.is_empty());
            let mut memory = 0;
            for (mesh, (expected, own)) in meshes.sizes().iter().zip(&mut alone) {
                memory = memory.max(own.settle(expected, interests).unwrap().memory);
                assert_eq!(mesh.digest(), expected.digest(), "step {step}");
            }
            assert_eq!(report.memory == 0, memory == 0, "step {step}");
        }
    }
}

#[test]
fn the_sizes_share_one_budget_and_load_the_same_places() {
    let worlds = worlds_of(&yard(&RADII));
    let all = [Interest::new([12.0, 0.0, 12.0], 100.0)];
    let mut meshes = MeshSet::for_worlds(&worlds);
    let whole = streamer_of(&worlds).settle_sizes(&mut meshes, &all).unwrap().memory;
    let loaded = MeshSet::load(&worlds).unwrap();
    assert!((0..3).all(|size| meshes[size].digest() == loaded[size].digest()));
    let own = |size: usize| {
        let mut streamer = Streamer::new(worlds[size].clone(), &unthreaded()).unwrap();
        streamer.settle(&mut Mesh::for_world(&worlds[size]), &all).unwrap().memory
    };
    let own = [0, 1, 2].map(own);
    assert!((2 * own[0]..=3 * own[0]).contains(&whole), "{whole} {own:?}");

    let options = StreamOptions { memory: whole / 3, threads: 2, ..Default::default() };
    let mut streamer = Streamer::for_sizes(&worlds, &options).unwrap();
    let mut meshes = MeshSet::for_worlds(&worlds);
    let report = streamer.settle_sizes(&mut meshes, &all).unwrap();
    assert!(report.is_full && report.memory <= options.memory && !report.loaded.is_empty());
    for (world, mesh) in worlds.sizes().iter().zip(meshes.sizes()) {
        assert!(world.coords().all(|at| mesh.tile(at).is_some() == report.loaded.contains(&at)));
    }
}

#[test]
fn a_file_for_other_sizes_is_refused_and_loads_nothing() {
    let worlds = worlds_of(&yard(&RADII));
    let mut meshes = MeshSet::for_worlds(&worlds);
    let here = [Interest::new([12.0, 0.0, 12.0], 10.0)];
    let mut refusal = |radii: &[f64]| {
        streamer_of(&worlds_of(&yard(radii))).update_sizes(&mut meshes, &here).unwrap_err()
    };
    assert_eq!(refusal(&RADII[..2]), MeshError::SizeCount { found: 2, expected: 3 });
    assert!(matches!(refusal(&[0.3, 0.8, 1.6]), MeshError::OtherSize { size: 2, .. }));
    assert!(meshes.sizes().iter().all(|mesh| mesh.stats().tiles == 0));
    let refusal = streamer_of(&worlds).update(&mut Mesh::for_world(&worlds[0]), &here).unwrap_err();
    assert_eq!(refusal, MeshError::SizeCount { found: 3, expected: 1 });
}
