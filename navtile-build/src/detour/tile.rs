//! Reads and checks the bytes of one of Detour's tiles.

use std::fmt;

use navtile_core::{Agent, DVec3};

use super::ImportError;
use super::bytes::Reader;
use super::error::require;

pub(super) const TILE_MAGIC: [u8; 4] = *b"DNAV";
pub(super) const DETOUR_VERSION: u32 = 7;
/// recast4j's first version leaves out the links, and the padding of the detail meshes.
const RECAST4J: u32 = 0x8807;
/// Its second also leaves out each polygon's first link.
const RECAST4J_NO_FIRST_LINK: u32 = 0x8808;
/// Its third has 32-bit bounds in the bounding volume tree.
const RECAST4J_WIDE_TREE: u32 = 0x8809;

/// `DT_VERTS_PER_POLYGON`, unless a build has changed it.
const USUAL_VERTICES: u32 = 6;
const MAX_VERTICES: u32 = 32;
/// `DT_EXT_LINK`.
const PORTAL: u16 = 0x8000;
/// Recast counts the cells along a tile in 16 bits.
const MAX_CELLS: f64 = 65_536.0;
/// How many cells a vertex may lie outside its tile, or a detail vertex outside its polygon.
const SLACK: f64 = 16.0;

/// Detour's `x`, `y` and `layer`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TileName {
    pub x: i32,
    pub z: i32,
    pub layer: i32,
}

impl TileName {
    pub fn read(tile: &[u8]) -> Option<Self> {
        let mut reader = Reader::after_magic(tile, TILE_MAGIC)?;
        reader.take(4).ok()?;
        Some(Self { x: reader.i32().ok()?, z: reader.i32().ok()?, layer: reader.i32().ok()? })
    }

    /// The column and row beyond one of Detour's eight sides, which turn from +x towards +z. Any
    /// other number stands for the tile's own.
    pub fn beyond(self, side: u8) -> [i32; 2] {
        let ways = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
        let [x, z] = ways.get(usize::from(side)).copied().unwrap_or([0, 0]);
        [self.x.wrapping_add(x), self.z.wrapping_add(z)]
    }

    pub fn column(self) -> [i32; 2] {
        [self.x, self.z]
    }
}

impl fmt::Display for TileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.z)?;
        if self.layer == 0 { Ok(()) } else { write!(f, " of layer {}", self.layer) }
    }
}

/// What Detour's filters know of a polygon.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kind {
    pub area: u8,
    pub flags: u16,
}

/// What lies beyond an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Beyond {
    Wall,
    /// The polygon of the same tile with this index.
    Polygon(usize),
    /// Whatever other tiles have on this side.
    Portal(u8),
}

/// A vertex, and the edge that leaves it.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub at: DVec3,
    pub beyond: Beyond,
}

pub(super) struct DetourPolygon {
    pub kind: Kind,
    /// Clockwise, as Detour has them.
    pub corners: Vec<Corner>,
    pub detail: Vec<[DVec3; 3]>,
}

pub(super) struct Connection {
    pub kind: Kind,
    pub ends: [DVec3; 2],
    pub radius: f64,
    pub two_way: bool,
    /// The side of the tile that it ends beyond.
    pub side: u8,
    pub user: u32,
}

pub(super) struct DetourTile {
    pub name: TileName,
    pub agent: Agent,
    pub bounds: [DVec3; 2],
    /// The width of Recast's cells.
    pub cell: f64,
    pub polygons: Vec<DetourPolygon>,
    pub connections: Vec<Connection>,
}

/// The counts of `dtMeshHeader`.
struct Counts {
    polygons: u32,
    vertices: u32,
    links: u32,
    detail_meshes: u32,
    detail_vertices: u32,
    detail_triangles: u32,
    tree_nodes: u32,
    connections: u32,
}

/// The sizes in bytes that differ between versions and builds.
#[derive(Clone, Copy)]
struct Layout {
    max_vertices: u32,
    first_link: u32,
    link: u32,
    detail_padding: u32,
    tree_node: u32,
}

impl Layout {
    /// The layout that gives the tile's arrays this `length`. A tile records neither the width of
    /// its references nor the most vertices of a polygon.
    fn find(
        version: u32,
        max_vertices: Option<u32>,
        counts: &Counts,
        length: usize,
    ) -> Option<Self> {
        let is_c = version == DETOUR_VERSION;
        let layouts = |max_vertices| {
            [12, 16].map(|link| Self {
                max_vertices,
                first_link: if version < RECAST4J_NO_FIRST_LINK { 4 } else { 0 },
                link: if is_c { link } else { 0 },
                detail_padding: if is_c { 2 } else { 0 },
                tree_node: if version < RECAST4J_WIDE_TREE { 16 } else { 28 },
            })
        };
        let sizes = std::iter::once(USUAL_VERTICES).chain(3..=MAX_VERTICES);
        let sizes = sizes.filter(|&size| max_vertices.is_none_or(|given| given == size));
        sizes.flat_map(layouts).find(|layout| layout.length(counts) == length as u64)
    }

