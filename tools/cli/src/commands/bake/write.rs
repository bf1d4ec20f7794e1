//! Bakes tiles into a world file.

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use navtile::{Pruning, Shard, SizesBaker, Tile, World, WorldSetWriter};

use crate::input::open_worlds;
use crate::output::Destination;

/// What went into a world file, for one size.
#[derive(Clone, Default)]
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

    /// Counts what pruning has left in a world.
    fn read(world: &World) -> Result<Self> {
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
    baker: &SizesBaker,
    Contents { shard, no_index, pruning }: Contents,
    destination: &Destination,
) -> Result<Vec<Baked>> {
    let cannot_write = || destination.cannot_write();
    let mut writer =
        WorldSetWriter::create(destination.path(), baker.settings()).with_context(cannot_write)?;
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

    let mut baked = vec![Baked::default(); baker.settings().len()];
    baker.bake_each(coords, |tiles| {
        baked.iter_mut().zip(&tiles).for_each(|(baked, tile)| baked.count(tile));
        progress.inc(1);
        writer.add(&tiles).with_context(cannot_write)
    })?;
    for (baked, settings) in baked.iter().zip(baker.settings()) {
        let radius = settings.agent().radius;
        ensure!(
            baked.tiles > 0 || shard.is_some(),
            "it has no floor for an agent of radius {radius}"
        );
    }
    writer.finish().map_err(|error| destination.cannot_finish(error))?;
    if pruning.is_none() {
        return Ok(baked);
    }
    open_worlds(destination.path())?.sizes().iter().map(|world| Baked::read(world)).collect()
}
