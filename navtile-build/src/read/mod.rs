//! Reads levels from files.

#[cfg(feature = "geojson")]
mod degrees;
#[cfg(feature = "geojson")]
pub(crate) mod geojson;
#[cfg(feature = "gltf")]
pub(crate) mod gltf;
#[cfg(any(feature = "gltf", feature = "obj"))]
mod model;
#[cfg(feature = "moving-ai")]
pub(crate) mod moving_ai;
#[cfg(feature = "obj")]
pub(crate) mod obj;
mod options;
#[cfg(any(feature = "geojson", feature = "gltf", feature = "obj"))]
mod warnings;

use std::path::{Path, PathBuf};

pub use self::options::{ReadOptions, UpAxis};
use crate::{BakeError, Level};

/// A level file that cannot be read. The message does not repeat the file's path.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file cannot be opened or read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// No reader is built in for the file's extension.
    #[error("cannot tell the level's format: its name must end in one of {}", extensions())]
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
}

#[cfg(any(feature = "geojson", feature = "gltf", feature = "obj"))]
fn malformed(place: impl ToString, problem: impl ToString) -> ReadError {
    ReadError::Malformed { place: place.to_string(), problem: problem.to_string() }
}

/// A level, and the files that it is made of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelFile {
    /// The geometry.
    pub level: Level,
    /// The files that a tool must not overwrite: the level's own, then those that it names and that
    /// exist. These are the buffers and images of a glTF file, whether or not they were needed.
    pub paths: Vec<PathBuf>,
}

/// Takes a file's bytes and its folder, and gives the level and the other files that it names.
type ReadFn = fn(&[u8], &Path, &ReadOptions) -> Result<LevelFile, ReadError>;

const READERS: &[(&str, ReadFn)] = &[
    #[cfg(feature = "moving-ai")]
    ("map", |bytes, _, options| {
        options.require_default()?;
        moving_ai::read_grid(bytes).map(LevelFile::alone)
    }),
    #[cfg(feature = "geojson")]
    ("geojson", geojson::read_file),
    #[cfg(feature = "geojson")]
    ("json", geojson::read_file),
    #[cfg(feature = "obj")]
    ("obj", |bytes, _, options| obj::read_obj(bytes, options).map(LevelFile::alone)),
    #[cfg(feature = "gltf")]
    ("gltf", gltf::read_file),
    #[cfg(feature = "gltf")]
    ("glb", gltf::read_file),
];

fn extensions() -> String {
    READERS.iter().map(|(extension, _)| format!(".{extension}")).collect::<Vec<_>>().join(", ")
}

impl Level {
    /// Reads a Moving AI grid (`.map`), GeoJSON outlines (`.geojson`, `.json`) or triangles
    /// (`.obj`, `.gltf`, `.glb`), by the extension.
    ///
    /// Show the user the result's [`warnings`](Self::warnings).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::read_with(path, &ReadOptions::default())
    }

    /// As [`Self::read`], but scales, turns or picks from a 3D file. A flat one refuses options.
    pub fn read_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        Ok(LevelFile::read(path, options)?.level)
    }
}

impl LevelFile {
    /// As [`Level::read_with`], but also tells which files the level is made of.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default();
        let reader = READERS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        let (_, read) = reader.ok_or(ReadError::UnknownFormat)?;
        let mut file = read(&std::fs::read(path)?, path.parent().unwrap_or(path), options)?;
        file.paths.insert(0, path.to_owned());
        Ok(file)
    }

    /// A level whose file names no other.
    #[cfg(any(feature = "geojson", feature = "moving-ai", feature = "obj"))]
    fn alone(level: impl Into<Level>) -> Self {
        Self { level: level.into(), paths: Vec::new() }
    }
}
