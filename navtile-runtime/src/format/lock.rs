//! The lock that lets one thread or process at a time read a world file and then replace it.
//!
//! The system releases it when its holder dies, and it leaves no file behind.

use std::io;
use std::path::Path;

use super::WorldError;

/// Waits for the file at `path`, and keeps other callers waiting until the result is dropped.
#[cfg(unix)]
pub fn lock_for_update(path: &Path) -> Result<impl Sized + use<>, WorldError> {
    use std::fs::File;

    use nix::errno::Errno;
    use nix::fcntl::{Flock, FlockArg};

    use super::source::{Origin, open_file};

    let mut needs_write_access = false;
    loop {
        let file = match needs_write_access {
            true => File::options().write(true).open(path)?,
            false => open_file(path, WorldError::NotAFile)?,
        };
        let origin = Origin::of(path, &file)?;
        match Flock::lock(file, FlockArg::LockExclusive) {
            Ok(lock) if !origin.is_replaced()? => return Ok(lock),
            // The previous holder has put a new file at the path, so that is the one to lock.
            Ok(_) | Err((_, Errno::EINTR)) => {}
            // NFS locks a file exclusively only if it is open for writing.
            Err((_, Errno::EBADF)) if !needs_write_access => needs_write_access = true,
            Err((_, errno)) => return Err(io::Error::from(errno).into()),
        }
    }
}

/// Claims the file at `path` until the result is dropped, and fails if another caller has it.
///
/// A lock on the world itself would make its readers fail on Windows, so the claim is a file beside
/// it, which only one caller can have open and which goes when it is closed.
#[cfg(windows)]
pub fn lock_for_update(path: &Path) -> Result<impl Sized + use<>, WorldError> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

    let mut name = path.canonicalize()?.into_os_string();
    name.push(".navtile-lock");
    let mut options = std::fs::File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    options.open(name).map_err(|cause| {
        let message = format!("cannot lock the world, which another writer may hold: {cause}");
        io::Error::new(cause.kind(), message).into()
    })
}
