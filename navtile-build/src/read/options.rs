//! What the caller may choose about reading a 3D file.

/// How to read an OBJ or glTF file. The default takes all of it, as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct ReadOptions {
    /// World units in one unit of the file: 0.01 turns centimetres into metres.
    pub scale: f64,
    /// The axis that points up in the file.
    pub up: UpAxis,
    /// The names of the parts to leave out, each with all that it contains. A part is a node or a
    /// mesh in glTF, and an object or a group in OBJ. A name that no part has is an error.
    pub exclude: Vec<String>,
    /// If not empty, the names of the only parts to take, less those in `exclude`.
    pub only: Vec<String>,
    /// Whether the file is a ready navmesh, to be read as [`Level::Walkable`](crate::Level).
    pub walkable: bool,
}

/// The axis that points up in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpAxis {
    /// As in navtile.
    #[default]
    Y,
    /// The level is turned, not mirrored: (x, y, z) in the file becomes (x, z, −y).
    Z,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { scale: 1.0, up: UpAxis::Y, exclude: Vec::new(), only: Vec::new(), walkable: false }
    }
}

#[cfg(any(feature = "geojson", feature = "moving-ai"))]
impl ReadOptions {
    pub(super) fn require_default(&self) -> Result<(), super::ReadError> {
        let problem =
            "the level is flat, and scale, up, exclude, only and walkable are for 3D files";
        if *self == Self::default() {
            Ok(())
        } else {
            Err(super::ReadError::Options(problem.into()))
        }
    }
}
