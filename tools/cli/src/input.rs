//! Opens world files, with errors that name them.

use std::path::Path;

use anyhow::{Context, Result};
use navtile::{Mesh, World};

/// Opens a world without reading its tiles.
pub fn open_world(path: &Path) -> Result<World> {
    World::open(path).with_context(|| cannot_read(path))
}

/// Opens a world and links all its tiles.
pub fn load_world(path: &Path) -> Result<(World, Mesh)> {
    let world = open_world(path)?;
    let mesh = Mesh::load(&world).with_context(|| cannot_read(path))?;
    Ok((world, mesh))
}

/// The start of every message about an input file.
pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
