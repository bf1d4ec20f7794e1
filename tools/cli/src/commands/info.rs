//! `navtile info`

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::input::load_world;
use crate::output::{Rounded, print_json, print_table};
use crate::reply::SettingsReply;

/// Show a world's settings and size
#[derive(clap::Args)]
pub struct Info {
    /// The world file
    world: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary {
    settings: SettingsReply,
    tiles: usize,
    polygons: usize,
    area: f64,
    islands: usize,
    off_mesh_links: usize,
    bytes: u64,
    index_bytes: u64,
}

impl Info {
    pub fn execute(self) -> Result<()> {
        let (world, mesh) = load_world(&self.world)?;
        let stats = mesh.stats();
        let summary = Summary {
            settings: world.settings().into(),
            tiles: stats.tiles,
            polygons: stats.polygons,
            area: stats.area,
            islands: mesh.island_count(),
            off_mesh_links: world.off_mesh_links().len(),
            bytes: world.byte_len(),
            index_bytes: world.index_byte_len(),
        };
        if self.json { print_json(&summary) } else { print_table(&summary.rows()) }
    }
}

impl Summary {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = self.settings.rows();
        rows.extend([
            ("tiles", self.tiles.to_string()),
            ("polygons", self.polygons.to_string()),
            ("area", Rounded(self.area).to_string()),
            ("islands", self.islands.to_string()),
            ("off-mesh links", self.off_mesh_links.to_string()),
            ("bytes", self.bytes.to_string()),
            ("index bytes", self.index_bytes.to_string()),
        ]);
        rows
    }
}
