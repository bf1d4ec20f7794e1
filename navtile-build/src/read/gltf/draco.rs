//! `KHR_draco_mesh_compression`, which holds a primitive's faces and attributes in one stream.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use super::accessor::{Component, require_finite};
use super::document::Document;
use super::schema::{DRACO, DracoStream, Primitive, positions};

/// The decoder unpacks every attribute, also those that are not read. This is room for sixteen
/// attributes of four floats.
const MAX_BYTES_PER_VERTEX: u64 = 256;

pub(super) struct DracoMesh<'a> {
    stream: &'a DracoStream,
    mesh: Mesh,
}

impl Document<'_> {
    /// Decodes a primitive, unless it is not compressed or comes with a plain copy of its data.
    pub(super) fn draco_mesh<'a>(
        &self,
        of: &'a Primitive,
    ) -> Result<Option<DracoMesh<'a>>, String> {
        let (Some(stream), Some(positions)) = (&of.extensions.draco, positions(&of.attributes))
        else {
            return Ok(None);
        };
        let is_required = self.root.extensions_required.iter().any(|name| name == DRACO);
        if !is_required && self.accessor(positions)?.buffer_view.is_some() {
            return Ok(None);
        }
        // The stream may hold no more than the accessors claim, which has been checked for room.
        let claim = self.claim(of, positions)?;
        let limits = DecodeLimits::default()
            .with_max_faces(claim.triangles)
            .with_max_decoded_bytes(claim.vertices.saturating_mul(MAX_BYTES_PER_VERTEX));
        let mut bytes = DecoderBuffer::new(self.view(stream.buffer_view)?).with_limits(limits);
        let mut mesh = Mesh::new();
        let damaged = |cause: &dyn std::fmt::Display| {
            format!("the Draco data in buffer view {} is damaged: {cause}", stream.buffer_view)
        };
        MeshDecoder::new().decode(&mut bytes, &mut mesh).map_err(|error| damaged(&error))?;
        if mesh.num_points() as u64 > claim.vertices {
            return Err(damaged(&"it has more vertices than its accessors claim"));
        }
        Ok(Some(DracoMesh { stream, mesh }))
    }
}

impl DracoMesh<'_> {
    /// The stream always holds a list of triangles, even for a primitive that was a strip.
    pub fn triangles(&self, vertices: usize) -> Result<Vec<[u32; 3]>, String> {
        let faces = self.mesh.faces();
        if faces.as_flattened().iter().any(|corner| corner.0 as usize >= vertices) {
            return Err(format!("a face of its Draco data lies past its {vertices} vertices"));
        }
        Ok(faces.iter().map(|face| face.map(|corner| corner.0)).collect())
    }

    /// The values of the attribute called `name`, or none if it was left uncompressed.
    pub fn attribute<const N: usize>(
        &self,
        name: &str,
        normalized: bool,
    ) -> Result<Option<Vec<[f64; N]>>, String> {
        let Some(&id) = self.stream.attributes.get(name) else { return Ok(None) };
        let attribute = u32::try_from(id).ok().and_then(|id| self.mesh.attribute_by_unique_id(id));
        let attribute = attribute
            .filter(|attribute| usize::from(attribute.num_components()) == N)
            .ok_or_else(|| format!("its Draco data has no {name} of {N} components"))?;
        let component = match attribute.data_type() {
            DataType::Int8 if normalized => Component::I8,
            DataType::Uint8 if normalized => Component::U8,
            DataType::Int16 if normalized => Component::I16,
            DataType::Uint16 if normalized => Component::U16,
            _ => Component::F32,
        };
        let numbers = attribute.read_f32s(self.mesh.num_points(), N);
        let elements = numbers.as_chunks::<N>().0.iter();
        let elements = elements.map(|element| element.map(|x| component.normalize(x.into())));
        require_finite(elements.collect()).map(Some).map_err(|it| format!("its Draco {name}: {it}"))
    }
}
