//! What the baker asks of each kind of level.

use std::sync::atomic::{AtomicU64, Ordering};

use navtile_core::{Area, DVec3, Settings, Tile, TileCoord};

use crate::scratch::Scratch;
use crate::{BakeError, Level};

pub(crate) const NO_CELLS: BakeError = BakeError::Edit("only a grid has cells");

/// A level laid out for one or more sizes, so that any tile can be baked without the others.
pub(crate) trait Source: Send + Sync {
    /// The settings of each size. All have the same tile size.
    fn settings(&self) -> Vec<Settings>;

    /// The width of a voxel, for a source that has them.
    fn voxel(&self) -> Option<f64> {
        None
    }

    /// The tiles that may hold floor for some size, in any order and perhaps repeatedly.
    fn coords(&self) -> Box<dyn Iterator<Item = TileCoord> + '_>;

    /// The tile at `coord` for each size, without links.
    fn bake(&self, coord: TileCoord, scratch: &mut Scratch) -> Result<Vec<Tile>, BakeError>;

    /// Visits the triangles that may reach into a tile, for a source that has voxels.
    fn for_each_triangle_near(&self, _: TileCoord, _: &mut dyn FnMut([DVec3; 3])) {}

    /// What the user should know about the level and the tiles that have been baked so far.
    fn warnings(&self, size: usize) -> Vec<String>;

    /// The error for a level in which every tile of `size` came out empty.
    fn why_empty(&self, size: usize) -> BakeError;

    /// Makes `piece` the geometry of `id`, which is new or present, or removes `id` if there is
    /// none. Gives the tiles that may change, in any order and perhaps repeatedly. The level that
    /// the source was made from is [`PieceId::FIRST`]. An error changes nothing.
    fn set_piece(&mut self, id: PieceId, piece: Option<Level>)
    -> Result<Vec<TileCoord>, BakeError>;

    /// Sets one cell of a grid, and gives the tiles that may change.
    fn set_cell(&mut self, _: [usize; 2], _: bool) -> Result<Vec<TileCoord>, BakeError> {
        Err(NO_CELLS)
    }

    /// The same for the cell's area.
    fn set_cell_area(&mut self, _: [usize; 2], _: Area) -> Result<Vec<TileCoord>, BakeError> {
        Err(NO_CELLS)
    }
}

/// Names a piece of the level in one [`Baker`](crate::Baker) or [`SizesBaker`](crate::SizesBaker).
/// No two added pieces in a process have the same id, so any other baker refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceId(u64);

impl PieceId {
    /// In every baker, the level that was given to [`Baker::new`](crate::Baker::new).
    pub const FIRST: Self = Self(0);

    /// The id as an integer.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// Undoes [`Self::to_bits`]. A baker refuses an id that it did not give out.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// Ids rise, so a baker's pieces sort in the order that they were added.
    pub(crate) fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
