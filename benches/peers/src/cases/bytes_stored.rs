//! Aurora's world file, against Detour's tiles compressed one by one so that they too can stream.

use anyhow::{Result, ensure};
use navtile::{Mesh, World};

use crate::level::Level;
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::report::Report;
use crate::trial::Trial;

pub fn run(trial: Trial) -> Result<Report> {
    let level = Level::read("Aurora")?;
    let baked = level.bake()?;
    let world = World::from_bytes(baked.world_file()?)?;
    let is_whole = Mesh::load(&world)?.digest() == baked.mesh()?.digest();
    ensure!(is_whole, "navtile's file does not hold the mesh");

    let recast = Recast::new(&level, trial.peer_tile);
    let tiles = recast.bake_tiles()?;
    let raw: usize = tiles.iter().map(|tile| tile.bytes().len()).sum();
    let packed = tiles.iter().map(|tile| tile.compress().bytes.len()).sum();
    let polygons = Detour::load(&recast, tiles)?.polygon_count();
    Ok(Report::of_bytes(world.byte_len() as usize, packed)
        .on(level.name)
        .with("navtile_index", world.index_byte_len())
        .with("detour_uncompressed", raw)
        .with_both("polygons", baked.polygon_count(), polygons))
}
