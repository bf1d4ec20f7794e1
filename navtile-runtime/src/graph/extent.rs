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

    /// Whether any of its places in a range passes a test.
    pub fn any_in(&self, range: [TileCoord; 2], test: impl Fn(TileCoord) -> bool) -> bool {
        let Self::Listed(blocks) = self else { return TileCoord::between(range).any(test) };
        let mut is_found = false;
        blocks.for_each_in(range.map(|corner| block_and_bit(corner).0), |block, _| {
            let ([low, high], [x, z]) = (range, [block.x * 8, block.z * 8]);
            let first = TileCoord::new(low.x.max(x), low.z.max(z));
            let last = TileCoord::new(high.x.min(x + 7), high.z.min(z + 7));
            is_found = is_found
                || TileCoord::between([first, last]).any(|it| self.contains(it) && test(it));
        });
        is_found
    }

    /// Takes a place off the list. An extent that is everywhere stays so.
    pub fn remove(&mut self, coord: TileCoord) {
        let (block, bit) = block_and_bit(coord);
        if let Self::Listed(blocks) = self
            && let Some(rest) = blocks.remove(block).map(|bits| bits & !bit)
            && rest != 0
        {
            blocks.insert(block, rest);
        }
    }
}

#[inline]
fn block_and_bit(TileCoord { x, z }: TileCoord) -> (TileCoord, u64) {
    (TileCoord::new(x >> 3, z >> 3), 1 << ((z & 7) * 8 + (x & 7)))
}
