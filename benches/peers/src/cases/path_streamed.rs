//! Long paths on Aurora after a streamer has loaded it and one tile has been baked again.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use navtile::{Interest, Mesh, StreamOptions, Streamer, World};

use super::paths::{LONG_PAIRS, Sides, ensure_no_longer, with_lengths};
use crate::level::{Cells, Level, TILE_SIZE, centre, square_round};
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::plan::plan;
use crate::report::Report;
use crate::scene::{GridMap, Rules};
use crate::trial::Trial;

const ROUNDS: usize = 5;

pub fn run(trial: Trial) -> Result<Report> {
    let map = GridMap::read("Aurora")?;
    let before = Level::of_grid(&map.cells).bake()?;
    let world = Arc::new(World::from_bytes(before.world_file()?)?);
    let cells = with_niche(&map)?;
    let level = Level::of_grid(&cells);
    let after = level.bake()?;
    let changed = Vec::from_iter(after.tiles.iter().filter(|tile| !before.tiles.contains(tile)));
    let [rebaked] = changed[..] else { bail!("the niche changed {} tiles", changed.len()) };

    let everything = Interest::new([0.0; 3], f64::from(cells.width + cells.depth));
    let prepare = || {
        let mut mesh = Mesh::for_world(&world);
        let options = StreamOptions { threads: 0, ..StreamOptions::default() };
        Streamer::new(Arc::clone(&world), &options)?.settle(&mut mesh, &[everything])?;
        mesh.insert_tile(rebaked.clone())?;
        Ok(mesh)
    };
    let mesh = prepare()?;
    ensure!(mesh.digest() == after.mesh()?.digest(), "the streamed mesh is not the level's");

    let mut detour = Detour::bake(&Recast::new(&level, trial.peer_tile))?;
    let mut sides = Sides::new(&mesh, &mut detour);
    let rules = Rules { cells: Some(&cells), ..Rules::default() };
    let joined = sides.join_all(rules, &map.pairs(LONG_PAIRS), 100)?;
    ensure_no_longer(&joined, 1.01, 0.25)?;
    Ok(with_lengths(sides.time_after(ROUNDS, &joined, prepare)?, &joined)?.on(level.name))
}

/// The map with a piece of wall dug away in the middle of one tile. New floor is the harder change
/// for navtile, since it can make ways shorter than they were measured to be.
fn with_niche(map: &GridMap) -> Result<Cells> {
    let is_mid_tile = |cell| {
        let within = plan(centre(cell)) % TILE_SIZE;
        (within - TILE_SIZE / 2.0).abs().max_element() < 2.0
    };
    let walls = map.mainland[map.mainland.len() / 2..].iter().map(|&[x, z]| [x + 2, z]);
    let mut walls = walls.filter(|&cell| !map.cells.is_floor(cell));
    let wall = walls.find(|&cell| is_mid_tile(cell)).context("no wall is in a tile's middle")?;
    let mut cells = map.cells.clone();
    square_round(wall, 2).for_each(|cell| cells.set(cell, true));
    Ok(cells)
}
