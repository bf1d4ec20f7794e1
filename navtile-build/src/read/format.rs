//! The table of formats: how each is recognised, which options it takes, and its reader.

use std::path::Path;

use super::{Input, ReadError};
use crate::Level;

pub(super) struct Format {
    /// What messages call a level of this format.
    pub description: &'static str,
    extensions: &'static [&'static str],
    /// Tells apart the formats that share an extension. The first that recognises a file reads it.
    recognises: fn(&[u8]) -> bool,
    /// The fields of [`ReadOptions`](super::ReadOptions) that the reader follows.
    pub options: &'static [&'static str],
    pub read: fn(&Input) -> Result<Level, ReadError>,
}

#[cfg(any(feature = "gltf", feature = "obj"))]
const MODEL_OPTIONS: &[&str] = &["scale", "up", "exclude", "only", "areas", "walkable"];

#[cfg(feature = "tiled")]
const TILED: Format = Format {
    description: "a Tiled map",
    extensions: &["tmx", "tmj"],
    recognises: |_| true,
    options: &["scale", "walls", "areas"],
    read: super::tile_map::tiled::read,
};

#[cfg(feature = "ldtk")]
const LDTK: Format = Format {
    description: "an LDtk project",
    extensions: &["ldtk"],
    recognises: |_| true,
    options: &["scale", "walls", "areas", "exclude", "only"],
    read: super::tile_map::ldtk::read,
};

const FORMATS: &[Format] = &[
    #[cfg(feature = "moving-ai")]
    Format {
        description: "a flat grid",
        extensions: &["map"],
        recognises: |_| true,
        options: &[],
        read: |input| super::moving_ai::read_grid(input.bytes).map(Level::from),
    },
    #[cfg(feature = "tiled")]
    TILED,
    #[cfg(feature = "tiled")]
    Format { extensions: &["json"], recognises: super::tile_map::tiled::recognises, ..TILED },
    #[cfg(feature = "ldtk")]
    LDTK,
    #[cfg(feature = "ldtk")]
    Format { extensions: &["json"], recognises: super::tile_map::ldtk::recognises, ..LDTK },
    #[cfg(feature = "geojson")]
    Format {
        description: "flat GeoJSON",
        extensions: &["geojson", "json"],
        recognises: |_| true,
        options: &[],
        read: |input| super::geojson::read_geojson(input.bytes).map(Level::from),
    },
    #[cfg(feature = "obj")]
    Format {
        description: "an OBJ file",
        extensions: &["obj"],
        recognises: |_| true,
        options: MODEL_OPTIONS,
        read: super::obj::read,
    },
    #[cfg(feature = "gltf")]
    Format {
        description: "a glTF file",
        extensions: &["gltf", "glb"],
        recognises: |_| true,
        options: MODEL_OPTIONS,
        read: super::gltf::read,
    },
    #[cfg(feature = "png")]
    Format {
        description: "a heightmap",
        extensions: &["png"],
        recognises: |_| true,
        options: &["spacing", "heights"],
        read: super::png::read,
    },
];

impl Format {
    pub fn of(path: &Path, bytes: &[u8]) -> Result<&'static Self, ReadError> {
        Self::candidates(path).find(|it| (it.recognises)(bytes)).ok_or(ReadError::UnknownFormat)
    }

    /// The formats that have the extension of `path`.
    pub fn candidates(path: &Path) -> impl Iterator<Item = &'static Self> {
        let extension = path.extension().unwrap_or_default();
        let is_same = move |known: &&str| extension.eq_ignore_ascii_case(known);
        FORMATS.iter().filter(move |format| format.extensions.iter().any(is_same))
    }
}

/// Whether the file's reader takes it a block at a time, so that it is never all in memory.
pub(super) fn is_streamed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj"))
}

/// Each extension that a reader is built in for, once, without its dot.
pub(super) fn extensions() -> Vec<&'static str> {
    let mut all = Vec::from_iter(FORMATS.iter().flat_map(|format| format.extensions).copied());
    all.sort_unstable();
    all.dedup();
    all
}
