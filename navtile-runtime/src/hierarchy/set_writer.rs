//! [`WorldSetWriter`], which writes a world for each size into one file.

use std::fmt;
use std::io::{self, Write};

use navtile_core::{Settings, Tile};

use super::prune::Pruning;
use super::writer::WorldWriter;
use crate::error::{MeshError, check_sizes};
use crate::format::{Shard, WorldError, WorldSet, write_container};
#[cfg(not(target_arch = "wasm32"))]
use crate::format::{World, atomic::Replacement, lock::lock_for_update};
use crate::graph::{OffMeshLink, check_link};

/// A [`WorldWriter`] for several sizes of agent. It holds their files' bytes in memory until
/// [`Self::finish`]. For one size it writes a plain world, and holds nothing back.
pub struct WorldSetWriter<W: Write> {
    writers: Vec<WorldWriter<Output<W>>>,
    /// The output, unless the only size is writing to it.
    out: Option<W>,
    #[cfg(not(target_arch = "wasm32"))]
    replacement: Option<Replacement>,
}

/// Where the world of one size goes.
enum Output<W> {
    Direct(W),
    Held(Vec<u8>),
}

impl<W: Write> Write for Output<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Direct(out) => out.write(bytes),
            Self::Held(held) => held.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Self::Direct(out) = self { out.flush() } else { Ok(()) }
    }
}

impl<W: Write> WorldSetWriter<W> {
    /// Starts a file on `out` for from 1 to 255 sizes, which must agree in tile size.
    pub fn new<'a>(
        out: W,
        sizes: impl IntoIterator<Item = &'a Settings>,
    ) -> Result<Self, WorldError> {
        let sizes = Vec::from_iter(sizes);
        check_sizes(sizes.iter().copied()).map_err(WorldError::Sizes)?;
        let mut out = Some(out);
        let start = |settings| {
            let direct = out.take_if(|_| sizes.len() == 1);
            WorldWriter::new(direct.map_or(Output::Held(Vec::new()), Output::Direct), settings)
        };
        Ok(Self {
            writers: sizes.iter().copied().map(start).collect::<Result<_, _>>()?,
            out,
            #[cfg(not(target_arch = "wasm32"))]
            replacement: None,
        })
    }

    /// As [`WorldWriter::without_index`].
    #[must_use]
    pub fn without_index(self) -> Self {
        Self { writers: self.writers.into_iter().map(WorldWriter::without_index).collect(), ..self }
    }

    /// As [`WorldWriter::pruned`]. Each size keeps what it can reach itself.
    pub fn pruned(self, pruning: &Pruning) -> Result<Self, WorldError> {
        let writers = self.writers.into_iter().map(|writer| writer.pruned(pruning));
        Ok(Self { writers: writers.collect::<Result<_, _>>()?, ..self })
    }

    /// As [`WorldWriter::add`], with one tile for each size. If one is refused, none is added.
    pub fn add(&mut self, tiles: &[Tile]) -> Result<(), WorldError> {
        self.require_count(tiles.len())?;
        self.for_each(|size, writer| writer.check(&tiles[size]))?;
        self.for_each(|size, writer| writer.add(&tiles[size]))
    }

    /// As [`WorldWriter::add_off_mesh_link`], for all sizes.
    pub fn add_off_mesh_link(&mut self, link: &OffMeshLink) -> Result<(), WorldError> {
        self.for_each(|_, it| check_link(link, it.settings()).map_err(WorldError::OffMeshLink))?;
        self.for_each(|_, writer| writer.add_off_mesh_link(link))
    }

    /// As [`WorldWriter::add_world`]. `replacements` is empty, or has a list for each size.
    pub fn add_worlds(
        &mut self,
        worlds: &WorldSet,
        replacements: &[impl AsRef<[Tile]>],
    ) -> Result<(), WorldError> {
        self.require_count(worlds.sizes().len())?;
        if !replacements.is_empty() {
            self.require_count(replacements.len())?;
        }
        self.for_each(|size, writer| {
            writer.add_world(&worlds[size], replacements.get(size).map_or(&[], AsRef::as_ref))
        })
    }

    /// As [`WorldWriter::set_shard`].
    pub fn set_shard(&mut self, shard: Shard) {
        self.writers.iter_mut().for_each(|writer| writer.set_shard(shard));
    }

    /// Completes the file and gives back the output, flushed.
    pub fn finish(mut self) -> Result<W, WorldError> {
        let (first, count) = (*self.writers[0].settings(), self.writers.len());
        let mut held = Vec::new();
        for (size, writer) in self.writers.into_iter().enumerate() {
            match writer.finish().map_err(|cause| cause.in_size(size, count))? {
                Output::Direct(out) => self.out = Some(out),
                Output::Held(bytes) => held.push(bytes),
            }
        }
        let out = self.out.ok_or(WorldError::Incomplete)?;
        let out = if held.is_empty() { out } else { write_container(out, &first, &held)? };
        #[cfg(not(target_arch = "wasm32"))]
        if let Some(replacement) = self.replacement {
            replacement.commit(|| Ok(()))?;
        }
        Ok(out)
    }

    fn require_count(&self, found: usize) -> Result<(), WorldError> {
        MeshError::size_count(found, self.writers.len()).map_err(WorldError::Sizes)
    }

    fn for_each(
        &mut self,
        mut work: impl FnMut(usize, &mut WorldWriter<Output<W>>) -> Result<(), WorldError>,
    ) -> Result<(), WorldError> {
        let count = self.writers.len();
        self.writers.iter_mut().enumerate().try_for_each(|(size, writer)| {
            work(size, writer).map_err(|cause| cause.in_size(size, count))
        })
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl WorldSetWriter<std::fs::File> {
    /// As [`WorldWriter::create`].
    pub fn create<'a>(
        path: impl AsRef<std::path::Path>,
        sizes: impl IntoIterator<Item = &'a Settings>,
    ) -> Result<Self, WorldError> {
        let (replacement, file) = Replacement::begin(path.as_ref(), WorldError::NotAFile)?;
        Ok(Self { replacement: Some(replacement), ..Self::new(file, sizes)? })
    }
}

