//! Bakes triangles, tile by tile, through voxels.

mod compact;
mod config;
mod contour;
mod diagnosis;
mod height_fit;
mod heightfield;
mod layers;
mod mark_areas;
mod piece;
mod raster;
mod simplify;
mod source;
mod strips;
mod triangle;
mod trim;

use navtile_core::{TileBuilder, TileCoord};

use crate::Volume;
use config::{VoxelAgent, VoxelConfig};
pub(crate) use source::VoxelSource;

/// The stages of a tile's bake, each with the memory that it reuses.
#[derive(Debug, Default)]
pub(crate) struct Stages {
    raster: raster::Raster,
    compact: compact::CompactHeightfield,
    strips: strips::Strips,
    layers: layers::Layers,
    contour: contour::Contour,
    simplifier: simplify::Simplifier,
    height_fit: height_fit::HeightFit,
}

impl Stages {
    /// Turns the solid in `raster` into the layers that one agent walks on.
    fn add_layers(
        &mut self,
        tile: TileCoord,
        volumes: &[&Volume],
        config: &VoxelConfig,
        agent: &VoxelAgent,
        builder: &mut TileBuilder,
    ) {
        let Self { raster, compact, strips, layers, contour, simplifier, height_fit } = self;
        compact.find(&raster.solid, agent);
        mark_areas::mark_areas(compact, volumes, config, config.origin(tile));
        strips.find(compact, config);
        layers.find(strips, agent, config.voxels);
        for members in layers.each() {
            let parts = members.clone().map(|index| &strips.strips[index]);
            let area = parts.clone().next().map(|strip| strip.area).unwrap_or_default();
            contour.trace(strips, members, &layers.region_of, config.voxels);
            let heights = height_fit.fit(compact, parts, &contour.seams, config, agent);
            builder.add_outline(heights, simplifier.outline(contour, config, area));
        }
    }
}
