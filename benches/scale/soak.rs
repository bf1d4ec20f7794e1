//! Ten million mixed operations on real levels, in flat memory.

use navtile::{BakeOptions, World};
use navtile_testing::soak::{Soak, Tally};

use crate::{HEAP, cpu_time, megabytes, read_level, store};

/// Each level, its millions of operations, and the operations from one check to the next.
const LEVELS: [(&str, usize, usize); 3] = [
    ("grid/Aurora.map", 4, 20_000),
    ("levels/dungeon.obj", 3, 2_000),
    ("levels/nav_test.obj", 3, 2_000),
];

pub fn run() {
    for (name, millions, round) in LEVELS {
        let world = store(read_level(name), &BakeOptions::default());
        println!("  {name}: {} tiles, {millions} million operations", world.tile_count());
        let ((), seconds) = cpu_time(|| soak(&world, millions * 1_000_000 / round, round));
        println!("    the first digest is back, after {seconds:.0} s of CPU time");
    }
}

fn soak(world: &World, rounds: usize, round: usize) {
    let before = HEAP.current_usage();
    let held = || HEAP.current_usage() - before;
    let mut soak = Soak::new(world, 1);
    soak.reload();
    let at_first = held();
    let fifths = [(); 5].map(|()| {
        let after_round = |_| {
            soak.run(round);
            held()
        };
        (0..rounds / 5).map(after_round).sum::<usize>() / (rounds / 5)
    });
    soak.undo();
    let Tally { tiles_rebuilt, paths_found, links_taken, walls_met, rebakes, restores } =
        soak.tally;
    println!("    {tiles_rebuilt} tiles rebuilt, {paths_found} paths found");
    println!("    {links_taken} links taken, {walls_met} walls met");
    println!("    {rebakes} tiles re-baked, {restores} saves restored");
    println!("    mean heap in each fifth: {}", fifths.map(megabytes).join(", "));
    println!("    heap at first: {}, once undone: {}", megabytes(at_first), megabytes(held()));
    // The first fifths are the warm-up. A search that is larger than all before may still double a
    // buffer of the query.
    assert!(fifths[4] < fifths[2] + fifths[2] / 20 + 500_000, "the heap is still growing");
    assert!(held() < at_first + at_first / 4, "undone edits have left memory behind");
}
