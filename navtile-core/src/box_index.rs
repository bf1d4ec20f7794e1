//! A multi-level grid that finds the boxes near a tile: obstacles at run time, triangles in a bake.
//!
//! Each box goes into the finest grid in which it spans only a few cells, so a huge box takes no
//! more memory than a small one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::TileCoord;

/// Values filed under boxes of tiles. A box is given as its lowest and its highest tile.
///
/// A box spans at most `ACROSS` cells each way. More cells make [`Self::near`] more selective, and
/// edits slower.
#[derive(Clone, Debug)]
pub struct BoxIndex<T, const ACROSS: u32 = 2> {
    /// The key is a level, whose cells are `1 << level` tiles wide, and a cell of that level.
    cells: FxHashMap<(u32, TileCoord), SmallVec<[T; 2]>>,
    /// The number of values at each level, up to the highest in use.
    counts: SmallVec<[usize; 4]>,
}

#[inline]
fn cell_at(tile: TileCoord, level: u32) -> TileCoord {
    TileCoord::new(tile.x >> level, tile.z >> level)
}

impl<T, const ACROSS: u32> Default for BoxIndex<T, ACROSS> {
    fn default() -> Self {
        Self { cells: FxHashMap::default(), counts: SmallVec::new() }
    }
}

impl<T: Clone, const ACROSS: u32> BoxIndex<T, ACROSS> {
    /// Files a value under a box.
    pub fn insert(&mut self, range: [TileCoord; 2], value: &T) {
        self.insert_all(range, std::slice::from_ref(value));
    }

    /// Files several values under the same box.
    pub fn insert_all(&mut self, range: [TileCoord; 2], values: &[T]) {
        let (level, cells) = Self::covering(range);
        cells.for_each(|cell| {
            self.cells.entry((level, cell)).or_default().extend(values.iter().cloned())
        });
        self.counts.resize(self.counts.len().max(level as usize + 1), 0);
        self.counts[level as usize] += values.len();
    }

    /// Removes the value that was inserted with this range and passes the test.
    pub fn remove(&mut self, range: [TileCoord; 2], is_it: impl Fn(&T) -> bool) {
        let (level, cells) = Self::covering(range);
        for cell in cells {
            let Some(values) = self.cells.get_mut(&(level, cell)) else { continue };
            if let Some(place) = values.iter().position(&is_it) {
                // The rest keep their order, because a live tile redoes everything between the
                // first and the last change in its list of obstacles.
                values.remove(place);
            }
            if values.is_empty() {
                self.cells.remove(&(level, cell));
            }
        }
        self.counts[level as usize] -= 1;
        while self.counts.last() == Some(&0) {
            self.counts.pop();
        }
    }

    /// Frees the room that was left by values that have been removed.
    pub fn shrink(&mut self) {
        self.cells.shrink_to_fit();
    }

    /// Every value whose box holds the tile, once each, and some whose box is only near it.
    #[inline]
    pub fn near(&self, tile: TileCoord) -> impl Iterator<Item = &T> {
        let levels = self.counts.iter().zip(0..).filter(|&(&count, _)| count > 0);
        levels
            .filter_map(move |(_, level)| self.cells.get(&(level, cell_at(tile, level))))
            .flatten()
    }

    /// The level that a box is filed at, and its cells there.
    fn covering(range: [TileCoord; 2]) -> (u32, impl Iterator<Item = TileCoord>) {
        let at_level = |level| range.map(|tile| cell_at(tile, level));
        let fits = |[a, b]: [TileCoord; 2]| a.x.abs_diff(b.x).max(a.z.abs_diff(b.z)) < ACROSS;
        let level = (0..31).find(|&level| fits(at_level(level))).unwrap_or(31);
        (level, TileCoord::between(at_level(level)))
    }
}
