//! The square of voxels that is being baked for one agent, and the level that lies under it.

use std::ops::RangeInclusive;

use navtile_core::{DVec3, TileCoord};

use super::VoxelSource;
use super::config::{VoxelAgent, VoxelConfig};

/// A tile with its apron, or a smaller square that is baked to judge a speck.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub source: &'a VoxelSource,
    pub agent: &'a VoxelAgent,
    /// The apron is the one that this agent needs, so that other agents never show in its mesh.
    pub config: VoxelConfig,
    /// The first voxel of the apron.
    pub origin: [i64; 2],
}

impl<'a> Window<'a> {
    pub fn of_tile(
        source: &'a VoxelSource,
        config: &VoxelConfig,
        agent: &'a VoxelAgent,
        tile: TileCoord,
    ) -> Self {
        let config = VoxelConfig { apron: agent.apron, ..*config };
        Self { source, agent, config, origin: config.origin(tile) }
    }

    /// The columns or rows of corners that are inside the apron, or up to `beyond` into it.
    pub fn corners(&self, beyond: usize) -> RangeInclusive<usize> {
        self.config.apron - beyond..=self.config.apron + self.config.voxels + beyond
    }

    /// The tiles that the square inside the apron overlaps.
    pub fn tiles(&self) -> impl Iterator<Item = TileCoord> + use<> {
        let (apron, size) = (self.config.apron as i64, self.config.voxels as i64);
        let tile_voxels = self.source.tile_voxels() as i64;
        let [columns, rows] = self.origin.map(|origin| {
            let tile = |voxel: i64| (origin + apron + voxel).div_euclid(tile_voxels) as i32;
            tile(0)..=tile(size - 1)
        });
        rows.flat_map(move |z| columns.clone().map(move |x| TileCoord::new(x, z)))
    }

    /// The window's first corner, in voxels from the world's origin.
    pub fn offset(&self) -> DVec3 {
        DVec3::new(self.origin[0] as f64, 0.0, self.origin[1] as f64)
    }
}
