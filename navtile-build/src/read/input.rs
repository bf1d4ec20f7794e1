//! All that a reader is given: one file's bytes, and the way to the other files that it names.

// Some of this serves only readers that a build may leave out.
#![cfg_attr(not(all(feature = "gltf", feature = "obj")), allow(dead_code))]

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::ReadOptions;
use super::names::Names;

/// The most that one file may bring in from others or decompress. It is as much as a GLB can hold.
const MAX_OTHER_GIB: u64 = 4;

pub(super) struct Input<'a> {
    /// All of the file, unless it is [streamed](super::format::is_streamed) from disk.
    pub bytes: &'a [u8],
    pub streamed: Option<&'a File>,
    pub options: &'a ReadOptions,
    /// A reader notes here each name that an option could refer to.
    pub names: &'a Names,
    pub files: &'a OtherFiles<'a>,
}

#[cfg(feature = "obj")]
impl Input<'_> {
    /// The file's contents, wherever they are.
    pub fn stream(&self) -> Box<dyn Read + '_> {
        match self.streamed {
            Some(file) => Box::new(file),
            None => Box::new(self.bytes),
        }
    }
}

/// Gives the bytes of the file at a path.
pub(super) type Fetch<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

/// The files that a level's file names. Readers open none but through this, so they work without a
/// file system, and a tool learns which files it must not overwrite.
pub(super) struct OtherFiles<'a> {
    /// The path of the level's own file.
    pub origin: &'a Path,
    /// None if the files are on disk.
    fetch: Option<Fetch<'a>>,
    found: RefCell<BTreeSet<PathBuf>>,
    /// How many more bytes may be read.
    room: Cell<u64>,
}

impl<'a> OtherFiles<'a> {
    pub fn new(origin: &'a Path, fetch: Option<Fetch<'a>>) -> Self {
        Self { origin, fetch, found: RefCell::default(), room: Cell::new(MAX_OTHER_GIB << 30) }
    }

    /// The path of a file that the level's own names as `relative`.
    pub fn beside(&self, relative: &str) -> PathBuf {
        self.origin.parent().unwrap_or(self.origin).join(relative)
    }

    /// Reads a file, or its first `max_length` bytes. The path includes the level's folder.
    pub fn read(&self, path: &Path, max_length: u64) -> io::Result<Vec<u8>> {
        let Some(fetch) = self.fetch else {
            self.mention(path);
            return self.read_from_disk(path, max_length);
        };
        let path = without_dots(path);
        let mut bytes = fetch(&path)?;
        bytes.truncate(usize::try_from(max_length).unwrap_or(usize::MAX));
        self.take_room(bytes.len() as u64)?;
        self.found.borrow_mut().insert(path);
        Ok(bytes)
    }

    /// Notes a file that belongs to the level though it may not be read, such as a picture.
    pub fn mention(&self, path: &Path) {
        if self.fetch.is_none() && path.is_file() {
            self.found.borrow_mut().insert(path.to_owned());
        }
    }

    /// The level's own path, and then those of the others that were found.
    pub fn into_paths(self) -> impl Iterator<Item = PathBuf> {
        std::iter::once(self.origin.to_owned()).chain(self.found.into_inner())
    }

    /// Only a regular file is read, since a device or a pipe might never end.
    fn read_from_disk(&self, path: &Path, max_length: u64) -> io::Result<Vec<u8>> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let length = max_length.min(metadata.len());
        self.take_room(length)?;
        let mut bytes = Vec::new();
        File::open(path)?.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Counts bytes that are about to be read or decompressed against the limit.
    pub fn take_room(&self, length: u64) -> io::Result<()> {
        let left = self.room.get().checked_sub(length).ok_or_else(|| {
            io::Error::other(format!("with it the level's data is over {MAX_OTHER_GIB} GiB"))
        })?;
        self.room.set(left);
        Ok(())
    }
}

/// Resolves `.` and `..` by the text alone, so that the path can be the key of an asset.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain
}
