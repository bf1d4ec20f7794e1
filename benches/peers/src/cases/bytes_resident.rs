//! The memory that all of Aurora takes when it is loaded and ready for obstacles.

use std::hint::black_box;

use anyhow::{Result, ensure};
use navtile::{Mesh, World};

use crate::heap::held_by;
use crate::level::Level;
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::peers::tile_cache::TileCache;
use crate::report::Report;
use crate::trial::Trial;

pub fn run(trial: Trial) -> Result<Report> {
    let level = Level::read("Aurora")?;
    let baked = level.bake()?;
    let file = baked.world_file()?;
    // The file is opened inside the count, so whatever the mesh keeps of it is counted.
    let (mesh, ours) = held_by(|| {
        let mesh = Mesh::load(&World::from_bytes(&file[..])?)?;
        black_box(mesh.island_count());
        anyhow::Ok(mesh)
    });
    let mesh = mesh?;
    ensure!(mesh.stats().polygons == baked.polygon_count(), "navtile did not load it all");
    let in_tiles: usize = mesh.tiles().map(|tile| tile.heap_bytes()).sum();
    ensure!(ours >= in_tiles, "the count of {ours} bytes misses some of the tiles' {in_tiles}");

    let (bare, without_index) = held_by(|| {
        let mesh = Mesh::load(&World::from_bytes(&file[..])?.without_index())?;
        black_box(mesh.island_count());
        anyhow::Ok(mesh)
    });
    ensure!(bare?.digest() == mesh.digest(), "the mesh differs without its index");

    let recast = Recast::new(&level, trial.peer_tile);
    let cache = TileCache::bake(&recast, 1)?;
    let (tiles, layers) = (cache.detour().tile_bytes(), cache.layer_bytes());
    Ok(Report::of_bytes(ours, tiles + layers)
        .on(level.name)
        .with("navtile_without_index", without_index)
        .with("navtile_tiles", in_tiles)
        .with("detour_tiles", tiles)
        .with("detour_layers", layers)
        .with("detour_static_tiles", Detour::bake(&recast)?.tile_bytes())
        .with_both("polygons", mesh.stats().polygons, cache.detour().polygon_count()))
}
