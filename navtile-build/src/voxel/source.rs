//! The source for triangles: it holds the level's pieces, and runs the voxel stages on each tile.

use std::collections::BTreeMap;

use navtile_core::{Agent, BoxIndex, DVec3, Settings, Tile, TileCoord};

use super::Stages;
use super::config::{VoxelAgent, VoxelConfig};
use super::diagnosis::why_empty;
use super::findings::Findings;
use super::piece::{CELLS_ACROSS, Piece, TileSet};
use super::raster::Raster;
use super::triangle::{Extent, place_all};
use super::window::Window;
use crate::limits::MAX_SPANS;
use crate::scratch::Scratch;
use crate::source::Source;
use crate::workers::Workers;
use crate::{BakeError, BakeOptions, Level, PieceId, Triangles};

pub(crate) struct VoxelSource {
    config: VoxelConfig,
    /// The agents, in voxels. There is at least one.
    sizes: Vec<VoxelAgent>,
    pieces: BTreeMap<PieceId, Piece>,
    /// Finds the pieces near a tile.
    bins: BoxIndex<PieceId, CELLS_ACROSS>,
    stages: Workers<Stages>,
    findings: Findings,
}

impl VoxelSource {
    /// There must be at least one agent. The agent in `options` plays no part.
    pub fn new(
        level: Triangles,
        options: &BakeOptions,
        agents: &[Agent],
    ) -> Result<Self, BakeError> {
        let (config, sizes) = VoxelConfig::new(options, agents)?;
        let piece = Piece::new(level, &config)?;
        let (pieces, bins, stages, findings) = Default::default();
        let mut source = Self { config, sizes, pieces, bins, stages, findings };
        source.insert(PieceId::FIRST, piece);
        Ok(source)
    }

    /// Voxels along a tile.
    pub(super) fn tile_voxels(&self) -> usize {
        self.config.voxels
    }

    /// Adds the triangles round `tile` to a raster that has begun.
    ///
    /// A column's spans are a list from the bottom up. The triangles of a tall building go in from
    /// the top down, so that none has to pass all the storeys below it.
    pub(super) fn fill(&self, tile: TileCoord, raster: &mut Raster) -> Result<(), BakeError> {
        let mut deferred = Vec::new();
        for piece in self.near(tile) {
            piece.rasterise_terrain(tile, &self.config, raster);
            if raster.solid.spans.len() > MAX_SPANS {
                return Err(BakeError::TooManyStoreys(tile));
            }
            for triangle in piece.triangles_near(tile) {
                if raster.solid.is_shallow() {
                    piece.rasterise(triangle, raster);
                } else {
                    deferred.push((piece.top(triangle), piece, triangle));
                }
            }
        }
        deferred.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, piece, triangle) in deferred {
            piece.rasterise(triangle, raster);
            if raster.solid.spans.len() > MAX_SPANS {
                return Err(BakeError::TooManyStoreys(tile));
            }
        }
        Ok(())
    }

    /// Visits, in world units, every triangle with area that may reach into the window of `tile`,
    /// and some that only come near it. Each is visited once, in no fixed order.
    pub fn for_each_triangle_near(&self, tile: TileCoord, mut visit: impl FnMut([DVec3; 3])) {
        for piece in self.near(tile) {
            piece.triangles_near(tile).for_each(|index| visit(piece.triangles.corners(index)));
            piece.terrain_near(tile, &self.config).for_each(&mut visit);
        }
    }

    /// Visits the same triangles as [`Self::for_each_triangle_near`], for a stage that needs few of
    /// them. Each comes as its extent, and a function that gives its corners in voxel units.
    #[inline]
    pub(super) fn for_each_extent_near(
        &self,
        tile: TileCoord,
        mut visit: impl FnMut(&Extent, &dyn Fn() -> [DVec3; 3]),
    ) {
        for piece in self.near(tile) {
            for index in piece.triangles_near(tile) {
                visit(&piece.extents[index], &|| piece.corners(index));
            }
            piece.terrain_near(tile, &self.config).for_each(|corners| {
                let placed = place_all(&self.config, corners);
                visit(&Extent::of(placed), &|| placed);
            });
        }
    }

    pub(super) fn near(&self, tile: TileCoord) -> impl Iterator<Item = &Piece> {
        self.bins.near(tile).map(|id| &self.pieces[id])
    }

    fn insert(&mut self, id: PieceId, piece: Piece) {
        if let Some(bounds) = piece.bounds {
            self.bins.insert(bounds, &id);
        }
        self.pieces.insert(id, piece);
    }
}

impl Source for VoxelSource {
    fn settings(&self) -> Vec<Settings> {
        self.sizes.iter().map(|size| size.settings).collect()
    }

    fn voxel(&self) -> Option<f64> {
        Some(self.config.voxel)
    }

    fn coords(&self) -> Box<dyn Iterator<Item = TileCoord> + '_> {
        let floors = self.pieces.values().map(|piece| &piece.floor);
        Box::new(TileSet::union(floors).into_tiles())
    }

    /// One heightfield serves every size.
    fn bake(&self, tile: TileCoord, scratch: &mut Scratch) -> Result<Vec<Tile>, BakeError> {
        let mut volumes: Vec<_> = self.near(tile).flat_map(|piece| piece.volumes(tile)).collect();
        volumes.sort_unstable_by_key(|volume| volume.area);
        self.stages.with(|stages| {
            stages.raster.begin(&self.config, self.config.origin(tile));
            self.fill(tile, &mut stages.raster)?;
            let bake = |(size, agent): (usize, &VoxelAgent)| {
                scratch.build(&agent.settings, tile, |scratch| {
                    let window = Window::of_tile(self, &self.config, agent, tile);
                    let finding = stages.add_layers(tile, &volumes, &window, &mut scratch.builder);
                    self.findings.record(size, tile, finding);
                    Ok(())
                })
            };
            self.sizes.iter().enumerate().map(bake).collect()
        })
    }

    fn for_each_triangle_near(&self, tile: TileCoord, visit: &mut dyn FnMut([DVec3; 3])) {
        Self::for_each_triangle_near(self, tile, visit);
    }

    fn warnings(&self, size: usize) -> Vec<String> {
        self.findings.warnings(size, self.config.voxel)
    }

    fn why_empty(&self, size: usize) -> BakeError {
        let pieces = self.pieces.values().map(|piece| &piece.triangles);
        why_empty(pieces, &self.config, self.sizes[size].settings.agent())
    }

    fn set_piece(&mut self, id: PieceId, to: Option<Level>) -> Result<Vec<TileCoord>, BakeError> {
        let new = match to {
            Some(Level::Triangles(triangles)) => Some(Piece::new(triangles, &self.config)?),
            Some(_) => return Err(BakeError::Edit("the pieces of a 3D level must be triangles")),
            None => None,
        };
        let old = self.pieces.get(&id);
        let touched = old.into_iter().chain(&new).map(|piece| piece.touched(&self.config));
        let touched = touched.collect::<Result<Vec<_>, _>>()?;
        if let Some(bounds) = self.pieces.remove(&id).and_then(|piece| piece.bounds) {
            self.bins.remove(bounds, |&other| other == id);
        }
        if let Some(piece) = new {
            self.insert(id, piece);
        }
        Ok(TileSet::union(touched.iter()).into_tiles().collect())
    }
}
