//! Bakes tiles into a world file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use navtile::{Baker, Pruning, Shard, Tile, WorldWriter};

use crate::input::open_world;
use crate::output::Destination;

/// What went into a world file.
#[derive(Default)]
pub struct Baked {
    pub tiles: usize,
    pub polygons: usize,
    pub links: usize,
}

impl Baked {
    fn count(&mut self, tile: &Tile) {
        self.tiles += usize::from(!tile.is_empty());
        self.polygons += tile.polygons().len();
        self.links += tile.generated_links().map_or(0, <[_]>::len);
    }

    /// Counts what pruning has left in a file.
    fn read(path: &Path) -> Result<Self> {
        let world = open_world(path)?;
        let mut baked = Self { links: world.off_mesh_links().len(), ..Self::default() };
        for coord in world.coords() {
            world.read_tile(coord)?.iter().for_each(|tile| baked.count(tile));
        }
        Ok(baked)
    }
}

/// What is to go into a world file. The default is the whole world, with its index.
#[derive(Default)]
pub struct Contents {
    pub shard: Option<Shard>,
    pub no_index: bool,
    pub pruning: Option<Pruning>,
}

/// Bakes every tile, or the shard's share, straight into the file. Shows progress if standard error
/// is a terminal.
pub fn write_world(
    baker: &Baker,
    Contents { shard, no_index, pruning }: Contents,
    destination: &Destination,
) -> Result<Baked> {
    let cannot_write = || destination.cannot_write();
    let mut writer =
        WorldWriter::create(destination.path(), baker.settings()).with_context(cannot_write)?;
    if no_index {
        writer = writer.without_index();
    }
    if let Some(pruning) = &pruning {
        writer = writer.pruned(pruning)?;
    }
    let coords = baker.coords();
    let coords = &coords[shard.map_or(0..coords.len(), |shard| shard.share(coords.len()))];
    shard.into_iter().for_each(|shard| writer.set_shard(shard));
    let progress = ProgressBar::new(coords.len() as u64)
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} tiles, {eta} left")?)
        .with_finish(ProgressFinish::AndClear);

    let mut baked = Baked::default();
    baker.bake_each(coords, |tile| {
        baked.count(&tile);
        progress.inc(1);
        writer.add(&tile).with_context(cannot_write)
    })?;
    let radius = baker.settings().agent().radius;
    ensure!(baked.tiles > 0 || shard.is_some(), "it has no floor for an agent of radius {radius}");
    writer.finish().map_err(|error| destination.cannot_finish(error))?;
    if pruning.is_some() { Baked::read(destination.path()) } else { Ok(baked) }
}
