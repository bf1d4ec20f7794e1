//! The operations on doors and off-mesh links, which both have a state.

use navtile::{DoorState, MeshError, OffMeshLink};

use super::Soak;
use super::record::Switched;

/// The key that some queries hold. Doors and links are also locked with the next.
pub const KEY: u16 = 7;

impl Soak<'_> {
    /// Adds, moves or removes a door. There is about one for every two tiles.
    pub(super) fn edit_door(&mut self) {
        let (index, shape, state) =
            (self.rng.usize(..=self.coords.len()), self.shape(), self.state());
        let doors = &mut self.record.doors;
        if index >= doors.len() {
            let id = self.mesh.add_door(&shape, state).unwrap();
            doors.push(Switched { id, item: shape, state });
        } else if self.rng.u8(..3) == 0 {
            self.mesh.move_door(doors[index].id, &shape).unwrap();
            doors[index].item = shape;
        } else {
            let id = doors.swap_remove(index).id;
            self.mesh.remove_door(id).unwrap();
            assert_eq!(self.mesh.set_door(id, state), Err(MeshError::StaleDoor));
        }
    }

    /// Adds, moves or removes a link. There are about a dozen.
    pub(super) fn edit_link(&mut self) {
        let (index, link) = (self.rng.usize(..24), self.link());
        let links = &mut self.record.links;
        if index >= links.len() {
            let id = self.mesh.add_off_mesh_link(&link).unwrap();
            links.push(Switched { id, item: link, state: DoorState::Open });
        } else if self.rng.u8(..3) == 0 {
            self.mesh.move_off_mesh_link(links[index].id, &link).unwrap();
            links[index].item = link;
        } else {
            let id = links.swap_remove(index).id;
            self.mesh.remove_off_mesh_link(id).unwrap();
            assert_eq!(self.mesh.off_mesh_state(id), Err(MeshError::StaleOffMeshLink));
        }
    }

    /// Opens, shuts or locks a door or a link.
    pub(super) fn switch(&mut self) {
        let state = self.state();
        if self.rng.bool() {
            let Some(door) = self.rng.choice(&mut self.record.doors) else { return };
            self.mesh.set_door(door.id, state).unwrap();
            door.state = state;
        } else if let Some(link) = self.rng.choice(&mut self.record.links) {
            self.mesh.set_off_mesh_link(link.id, state).unwrap();
            link.state = state;
        }
    }

    fn state(&mut self) -> DoorState {
        match self.rng.u8(..4) {
            0 => DoorState::Shut,
            1 => DoorState::Locked(KEY + self.rng.u16(..2)),
            _ => DoorState::Open,
        }
    }

    fn link(&mut self) -> OffMeshLink {
        let from = self.spot();
        let to = if self.rng.u8(..8) == 0 { self.spot() } else { self.floor_near(from) };
        let cost = (self.rng.u8(..4) == 0).then(|| self.length(2.0));
        let user = self.serial();
        OffMeshLink { two_way: self.rng.bool(), cost, user, ..OffMeshLink::new(from, to) }
    }
}
