//! Finds and reads the files of the data directory.

use std::path::PathBuf;

use anyhow::{Context, Result};

/// The text of a file in the data directory.
pub fn read_data(file: &str) -> Result<String> {
    let path = data_path(file)?;
    std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn data_path(file: &str) -> Result<PathBuf> {
    let directory = std::env::var_os("NAVTILE_DATA")
        .context("NAVTILE_DATA is not set; it names the directory that holds grid/Aurora.map")?;
    Ok(PathBuf::from(directory).join(file))
}
