//! Writes Detour navmeshes in every layout that can be imported, without Detour.

use fastrand::Rng;
use navtile::DVec3;

/// The width of a cell and of a tile, and the agent's climb.
pub const CELL: f64 = 0.3;
pub const TILE: f64 = 32.0 * CELL;
pub const CLIMB: f64 = 0.9;

#[derive(Clone, Debug, Default)]
pub struct Polygon {
    /// Clockwise, and measured from the navmesh's origin.
    pub corners: Vec<DVec3>,
    /// How far the detail mesh rises in the middle.
    pub bump: f64,
    pub area: u8,
    pub flags: u16,
    /// Polygons of a tile are neighbours if they share an edge and a group. Only those of group 0
    /// have portals.
    pub group: u8,
}

impl Polygon {
    /// A level rectangle.
    pub fn slab([x0, z0, x1, z1]: [f64; 4], y: f64) -> Self {
        let corners = [[x0, z0], [x0, z1], [x1, z1], [x1, z0]].map(|[x, z]| DVec3::new(x, y, z));
        Self { corners: corners.into(), flags: 1, ..Self::default() }
    }

    /// The one vertex of its detail mesh.
    pub fn peak(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64 + self.bump * DVec3::Y
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let count = self.corners.len();
        (0..count).map(move |k| [self.corners[k], self.corners[(k + 1) % count]])
    }
}

#[derive(Clone, Debug, Default)]
pub struct Connection {
    pub ends: [DVec3; 2],
    pub radius: f64,
    pub two_way: bool,
    pub area: u8,
    pub flags: u16,
    pub user: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Tile {
    pub x: i32,
    pub z: i32,
    pub layer: i32,
    pub polygons: Vec<Polygon>,
    pub connections: Vec<Connection>,
}

#[derive(Clone, Debug, Default)]
pub struct NavMesh {
    pub origin: DVec3,
    pub tiles: Vec<Tile>,
}

#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub set_version: u32,
    pub tile_version: u32,
    pub wide_references: bool,
    pub big_endian: bool,
    pub max_vertices: usize,
}

impl Format {
    /// What RecastDemo writes by default.
    pub const DEMO: Self = Self {
        set_version: 1,
        tile_version: 7,
        wide_references: false,
        big_endian: false,
        max_vertices: 6,
    };

    pub fn all() -> Vec<Self> {
        let versions =
            [(1, 7), (0x8801, 0x8807), (0x8802, 0x8807), (0x8802, 0x8808), (0x8802, 0x8809)];
        let mut all = Vec::new();
        for (set_version, tile_version) in versions {
            for bits in 0..8 {
                let [wide_references, big_endian, is_small] = [1, 2, 4].map(|bit| bits & bit != 0);
                let max_vertices = if is_small { 4 } else { 6 };
                if wide_references || set_version == 1 {
                    all.push(Self {
                        set_version,
                        tile_version,
                        wide_references,
                        big_endian,
                        max_vertices,
                    });
                }
            }
        }
        all
    }
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    big_endian: bool,
}

impl Writer {
    fn numbers(&mut self, width: usize, values: impl IntoIterator<Item = usize>) {
        for value in values {
            let mut bytes = (value as u64).to_le_bytes()[..width].to_vec();
            if self.big_endian {
                bytes.reverse();
            }
            self.bytes.extend(bytes);
        }
    }

    fn floats(&mut self, values: impl IntoIterator<Item = f64>) {
        self.numbers(4, values.into_iter().map(|value| (value as f32).to_bits() as usize));
    }

    fn magic(&mut self, magic: &[u8; 4]) {
        self.numbers(4, [u32::from_be_bytes(*magic) as usize]);
    }

    /// Bytes that mean nothing. RecastDemo does not clear its padding.
    fn garbage(&mut self, length: usize) {
        self.bytes.extend(std::iter::repeat_n(0xa7, length));
    }
}

