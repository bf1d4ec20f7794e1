//! 3D levels, as a pile of triangles.

use navtile_core::{Area, DVec3};

use super::{Heightmap, Volume};
use crate::BakeError;

/// A 3D level: triangles in any order and any heightmaps, with Y up.
///
/// A triangle can be floor only if it is counter-clockwise seen from above, as in OBJ and glTF.
/// It blocks the agent whichever way it faces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Triangles {
    vertices: Vec<DVec3>,
    indices: Vec<[u32; 3]>,
    /// One for each triangle, or empty.
    areas: Vec<Area>,
    volumes: Vec<Volume>,
    heightmaps: Vec<Heightmap>,
    pub(crate) warnings: Vec<String>,
}

impl From<Heightmap> for Triangles {
    fn from(heightmap: Heightmap) -> Self {
        Self::default().with_heightmap(heightmap)
    }
}

impl Triangles {
    /// Triangles that name their corners by position in `vertices`, from 0.
    ///
    /// Fails if a vertex is not finite or an index is out of range.
    pub fn new(
        vertices: impl IntoIterator<Item = impl Into<DVec3>>,
        indices: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, BakeError> {
        let vertices: Vec<DVec3> = vertices.into_iter().map(Into::into).collect();
        let indices: Vec<_> = indices.into_iter().collect();
        if let Some(vertex) = vertices.iter().position(|vertex| !vertex.is_finite()) {
            return Err(BakeError::Vertex { vertex, position: vertices[vertex].to_array() });
        }
        for (triangle, corners) in indices.iter().enumerate() {
            if let Some(&index) = corners.iter().find(|&&index| index as usize >= vertices.len()) {
                return Err(BakeError::Index { triangle, index, vertices: vertices.len() });
            }
        }
        Ok(Self { vertices, indices, ..Self::default() })
    }

    /// Gives each triangle's floor an area. Fails unless there is one for each triangle.
    pub fn with_areas(mut self, areas: impl IntoIterator<Item = Area>) -> Result<Self, BakeError> {
        self.areas = areas.into_iter().take(self.len() + 1).collect();
        if self.areas.len() == self.len() {
            Ok(self)
        } else {
            Err(BakeError::AreaCount { triangles: self.len() })
        }
    }

    /// Adds volumes, which give an area to any floor inside them, also that of other pieces.
    pub fn with_volumes(mut self, volumes: impl IntoIterator<Item = Volume>) -> Self {
        self.volumes.extend(volumes);
        self
    }

    /// These triangles and then those of `other`, each with its area.
    pub(crate) fn followed_by(mut self, other: Self) -> Result<Self, BakeError> {
        if u32::try_from(self.vertices.len() + other.vertices.len()).is_err() {
            return Err(BakeError::Join("they have more vertices than 32 bits can count"));
        }
        if !(self.areas.is_empty() && other.areas.is_empty()) {
            self.areas.resize(self.len(), Area::GROUND);
            self.areas.extend((0..other.len()).map(|triangle| other.area(triangle)));
        }
        let first = self.vertices.len() as u32;
        self.indices.extend(other.indices.iter().map(|ids| ids.map(|id| first + id)));
        self.vertices.extend(other.vertices);
        self.volumes.extend(other.volumes);
        self.heightmaps.extend(other.heightmaps);
        self.warnings.extend(other.warnings);
        Ok(self)
    }

    /// The volumes.
    pub fn volumes(&self) -> &[Volume] {
        &self.volumes
    }

    /// Adds terrain, which bakes as its triangles would. They are never all made, so they are not
    /// among [`Self::vertices`] and [`Self::indices`].
    pub fn with_heightmap(mut self, heightmap: Heightmap) -> Self {
        self.heightmaps.push(heightmap);
        self
    }

    /// The heightmaps.
    pub fn heightmaps(&self) -> &[Heightmap] {
        &self.heightmaps
    }

    /// The corners of every triangle, followed by those of the heightmaps' triangles.
    pub fn all_corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        let listed = (0..self.len()).map(|triangle| self.corners(triangle));
        listed.chain(self.heightmaps.iter().flat_map(Heightmap::triangles))
    }

    /// The vertices, in world units.
    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    /// Each triangle's corners, as positions in [`Self::vertices`].
    pub fn indices(&self) -> &[[u32; 3]] {
        &self.indices
    }

    /// The number of triangles, without those of heightmaps.
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Whether there are no triangles and no heightmaps.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty() && self.heightmaps.is_empty()
    }

    /// The corners of one triangle.
    ///
    /// # Panics
    /// If `triangle` is not below [`Self::len`].
    #[inline]
    pub fn corners(&self, triangle: usize) -> [DVec3; 3] {
        let [a, b, c] = self.indices[triangle];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    /// The area of one triangle's floor.
    #[inline]
    pub fn area(&self, triangle: usize) -> Area {
        self.areas.get(triangle).copied().unwrap_or(Area::GROUND)
    }

    /// What the level's file held that plays no part in the bake, as sentences to show the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
