//! The cones and corners that wait to be expanded.
//!
//! Only corners need an exact order, so that each is expanded once. Cones wait in bands of nearly
//! equal estimates, and a whole band is expanded before any corner that falls in it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const NONE: u32 = u32::MAX;

/// The bits of an `f32` that a band ignores. Bands are from 0.8% to 1.6% wide.
const BAND_BITS: u32 = 17;

/// An estimate as the bits of an `f32`, rounded down. These order as the estimates do.
#[inline]
fn rank(estimate: f64) -> u32 {
    (estimate as f32).to_bits().saturating_sub(1)
}

/// The complement puts the newest of equals first, which is the nearest to the goal.
#[inline]
fn corner_entry(estimate: f64, root: u32) -> u64 {
    u64::from(rank(estimate)) << 32 | u64::from(!root)
}

pub enum Node<C> {
    Cone(C),
    /// An index into the roots.
    Corner(u32),
}

pub struct Frontier<C> {
    /// Each with the next in its band, or in the list of free places.
    cones: Vec<(C, u32)>,
    free: u32,
    /// The first cone of each band from `first_band` on.
    bands: Vec<u32>,
    first_band: u32,
    /// All bands before this one are empty.
    band: usize,
    /// Whether estimates never fall, but for rounding and a change of guide.
    is_rising: bool,
    /// A rank above a root's index.
    corners: BinaryHeap<Reverse<u64>>,
}

impl<C> Default for Frontier<C> {
    fn default() -> Self {
        let (cones, bands, corners) = Default::default();
        Self { cones, free: NONE, bands, first_band: 0, band: 0, is_rising: true, corners }
    }
}

impl<C: Copy> Frontier<C> {
    /// Empties it, for estimates of about `least` and more.
    pub fn begin(&mut self, least: f64, is_rising: bool) {
        self.is_rising = is_rising;
        self.cones.clear();
        self.bands.clear();
        self.corners.clear();
        (self.free, self.first_band, self.band) = (NONE, rank(least.max(1.0)) >> BAND_BITS, 0);
    }

    #[inline]
    pub fn push_cone(&mut self, estimate: f64, cone: C) {
        let band = (rank(estimate) >> BAND_BITS).saturating_sub(self.first_band) as usize;
        let band = if self.is_rising { band.max(self.band) } else { band };
        self.band = self.band.min(band);
        if band >= self.bands.len() {
            self.bands.resize(band + 1, NONE);
        }
        let (entry, place) = ((cone, self.bands[band]), self.free);
        self.bands[band] = if let Some(free) = self.cones.get_mut(place as usize) {
            self.free = std::mem::replace(free, entry).1;
            place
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

    /// The next node, unless none could lead to a way within `limit`.
    #[inline]
    pub fn pop(&mut self, limit: f64) -> Option<Node<C>> {
        let is_short = |rank: u32| f64::from(f32::from_bits(rank)) <= limit;
        loop {
            let band = self.first_band + self.band as u32;
            let place = self.bands.get(self.band).copied().unwrap_or(NONE);
            if let Some((cone, next)) = self.cones.get_mut(place as usize) {
                self.bands[self.band] = std::mem::replace(next, self.free);
                self.free = place;
                return Some(Node::Cone(*cone));
            }
            let is_last = self.band + 1 >= self.bands.len() || !is_short((band + 1) << BAND_BITS);
            match self.corners.peek().map(|top| ((top.0 >> 32) as u32, !top.0 as u32)) {
                Some((rank, root)) if (is_last || rank >> BAND_BITS <= band) && is_short(rank) => {
                    self.corners.pop();
                    return Some(Node::Corner(root));
                }
                _ if is_last => return None,
                _ => self.band += 1,
            }
        }
    }
}
