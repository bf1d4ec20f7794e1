//! Erodes the compact heightfield by the agent's disc.
//!
//! Distances spread from the borders of the floor, first along x and then along z, and stop just
//! beyond the radius. So the work follows the length of the borders, and open ground costs little.

use super::compact::{CompactHeightfield, CompactSpan};
use super::config::VoxelAgent;
use super::heightfield::Heightfield;

#[derive(Debug, Default)]
pub(super) struct Eroder {
    /// The spans that have no neighbour towards higher x, and those with none towards higher z.
    /// The border is then the next corner, which has no span.
    last_along_x: Vec<u32>,
    last_along_z: Vec<u32>,
    /// The spans from whose corners erosion spreads along z.
    near: Vec<u32>,
}

impl Eroder {
    /// Fills in `gaps` and `eroded`.
    pub fn erode(
        &mut self,
        compact: &mut CompactHeightfield,
        solid: &Heightfield,
        agent: &VoxelAgent,
    ) {
        self.find_ends(compact, solid, agent);
        let count = compact.rows[solid.width] as usize;
        compact.gaps.clear();
        compact.gaps.resize(count, u8::MAX);
        compact.eroded.clear();
        compact.eroded.resize(count, 0);
        self.measure_gaps(compact, agent.disc[0] + 1);
        self.spread_along_z(compact, &agent.disc);
    }

    /// Lists the spans at which the floor ends, and adds the corners of ledges to the borders.
    fn find_ends(
        &mut self,
        compact: &mut CompactHeightfield,
        solid: &Heightfield,
        agent: &VoxelAgent,
    ) {
        self.last_along_x.clear();
        self.last_along_z.clear();
        for z in 0..solid.width {
            let row = compact.row(z);
            let spans = compact.spans[row.clone()].iter().zip(row.start as u32..);
            for (span, index) in spans.filter(|(span, _)| span.is_at_border()) {
                if span.east == 0 {
                    self.last_along_x.push(index);
                }
                if span.north == 0 {
                    self.last_along_z.push(index);
                }
                // Beside a drop, the true edge of the floor may be anywhere in its voxel.
                if span.borders_on_air(solid, z, [-agent.climb, agent.height]) {
                    let beyond = compact.spans[span.east as usize].north;
                    compact.borders.extend([index, span.east, span.north, beyond]);
                }
            }
        }
    }

    /// Measures the gaps of up to `most`, and lists their spans in `near`.
    fn measure_gaps(&mut self, compact: &mut CompactHeightfield, most: u8) {
        let (spans, gaps, near) = (&compact.spans[..], &mut compact.gaps[..], &mut self.near);
        gaps[0] = 0;
        near.clear();
        near.extend(
            compact.borders.iter().filter(|&&index| std::mem::take(&mut gaps[index as usize]) != 0),
        );
        let borders = near.len();
        // Each walk ends at the latest at span 0, whose gap is zero.
        let mut walk = |near: &mut Vec<u32>, mut index: u32, is_eastward: bool| {
            for gap in 1..most + 1 {
                let known = &mut gaps[index as usize];
                if *known <= gap {
                    break;
                }
                if std::mem::replace(known, gap) == u8::MAX {
                    near.push(index);
                }
                let CompactSpan { west, east, .. } = spans[index as usize];
                index = if is_eastward { east } else { west };
            }
        };
        for border in 0..borders {
            let CompactSpan { west, east, .. } = spans[near[border] as usize];
            walk(near, west, false);
            walk(near, east, true);
        }
        self.last_along_x.iter().for_each(|&index| walk(near, index, false));
    }

    fn spread_along_z(&mut self, compact: &mut CompactHeightfield, disc: &[u8; 256]) {
        let (spans, eroded) = (&compact.spans[..], &mut compact.eroded[..]);
        eroded[0] = disc[0];
        // With all of these set first, a walk stops as soon as it meets one that reaches as far.
        for &index in &self.near {
            eroded[index as usize] = disc[usize::from(compact.gaps[index as usize])];
        }
        let walk = |eroded: &mut [u8], mut index: u32, mut rows: u8, is_northward: bool| {
            while rows > eroded[index as usize] {
                eroded[index as usize] = rows;
                let CompactSpan { south, north, .. } = spans[index as usize];
                index = if is_northward { north } else { south };
                rows -= 1;
            }
        };
        for &index in &self.near {
            let rows = eroded[index as usize].saturating_sub(1);
            if rows > 0 {
                let CompactSpan { south, north, .. } = spans[index as usize];
                walk(eroded, south, rows, false);
                walk(eroded, north, rows, true);
            }
        }
        self.last_along_z.iter().for_each(|&index| walk(eroded, index, disc[0] - 1, false));
    }
}
