//! The triangles round a window's necks, and exact distances in plan to them.

use navtile_core::geometry::{clip_half_plane, closest_on_segment, ring_edges};
use navtile_core::{DVec2, DVec3};

use super::triangle::bounds;
use super::window::Window;

/// The width of a bin, in voxels.
const BIN: usize = 4;

/// The bottom and the top of the part of the agent that walls stop, in height steps.
pub(super) type Band = [f64; 2];

#[derive(Clone, Copy, Debug)]
struct Wall {
    corners: [DVec3; 3],
    bounds: [DVec3; 2],
}

/// A square of corners, and the walls that may be near those in it that were expected.
#[derive(Clone, Debug)]
struct Bin {
    band: Band,
    walls: Vec<u32>,
}

/// Positions are in voxels from the window's first corner, and in height steps.
#[derive(Debug, Default)]
pub(super) struct Walls {
    walls: Vec<Wall>,
    bins: Vec<Bin>,
    /// Bins along the window.
    side: usize,
    /// For each row of bins, a bit for each bin that holds an expected corner.
    wanted: Vec<u128>,
    /// A triangle after it is clipped from below, and then from above.
    clipped: [Vec<DVec3>; 2],
}

impl Walls {
    pub fn begin(&mut self, window: &Window) {
        self.side = window.config.width() / BIN + 1;
        self.walls.clear();
        self.wanted.clear();
        self.wanted.resize(self.side, 0);
        let count = self.bins.len().max(self.side * self.side);
        self.bins.resize(count, Bin { band: [0.0; 2], walls: Vec::new() });
    }

    /// Says that distances will be asked for near a corner.
    pub fn expect(&mut self, [x, z]: [usize; 2], band: Band) {
        let (column, row) = (x / BIN, z / BIN);
        let bin = &mut self.bins[row * self.side + column];
        if self.wanted[row] & 1 << column == 0 {
            self.wanted[row] |= 1 << column;
            bin.band = band;
            bin.walls.clear();
        }
        bin.band = [bin.band[0].min(band[0]), bin.band[1].max(band[1])];
    }

    /// Gathers the triangles within `reach` voxels of the expected corners.
    pub fn gather(&mut self, window: &Window, reach: f64) {
        let (offset, last) = (window.offset(), self.side as i32 - 1);
        // An extent is in whole voxels, and takes a coordinate that is all but on a border to be on it.
        let reach = (reach + 0.01) as i32;
        let bins = |[first, end]: [i32; 2]| {
            let bin = |corner: i32| corner.div_euclid(BIN as i32);
            [bin(first - reach).max(0), bin(end + 1 + reach).min(last)]
        };
        for tile in window.tiles() {
            window.source.for_each_extent_near(tile, |extent, corners| {
                let [x, z] = extent.voxels_from(window.origin);
                let (x, z) = (bins(x), bins(z));
                let (low, high) = (f64::from(extent.low) - 0.5, f64::from(extent.top) + 0.5);
                if x[0] > x[1] || z[0] > z[1] {
                    return;
                }
                let (columns, mut is_kept) = ((2_u128 << x[1]) - (1 << x[0]), false);
                for row in z[0] as usize..=z[1] as usize {
                    let mut hits = self.wanted[row] & columns;
                    while hits != 0 {
                        let bin = &mut self.bins[row * self.side + hits.trailing_zeros() as usize];
                        let [bottom, top] = bin.band;
                        if high >= bottom && low <= top {
                            bin.walls.push(self.walls.len() as u32);
                            is_kept = true;
                        }
                        hits &= hits - 1;
                    }
                }
                if is_kept {
                    let corners = corners().map(|corner| corner - offset);
                    self.walls.push(Wall { corners, bounds: bounds(corners) });
                }
            });
        }
    }

    /// The offset in plan from `point` to the nearest wall in `band`, if that is under `limit`.
    /// `corner` is the expected corner that the point is near.
    pub fn nearest(
        &mut self,
        [x, z]: [usize; 2],
        point: DVec2,
        band: Band,
        limit: f64,
    ) -> Option<DVec2> {
        let plan = |at: DVec3| DVec2::new(at.x, at.z);
        // Ties go to the least offset, so that the order of the triangles never shows.
        let (mut best, mut nearest) = ((limit * limit, f64::MIN, f64::MIN), None);
        for &index in &self.bins[z / BIN * self.side + x / BIN].walls {
            let Wall { corners, bounds: [low, high] } = &self.walls[index as usize];
            let to_box = (plan(*low) - point).max(point - plan(*high)).max(DVec2::ZERO);
            if to_box.length_squared() > best.0 + 1e-9 || high.y < band[0] || low.y > band[1] {
                continue;
            }
            let [above, within] = &mut self.clipped;
            clip(corners, |at| at.y - band[0], above);
            clip(above, |at| band[1] - at.y, within);
            for (from, to) in ring_edges(within).map(|(from, to)| (plan(from), plan(to))) {
                let offset =
                    if from == to { from - point } else { closest_on_segment([from, to], point).1 };
                let key = (offset.length_squared(), offset.x, offset.y);
                if key < best {
                    best = key;
                    nearest = Some(offset);
                }
            }
        }
        nearest
    }
}

fn clip(ring: &[DVec3], depth: impl Fn(DVec3) -> f64, kept: &mut Vec<DVec3>) {
    kept.clear();
    let crossing = |from: DVec3, to, start, end| from + (to - from) * (start / (start - end));
    clip_half_plane(ring, depth, crossing, |corner| kept.push(corner));
}
