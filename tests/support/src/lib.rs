//! What navtile's tests, benchmarks and fuzz targets share. Everything here panics on failure.

#![forbid(unsafe_code)]

pub mod bake;
pub mod crowd;
pub mod detour;
pub mod golden;
pub mod oracle;
pub mod scene;
pub mod soak;

use std::path::{Path, PathBuf};

/// The path of a file in the folder of real levels. A relative `NAVTILE_DATA` starts at the
/// repository's root, whichever crate is being tested.
pub fn data(name: &str) -> PathBuf {
    let folder = std::env::var_os("NAVTILE_DATA").expect("NAVTILE_DATA names the levels' folder");
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).join(name)
}