impl NavMesh {
    /// Square tiles of uneven quadrilaterals, with holes, with neighbours that touch and are not
    /// linked, and with steps of all heights between the tiles.
    pub fn random(width: i32, rng: &mut Rng) -> Self {
        let origin = DVec3::new(rng.f64() - 0.5, rng.f64() - 0.5, rng.f64() - 0.5) * 200.0;
        let tile = |index: i32| {
            let (x, z) = (index % width, index / width);
            let level = [0.0, 0.0, 0.4, 1.5, 4.0][rng.usize(..5)];
            let vertices: [[DVec3; 5]; 5] = std::array::from_fn(|i| {
                std::array::from_fn(|j| {
                    let [x, z] = [(x, i), (z, j)].map(|(tile, k)| {
                        let jitter = if k % 4 == 0 { 0 } else { rng.i32(-1..=1) };
                        f64::from(32 * tile + 8 * k as i32 + jitter) * CELL
                    });
                    DVec3::new(x, level + 0.2 * x - 0.1 * z, z)
                })
            });
            let polygon = |k: usize| {
                let corners =
                    [[0, 0], [0, 1], [1, 1], [1, 0]].map(|[i, j]| vertices[k / 4 + i][k % 4 + j]);
                let (bump, group) = (0.5 * rng.f64(), u8::from(rng.u8(..5) == 0));
                let (area, flags) = (rng.u8(..2), rng.u16(1..3));
                (rng.u8(..5) > 0).then(|| Polygon {
                    corners: corners.into(),
                    bump,
                    area,
                    flags,
                    group,
                })
            };
            Tile { x, z, polygons: (0..16).filter_map(polygon).collect(), ..Tile::default() }
        };
        Self { origin, tiles: (0..width * width).map(tile).collect() }
    }

    /// Adds a connection to the tile that it starts in.
    pub fn connect(&mut self, connection: Connection) {
        let at = (connection.ends[0] / TILE).floor().as_ivec3();
        let tile = self.tiles.iter_mut().find(|tile| [tile.x, tile.z] == [at.x, at.z]);
        tile.unwrap().connections.push(connection);
    }

    pub fn polygons(&self) -> impl Iterator<Item = &Polygon> {
        self.tiles.iter().flat_map(|tile| &tile.polygons)
    }

    pub fn set(&self, format: Format) -> Vec<u8> {
        let mut out = Writer { big_endian: format.big_endian, ..Writer::default() };
        out.magic(b"MSET");
        out.numbers(4, [format.set_version as usize, self.tiles.len()]);
        self.write_parameters(&mut out);
        out.numbers(4, (format.set_version == 0x8802).then_some(format.max_vertices));
        for (index, tile) in self.tiles.iter().enumerate() {
            let bytes = self.tile_bytes(tile, format);
            out.numbers(if format.wide_references { 8 } else { 4 }, [1 << 22 | index << 14]);
            out.numbers(4, [bytes.len()]);
            out.garbage(if format.wide_references && format.set_version == 1 { 4 } else { 0 });
            out.bytes.extend(bytes);
        }
        out.bytes
    }

    /// The `.mmap` file, and then a `.mmtile` for each tile.
    pub fn mmap_files(&self, version: u32) -> Vec<Vec<u8>> {
        let mut parameters = Writer::default();
        self.write_parameters(&mut parameters);
        let format = Format { wide_references: true, ..Format::DEMO };
        let tiles = self.tiles.iter().map(|tile| self.tile_bytes(tile, format));
        mmap_files(version, &parameters.bytes, tiles)
    }

    fn write_parameters(&self, out: &mut Writer) {
        out.floats(self.origin.to_array().into_iter().chain([TILE; 2]));
        out.numbers(4, [1 << 8, 1 << 14]);
    }

