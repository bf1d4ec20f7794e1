//! Bakes tiles into a world file.

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use navtile::{Baker, Shard, WorldWriter};

use crate::output::Destination;

/// What went into a world file.
#[derive(Default)]
pub struct Baked {
    pub tiles: usize,
    pub polygons: usize,
}

/// What is to go into a world file. The default is the whole world, with its index.
#[derive(Default)]
pub struct Contents {
    pub shard: Option<Shard>,
    pub no_index: bool,
}

/// Bakes every tile, or the shard's share, straight into the file. Shows progress if standard error
/// is a terminal.
pub fn write_world(
    baker: &Baker,
    Contents { shard, no_index }: Contents,
    destination: &Destination,
) -> Result<Baked> {
    let cannot_write = || destination.cannot_write();
    let mut writer =
        WorldWriter::create(destination.path(), baker.settings()).with_context(cannot_write)?;
    if no_index {
        writer = writer.without_index();
    }
    let coords = baker.coords();
    let coords = &coords[shard.map_or(0..coords.len(), |shard| shard.share(coords.len()))];
    shard.into_iter().for_each(|shard| writer.set_shard(shard));
    let progress = ProgressBar::new(coords.len() as u64)
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} tiles, {eta} left")?)
        .with_finish(ProgressFinish::AndClear);

    let mut baked = Baked::default();
    baker.bake_each(coords, |tile| {
        baked.tiles += usize::from(!tile.is_empty());
        baked.polygons += tile.polygons().len();
        progress.inc(1);
        writer.add(&tile).with_context(cannot_write)
    })?;
    let radius = baker.settings().agent().radius;
    ensure!(baked.tiles > 0 || shard.is_some(), "it has no floor for an agent of radius {radius}");
    writer.finish().with_context(cannot_write)?;
    Ok(baked)
}
