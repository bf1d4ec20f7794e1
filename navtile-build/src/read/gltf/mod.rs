//! glTF 2.0, as JSON or as GLB.

mod accessor;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod glb;
#[cfg(feature = "meshopt")]
mod meshopt;
mod primitive;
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
use self::primitive::PrimitiveData;
use self::scene::{Layout, Placement};
use self::schema::{DRACO, Mode};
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

/// An extension that compresses geometry, and the Cargo feature that decodes it.
struct Codec {
    extension: &'static str,
    feature: &'static str,
    is_built: bool,
}

const CODECS: [Codec; 3] = [
    Codec { extension: DRACO, feature: "draco", is_built: cfg!(feature = "draco") },
    Codec {
        extension: "EXT_meshopt_compression",
        feature: "meshopt",
        is_built: cfg!(feature = "meshopt"),
    },
    Codec {
        extension: "KHR_meshopt_compression",
        feature: "meshopt",
        is_built: cfg!(feature = "meshopt"),
    },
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
        let refusal = |remedy: &str| {
            Err(ReadError::Unsupported(format!("geometry compressed by {name}{remedy}")))
        };
        match CODECS.iter().find(|codec| codec.extension == name) {
            Some(Codec { is_built: true, .. }) => {}
            Some(Codec { feature, .. }) => {
                return refusal(&format!(" without its Cargo feature `{feature}`"));
            }
            None if name.contains("compression") => {
                return refusal(": export it without compression");
            }
            None => {
                model.warn("a required extension is unknown, and was ignored", || {
                    format!("{name:?}")
                });
            }
        }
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
            let data = PrimitiveData::new(self, primitive)?;
            let Some(mut vertices) = data.vertices(self.weights(placement))? else {
                model.warn(NO_POSITIONS, place);
                continue;
            };
            let mut triangles = data.triangles(vertices.len())?;
            if let Some(joints) = &joints {
                let is_mirrored = data.pose(joints, &mut vertices)?;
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
}
