//! Writing a world file.

use std::fmt;
use std::io::Write;

use navtile_core::codec::write_record;
use navtile_core::{Settings, Tile, TileCoord};

use super::WorldError;
use super::directory::write_entry;
use super::sections::{SectionWriter, Tag};

/// Writes a world in one pass, keeping only a few bytes for each tile.
///
/// The output is not a world until [`Self::finish`] has succeeded.
pub struct WorldWriter<W: Write> {
    sections: SectionWriter<W>,
    settings: Settings,
    directory: Vec<u8>,
    record: Vec<u8>,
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
            record: Vec::new(),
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
            self.last_stored = Some(coord);
        }
        self.last_added = Some(coord);
        Ok(())
    }

    /// Completes the world and gives back the output, flushed.
    pub fn finish(mut self) -> Result<W, WorldError> {
        self.sections.end_section(Tag::TILES);
        self.sections.write(&self.directory)?;
        self.sections.end_section(Tag::DIRECTORY);
        let out = self.sections.finish()?;
        #[cfg(not(target_arch = "wasm32"))]
        if let Some(replacement) = self.replacement {
            // `commit` syncs too, but leaves its temporary file behind if the disk then proves full.
            replacement.sync_all()?;
            replacement.commit()?;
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
        let mut path = path.as_ref().to_owned();
        if path.try_exists()? {
            // The rename would replace a link or a device itself, and fail late on a directory.
            if !path.is_file() {
                return Err(WorldError::NotAFile);
            }
            path = path.canonicalize()?;
        }
        let replacement = atomic_write_file::AtomicWriteFile::open(path)?;
        let writer = Self::new(replacement.as_file().try_clone()?, settings)?;
        Ok(Self { replacement: Some(replacement), ..writer })
    }
}

impl<W: Write> fmt::Debug for WorldWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldWriter").field("last_added", &self.last_added).finish_non_exhaustive()
    }
}
