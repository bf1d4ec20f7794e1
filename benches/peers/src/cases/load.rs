//! Loads all of Aurora from bytes in memory, until queries run at full speed.

use anyhow::{Result, ensure};
use navtile::{Mesh, Query, World};

use super::paths::{self, Sides};
use crate::level::Level;
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::report::{Report, rounded};
use crate::rounds::{Comparison, Round, quantile};
use crate::scene::GridMap;
use crate::trial::Trial;

/// The paths that bring out any work that loading left for later.
const PAIRS: usize = 100;
const ROUNDS: usize = 11;

pub fn run(trial: Trial) -> Result<Report> {
    let map = GridMap::read("Aurora")?;
    let level = Level::of_grid(&map.cells);
    let baked = level.bake()?;
    let (file, mesh) = (baked.world_file()?, baked.into_mesh()?);
    let recast = Recast::new(&level, trial.peer_tile);
    let tiles = recast.bake_tiles()?;
    let compressed = Vec::from_iter(tiles.iter().map(|tile| tile.compress()));
    let mut detour = Detour::load(&recast, tiles)?;
    let joined = Sides::new(&mesh, &mut detour).join_all(map.rules(), &map.pairs(PAIRS), 100)?;

    let (digest, mut query, mut deferred) = (mesh.digest(), Query::new(), Vec::new());
    let times = Comparison::run(
        ROUNDS,
        |round| {
            let bytes = file.clone();
            let mesh = round.time(|| {
                let mesh = Mesh::load(&World::from_bytes(bytes)?)?;
                std::hint::black_box(mesh.island_count());
                anyhow::Ok(mesh)
            })?;
            // Whatever the first paths take beyond the same paths again is part of loading.
            let (mut first, mut again) = (Round::default(), Round::default());
            paths::time(&mut query, &mesh, &joined, &mut first)?;
            paths::time(&mut query, &mesh, &joined, &mut again)?;
            let extra = PAIRS as f64 * (first.mean() - again.mean()).max(0.0);
            round.add_deferred(extra);
            deferred.push(extra);
            ensure!(mesh.digest() == digest, "navtile loaded another mesh");
            Ok(())
        },
        |round| {
            let mut loaded = Detour::empty(&recast, compressed.len())?;
            round.time(|| loaded.add_compressed(&compressed))?;
            let size = |it: &Detour| [it.polygon_count(), it.link_count()];
            ensure!(size(&loaded) == size(&detour), "Detour loaded another mesh");
            Ok(())
        },
    )?;
    let their_bytes = compressed.iter().map(|tile| tile.bytes.len()).sum();
    Ok(Report::new(&times)
        .on(level.name)
        .with("navtile_deferred_us", rounded(quantile(deferred, 0.5)))
        .with_both("bytes", file.len(), their_bytes))
}
