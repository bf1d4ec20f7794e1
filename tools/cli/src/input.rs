//! Opens world files, with errors that name them.

use std::path::{Path, PathBuf};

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

/// The option that applies a save to a world.
#[derive(clap::Args)]
pub struct SavedEdits {
    /// Apply the obstacles, areas and links that a game or the viewer has saved
    #[arg(long, value_name = "FILE")]
    edits: Option<PathBuf>,
}

impl SavedEdits {
    pub fn restore(&self, mesh: &mut Mesh) -> Result<()> {
        let Some(path) = &self.edits else { return Ok(()) };
        mesh.load_edits(path).with_context(|| cannot_read(path))
    }

    /// The files that a command reads, which are the world and any save.
    pub fn inputs<'a>(&'a self, world: &'a Path) -> Vec<&'a Path> {
        self.edits.as_deref().into_iter().chain([world]).collect()
    }
}

/// The start of every message about an input file.
pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
