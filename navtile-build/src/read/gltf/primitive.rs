//! The vertices and triangles of one primitive, from its accessors or its Draco stream.

use glam::DVec3;

use super::document::Document;
#[cfg(feature = "draco")]
use super::draco::DracoMesh;
use super::schema::{Mode, Primitive, positions};

pub(super) struct PrimitiveData<'a> {
    document: &'a Document<'a>,
    pub primitive: &'a Primitive,
    #[cfg(feature = "draco")]
    draco: Option<DracoMesh<'a>>,
}

impl<'a> PrimitiveData<'a> {
    pub fn new(document: &'a Document<'a>, primitive: &'a Primitive) -> Result<Self, String> {
        Ok(Self {
            document,
            primitive,
            #[cfg(feature = "draco")]
            draco: document.draco_mesh(primitive)?,
        })
    }

    /// The values of one of the primitive's attributes, such as `POSITION`.
    pub fn attribute<const N: usize>(&self, name: &str) -> Result<Vec<[f64; N]>, String> {
        let index = self.primitive.attributes[name];
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.draco
            && let Some(values) =
                draco.attribute(name, self.document.accessor(index)?.normalized)?
        {
            return Ok(values);
        }
        self.document.elements(index)
    }

    /// The positions with their morph targets applied, or none if the file has no data for them.
    /// An accessor with no data is all zeros, which leaves a surface only if a target moves it.
    pub fn vertices(&self, weights: &[f64]) -> Result<Option<Vec<DVec3>>, String> {
        let Some(index) = positions(&self.primitive.attributes) else { return Ok(None) };
        let targets = self.primitive.targets.iter().zip(weights);
        let targets = targets.filter(|(_, weight)| **weight != 0.0);
        let morphs: Vec<_> =
            targets.filter_map(|(target, &weight)| Some((positions(target)?, weight))).collect();
        let accessor = self.document.accessor(index)?;
        let has_data = accessor.buffer_view.is_some() || accessor.sparse.is_some();
        #[cfg(feature = "draco")]
        let has_data = has_data || self.draco.is_some();
        if !has_data && morphs.is_empty() {
            return Ok(None);
        }
        let mut vertices = Vec::from_iter(self.attribute("POSITION")?.into_iter().map(DVec3::from));
        for (shifts, weight) in morphs {
            for (vertex, shift) in vertices.iter_mut().zip(self.document.elements(shifts)?) {
                *vertex += weight * DVec3::from(shift);
            }
        }
        Ok(Some(vertices))
    }

    /// The triangles, each of whose corners is below `vertices`.
    pub fn triangles(&self, vertices: usize) -> Result<Vec<[u32; 3]>, String> {
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.draco {
            return draco.triangles(vertices);
        }
        assemble(self.primitive.mode, &self.corners(vertices)?)
    }

    fn corners(&self, vertices: usize) -> Result<Vec<u32>, String> {
        let Some(index) = self.primitive.indices else { return Ok((0..vertices as u32).collect()) };
        let check = |[corner]: [f64; 1]| {
            (0.0..vertices as f64).contains(&corner).then_some(corner as u32).ok_or_else(|| {
                format!("accessor {index} holds index {corner}, but there are {vertices} vertices")
            })
        };
        self.document.elements(index)?.into_iter().map(check).collect()
    }
}

fn assemble(mode: Mode, corners: &[u32]) -> Result<Vec<[u32; 3]>, String> {
    let threes = corners.windows(3);
    Ok(match mode {
        Mode::Fan => threes.map(|ids| [ids[1], ids[2], corners[0]]).collect(),
        Mode::Strip => (threes.enumerate())
            .map(|(at, ids)| [ids[0], ids[1 + at % 2], ids[2 - at % 2]])
            .collect(),
        _ => match corners.as_chunks() {
            (triangles, []) => triangles.to_vec(),
            _ => return Err(format!("{} corners do not make whole triangles", corners.len())),
        },
    })
}