    fn length(self, counts: &Counts) -> u64 {
        let arrays = [
            (counts.vertices, 12),
            (counts.polygons, self.first_link + 4 * self.max_vertices + 4),
            (counts.links, self.link),
            (counts.detail_meshes, 10 + self.detail_padding),
            (counts.detail_vertices, 12),
            (counts.detail_triangles, 4),
            (counts.tree_nodes, self.tree_node),
            (counts.connections, 36),
        ];
        arrays.iter().map(|&(count, size)| u64::from(count) * u64::from(size)).sum()
    }
}

/// `dtPolyDetail`.
struct DetailMesh {
    first_vertex: usize,
    first_triangle: usize,
    vertices: usize,
    triangles: usize,
}

impl DetourTile {
    pub fn read(bytes: &[u8], max_vertices: Option<u32>) -> Result<Self, ImportError> {
        let unmarked = || ImportError::damaged("it does not begin with Detour's magic number");
        let reader = &mut Reader::after_magic(bytes, TILE_MAGIC).ok_or_else(unmarked)?;
        let version = reader.u32()?;
        if version != DETOUR_VERSION && !(RECAST4J..=RECAST4J_WIDE_TREE).contains(&version) {
            return Err(ImportError::Version { kind: "tile", version });
        }
        reader.take(16)?;
        let name = TileName::read(bytes).ok_or_else(unmarked)?;
        let counts = Counts {
            polygons: reader.u32()?,
            vertices: reader.u32()?,
            links: reader.u32()?,
            detail_meshes: reader.u32()?,
            detail_vertices: reader.u32()?,
            detail_triangles: reader.u32()?,
            tree_nodes: reader.u32()?,
            connections: reader.u32()?,
        };
        reader.take(4)?;
        let agent = Agent {
            height: as_typed(reader.float()?),
            radius: as_typed(reader.float()?),
            climb: as_typed(reader.float()?),
            ..Agent::PERSON
        };
        let is_body = agent.height > 0.0 && agent.radius >= 0.0 && agent.climb >= 0.0;
        require(is_body, "its agent has no height, or a negative radius or climb")?;
        let bounds = [reader.point()?, reader.point()?];
        let cell = as_typed(reader.float()?.recip());
        let cells = (bounds[1] - bounds[0]).with_y(0.0) / cell;
        let fits = cell > 0.0 && cell.is_finite() && cells.min_element() >= 0.0;
        require(fits, "its bounds or its cell size make no sense")?;
        require(cells.max_element() <= MAX_CELLS, "it is more than 65,536 cells wide")?;
        let layout = Layout::find(version, max_vertices, &counts, reader.rest.len())
            .ok_or_else(|| ImportError::damaged("its size does not match its header's counts"))?;
        let mut tile =
            Self { name, agent, bounds, cell, polygons: Vec::new(), connections: Vec::new() };
        tile.read_arrays(reader, &counts, layout)?;
        Ok(tile)
    }

    fn read_arrays(
        &mut self,
        reader: &mut Reader,
        counts: &Counts,
        layout: Layout,
    ) -> Result<(), ImportError> {
        let has_all = counts.detail_meshes.checked_add(counts.connections) == Some(counts.polygons);
        require(has_all, "its polygons are not its detail meshes and its off-mesh connections")?;
        let vertices = reader.list(counts.vertices, Reader::point)?;
        self.polygons = reader.list(counts.polygons, |it| read_polygon(it, layout, &vertices))?;
        // Each off-mesh connection has a polygon, after those of the floor.
        let off_mesh = self.polygons.split_off(counts.detail_meshes as usize);
        reader.take(counts.links as usize * layout.link as usize)?;
        let meshes = reader.list(counts.detail_meshes, |reader| {
            let mesh = DetailMesh {
                first_vertex: reader.u32()? as usize,
                first_triangle: reader.u32()? as usize,
                vertices: reader.u8()?.into(),
                triangles: reader.u8()?.into(),
            };
            reader.take(layout.detail_padding as usize).map(|_| mesh)
        })?;
        let used: u64 = meshes.iter().map(|mesh| mesh.triangles as u64).sum();
        require(used <= counts.detail_triangles.into(), "it has too few detail triangles")?;
        let detail_vertices = reader.list(counts.detail_vertices, Reader::point)?;
        let triangles = reader.take(4 * counts.detail_triangles as usize)?.as_chunks().0;
        for (index, mesh) in meshes.iter().enumerate() {
            self.polygons[index]
                .add_detail(mesh, &detail_vertices, triangles)
                .ok_or("has a detail mesh whose triangles or vertices do not exist")
                .and_then(|()| self.check(index))
                .map_err(|fault| ImportError::damaged(format!("polygon {index} {fault}")))?;
        }
        reader.take(counts.tree_nodes as usize * layout.tree_node as usize)?;
        self.connections = reader.list(counts.connections, |reader| {
            let (ends, radius) = ([reader.point()?, reader.point()?], reader.float()?);
            let index = usize::from(reader.u16()?).wrapping_sub(meshes.len());
            let lost = || ImportError::damaged("an off-mesh connection has no polygon");
            let kind = off_mesh.get(index).ok_or_else(lost)?.kind;
            let two_way = reader.u8()? & 1 == 1;
            Ok(Connection { kind, ends, radius, two_way, side: reader.u8()?, user: reader.u32()? })
        })?;
        Ok(())
    }

