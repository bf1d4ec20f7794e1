//! The kinds of level, as the user describes them.

mod digest;
mod grid;
mod heightmap;
mod join;
mod outlines;
mod triangles;
mod volume;

pub use grid::Grid;
pub use heightmap::Heightmap;
pub use outlines::Outlines;
pub(crate) use outlines::{FlatPolygon, Pixels};
pub use triangles::Triangles;
pub use volume::Volume;

/// The geometry that a [`Baker`](crate::Baker) turns into tiles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Level {
    /// Square cells, each floor or blocked.
    Grid(Grid),
    /// Polygons of floor, less obstacles.
    Outlines(Outlines),
    /// Triangles and heightmaps in 3D, of which the bake finds the floor.
    Triangles(Triangles),
    /// Triangles that already are the floor, wound either way. Nothing is eroded.
    Walkable(Triangles),
}

impl Level {
    /// What the reader left out of the level's file or doubts, as sentences to show the user.
    pub fn warnings(&self) -> &[String] {
        match self {
            Self::Grid(_) => &[],
            Self::Outlines(outlines) => outlines.warnings(),
            Self::Triangles(triangles) | Self::Walkable(triangles) => triangles.warnings(),
        }
    }
}

impl From<Grid> for Level {
    fn from(grid: Grid) -> Self {
        Self::Grid(grid)
    }
}

impl From<Heightmap> for Level {
    fn from(heightmap: Heightmap) -> Self {
        Self::Triangles(heightmap.into())
    }
}

impl From<Outlines> for Level {
    fn from(outlines: Outlines) -> Self {
        Self::Outlines(outlines)
    }
}

impl From<Triangles> for Level {
    fn from(triangles: Triangles) -> Self {
        Self::Triangles(triangles)
    }
}
