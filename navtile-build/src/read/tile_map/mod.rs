//! Reads the maps of 2D level editors as outlines.
//!
//! Each reader walks its own format, and hands the floor, cells and figures that it finds to a
//! `Canvas`, in pixels.

// Some of this serves only one of the two readers.
#![cfg_attr(not(all(feature = "tiled", feature = "ldtk")), allow(dead_code))]

mod canvas;
mod cells;
mod json;
#[cfg(feature = "ldtk")]
pub(crate) mod ldtk;
#[cfg(feature = "tiled")]
pub(crate) mod tiled;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::flag::truth;
use super::{Input, ReadError, malformed};

/// Whether some properties, as names and values, make their owner block. Gives `None` if none of
/// them bears on that.
fn blocks<'a>(properties: impl IntoIterator<Item = (&'a str, &'a Value)>) -> Option<bool> {
    let flags = properties.into_iter().filter(|(name, _)| is_wall_flag(name));
    flags.filter_map(|(_, value)| truth(value)).max()
}

fn is_wall_flag(name: &str) -> bool {
    ["collides", "solid"].iter().any(|flag| name.trim().eq_ignore_ascii_case(flag))
}

/// The path of a file that the file at `from` names. Editors on Windows may write backslashes.
fn path_from(from: &Path, relative: &str) -> PathBuf {
    from.parent().unwrap_or(from).join(relative.replace('\\', "/"))
}

/// Reads and parses another file of the map. An error names it.
fn read_other<T>(
    input: &Input,
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    let bytes = input.files.read(path, u64::MAX).map_err(ReadError::from);
    bytes.and_then(|bytes| parse(&bytes)).map_err(|error| malformed(path.display(), error))
}
