//! Judges whether a scrap of floor on a seam is all that there is of its island.
//!
//! A speck is an island that fits within the agent's diameter along both axes. A tile's apron is
//! too narrow to show the far side of one, and a wider apron would slow every tile. So the few
//! voxels round such a scrap are baked again, by themselves, as a *close-up*.

use super::Stages;
use super::config::VoxelConfig;
use super::layers::Scrap;
use super::window::Window;

/// Whether a scrap on the border of `tile` belongs to a speck. `stages` bake the close-up.
pub(super) fn is_speck(scrap: &Scrap, tile: &Window, stages: &mut Stages) -> bool {
    // Any speck that holds the scrap lies strictly inside this square.
    let reach = tile.agent.speck_width + 1;
    let shift = scrap.high.map(|high| i64::from(high) - reach as i64);
    let close_up = Window {
        config: VoxelConfig { voxels: 2 * reach, ..tile.config },
        origin: [tile.origin[0] + shift[0], tile.origin[1] + shift[1]],
        ..*tile
    };
    let Stages { raster, compact, doors, strips, layers, .. } = stages;
    raster.begin(&close_up.config, close_up.origin);
    // A neighbour that has too many storeys fails in its own bake.
    if close_up.tiles().any(|near| tile.source.fill(near, raster).is_err()) {
        return false;
    }
    compact.find(&raster.solid, tile.agent);
    doors.open(compact, &raster.solid, &close_up);
    super::cliffs::remove_cliffs(compact, &tile.agent.stairs);
    strips.find(compact, &close_up.config);
    layers.find(strips, tile.agent, close_up.config.voxels, |_| false);
    !layers.each().flatten().map(|index| &strips.strips[index]).any(|kept| {
        scrap.strips().any(|own| {
            let ([own_low, own_high], [low, high]) = (own.columns(), kept.columns());
            i64::from(own.z) == i64::from(kept.z) + shift[1]
                && i64::from(own_low) < i64::from(high) + shift[0]
                && i64::from(own_high) > i64::from(low) + shift[0]
                && own.heights[0] <= kept.heights[1]
                && own.heights[1] >= kept.heights[0]
        })
    })
}
