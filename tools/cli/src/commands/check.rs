//! `navtile check`

use std::path::PathBuf;

use anyhow::{Context, Result};
use navtile::{Mesh, World};

use crate::input::open_world;
use crate::output::print;

/// Read every tile of a world and verify its checksums and invariants
#[derive(clap::Args)]
pub struct Check {
    /// The world file
    world: PathBuf,
}

impl Check {
    pub fn execute(self) -> Result<()> {
        let world = open_world(&self.world)?;
        let name = self.world.display();
        verify(&world).with_context(|| format!("{name} fails the check"))?;
        print(format_args!("{name}: ok, tiles checked: {}", world.tile_count()))
    }
}

fn verify(world: &World) -> Result<()> {
    world.check()?;
    Ok(Mesh::load(world)?.validate()?)
}
