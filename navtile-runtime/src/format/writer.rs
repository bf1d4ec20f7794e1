//! Writing a world file.

use std::collections::BTreeSet;
use std::fmt;
use std::io::Write;

use navtile_core::codec::write_record;
use navtile_core::{Settings, Tile, TileCoord};

use super::directory::write_entry;
use super::sections::{SectionWriter, Tag};
use super::summaries::SummaryWriter;
use super::{Shard, WorldError, link_record};
use crate::graph::OffMeshLink;

/// Writes a world in one pass, keeping two rows of tiles and some tens of bytes for each other.
///
/// The output is not a world until [`Self::finish`] has succeeded.
pub struct WorldWriter<W: Write> {
    sections: SectionWriter<W>,
    settings: Settings,
    directory: Vec<u8>,
    summaries: SummaryWriter,
    record: Vec<u8>,
    links: BTreeSet<Vec<u8>>,
    shard: Option<Shard>,
    last_added: Option<TileCoord>,
    last_stored: Option<TileCoord>,
    /// The file behind the output. Dropping it leaves the old one in place.
    #[cfg(not(target_arch = "wasm32"))]
    replacement: Option<atomic_write_file::AtomicWriteFile>,
}

impl<W: Write> WorldWriter<W> {
    /// Starts a world on `out`, which needs no buffer of its own.
    pub fn new(out: W, settings: &Settings) -> Result<Self, WorldError> {
        Ok(Self {
            sections: SectionWriter::new(out, settings)?,
            settings: *settings,
            directory: Vec::new(),
            summaries: SummaryWriter::measuring(),
            record: Vec::new(),
            links: BTreeSet::new(),
            shard: None,
            last_added: None,
            last_stored: None,
            #[cfg(not(target_arch = "wasm32"))]
            replacement: None,
        })
    }

    /// Adds a tile. Tiles must come in ascending order of [`TileCoord`]. Empty ones are not stored.
    ///
    /// A tile that is refused changes nothing. After a failure to write, the world is lost.
    pub fn add(&mut self, tile: &Tile) -> Result<(), WorldError> {
        let coord = tile.coord();
        if let Some((name, tile, world)) = tile.settings().difference(&self.settings) {
            return Err(WorldError::OtherSettings { coord, name, tile, world });
        }
        if !coord.in_range() {
            return Err(WorldError::OutOfRange(coord));
        }
        if let Some(previous) = self.last_added.filter(|&previous| previous >= coord) {
            return Err(WorldError::OutOfOrder { coord, previous });
        }
        if !tile.is_empty() {
            self.record.clear();
            write_record(&mut self.record, tile);
            self.sections.write(&self.record)?;
            write_entry(&mut self.directory, self.last_stored, coord, self.record.len());
            self.summaries.add(tile.clone());
            self.last_stored = Some(coord);
        }
        self.last_added = Some(coord);
        Ok(())
    }

    /// Adds an off-mesh link, at any time, for [`Mesh::load`](crate::Mesh::load) and
    /// [`Mesh::for_world`](crate::Mesh::for_world) to add. Equal links are stored once.
    pub fn add_off_mesh_link(&mut self, link: &OffMeshLink) -> Result<(), WorldError> {
        link.check(&self.settings).map_err(WorldError::OffMeshLink)?;
        self.links.insert(link_record(link));
        Ok(())
    }

    /// Marks the output as a part of a sharded bake, which only
    /// [`World::open_part`](super::World::open_part) opens.
    pub fn set_shard(&mut self, shard: Shard) {
        self.shard = Some(shard);
    }

    /// Completes the world and gives back the output, flushed.
    pub fn finish(mut self) -> Result<W, WorldError> {
        self.sections.end_section(Tag::TILES);
        self.sections.write(&self.directory)?;
        self.sections.end_section(Tag::DIRECTORY);
        self.summaries.finish(&mut self.sections)?;
        if !self.links.is_empty() {
            self.links.iter().try_for_each(|record| self.sections.write(record))?;
            self.sections.end_section(Tag::LINKS);
        }
        if let Some(shard) = self.shard {
            self.sections.write(&shard.to_bytes())?;
            self.sections.end_section(Tag::PART);
        }
        let out = self.sections.finish()?;
        #[cfg(not(target_arch = "wasm32"))]
        if let Some(replacement) = self.replacement {
            crate::format::atomic::commit(replacement)?;
        }
        Ok(out)
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl WorldWriter<std::fs::File> {
    /// Starts a world that [`Self::finish`] puts at `path` in one atomic step.
    ///
    /// Until then, and if writing fails or the writer is dropped, any file at `path` stays as it
    /// was. A symbolic link to a file is followed.
    pub fn create(
        path: impl AsRef<std::path::Path>,
        settings: &Settings,
    ) -> Result<Self, WorldError> {
        let replacement =
            crate::format::atomic::begin(path.as_ref())?.ok_or(WorldError::NotAFile)?;
        let writer = Self::new(replacement.as_file().try_clone()?, settings)?;
        Ok(Self { replacement: Some(replacement), ..writer })
    }
}

impl<W: Write> fmt::Debug for WorldWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldWriter").field("last_added", &self.last_added).finish_non_exhaustive()
    }
}
