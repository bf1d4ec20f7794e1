//! The set of polygons that a flood has visited.

use crate::graph::PolygonIndex;

/// The table starts with this many slots, and is never more than a quarter full.
const MIN_SLOTS: usize = 256;

/// The polygons of a tile are grouped in pages of this many. Most tiles need only one.
pub const PAGE: u32 = u64::BITS;

/// A polygon with its place in the set, so that it needs no hashing. It lasts until the set is
/// cleared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    page: u32,
    number: u32,
}

impl Mark {
    /// The mark of another polygon of the tile, which must be on the same page.
    #[inline(always)]
    pub fn sibling(self, number: u32) -> Self {
        debug_assert_eq!(number / PAGE, self.number / PAGE);
        Self { number, ..self }
    }
}

#[derive(Clone, Copy)]
struct Page {
    first: PolygonIndex,
    /// A bit for each polygon.
    members: u64,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    page: u32,
    /// The slot is taken only if this is the set's own stamp.
    stamp: u32,
}

/// Pages of bits, found through an open hash table that is emptied by changing a stamp. Emptying a
/// standard set takes as long as its largest flood ever needed, and most floods visit a dozen
/// polygons.
#[derive(Clone, Default)]
pub struct Visited {
    pages: Vec<Page>,
    /// Their number is a power of two once the set has been cleared.
    slots: Vec<Slot>,
    stamp: u32,
}

impl Visited {
    /// Empties the set. This must come before its first use.
    #[inline]
    pub fn clear(&mut self) {
        self.pages.clear();
        if self.slots.is_empty() || self.stamp == u32::MAX {
            self.rehash(MIN_SLOTS);
        } else {
            self.stamp += 1;
        }
    }

    /// Finds a polygon's place, and does not add it.
    #[inline(always)]
    pub fn mark(&mut self, index: PolygonIndex) -> Mark {
        let first = PolygonIndex { number: index.number / PAGE * PAGE, ..index };
        let page = self.find(first).unwrap_or_else(|position| {
            let page = self.pages.len() as u32;
            self.slots[position] = Slot { page, stamp: self.stamp };
            self.pages.push(Page { first, members: 0 });
            if 4 * self.pages.len() > self.slots.len() {
                self.rehash(2 * self.slots.len());
            }
            page
        });
        Mark { page, number: index.number }
    }

    #[inline(always)]
    pub fn index(&self, mark: Mark) -> PolygonIndex {
        PolygonIndex { number: mark.number, ..self.pages[mark.page as usize].first }
    }

    /// The members on a polygon's page. The lowest bit is its own, and the others follow cyclically.
    #[inline(always)]
    pub fn siblings(&self, mark: Mark) -> u64 {
        self.pages[mark.page as usize].members.rotate_right(mark.number)
    }

    #[inline(always)]
    pub fn contains(&self, mark: Mark) -> bool {
        self.siblings(mark) & 1 == 1
    }

    /// Adds a polygon if it `is_wanted`, with no branch on that. Tells whether the set has grown.
    #[inline(always)]
    pub fn insert_if(&mut self, is_wanted: bool, mark: Mark) -> bool {
        let members = &mut self.pages[mark.page as usize].members;
        let added = u64::from(is_wanted) << (mark.number % PAGE) & !*members;
        *members |= added;
        added != 0
    }

    /// The page that starts with `first`, or else the free slot for it.
    #[inline(always)]
    fn find(&self, first: PolygonIndex) -> Result<u32, usize> {
        let PolygonIndex { coord, number } = first;
        // The multipliers are odd and unrelated, so that nearby tiles seldom collide.
        let column = (coord.x as u32).wrapping_mul(0x9e37_79b9);
        let row = (coord.z as u32).wrapping_add(number << 10).wrapping_mul(0xc13f_a9a9);
        let mut position =
            ((u64::from(column.wrapping_add(row)) * self.slots.len() as u64) >> 32) as usize;
        loop {
            let Slot { page, stamp } = self.slots[position];
            if stamp != self.stamp {
                return Err(position);
            }
            if self.pages[page as usize].first == first {
                return Ok(page);
            }
            position = (position + 1) & (self.slots.len() - 1);
        }
    }

    #[cold]
    fn rehash(&mut self, slots: usize) {
        self.slots = vec![Slot::default(); slots];
        self.stamp = 1;
        for (Page { first, .. }, page) in self.pages.iter().zip(0..) {
            if let Err(position) = self.find(*first) {
                self.slots[position] = Slot { page, stamp: self.stamp };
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
        set.stamp = u32::MAX - 2;
        for count in [10, 10, 10, 3000, 10, 500, 3000, 10] {
            set.clear();
            let mut model = HashSet::new();
            for _ in 0..count {
                let coord = TileCoord::new(rng.i32(-3..3), rng.i32(-3..3));
                let index = PolygonIndex { coord, number: rng.u32(..count / 10) };
                let (mark, is_wanted) = (set.mark(index), rng.bool());
                assert_eq!((set.index(mark), set.contains(mark)), (index, model.contains(&index)));
                assert_eq!(set.insert_if(is_wanted, mark), is_wanted && model.insert(index));
            }
        }
    }
}
