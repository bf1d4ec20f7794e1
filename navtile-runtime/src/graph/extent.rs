//! Where a world has tiles, loaded or not.

use navtile_core::TileCoord;

use crate::graph::tile_map::TileMap;

/// Tells a tile that is not loaded from a place that has none, at one bit a tile.
#[derive(Clone)]
pub enum Extent {
    /// Any tile may come.
    Everywhere,
    /// Each number holds the bits of a block of eight by eight tiles.
    Listed(TileMap<u64>),
}

impl Extent {
    pub fn of(coords: impl IntoIterator<Item = TileCoord>) -> Self {
        let mut extent = Self::Listed(TileMap::default());
        coords.into_iter().for_each(|coord| extent.add(coord));
        extent
    }

    #[inline]
    pub fn contains(&self, coord: TileCoord) -> bool {
        let Self::Listed(blocks) = self else { return true };
        let (block, bit) = block_and_bit(coord);
        blocks.get(block).is_some_and(|bits| bits & bit != 0)
    }

    #[inline]
    pub fn add(&mut self, coord: TileCoord) {
        if let (false, Self::Listed(blocks)) = (self.contains(coord), self) {
            let (block, bit) = block_and_bit(coord);
            blocks.insert(block, blocks.get(block).unwrap_or(&0) | bit);
        }
    }

    /// Takes a place off the list. An extent that is everywhere stays so.
    pub fn remove(&mut self, coord: TileCoord) {
        let (block, bit) = block_and_bit(coord);
        if let Self::Listed(blocks) = self
            && let Some(bits) = blocks.get_mut(block)
        {
            *bits &= !bit;
        }
    }
}

#[inline]
fn block_and_bit(TileCoord { x, z }: TileCoord) -> (TileCoord, u64) {
    (TileCoord::new(x >> 3, z >> 3), 1 << ((z & 7) * 8 + (x & 7)))
}
