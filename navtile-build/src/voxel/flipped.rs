//! Finds floors that are lost because their triangles face down.
//!
//! Such a face looks like a ceiling, but no floor lies under it and it is not the bottom of a solid.

use navtile_core::geometry::normal;
use navtile_core::{DVec3, TileCoord};

use super::compact::CompactHeightfield;
use super::findings::Patch;
use super::heightfield::{Heightfield, Span, Walkable};
use super::triangle::{for_each_row_of_middles, is_walkable};
use super::window::Window;

/// The part of a tile whose lowest surface would be floor if it faced up.
pub(super) fn find_flipped(
    compact: &CompactHeightfield,
    solid: &Heightfield,
    window: &Window,
    tile: TileCoord,
) -> Option<Patch> {
    let min_voxels = window.agent.speck_width.pow(2);
    if compact.bare_sheets < min_voxels {
        return None;
    }
    let (config, apron) = (&window.config, window.config.apron);
    let offset = window.offset() + DVec3::new(apron as f64, 0.0, apron as f64);
    let lowest = |x: usize, z: usize| &solid.spans[(z + apron) * solid.width + x + apron];
    let is_bare = |span: &Span| span.walkable == Walkable::NONE && span.low != Span::FAR;
    // For each voxel that is found, its row, its column and its height.
    let mut found = Vec::new();
    for piece in window.source.near(tile) {
        for index in piece.triangles_near(tile) {
            if !is_walkable(config, -normal(piece.triangles.corners(index))) {
                continue;
            }
            let corners = piece.corners(index).map(|corner| corner - offset);
            for_each_row_of_middles(corners, config.voxels, |z, columns, height| {
                for x in columns.filter(|&x| is_bare(lowest(x, z))) {
                    let top = lowest(x, z).top;
                    let is_on_top = f64::from(top) - height(x) <= window.agent.floor_rise;
                    if is_on_top && piece.solid_bases(config)[index].is_none() {
                        found.push((z, x, top));
                    }
                }
            });
        }
    }
    found.sort_unstable();
    found.dedup();
    let &(z, x, y) = found.get(found.len() / 2)?;
    let plan = (offset + DVec3::new(x as f64 + 0.5, 0.0, z as f64 + 0.5)) * config.voxel;
    let place = plan.with_y(f64::from(y) * config.height_step);
    (found.len() >= min_voxels).then_some(Patch { voxels: found.len(), place })
}
