//! Reads levels from files.

#[cfg(feature = "geojson")]
pub(crate) mod geojson;
#[cfg(feature = "moving-ai")]
pub(crate) mod moving_ai;

use std::path::Path;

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
        /// The line or the feature, counted from 1.
        place: String,
        /// What is wrong there.
        problem: String,
    },
    /// The file is well formed, but holds geometry that no level can.
    #[error("{place}: {cause}")]
    Geometry {
        /// The line or the feature, counted from 1.
        place: String,
        /// What is wrong there.
        cause: BakeError,
    },
}

type Reader = fn(&Path) -> Result<Level, ReadError>;

const READERS: &[(&str, Reader)] = &[
    #[cfg(feature = "moving-ai")]
    ("map", |path| Ok(moving_ai::read_grid(&std::fs::read(path)?)?.into())),
    #[cfg(feature = "geojson")]
    ("geojson", geojson::read_file),
    #[cfg(feature = "geojson")]
    ("json", geojson::read_file),
];

fn extensions() -> String {
    READERS.iter().map(|(extension, _)| format!(".{extension}")).collect::<Vec<_>>().join(", ")
}

impl Level {
    /// Reads a Moving AI grid (`.map`) or GeoJSON outlines (`.geojson`, `.json`), by the extension.
    ///
    /// Show the user the result's [`warnings`](Self::warnings).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default();
        let reader = READERS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        reader.ok_or(ReadError::UnknownFormat)?.1(path)
    }
}
