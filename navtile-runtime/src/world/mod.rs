//! The world file. `docs/format.md` is the specification.

mod directory;
mod error;
mod sections;
mod source;
#[cfg(test)]
mod tests;
mod writer;

use std::fmt;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use navtile_core::codec::read_record;
use navtile_core::{DecodeError, Settings, Tile, TileCoord};

use directory::{Directory, Entry};
pub use error::WorldError;
use sections::{Sections, Tag};
use source::Source;
pub use writer::WorldWriter;

/// An open world file, from which any number of threads read tiles by coordinate.
///
/// Only the list of tiles is held in memory, at a few bytes each.
pub struct World {
    sections: Sections,
    directory: Directory,
}

impl World {
    /// Opens a file, and reads and verifies its settings and its list of tiles.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, WorldError> {
        Self::new(Source::open(path.as_ref())?)
    }

    /// As [`Self::open`], for a file that is already in memory.
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Result<Self, WorldError> {
        Self::new(Source::Memory(bytes.into()))
    }

    fn new(source: Source) -> Result<Self, WorldError> {
        let sections = Sections::open(source)?;
        let records = sections.require(Tag::TILES)?.range.clone();
        let entries = sections.read(sections.require(Tag::DIRECTORY)?)?;
        let directory = Directory::new(entries.into(), records)
            .map_err(|cause| WorldError::damaged(Tag::DIRECTORY, cause))?;
        Ok(Self { sections, directory })
    }

    /// The settings that every tile was baked with.
    pub fn settings(&self) -> &Settings {
        &self.sections.settings
    }

    /// The coordinates of the tiles, in ascending order.
    pub fn coords(&self) -> impl Iterator<Item = TileCoord> {
        self.directory.entries().map(|(coord, _)| coord)
    }

    /// The number of tiles. Tiles without floor are not stored.
    pub fn tile_count(&self) -> usize {
        self.directory.len()
    }

    /// Whether there is a tile at `coord`. Reads nothing.
    pub fn contains(&self, coord: TileCoord) -> bool {
        self.directory.find(coord).is_some()
    }

    /// The size of the file, in bytes.
    pub fn byte_len(&self) -> u64 {
        self.sections.source.len()
    }

    /// Reads and decodes the tile at `coord`, if there is one, and nothing else.
    pub fn read_tile(&self, coord: TileCoord) -> Result<Option<Tile>, WorldError> {
        self.directory.find(coord).map(|record| self.read_entry((coord, record))).transpose()
    }

    /// Verifies every byte that opening did not, and every tile's invariants.
    pub fn check(&self) -> Result<(), WorldError> {
        // Tiles go first, because their own checksums name the place more closely.
        for entry in self.directory.entries() {
            let tile = self.read_entry(entry)?;
            let coord = tile.coord();
            tile.verify()
                .map_err(|cause| WorldError::DamagedTile { coord, cause: cause.into() })?;
        }
        self.sections.check()
    }

    fn read_entry(&self, (coord, record): Entry) -> Result<Tile, WorldError> {
        let record = self.sections.source.read(record).map_err(|cause| match cause.kind() {
            // The file has shrunk since it was opened.
            ErrorKind::UnexpectedEof => {
                WorldError::DamagedTile { coord, cause: DecodeError::Truncated }
            }
            _ => WorldError::UnreadableTile { coord, cause },
        })?;
        read_record(&record, self.settings(), coord)
            .map_err(|cause| WorldError::DamagedTile { coord, cause })
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("settings", self.settings())
            .field("tile_count", &self.tile_count())
            .finish_non_exhaustive()
    }
}
