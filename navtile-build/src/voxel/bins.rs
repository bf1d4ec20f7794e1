//! Finds what lies near a tile.
//!
//! Each item goes into the finest of a stack of grids in which it spans a few cells, so that a huge
//! triangle takes no more memory than a small one.

use std::collections::BTreeMap;

use navtile_core::TileCoord;

/// The first and last tile of a rectangle.
pub(super) type Tiles = [TileCoord; 2];

/// The grid, whose cells are 2 to this power tiles wide, and the row and column in it.
type Cell = (u32, i32, i32);

#[derive(Debug, Default)]
pub(super) struct Bins {
    cells: BTreeMap<Cell, Vec<u32>>,
    /// A bit for each grid in use.
    grids: u64,
}

/// The cells that an item over `tiles` goes into.
fn cells([low, high]: Tiles) -> impl Iterator<Item = Cell> {
    let across = high.x.abs_diff(low.x).max(high.z.abs_diff(low.z));
    let grid = u32::BITS - (across / 4).leading_zeros();
    let row = move |z| (low.x >> grid..(high.x >> grid) + 1).map(move |x| (grid, z, x));
    (low.z >> grid..(high.z >> grid) + 1).flat_map(row)
}

impl Bins {
    pub fn insert(&mut self, tiles: Tiles, items: &[u32]) {
        for cell in cells(tiles) {
            self.grids |= 1 << cell.0;
            self.cells.entry(cell).or_default().extend_from_slice(items);
        }
    }

    pub fn remove(&mut self, tiles: Tiles, item: u32) {
        for cell in cells(tiles) {
            let items = self.cells.entry(cell).or_default();
            items.retain(|&other| other != item);
            if items.is_empty() {
                self.cells.remove(&cell);
            }
        }
    }

    /// Lists that together hold each item that is over `tile`, once, and some that are near it.
    pub fn near(&self, tile: TileCoord) -> impl Iterator<Item = &Vec<u32>> {
        let grids = (0..u32::BITS).filter(|grid| self.grids >> grid & 1 == 1);
        let cell = move |grid| self.cells.get(&(grid, tile.z >> grid, tile.x >> grid));
        grids.filter_map(cell)
    }
}
