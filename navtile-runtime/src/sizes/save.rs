//! Saves the edits of a set of meshes as one, and restores them.

use super::MeshSet;
use crate::error::MeshError;
use crate::format::edits::{Edits, EditsError};
use crate::mesh::{LinkHandles, Mesh};

impl MeshSet {
    /// As [`Mesh::edits_to_bytes`]. What all sizes share is stored once.
    pub fn edits_to_bytes(&self) -> Vec<u8> {
        Edits::join(self.meshes.iter().map(Mesh::edits).collect()).to_bytes()
    }

    /// As [`Mesh::restore_edits`]. The save must be of the same sizes, in the same order.
    pub fn restore_edits(&mut self, bytes: &[u8]) -> Result<(), EditsError> {
        let sizes = Vec::from_iter(self.meshes.iter().map(|mesh| *mesh.settings()));
        self.restore(&Edits::from_bytes(bytes, &sizes)?).map_err(EditsError::Refused)
    }

    fn restore(&mut self, saved: &Edits) -> Result<(), MeshError> {
        let mut checked = Vec::new();
        for (mesh, own) in self.meshes.iter().zip(&saved.sizes) {
            checked.push(mesh.check_edits(saved, own, checked.first())?);
        }
        let mut handles = LinkHandles::for_sizes(self.meshes.len());
        for (mesh, edits) in self.meshes.iter_mut().zip(checked) {
            mesh.apply_edits(edits, &mut handles);
        }
        Ok(())
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl MeshSet {
    /// As [`Mesh::save_edits`].
    pub fn save_edits(&self, path: impl AsRef<std::path::Path>) -> Result<(), EditsError> {
        let bytes = self.edits_to_bytes();
        crate::format::atomic::replace_file(path.as_ref(), &bytes, EditsError::NotAFile)
    }

    /// As [`Mesh::load_edits`].
    pub fn load_edits(&mut self, path: impl AsRef<std::path::Path>) -> Result<(), EditsError> {
        self.restore_edits(&Edits::read_file(path.as_ref(), self.meshes[0].settings())?)
    }
}
