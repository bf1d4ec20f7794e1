//! How much a tile is wanted.

/// The least comes first and goes last. Its top bits are the kind of claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u32);

const KIND: u32 = 1 << 29;

impl Rank {
    pub const PINNED: Self = Self(0);
    pub const UNWANTED: Self = Self(u32::MAX);

    /// From the square of its distance from an interest, in tiles.
    pub fn near(distance: u32) -> Self {
        Self(KIND + distance)
    }

    /// From its place in the list.
    pub fn prefetched(place: u32) -> Self {
        Self(2 * KIND + place.min(KIND - 1))
    }

    /// It is not worth loading, but stays if it is loaded.
    pub fn kept(distance: u32) -> Self {
        Self(3 * KIND + distance)
    }

    pub fn is_wanted(self) -> bool {
        self < Self::kept(0)
    }
}
