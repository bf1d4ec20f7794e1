//! The edits of a set of meshes: each is checked in every size before it is made in any.

use std::sync::Arc;

use navtile_core::{Obstacle, Tile, TileCoord};

use super::MeshSet;
use crate::door_state::DoorState;
use crate::error::MeshError;
use crate::graph::{Door, DoorId, ObstacleId, OffMeshId, OffMeshLink, RegisteredLink, check_link};
use crate::mesh::obstacles::{Batch, Changes};
use crate::mesh::{Mesh, Rebuild};

/// A [`Rebuild`] of every size, from [`MeshSet::prepare`].
#[derive(Debug)]
#[must_use = "it does nothing until it is committed"]
pub struct SetRebuild(Vec<Rebuild>);

impl SetRebuild {
    /// As [`Rebuild::run`].
    pub fn run(&mut self) {
        self.0.iter_mut().for_each(Rebuild::run);
    }
}

impl MeshSet {
    /// As [`Mesh::add_obstacle`]. It grows by each size's own radius.
    pub fn add_obstacle(&mut self, obstacle: &Obstacle) -> Result<ObstacleId, MeshError> {
        self.batch(|batch| batch.add_obstacle(obstacle))
    }

    /// As [`Mesh::move_obstacle`].
    pub fn move_obstacle(&mut self, id: ObstacleId, to: &Obstacle) -> Result<(), MeshError> {
        self.batch(|batch| batch.move_obstacle(id, to))
    }

