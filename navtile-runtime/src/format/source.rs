//! Reads the bytes of a world at any offset, from any number of threads.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::WorldError;

#[cfg(unix)]
type SharedFile = File;
/// Without positioned reads, threads take turns with the file's cursor.
#[cfg(not(unix))]
type SharedFile = std::sync::Mutex<File>;

/// A world file on disk or in memory.
pub enum ByteSource {
    Memory(Arc<[u8]>),
    File { file: SharedFile, len: u64 },
}

impl ByteSource {
    pub fn open(path: &Path) -> Result<Self, WorldError> {
        let file = open_file(path, WorldError::NotAFile)?;
        Ok(Self::File { len: file.metadata()?.len(), file: SharedFile::from(file) })
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { len, .. } => *len,
        }
    }

    /// The bytes in `range`, which must end within [`Self::len`].
    pub fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Memory(bytes) => Ok(bytes[range.start as usize..range.end as usize].into()),
            Self::File { file, .. } => {
                let len = usize::try_from(range.end - range.start).map_err(io::Error::other)?;
                let mut bytes = Vec::new();
                bytes.try_reserve_exact(len)?;
                bytes.resize(len, 0);
                read_exact_at(file, &mut bytes, range.start)?;
                Ok(bytes.into())
            }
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
