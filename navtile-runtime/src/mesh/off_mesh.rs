//! Adds, switches, moves and removes the off-mesh links of a mesh.

use std::sync::Arc;

use super::{LinkHandles, Mesh};
use crate::door_state::DoorState;
use crate::error::MeshError;
use crate::graph::{ChangeKind, OffMeshId, OffMeshLink, RegisteredLink};

impl Mesh {
    /// Adds an off-mesh link, which is open. Paths take it whenever both its ends are on the mesh.
    pub fn add_off_mesh_link(&mut self, link: &OffMeshLink) -> Result<OffMeshId, MeshError> {
        let id = OffMeshId::unique();
        self.place_off_mesh_link(RegisteredLink::new(self.settings(), id, link)?);
        Ok(id)
    }

    /// Opens, shuts or locks an off-mesh link, as [`Self::set_door`] does a door.
    pub fn set_off_mesh_link(&mut self, id: OffMeshId, state: DoorState) -> Result<(), MeshError> {
        let graph = &mut self.now.graph;
        let (link, switch) =
            graph.off_mesh.links.switch(id, state.checked()?).ok_or(MeshError::StaleOffMeshLink)?;
        if switch.from != switch.to {
            let link = Arc::clone(link);
            graph.revise();
            graph.size_change_log(graph.off_mesh.links.len());
            graph.record_link(&link, switch);
            self.note_edit();
        }
        Ok(())
    }

    /// Gives an off-mesh link other ends or terms, as when a lift goes to another storey. It keeps
    /// its handle and its state.
    pub fn move_off_mesh_link(&mut self, id: OffMeshId, to: &OffMeshLink) -> Result<(), MeshError> {
        self.off_mesh_door_state(id)?;
        self.place_off_mesh_link(RegisteredLink::new(self.settings(), id, to)?);
        Ok(())
    }

    /// Removes an off-mesh link.
    pub fn remove_off_mesh_link(&mut self, id: OffMeshId) -> Result<(), MeshError> {
        self.off_mesh_door_state(id)?;
        self.exchange_off_mesh_links(&[id], &[]);
        self.note_edit();
        Ok(())
    }

    /// Adds a link that has been checked, under the handle that it was checked for. It takes the
    /// place and the state of any link that has that handle.
    pub(crate) fn place_off_mesh_link(&mut self, link: RegisteredLink) {
        let graph = &mut self.now.graph;
        let old = graph.off_mesh.links.get(link.id).cloned();
        if let Some(old) = &old {
            if old.item.link == link.link {
                return;
            }
            graph.remove_off_mesh_links(&[link.id]);
            graph.size_change_log(graph.off_mesh.links.len());
            graph.record(ChangeKind::Relinked(link.id), old.item.points);
        }
        graph.add_off_mesh_links(&[Arc::new(link)], old.map_or(DoorState::Open, |it| it.state));
        self.now.note_attachments();
        self.note_edit();
    }

    /// Removes links that are in the mesh and adds open links that have been checked, in one pass.
    pub(super) fn exchange_off_mesh_links(&mut self, old: &[OffMeshId], new: &[OffMeshLink]) {
        self.exchange_links_with(old, new, &mut LinkHandles::Unique);
    }

    pub(super) fn exchange_links_with(
        &mut self,
        old: &[OffMeshId],
        new: &[OffMeshLink],
        handles: &mut LinkHandles,
    ) {
        if !old.is_empty() {
            self.now.graph.remove_off_mesh_links(old);
        }
        if !new.is_empty() {
            let register = |(id, link)| RegisteredLink::new(self.settings(), id, link);
            let new = handles.name(new).into_iter().zip(new).map(register);
            let new = new.map(|link| Arc::new(link.expect("it has been checked")));
            self.now.graph.add_off_mesh_links(&Vec::from_iter(new), DoorState::Open);
        }
        self.now.note_attachments();
    }
}
