//! Removes the floor that lies inside solids, such as the ground under a closed box.
//!
//! A span is buried if the first surface above it is the top of one of the solids that `shells`
//! finds, and a solid contains it. Floor under any other surface stays, so a building keeps its
//! rooms even when its outside is one closed hull.

use navtile_core::TileCoord;
use navtile_core::geometry::normal;

use super::compact::{CompactHeightfield, ERODED};
use super::heightfield::Span;
use super::triangle::{bounds, for_each_row_of_middles};
use super::window::Window;

/// What a ray straight up from the middle of a span meets among the faces of solids.
#[derive(Clone, Copy, Debug, Default)]
struct Ray {
    /// The faces that it leaves solids by, less those that it enters them by.
    exits: i32,
    /// Whether the first thing that it meets is the top of a solid.
    is_under_top: bool,
}

#[derive(Debug, Default)]
pub(super) struct Solids {
    /// There is one for each span.
    rays: Vec<Ray>,
}

impl Solids {
    /// Erodes the buried corners, and counts those in the tile that would have been floor.
    pub fn bury(
        &mut self,
        compact: &mut CompactHeightfield,
        window: &Window,
        tile: TileCoord,
    ) -> usize {
        if compact.lowest_ceiling == Span::FAR {
            return 0;
        }
        self.rays.clear();
        self.cast(compact, window, tile);
        if self.rays.is_empty() {
            return 0;
        }
        let inside = window.config.apron..window.config.apron + window.config.voxels;
        let mut count = 0;
        for z in 0..window.config.width() {
            for index in compact.row(z) {
                if self.rays[index].is_under_top && self.rays[index].exits > 0 {
                    let x = compact.spans[index].x.into();
                    let is_inside = inside.contains(&x) && inside.contains(&z);
                    count += usize::from(is_inside && compact.eroded[index] == 0);
                    compact.eroded[index] = ERODED;
                    compact.gaps[index] = 0;
                }
            }
        }
        count
    }

    fn cast(&mut self, compact: &CompactHeightfield, window: &Window, tile: TileCoord) {
        let (config, offset) = (&window.config, window.offset());
        for piece in window.source.near(tile) {
            let bases = piece.solid_bases(config);
            for index in piece.triangles_near(tile) {
                let Some(base) = bases[index] else { continue };
                let corners = piece.corners(index).map(|corner| corner - offset);
                let front = normal(corners);
                if front.y == 0.0 || bounds(corners)[1].y < f64::from(compact.lowest_ceiling - 1) {
                    continue;
                }
                // A span's ceiling is the lowest point in its voxel, and the ray is in the middle.
                let slack = (front.x.abs() + front.z.abs()) / front.y.abs()
                    + config.voxel / config.height_step;
                self.rays.resize(compact.gaps.len(), Ray::default());
                for_each_row_of_middles(corners, config.width(), |z, columns, height| {
                    for index in compact.spans_in(z, columns) {
                        let (span, ray) = (&compact.spans[index], &mut self.rays[index]);
                        let above_ceiling = height(span.x.into()) - f64::from(span.ceiling);
                        // Floor that passes under a solid with no bottom is outside it.
                        if above_ceiling >= -1.0 && span.y + window.agent.climb >= base {
                            ray.exits += if front.y > 0.0 { 1 } else { -1 };
                            ray.is_under_top |= front.y > 0.0 && above_ceiling <= slack;
                        }
                    }
                });
            }
        }
    }
}
