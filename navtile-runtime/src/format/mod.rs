//! The bytes of world files and saved edits, and [`World`], which reads a world file.
//!
//! `docs/format.md` is the specification. Nothing here runs a search: writing and checking a world
//! need tile summaries and a survey, so `WorldWriter` and `World::check` are in `hierarchy/`.

mod area_section;
#[cfg(not(target_arch = "wasm32"))]
pub mod atomic;
mod blocks;
mod directory;
mod edges;
pub mod edits;
mod encoder;
mod error;
mod index;
mod links;
#[cfg(not(target_arch = "wasm32"))]
pub mod lock;
mod rows;
mod sections;
mod shard;
pub mod source;
mod summary;
mod summary_section;
#[cfg(test)]
mod tests;
mod world_set;

use std::fmt;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use navtile_core::codec::read_record;
use navtile_core::{DecodeError, Settings, StoredSurvey, Tile, TileCoord};

use crate::graph::OffMeshLink;
pub(crate) use area_section::TileAreas;
use directory::{Directory, DirectoryEntry};
pub(crate) use edges::StoredEdges;
pub(crate) use encoder::WorldEncoder;
pub use error::WorldError;
pub(crate) use index::{EncodedIndex, IndexChoice, StoredCorners, hash_links};
pub(crate) use links::{link_record, read_link, read_links};
use sections::Sections;
pub(crate) use sections::Tag;
pub use shard::Shard;
use source::ByteSource;
pub(crate) use summary::{DETOUR_UNITS, Entrance, Summary};
pub(crate) use summary_section::{StoredSummary, SummaryEncoder, read_block};
pub use world_set::WorldSet;
pub(crate) use world_set::write_container;

/// An open world file, from which any number of threads read tiles by coordinate.
///
/// Only its off-mesh links and the list of tiles, at a few bytes each, are held in memory.
pub struct World {
    pub(crate) sections: Sections,
    pub(crate) directory: Directory,
    links: Vec<OffMeshLink>,
    survey: OnceLock<Option<StoredSurvey>>,
    ignores_index: bool,
}

impl World {
    /// Opens a file, and reads and verifies its settings and its list of tiles. A file for several
    /// sizes is refused: [`WorldSet`] opens that.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, WorldError> {
        Self::whole(Sections::open(ByteSource::open(path.as_ref())?)?)
    }

    /// As [`Self::open`], for a file that is already in memory.
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Result<Self, WorldError> {
        Self::whole(Sections::open(ByteSource::Memory(bytes.into()))?)
    }

    /// Opens the file again if another has taken its place, as after `World::replace_tiles`.
    ///
    /// It gives `None` if none has, or if this world came from bytes. This one keeps the old file.
    pub fn reopen(&self) -> Result<Option<Self>, WorldError> {
        match self.sections.source.origin() {
            Some(origin) if origin.is_replaced()? => {
                let file = Sections::open(ByteSource::open(&origin.path)?)?;
                let world = Self::whole(self.sections.counterpart_in(file)?)?;
                Ok(Some(Self { ignores_index: self.ignores_index, ..world }))
            }
            _ => Ok(None),
        }
    }

    /// Opens a part of a sharded bake, which [`Self::open`] refuses, for
    /// [`WorldWriter::add_world`](crate::WorldWriter::add_world).
    pub fn open_part(path: impl AsRef<Path>) -> Result<(Shard, Self), WorldError> {
        Self::part(Sections::open(ByteSource::open(path.as_ref())?)?)
    }

    fn part(sections: Sections) -> Result<(Shard, Self), WorldError> {
        sections.require_one_size()?;
        let shard = sections.parse(Tag::PART, Shard::from_bytes)?.ok_or(WorldError::NotAPart)?;
        Ok((shard, Self::from_sections(sections)?))
    }

    fn whole(sections: Sections) -> Result<Self, WorldError> {
        sections.require_one_size()?;
        match sections.parse(Tag::PART, Shard::from_bytes)? {
            Some(shard) => Err(WorldError::OnlyAPart(shard)),
            None => Self::from_sections(sections),
        }
    }

    fn from_sections(sections: Sections) -> Result<Self, WorldError> {
        let links = sections.parse(Tag::LINKS, |it| links::read_links(it, &sections.settings))?;
        let records = sections.require(Tag::TILES)?.range.clone();
        let entries = sections.read(sections.require(Tag::DIRECTORY)?)?;
        let directory = Directory::new(entries.into(), records)
            .map_err(|cause| WorldError::damaged(Tag::DIRECTORY, cause))?;
        Ok(Self {
            links: links.unwrap_or_default(),
            sections,
            directory,
            survey: OnceLock::new(),
            ignores_index: false,
        })
    }

    /// The settings that every tile was baked with.
    pub fn settings(&self) -> &Settings {
        &self.sections.settings
    }

    /// The coordinates of the tiles, in ascending order.
    pub fn coords(&self) -> impl Iterator<Item = TileCoord> {
        self.directory.entries().map(|(coord, _)| coord)
    }

    /// The off-mesh links that were baked into it.
    pub fn off_mesh_links(&self) -> &[OffMeshLink] {
        &self.links
    }

    /// The number of tiles. Tiles without floor are not stored.
    pub fn tile_count(&self) -> usize {
        self.directory.len()
    }

    /// Whether there is a tile at `coord`. Reads nothing.
    pub fn contains(&self, coord: TileCoord) -> bool {
        self.directory.find(coord).is_some()
    }

    /// The size of the file, in bytes, or of this world's share of a [`WorldSet`].
    pub fn byte_len(&self) -> u64 {
        self.sections.source.len()
    }

    /// Reads and decodes the tile at `coord`, if there is one, and nothing else.
    ///
    /// The tile carries its share of the search's index into any mesh that it is inserted in.
    pub fn read_tile(&self, coord: TileCoord) -> Result<Option<Tile>, WorldError> {
        let found = self.directory.find(coord);
        found.map(|(number, record)| self.read_indexed(number, (coord, record))).transpose()
    }

    /// Reads every tile, in order, with its rows.
    pub(crate) fn read_tiles(&self) -> impl Iterator<Item = Result<Tile, WorldError>> {
        self.directory.entries().enumerate().map(|(number, entry)| self.read_indexed(number, entry))
    }

    fn read_indexed(&self, number: usize, entry: DirectoryEntry) -> Result<Tile, WorldError> {
        let mut tile = self.read_entry(entry)?;
        self.attach_rows(&mut tile, number)?;
        Ok(tile)
    }

    /// As [`Self::read_tile`], without the tile's rows.
    pub(crate) fn read_bare_tile(&self, coord: TileCoord) -> Result<Option<Tile>, WorldError> {
        self.directory.find(coord).map(|(_, record)| self.read_entry((coord, record))).transpose()
    }

    /// Reads and decodes the tile that an entry of the directory points to, without its rows.
    pub(crate) fn read_entry(&self, (coord, record): DirectoryEntry) -> Result<Tile, WorldError> {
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
