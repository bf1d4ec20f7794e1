//! The requests that change the meshes, and the names of what they add.

use std::fmt;

use anyhow::{Context, Result, ensure};
use navtile::{
    DoorId, DoorState, Obstacle, ObstacleId, OffMeshId, OffMeshLink, OffMeshState, TileCoord,
};

use super::Session;
use crate::commands::run::reply::Reply;
use crate::commands::run::request::{Corner, HeightRange};
use crate::input::cannot_read;

#[derive(PartialEq, Eq, Hash)]
pub enum VolumeKind {
    Obstacle,
    Area,
}

/// What a script calls an obstacle or a painted area. Each kind has ids of its own.
#[derive(PartialEq, Eq, Hash)]
pub struct VolumeName {
    pub kind: VolumeKind,
    pub id: String,
}

impl fmt::Display for VolumeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            VolumeKind::Obstacle => write!(f, "obstacle {:?}", self.id),
            VolumeKind::Area => write!(f, "area {:?}", self.id),
        }
    }
}

pub fn prism(polygon: Vec<Corner>, heights: Option<HeightRange>) -> Obstacle {
    let prism = Obstacle::polygon(polygon);
    match heights {
        Some(HeightRange(low, high)) => prism.between(low, high),
        None => prism,
    }
}

impl Session {
    pub(super) fn add_link(&mut self, link: &OffMeshLink, id: String) -> Result<Reply> {
        ensure!(!self.links.contains_key(&id), "there is already a link {id:?}");
        let handle = self
            .meshes
            .add_off_mesh_link(link)
            .with_context(|| format!("cannot add the link {id:?}"))?;
        self.links.insert(id.clone(), handle);
        self.link_names.insert(handle, id);
        self.link_state(handle)
    }

    pub(super) fn link(&self, id: &str) -> Result<OffMeshId> {
        self.links.get(id).copied().with_context(|| format!("there is no link {id:?}"))
    }

    pub(super) fn link_state(&self, handle: OffMeshId) -> Result<Reply> {
        let state = match self.meshes[0].off_mesh_state(handle)? {
            OffMeshState::Attached => "attached",
            OffMeshState::NeedsTiles => "needs_tiles",
            _ => "off_mesh",
        };
        Ok(Reply::State { state })
    }

    pub(super) fn remove_link(&mut self, id: &str) -> Result<Reply> {
        let handle = self.link(id)?;
        self.links.remove(id);
        self.link_names.remove(&handle);
        self.meshes.remove_off_mesh_link(handle)?;
        Ok(Reply::State { state: "removed" })
    }

    pub(super) fn add_door(
        &mut self,
        id: String,
        shape: &Obstacle,
        state: DoorState,
    ) -> Result<Reply> {
        ensure!(!self.doors.contains_key(&id), "there is already a door {id:?}");
        let added = self.meshes.add_door(shape, state);
        let handle = added.with_context(|| format!("cannot add the door {id:?}"))?;
        self.doors.insert(id, handle);
        Ok(Reply::changed(&self.meshes.rebuilt()))
    }

    pub(super) fn door(&self, id: &str) -> Result<DoorId> {
        self.doors.get(id).copied().with_context(|| format!("there is no door {id:?}"))
    }

    pub(super) fn volume(&self, name: &VolumeName) -> Result<ObstacleId> {
        self.volumes.get(name).copied().with_context(|| format!("there is no {name}"))
    }

    pub(super) fn add_volume(
        &mut self,
        kind: VolumeKind,
        id: String,
        volume: &Obstacle,
    ) -> Result<Reply> {
        let name = VolumeName { kind, id };
        ensure!(!self.volumes.contains_key(&name), "there is already an {name}");
        let handle =
            self.meshes.add_obstacle(volume).with_context(|| format!("cannot add the {name}"))?;
        self.volumes.insert(name, handle);
        Ok(Reply::changed(&self.meshes.rebuilt()))
    }

    pub(super) fn remove_volume(&mut self, kind: VolumeKind, id: String) -> Result<Reply> {
        let name = VolumeName { kind, id };
        self.meshes.remove_obstacle(self.volume(&name)?)?;
        self.volumes.remove(&name);
        Ok(Reply::changed(&self.meshes.rebuilt()))
    }

    pub(super) fn load(&mut self, coord: TileCoord) -> Result<Reply> {
        let mut tiles = Vec::new();
        for (world, mesh) in self.worlds.sizes().iter().zip(self.meshes.sizes()) {
            let tile = if mesh.tile(coord).is_none() { world.read_tile(coord) } else { Ok(None) };
            tiles.push(tile.with_context(|| cannot_read(&self.world_path))?);
        }
        let loaded = tiles.iter().any(Option::is_some).then_some(coord);
        self.meshes.insert_tiles(tiles)?;
        Ok(Reply::changed(loaded.as_slice()))
    }

    pub(super) fn unload(&mut self, coord: TileCoord) -> Reply {
        Reply::changed(self.meshes.remove_tile(coord).then_some(coord).as_slice())
    }
}
