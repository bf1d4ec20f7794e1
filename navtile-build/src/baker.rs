//! Runs a bake: one tile, or many in parallel.

use std::fmt;

use navtile_core::{Settings, Tile, TileCoord};
#[cfg(feature = "parallel")]
use rayon::prelude::*;

use crate::grid::GridSource;
use crate::outlines::OutlineSource;
use crate::scratch::Scratch;
use crate::{BakeError, BakeOptions, Level};

/// A level laid out on a lattice, so that any tile can be baked without the others.
pub(crate) trait Source: Send + Sync {
    fn settings(&self) -> &Settings;

    /// The tiles that may hold floor, each once, in any order.
    fn coords(&self) -> Box<dyn Iterator<Item = TileCoord> + '_>;

    /// Adds the layers of the tile at `coord` to the scratch's builder, which has begun it.
    fn add_layers(&self, coord: TileCoord, scratch: &mut Scratch);

    /// The error for a level in which every tile came out empty.
    fn why_empty(&self) -> BakeError;
}

/// Turns a level into tiles.
///
/// A tile depends only on the settings and on the level near it: not on the order of the level's
/// parts, the number of threads, or which other tiles are baked.
pub struct Baker {
    source: Box<dyn Source>,
}

/// How many tiles [`Baker::bake_each`] holds at once.
const BATCH: usize = 1024;

impl Baker {
    /// The most tiles in one level.
    pub const MAX_TILES: usize = 1 << 24;

    /// Prepares `level` for baking. Fails if the options make no sense for it, or leave no floor.
    pub fn new(level: impl Into<Level>, options: &BakeOptions) -> Result<Self, BakeError> {
        let source: Box<dyn Source> = match level.into() {
            Level::Grid(grid) => Box::new(GridSource::new(grid, options)?),
            Level::Outlines(outlines) => Box::new(OutlineSource::new(&outlines, options)?),
            Level::Triangles(_) => return Err(BakeError::NoFloor("triangles cannot be baked yet")),
        };
        let baker = Self { source };
        baker.require_floor()?;
        Ok(baker)
    }

    /// The settings that the options and the level led to.
    pub fn settings(&self) -> &Settings {
        self.source.settings()
    }

    /// The tiles that may hold floor, sorted. All others are empty.
    pub fn coords(&self) -> Vec<TileCoord> {
        let mut coords: Vec<_> = self.source.coords().collect();
        coords.sort_unstable();
        coords
    }

    /// Bakes one tile. It is empty where the level has no floor.
    pub fn bake_tile(&self, coord: TileCoord) -> Result<Tile, BakeError> {
        self.bake_with(&mut Scratch::default(), coord)
    }

    /// Bakes the whole level on rayon's current pool, and gives the tiles that hold floor, sorted.
    pub fn bake(&self) -> Result<Vec<Tile>, BakeError> {
        let mut tiles = Vec::new();
        self.bake_each::<BakeError>(&self.coords(), |tile| {
            if !tile.is_empty() {
                tiles.push(tile);
            }
            Ok(())
        })?;
        Ok(tiles)
    }

    /// Bakes `coords` on rayon's current pool, and hands each tile, empty or not, to `each` in
    /// that order. Memory does not grow with their number. An error from `each` ends the bake.
    pub fn bake_each<E: From<BakeError>>(
        &self,
        coords: &[TileCoord],
        mut each: impl FnMut(Tile) -> Result<(), E>,
    ) -> Result<(), E> {
        for batch in coords.chunks(BATCH) {
            for tile in self.bake_batch(batch) {
                each(tile?)?;
            }
        }
        Ok(())
    }

    #[cfg(feature = "parallel")]
    fn bake_batch(&self, coords: &[TileCoord]) -> Vec<Result<Tile, BakeError>> {
        let bake = |scratch: &mut Scratch, &coord| self.bake_with(scratch, coord);
        coords.par_iter().map_init(Scratch::default, bake).collect()
    }

    #[cfg(not(feature = "parallel"))]
    fn bake_batch(&self, coords: &[TileCoord]) -> impl Iterator<Item = Result<Tile, BakeError>> {
        let mut scratch = Scratch::default();
        coords.iter().map(move |&coord| self.bake_with(&mut scratch, coord))
    }

    fn bake_with(&self, scratch: &mut Scratch, coord: TileCoord) -> Result<Tile, BakeError> {
        scratch.builder.begin(self.settings(), coord);
        self.source.add_layers(coord, scratch);
        Ok(scratch.builder.finish()?)
    }

    /// Stops at the first tile with floor, which in a sound level is among the first few.
    fn require_floor(&self) -> Result<(), BakeError> {
        let mut scratch = Scratch::default();
        for coord in self.source.coords() {
            if !self.bake_with(&mut scratch, coord)?.is_empty() {
                return Ok(());
            }
        }
        Err(self.source.why_empty())
    }
}

impl fmt::Debug for Baker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Baker").field("settings", self.settings()).finish_non_exhaustive()
    }
}
