//! Bakes triangles, tile by tile, through voxels.

mod bins;
mod columns;
mod contour;
mod diagnosis;
mod facet;
mod floors;
mod lattice;
mod layers;
mod paint;
mod piece;
mod raster;
mod relief;
mod simplify;
mod source;
mod strips;
mod trim;

use navtile_core::{TileBuilder, TileCoord};

use crate::Volume;
use lattice::{Body, Lattice};
pub(crate) use source::VoxelSource;

/// The stages of a tile's bake, each with the memory that it reuses.
#[derive(Debug, Default)]
pub(crate) struct Stages {
    raster: raster::Raster,
    floors: floors::Floors,
    strips: strips::Strips,
    layers: layers::Layers,
    contour: contour::Contour,
    simplifier: simplify::Simplifier,
    relief: relief::Relief,
}

impl Stages {
    /// Turns the solid in `raster` into the layers that one agent walks on.
    fn add_layers(
        &mut self,
        tile: TileCoord,
        volumes: &[&Volume],
        lattice: &Lattice,
        body: &Body,
        builder: &mut TileBuilder,
    ) {
        let Self { raster, floors, strips, layers, contour, simplifier, relief } = self;
        floors.find(&raster.columns, body);
        paint::paint(floors, volumes, lattice, lattice.origin(tile));
        strips.find(floors, lattice);
        layers.find(strips, body, lattice.voxels);
        for members in layers.each() {
            let parts = members.clone().map(|index| &strips.strips[index]);
            let area = parts.clone().next().map(|strip| strip.area).unwrap_or_default();
            contour.trace(strips, members, &layers.patch_of, lattice.voxels);
            let heights = relief.fit(floors, parts, &contour.seams, lattice, body);
            builder.add_outline(heights, simplifier.outline(contour, lattice, area));
        }
    }
}
