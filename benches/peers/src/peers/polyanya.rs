//! The polyanya crate, on the merged, untiled mesh of Aurora that it ships with.
//!
//! It searches that mesh faster than one that it triangulates and merges from the grid.

use anyhow::Result;
use polyanya::{Coords, Mesh, PolyanyaFile};

/// A floor for a point agent.
pub struct Polyanya(Mesh);

impl Polyanya {
    /// Loads Aurora, and bakes its point finder and its islands.
    pub fn aurora() -> Result<Self> {
        let file = PolyanyaFile::from_bytes(include_bytes!(env!("POLYANYA_AURORA_MESH")));
        let mut mesh = Mesh::try_from(file)?;
        mesh.bake();
        Ok(Self(mesh))
    }

    /// The number of polygons after merging.
    pub fn polygon_count(&self) -> usize {
        self.0.layers.iter().map(|layer| layer.polygons.len()).sum()
    }

    /// Finds the corners of the shortest path, and gives its length.
    pub fn path_length(&self, from: [f64; 3], to: [f64; 3]) -> Option<f64> {
        let [from, to] = [from, to].map(|[x, _, z]| Coords::on_mesh([x as f32, z as f32].into()));
        std::hint::black_box(self.0.path(from, to)).map(|path| path.length.into())
    }
}
