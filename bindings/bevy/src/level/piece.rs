//! One entity of the level, and its triangles or outlines for the baker.

use std::error::Error;
use std::sync::Arc;

use bevy_math::{Affine3A, Vec3};
use bevy_mesh::{Mesh, MeshAccessError, PrimitiveTopology};
use bevy_shape::prelude::{Cuboid, Cylinder};
use navtile::{Area, BakeError, DVec2, Level, Outlines, Triangles};

use super::NavGeometry;
use crate::settings::NavPlane;
use crate::shape::{NavShape, plan};

pub type PieceError = Box<dyn Error + Send + Sync>;

#[derive(Clone, PartialEq)]
pub struct Piece {
    pub form: Form,
    pub affine: Affine3A,
    pub role: NavGeometry,
}

#[derive(Clone)]
pub enum Form {
    Mesh(Arc<MeshData>),
    Shape(NavShape),
}

impl PartialEq for Form {
    /// A mesh that was modified keeps its tiles if only its colours or normals changed.
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Mesh(one), Self::Mesh(other)) => Arc::ptr_eq(one, other) || one == other,
            (Self::Shape(one), Self::Shape(other)) => one == other,
            _ => false,
        }
    }
}

/// As much of a mesh as the baker needs. It is copied as it is, since that happens within a frame.
#[derive(PartialEq)]
pub struct MeshData {
    positions: Vec<[f32; 3]>,
    indices: Option<bevy_mesh::Indices>,
    is_strip: bool,
}

impl MeshData {
    pub fn new(mesh: &Mesh) -> Result<Self, &'static str> {
        let unreadable = |error| match error {
            MeshAccessError::NotFound => "its mesh has no positions",
            MeshAccessError::ExtractedToRenderWorld => {
                "only the renderer has its mesh: add `RenderAssetUsages::MAIN_WORLD` to the asset"
            }
        };
        let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(unreadable)?;
        let positions = positions.as_float3().ok_or("its mesh's positions are not `Float32x3`")?;
        if positions.is_empty() {
            return Err(unreadable(MeshAccessError::NotFound));
        }
        let is_strip = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => false,
            PrimitiveTopology::TriangleStrip => true,
            _ => return Err("its mesh is points or lines, and has no triangles"),
        };
        let indices = mesh.try_indices_option().map_err(unreadable)?.cloned();
        Ok(Self { positions: positions.to_vec(), indices, is_strip })
    }

    /// `Mesh::triangles` would refuse a mesh without indices, and drop bad triangles silently.
    fn triangles(&self, affine: &Affine3A, plane: NavPlane) -> Result<Triangles, PieceError> {
        let indices = match &self.indices {
            Some(indices) => Vec::from_iter(indices.iter().map(|index| index as u32)),
            None => Vec::from_iter(0..self.positions.len() as u32),
        };
        let mut triangles = Vec::with_capacity(indices.len());
        if self.is_strip {
            // The largest index begins a new strip.
            let is_short = matches!(self.indices, Some(bevy_mesh::Indices::U16(_)));
            let restart = if is_short { u16::MAX.into() } else { u32::MAX };
            for strip in indices.split(|&index| index == restart) {
                triangles.extend(strip.array_windows().enumerate().map(|(number, &[a, b, c])| {
                    if number % 2 == 0 { [a, b, c] } else { [b, a, c] }
                }));
            }
        } else {
            let (whole, []) = indices.as_chunks() else {
                return Err("its mesh ends with an incomplete triangle".into());
            };
            triangles.extend(whole);
        }
        // A mirror would turn floors face down.
        if affine.matrix3.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
        }
        let place = |&vertex: &[f32; 3]| plane.to_mesh(affine.transform_point3(vertex.into()));
        Ok(Triangles::new(self.positions.iter().map(place), triangles)?)
    }
}

impl Piece {
    pub fn to_level(&self, plane: NavPlane) -> Result<Level, PieceError> {
        match plane {
            NavPlane::Xz => self.triangles().map(Level::from),
            NavPlane::Xy => self.outlines().map(Level::from),
        }
    }

    fn area(&self) -> Area {
        if let NavGeometry::Area(area) = self.role { Area(area) } else { Area::GROUND }
    }

    fn triangles(&self) -> Result<Triangles, PieceError> {
        let triangles_of = |data: &MeshData| data.triangles(&self.affine, NavPlane::Xz);
        let triangles = match self.form {
            Form::Mesh(ref data) => triangles_of(data)?,
            Form::Shape(NavShape::Cuboid { size }) => {
                triangles_of(&MeshData::new(&Cuboid::from_size(Vec3::abs(size)).into())?)?
            }
            Form::Shape(NavShape::Cylinder { radius, height }) => {
                triangles_of(&MeshData::new(&Cylinder::new(radius.abs(), height.abs()).into())?)?
            }
            Form::Shape(NavShape::Prism { .. }) => {
                return Err("in 3D a prism cannot be level geometry: use a mesh".into());
            }
        };
        let areas = std::iter::repeat_n(self.area(), triangles.len());
        Ok(triangles.with_areas(areas)?)
    }

    fn outlines(&self) -> Result<Outlines, PieceError> {
        let mut outlines = Outlines::default();
        let mut add = |ring: &[DVec2]| -> Result<(), BakeError> {
            match self.role {
                NavGeometry::Wall => outlines.add_obstacle(ring, &[]),
                _ => outlines.add_floor_with_area(ring, &[], self.area()),
            }
        };
        match &self.form {
            Form::Shape(shape) => add(&shape.footprint(&self.affine, NavPlane::Xy).ring)?,
            Form::Mesh(data) => {
                let triangles = data.triangles(&self.affine, NavPlane::Xy)?;
                let rings = triangles.all_corners().map(|corners| corners.map(plan));
                let mut rings =
                    rings.filter(|&[a, b, c]| (b - a).perp_dot(c - a) != 0.0).peekable();
                rings.peek().ok_or("its mesh covers nothing in the XY plane")?;
                rings.try_for_each(|ring| add(&ring))?;
            }
        }
        Ok(outlines)
    }
}
