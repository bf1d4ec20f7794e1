//! [`MeshSet`]: a mesh for each size of agent, kept in step.
//!
//! Every size has the same obstacles and doors, under the same handles. So an edit that the first
//! size accepts is stale in no other, and only a shape can still be refused there.

mod edits;
mod save;

use std::ops::Index;
use std::sync::Arc;

use navtile_core::{Settings, Tile, TileCoord};

use crate::error::{MeshError, check_sizes};
use crate::format::{WorldError, WorldSet};
use crate::mesh::{LinkHandles, Mesh};
use crate::snapshot::Snapshot;
pub use edits::SetRebuild;

/// A [`Mesh`] for each size of agent. `meshes[n]` is that of size n, for queries, followers and
/// planners.
///
/// An edit is made once, in all sizes or in none, and its handle is valid in each size's mesh.
/// A clone shares all its tiles with the original.
#[derive(Clone, Debug)]
pub struct MeshSet {
    /// There is at least one, and all have the same tile size.
    meshes: Vec<Mesh>,
}

impl MeshSet {
    /// As [`Mesh::new`], for from 1 to 255 sizes, which must agree in tile size.
    pub fn new<'a>(sizes: impl IntoIterator<Item = &'a Settings>) -> Result<Self, MeshError> {
        let sizes = Vec::from_iter(sizes);
        check_sizes(sizes.iter().copied())?;
        Ok(Self { meshes: sizes.into_iter().map(Mesh::new).collect() })
    }

    /// As [`Mesh::for_world`].
    pub fn for_worlds(worlds: &WorldSet) -> Self {
        let mut handles = LinkHandles::for_sizes(worlds.sizes().len());
        let meshes = worlds.sizes().iter().map(|it| Mesh::for_world_with(it, &mut handles));
        Self { meshes: meshes.collect() }
    }

    /// As [`Mesh::load`].
    pub fn load(worlds: &WorldSet) -> Result<Self, WorldError> {
        let mut handles = LinkHandles::for_sizes(worlds.sizes().len());
        Ok(Self { meshes: worlds.try_map(|world| Mesh::load_with(world, &mut handles))? })
    }

    /// As [`Mesh::from_tiles`], with a list of tiles for each size.
    pub fn from_tiles<'a>(
        sizes: impl IntoIterator<Item = &'a Settings>,
        tiles: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Arc<Tile>>>>,
    ) -> Result<Self, MeshError> {
        let (sizes, tiles) = (Vec::from_iter(sizes), Vec::from_iter(tiles));
        check_sizes(sizes.iter().copied())?;
        MeshError::size_count(tiles.len(), sizes.len())?;
        let meshes = sizes.into_iter().zip(tiles).map(|(it, tiles)| Mesh::from_tiles(it, tiles));
        Ok(Self { meshes: meshes.collect::<Result<_, _>>()? })
    }

    /// The mesh of each size. There is at least one.
    pub fn sizes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// The mesh of one size, or an error that says how many there are.
    pub fn size(&self, size: usize) -> Result<&Mesh, MeshError> {
        self.meshes.get(size).ok_or(MeshError::NoSize { size, count: self.meshes.len() })
    }

    /// A [snapshot](Mesh::snapshot) of each size, all of the same moment.
    pub fn snapshots(&self) -> Vec<Snapshot> {
        self.meshes.iter().map(Mesh::snapshot).collect()
    }

    /// As [`Mesh::insert_tiles`], with a list of tiles for each size.
    pub fn insert_tiles(
        &mut self,
        tiles: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Arc<Tile>>>>,
    ) -> Result<(), MeshError> {
        let tiles = self.checked_tiles(tiles)?;
        self.meshes.iter_mut().zip(tiles).try_for_each(|(mesh, tiles)| mesh.insert_tiles(tiles))
    }

    /// As [`Mesh::remove_tile`], in every size. Tells whether any had the tile loaded.
    pub fn remove_tile(&mut self, coord: TileCoord) -> bool {
        self.meshes.iter_mut().filter_map(|mesh| mesh.remove_tile(coord)).count() > 0
    }

    /// As [`Mesh::shrink`].
    pub fn shrink(&mut self) {
        self.meshes.iter_mut().for_each(Mesh::shrink);
    }

    /// As [`Mesh::survey`].
    pub fn survey(&mut self) {
        self.meshes.iter_mut().for_each(Mesh::survey);
    }

    /// As [`Mesh::adopt_index`], for all sizes or for none.
    pub fn adopt_index(&mut self, surveyed: &Self) -> bool {
        self.meshes.len() == surveyed.meshes.len()
            && self.meshes.iter().zip(&surveyed.meshes).all(|(it, other)| it.has_floor_of(other))
            && self.meshes.iter_mut().zip(&surveyed.meshes).all(|(it, other)| it.adopt_index(other))
    }

    /// The caller may load and unload tiles, but must make no edit.
    pub(crate) fn sizes_mut(&mut self) -> &mut [Mesh] {
        &mut self.meshes
    }

    fn checked_tiles(
        &self,
        tiles: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Arc<Tile>>>>,
    ) -> Result<Vec<Vec<Arc<Tile>>>, MeshError> {
        let tiles = Vec::from_iter(tiles);
        MeshError::size_count(tiles.len(), self.meshes.len())?;
        self.meshes.iter().zip(tiles).map(|(mesh, tiles)| mesh.checked_tiles(tiles)).collect()
    }
}

/// Inserts the tile of each size that has one, or none of them if any is refused.
pub(crate) fn insert_in_each(
    meshes: &mut [Mesh],
    tiles: Vec<Option<Arc<Tile>>>,
) -> Result<(), MeshError> {
    // The first size checks its own tile before anything has changed.
    for (mesh, tile) in meshes.iter().zip(&tiles).skip(1) {
        tile.iter().try_for_each(|tile| mesh.check_tile(tile))?;
    }
    let mut pairs = meshes.iter_mut().zip(tiles);
    pairs.try_for_each(|(mesh, tile)| tile.map_or(Ok(()), |tile| mesh.insert_tile(tile)))
}

impl From<Mesh> for MeshSet {
    fn from(mesh: Mesh) -> Self {
        Self { meshes: vec![mesh] }
    }
}

impl Index<usize> for MeshSet {
    type Output = Mesh;

    #[inline]
    fn index(&self, size: usize) -> &Mesh {
        &self.meshes[size]
    }
}
