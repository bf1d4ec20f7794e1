//! The cone search's open list: the cones and corners that wait to be expanded.
//!
//! Only corners need an exact order, so that each is expanded once. Cones wait in bands of nearly
//! equal estimates, and a whole band is expanded before any corner that falls in it.
//!
//! Every corner of a tile splits a cone, though no wall is there. Within a band cones go first in,
//! first out, so the two halves reach the next portal together, and are joined again there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cone::Cone;
use crate::path::NONE;

/// The bits of an `f32` that a band ignores. A band is 0.8% to 1.6% of its excess over the origin.
const BAND_BITS: u32 = 17;

#[derive(Clone)]
pub enum Queued {
    Cone(Cone),
    /// An index into the roots.
    Corner(u32),
}

#[derive(Clone)]
struct Slot {
    cone: Cone,
    band: u32,
    /// The next slot in its band, or in the list of free slots.
    next: u32,
}

#[derive(Clone, Default)]
pub struct Queue {
    slots: Vec<Slot>,
    free: u32,
    /// The first and the last slot of each band from `first_band` on.
    bands: Vec<[u32; 2]>,
    first_band: u32,
    /// All bands before this one are empty.
    band: usize,
    origin: f64,
    /// By a hash of its root and its entry, the slot of a cone that may still be waiting.
    recent: Vec<u32>,
    /// Each entry has a rank in its upper half. Its lower half is the complement of a root's index,
    /// so that of equal estimates the newest comes first. That one is usually nearest to the goal.
    corners: BinaryHeap<Reverse<u64>>,
}

impl Queue {
    /// Empties it, for estimates of about `least` and more. The first bands are about a hundredth of
    /// `spread` wide.
    pub fn begin(&mut self, least: f64, spread: f64) {
        self.slots.clear();
        self.bands.clear();
        self.corners.clear();
        self.recent.clear();
        self.recent.resize(32, NONE);
        self.free = NONE;
        self.origin = least - spread;
        self.first_band = self.rank(least) >> BAND_BITS;
        self.band = 0;
    }

    /// An estimate as the bits of an `f32`, rounded down. These order as the estimates do.
    #[inline]
    fn rank(&self, estimate: f64) -> u32 {
        ((estimate - self.origin) as f32).max(1.0).to_bits() - 1
    }

    #[inline]
    pub fn push_cone(&mut self, estimate: f64, mut cone: Cone) {
        let band = (self.rank(estimate) >> BAND_BITS)
            .saturating_sub(self.first_band)
            .max(self.band as u32);
        let key = cone.hash() & (self.recent.len() - 1);
        if let Some(other) = self.slots.get_mut(self.recent[key] as usize)
            && let Some(joined) = other.cone.joined(&cone)
        {
            if other.band <= band {
                other.cone = joined;
                return;
            }
            other.cone.root = NONE;
            cone = joined;
        }
        let (entry, mut slot) = (Slot { cone, band, next: NONE }, self.free);
        if let Some(free) = self.slots.get_mut(slot as usize) {
            self.free = std::mem::replace(free, entry).next;
        } else {
            slot = self.slots.len() as u32;
            self.slots.push(entry);
        }
        self.recent[key] = slot;
        if self.slots.len() * 4 > self.recent.len() {
            self.recent.resize(self.recent.len() * 4, NONE);
        }
        if band as usize >= self.bands.len() {
            self.bands.resize(band as usize + 1, [NONE; 2]);
        }
        match &mut self.bands[band as usize] {
            ends @ [NONE, _] => *ends = [slot; 2],
            [_, last] => self.slots[std::mem::replace(last, slot) as usize].next = slot,
        }
    }

    #[inline]
    pub fn push_corner(&mut self, estimate: f64, root: u32) {
        self.corners.push(Reverse(u64::from(self.rank(estimate)) << 32 | u64::from(!root)));
    }

    /// The estimate that the search has come to, to within a band.
    pub fn front(&self) -> f64 {
        self.origin + f64::from(f32::from_bits((self.first_band + self.band as u32) << BAND_BITS))
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty() && self.bands.iter().all(|&[first, _]| first == NONE)
    }

    /// The next node, unless none could lead to a path within `limit`.
    #[inline]
    pub fn pop(&mut self, limit: f64) -> Option<Queued> {
        let limit = self.rank(limit) + 2;
        loop {
            let first = self.bands.get(self.band).map_or(NONE, |ends| ends[0]);
            if let Some(slot) = self.slots.get_mut(first as usize) {
                self.bands[self.band][0] = std::mem::replace(&mut slot.next, self.free);
                self.free = first;
                let cone = slot.cone;
                slot.cone.root = NONE;
                if cone.root != NONE {
                    return Some(Queued::Cone(cone));
                }
                continue;
            }
            let band = self.first_band + self.band as u32;
            let is_last = self.band + 1 >= self.bands.len() || (band + 1) << BAND_BITS > limit;
            match self.corners.peek().map(|top| ((top.0 >> 32) as u32, !top.0 as u32)) {
                Some((rank, root)) if (is_last || rank >> BAND_BITS <= band) && rank <= limit => {
                    self.corners.pop();
                    return Some(Queued::Corner(root));
                }
                _ if is_last => return None,
                _ => self.band += 1,
            }
        }
    }
}
