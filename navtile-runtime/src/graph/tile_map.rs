//! A map from tile coordinates whose copies share their pages until one of them writes.

use std::array::from_fn;
use std::sync::Arc;

use navtile_core::TileCoord;

const LEAF_BITS: u32 = 2;
const BRANCH_BITS: u32 = 3;

/// Puts tile (0, 0) well inside a page at every level, so that a world round it is shallow.
const BIAS: u32 = 0o3_333_333_333 << LEAF_BITS;

/// How many emptied pages of each kind are kept, so that tiles come and go without allocating.
const SPARE_PAGES: usize = 32;

type Leaf<T> = [Option<T>; 1 << (2 * LEAF_BITS)];
type Branch<T> = [Option<Page<T>>; 1 << (2 * BRANCH_BITS)];

#[derive(Clone)]
enum Page<T> {
    Leaf(Arc<Leaf<T>>),
    Branch(Arc<Branch<T>>),
}

/// A coordinate as the pages see it: unsigned, and in the same order for every tile in range.
#[derive(Clone, Copy, Default)]
struct Key {
    x: u32,
    z: u32,
}

impl Key {
    #[inline]
    fn of(coord: TileCoord) -> Self {
        Self { x: BIAS.wrapping_add_signed(coord.x), z: BIAS.wrapping_add_signed(coord.z) }
    }

    fn coord(self) -> TileCoord {
        TileCoord::new(self.x.wrapping_sub(BIAS) as i32, self.z.wrapping_sub(BIAS) as i32)
    }

    /// Its position in a page that is `1 << bits` children wide, each `1 << shift` tiles wide.
    #[inline]
    fn child_number(self, shift: u32, bits: u32) -> usize {
        let mask = (1 << bits) - 1;
        ((self.z >> shift & mask) << bits | self.x >> shift & mask) as usize
    }
}

struct Spares<T> {
    leaves: Vec<Arc<Leaf<T>>>,
    branches: Vec<Arc<Branch<T>>>,
}

impl<T> Default for Spares<T> {
    fn default() -> Self {
        Self { leaves: Vec::new(), branches: Vec::new() }
    }
}

impl<T> Spares<T> {
    /// An empty page that is `1 << bits` tiles wide.
    fn take(&mut self, bits: u32) -> Page<T> {
        if bits == LEAF_BITS {
            Page::Leaf(self.leaves.pop().unwrap_or_else(|| Arc::new(from_fn(|_| None))))
        } else {
            Page::Branch(self.branches.pop().unwrap_or_else(|| Arc::new(from_fn(|_| None))))
        }
    }

    fn keep(&mut self, page: Option<Page<T>>) {
        match page {
            Some(Page::Leaf(leaf)) if self.leaves.len() < SPARE_PAGES => self.leaves.push(leaf),
            Some(Page::Branch(branch)) if self.branches.len() < SPARE_PAGES => {
                self.branches.push(branch);
            }
            _ => {}
        }
    }
}

/// A tree of square pages, only as deep as the box round its entries needs.
pub struct TileMap<T> {
    root: Option<Page<T>>,
    /// Any key under the root.
    anchor: Key,
    /// The root is `1 << bits` tiles wide.
    bits: u32,
    len: usize,
    spares: Spares<T>,
}

impl<T> Default for TileMap<T> {
    fn default() -> Self {
        let spares = Spares::default();
        Self { root: None, anchor: Key::default(), bits: LEAF_BITS, len: 0, spares }
    }
}

impl<T: Clone> Clone for TileMap<T> {
    fn clone(&self) -> Self {
        Self { root: self.root.clone(), spares: Spares::default(), ..*self }
    }
}

