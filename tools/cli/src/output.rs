//! Where results go: standard output, and files that are replaced whole or not at all.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;

/// Standard output was closed, as by `head`. The program then ends quietly with success, so a
/// command must write its files before it prints.
#[derive(Debug, thiserror::Error)]
#[error("standard output was closed")]
pub struct ReaderLeft;

/// Writes and flushes `text` and a line end.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = io::stdout().lock();
    match writeln!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(ReaderLeft.into()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
pub fn report(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Writes and flushes `value` as one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value)?)
}

/// Writes names and values in two columns.
pub fn print_table(rows: &[(&str, String)]) -> Result<()> {
    rows.iter().try_for_each(|(name, value)| print(format_args!("{name:<12} {value}")))
}

/// Joins the rows of each size of agent. If there are several, each has a heading.
pub fn rows_by_size(
    sizes: impl ExactSizeIterator<Item = Vec<(&'static str, String)>>,
) -> Vec<(&'static str, String)> {
    let has_headings = sizes.len() > 1;
    let heading = |size: usize| has_headings.then(|| ("agent size", size.to_string()));
    sizes.enumerate().flat_map(|(size, rows)| heading(size).into_iter().chain(rows)).collect()
}

/// Shows a measure without the noise in its last digits.
pub struct Rounded(pub f64);

impl Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ten_digits: f64 = format!("{:.9e}", self.0).parse().map_err(|_| fmt::Error)?;
        ten_digits.fmt(f)
    }
}

const NOT_A_FILE: &str = "it is not a regular file";

/// A file that is safe to replace. If it is a symbolic link, the file behind it is replaced.
pub struct Destination {
    path: PathBuf,
}

impl Destination {
    /// Refuses what a rename must not replace: an input under any name, a directory or a device.
    pub fn new(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let destination = Self { path: path.into() };
        if path.exists() {
            let failure = destination.cannot_write();
            ensure!(path.is_file(), "{failure}: {NOT_A_FILE}");
            for input in inputs {
                // An input that cannot be opened is reported by whoever reads it.
                let same = same_file::is_same_file(path, input).unwrap_or(false);
                ensure!(!same, "{failure}: it is also the input");
            }
        }
        Ok(destination)
    }

    /// The file to replace.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The start of every message about this file.
    pub fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }

    /// Says why a world was not finished. A failure to prune is no fault of the file.
    pub fn cannot_finish(&self, error: navtile::WorldError) -> anyhow::Error {
        use navtile::WorldError::{AllPruned, InSize, NoFloorToKeep};
        match if let InSize { cause, .. } = &error { cause } else { &error } {
            NoFloorToKeep(_) | AllPruned { .. } => error.into(),
            _ => anyhow::Error::new(error).context(self.cannot_write()),
        }
    }

    /// Replaces the file in one step.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        navtile::replace_file(&self.path, bytes, anyhow!(NOT_A_FILE))
            .with_context(|| self.cannot_write())
    }
}
