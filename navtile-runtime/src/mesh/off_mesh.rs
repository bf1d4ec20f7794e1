//! The off-mesh links of a mesh, by handle.

use std::sync::Arc;

use super::Mesh;
use crate::error::MeshError;
use crate::graph::{OffMeshId, OffMeshLink, OffMeshState, RegisteredLink, SnapFailure};

impl Mesh {
    /// Adds an off-mesh link. Paths take it whenever both its ends are on the mesh.
    pub fn add_off_mesh_link(&mut self, link: &OffMeshLink) -> Result<OffMeshId, MeshError> {
        let link = Arc::new(RegisteredLink::new(self.settings(), OffMeshId::unique(), link)?);
        self.insert_off_mesh_links(std::slice::from_ref(&link));
        self.note_edit();
        Ok(link.id)
    }

    /// Removes an off-mesh link.
    pub fn remove_off_mesh_link(&mut self, id: OffMeshId) -> Result<(), MeshError> {
        self.off_mesh.get(&id).ok_or(MeshError::StaleOffMeshLink)?;
        self.exchange_off_mesh_links(&[id], &[]);
        self.note_edit();
        Ok(())
    }

    /// Removes links that are in the mesh and adds links that have been checked, in one pass.
    pub(super) fn exchange_off_mesh_links(&mut self, old: &[OffMeshId], new: &[OffMeshLink]) {
        if !old.is_empty() {
            let links = Arc::make_mut(&mut self.off_mesh);
            self.now.graph.remove_off_mesh_links(&Vec::from_iter(
                old.iter().filter_map(|id| links.remove(id)),
            ));
            self.now.note_attachments();
        }
        if !new.is_empty() {
            let register = |link| RegisteredLink::new(self.settings(), OffMeshId::unique(), link);
            let new = new.iter().map(|link| Arc::new(register(link).expect("it has been checked")));
            self.insert_off_mesh_links(&Vec::from_iter(new));
        }
    }

    fn insert_off_mesh_links(&mut self, links: &[Arc<RegisteredLink>]) {
        Arc::make_mut(&mut self.off_mesh).extend(links.iter().map(|it| (it.id, Arc::clone(it))));
        self.now.graph.add_off_mesh_links(links);
        self.now.note_attachments();
    }

    /// Whether an off-mesh link can be used now, and if not, why.
    pub fn off_mesh_state(&self, id: OffMeshId) -> Result<OffMeshState, MeshError> {
        let link: &RegisteredLink = self.off_mesh.get(&id).ok_or(MeshError::StaleOffMeshLink)?;
        let [from, to] = self.now.graph.snap_link(link);
        Ok(match from.err().max(to.err()) {
            None => OffMeshState::Attached,
            Some(SnapFailure::Unloaded) => OffMeshState::NeedsTiles,
            Some(SnapFailure::NoFloor) => OffMeshState::OffMesh,
        })
    }

    /// The off-mesh links, usable or not, in no fixed order.
    pub fn off_mesh_links(&self) -> impl Iterator<Item = (OffMeshId, &OffMeshLink)> {
        self.off_mesh.iter().map(|(&id, registered)| (id, &registered.link))
    }
}
