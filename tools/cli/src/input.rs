//! Opens world files, with errors that name them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use navtile::{Mesh, MeshSet, World, WorldSet};

/// Opens a world without reading its tiles.
pub fn open_world(path: &Path) -> Result<World> {
    World::open(path).with_context(|| cannot_read(path))
}

/// Opens the world of each size of agent, without reading its tiles.
pub fn open_worlds(path: &Path) -> Result<WorldSet> {
    WorldSet::open(path).with_context(|| cannot_read(path))
}

/// The option that chooses among a world's sizes of agent.
#[derive(clap::Args)]
pub struct SizeChoice {
    /// Which of the world's sizes of agent to use, counting from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    agent_size: usize,
}

impl SizeChoice {
    /// Links all the tiles of the chosen size.
    pub fn load(&self, path: &Path) -> Result<Mesh> {
        let worlds = open_worlds(path)?;
        Mesh::load(worlds.size(self.agent_size)?).with_context(|| cannot_read(path))
    }

    /// The same with a save, if there is one. A save holds all sizes, so they are all loaded.
    pub fn load_edited(&self, path: &Path, saved: &SavedEdits) -> Result<Mesh> {
        if saved.edits.is_none() {
            return self.load(path);
        }
        let mut meshes = MeshSet::load(&open_worlds(path)?).with_context(|| cannot_read(path))?;
        saved.restore(&mut meshes)?;
        Ok(meshes.size(self.agent_size)?.clone())
    }
}

/// The option that applies a save to a world.
#[derive(clap::Args)]
pub struct SavedEdits {
    /// Apply the obstacles, areas, doors, links and re-baked tiles that a game or the viewer has saved
    #[arg(long, value_name = "FILE")]
    edits: Option<PathBuf>,
}

impl SavedEdits {
    pub fn restore(&self, meshes: &mut MeshSet) -> Result<()> {
        let Some(path) = &self.edits else { return Ok(()) };
        meshes.load_edits(path).with_context(|| cannot_read(path))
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
