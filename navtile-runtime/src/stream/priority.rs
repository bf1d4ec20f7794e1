//! How much a tile is wanted.

/// The smallest value is loaded first and evicted last. The top bits are the kind of claim: pinned,
/// near an interest, prefetched or merely kept. The other bits order the tiles of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority(u32);

const KIND: u32 = 1 << 29;

impl Priority {
    pub const PINNED: Self = Self(0);
    pub const UNWANTED: Self = Self(u32::MAX);

    /// For a tile within an interest's radius. `distance` is in tiles, squared.
    pub fn near(distance: u32) -> Self {
        Self(KIND + distance)
    }

    /// For the tile at `index` in the list to prefetch.
    pub fn prefetched(index: u32) -> Self {
        Self(2 * KIND + index.min(KIND - 1))
    }

    /// For a tile within the hysteresis: it is not loaded, but it stays if it already is.
    pub fn kept(distance: u32) -> Self {
        Self(3 * KIND + distance)
    }

    pub fn is_wanted(self) -> bool {
        self < Self::kept(0)
    }
}
