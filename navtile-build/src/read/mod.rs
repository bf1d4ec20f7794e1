//! Reads levels from files.

#[cfg(feature = "geojson")]
mod degrees;
#[cfg(any(feature = "geojson", feature = "ldtk", feature = "tiled"))]
mod flag;
mod format;
#[cfg(feature = "geojson")]
pub(crate) mod geojson;
#[cfg(feature = "gltf")]
pub(crate) mod gltf;
mod input;
mod level_file;
#[cfg(any(feature = "gltf", feature = "obj"))]
mod model;
#[cfg(feature = "moving-ai")]
pub(crate) mod moving_ai;
mod names;
#[cfg(feature = "obj")]
pub(crate) mod obj;
mod options;
#[cfg(feature = "png")]
pub(crate) mod png;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(crate) mod tile_map;
#[cfg_attr(not(feature = "gltf"), allow(dead_code))] // A build may have no reader that uses it.
mod warnings;

use std::path::PathBuf;

use self::input::Input;
pub use self::level_file::LevelFile;
pub use self::options::{ReadOptions, UpAxis};
use crate::BakeError;

/// A level file that cannot be read. The message names the file only if it is one of several.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file cannot be opened or read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// No reader is built in for the file's extension.
    #[error("cannot tell the level's format: its name must end in one of .{}", format::extensions().join(", ."))]
    UnknownFormat,
    /// The file breaks the rules of its format.
    #[error("{place}: {problem}")]
    Malformed {
        /// The line or the feature, counted from 1, or the glTF node, by its index.
        place: String,
        /// What is wrong there.
        problem: String,
    },
    /// The file is well formed, but holds geometry that no level can.
    #[error("{place}: {cause}")]
    Geometry {
        /// The line or the feature, counted from 1, or the glTF node, by its index.
        place: String,
        /// What is wrong there.
        cause: BakeError,
    },
    /// The file is well formed, but uses something that no reader is built for.
    #[error("navtile does not read {0}")]
    Unsupported(String),
    /// A 3D file, or the part of it that was chosen, has no surface.
    #[error("there are no triangles: {0}")]
    NoTriangles(String),
    /// The [`ReadOptions`] make no sense, or none for this file.
    #[error("{0}")]
    Options(String),
    /// One of the files given to [`LevelFile::read_all`] cannot be read.
    #[error("{}: {cause}", path.display())]
    InFile {
        /// Which file it is.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<ReadError>,
    },
}

#[cfg_attr(not(feature = "gltf"), allow(dead_code))] // A build may have no reader that uses it.
fn malformed(place: impl ToString, problem: impl ToString) -> ReadError {
    ReadError::Malformed { place: place.to_string(), problem: problem.to_string() }
}
