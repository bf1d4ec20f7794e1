//! Gathers the eroded floor of a tile into strips along x, and finds where they meet.
//!
//! A voxel is floor if the agent has room at its four corners, and half floor if at three.
//! Coordinates count voxels from the tile's origin.

use std::ops::Range;

use navtile_core::Area;

use super::compact::{CompactHeightfield, CompactSpan};
use super::config::VoxelConfig;

/// The corners along one side of a strip.
#[derive(Clone, Copy, Debug)]
pub(super) struct StripEdge {
    /// An id for the unbroken row of corners that this edge is part of. Edges of different storeys
    /// have different ids.
    pub line: u32,
    /// The span whose corner is at `low`.
    pub floor: u32,
    pub low: u8,
    pub high: u8,
}

/// A trapezoid of floor with one area, one voxel deep.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    pub z: u8,
    pub area: Area,
    /// The edges at `z` and at `z + 1`.
    pub edges: [StripEdge; 2],
    /// For each end, whether the floor continues there in the adjacent strip, which has another
    /// area.
    pub continues: [bool; 2],
    /// The lowest and highest corner, in height steps.
    pub heights: [i32; 2],
    /// For each edge, its range of contacts.
    pub contacts: [[u32; 2]; 2],
}

impl Strip {
    /// The least and the greatest x of its corners.
    pub fn columns(&self) -> [u8; 2] {
        let [near, far] = self.edges;
        [near.low.min(far.low), near.high.max(far.high)]
    }
}

/// A stretch of edge that two strips in neighbouring rows share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// The strip at lower z, and the other.
    pub strips: [u32; 2],
    pub low: u8,
    pub high: u8,
}

#[derive(Debug, Default)]
pub(super) struct Strips {
    pub strips: Vec<Strip>,
    contacts: Vec<Contact>,
    /// For each span, its [`StripEdge::line`], or zero where the agent has no room.
    lines: Vec<u32>,
    /// For each span where the agent has room, the end of its *run*: the part of its line that has
    /// one area and consecutive indices. A run can be read as a slice, with no need to follow joins.
    run_ends: Vec<u32>,
    /// For a span that begins a stretch of spans which are already part of a strip, their number.
    taken: Vec<u8>,
    /// Sort keys for the edges of each side: the line in the high half, and the strip's index in
    /// the low half.
    order: [Vec<u64>; 2],
}

impl Strips {
    pub fn find(&mut self, compact: &CompactHeightfield, config: &VoxelConfig) {
        let (apron, voxels) = (config.apron, config.voxels);
        let row = |z: usize| compact.row(apron + z);
        self.lines.clear();
        self.lines.resize(compact.eroded.len(), 0);
        self.taken.clear();
        self.taken.resize(compact.eroded.len(), 0);
        self.find_lines(compact, row(0).start..row(voxels).end);
        self.strips.clear();
        for z in 0..voxels {
            let Range { start: mut index, end } = row(z);
            while index < end {
                let span = &compact.spans[index];
                let x = usize::from(span.x).wrapping_sub(apron);
                // A voxel needs three clear corners, and so one at least at its lower x.
                let may_be_floor = || self.lines[index] | self.lines[span.north as usize] != 0;
                if self.taken[index] == 0 && x < voxels && may_be_floor() {
                    self.follow(compact, index as u32, [x as u8, z as u8], voxels as u8);
                }
                index += usize::from(self.taken[index].max(1));
            }
        }
        self.find_contacts();
    }

    /// The [`StripEdge::line`] of a span's corner.
    pub fn line(&self, span: u32) -> u32 {
        self.lines[span as usize]
    }

    /// The contacts along one edge of a strip, by ascending x.
    pub fn contacts(&self, strip: &Strip, side: usize) -> &[Contact] {
        let [start, end] = strip.contacts[side];
        &self.contacts[start as usize..end as usize]
    }

    /// The spans whose corners make an edge, as ranges of indices from its low end.
    pub fn runs(
        &self,
        compact: &CompactHeightfield,
        edge: &StripEdge,
    ) -> impl Iterator<Item = Range<usize>> {
        let (mut first, mut left) = (edge.floor as usize, usize::from(edge.high - edge.low) + 1);
        std::iter::from_fn(move || {
            (left > 0).then(|| {
                let run = first..(self.run_ends[first] as usize).min(first + left);
                left -= run.len();
                first = compact.spans[run.end - 1].east as usize;
                run
            })
        })
    }

    /// Fills in `lines` and `run_ends` for some whole rows of spans.
    fn find_lines(&mut self, compact: &CompactHeightfield, Range { start, end }: Range<usize>) {
        self.run_ends.resize(self.run_ends.len().max(end), 0);
        let (spans, eroded) = (&compact.spans[..end], &compact.eroded[..end]);
        let mut next = start;
        while let Some(skipped) = eroded[next..].iter().position(|&eroded| eroded == 0) {
            let first = next + skipped;
            let CompactSpan { west, area, .. } = spans[first];
            next = first + 1;
            while next < end
                && eroded[next] == 0
                && spans[next].west == next as u32 - 1
                && spans[next].area == area
            {
                next += 1;
            }
            let line = self.lines[west as usize];
            self.lines[first..next].fill(if line == 0 { first as u32 } else { line });
            self.run_ends[first..next].fill(next as u32);
        }
    }

