//! The short form of the soak. `benches/scale` runs the long one, on real levels.

use allocation_counter::measure;
use navtile::World;
use navtile_testing::scene::Scene;
use navtile_testing::soak::{Soak, Tally};

#[test]
fn mixed_operations_keep_every_invariant_and_leave_nothing_behind() {
    let world = World::from_bytes(navtile_testing::golden::world_file()).unwrap();
    let mut soak = Soak::new(&world, 1);
    let mut bytes_kept = |checks: usize| {
        let cycle = || {
            (0..checks).for_each(|_| soak.run(500));
            soak.undo();
        };
        measure(cycle).bytes_current
    };
    // The first cycle grows the tables and lists that stay to about their working size.
    bytes_kept(30);
    let kept = bytes_kept(40);
    assert!(kept < 2_000, "{kept} bytes were kept");
    let Tally { tiles_rebuilt, paths_found, links_taken, walls_met, rebakes, restores } =
        soak.tally;
    assert!(rebakes > 50 && restores > 10);
    assert!(tiles_rebuilt.min(paths_found).min(walls_met) > 1_000 && links_taken > 100);
}

/// These worlds are so small that edits of all kinds meet in one tile, and are checked often.
#[test]
fn any_edits_rebakes_streaming_and_restores_give_the_digest_and_the_save_of_a_fresh_mesh() {
    for seed in 0..12 {
        let scene = Scene::any(&mut fastrand::Rng::with_seed(seed));
        let mut soak = Soak::new(&scene.world, seed);
        (0..30).for_each(|_| soak.run(100));
        soak.undo();
    }
}
