//! How large a level may be.

/// The most tiles in one level.
pub(crate) const MAX_TILES: usize = 1 << 24;
/// The most separate stretches of solid in all the columns of a tile. It bounds a thread's memory.
pub(crate) const MAX_SPANS: usize = 1 << 23;
/// The most cells in one grid, and the most samples in one heightmap.
pub(crate) const MAX_CELLS: usize = 1 << 30;