impl WorldSet {
    /// As [`World::check`](crate::World::check), for every size.
    pub fn check(&self) -> Result<(), WorldError> {
        self.try_map(|world| world.check())?;
        self.container.as_ref().map_or(Ok(()), |container| container.check())
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl WorldSet {
    /// As [`World::replace_tiles`], with a list of tiles for each size.
    pub fn replace_tiles(
        path: impl AsRef<std::path::Path>,
        tiles: &[impl AsRef<[Tile]>],
    ) -> Result<(), WorldError> {
        let _lock = lock_for_update(path.as_ref())?;
        let old = Self::open(&path)?;
        MeshError::size_count(tiles.len(), old.sizes().len()).map_err(WorldError::Sizes)?;
        let (replacement, file) = Replacement::begin(path.as_ref(), WorldError::NotAFile)?;
        let mut writer = WorldSetWriter::new(file, old.settings())?;
        if old[0].is_without_index() {
            writer = writer.without_index();
        }
        writer.add_worlds(&old, tiles)?;
        writer.finish()?;
        let origin = old[0].sections.source.origin().cloned();
        drop(old);
        // A writer of a whole new world takes no lock, and its work must not be undone either.
        Ok(replacement.commit(|| match origin {
            Some(origin) if origin.is_replaced()? => {
                Err(io::Error::other("another writer has replaced the world meanwhile"))
            }
            _ => Ok(()),
        })?)
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl World {
    /// Replaces, adds and removes tiles in the file at `path`, as [`WorldWriter::add_world`] does,
    /// in one atomic step. The file is then as if it had been written afresh, with a new index
    /// unless the old one was left out.
    ///
    /// Calls for one file take turns, across threads and processes, so each keeps the others'
    /// tiles. On Windows the later call fails instead of waiting. A `World` that is already open
    /// goes on reading the old tiles: see [`Self::reopen`].
    pub fn replace_tiles(
        path: impl AsRef<std::path::Path>,
        tiles: &[Tile],
    ) -> Result<(), WorldError> {
        WorldSet::replace_tiles(path, &[tiles])
    }
}

impl<W: Write> fmt::Debug for WorldSetWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WorldSetWriter").field(&self.writers).finish()
    }
}
