//! glTF 2.0, as JSON or as GLB.

mod accessor;
mod document;
mod scene;
mod size_check;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use glam::{DAffine3, DVec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use self::document::Document;
use self::scene::Placement;
use super::model::{Model, NO_AREA, malformed};
use super::{ReadError, ReadOptions};
use crate::Level;

/// Words in the names of extensions that are read, or that cannot move a triangle.
const HARMLESS: [&str; 7] = [
    "EXT_mesh_gpu_instancing",
    "KHR_mesh_quantization",
    "_animation",
    "_lights",
    "_materials",
    "_techniques",
    "_texture",
];

pub(super) fn read_file(path: &Path, options: &ReadOptions) -> Result<Level, ReadError> {
    let mut model = Model::new(options)?;
    let bytes = std::fs::read(path)?;
    let document = Document::parse(&bytes, path.parent().unwrap_or(path))?;
    check_extensions(&document.root.extensions_required, &mut model)?;

    let mut shapes = BTreeMap::new();
    let placements = document.placements(&mut model)?;
    document.require_room(&placements)?;
    for placement in placements {
        let fault = |problem| malformed(document.node_name(placement.node), problem);
        let weights = document.weights(&placement);
        let key = (placement.mesh.value(), weights.iter().map(|w| w.to_bits()).collect::<Vec<_>>());
        let shape = match shapes.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(document.shape(&placement, &mut model).map_err(fault)?)
            }
        };
        if shape.triangles.is_empty() {
            continue;
        }
        for transform in document.copies(&placement).map_err(fault)? {
            if !transform.is_finite() {
                let problem = "its transform is not finite, or its rotation is all zeros";
                return Err(fault(problem.to_owned()));
            }
            shape.add_to(&mut model, transform);
        }
    }
    model.finish()
}

/// An extension that is used but not required comes with plain data, which is read in its place.
fn check_extensions(required: &[String], model: &mut Model) -> Result<(), ReadError> {
    for name in required.iter().filter(|name| !HARMLESS.iter().any(|word| name.contains(word))) {
        if name.contains("compression") {
            let what = format!("geometry compressed by {name}: export it without compression");
            return Err(ReadError::Unsupported(what));
        }
        model.warn("a required extension is unknown, and was ignored", || format!("{name:?}"));
    }
    Ok(())
}

/// The triangles of a mesh, in its own space.
#[derive(Default)]
struct MeshTriangles {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
}

impl MeshTriangles {
    fn add_to(&self, model: &mut Model, transform: DAffine3) {
        let first = model.vertices.len() as u32;
        // A mirror would turn the faces inside out, so the format reverses their winding.
        let order = if transform.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        model.vertices.extend(self.vertices.iter().map(|&p| transform.transform_point3(p)));
        model.triangles.extend(self.triangles.iter().map(|ids| order.map(|at| first + ids[at])));
    }
}

impl Document<'_> {
    /// How much of each morph target the mesh has at rest.
    fn weights(&self, placement: &Placement) -> &[f32] {
        let node = &self.root.nodes[placement.node.value()];
        let mesh = &self.root.meshes[placement.mesh.value()];
        node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default()
    }

    fn shape(&self, placement: &Placement, model: &mut Model) -> Result<MeshTriangles, String> {
        let mut shape = MeshTriangles::default();
        for primitive in &self.get("mesh", placement.mesh)?.primitives {
            let Valid(mode) = primitive.mode else {
                return Err("the mode of a primitive is unknown".to_owned());
            };
            if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
                model.warn(NO_AREA, || self.node_name(placement.node));
                continue;
            }
            // The format has viewers skip a primitive without positions.
            let Some(vertices) = self.positions(primitive, self.weights(placement))? else {
                continue;
            };
            let first = shape.vertices.len() as u32;
            let triangles = assemble(mode, &self.corners(primitive, vertices.len())?)?;
            shape.triangles.extend(triangles.into_iter().map(|ids| ids.map(|id| first + id)));
            shape.vertices.extend(vertices);
        }
        Ok(shape)
    }

    fn positions(&self, of: &Primitive, weights: &[f32]) -> Result<Option<Vec<DVec3>>, String> {
        let Some(&index) = of.attributes.get(&Valid(Semantic::Positions)) else { return Ok(None) };
        let accessor = self.get("accessor", index)?;
        if accessor.buffer_view.is_none() && accessor.sparse.is_none() {
            return Err(format!("its positions, in accessor {index}, have no data"));
        }
        let mut positions: Vec<_> = self.elements(index)?.into_iter().map(DVec3::from).collect();
        for (target, &weight) in of.targets.iter().flatten().zip(weights) {
            if let Some(index) = target.positions.filter(|_| weight != 0.0) {
                for (position, shift) in positions.iter_mut().zip(self.elements(index)?) {
                    *position += f64::from(weight) * DVec3::from(shift);
                }
            }
        }
        Ok(Some(positions))
    }

    fn corners(&self, of: &Primitive, vertices: usize) -> Result<Vec<u32>, String> {
        let Some(index) = of.indices else { return Ok((0..vertices as u32).collect()) };
        let check = |[corner]: [f64; 1]| {
            (0.0..vertices as f64).contains(&corner).then_some(corner as u32).ok_or_else(|| {
                format!("accessor {index} holds index {corner}, but there are {vertices} vertices")
            })
        };
        self.elements(index)?.into_iter().map(check).collect()
    }
}

fn assemble(mode: Mode, corners: &[u32]) -> Result<Vec<[u32; 3]>, String> {
    let threes = corners.windows(3);
    Ok(match mode {
        Mode::TriangleFan => threes.map(|ids| [ids[1], ids[2], corners[0]]).collect(),
        Mode::TriangleStrip => (threes.enumerate())
            .map(|(at, ids)| [ids[0], ids[1 + at % 2], ids[2 - at % 2]])
            .collect(),
        _ => match corners.as_chunks() {
            (triangles, []) => triangles.to_vec(),
            _ => return Err(format!("{} corners do not make whole triangles", corners.len())),
        },
    })
}
