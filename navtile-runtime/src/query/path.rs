//! What a path query gives.

use glam::DVec3;

use crate::linked::PolygonId;

/// A way across the mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub(crate) points: Vec<DVec3>,
    pub(crate) corridor: Vec<PolygonId>,
    pub(crate) length: f64,
}

impl Path {
    /// The start, each corner where the way turns, and the goal, at the height of the floor.
    pub fn points(&self) -> &[DVec3] {
        &self.points
    }

    /// The polygons that it runs through, from the start's to the goal's.
    pub fn corridor(&self) -> &[PolygonId] {
        &self.corridor
    }

    /// Its length in plan, in world units.
    pub fn length(&self) -> f64 {
        self.length
    }
}

/// The answer to a path query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome<'a> {
    /// The shortest path over the loaded tiles.
    Complete(&'a Path),
    /// There is no way, and loading more tiles would not make one.
    Unreachable,
    /// An end lies in a tile that is not loaded, or there is no way yet and the islands of both
    /// ends touch such a tile.
    NeedsTiles,
    /// There is no floor at an end, and neither end lies in a tile that is not loaded.
    OffMesh,
}

impl<'a> Outcome<'a> {
    /// The path, if there is one.
    pub fn path(self) -> Option<&'a Path> {
        match self {
            Self::Complete(path) => Some(path),
            _ => None,
        }
    }
}
