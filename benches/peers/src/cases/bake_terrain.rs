//! Bakes the forest from its triangles to tiles with heights, on one thread. Neither side loads
//! them.

use anyhow::{Result, ensure};

use super::bake_3d::Checked;
use crate::peers::recast::Recast;
use crate::report::Report;
use crate::rounds::Comparison;
use crate::scene::forest;
use crate::trial::Trial;

const ROUNDS: usize = 5;

pub fn run(trial: Trial) -> Result<Report> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| compare(trial))
}

fn compare(trial: Trial) -> Result<Report> {
    let (level, _) = forest::generate();
    let checked = Checked::bake(&level, trial)?;
    let times = Comparison::run(
        trial.rounds(ROUNDS),
        |round| {
            let baked = round.time(|| level.bake())?;
            ensure!(baked.polygon_count() == checked.our_polygons, "navtile varies");
            Ok(())
        },
        |round| {
            let tiles = round.time(|| Recast::new(&level, trial.peer_tile).bake_tiles())?;
            ensure!(tiles.len() == checked.their_tiles, "Recast varies");
            Ok(())
        },
    )?;
    Ok(checked.report(&level, &times))
}
