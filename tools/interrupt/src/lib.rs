//! Removes the unfinished files of navtile's tools on Ctrl-C.
//!
//! Signals belong to a program, so the library installs no handler and both tools share this one.

use std::io;

/// Makes SIGINT and SIGTERM remove the files being written before they end the process.
#[cfg(unix)]
pub fn clean_up_on_interrupt() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    // SIGHUP is left alone, because a handler for it would undo `nohup`.
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let watch = move || {
        for signal in signals.forever() {
            // Dying of the signal itself tells a shell to stop the script that it is running.
            _ = navtile::abandon_writes(|| signal_hook::low_level::emulate_default_handler(signal));
        }
    };
    std::thread::Builder::new().name("navtile-signals".into()).spawn(watch).map(drop)
}

/// Makes Ctrl-C remove the files being written before it ends the process.
#[cfg(windows)]
pub fn clean_up_on_interrupt() -> io::Result<()> {
    ctrlc::set_handler(|| navtile::abandon_writes(|| std::process::exit(130)))
        .map_err(io::Error::other)
}
