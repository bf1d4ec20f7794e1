//! Runs a bake for any number of sizes of agent: one tile, or many in parallel.

use std::collections::BTreeSet;
use std::fmt;

use navtile_core::{Agent, Area, Settings, SettingsError, Tile, TileCoord};

use crate::grid::GridSource;
use crate::links::Linker;
use crate::outlines::OutlineSource;
use crate::scratch::Scratch;
use crate::source::{PieceId, Source};
use crate::voxel::VoxelSource;
use crate::walkable::WalkableSource;
use crate::workers::Workers;
use crate::{BakeError, BakeOptions, Level, Outlines, Triangles};

/// A [`Baker`](crate::Baker) for several sizes of agent, which are numbered in the order given.
///
/// The sizes share a grid of tiles, which by default suits the smallest. A 3D level is rasterised
/// only once. Each edit of the level holds for all sizes.
pub struct SizesBaker {
    source: Box<dyn Source>,
    settings: Vec<Settings>,
    pieces: BTreeSet<PieceId>,
    stale: BTreeSet<TileCoord>,
    workers: Workers<Scratch>,
    /// There is none unless the options ask for links.
    linker: Option<Linker>,
}

impl SizesBaker {
    /// Prepares `level` for `agents`. For a level that is baked through voxels they must agree in
    /// slope.
    ///
    /// `options` must leave the radius, height, climb and slope to the agents. Fails if they make no
    /// sense, or if an agent finds no floor.
    pub fn new(
        level: impl Into<Level>,
        agents: &[Agent],
        options: &BakeOptions,
    ) -> Result<Self, BakeError> {
        Self::with_options(level.into(), &Self::options_for(agents, options)?)
    }

    /// A baker of a 3D level that has nothing in it yet. Build the level with [`Self::add_piece`].
    pub fn empty_3d(agents: &[Agent], options: &BakeOptions) -> Result<Self, BakeError> {
        Self::prepare(Triangles::default().into(), &Self::options_for(agents, options)?)
    }

    /// As [`Self::empty_3d`], for pieces that are [`Outlines`]. With no level to choose it by,
    /// `options` must give the tile size.
    pub fn empty_flat(agents: &[Agent], options: &BakeOptions) -> Result<Self, BakeError> {
        let rule = "given for a flat level that starts empty";
        SettingsError::require("tile size", 0.0, options.tile_size.is_some(), rule)?;
        Self::prepare(Outlines::default().into(), &Self::options_for(agents, options)?)
    }

    fn options_for(agents: &[Agent], options: &BakeOptions) -> Result<Vec<BakeOptions>, BakeError> {
        let BakeOptions { radius, height, climb, slope, .. } = *options;
        let given = [("radius", radius), ("height", height), ("climb", climb), ("slope", slope)];
        if let Some(&(name, Some(value))) = given.iter().find(|option| option.1.is_some()) {
            return Err(SettingsError::new(name, value, "left to the agents").into());
        }
        if agents.is_empty() {
            return Err(SettingsError::new("number of agents", 0.0, "at least 1").into());
        }
        Ok(agents.iter().map(|agent| options.with_agent(agent)).collect())
    }

    /// There must be at least one size, and their options may differ only in the agent.
    pub(crate) fn with_options(level: Level, sizes: &[BakeOptions]) -> Result<Self, BakeError> {
        let in_degrees = matches!(&level, Level::Outlines(outlines) if outlines.seems_in_degrees);
        let baker = Self::prepare(level, sizes);
        baker.and_then(|baker| baker.require_floor().map(|()| baker)).map_err(|error| {
            if in_degrees && error.is_about_radius() {
                BakeError::Degrees(Box::new(error))
            } else {
                error
            }
        })
    }

    fn prepare(level: Level, sizes: &[BakeOptions]) -> Result<Self, BakeError> {
        let options = &sizes[0];
        if !matches!(level, Level::Triangles(_)) {
            options
                .slope_areas
                .require_below(0.0, "left out for a flat level or a ready navmesh")?;
        }
        let agents = sizes.iter().map(|size| size.agent_for(&level));
        let agents = agents.collect::<Result<Vec<_>, _>>()?;
        let source: Box<dyn Source> = match level {
            Level::Grid(grid) => Box::new(GridSource::for_sizes(grid, sizes)?),
            Level::Outlines(outlines) => Box::new(OutlineSource::for_sizes(&outlines, sizes)?),
            Level::Triangles(triangles) => Box::new(VoxelSource::new(triangles, options, &agents)?),
            Level::Walkable(triangles) if !triangles.heightmaps().is_empty() => {
                return Err(BakeError::WalkableHeightmap);
            }
            Level::Walkable(triangles) => Box::new(WalkableSource::for_sizes(&triangles, sizes)?),
        };
        let settings = source.settings();
        Ok(Self {
            linker: Linker::new(options, &settings, source.voxel().is_some())?,
            source,
            settings,
            pieces: [PieceId::FIRST].into(),
            stale: BTreeSet::new(),
            workers: Workers::default(),
        })
    }

