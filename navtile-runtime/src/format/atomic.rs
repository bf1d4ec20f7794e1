//! Files that are replaced whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use atomic_write_file::AtomicWriteFile;
use slotmap::{DefaultKey, SlotMap};

type TemporaryFiles = SlotMap<DefaultKey, AtomicWriteFile>;

/// The temporary files of the whole process, kept here so that [`abandon_writes`] can reach them.
/// Each is created, renamed and removed under the lock, so none is ever on disk unlisted.
fn temporary_files() -> MutexGuard<'static, TemporaryFiles> {
    static FILES: LazyLock<Mutex<TemporaryFiles>> = LazyLock::new(Mutex::default);
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary file of every unfinished write in this process, and then calls `exit`.
///
/// Call it from the thread that handles Ctrl-C, with a closure that ends the process. No write
/// begins or finishes during `exit`, which must not use navtile's writers itself. If it returns,
/// the abandoned writes fail, and their old files stay whole.
pub fn abandon_writes<T>(exit: impl FnOnce() -> T) -> T {
    let mut files = temporary_files();
    files.clear();
    exit()
}

/// A temporary file that is to replace another. Dropping it leaves the old one in place.
pub struct Replacement(DefaultKey);

impl Replacement {
    /// Begins to replace `path`, following a symbolic link to a file, and gives the file to write
    /// to. It fails with `not_a_file` if something other than a regular file is there.
    pub fn begin<E: From<io::Error>>(path: &Path, not_a_file: E) -> Result<(Self, File), E> {
        let target = match path.try_exists()? {
            false => path.to_owned(),
            // The rename would replace a link or a device itself, and fail late on a directory.
            true if path.is_file() => path.canonicalize()?,
            true => return Err(not_a_file),
        };
        let mut files = temporary_files();
        let temporary = AtomicWriteFile::open(target)?;
        let file = temporary.as_file().try_clone()?;
        Ok((Self(files.insert(temporary)), file))
    }

    /// Syncs the temporary file and, if `last_check` then passes, puts it in place of the old one.
    pub fn commit(self, last_check: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let abandoned = || io::Error::other("the write was abandoned");
        // `commit` syncs too, but under the lock, and it leaves its temporary file behind if the
        // disk then proves full.
        let file = temporary_files().get(self.0).ok_or_else(abandoned)?.as_file().try_clone()?;
        file.sync_all()?;
        last_check()?;
        let mut files = temporary_files();
        files.remove(self.0).ok_or_else(abandoned)?.commit()
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        let mut files = temporary_files();
        drop(files.remove(self.0));
    }
}

/// Replaces the file at `path` with `bytes` in one step. It is exported only for navtile's tools.
pub fn replace_file<E: From<io::Error>>(path: &Path, bytes: &[u8], not_a_file: E) -> Result<(), E> {
    let (replacement, mut file) = Replacement::begin(path, not_a_file)?;
    file.write_all(bytes)?;
    Ok(replacement.commit(|| Ok(()))?)
}