    /// Checks a polygon of the floor.
    fn check(&self, index: usize) -> Result<(), &'static str> {
        let polygon = &self.polygons[index];
        if polygon.corners.len() < 3 {
            return Err("has fewer than three vertices");
        }
        // Builders are loose about the height of their bounds, so only an absurd one is refused.
        let tall = self.bounds[1].y - self.bounds[0].y + 100.0 * self.agent.height;
        let slack = DVec3::splat(SLACK * self.cell).with_y(tall);
        let is_within = |[low, high]: [DVec3; 2], at: DVec3| {
            at.cmpge(low - slack).all() && at.cmple(high + slack).all()
        };
        let vertices = polygon.corners.iter().map(|corner| corner.at);
        if !vertices.clone().all(|at| is_within(self.bounds, at)) {
            return Err("has a vertex outside the tile");
        }
        let bounds = bounds_of(vertices);
        if !polygon.detail.iter().flatten().all(|&at| is_within(bounds, at)) {
            return Err("has a detail vertex outside itself");
        }
        let has_twin = |edge: usize| match polygon.corners[edge].beyond {
            Beyond::Polygon(_) => self.twin(index, edge).is_some(),
            Beyond::Wall | Beyond::Portal(_) => true,
        };
        if !(0..polygon.corners.len()).all(has_twin) {
            return Err("has a neighbour that does not share its edge");
        }
        Ok(())
    }

    /// The polygon across an inner edge, and its edge that leads back.
    pub fn twin(&self, index: usize, edge: usize) -> Option<(usize, usize)> {
        let own = &self.polygons[index];
        let Beyond::Polygon(neighbour) = own.corners[edge].beyond else { return None };
        let (other, [from, to]) = (self.polygons.get(neighbour)?, own.ends(edge));
        let leads_back = |&back: &usize| {
            other.corners[back].beyond == Beyond::Polygon(index) && other.ends(back) == [to, from]
        };
        (0..other.corners.len()).find(leads_back).map(|back| (neighbour, back))
    }
}

impl DetourPolygon {
    pub fn ends(&self, edge: usize) -> [DVec3; 2] {
        [edge, (edge + 1) % self.corners.len()].map(|corner| self.corners[corner].at)
    }

    /// A detail triangle numbers the polygon's own vertices first, and then its mesh's.
    fn add_detail(
        &mut self,
        mesh: &DetailMesh,
        vertices: &[DVec3],
        triangles: &[[u8; 4]],
    ) -> Option<()> {
        let vertex = |index: u8| match usize::from(index).checked_sub(self.corners.len()) {
            None => Some(self.corners[usize::from(index)].at),
            Some(extra) => {
                vertices.get(mesh.first_vertex..)?.get(..mesh.vertices)?.get(extra).copied()
            }
        };
        let own = triangles.get(mesh.first_triangle..)?.get(..mesh.triangles)?.iter();
        let detail = own.map(|&[a, b, c, _]| Some([vertex(a)?, vertex(b)?, vertex(c)?]));
        self.detail = detail.collect::<Option<_>>()?;
        Some(())
    }
}

fn read_polygon(
    reader: &mut Reader,
    layout: Layout,
    vertices: &[DVec3],
) -> Result<DetourPolygon, ImportError> {
    reader.take(layout.first_link as usize)?;
    let indices = reader.list(layout.max_vertices, Reader::u16)?;
    let neighbours = reader.list(layout.max_vertices, Reader::u16)?;
    let (flags, count) = (reader.u16()?, usize::from(reader.u8()?));
    // The two highest bits are the polygon's type.
    let kind = Kind { area: reader.u8()? & 0x3f, flags };
    let corner = |k: usize| {
        let at = *vertices.get(usize::from(*indices.get(k)?))?;
        let beyond = match neighbours[k] {
            0 => Beyond::Wall,
            side @ PORTAL.. => Beyond::Portal(side as u8),
            number => Beyond::Polygon(usize::from(number) - 1),
        };
        Some(Corner { at, beyond })
    };
    let corners = (0..count).map(corner).collect::<Option<_>>();
    let corners =
        corners.ok_or_else(|| ImportError::damaged("a polygon's vertex does not exist"))?;
    Ok(DetourPolygon { kind, corners, detail: Vec::new() })
}

/// The lowest and the highest corner of the box round some points.
pub(super) fn bounds_of(points: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    points.fold([DVec3::MAX, DVec3::MIN], |[low, high], at| [low.min(at), high.max(at)])
}

/// The shortest decimal that gives the same `float`, such as 0.3 for 0.30000001.
fn as_typed(value: f64) -> f64 {
    (value as f32).to_string().parse().unwrap_or(value)
}
