//! Runs a bake: one tile, or many in parallel.

use std::collections::BTreeSet;
use std::fmt;

use navtile_core::{Agent, Area, Settings, Tile, TileCoord};

use crate::grid::GridSource;
use crate::links::{Linker, Reach};
use crate::outlines::OutlineSource;
use crate::scratch::Scratch;
use crate::source::{PieceId, Source};
use crate::voxel::VoxelSource;
use crate::walkable::WalkableSource;
use crate::workers::Workers;
use crate::{BakeError, BakeOptions, Level};

/// Turns a level into tiles, and again into just the tiles that change when the level does.
///
/// A tile depends only on the settings and on the level near it: not on the order of the level's
/// parts, the number of threads, or which other tiles are baked.
pub struct Baker {
    source: Box<dyn Source>,
    pieces: BTreeSet<PieceId>,
    stale: BTreeSet<TileCoord>,
    workers: Workers<Scratch>,
    /// There is none unless the options ask for links.
    linker: Option<Linker>,
}

impl Baker {
    /// The most tiles in one level.
    pub const MAX_TILES: usize = crate::limits::MAX_TILES;

    /// Prepares `level` for baking. Fails if the options make no sense for it, or leave no floor.
    pub fn new(level: impl Into<Level>, options: &BakeOptions) -> Result<Self, BakeError> {
        let level = level.into();
        let in_degrees = matches!(&level, Level::Outlines(outlines) if outlines.seems_in_degrees);
        Self::prepare(level, options).map_err(|error| {
            if in_degrees && error.is_about_radius() {
                BakeError::Degrees(Box::new(error))
            } else {
                error
            }
        })
    }

    fn prepare(level: Level, options: &BakeOptions) -> Result<Self, BakeError> {
        if !matches!(level, Level::Triangles(_)) {
            options
                .slope_areas
                .require_below(0.0, "left out for a flat level or a ready navmesh")?;
        }
        let source: Box<dyn Source> = match level {
            Level::Grid(grid) => Box::new(GridSource::new(grid, options)?),
            Level::Outlines(outlines) => Box::new(OutlineSource::new(&outlines, options)?),
            Level::Triangles(triangles) => {
                Box::new(VoxelSource::new(triangles, options, &[options.agent(Agent::PERSON)?])?)
            }
            Level::Walkable(triangles) if !triangles.heightmaps().is_empty() => {
                return Err(BakeError::WalkableHeightmap);
            }
            Level::Walkable(triangles) => Box::new(WalkableSource::new(&triangles, options)?),
        };
        let (pieces, stale) = ([PieceId::FIRST].into(), BTreeSet::new());
        let linker =
            Reach::new(options, source.settings(), source.voxel().is_some())?.map(Linker::new);
        let baker = Self { source, pieces, stale, workers: Workers::default(), linker };
        baker.require_floor()?;
        Ok(baker)
    }

    /// The settings that the options and the level led to.
    pub fn settings(&self) -> &Settings {
        self.source.settings()
    }

    /// The width of a voxel, in world units. Only [`Level::Triangles`] has one.
    pub fn voxel(&self) -> Option<f64> {
        self.source.voxel()
    }

    /// What the bake doubts or has left out so far, as sentences to show the user once it is over.
    pub fn warnings(&self) -> Vec<String> {
        self.source.warnings()
    }

    /// The tiles that may hold floor, sorted. All others are empty.
    pub fn coords(&self) -> Vec<TileCoord> {
        let mut coords: Vec<_> = self.source.coords().collect();
        coords.sort_unstable();
        coords
    }

    /// Bakes one tile. It is empty where the level has no floor. Generating its links takes baking
    /// its neighbours too, so [`Self::bake_each`] is then several times quicker for many.
    pub fn bake_tile(&self, coord: TileCoord) -> Result<Tile, BakeError> {
        if self.linker.is_none() {
            return self.bake_floor(coord);
        }
        Ok(self.bake_all(&[coord])?.remove(0))
    }

    fn bake_floor(&self, coord: TileCoord) -> Result<Tile, BakeError> {
        self.workers.with(|scratch| self.bake_with(scratch, coord))
    }

