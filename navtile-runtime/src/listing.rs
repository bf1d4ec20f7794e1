//! What a snapshot tells about its obstacles, doors and off-mesh links.

use navtile_core::Obstacle;

use crate::door_state::DoorState;
use crate::error::MeshError;
use crate::graph::{
    DoorId, ObstacleId, OffMeshId, OffMeshLink, OffMeshState, PolygonId, SnapFailure,
};
use crate::snapshot::Snapshot;

impl Snapshot {
    /// The obstacles and painted volumes as they were given, in no fixed order.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.graph.obstacles.iter().map(|(id, placed)| (id, &placed.given))
    }

    /// The doors, each with its shape as it was given and its state, in no fixed order.
    pub fn doors(&self) -> impl Iterator<Item = (DoorId, &Obstacle, DoorState)> {
        self.graph.doors.iter().map(|(id, door)| (id, &door.item.given, door.state))
    }

    /// Whether a door is open, shut or locked.
    pub fn door_state(&self, id: DoorId) -> Result<DoorState, MeshError> {
        self.graph.doors.get(id).map(|door| door.state).ok_or(MeshError::StaleDoor)
    }

    /// The doors that lie over a polygon, in no fixed order. Those over a path's corridor are the
    /// doors that it passes.
    pub fn doors_over(&self, id: PolygonId) -> Result<impl Iterator<Item = DoorId>, MeshError> {
        self.graph.resolve(id).map(|polygon| polygon.loaded.doors_over(polygon.stored))
    }

    /// The off-mesh links, usable or not, in no fixed order.
    pub fn off_mesh_links(&self) -> impl Iterator<Item = (OffMeshId, &OffMeshLink)> {
        self.graph.off_mesh.links.iter().map(|(id, entry)| (id, &entry.item.link))
    }

    /// Whether an off-mesh link is open, shut or locked.
    pub fn off_mesh_door_state(&self, id: OffMeshId) -> Result<DoorState, MeshError> {
        self.graph.off_mesh.links.get(id).map(|it| it.state).ok_or(MeshError::StaleOffMeshLink)
    }

    /// Whether both ends of an off-mesh link are on the mesh now, and if not, why.
    pub fn off_mesh_state(&self, id: OffMeshId) -> Result<OffMeshState, MeshError> {
        let entry = self.graph.off_mesh.links.get(id).ok_or(MeshError::StaleOffMeshLink)?;
        let [from, to] = self.graph.snap_link(&entry.item);
        Ok(match from.err().max(to.err()) {
            None => OffMeshState::Attached,
            Some(SnapFailure::Unloaded) => OffMeshState::NeedsTiles,
            Some(SnapFailure::NoFloor) => OffMeshState::OffMesh,
        })
    }
}