    fn tile_bytes(&self, tile: &Tile, format: Format) -> Vec<u8> {
        let Tile { polygons, connections, .. } = tile;
        let mut out = Writer { big_endian: format.big_endian, ..Writer::default() };
        let corners = polygons.iter().flat_map(|polygon| &polygon.corners);
        let (floor, edges) = (polygons.len(), corners.clone().count());
        let vertices = Vec::from_iter(corners.chain(connections.iter().flat_map(|it| &it.ends)));
        let (links, is_c) = (4 * vertices.len() + 40, format.tile_version == 7);
        let low = self.origin + DVec3::new(tile.x.into(), -5.0, tile.z.into()) * TILE;
        let high = low + DVec3::new(1.0, 10.0, 1.0) * TILE;
        out.magic(b"DNAV");
        out.numbers(
            4,
            [format.tile_version as i32, tile.x, tile.z, tile.layer, 0].map(|it| it as usize),
        );
        out.numbers(4, [floor + connections.len(), vertices.len(), links, floor, floor, edges]);
        out.numbers(4, [floor, connections.len(), floor]);
        out.floats([[2.0, 0.6, CLIMB], low.into(), high.into()].into_iter().flatten());
        out.floats([1.0 / CELL]);
        out.floats(vertices.iter().flat_map(|&&at| (self.origin + at).to_array()));

        let mut first_vertex = 0;
        let mut write_polygon = |neighbours: Vec<usize>, flags: u16, area_and_type: u8| {
            let (count, slots) = (neighbours.len(), 0..format.max_vertices);
            out.garbage(if format.tile_version < 0x8808 { 4 } else { 0 });
            out.numbers(2, slots.clone().map(|k| if k < count { first_vertex + k } else { 0 }));
            out.numbers(2, slots.map(|k| neighbours.get(k).copied().unwrap_or(0)));
            out.numbers(2, [flags.into()]);
            out.numbers(1, [count, area_and_type.into()]);
            first_vertex += count;
        };
        for own in polygons {
            write_polygon(
                own.edges().map(|it| tile.beyond(own, it)).collect(),
                own.flags,
                own.area,
            );
        }
        connections.iter().for_each(|it| write_polygon(vec![0; 2], it.flags, it.area | 0x40));
        out.garbage(if is_c { links * if format.wide_references { 16 } else { 12 } } else { 0 });

        let mut first_triangle = 0;
        for (index, polygon) in polygons.iter().enumerate() {
            out.numbers(4, [index, first_triangle]);
            out.numbers(1, [1, polygon.corners.len()]);
            out.garbage(if is_c { 2 } else { 0 });
            first_triangle += polygon.corners.len();
        }
        out.floats(polygons.iter().flat_map(|polygon| (self.origin + polygon.peak()).to_array()));
        for count in polygons.iter().map(|polygon| polygon.corners.len()) {
            out.numbers(1, (0..count).flat_map(|k| [k, (k + 1) % count, count, 1]));
        }
        // The bounding volume tree is a row of leaves.
        for (index, polygon) in polygons.iter().enumerate() {
            let points = polygon.corners.iter().copied().chain([polygon.peak()]);
            let cells = points.map(|at| (self.origin + at - low) / CELL);
            let least = cells.clone().fold(DVec3::MAX, DVec3::min).floor().to_array();
            let most = cells.fold(DVec3::MIN, DVec3::max).ceil().to_array();
            let width = if format.tile_version < 0x8809 { 2 } else { 4 };
            out.numbers(width, least.into_iter().chain(most).map(|it| it as usize));
            out.numbers(4, [index]);
        }
        for (index, connection) in connections.iter().enumerate() {
            out.floats(connection.ends.iter().flat_map(|&end| (self.origin + end).to_array()));
            out.floats([connection.radius]);
            out.numbers(2, [floor + index]);
            out.numbers(1, [connection.two_way.into(), tile.side_of(connection.ends[1])]);
            out.numbers(4, [connection.user as usize]);
        }
        out.bytes
    }
}

impl Tile {
    /// Detour's number for the side that a point is beyond, or 255 if it is inside.
    fn side_of(&self, at: DVec3) -> usize {
        let column = (at / TILE).floor().as_ivec3();
        let [x, z] = [column.x - self.x, column.z - self.z].map(|it| (it.signum() + 1) as usize);
        [[5, 6, 7], [4, 255, 0], [3, 2, 1]][z][x]
    }

    /// An entry of `dtPoly::neis`.
    fn beyond(&self, own: &Polygon, [from, to]: [DVec3; 2]) -> usize {
        let is_neighbour =
            |it: &Polygon| it.group == own.group && it.edges().any(|edge| edge == [to, from]);
        let outward = DVec3::new(from.z - to.z, 0.0, to.x - from.x).normalize();
        match (
            self.polygons.iter().position(is_neighbour),
            self.side_of(from.midpoint(to) + 0.01 * outward),
        ) {
            (Some(index), _) => index + 1,
            (None, side @ 0..8) if own.group == 0 => 0x8000 | side,
            _ => 0,
        }
    }
}

/// TrinityCore's files for the bytes of a `dtNavMeshParams` and of some tiles.
pub fn mmap_files(
    version: u32,
    parameters: &[u8],
    tiles: impl Iterator<Item = Vec<u8>>,
) -> Vec<Vec<u8>> {
    let mmap = match version {
        ..16 => parameters.to_vec(),
        _ => [b"PAMM", &version.to_le_bytes(), parameters, &[0; 4]].concat(),
    };
    let mmtile = |tile: Vec<u8>| {
        let header = [7, version, tile.len() as u32, 1].map(u32::to_le_bytes);
        [b"PAMM", header.as_flattened(), &tile].concat()
    };
    std::iter::once(mmap).chain(tiles.map(mmtile)).collect()
}
