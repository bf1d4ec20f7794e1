//! Adds up what a file claims to hold before any of it is decoded. A small file can describe far
//! more than memory holds.

use super::document::Document;
use super::scene::Placement;
use super::schema::{Mode, Primitive, get, positions};
use crate::ReadError;
use crate::read::malformed;

/// The most triangles, and the most vertices, with every instance and morph target counted.
const MAX_ELEMENTS: u64 = 1 << 26;

/// The most that one primitive may hold.
pub(super) struct Claim {
    pub vertices: u64,
    pub triangles: u64,
}

impl Document<'_> {
    pub(super) fn require_room(&self, placements: &[Placement]) -> Result<(), ReadError> {
        let mut totals = [0_u64; 2];
        for placement in placements {
            let fault = |problem| malformed(self.node_name(placement.node), problem);
            let sizes = self.claimed_size(placement).map_err(fault)?;
            totals = [0, 1].map(|kind| totals[kind].saturating_add(sizes[kind]));
            if totals.iter().any(|&total| total > MAX_ELEMENTS) {
                return Err(fault(format!(
                    "with it the level has over {MAX_ELEMENTS} vertices or triangles, which is \
                     more than a level may hold"
                )));
            }
        }
        Ok(())
    }

    /// `positions` is the accessor of the primitive's positions.
    pub(super) fn claim(&self, of: &Primitive, positions: usize) -> Result<Claim, String> {
        let vertices = self.accessor(positions)?.count;
        let corners = self.accessor(of.indices.unwrap_or(positions))?.count;
        Ok(Claim {
            // Draco splits vertices at seams, and some exporters give the count from before that.
            vertices: if of.extensions.draco.is_some() { vertices.max(corners) } else { vertices },
            triangles: if of.mode == Mode::Triangles { corners / 3 } else { corners },
        })
    }

    /// The vertices and the triangles of all copies of a mesh. Whatever takes time to look at
    /// counts as at least a vertex.
    fn claimed_size(&self, placement: &Placement) -> Result<[u64; 2], String> {
        let count = |index: usize| self.accessor(index).map(|accessor| accessor.count);
        let weights = self.weights(placement);
        let (mut vertices, mut triangles) = (1 + weights.len() as u64, 0_u64);
        let skin = self.root.nodes[placement.node].skin;
        let skin = skin.map(|skin| get(&self.root.skins, "skin", skin)).transpose()?;
        if let Some(skin) = skin {
            let matrices = skin.inverse_bind_matrices.map_or(Ok(0), count)?;
            vertices = (vertices + skin.joints.len() as u64).saturating_add(matrices);
        }
        for primitive in &self.root.meshes[placement.mesh].primitives {
            vertices = vertices.saturating_add(1);
            let (Some(accessor), Mode::Triangles | Mode::Strip | Mode::Fan) =
                (positions(&primitive.attributes), primitive.mode)
            else {
                continue;
            };
            let claim = self.claim(primitive, accessor)?;
            vertices = vertices.saturating_add(claim.vertices);
            triangles = triangles.saturating_add(claim.triangles);
            for (target, &weight) in primitive.targets.iter().zip(weights) {
                let shifts = positions(target).filter(|_| weight != 0.0);
                vertices = vertices.saturating_add(shifts.map_or(Ok(0), count)?.max(1));
            }
            for set in primitive.influences().take_while(|_| skin.is_some()) {
                let [joints, weights] =
                    [set.joints, set.weights].map(|name| count(primitive.attributes[&name]));
                vertices = vertices.saturating_add(joints?.max(weights?).max(1));
            }
        }
        let mut copies = 1;
        for index in self.instancing(placement).into_iter().flatten() {
            copies = copies.max(count(index)?);
        }
        Ok([vertices, triangles].map(|each| each.saturating_mul(copies)))
    }
}
