//! The baker for one size of agent.

use std::fmt;

use navtile_core::{Area, Settings, Tile, TileCoord};

use crate::{BakeError, BakeOptions, Level, PieceId, SizesBaker};

/// Turns a level into tiles, and again into just the tiles that change when the level does.
///
/// A tile depends only on the settings and on the level near it: not on the order of the level's
/// parts, the number of threads, or which other tiles are baked.
pub struct Baker(SizesBaker);

impl Baker {
    /// The most tiles in one level.
    pub const MAX_TILES: usize = crate::limits::MAX_TILES;

    /// Prepares `level` for baking. Fails if the options make no sense for it, or leave no floor.
    pub fn new(level: impl Into<Level>, options: &BakeOptions) -> Result<Self, BakeError> {
        SizesBaker::with_options(level.into(), &[*options]).map(Self)
    }

    /// The settings that the options and the level led to.
    pub fn settings(&self) -> &Settings {
        &self.0.settings().as_slice()[0]
    }

    /// The width of a voxel, in world units. Only [`Level::Triangles`] has one.
    pub fn voxel(&self) -> Option<f64> {
        self.0.voxel()
    }

    /// What the bake doubts or has left out so far, as sentences to show the user once it is over.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().flatten().collect()
    }

    /// The tiles that may hold floor, sorted. All others are empty.
    pub fn coords(&self) -> Vec<TileCoord> {
        self.0.coords()
    }

    /// Bakes one tile. It is empty where the level has no floor. Generating its links takes baking
    /// its neighbours too, so [`Self::bake_each`] is then several times quicker for many.
    pub fn bake_tile(&self, coord: TileCoord) -> Result<Tile, BakeError> {
        Ok(self.0.bake_tile(coord)?.remove(0))
    }

    /// Bakes the whole level on rayon's current pool, and gives the tiles that hold floor, sorted.
    pub fn bake(&self) -> Result<Vec<Tile>, BakeError> {
        Ok(self.0.bake()?.remove(0))
    }

    /// Bakes `coords` on rayon's current pool, and hands each tile, empty or not, to `each` in
    /// that order. Memory does not grow with their number. An error from `each` ends the bake.
    pub fn bake_each<E: From<BakeError>>(
        &self,
        coords: &[TileCoord],
        mut each: impl FnMut(Tile) -> Result<(), E>,
    ) -> Result<(), E> {
        self.0.bake_each(coords, |mut tiles| each(tiles.remove(0)))
    }

    /// Adds geometry of the level's own kind. The settings stay as they are.
    pub fn add_piece(&mut self, piece: impl Into<Level>) -> Result<PieceId, BakeError> {
        self.0.add_piece(piece)
    }

    /// Gives a piece another place or shape.
    pub fn move_piece(&mut self, id: PieceId, to: impl Into<Level>) -> Result<(), BakeError> {
        self.0.move_piece(id, to)
    }

    /// Takes a piece out of the level.
    pub fn remove_piece(&mut self, id: PieceId) -> Result<(), BakeError> {
        self.0.remove_piece(id)
    }

    /// Makes cell `(x, z)` of a grid floor or blocked.
    pub fn set_cell(&mut self, x: usize, z: usize, is_floor: bool) -> Result<(), BakeError> {
        self.0.set_cell(x, z, is_floor)
    }

    /// Gives cell `(x, z)` of a grid another area.
    pub fn set_cell_area(&mut self, x: usize, z: usize, area: Area) -> Result<(), BakeError> {
        self.0.set_cell_area(x, z, area)
    }

    /// The tiles that edits have touched since the last [`Self::rebake`], sorted.
    pub fn stale(&self) -> impl ExactSizeIterator<Item = TileCoord> {
        self.0.stale()
    }

    /// Bakes the stale tiles, which are then stale no more. Those with no floor are among them:
    /// give every one to `Mesh::rebake_tiles`.
    pub fn rebake(&mut self) -> Result<Vec<Tile>, BakeError> {
        Ok(self.0.rebake()?.remove(0))
    }

    /// Forgets which tiles are stale, without baking them. Call it after repeating the edits whose
    /// tiles a restored save already holds.
    pub fn clear_stale(&mut self) {
        self.0.clear_stale();
    }
}

impl From<Baker> for SizesBaker {
    fn from(baker: Baker) -> Self {
        baker.0
    }
}

impl fmt::Debug for Baker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Baker").field("settings", self.settings()).finish_non_exhaustive()
    }
}
