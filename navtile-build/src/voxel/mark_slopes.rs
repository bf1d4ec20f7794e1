//! Gives each span the area of its slope.
//!
//! The slopes of single triangles would cut a hill into slivers wherever it is near a threshold.
//! So the slope is averaged over a square, each span then takes the band that most of its square
//! has, and the small patches that remain join a neighbour. Every step follows the joins between
//! spans, so a storey is measured by itself.

use navtile_core::Area;

use super::compact::{CompactHeightfield, CompactSpan};
use super::config::VoxelConfig;
use super::triangle::round;
use crate::SlopeAreas;

/// The most voxels from the middle of the square to its side. It bounds the apron.
const MAX_REACH: f64 = 24.0;

/// A patch with less area than this many squares joins its neighbour.
const MIN_PATCH_SQUARES: usize = 2;

/// The number of bands, which includes the floor that is gentler than every slope.
const BANDS: usize = SlopeAreas::MAX + 1;

/// The voxels from the middle of the square to its side. A span's band depends on those within
/// twice as many. `agent_height` is in voxels.
pub(super) fn reach(areas: &SlopeAreas, agent_height: f64) -> usize {
    if areas.bands().is_empty() {
        return 0;
    }
    (agent_height / 2.0).round().clamp(1.0, MAX_REACH) as usize
}

/// How far the boundary between two areas may be moved to straighten it, in voxels, if it comes
/// from slopes. The averaging has blurred it by more than that already.
pub(super) fn boundary_tolerance(config: &VoxelConfig, sides: [Area; 2]) -> Option<f64> {
    let bands = config.slope_areas.bands();
    let is_by_slope = |area| area == Area::GROUND || bands.iter().any(|band| band.1 == area);
    sides.into_iter().all(is_by_slope).then_some(config.slope_reach as f64 / 2.0)
}

/// The spans in lines that follow their joins along one axis.
#[derive(Debug, Default)]
struct Lines {
    /// The indices of the spans, line after line.
    spans: Vec<u32>,
    /// Where each line starts in `spans`, and where the last ends.
    starts: Vec<usize>,
    /// The running sums along the line that is being filtered.
    sums: Vec<i64>,
}

#[derive(Debug, Default)]
pub(super) struct SlopeMarker {
    /// The lines along x, and those along z.
    lines: [Lines; 2],
    /// For each span, the rise along x and along z, in [`Self::PARTS`] of a height step a voxel.
    rises: [Vec<i64>; 2],
    /// For each span, how many of the slopes it reaches.
    bands: Vec<u8>,
    /// For each span, the share of its square that one band has, in [`Self::PARTS`].
    shares: Vec<i64>,
    /// For each span, the greatest of those shares so far and its band.
    winners: Vec<(i64, u8)>,
    is_flooded: Vec<bool>,
    patch: Vec<u32>,
}

impl SlopeMarker {
    /// Means are kept in integers, so that a running sum does not depend on where it began and
    /// neighbouring tiles agree.
    const PARTS: i64 = 1 << 16;

    pub fn mark(&mut self, compact: &mut CompactHeightfield, config: &VoxelConfig) {
        let bands = config.slope_areas.bands();
        if bands.is_empty() {
            return;
        }
        let count = compact.rows[config.width()] as usize;
        let spans = &mut compact.spans[..count];
        // Level ground is common, and reaches no slope.
        if bands[0].0 > 0.0 && spans.windows(2).skip(1).all(|pair| pair[0].y == pair[1].y) {
            return;
        }
        self.lines[0].find(spans, |span| span.east, |span| span.west);
        self.lines[1].find(spans, |span| span.north, |span| span.south);
        self.classify(spans, config);
        self.vote(config.slope_reach);
        self.absorb_small_patches(spans, MIN_PATCH_SQUARES * (2 * config.slope_reach + 1).pow(2));
        for (span, &band) in spans.iter_mut().zip(&self.bands).skip(1) {
            if band > 0 && span.area == Area::GROUND {
                span.area = bands[usize::from(band) - 1].1;
            }
        }
    }

    /// Gives each span the band of the mean slope of its square.
    fn classify(&mut self, spans: &[CompactSpan], config: &VoxelConfig) {
        for (axis, rises) in self.rises.iter_mut().enumerate() {
            rises.clear();
            rises.resize(spans.len(), 0);
            for line in self.lines[axis].each() {
                for (at, &span) in line.iter().enumerate() {
                    let [first, last] = around(at, config.slope_reach, line.len());
                    let [from, to] = [first, last].map(|end| spans[line[end] as usize].y);
                    let rise = Self::PARTS * i64::from(to - from);
                    rises[span as usize] = quotient(rise, (last - first).max(1));
                }
            }
            self.lines[1 - axis].average(rises, config.slope_reach);
        }
        let rise_at_45_degrees = Self::PARTS as f64 * config.voxel / config.height_step;
        let squared_rise = |&(degrees, _): &(f64, Area)| {
            let rise = rise_at_45_degrees * libm::tan(degrees.to_radians());
            rise * rise
        };
        let thresholds = Vec::from_iter(config.slope_areas.bands().iter().map(squared_rise));
        let [along_x, along_z] = &self.rises;
        self.bands.clear();
        self.bands.extend(along_x.iter().zip(along_z).map(|(&x, &z)| {
            let squared = x as f64 * x as f64 + z as f64 * z as f64;
            thresholds.iter().filter(|&&threshold| squared >= threshold).count() as u8
        }));
    }