    /// As [`Mesh::remove_obstacle`].
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), MeshError> {
        self.batch(|batch| batch.remove_obstacle(id))
    }

    /// As [`Mesh::batch`]. `edit` runs once.
    pub fn batch<T>(
        &mut self,
        edit: impl FnOnce(&mut Batch) -> Result<T, MeshError>,
    ) -> Result<T, MeshError> {
        let (value, first) = self.meshes[0].collect_changes(edit)?;
        let changes = self.changes_for_each(first)?;
        self.meshes.iter_mut().zip(changes).for_each(|(mesh, it)| mesh.apply_changes(it));
        Ok(value)
    }

    /// As [`Mesh::prepare`].
    pub fn prepare<T>(
        &mut self,
        edit: impl FnOnce(&mut Batch) -> Result<T, MeshError>,
    ) -> Result<(T, SetRebuild), MeshError> {
        let (value, first) = self.meshes[0].collect_changes(edit)?;
        let changes = self.changes_for_each(first)?;
        let rebuilds = self.meshes.iter_mut().zip(changes).map(|(it, new)| it.prepare_changes(new));
        Ok((value, SetRebuild(rebuilds.collect())))
    }

    /// As [`Mesh::commit`].
    pub fn commit(&mut self, rebuild: SetRebuild) -> Result<(), MeshError> {
        self.meshes.iter_mut().zip(rebuild.0).try_for_each(|(mesh, it)| mesh.commit(it))
    }

    /// As [`Mesh::add_door`].
    pub fn add_door(&mut self, shape: &Obstacle, state: DoorState) -> Result<DoorId, MeshError> {
        let id = DoorId::unique();
        self.place_door(id, shape, state).map(|()| id)
    }

    /// As [`Mesh::set_door`].
    pub fn set_door(&mut self, id: DoorId, state: DoorState) -> Result<(), MeshError> {
        self.meshes.iter_mut().try_for_each(|mesh| mesh.set_door(id, state))
    }

    /// As [`Mesh::move_door`].
    pub fn move_door(&mut self, id: DoorId, to: &Obstacle) -> Result<(), MeshError> {
        self.place_door(id, to, self.meshes[0].door_state(id)?)
    }

    /// As [`Mesh::remove_door`].
    pub fn remove_door(&mut self, id: DoorId) -> Result<(), MeshError> {
        self.meshes.iter_mut().try_for_each(|mesh| mesh.remove_door(id))
    }

    /// The tiles that are [rebuilt](Mesh::rebuilt) in any size, in ascending order.
    pub fn rebuilt(&self) -> Vec<TileCoord> {
        let mut coords = Vec::from_iter(self.meshes.iter().flat_map(Mesh::rebuilt).copied());
        coords.sort_unstable();
        coords.dedup();
        coords
    }

    /// As [`Mesh::add_off_mesh_link`]. Each size takes it if both ends are on that size's floor.
    pub fn add_off_mesh_link(&mut self, link: &OffMeshLink) -> Result<OffMeshId, MeshError> {
        let id = OffMeshId::unique();
        let links = self.try_map(|mesh| RegisteredLink::new(mesh.settings(), id, link))?;
        self.meshes.iter_mut().zip(links).for_each(|(mesh, link)| mesh.place_off_mesh_link(link));
        Ok(id)
    }

    /// As [`Mesh::set_off_mesh_link`].
    pub fn set_off_mesh_link(&mut self, id: OffMeshId, state: DoorState) -> Result<(), MeshError> {
        state.checked()?;
        self.edit_link(|mesh| mesh.set_off_mesh_link(id, state))
    }

    /// As [`Mesh::move_off_mesh_link`].
    pub fn move_off_mesh_link(&mut self, id: OffMeshId, to: &OffMeshLink) -> Result<(), MeshError> {
        self.try_map(|mesh| check_link(to, mesh.settings()))?;
        self.edit_link(|mesh| mesh.move_off_mesh_link(id, to))
    }

    /// As [`Mesh::remove_off_mesh_link`].
    pub fn remove_off_mesh_link(&mut self, id: OffMeshId) -> Result<(), MeshError> {
        self.edit_link(|mesh| mesh.remove_off_mesh_link(id))
    }

    /// As [`Mesh::rebake_tiles`], with a list of tiles for each size, as `SizesBaker::rebake` gives.
    pub fn rebake_tiles(
        &mut self,
        tiles: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Arc<Tile>>>>,
    ) -> Result<(), MeshError> {
        let tiles = self.checked_tiles(tiles)?;
        self.meshes.iter_mut().zip(tiles).try_for_each(|(mesh, tiles)| mesh.rebake_tiles(tiles))
    }

    /// As [`Mesh::revert_tile`], in every size. Tells whether any had a re-baked tile there.
    pub fn revert_tile(&mut self, coord: TileCoord) -> bool {
        self.meshes.iter_mut().filter_map(|mesh| mesh.revert_tile(coord)).count() > 0
    }

    /// The changes that the first size has collected, and the same for each of the others.
    fn changes_for_each(&self, first: Changes) -> Result<Vec<Changes>, MeshError> {
        let others = self.meshes[1..].iter().map(|mesh| mesh.changes_like(&first));
        let mut changes = others.collect::<Result<Vec<_>, _>>()?;
        changes.insert(0, first);
        Ok(changes)
    }

    fn place_door(
        &mut self,
        id: DoorId,
        shape: &Obstacle,
        state: DoorState,
    ) -> Result<(), MeshError> {
        let doors = self.try_map(|mesh| Door::new(mesh.settings(), id, shape, state))?;
        for (mesh, door) in self.meshes.iter_mut().zip(doors) {
            mesh.apply_doors([(id, Some(door))]);
        }
        Ok(())
    }

    fn try_map<T>(
        &self,
        check: impl Fn(&Mesh) -> Result<T, MeshError>,
    ) -> Result<Vec<T>, MeshError> {
        self.meshes.iter().map(check).collect()
    }

    /// Edits a link in the sizes that have it: one that was generated or pruned is not in all. The
    /// caller has ruled out every failure but a stale handle.
    fn edit_link(
        &mut self,
        edit: impl FnMut(&mut Mesh) -> Result<(), MeshError>,
    ) -> Result<(), MeshError> {
        self.meshes.iter_mut().map(edit).fold(Err(MeshError::StaleOffMeshLink), Result::or)
    }
}
