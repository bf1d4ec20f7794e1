//! Pictures of a mesh from above: a [`Scene`] becomes a [`Drawing`], which becomes PNG or SVG.

mod drawing;
mod floor;
mod frame;
mod png;
mod scene;
mod storeys;
mod svg;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};

pub use drawing::Drawing;
pub use frame::plan;
pub use scene::Scene;
pub use storeys::Cut;

#[derive(Clone, Copy)]
enum Format {
    Png,
    Svg,
}

/// A file name that tells a picture's format.
#[derive(Clone)]
pub struct PictureFile {
    path: PathBuf,
    format: Format,
}

impl PictureFile {
    /// Reads the argument, so that an unknown format is wrong usage and costs no work.
    pub fn parser() -> impl TypedValueParser<Value = Self> {
        PathBufValueParser::new().try_map(|path| {
            let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("png") => Format::Png,
                Some("svg") => Format::Svg,
                _ => return Err("a picture's name must end in .png or .svg"),
            };
            Ok(Self { path, format })
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bytes of `drawing` in this file's format.
    pub fn encode(&self, drawing: &Drawing) -> Result<Vec<u8>> {
        match self.format {
            Format::Png => drawing.to_png(),
            Format::Svg => Ok(drawing.to_svg().into_bytes()),
        }
    }
}
