//! The set of polygons that a flood has visited.

use std::hint::select_unpredictable;

use crate::graph::PolygonIndex;

/// The table starts with this many slots, and is never more than a quarter full.
const MIN_SLOTS: usize = 256;

#[derive(Clone, Copy, Default)]
struct Slot {
    index: PolygonIndex,
    /// The slot is taken only if this is the set's own stamp.
    stamp: u32,
}

/// An open hash table that is emptied by changing a stamp. Emptying a standard set takes as long as
/// its largest flood ever needed, and most floods visit a dozen polygons.
#[derive(Default)]
pub struct Visited {
    /// Their number is a power of two once the set has been cleared.
    slots: Vec<Slot>,
    stamp: u32,
    len: usize,
}

impl Visited {
    /// Empties the set. This must come before its first use.
    #[inline]
    pub fn clear(&mut self) {
        if self.slots.is_empty() || self.stamp == u32::MAX {
            self.slots = vec![Slot::default(); MIN_SLOTS];
            self.stamp = 0;
        }
        self.stamp += 1;
        self.len = 0;
    }

    #[inline(always)]
    pub fn contains(&self, index: PolygonIndex) -> bool {
        self.slots[self.position(index)].stamp == self.stamp
    }

    /// Adds a polygon if it `is_wanted`, with no branch on that. Tells whether the set has grown.
    #[inline(always)]
    pub fn insert_if(&mut self, is_wanted: bool, index: PolygonIndex) -> bool {
        let position = self.position(index);
        let slot = &mut self.slots[position];
        let is_new = is_wanted & (slot.stamp != self.stamp);
        *slot = Slot { index, stamp: select_unpredictable(is_wanted, self.stamp, slot.stamp) };
        self.len += usize::from(is_new);
        if 4 * self.len > self.slots.len() {
            self.grow();
        }
        is_new
    }

    /// The slot that holds `index`, or the free one that would.
    #[inline(always)]
    fn position(&self, index: PolygonIndex) -> usize {
        let key = |PolygonIndex { coord, number }| [coord.x as u32, coord.z as u32, number];
        let [x, z, number] = key(index);
        // Polygons of one tile get slots that are a little apart, so they seldom collide.
        let tile = (u64::from(x) << 20 ^ u64::from(z)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let mut position = (tile as usize).wrapping_add((number as usize).wrapping_mul(37));
        loop {
            position &= self.slots.len() - 1;
            let slot = &self.slots[position];
            let held = key(slot.index);
            let difference = (held[0] ^ x) | (held[1] ^ z) | (held[2] ^ number);
            // A collision is a slot with this stamp and another polygon. Testing both in one number
            // leaves no branch on whether the slot is taken, which cannot be predicted.
            let both = u64::from(slot.stamp ^ self.stamp) << 32 | u64::from(difference);
            if both.wrapping_sub(1) >= u64::from(u32::MAX) {
                return position;
            }
            position += 1;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Slot::default(); 2 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger) {
            if slot.stamp == self.stamp {
                let position = self.position(slot.index);
                self.slots[position] = slot;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use navtile_core::TileCoord;

    use super::*;

    #[test]
    fn it_agrees_with_a_standard_set_as_it_grows_and_its_stamp_wraps() {
        let (mut rng, mut set) = (fastrand::Rng::with_seed(1), Visited::default());
        set.clear();
        set.stamp = u32::MAX - 3;
        for count in [10, 3000, 10, 500, 3000, 10] {
            set.clear();
            let mut model = HashSet::new();
            for _ in 0..count {
                let coord = TileCoord::new(rng.i32(-3..3), rng.i32(-3..3));
                let index = PolygonIndex { coord, number: rng.u32(..count / 10) };
                assert_eq!(set.contains(index), model.contains(&index));
                let is_wanted = rng.bool();
                assert_eq!(set.insert_if(is_wanted, index), is_wanted && model.insert(index));
            }
        }
    }
}
