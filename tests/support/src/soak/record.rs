//! A plain record of the edits that the mesh should hold, and the operations on saves and re-bakes.

use std::collections::BTreeMap;
use std::sync::Arc;

use navtile::{
    DoorId, DoorState, Mesh, Obstacle, ObstacleId, OffMeshId, OffMeshLink, Side, Tile, TileCoord,
    World,
};

use super::Soak;
use crate::scene::rebaked_tile;

/// A door or a link.
#[derive(Clone)]
pub struct Switched<Id, T> {
    pub id: Id,
    pub item: T,
    pub state: DoorState,
}

/// Each obstacle, door and link has a user's number of its own.
#[derive(Clone, Default)]
pub struct Record {
    pub obstacles: Vec<(ObstacleId, Obstacle)>,
    pub doors: Vec<Switched<DoorId, Obstacle>>,
    pub links: Vec<Switched<OffMeshId, OffMeshLink>>,
    pub rebaked: BTreeMap<TileCoord, Arc<Tile>>,
}

impl Record {
    /// A mesh of `world` with these edits, each made once, and none of the world's tiles loaded.
    /// The record takes that mesh's handles.
    pub fn make(&mut self, world: &World) -> Mesh {
        let mut mesh = Mesh::for_world(world);
        for (id, obstacle) in &mut self.obstacles {
            *id = mesh.add_obstacle(obstacle).unwrap();
        }
        for door in &mut self.doors {
            door.id = mesh.add_door(&door.item, door.state).unwrap();
        }
        for link in &mut self.links {
            link.id = mesh.add_off_mesh_link(&link.item).unwrap();
            mesh.set_off_mesh_link(link.id, link.state).unwrap();
        }
        mesh.rebake_tiles(self.rebaked.values().cloned()).unwrap();
        mesh
    }

    /// Takes every edit back, one by one.
    pub fn undo(self, mesh: &mut Mesh) {
        self.obstacles.into_iter().for_each(|(id, _)| mesh.remove_obstacle(id).unwrap());
        self.doors.into_iter().for_each(|door| mesh.remove_door(door.id).unwrap());
        self.links.into_iter().for_each(|link| mesh.remove_off_mesh_link(link.id).unwrap());
        self.rebaked.into_keys().for_each(|coord| _ = mesh.revert_tile(coord).unwrap());
    }

    /// Finds the handles by the user's numbers, as a game does after restoring a save.
    fn find_handles(&mut self, mesh: &Mesh) {
        let ids = BTreeMap::from_iter(mesh.obstacles().map(|(id, it)| (it.user(), id)));
        self.obstacles.iter_mut().for_each(|(id, obstacle)| *id = ids[&obstacle.user()]);
        let ids = BTreeMap::from_iter(mesh.doors().map(|(id, it, _)| (it.user(), id)));
        self.doors.iter_mut().for_each(|door| door.id = ids[&door.item.user()]);
        let ids = BTreeMap::from_iter(mesh.off_mesh_links().map(|(id, it)| (it.user, id)));
        self.links.iter_mut().for_each(|link| link.id = ids[&link.item.user]);
    }
}

impl Soak<'_> {
    /// Re-bakes or reverts a place, loaded or not, which may lie beyond the world's edge. Up to a
    /// sixth of the places are re-baked at a time.
    pub(super) fn rebake(&mut self) {
        let rebaked = &mut self.record.rebaked;
        let index = self.rng.usize(..self.coords.len() / 3 + 2);
        if let Some(&coord) = rebaked.keys().nth(index) {
            return assert_eq!(self.mesh.revert_tile(coord), rebaked.remove(&coord));
        }
        let inside = self.coords[self.rng.usize(..self.coords.len())];
        let coord = inside.neighbour(Side::ALL[self.rng.usize(..4)]);
        let tile = Arc::new(rebaked_tile(self.world, coord, &mut self.rng));
        self.mesh.rebake_tiles([Arc::clone(&tile)]).unwrap();
        rebaked.insert(coord, tile);
        self.tally.rebakes += 1;
    }

    /// Saves, or goes back to the save that was made the time before.
    pub(super) fn save_or_restore(&mut self) {
        let Some((bytes, record)) = self.save.take() else {
            self.save = Some((self.mesh.edits_to_bytes(), self.record.clone()));
            return;
        };
        self.mesh.restore_edits(&bytes).unwrap();
        assert!(self.mesh.edits_to_bytes() == bytes, "a restored mesh saves other bytes");
        self.record = record;
        self.record.find_handles(&self.mesh);
        self.tally.restores += 1;
    }
}
