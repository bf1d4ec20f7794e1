//! Files that are replaced whole or not at all.

use std::io;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// Begins the file that is to replace `path`, unless something other than a regular file is there.
/// A symbolic link to a file is followed.
pub fn begin(path: &Path) -> io::Result<Option<AtomicWriteFile>> {
    if !path.try_exists()? {
        return AtomicWriteFile::open(path).map(Some);
    }
    // The rename would replace a link or a device itself, and fail late on a directory.
    path.is_file().then(|| AtomicWriteFile::open(path.canonicalize()?)).transpose()
}

pub fn commit(file: AtomicWriteFile) -> io::Result<()> {
    // `commit` syncs too, but leaves its temporary file behind if the disk then proves full.
    file.sync_all()?;
    file.commit()
}