    /// Adds the strips that run on from the voxel of `first`, if that holds floor.
    #[inline]
    fn follow(&mut self, compact: &CompactHeightfield, first: u32, [mut x, z]: [u8; 2], end: u8) {
        let (spans, lines) = (&compact.spans[..], &self.lines[..]);
        let clear = |corners: [u32; 2]| corners.map(|corner| lines[corner as usize] != 0);
        let ahead = |near: [u32; 2]| {
            let east = spans[near[0] as usize].east;
            let beyond = spans[east as usize].north;
            [east, if beyond == 0 { spans[near[1] as usize].east } else { beyond }]
        };
        let mut near = [first, spans[first as usize].north];
        let mut strip: Option<Strip> = None;
        let widen = |[low, high]: [i32; 2], corner: u32| {
            let y = compact.corner_heights[corner as usize];
            [low.min(y), high.max(y)]
        };
        while x < end {
            let (behind, far) = (clear(near), ahead(near));
            let before = clear(far);
            let count = behind.iter().chain(&before).filter(|&&clear| clear).count();
            if count < 3 || (count == 3 && is_bevel(compact, lines, [near, far])) {
                break;
            }
            let area = spans[near[0] as usize].area;
            let ended = strip.take_if(|strip| strip.area != area);
            self.strips
                .extend(ended.map(|old| Strip { continues: [old.continues[0], true], ..old }));
            let strip = strip.get_or_insert_with(|| {
                let edges = [0, 1].map(|side| {
                    let (floor, low) =
                        if behind[side] { (near[side], x) } else { (far[side], x + 1) };
                    StripEdge { line: lines[floor as usize], floor, low, high: low }
                });
                let heights = edges.iter().map(|edge| edge.floor).fold([i32::MAX, i32::MIN], widen);
                let continues = [ended.is_some(), false];
                Strip { z, area, edges, continues, heights, contacts: [[0; 2]; 2] }
            });
            self.taken[near[0] as usize] = 1;
            x += 1;
            for side in (0..2).filter(|&side| before[side]) {
                strip.edges[side].high = x;
                strip.heights = widen(strip.heights, far[side]);
            }
            if before != [true; 2] {
                break;
            }
            // This is a fast path for whole voxels of the same area, which nearly all are.
            near = far;
            let left_in_run = |corner: u32| self.run_ends[corner as usize] - corner - 1;
            let count = left_in_run(near[0]).min(left_in_run(near[1])).min((end - x).into());
            if count > 0 && spans[near[0] as usize].area == area {
                self.taken[near[0] as usize] = count as u8;
                for corner in &mut near {
                    let passed = &compact.corner_heights[*corner as usize + 1..][..count as usize];
                    let [low, high] = strip.heights;
                    strip.heights[0] = passed.iter().copied().fold(low, i32::min);
                    strip.heights[1] = passed.iter().copied().fold(high, i32::max);
                    *corner += count;
                }
                x += count as u8;
                strip.edges.iter_mut().for_each(|edge| edge.high = x);
            }
        }
        self.strips.extend(strip);
    }

    fn find_contacts(&mut self) {
        self.contacts.clear();
        for (side, order) in self.order.iter_mut().enumerate() {
            order.clear();
            // Strips on one line were found from low x to high.
            let keys =
                self.strips.iter().zip(0..).map(|(strip, index): (_, u64)| {
                    u64::from(strip.edges[side].line) << 32 | index
                });
            order.extend(keys);
            order.sort_unstable();
        }
        let (mut uppers, mut lowers) = (&self.order[0][..], &self.order[1][..]);
        while let ([upper, ..], [lower, ..]) = (uppers, lowers) {
            let strips = [*lower as u32, *upper as u32];
            let a = self.strips[strips[0] as usize].edges[1];
            let b = self.strips[strips[1] as usize].edges[0];
            let (low, high) = (a.low.max(b.low), a.high.min(b.high));
            if a.line == b.line && low < high {
                let next = self.contacts.len() as u32;
                self.contacts.push(Contact { strips, low, high });
                for (strip, side) in strips.into_iter().zip([1, 0]) {
                    let range = &mut self.strips[strip as usize].contacts[side];
                    *range = [if range[1] == 0 { next } else { range[0] }, next + 1];
                }
            }
            if (a.line, a.high) < (b.line, b.high) {
                lowers = &lowers[1..];
            } else {
                uppers = &uppers[1..];
            }
        }
    }
}

/// Whether a half voxel only bevels a square corner, and has floor all round it. Leaving it out
/// saves a vertex that paths would turn at. Its `corners` are by x, then z.
fn is_bevel(compact: &CompactHeightfield, lines: &[u32], corners: [[u32; 2]; 2]) -> bool {
    let is_clear = |corner: u32| lines[corner as usize] != 0;
    let [x, z] = [corners[0], [corners[0][0], corners[1][0]]]
        .map(|near_side| !near_side.into_iter().all(is_clear));
    let at = |corner: u32| &compact.spans[corner as usize];
    let along_x = |corner, east: bool| if east { at(corner).east } else { at(corner).west };
    let along_z = |corner, north: bool| if north { at(corner).north } else { at(corner).south };
    // `tip` is the corner opposite the missing one. The corners round it are reached by stepping
    // from there.
    let tip = corners[usize::from(x)][usize::from(z)];
    let (out_x, out_z) = (along_x(tip, x), along_z(tip, z));
    let around = [out_x, out_z, along_z(out_x, z), along_z(out_x, !z), along_x(out_z, !x)];
    let edges = [along_x(along_x(tip, !x), !x), along_z(along_z(tip, !z), !z)];
    around.into_iter().chain(edges).all(is_clear)
}
