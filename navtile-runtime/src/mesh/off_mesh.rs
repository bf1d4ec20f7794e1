//! The off-mesh links of a mesh, by handle.

use std::sync::Arc;

use super::Mesh;
use crate::error::MeshError;
use crate::graph::{OffMeshId, OffMeshLink, OffMeshState, RegisteredLink, SnapFailure};

impl Mesh {
    /// Adds an off-mesh link. Paths take it whenever both its ends are on the mesh.
    pub fn add_off_mesh_link(&mut self, link: &OffMeshLink) -> Result<OffMeshId, MeshError> {
        let graph = &mut self.now.graph;
        let links = Arc::make_mut(&mut self.off_mesh);
        let id = links.try_insert_with_key(|id| {
            RegisteredLink::new(&graph.settings, id, link).map(Arc::new)
        })?;
        graph.add_off_mesh_links(std::slice::from_ref(&links[id]));
        self.now.note_attachments();
        Ok(id)
    }

    /// Removes an off-mesh link.
    pub fn remove_off_mesh_link(&mut self, id: OffMeshId) -> Result<(), MeshError> {
        let link =
            Arc::make_mut(&mut self.off_mesh).remove(id).ok_or(MeshError::StaleOffMeshLink)?;
        self.now.graph.remove_off_mesh_links(&[link]);
        self.now.note_attachments();
        Ok(())
    }

    /// Removes links that are in the mesh and adds links that have been checked, in one pass.
    pub(super) fn exchange_off_mesh_links(&mut self, old: &[OffMeshId], new: &[OffMeshLink]) {
        if old.is_empty() && new.is_empty() {
            return;
        }
        let (graph, links) = (&mut self.now.graph, Arc::make_mut(&mut self.off_mesh));
        graph.remove_off_mesh_links(&Vec::from_iter(old.iter().filter_map(|&id| links.remove(id))));
        let new = Vec::from_iter(new.iter().map(|link| {
            let id = links.try_insert_with_key(|id| {
                RegisteredLink::new(&graph.settings, id, link).map(Arc::new)
            });
            Arc::clone(&links[id.expect("the link has been checked")])
        }));
        graph.add_off_mesh_links(&new);
        self.now.note_attachments();
    }

    /// Whether an off-mesh link can be used now, and if not, why.
    pub fn off_mesh_state(&self, id: OffMeshId) -> Result<OffMeshState, MeshError> {
        let link: &RegisteredLink = self.off_mesh.get(id).ok_or(MeshError::StaleOffMeshLink)?;
        let [from, to] = self.now.graph.snap_link(link);
        Ok(match from.err().max(to.err()) {
            None => OffMeshState::Attached,
            Some(SnapFailure::Unloaded) => OffMeshState::NeedsTiles,
            Some(SnapFailure::NoFloor) => OffMeshState::OffMesh,
        })
    }

    /// The off-mesh links, usable or not, in no fixed order.
    pub fn off_mesh_links(&self) -> impl Iterator<Item = (OffMeshId, &OffMeshLink)> {
        self.off_mesh.iter().map(|(id, registered)| (id, &registered.link))
    }
}