    /// Gives each span the commonest band of its square. This also removes the thin band that
    /// averaging leaves where level ground meets a steep face.
    fn vote(&mut self, reach: usize) {
        let mut is_present = [false; BANDS];
        self.bands[1..].iter().for_each(|&band| is_present[usize::from(band)] = true);
        let present = (0..BANDS as u8).filter(|&band| is_present[usize::from(band)]);
        if present.clone().count() < 2 {
            return;
        }
        self.winners.clear();
        self.winners.resize(self.bands.len(), (0, 0));
        for band in present {
            self.shares.clear();
            self.shares.extend(self.bands.iter().map(|&own| Self::PARTS * i64::from(own == band)));
            self.lines.iter_mut().for_each(|lines| lines.average(&mut self.shares, reach));
            for (winner, &share) in self.winners.iter_mut().zip(&self.shares) {
                *winner = (share, band).max(*winner);
            }
        }
        self.bands.clear();
        self.bands.extend(self.winners.iter().map(|winner| winner.1));
    }

    /// Gives each patch of fewer than `least` spans the band that it shares most border with.
    fn absorb_small_patches(&mut self, spans: &[CompactSpan], least: usize) {
        self.is_flooded.clear();
        self.is_flooded.resize(spans.len(), false);
        for seed in 1..spans.len() {
            if std::mem::replace(&mut self.is_flooded[seed], true) {
                continue;
            }
            let (band, mut borders) = (self.bands[seed], [0_usize; BANDS]);
            self.patch.clear();
            self.patch.push(seed as u32);
            let mut next = 0;
            while let Some(&index) = self.patch.get(next) {
                next += 1;
                let CompactSpan { west, east, south, north, .. } = spans[index as usize];
                for other in [west, east, south, north].into_iter().filter(|&other| other != 0) {
                    let other_band = self.bands[other as usize];
                    if other_band != band {
                        borders[usize::from(other_band)] += 1;
                    } else if !std::mem::replace(&mut self.is_flooded[other as usize], true) {
                        self.patch.push(other);
                    }
                }
            }
            let longest = borders.into_iter().zip(0_u8..).max().filter(|border| border.0 > 0);
            if let Some((_, band)) = longest.filter(|_| self.patch.len() < least) {
                self.patch.iter().for_each(|&index| self.bands[index as usize] = band);
            }
        }
    }
}

impl Lines {
    fn find(
        &mut self,
        spans: &[CompactSpan],
        next: impl Fn(&CompactSpan) -> u32,
        previous: impl Fn(&CompactSpan) -> u32,
    ) {
        self.spans.clear();
        self.starts.clear();
        for first in (1..spans.len()).filter(|&index| previous(&spans[index]) == 0) {
            self.starts.push(self.spans.len());
            let mut index = first as u32;
            while index != 0 {
                self.spans.push(index);
                index = next(&spans[index as usize]);
            }
        }
        self.starts.push(self.spans.len());
    }

    fn each(&self) -> impl Iterator<Item = &[u32]> {
        self.starts.windows(2).map(|ends| &self.spans[ends[0]..ends[1]])
    }

    /// Replaces each span's value by the mean of those within `reach` of it on its line.
    fn average(&mut self, values: &mut [i64], reach: usize) {
        let mut sums = std::mem::take(&mut self.sums);
        for line in self.each() {
            let mut sum = 0;
            sums.clear();
            sums.push(sum);
            sums.extend(line.iter().map(|&span| {
                sum += values[span as usize];
                sum
            }));
            for (at, &span) in line.iter().enumerate() {
                let [first, last] = around(at, reach, line.len());
                values[span as usize] = quotient(sums[last + 1] - sums[first], last + 1 - first);
            }
        }
        self.sums = sums;
    }
}

/// The first and last place within `reach` of `at`, on a line of `length` places.
#[inline]
fn around(at: usize, reach: usize, length: usize) -> [usize; 2] {
    [at.saturating_sub(reach), (at + reach).min(length - 1)]
}

/// Divides in floats, which is several times quicker than in 64-bit integers.
#[inline]
fn quotient(dividend: i64, divisor: usize) -> i64 {
    round(dividend as f64 / f64::from(divisor as u32))
}