    /// The settings of each size's mesh.
    pub fn settings(&self) -> std::slice::Iter<'_, Settings> {
        self.settings.iter()
    }

    /// As [`Baker::voxel`](crate::Baker::voxel). All sizes have the same.
    pub fn voxel(&self) -> Option<f64> {
        self.source.voxel()
    }

    /// For each size, as [`Baker::warnings`](crate::Baker::warnings).
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = Vec<String>> {
        (0..self.settings.len()).map(|size| self.source.warnings(size))
    }

    /// The tiles that may hold floor for some size, sorted. All others are empty.
    pub fn coords(&self) -> Vec<TileCoord> {
        let mut coords = Vec::from_iter(self.source.coords());
        coords.sort_unstable();
        coords.dedup();
        coords
    }

    /// As [`Baker::bake_tile`](crate::Baker::bake_tile), with one tile for each size.
    pub fn bake_tile(&self, coord: TileCoord) -> Result<Vec<Tile>, BakeError> {
        if self.linker.is_none() {
            return self.bake_floors(coord);
        }
        Ok(self.bake_by_size(&[coord], |_| true)?.into_iter().flatten().collect())
    }

    /// Bakes the whole level, and gives each size's tiles that hold floor, sorted.
    pub fn bake(&self) -> Result<Vec<Vec<Tile>>, BakeError> {
        self.bake_by_size(&self.coords(), |tile| !tile.is_empty())
    }

    /// As [`Baker::bake_each`](crate::Baker::bake_each), with one tile for each size.
    pub fn bake_each<E: From<BakeError>>(
        &self,
        coords: &[TileCoord],
        each: impl FnMut(Vec<Tile>) -> Result<(), E>,
    ) -> Result<(), E> {
        let bake = |scratch: &mut Scratch, coord| self.source.bake(coord, scratch);
        let Some(linker) = &self.linker else { return self.workers.for_each(coords, bake, each) };
        let bake_floors = |coords: &[TileCoord], keep: &mut dyn FnMut(Vec<Tile>)| {
            self.workers.for_each(coords, bake, |tiles| {
                keep(tiles);
                Ok(())
            })
        };
        linker.for_each(&*self.source, coords, bake_floors, each)
    }

    /// As [`Baker::add_piece`](crate::Baker::add_piece).
    pub fn add_piece(&mut self, piece: impl Into<Level>) -> Result<PieceId, BakeError> {
        let id = PieceId::unique();
        self.set_piece(id, Some(piece.into()))?;
        self.pieces.insert(id);
        Ok(id)
    }

    /// As [`Baker::move_piece`](crate::Baker::move_piece).
    pub fn move_piece(&mut self, id: PieceId, to: impl Into<Level>) -> Result<(), BakeError> {
        self.change_piece(id, Some(to.into()))
    }

    /// As [`Baker::remove_piece`](crate::Baker::remove_piece).
    pub fn remove_piece(&mut self, id: PieceId) -> Result<(), BakeError> {
        self.change_piece(id, None)?;
        self.pieces.remove(&id);
        Ok(())
    }

    /// As [`Baker::set_cell`](crate::Baker::set_cell).
    pub fn set_cell(&mut self, x: usize, z: usize, is_floor: bool) -> Result<(), BakeError> {
        self.stale.extend(self.source.set_cell([x, z], is_floor)?);
        Ok(())
    }

    /// As [`Baker::set_cell_area`](crate::Baker::set_cell_area).
    pub fn set_cell_area(&mut self, x: usize, z: usize, area: Area) -> Result<(), BakeError> {
        self.stale.extend(self.source.set_cell_area([x, z], area)?);
        Ok(())
    }

    /// The tiles that edits have touched for any size since the last [`Self::rebake`], sorted.
    pub fn stale(&self) -> impl ExactSizeIterator<Item = TileCoord> {
        self.stale.iter().copied()
    }

    /// As [`Baker::rebake`](crate::Baker::rebake), with a list of tiles for each size.
    pub fn rebake(&mut self) -> Result<Vec<Vec<Tile>>, BakeError> {
        let tiles = self.bake_by_size(&Vec::from_iter(self.stale()), |_| true)?;
        self.stale.clear();
        Ok(tiles)
    }

    /// As [`Baker::clear_stale`](crate::Baker::clear_stale).
    pub fn clear_stale(&mut self) {
        self.stale.clear();
    }

    fn bake_floors(&self, coord: TileCoord) -> Result<Vec<Tile>, BakeError> {
        self.workers.with(|scratch| self.source.bake(coord, scratch))
    }

    fn bake_by_size(
        &self,
        coords: &[TileCoord],
        is_kept: fn(&Tile) -> bool,
    ) -> Result<Vec<Vec<Tile>>, BakeError> {
        let mut sizes = vec![Vec::new(); self.settings.len()];
        self.bake_each::<BakeError>(coords, |tiles| {
            for (size, tile) in sizes.iter_mut().zip(tiles).filter(|(_, tile)| is_kept(tile)) {
                size.push(tile);
            }
            Ok(())
        })?;
        Ok(sizes)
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

    /// Fails, with the likely cause, if the level as it now is leaves some size no floor.
    ///
    /// It bakes until each size has a tile with floor, which in a sound level is among the first few.
    pub fn require_floor(&self) -> Result<(), BakeError> {
        let mut lacking = Vec::from_iter(0..self.settings.len());
        for coord in self.source.coords() {
            let tiles = self.bake_floors(coord)?;
            lacking.retain(|&size| tiles[size].is_empty());
            if lacking.is_empty() {
                return Ok(());
            }
        }
        Err(self.source.why_empty(lacking[0]))
    }
}

impl fmt::Debug for SizesBaker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SizesBaker").field("settings", &self.settings).finish_non_exhaustive()
    }
}