    fn bake_all(&self, coords: &[TileCoord]) -> Result<Vec<Tile>, BakeError> {
        let mut tiles = Vec::with_capacity(coords.len());
        self.bake_each::<BakeError>(coords, |tile| {
            tiles.push(tile);
            Ok(())
        })?;
        Ok(tiles)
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
        each: impl FnMut(Tile) -> Result<(), E>,
    ) -> Result<(), E> {
        let bake = |scratch: &mut Scratch, coord| self.bake_with(scratch, coord);
        let Some(linker) = &self.linker else { return self.workers.for_each(coords, bake, each) };
        let bake_floors = |coords: &[TileCoord], keep: &mut dyn FnMut(Tile)| {
            self.workers.for_each(coords, bake, |tile| {
                keep(tile);
                Ok(())
            })
        };
        linker.for_each(&*self.source, coords, bake_floors, each)
    }

    /// Adds geometry of the level's own kind. The settings stay as they are.
    pub fn add_piece(&mut self, piece: impl Into<Level>) -> Result<PieceId, BakeError> {
        let id = PieceId::unique();
        self.set_piece(id, Some(piece.into()))?;
        self.pieces.insert(id);
        Ok(id)
    }

    /// Gives a piece another place or shape.
    pub fn move_piece(&mut self, id: PieceId, to: impl Into<Level>) -> Result<(), BakeError> {
        self.change_piece(id, Some(to.into()))
    }

    /// Takes a piece out of the level.
    pub fn remove_piece(&mut self, id: PieceId) -> Result<(), BakeError> {
        self.change_piece(id, None)?;
        self.pieces.remove(&id);
        Ok(())
    }

    /// Makes cell `(x, z)` of a grid floor or blocked.
    pub fn set_cell(&mut self, x: usize, z: usize, is_floor: bool) -> Result<(), BakeError> {
        self.stale.extend(self.source.set_cell([x, z], is_floor)?);
        Ok(())
    }

    /// Gives cell `(x, z)` of a grid another area.
    pub fn set_cell_area(&mut self, x: usize, z: usize, area: Area) -> Result<(), BakeError> {
        self.stale.extend(self.source.set_cell_area([x, z], area)?);
        Ok(())
    }

    /// The tiles that edits have touched since the last [`Self::rebake`], sorted.
    pub fn stale(&self) -> impl ExactSizeIterator<Item = TileCoord> {
        self.stale.iter().copied()
    }

    /// Bakes the stale tiles, which are then stale no more. Those with no floor are among them:
    /// insert every one into the mesh.
    pub fn rebake(&mut self) -> Result<Vec<Tile>, BakeError> {
        let tiles = self.bake_all(&Vec::from_iter(self.stale()))?;
        self.stale.clear();
        Ok(tiles)
    }

    fn change_piece(&mut self, id: PieceId, to: Option<Level>) -> Result<(), BakeError> {
        if !self.pieces.contains(&id) {
            return Err(BakeError::Edit("the piece was removed, or belongs to another baker"));
        }
        self.set_piece(id, to)
    }

    /// The links of a tile depend on the tiles round it.
    fn set_piece(&mut self, id: PieceId, to: Option<Level>) -> Result<(), BakeError> {
        let touched = self.source.set_piece(id, to)?;
        match &self.linker {
            Some(linker) => self.stale.extend(touched.into_iter().flat_map(|it| linker.around(it))),
            None => self.stale.extend(touched),
        }
        Ok(())
    }

    fn bake_with(&self, scratch: &mut Scratch, coord: TileCoord) -> Result<Tile, BakeError> {
        scratch.builder.begin(self.settings(), coord);
        self.source.add_layers(coord, scratch)?;
        scratch.builder.finish().map_err(|cause| BakeError::Tile { coord, cause })
    }

    /// Stops at the first tile with floor, which in a sound level is among the first few.
    fn require_floor(&self) -> Result<(), BakeError> {
        for coord in self.source.coords() {
            if !self.bake_floor(coord)?.is_empty() {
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
