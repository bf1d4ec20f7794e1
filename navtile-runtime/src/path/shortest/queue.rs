//! The cone search's open list: the cones and corners that wait to be expanded.
//!
//! Only corners need an exact order, so that each is expanded once. Cones wait in bands of nearly
//! equal estimates, and a whole band is expanded before any corner that falls in it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::path::NONE;

/// The bits of an `f32` that a band ignores. Bands are from 0.8% to 1.6% wide.
const BAND_BITS: u32 = 17;

/// An estimate as the bits of an `f32`, rounded down. These order as the estimates do.
#[inline]
fn rank(estimate: f64) -> u32 {
    (estimate as f32).to_bits().saturating_sub(1)
}

/// The root's index is complemented, so that of equal estimates the newest comes first. That one is
/// usually the nearest to the goal.
#[inline]
fn corner_entry(estimate: f64, root: u32) -> u64 {
    u64::from(rank(estimate)) << 32 | u64::from(!root)
}

pub enum Queued<C> {
    Cone(C),
    /// An index into the roots.
    Corner(u32),
}

pub struct Queue<C> {
    /// Each cone is stored with the slot of the next in its band, or in the list of free slots.
    cones: Vec<(C, u32)>,
    free: u32,
    /// The first cone of each band from `first_band` on.
    bands: Vec<u32>,
    first_band: u32,
    /// All bands before this one are empty.
    band: usize,
    /// Whether estimates never fall, but for rounding and the switch to landmarks.
    is_consistent: bool,
    /// Each entry has a rank in its upper half and a root's index in its lower half.
    corners: BinaryHeap<Reverse<u64>>,
}

impl<C> Default for Queue<C> {
    fn default() -> Self {
        let (cones, bands, corners) = Default::default();
        Self { cones, free: NONE, bands, first_band: 0, band: 0, is_consistent: true, corners }
    }
}

impl<C: Copy> Queue<C> {
    /// Empties it, for estimates of about `least` and more.
    pub fn begin(&mut self, least: f64, is_consistent: bool) {
        self.is_consistent = is_consistent;
        self.cones.clear();
        self.bands.clear();
        self.corners.clear();
        self.free = NONE;
        self.first_band = rank(least.max(1.0)) >> BAND_BITS;
        self.band = 0;
    }

    #[inline]
    pub fn push_cone(&mut self, estimate: f64, cone: C) {
        let band = (rank(estimate) >> BAND_BITS).saturating_sub(self.first_band) as usize;
        let band = if self.is_consistent { band.max(self.band) } else { band };
        self.band = self.band.min(band);
        if band >= self.bands.len() {
            self.bands.resize(band + 1, NONE);
        }
        let (entry, slot) = ((cone, self.bands[band]), self.free);
        self.bands[band] = if let Some(free) = self.cones.get_mut(slot as usize) {
            self.free = std::mem::replace(free, entry).1;
            slot
        } else {
            self.cones.push(entry);
            self.cones.len() as u32 - 1
        };
    }

    #[inline]
    pub fn push_corner(&mut self, estimate: f64, root: u32) {
        self.corners.push(Reverse(corner_entry(estimate, root)));
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty() && self.bands.iter().all(|&first| first == NONE)
    }

    /// Gives the waiting corners new estimates.
    pub fn estimate_corners(&mut self, estimate: impl Fn(u32) -> f64) {
        let mut corners = std::mem::take(&mut self.corners).into_vec();
        for Reverse(entry) in &mut corners {
            *entry = corner_entry(estimate(!*entry as u32), !*entry as u32);
        }
        self.corners = corners.into();
    }

    /// The next node, unless none could lead to a path within `limit`.
    #[inline]
    pub fn pop(&mut self, limit: f64) -> Option<Queued<C>> {
        let is_short = |rank: u32| f64::from(f32::from_bits(rank)) <= limit;
        loop {
            let band = self.first_band + self.band as u32;
            let slot = self.bands.get(self.band).copied().unwrap_or(NONE);
            if let Some((cone, next)) = self.cones.get_mut(slot as usize) {
                self.bands[self.band] = std::mem::replace(next, self.free);
                self.free = slot;
                return Some(Queued::Cone(*cone));
            }
            let is_last = self.band + 1 >= self.bands.len() || !is_short((band + 1) << BAND_BITS);
            match self.corners.peek().map(|top| ((top.0 >> 32) as u32, !top.0 as u32)) {
                Some((rank, root)) if (is_last || rank >> BAND_BITS <= band) && is_short(rank) => {
                    self.corners.pop();
                    return Some(Queued::Corner(root));
                }
                _ if is_last => return None,
                _ => self.band += 1,
            }
        }
    }
}
