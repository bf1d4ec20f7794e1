//! A world file for several sizes of agent: a container whose sections are whole worlds.

use std::fmt;
use std::io;
use std::io::Write;
use std::ops::Index;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use navtile_core::{DecodeError, Settings};

use super::sections::{SectionWriter, Sections, Tag};
use super::source::ByteSource;
use super::{Shard, World, WorldError};
use crate::error::{MeshError, check_sizes};

/// An open world file with a [`World`] for each size of agent. `worlds[n]` is that of size n.
///
/// A plain world file opens as a set of one. A clone shares the open file.
#[derive(Clone)]
pub struct WorldSet {
    worlds: Vec<Arc<World>>,
    /// A file of one size has none.
    pub(crate) container: Option<Arc<Sections>>,
}

impl WorldSet {
    /// As [`World::open`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, WorldError> {
        Self::new(ByteSource::open(path.as_ref())?, World::whole)
    }

    /// As [`World::from_bytes`].
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Result<Self, WorldError> {
        Self::new(ByteSource::Memory(bytes.into()), World::whole)
    }

    /// Opens a file of `len` bytes that is kept elsewhere, as in an archive or on a server.
    ///
    /// `read_at` fills a buffer with the bytes at an offset. It is called now for the list of tiles,
    /// and later for each tile that is read. A read that has failed may be tried again.
    pub fn from_reader(
        len: u64,
        read_at: impl Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync + 'static,
    ) -> Result<Self, WorldError> {
        // A world has no state that a panic in the reader could leave half changed.
        let read_at = AssertUnwindSafe(read_at);
        let read_at = Box::new(move |offset, bytes: &mut [u8]| (*read_at)(offset, bytes));
        Self::new(ByteSource::Reader { len, read_at }, World::whole)
    }

    /// As [`World::open_part`].
    pub fn open_part(path: impl AsRef<Path>) -> Result<(Shard, Self), WorldError> {
        let mut first = None;
        let set = Self::new(ByteSource::open(path.as_ref())?, |sections| {
            let (shard, world) = World::part(sections)?;
            if *first.get_or_insert(shard) != shard {
                return Err(WorldError::damaged(Tag::PART, DecodeError::Invalid("part")));
            }
            Ok(world)
        })?;
        Ok((first.ok_or(WorldError::NotAPart)?, set))
    }

    fn new(
        source: ByteSource,
        mut open: impl FnMut(Sections) -> Result<World, WorldError>,
    ) -> Result<Self, WorldError> {
        let container = Sections::open(source)?;
        if container.size_count() == 0 {
            return Ok(open(container)?.into());
        }
        let container = Arc::new(container);
        let open_size = |size| {
            let world = Sections::open_size(&container, size).and_then(&mut open);
            world.map(Arc::new).map_err(|cause| cause.in_size(size, container.size_count()))
        };
        let worlds = (0..container.size_count()).map(open_size).collect::<Result<_, _>>()?;
        let set = Self { worlds, container: Some(Arc::clone(&container)) };
        if check_sizes(set.settings()).is_err() || *set[0].settings() != container.settings {
            return Err(WorldError::damaged("header", DecodeError::Invalid("set of sizes")));
        }
        Ok(set)
    }

    /// The world of each size. There is at least one.
    pub fn sizes(&self) -> &[Arc<World>] {
        &self.worlds
    }

    /// The world of one size, or an error that says how many there are.
    pub fn size(&self, size: usize) -> Result<&Arc<World>, MeshError> {
        self.worlds.get(size).ok_or(MeshError::NoSize { size, count: self.worlds.len() })
    }

    /// The settings of each size. All have the same tile size.
    pub fn settings(&self) -> impl ExactSizeIterator<Item = &Settings> {
        self.worlds.iter().map(|world| world.settings())
    }

    /// The size of the whole file, in bytes.
    pub fn byte_len(&self) -> u64 {
        self.container.as_ref().map_or_else(|| self[0].byte_len(), |it| it.source.len())
    }

    /// Runs `work` on each size's world. An error names its size, if there are several.
    pub(crate) fn try_map<T>(
        &self,
        mut work: impl FnMut(&World) -> Result<T, WorldError>,
    ) -> Result<Vec<T>, WorldError> {
        let run = |size| work(&self[size]).map_err(|cause| cause.in_size(size, self.worlds.len()));
        (0..self.worlds.len()).map(run).collect()
    }
}

impl From<World> for WorldSet {
    fn from(world: World) -> Self {
        Self { worlds: vec![Arc::new(world)], container: None }
    }
}

impl<'a> IntoIterator for &'a WorldSet {
    type Item = Arc<World>;
    type IntoIter = std::iter::Cloned<std::slice::Iter<'a, Arc<World>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.worlds.iter().cloned()
    }
}

impl Index<usize> for WorldSet {
    type Output = Arc<World>;

    fn index(&self, size: usize) -> &Arc<World> {
        &self.worlds[size]
    }
}

impl fmt::Debug for WorldSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WorldSet").field(&self.worlds).finish()
    }
}

/// Writes the container round the bytes of each size's world. `first` is the settings of size 0.
pub(crate) fn write_container<W: Write>(
    out: W,
    first: &Settings,
    worlds: &[Vec<u8>],
) -> Result<W, WorldError> {
    let mut sections = SectionWriter::new(out, first)?;
    for (size, world) in worlds.iter().enumerate() {
        sections.write(world)?;
        sections.end_section(Tag::size(size));
    }
    sections.finish()
}
