//! Reads the bytes of a world at any offset, from any number of threads.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::WorldError;
use super::sections::Sections;

#[cfg(unix)]
type SharedFile = File;
/// Without positioned reads, threads take turns with the file's cursor.
#[cfg(not(unix))]
type SharedFile = std::sync::Mutex<File>;

/// Fills a buffer with the bytes at an offset.
pub type ReadAt =
    dyn Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync + RefUnwindSafe + UnwindSafe;

/// A world file on disk, in memory, or wherever the caller keeps it.
pub enum ByteSource {
    Memory(Arc<[u8]>),
    Reader {
        len: u64,
        read_at: Box<ReadAt>,
    },
    File {
        file: SharedFile,
        origin: Origin,
    },
    /// The world of one size, which is a section of a file for several.
    Size {
        container: Arc<Sections>,
        size: usize,
        range: Range<u64>,
    },
}

impl ByteSource {
    pub fn open(path: &Path) -> Result<Self, WorldError> {
        let file = open_file(path, WorldError::NotAFile)?;
        Ok(Self::File { origin: Origin::of(path, &file)?, file: SharedFile::from(file) })
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::Reader { len, .. } => *len,
            Self::File { origin, .. } => origin.stamp.len,
            Self::Size { range, .. } => range.end - range.start,
        }
    }

    pub fn origin(&self) -> Option<&Origin> {
        match self {
            Self::Memory(_) | Self::Reader { .. } => None,
            Self::File { origin, .. } => Some(origin),
            Self::Size { container, .. } => container.source.origin(),
        }
    }

    /// The bytes in `range`, which must end within [`Self::len`].
    pub fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Memory(bytes) => Ok(bytes[range.start as usize..range.end as usize].into()),
            Self::Size { container, range: own, .. } => {
                container.source.read(own.start + range.start..own.start + range.end)
            }
            Self::Reader { read_at, .. } => read_with(range, read_at),
            Self::File { file, .. } => read_with(range, |at, bytes| read_exact_at(file, bytes, at)),
        }
    }
}

fn read_with(
    range: Range<u64>,
    read_at: impl FnOnce(u64, &mut [u8]) -> io::Result<()>,
) -> io::Result<Cow<'static, [u8]>> {
    let len = usize::try_from(range.end - range.start).map_err(io::Error::other)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(len)?;
    bytes.resize(len, 0);
    read_at(range.start, &mut bytes)?;
    Ok(bytes.into())
}

/// Where an open file came from, kept to tell whether another has since taken its place.
#[derive(Clone)]
pub struct Origin {
    /// It is absolute, so that a change of the working directory does not move it.
    pub path: PathBuf,
    stamp: FileStamp,
}

impl Origin {
    pub fn of(path: &Path, file: &File) -> io::Result<Self> {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        Ok(Self { path, stamp: FileStamp::of(&file.metadata()?) })
    }

    /// Whether the path now names other contents. A file that was only deleted is not replaced.
    pub fn is_replaced(&self) -> io::Result<bool> {
        match fs::metadata(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            metadata => Ok(FileStamp::of(&metadata?) != self.stamp),
        }
    }
}

/// What tells one version of a file from the next.
#[derive(Clone, PartialEq)]
struct FileStamp {
    len: u64,
    modified: Option<SystemTime>,
    /// No other file can have it while this one is open.
    #[cfg(unix)]
    inode: u64,
}

impl FileStamp {
    fn of(metadata: &fs::Metadata) -> Self {
        Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(metadata),
        }
    }
}

/// Opens a regular file for reading, and fails with `not_a_file` for anything else.
pub fn open_file<E: From<io::Error>>(path: &Path, not_a_file: E) -> Result<File, E> {
    // The kind is checked first, because opening a pipe would wait for its writer.
    if fs::metadata(path)?.is_file() { Ok(File::open(path)?) } else { Err(not_a_file) }
}

#[cfg(unix)]
fn read_exact_at(file: &SharedFile, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(not(unix))]
fn read_exact_at(file: &SharedFile, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    use std::io::{Read, Seek};
    let mut file = file.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    file.seek(io::SeekFrom::Start(offset))?;
    file.read_exact(bytes)
}
