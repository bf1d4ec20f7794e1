//! Why a level cannot be baked.

use navtile_core::{RangeError, SettingsError, ShapeError, TileCoord, TileError};

use crate::limits::{MAX_CELLS, MAX_TILES};

/// A level, or options, that cannot be baked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// An option makes no sense.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// The level lies too many tiles from the origin.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// An obstacle cannot be put on the lattice.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A tile cannot be built.
    #[error("at tile {coord}: {cause}")]
    Tile {
        /// Which tile it is.
        coord: TileCoord,
        /// What is wrong with it.
        cause: TileError,
    },
    /// A ring of a polygon is not a simple outline.
    #[error("{}: {cause}", ring_name(*.ring))]
    Ring {
        /// 0 for the outer ring, and from 1 for the holes.
        ring: usize,
        /// What is wrong with it.
        cause: ShapeError,
    },
    /// A vertex of a 3D level is NaN or infinite.
    #[error("vertex {vertex} is not finite: {position:?}")]
    Vertex {
        /// Its place among the vertices, from 0.
        vertex: usize,
        /// Its coordinates.
        position: [f64; 3],
    },
    /// A triangle names a vertex that does not exist.
    #[error("triangle {triangle} has the index {index}, but there are {vertices} vertices")]
    Index {
        /// Its place among the triangles, from 0.
        triangle: usize,
        /// The index that is out of range.
        index: u32,
        /// The number of vertices.
        vertices: usize,
    },
    /// The triangles and their areas differ in number.
    #[error("there must be one area for each of the {triangles} triangles")]
    AreaCount {
        /// The number of triangles.
        triangles: usize,
    },
    /// A triangle is too long, too far out or too high for the lattice.
    #[error(
        "triangle {triangle} reaches to {position:?}, which is out of range: look for a stray \
         vertex, or check the units"
    )]
    Stray {
        /// Its place among the triangles, from 0.
        triangle: usize,
        /// Its corner farthest from the origin.
        position: [f64; 3],
    },
    /// A volume's heights are NaN or out of order.
    #[error("a volume reaches from height {low} to {high}, but the lower must come first")]
    VolumeHeights {
        /// The height of its bottom.
        low: f64,
        /// The height of its top.
        high: f64,
    },
    /// A volume is too wide or too far out for the lattice.
    #[error("a volume reaches {0:?} from the origin, which is out of range")]
    VolumeSize(f64),
    /// A heightmap has too few samples, or too many for the limit or for the memory.
    #[error(
        "the heightmap is {columns} by {rows}, but it must be at least 2 by 2, have at most \
         {MAX_CELLS} samples and fit in memory"
    )]
    HeightmapSize {
        /// Samples along x.
        columns: usize,
        /// Samples along z.
        rows: usize,
    },
    /// A heightmap's samples and their heights differ in number.
    #[error("there must be one height for each of the {columns} by {rows} samples")]
    HeightCount {
        /// Samples along x.
        columns: usize,
        /// Samples along z.
        rows: usize,
    },
    /// A heightmap's sample is NaN or infinite.
    #[error("the height in column {column} of row {row} is not finite")]
    Height {
        /// Its place along x, from 0.
        column: usize,
        /// Its place along z, from 0.
        row: usize,
    },
    /// A heightmap is too wide, too far out or too high for the lattice.
    #[error(
        "a heightmap reaches from {low:?} to {high:?}, which is out of range: check its spacing \
         and its heights"
    )]
    HeightmapRange {
        /// The lowest corner of the box round it.
        low: [f64; 3],
        /// The highest corner.
        high: [f64; 3],
    },
    /// A level that is taken as a ready navmesh holds a heightmap.
    #[error("a heightmap cannot be part of a ready navmesh: bake the level as triangles")]
    WalkableHeightmap,
    /// A 3D level has triangles, but nowhere for the agent to stand.
    #[error(
        "the level has no floor: {cause}. It measures {:.3} by {:.3} by {:.3}, and the agent has \
         radius {radius} and height {height}",
        size[0], size[1], size[2]
    )]
    NoGround {
        /// The likely reason.
        cause: &'static str,
        /// The level's extent along x, y and z, in world units.
        size: [f64; 3],
        /// The agent's radius.
        radius: f64,
        /// The agent's height.
        height: f64,
    },
    /// A grid has no cells, or more than [`Grid::MAX_CELLS`](crate::Grid::MAX_CELLS).
    #[error("the grid is {width} by {depth}, but it must have from 1 to {MAX_CELLS} cells")]
    GridSize {
        /// Cells along x.
        width: usize,
        /// Cells along z.
        depth: usize,
    },
    /// The level's floor, or its outlines laid end to end, would cover more than
    /// [`Baker::MAX_TILES`](crate::Baker::MAX_TILES).
    #[error(
        "at tile size {tile_size:?} the level needs more than {MAX_TILES} tiles: raise the tile \
         size, or look for a stray coordinate"
    )]
    TooManyTiles {
        /// The width of a tile, in world units.
        tile_size: f64,
    },
    /// A tile of a 3D level has more surfaces above each other than a bake holds in memory.
    #[error("tile {0} has too many storeys: lower the tile size, or check the units")]
    TooManyStoreys(TileCoord),
    /// An edit does not suit the level, which is left as it was.
    #[error("the level cannot be edited so: {0}")]
    Edit(&'static str),
    /// The levels given to [`Level::join`](crate::Level::join) do not make one.
    #[error("the levels cannot be joined: {0}")]
    Join(&'static str),
    /// A cell to be set lies outside the grid.
    #[error("cell ({}, {}) is outside the grid of {} by {}", cell[0], cell[1], size[0], size[1])]
    NoCell {
        /// Its x and z.
        cell: [usize; 2],
        /// The grid's width and depth.
        size: [usize; 2],
    },
    /// The level has no floor to begin with.
    #[error("the level has no floor: {0}")]
    NoFloor(&'static str),
    /// The level has floor, but none of it has room for the agent.
    #[error("no floor is left: all of it is {}", losses(*.radius, *.step, *.obstacles))]
    NoRoom {
        /// The agent's radius, in world units.
        radius: f64,
        /// The spacing of the lattice, in world units.
        step: f64,
        /// Whether the level has holes or obstacles, which may be what covers the floor.
        obstacles: bool,
    },
    /// The agent's radius does not suit a GeoJSON level that seems to be in degrees. It holds the
    /// error about the radius.
    #[error("{0}; {PROJECT_DEGREES}")]
    Degrees(Box<BakeError>),
}

pub(crate) const PROJECT_DEGREES: &str = "the positions look like degrees of longitude and \
    latitude, but are taken as world units, as the radius is: project them to metres first";

impl BakeError {
    pub(crate) fn is_about_radius(&self) -> bool {
        match self {
            Self::Settings(error) => error.name == "radius",
            Self::NoRoom { radius, .. } => *radius > 0.0,
            _ => false,
        }
    }
}

fn ring_name(ring: usize) -> String {
    if ring == 0 { "outer ring".to_owned() } else { format!("hole {ring}") }
}

fn losses(radius: f64, step: f64, obstacles: bool) -> String {
    let covered = if obstacles { "under holes or obstacles, or " } else { "" };
    if radius > 0.0 {
        format!("{covered}too narrow for an agent of radius {radius} on a lattice of step {step}")
    } else {
        format!("{covered}thinner than the lattice step of {step}, which follows the tile size")
    }
}
