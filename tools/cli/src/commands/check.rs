//! `navtile check`

use std::path::PathBuf;

use anyhow::{Context, Result};
use navtile::{MeshSet, WorldSet};

use crate::input::open_worlds;
use crate::output::print;

/// Read every tile of a world, in every size, and verify its checksums and invariants
#[derive(clap::Args)]
pub struct Check {
    /// The world file
    world: PathBuf,
}

impl Check {
    pub fn execute(self) -> Result<()> {
        let worlds = open_worlds(&self.world)?;
        let name = self.world.display();
        verify(&worlds).with_context(|| format!("{name} fails the check"))?;
        let tiles: usize = worlds.sizes().iter().map(|world| world.tile_count()).sum();
        print(format_args!("{name}: ok, tiles checked: {tiles}"))
    }
}

fn verify(worlds: &WorldSet) -> Result<()> {
    worlds.check()?;
    Ok(MeshSet::load(worlds)?.sizes().iter().try_for_each(|mesh| mesh.validate())?)
}
