//! Finds the necks of the floor: doors and corridors that erosion has closed, or nearly.
//!
//! From most corners near a wall, one step leads well away from every border. In the middle of a
//! neck none does. That test is cheap, and it spares all other walls the exact one in `doors`.

use super::compact::CompactHeightfield;
use super::window::Window;

/// A corner is in the middle of a neck if no neighbour is this much farther from the border, in
/// voxels. In the corner of a square room, some neighbour nearly always is.
const SIDE_GAIN: f32 = 0.69;
const DIAGONAL_GAIN: f32 = 0.95;

/// A neck leads on if it is at most this much nearer to the border two voxels away, on both sides.
const MAX_NARROWING: f32 = 0.5;

/// How much nearer than the radius the voxels of a wall can be to the middle of a neck that the
/// agent fits, in voxels: a voxel's diagonal, and the offset of the nearest corner.
const MAX_LOSS: f64 = 1.75;

/// A neck takes in the corners up to this many voxels from its middle, along x and along z.
const SPREAD: usize = 4;

/// A corner of the voxels, in a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Corner {
    pub span: u32,
    pub z: usize,
}

#[derive(Debug, Default)]
pub(super) struct Necks {
    /// The tile's eroded corners that lie in necks, in the order of their spans.
    pub corners: Vec<Corner>,
    /// For each span, the distance from its corner to the border, or zero until it is measured.
    distances: Vec<f32>,
    /// For each span, whether it is in `corners` if it is eroded, and whether it has been tested
    /// as the middle of a neck if it is not.
    is_seen: Vec<bool>,
    /// Distances are not measured beyond the root of this.
    max_square: u32,
}

impl Necks {
    pub fn find(&mut self, compact: &CompactHeightfield, window: &Window) {
        self.corners.clear();
        self.distances.clear();
        self.is_seen.clear();
        self.max_square = (u32::from(window.agent.disc[0]) + 2).pow(2);
        let near = window.corners(1);
        for z in near.clone() {
            let row = compact.row(z);
            let cells = compact.eroded[row.clone()].iter().zip(&compact.gaps[row.clone()]);
            for (index, (&eroded, &gap)) in row.zip(cells) {
                if eroded != 0 && gap != 0 && near.contains(&compact.spans[index].x.into()) {
                    self.test_round(compact, Corner { span: index as u32, z }, window);
                }
            }
        }
        self.corners.sort_unstable();
    }

    /// Tests an eroded corner, and its neighbours that erosion has left. A single line of those
    /// makes no floor.
    fn test_round(&mut self, compact: &CompactHeightfield, corner: Corner, window: &Window) {
        // Open ground never comes here, and so never pays for clearing these.
        if self.distances.is_empty() {
            self.distances.resize(compact.gaps.len(), 0.0);
            self.is_seen.resize(compact.gaps.len(), false);
        }
        self.test(compact, corner, window);
        let (span, z) = (&compact.spans[corner.span as usize], corner.z);
        for (span, z) in [(span.west, z), (span.east, z), (span.south, z - 1), (span.north, z + 1)]
        {
            if compact.eroded[span as usize] == 0 && !self.is_seen[span as usize] {
                self.is_seen[span as usize] = true;
                self.test(compact, Corner { span, z }, window);
            }
        }
    }

    fn test(&mut self, compact: &CompactHeightfield, corner: Corner, window: &Window) {
        let distance = self.distance(compact, corner.span);
        if f64::from(distance) < window.agent.radius - MAX_LOSS {
            return;
        }
        let at = |index: u32| &compact.spans[index as usize];
        let span = at(corner.span);
        let (west, east) = (at(span.west), at(span.east));
        let sides = [span.west, span.east, span.south, span.north];
        let diagonals = [west.south, west.north, east.south, east.north];
        if sides.iter().any(|&other| self.distance(compact, other) >= distance + SIDE_GAIN)
            || diagonals
                .iter()
                .any(|&other| self.distance(compact, other) >= distance + DIAGONAL_GAIN)
        {
            return;
        }
        let inside = window.corners(0);
        // What lies beyond a seam is not known, so there every neck is taken to lead on.
        let inner = inside.start() + 2..=inside.end() - 2;
        let is_inner = inner.contains(&corner.z) && inner.contains(&span.x.into());
        if is_inner && !self.leads_on(compact, corner.span, distance - MAX_NARROWING) {
            return;
        }
        compact.visit_square(corner.span, SPREAD, |span, [_, dz]| {
            let (index, z) = (span as usize, corner.z.wrapping_add_signed(dz));
            if compact.eroded[index] != 0 && compact.gaps[index] != 0 && !self.is_seen[index] {
                self.is_seen[index] = true;
                if inside.contains(&z) && inside.contains(&at(span).x.into()) {
                    self.corners.push(Corner { span, z });
                }
            }
        });
    }

    /// Whether two opposite corners, two voxels from the middle of a neck, are both `least` from the
    /// border. A nook that narrows to nothing has none, and opening it would only add polygons.
    fn leads_on(&mut self, compact: &CompactHeightfield, middle: u32, least: f32) -> bool {
        // There is a bit for each corner of the square, so that opposite ones are mirrored.
        let mut roomy = 0_u32;
        compact.visit_square(middle, 2, |span, [dx, dz]| {
            if dx.abs().max(dz.abs()) == 2 && self.distance(compact, span) >= least {
                roomy |= 1 << (12 + 5 * dz + dx);
            }
        });
        roomy & (roomy.reverse_bits() >> 7) != 0
    }

    /// The distance from a corner to the nearest border of its storey, in voxels.
    #[inline]
    pub fn distance(&mut self, compact: &CompactHeightfield, corner: u32) -> f32 {
        let (known, gap) = (self.distances[corner as usize], compact.gaps[corner as usize]);
        if known != 0.0 || gap == 0 {
            return known;
        }
        let mut square = u32::from(gap).pow(2).min(self.max_square);
        let (mut south, mut north, mut dz) = (corner, corner, 1);
        while dz * dz < square {
            south = compact.spans[south as usize].south;
            north = compact.spans[north as usize].north;
            let gap = compact.gaps[south as usize].min(compact.gaps[north as usize]);
            square = square.min(u32::from(gap).pow(2) + dz * dz);
            dz += 1;
        }
        self.distances[corner as usize] = (square as f32).sqrt();
        self.distances[corner as usize]
    }
}
