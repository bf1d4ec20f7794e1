//! Bakes triangles, tile by tile, through voxels. The stages follow Recast's.
//!
//! 1. `raster` fills a `heightfield` with the solid spans of the triangles.
//! 2. `compact` keeps the spans that an agent can stand on: `collect` joins them, and `erode`
//!    erodes them.
//!    `bevels` adds low steep faces to those. Then `solids` removes buried floor, `doors` restores
//!    floor in necks, and `cliffs` removes stairs that are too steep.
//! 3. `mark_slopes` and `mark_areas` give spans the areas of their slopes and of volumes.
//! 4. `strips` gathers the spans into runs, and `layers` floods those into regions.
//!    `specks` judges the small regions on seams.
//! 5. `contour` traces each layer, `nudge` keeps it off door posts, and `simplify` and `trim`
//!    straighten the result.
//! 6. `height_fit` fits the layer's heights, in place of Recast's detail mesh.
//!
//! A tile's *apron* is the border of voxels round it that erosion needs, and its *window* is the
//! tile with its apron.

mod bevels;
mod cliffs;
mod collect;
mod compact;
mod config;
mod contour;
mod diagnosis;
mod doors;
mod erode;
mod findings;
mod flipped;
mod height_fit;
mod height_samples;
mod heightfield;
mod layers;
mod mark_areas;
mod mark_slopes;
mod necks;
mod nudge;
mod piece;
mod raster;
mod shells;
mod simplify;
mod solids;
mod source;
mod specks;
mod strips;
mod triangle;
mod trim;
mod walls;
mod window;

use navtile_core::{TileBuilder, TileCoord};

use crate::Volume;
use findings::Finding;
pub(crate) use source::VoxelSource;
use window::Window;

/// The stages of a tile's bake, each with the memory that it reuses.
#[derive(Debug, Default)]
pub(crate) struct Stages {
    raster: raster::Raster,
    /// The part of `raster` that an agent with a narrower apron than the others needs.
    cropped: heightfield::Heightfield,
    compact: compact::CompactHeightfield,
    solids: solids::Solids,
    doors: doors::Doors,
    slopes: mark_slopes::SlopeMarker,
    strips: strips::Strips,
    layers: layers::Layers,
    contour: contour::Contour,
    nudger: nudge::Nudger,
    simplifier: simplify::Simplifier,
    height_fit: height_fit::HeightFit,
    /// The stages that `specks` runs.
    close_up: Option<Box<Stages>>,
}

impl Stages {
    /// Turns the solid in `raster` into the layers that one agent walks on.
    fn add_layers(
        &mut self,
        tile: TileCoord,
        volumes: &[&Volume],
        window: &Window,
        builder: &mut TileBuilder,
    ) -> Finding {
        let Self { compact, doors, strips, layers, contour, simplifier, height_fit, .. } = self;
        let (config, agent) = (&window.config, window.agent);
        let solid = self.raster.solid.cropped(config.width(), &mut self.cropped);
        compact.find(solid, agent);
        let flipped = flipped::find_flipped(compact, solid, window, tile);
        let buried = self.solids.bury(compact, window, tile);
        doors.open(compact, solid, window);
        cliffs::remove_cliffs(compact, &agent.stairs);
        self.slopes.mark(compact, config);
        mark_areas::mark_areas(compact, volumes, config, config.origin(tile));
        strips.find(compact, config);
        layers.find(strips, agent, config.voxels, |scrap| {
            specks::is_speck(scrap, window, self.close_up.get_or_insert_default())
        });
        for members in layers.each() {
            let parts = members.clone().map(|index| &strips.strips[index]);
            let area = parts.clone().next().map(|strip| strip.area).unwrap_or_default();
            contour.trace(strips, members.clone(), &layers.region_of, config.voxels);
            self.nudger.nudge(contour, strips, members, &doors.nudges, config);
            let heights = height_fit.fit(compact, strips, parts, &contour.seams, config, agent);
            builder.add_outline(heights, simplifier.outline(contour, config, area));
        }
        Finding { buried, flipped }
    }
}
