//! Bakes a 3D level for several agents at once.

use std::fmt;

use navtile_core::{Agent, Settings, SettingsError, Tile, TileBuilder, TileCoord};

use crate::source::Source;
use crate::voxel::VoxelSource;
use crate::workers::Workers;
use crate::{BakeError, BakeOptions, Triangles};

/// Turns a 3D level into one mesh for each of several agents, and rasterises it only once.
///
/// The meshes share a lattice, which by default suits the smallest agent.
pub struct SizesBaker {
    source: VoxelSource,
    agents: usize,
    workers: Workers<TileBuilder>,
}

impl SizesBaker {
    /// Prepares `level` for `agents`, which must agree in slope.
    ///
    /// `options` may give the voxel, the tile size and areas by slope, and nothing else. Fails if they make no
    /// sense, or if an agent finds no floor.
    pub fn new(
        level: Triangles,
        agents: &[Agent],
        options: &BakeOptions,
    ) -> Result<Self, BakeError> {
        let BakeOptions { radius, height, climb, slope, .. } = *options;
        let given = [("radius", radius), ("height", height), ("climb", climb), ("slope", slope)];
        if let Some(&(name, Some(value))) = given.iter().find(|option| option.1.is_some()) {
            return Err(SettingsError::new(name, value, "left to the agents").into());
        }
        if let Some(value) = options.drop.or(options.jump) {
            return Err(SettingsError::new(
                "drop or jump",
                value,
                "left out: only a Baker generates links",
            )
            .into());
        }
        if agents.is_empty() {
            return Err(SettingsError::new("number of agents", 0.0, "at least 1").into());
        }
        let source = VoxelSource::new(level, options, agents)?;
        let baker = Self { source, agents: agents.len(), workers: Workers::default() };
        baker.require_floor()?;
        Ok(baker)
    }

    /// The settings of each agent's mesh.
    pub fn settings(&self) -> impl ExactSizeIterator<Item = &Settings> {
        (0..self.agents).map(|agent| self.source.agent_settings(agent))
    }

    /// For each agent, as [`Baker::warnings`](crate::Baker::warnings).
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = Vec<String>> {
        (0..self.agents).map(|agent| self.source.agent_warnings(agent))
    }

    /// The tiles that may hold floor, sorted. All others are empty.
    pub fn coords(&self) -> Vec<TileCoord> {
        self.source.coords().collect()
    }

    /// Bakes the whole level, and gives each agent's tiles that hold floor, sorted.
    pub fn bake(&self) -> Result<Vec<Vec<Tile>>, BakeError> {
        let mut meshes = vec![Vec::new(); self.agents];
        self.bake_each::<BakeError>(&self.coords(), |tiles| {
            for (mesh, tile) in meshes.iter_mut().zip(tiles).filter(|(_, tile)| !tile.is_empty()) {
                mesh.push(tile);
            }
            Ok(())
        })?;
        Ok(meshes)
    }

    /// As [`Baker::bake_each`](crate::Baker::bake_each), with one tile for each agent.
    pub fn bake_each<E: From<BakeError>>(
        &self,
        coords: &[TileCoord],
        each: impl FnMut(Vec<Tile>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.workers.for_each(coords, |builder, coord| self.bake_with(builder, coord), each)
    }

    fn bake_with(
        &self,
        builder: &mut TileBuilder,
        coord: TileCoord,
    ) -> Result<Vec<Tile>, BakeError> {
        self.source.rasterise(coord, |stages| {
            let bake = |(agent, settings)| {
                builder.begin(settings, coord);
                self.source.add_agent_layers(agent, coord, stages, builder);
                builder.finish().map_err(|cause| BakeError::Tile { coord, cause })
            };
            self.settings().enumerate().map(bake).collect()
        })
    }

    fn require_floor(&self) -> Result<(), BakeError> {
        let mut lacking: Vec<usize> = (0..self.agents).collect();
        for coord in self.source.coords() {
            let tiles = self.workers.with(|builder| self.bake_with(builder, coord))?;
            lacking.retain(|&agent| tiles[agent].is_empty());
            if lacking.is_empty() {
                return Ok(());
            }
        }
        Err(self.source.why_empty_for(lacking[0]))
    }
}

impl fmt::Debug for SizesBaker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SizesBaker").field("agents", &self.agents).finish_non_exhaustive()
    }
}
