//! The off-mesh links of a mesh, by handle.

use std::sync::Arc;

use super::Mesh;
use crate::error::MeshError;
use crate::linked::{Absence, OffMeshId, OffMeshLink, OffMeshState, Registered};

impl Mesh {
    /// Adds an off-mesh link. Paths take it whenever both its ends are on the mesh.
    pub fn add_link(&mut self, link: &OffMeshLink) -> Result<OffMeshId, MeshError> {
        let linked = &mut self.now.linked;
        let links = Arc::make_mut(&mut self.links);
        let id = links.try_insert_with_key(|id| linked.register(id, link).map(Arc::new))?;
        linked.add_links(std::slice::from_ref(&links[id]));
        self.now.note_moorings();
        Ok(id)
    }

    /// Removes an off-mesh link.
    pub fn remove_link(&mut self, id: OffMeshId) -> Result<(), MeshError> {
        let link = Arc::make_mut(&mut self.links).remove(id).ok_or(MeshError::StaleLink)?;
        self.now.linked.remove_links(&[link]);
        self.now.note_moorings();
        Ok(())
    }

    /// Removes links that are in the mesh and adds links that have been checked, in one pass.
    pub(super) fn exchange_links(&mut self, old: &[OffMeshId], new: &[OffMeshLink]) {
        if old.is_empty() && new.is_empty() {
            return;
        }
        let (linked, links) = (&mut self.now.linked, Arc::make_mut(&mut self.links));
        linked.remove_links(&Vec::from_iter(old.iter().filter_map(|&id| links.remove(id))));
        let new = Vec::from_iter(new.iter().map(|link| {
            let id = links.try_insert_with_key(|id| linked.register(id, link).map(Arc::new));
            Arc::clone(&links[id.expect("the link has been checked")])
        }));
        linked.add_links(&new);
        self.now.note_moorings();
    }

    /// Whether an off-mesh link can be used now, and if not, why.
    pub fn link_state(&self, id: OffMeshId) -> Result<OffMeshState, MeshError> {
        let link: &Registered = self.links.get(id).ok_or(MeshError::StaleLink)?;
        let [from, to] = self.now.linked.landings(link);
        Ok(match from.err().max(to.err()) {
            None => OffMeshState::Attached,
            Some(Absence::Unloaded) => OffMeshState::NeedsTiles,
            Some(Absence::NoFloor) => OffMeshState::OffMesh,
        })
    }

    /// The off-mesh links, usable or not, in no fixed order.
    pub fn off_mesh_links(&self) -> impl Iterator<Item = (OffMeshId, &OffMeshLink)> {
        self.links.iter().map(|(id, registered)| (id, &registered.link))
    }
}
