//! glTF 2.0, as JSON or as GLB.

mod accessor;
mod document;
mod glb;
mod scene;
mod schema;
mod size_check;
mod skin;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use glam::{DAffine3, DVec3};
use navtile_core::Area;

use self::document::Document;
use self::scene::{Layout, Placement};
use self::schema::{Mode, Primitive, positions};
use super::level_file::read_self_contained;
use super::model::{Model, NO_AREA};
use super::{Input, ReadError, ReadOptions, malformed};
use crate::Level;

const NO_POSITIONS: &str = "left out a primitive whose positions have no data";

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

/// Reads the bytes of a `.glb` or `.gltf` file, as [`Level::read_with`] reads the file.
///
/// It opens no file, so the buffers must be inside: in the GLB, or in data URIs.
pub fn read_gltf(bytes: &[u8], options: &ReadOptions) -> Result<Level, ReadError> {
    read_self_contained("level.glb", bytes, options)
}

pub(super) fn read(input: &Input) -> Result<Level, ReadError> {
    let document = Document::parse(input.bytes, input.files)?;
    let mut model = Model::new(input)?;
    check_extensions(&document.root.extensions_required, &mut model)?;

    let material_areas = Vec::from_iter(
        document
            .root
            .materials
            .as_array()
            .into_iter()
            .flatten()
            .map(|material| model.material(material["name"].as_str()?)),
    );

    let mut shapes = BTreeMap::new();
    let layout = document.layout(&mut model)?;
    document.require_room(&layout.placements)?;
    for placement in &layout.placements {
        let fault = |problem| malformed(document.node_name(placement.node), problem);
        let weights = Vec::from_iter(document.weights(placement).iter().map(|w| w.to_bits()));
        let skin = document.root.nodes[placement.node].skin;
        let shape = match shapes.entry((placement.mesh, skin, weights)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(
                document.shape(placement, &layout, &material_areas, &mut model).map_err(fault)?,
            ),
        };
        if shape.triangles.is_empty() {
            continue;
        }
        for transform in document.copies(placement).map_err(fault)? {
            if !transform.is_finite() {
                let problem = "its transform is not finite, or its rotation is all zeros";
                return Err(fault(problem.to_owned()));
            }
            shape.add_to(&mut model, transform, placement.area);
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

/// The triangles of a mesh, in its own space, or in the scene's if it is skinned.
#[derive(Default)]
struct MeshTriangles {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    surfaces: Vec<Surface>,
}

/// The triangles of one primitive.
struct Surface {
    /// Its stretch of [`MeshTriangles::triangles`].
    triangles: Range<usize>,
    material_area: Option<Area>,
}

impl MeshTriangles {
    fn add_to(&self, model: &mut Model, transform: DAffine3, part_area: Option<Area>) {
        let first = model.vertices.len() as u32;
        // A mirror would turn the faces inside out, so the format reverses their winding.
        let order = if transform.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        model.vertices.extend(self.vertices.iter().map(|&p| transform.transform_point3(p)));
        for surface in &self.surfaces {
            let triangles = self.triangles[surface.triangles.clone()].iter();
            let placed = triangles.map(|ids| order.map(|at| first + ids[at]));
            model.add(placed, surface.material_area.or(part_area));
        }
    }
}

impl Document<'_> {
    /// How much of each morph target the mesh has at rest.
    fn weights(&self, placement: &Placement) -> &[f64] {
        let node = &self.root.nodes[placement.node];
        let mesh = &self.root.meshes[placement.mesh];
        node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default()
    }

    fn shape(
        &self,
        placement: &Placement,
        layout: &Layout,
        material_areas: &[Option<Area>],
        model: &mut Model,
    ) -> Result<MeshTriangles, String> {
        let skin = self.root.nodes[placement.node].skin;
        let joints =
            skin.map(|skin| self.joint_transforms(skin, &layout.transforms)).transpose()?;
        let mut shape = MeshTriangles::default();
        for primitive in &self.root.meshes[placement.mesh].primitives {
            let place = || self.node_name(placement.node);
            if primitive.mode == Mode::Unknown {
                return Err("the mode of a primitive is unknown".to_owned());
            }
            if primitive.mode == Mode::PointsOrLines {
                model.warn(NO_AREA, place);
                continue;
            }
            let Some(mut vertices) = self.vertices(primitive, self.weights(placement))? else {
                model.warn(NO_POSITIONS, place);
                continue;
            };
            let mut triangles =
                assemble(primitive.mode, &self.corners(primitive, vertices.len())?)?;
            if let Some(joints) = &joints {
                let is_mirrored = self.pose(primitive, joints, &mut vertices)?;
                let mirrored = triangles.iter_mut().filter(|ids| is_mirrored[ids[0] as usize]);
                mirrored.for_each(|ids| ids.swap(1, 2));
            }
            let material = primitive.material.as_u64();
            shape.surfaces.push(Surface {
                triangles: shape.triangles.len()..shape.triangles.len() + triangles.len(),
                material_area: material.and_then(|index| *material_areas.get(index as usize)?),
            });
            let first = shape.vertices.len() as u32;
            shape.triangles.extend(triangles.into_iter().map(|ids| ids.map(|id| first + id)));
            shape.vertices.extend(vertices);
        }
        Ok(shape)
    }

    /// The positions with their morph targets applied, or none if the file has no data for them.
    /// An accessor with no data is all zeros, which leaves a surface only if a target moves it.
    fn vertices(&self, of: &Primitive, weights: &[f64]) -> Result<Option<Vec<DVec3>>, String> {
        let Some(index) = positions(&of.attributes) else { return Ok(None) };
        let targets = of.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
        let morphs: Vec<_> =
            targets.filter_map(|(target, &weight)| Some((positions(target)?, weight))).collect();
        let accessor = self.accessor(index)?;
        if accessor.buffer_view.is_none() && accessor.sparse.is_none() && morphs.is_empty() {
            return Ok(None);
        }
        let mut vertices: Vec<_> = self.elements(index)?.into_iter().map(DVec3::from).collect();
        for (shifts, weight) in morphs {
            for (vertex, shift) in vertices.iter_mut().zip(self.elements(shifts)?) {
                *vertex += weight * DVec3::from(shift);
            }
        }
        Ok(Some(vertices))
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
