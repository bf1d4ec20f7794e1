//! Files that are replaced whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// Begins the temporary file that is to replace `path`, and follows a symbolic link to a file. It
/// fails with `not_a_file` if something other than a regular file is there.
pub fn begin<E: From<io::Error>>(path: &Path, not_a_file: E) -> Result<AtomicWriteFile, E> {
    if !path.try_exists()? {
        return Ok(AtomicWriteFile::open(path)?);
    }
    // The rename would replace a link or a device itself, and fail late on a directory.
    if path.is_file() { Ok(AtomicWriteFile::open(path.canonicalize()?)?) } else { Err(not_a_file) }
}

/// Puts the temporary file in place of the old one.
pub fn commit(file: AtomicWriteFile) -> io::Result<()> {
    // `commit` syncs too, but leaves its temporary file behind if the disk then proves full.
    file.sync_all()?;
    file.commit()
}

/// Replaces the file at `path` with `bytes` in one step. It is exported only for navtile's tools.
pub fn replace_file<E: From<io::Error>>(path: &Path, bytes: &[u8], not_a_file: E) -> Result<(), E> {
    let mut file = begin(path, not_a_file)?;
    file.write_all(bytes)?;
    Ok(commit(file)?)
}
