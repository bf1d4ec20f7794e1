//! Finds the boxes near a tile, in memory that does not grow with their size.

use navtile_core::TileCoord;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A square of `1 << level` tiles a side.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cell {
    level: u32,
    at: TileCoord,
}

impl Cell {
    #[inline]
    fn holding(coord: TileCoord, level: u32) -> Self {
        Self { level, at: TileCoord::new(coord.x >> level, coord.z >> level) }
    }

    /// The smallest cells of which two by two hold the box.
    fn covering(range: [TileCoord; 2]) -> (u32, impl Iterator<Item = Self>) {
        let at_level = |level| range.map(|coord| Self::holding(coord, level).at);
        let fits =
            |[low, high]: [TileCoord; 2]| low.x.abs_diff(high.x).max(low.z.abs_diff(high.z)) <= 1;
        let level = (0..31).find(|&level| fits(at_level(level))).unwrap_or(31);
        (level, TileCoord::between(at_level(level)).map(move |at| Self { level, at }))
    }
}

#[derive(Clone)]
pub struct BoxIndex<T> {
    cells: FxHashMap<Cell, SmallVec<[T; 2]>>,
    /// The number of boxes at each level, up to the highest in use.
    counts: SmallVec<[u32; 4]>,
}

impl<T> Default for BoxIndex<T> {
    fn default() -> Self {
        Self { cells: FxHashMap::default(), counts: SmallVec::new() }
    }
}

impl<T: Clone> BoxIndex<T> {
    pub fn insert(&mut self, range: [TileCoord; 2], value: &T) {
        let (level, cells) = Cell::covering(range);
        cells.for_each(|cell| self.cells.entry(cell).or_default().push(value.clone()));
        self.counts.resize(self.counts.len().max(level as usize + 1), 0);
        self.counts[level as usize] += 1;
    }

    /// Removes the value that was inserted with this range and passes the test.
    pub fn remove(&mut self, range: [TileCoord; 2], is_it: impl Fn(&T) -> bool) {
        let (level, cells) = Cell::covering(range);
        for cell in cells {
            let Some(values) = self.cells.get_mut(&cell) else { continue };
            if let Some(place) = values.iter().position(&is_it) {
                // In order, as a live tile redoes all between the first and last change in its list.
                values.remove(place);
            }
            if values.is_empty() {
                self.cells.remove(&cell);
            }
        }
        self.counts[level as usize] -= 1;
        while self.counts.last() == Some(&0) {
            self.counts.pop();
        }
    }

    /// Every value whose box holds the tile, once each, and some whose box is only near it.
    #[inline]
    pub fn near(&self, coord: TileCoord) -> impl Iterator<Item = &T> {
        let levels = self.counts.iter().zip(0..).filter(|&(&count, _)| count > 0);
        levels.filter_map(move |(_, level)| self.cells.get(&Cell::holding(coord, level))).flatten()
    }
}
