//! Long paths on Aurora among few cylinders and among many, against the tile cache.

use anyhow::{Context, Result};
use navtile::{Mesh, World};

use super::paths::{LONG_PAIRS, Sides, with_lengths};
use crate::level::Level;
use crate::peers::recast::Recast;
use crate::peers::tile_cache::TileCache;
use crate::report::Report;
use crate::scene::{GridMap, LONG, Rules};
use crate::trial::Trial;

const ROUNDS: usize = 5;

pub fn run(trial: Trial) -> Result<Report> {
    let map = GridMap::read("Aurora")?;
    let level = Level::of_grid(&map.cells);
    let world = World::from_bytes(level.bake()?.world_file()?)?;
    let recast = Recast::new(&level, trial.peer_tile);
    let among = |count| {
        compare(&map, &world, &recast, count).with_context(|| format!("among {count} cylinders"))
    };
    Ok(Report::worst_of([("200", among(200)?), ("2000", among(2000)?)]))
}

fn compare(map: &GridMap, world: &World, recast: &Recast, count: usize) -> Result<Report> {
    let cylinders = Vec::from_iter(map.cylinders().take(count));
    let mut cache = TileCache::bake(recast, count)?;
    cylinders.iter().try_for_each(|&cylinder| cache.carve(cylinder).map(drop))?;
    let prepare = || {
        let mut mesh = Mesh::load(world)?;
        cylinders.iter().try_for_each(|it| mesh.add_obstacle(&it.for_navtile()).map(drop))?;
        Ok(mesh)
    };
    let mesh = prepare()?;
    let mut sides = Sides::new(&mesh, cache.detour_mut());
    let pairs = Vec::from_iter(map.pairs_clear_of(&cylinders, LONG).take(LONG_PAIRS));
    // Cylinders shut some passages, and not always on both meshes.
    let joined = sides.join_all(Rules { cylinders: &cylinders, ..map.rules() }, &pairs, 90)?;
    with_lengths(sides.time_after(ROUNDS, &joined, prepare)?, &joined)
}
