//! Bakes triangles, tile by tile, through voxels. The stages follow Recast's.
//!
//! 1. `raster` fills a `heightfield` with the solid spans of the triangles.
//! 2. `compact` keeps the spans that an agent can stand on, joins them and erodes them.
//! 3. `mark_slopes` and `mark_areas` give spans the areas of their slopes and of volumes.
//! 4. `strips` gathers the spans into runs, and `layers` floods those into regions.
//! 5. `contour` traces each layer, and `simplify` and `trim` straighten the result.
//! 6. `height_fit` fits the layer's heights, in place of Recast's detail mesh.
//!
//! A tile's *apron* is the border of voxels round it that erosion needs, and its *window* is the
//! tile with its apron.

mod compact;
mod config;
mod contour;
mod diagnosis;
mod height_fit;
mod heightfield;
mod layers;
mod mark_areas;
mod mark_slopes;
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
    slopes: mark_slopes::SlopeMarker,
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
        let Self { raster, compact, slopes, strips, layers, contour, simplifier, height_fit } =
            self;
        compact.find(&raster.solid, agent);
        slopes.mark(compact, config);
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
