//! The doors of a mesh: shapes that are carved in once, and then open and shut with no rebuild.

use std::sync::Arc;

use navtile_core::Obstacle;

use super::Mesh;
use crate::door_state::DoorState;
use crate::error::MeshError;
use crate::graph::{ChangeKind, Door, DoorId, Switch};

impl Mesh {
    /// Adds a door, to the tiles that it touches now or whenever they load.
    ///
    /// For those whom its state stops, it blocks the floor that `shape` would as an obstacle. For
    /// all others the floor is as it was, with its own area and cost. Where doors overlap, an agent
    /// must be able to pass them all.
    pub fn add_door(&mut self, shape: &Obstacle, state: DoorState) -> Result<DoorId, MeshError> {
        let id = DoorId::unique();
        let door = Door::new(self.settings(), id, shape, state)?;
        self.apply_doors([(id, Some(door))]);
        Ok(id)
    }

    /// Opens, shuts or locks a door. No tile is rebuilt, and polygons keep their handles.
    #[inline]
    pub fn set_door(&mut self, id: DoorId, state: DoorState) -> Result<(), MeshError> {
        let graph = &mut self.now.graph;
        let (placed, switch) =
            graph.doors.switch(id, state.checked()?).ok_or(MeshError::StaleDoor)?;
        if switch.from != switch.to {
            let bounds = placed.bounds();
            graph.revise();
            graph.record(ChangeKind::Door(switch), bounds);
            self.note_edit();
        }
        Ok(())
    }

    /// Gives a door another place or shape, which rebuilds its tiles. It keeps its state.
    pub fn move_door(&mut self, id: DoorId, to: &Obstacle) -> Result<(), MeshError> {
        let door = Door::new(self.settings(), id, to, self.door_state(id)?)?;
        self.apply_doors([(id, Some(door))]);
        Ok(())
    }

    /// Removes a door, and leaves the floor as it would be without it.
    pub fn remove_door(&mut self, id: DoorId) -> Result<(), MeshError> {
        self.door_state(id)?;
        self.apply_doors([(id, None)]);
        Ok(())
    }

    /// Gives each handle a door that was checked for it by [`Door::new`], or with `None` removes
    /// it. Each tile is rebuilt once.
    pub(crate) fn apply_doors(
        &mut self,
        changes: impl IntoIterator<Item = (DoorId, Option<Door>)>,
    ) {
        let mut changed = Vec::new();
        for (id, new) in changes {
            let old = self.now.graph.doors.set(id, new.clone());
            let [leaving, coming] = [&old, &new].map(|door| door.as_ref().map(|it| &it.item));
            Arc::make_mut(&mut self.obstacles).exchange(self.now.settings(), leaving, coming);
            changed.extend(old.map(|it| (it.item, Switch { from: it.state, to: DoorState::Open })));
            changed.extend(new.map(|it| (it.item, Switch { from: DoorState::Open, to: it.state })));
        }
        if changed.is_empty() {
            return;
        }
        let mut touched = std::mem::take(&mut self.rebuilt);
        self.find_tiles_under(changed.iter().map(|(placed, _)| placed), &mut touched);
        touched.iter().for_each(|&coord| self.rebuild(coord, None));
        self.rebuilt = touched;

        // A tile may come out as it was and yet have other doors, so the revision always changes.
        let graph = &mut self.now.graph;
        graph.revise();
        graph.size_change_log(changed.len());
        for (placed, switch) in changed {
            graph.record(ChangeKind::Door(switch), placed.bounds());
        }
        self.note_edit();
    }
}
