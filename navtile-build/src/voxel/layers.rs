//! Groups strips into regions, and regions into layers that do not overlap themselves in plan.
//!
//! A region floods whole strips, so the cuts between regions are straight and follow the voxels'
//! borders.

use std::ops::Range;

use super::config::VoxelAgent;
use super::strips::{Strip, StripEdge, Strips};

const NONE: u32 = u32::MAX;

/// A layer's heights must fit in 16 bits, so a region stays within this many height steps of its
/// seed.
const MAX_RISE: i32 = 30_000;

/// A region on the tile's border that is small enough to be part of a speck.
pub(super) struct Scrap<'a> {
    /// The greatest x and z of its corners.
    pub high: [u8; 2],
    members: &'a [u32],
    strips: &'a [Strip],
}

impl Scrap<'_> {
    pub fn strips(&self) -> impl Iterator<Item = &Strip> {
        self.members.iter().map(|&index| &self.strips[index as usize])
    }
}

/// Connected strips that do not overlap.
#[derive(Clone, Debug)]
struct Region {
    /// Its height, if it is level and has no cut.
    level: Option<i32>,
    members: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Layers {
    /// For each strip, the id of its region.
    pub region_of: Vec<u32>,
    /// The strips, region by region.
    members: Vec<u32>,
    regions: Vec<Region>,
    /// For each row of corners, the strip edges that the growing region has there. They reveal
    /// overlaps.
    held: Vec<Vec<StripEdge>>,
}

impl Layers {
    /// Finds the regions, and drops the specks. `is_speck` judges those on the tile's border.
    pub fn find(
        &mut self,
        strips: &Strips,
        agent: &VoxelAgent,
        voxels: usize,
        mut is_speck: impl FnMut(&Scrap) -> bool,
    ) {
        self.region_of.clear();
        self.region_of.resize(strips.strips.len(), NONE);
        self.members.clear();
        self.regions.clear();
        self.held.resize_with(voxels + 1, Vec::new);
        for seed in 0..strips.strips.len() as u32 {
            if self.region_of[seed as usize] != NONE {
                continue;
            }
            let start = self.members.len();
            let is_cut = self.flood(strips, seed);
            let (mut first, mut last) = ([u8::MAX; 2], [0; 2]);
            let (mut low, mut high) = (i32::MAX, i32::MIN);
            let members = &self.members[start..];
            for strip in members.iter().map(|&at| &strips.strips[at as usize]) {
                self.held[usize::from(strip.z)..][..2].iter_mut().for_each(Vec::clear);
                let [left, right] = strip.columns();
                first = [first[0].min(left), first[1].min(strip.z)];
                last = [last[0].max(right), last[1].max(strip.z + 1)];
                (low, high) = (low.min(strip.heights[0]), high.max(strip.heights[1]));
            }
            let is_small =
                (0..2).all(|axis| usize::from(last[axis] - first[axis]) <= agent.speck_width);
            let at_border = first.contains(&0) || last.contains(&(voxels as u8));
            let scrap = Scrap { high: last, members, strips: &strips.strips };
            if is_cut || !is_small || (at_border && !is_speck(&scrap)) {
                let level = (low == high && !is_cut).then_some(low);
                self.regions.push(Region { level, members: start..self.members.len() });
            }
        }
        self.regions.sort_by_key(|region| region.level);
    }

    /// Gives the strips of each layer. Level regions at one height share a layer.
    pub fn each(&self) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone> {
        self.regions.chunk_by(|a, b| a.level.is_some() && a.level == b.level).map(|regions| {
            let members = regions.iter().flat_map(|region| &self.members[region.members.clone()]);
            members.map(|&strip| strip as usize)
        })
    }

    /// Grows a region from `seed`, and tells whether it borders on another.
    fn flood(&mut self, strips: &Strips, seed: u32) -> bool {
        let mut next = self.members.len();
        let base = strips.strips[seed as usize].heights[0];
        let mut is_cut = false;
        self.take(&strips.strips[seed as usize], seed, seed);
        while let Some(&index) = self.members.get(next) {
            next += 1;
            let strip = &strips.strips[index as usize];
            let beside = [index.wrapping_sub(1), index + 1];
            let along = (0..2).filter(|&end| strip.continues[end]).map(|end| beside[end]);
            let across = (0..2).flat_map(|side| {
                strips.contacts(strip, side).iter().map(move |contact| contact.strips[side])
            });
            for other in along.chain(across) {
                let (strip, region) =
                    (&strips.strips[other as usize], self.region_of[other as usize]);
                if region == NONE && self.fits(strip, base) {
                    self.take(strip, other, seed);
                } else {
                    is_cut |= region != seed;
                }
            }
        }
        is_cut
    }

    fn fits(&self, strip: &Strip, base: i32) -> bool {
        let clash =
            |a: &StripEdge, b: &StripEdge| a.line != b.line && a.low <= b.high && b.low <= a.high;
        let mut rows = strip.edges.iter().zip(&self.held[usize::from(strip.z)..]);
        strip.heights.iter().all(|y| (y - base).abs() <= MAX_RISE)
            && rows.all(|(edge, held)| !held.iter().any(|other| clash(edge, other)))
    }

    fn take(&mut self, strip: &Strip, index: u32, region: u32) {
        self.region_of[index as usize] = region;
        self.members.push(index);
        for (&edge, held) in strip.edges.iter().zip(&mut self.held[usize::from(strip.z)..]) {
            held.push(edge);
        }
    }
}