impl<T: Clone> TileMap<T> {
    /// Visits every entry.
    pub fn for_each<'a>(&'a self, each: impl FnMut(TileCoord, &'a T)) {
        self.for_each_in([i32::MIN, i32::MAX].map(|end| TileCoord::new(end, end)), each);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether one is a clone of the other, and neither has been written to since.
    #[inline]
    pub fn is_copy_of(&self, other: &Self) -> bool {
        match (&self.root, &other.root) {
            (Some(Page::Leaf(a)), Some(Page::Leaf(b))) => Arc::ptr_eq(a, b),
            (Some(Page::Branch(a)), Some(Page::Branch(b))) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    #[inline]
    fn covers(&self, key: Key) -> bool {
        u64::from((key.x ^ self.anchor.x) | (key.z ^ self.anchor.z)) >> self.bits == 0
    }

    #[inline]
    pub fn get(&self, coord: TileCoord) -> Option<&T> {
        let key = Key::of(coord);
        let (mut page, mut shift) = (self.root.as_ref().filter(|_| self.covers(key))?, self.bits);
        loop {
            match page {
                Page::Leaf(leaf) => return leaf[key.child_number(0, LEAF_BITS)].as_ref(),
                Page::Branch(branch) => {
                    shift -= BRANCH_BITS;
                    page = branch[key.child_number(shift, BRANCH_BITS)].as_ref()?;
                }
            }
        }
    }

    /// Copies the pages on the way that are shared, but only if there is an entry.
    #[inline]
    pub fn get_mut(&mut self, coord: TileCoord) -> Option<&mut T> {
        self.get(coord)?;
        self.cell(Key::of(coord)).as_mut()
    }

    pub fn insert(&mut self, coord: TileCoord, value: T) -> Option<T> {
        let key = Key::of(coord);
        if self.root.is_none() {
            (self.anchor, self.bits) = (key, LEAF_BITS);
        }
        while !self.covers(key) {
            let mut root = self.spares.take(self.bits + BRANCH_BITS);
            if let Page::Branch(branch) = &mut root {
                Arc::make_mut(branch)[self.anchor.child_number(self.bits, BRANCH_BITS)] =
                    self.root.take();
            }
            (self.root, self.bits) = (Some(root), self.bits + BRANCH_BITS);
        }
        let old = self.cell(key).replace(value);
        self.len += usize::from(old.is_none());
        old
    }

    #[inline]
    fn cell(&mut self, key: Key) -> &mut Option<T> {
        let (mut page, mut shift) = (&mut self.root, self.bits);
        loop {
            match page.get_or_insert_with(|| self.spares.take(shift)) {
                Page::Leaf(leaf) => {
                    return &mut Arc::make_mut(leaf)[key.child_number(0, LEAF_BITS)];
                }
                Page::Branch(branch) => {
                    shift -= BRANCH_BITS;
                    page = &mut Arc::make_mut(branch)[key.child_number(shift, BRANCH_BITS)];
                }
            }
        }
    }

    pub fn remove(&mut self, coord: TileCoord) -> Option<T> {
        self.get(coord)?;
        self.len -= 1;
        Self::take(&mut self.root, self.bits, Key::of(coord), &mut self.spares)
    }

    fn take(page: &mut Option<Page<T>>, bits: u32, key: Key, spares: &mut Spares<T>) -> Option<T> {
        let (value, emptied) = match page.as_mut()? {
            Page::Leaf(leaf) => {
                let leaf = Arc::make_mut(leaf);
                (leaf[key.child_number(0, LEAF_BITS)].take(), leaf.iter().all(Option::is_none))
            }
            Page::Branch(branch) => {
                let (branch, shift) = (Arc::make_mut(branch), bits - BRANCH_BITS);
                let child = &mut branch[key.child_number(shift, BRANCH_BITS)];
                let value = Self::take(child, shift, key, spares);
                (value, child.is_none() && branch.iter().all(Option::is_none))
            }
        };
        if emptied {
            spares.keep(page.take());
        }
        value
    }

    /// Visits the entries from `low` to `high` in both coordinates, at a cost that follows their
    /// number and not the size of the box.
    pub fn for_each_in<'a>(
        &'a self,
        [low, high]: [TileCoord; 2],
        mut each: impl FnMut(TileCoord, &'a T),
    ) {
        if low == high {
            return self.get(low).into_iter().for_each(|value| each(low, value));
        }
        let limit = |value: i32| value.clamp(-TileCoord::LIMIT, TileCoord::LIMIT);
        let [low, high] =
            [low, high].map(|end| Key::of(TileCoord::new(limit(end.x), limit(end.z))));
        let inner = (u64::from(u32::MAX) >> (32 - self.bits)) as u32;
        let Key { x, z } = self.anchor;
        let low = Key { x: low.x.max(x & !inner), z: low.z.max(z & !inner) };
        let high = Key { x: high.x.min(x | inner), z: high.z.min(z | inner) };
        if let (Some(root), true) = (&self.root, low.x <= high.x && low.z <= high.z) {
            Self::visit(root, self.bits, [low, high], &mut each);
        }
    }

    /// The box lies within the page.
    fn visit<'a>(
        page: &'a Page<T>,
        bits: u32,
        [low, high]: [Key; 2],
        each: &mut impl FnMut(TileCoord, &'a T),
    ) {
        let shift = if bits == LEAF_BITS { 0 } else { bits - BRANCH_BITS };
        let inner = (1 << shift) - 1;
        for z in (low.z >> shift..(high.z >> shift) + 1).map(|z| z << shift) {
            for x in (low.x >> shift..(high.x >> shift) + 1).map(|x| x << shift) {
                let key = Key { x, z };
                match page {
                    Page::Leaf(leaf) => {
                        if let Some(value) = &leaf[key.child_number(0, LEAF_BITS)] {
                            each(key.coord(), value);
                        }
                    }
                    Page::Branch(branch) => {
                        if let Some(child) = &branch[key.child_number(shift, BRANCH_BITS)] {
                            let low = Key { x: low.x.max(x), z: low.z.max(z) };
                            let high = Key { x: high.x.min(x | inner), z: high.z.min(z | inner) };
                            Self::visit(child, shift, [low, high], each);
                        }
                    }
                }
            }
        }
    }

    /// Every entry, in the order of the coordinates.
    pub fn sorted(&self) -> Vec<(TileCoord, &T)> {
        let mut entries = Vec::with_capacity(self.len);
        let everywhere = [i32::MIN, i32::MAX].map(|end| TileCoord::new(end, end));
        self.for_each_in(everywhere, |coord, value| entries.push((coord, value)));
        entries.sort_unstable_by_key(|entry| entry.0);
        entries
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn it_and_its_old_copies_agree_with_a_sorted_map() {
        let mut rng = fastrand::Rng::with_seed(1);
        for reach in [3, 40, 3000, TileCoord::LIMIT] {
            let mut random_coord =
                || TileCoord::new(rng.i32(-reach..=reach), rng.i32(-reach..=reach));
            let coords: Vec<_> = (0..60).map(|_| random_coord()).collect();
            let (mut map, mut model) = (TileMap::default(), BTreeMap::new());
            let mut copies = Vec::new();
            for turn in 0..2000 {
                let coord = coords[rng.usize(..coords.len())];
                if rng.usize(..1000) < turn % 1000 {
                    assert_eq!(map.remove(coord), model.remove(&coord));
                } else {
                    assert_eq!(map.insert(coord, turn), model.insert(coord, turn));
                }
                if turn % 50 == 0 {
                    copies.push((map.clone(), model.clone(), coord));
                }
            }
            for (map, model, low) in copies {
                assert_eq!(map.len(), model.len());
                assert_eq!(map.sorted(), Vec::from_iter(model.iter().map(|(&k, v)| (k, v))));
                assert!(coords.iter().all(|&coord| map.get(coord) == model.get(&coord)));
                let mut found = Vec::new();
                map.for_each_in([low, TileCoord::new(1, reach)], |coord, _| found.push(coord));
                found.sort();
                let within = |at: &TileCoord| (low.x..=1).contains(&at.x) && at.z >= low.z;
                assert_eq!(found, Vec::from_iter(model.into_keys().filter(within)));
            }
        }
    }
}
