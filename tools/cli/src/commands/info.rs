//! `navtile info`

use std::path::PathBuf;

use anyhow::{Context, Result};
use navtile::{Mesh, World};
use serde::Serialize;

use crate::input::{cannot_read, open_worlds};
use crate::output::{Rounded, print_json, print_table, rows_by_size};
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

/// The first size is repeated at the top, so that a reader of one size needs no list.
#[derive(Serialize)]
struct FileSummary<'a> {
    #[serde(flatten)]
    first: &'a Summary,
    file_bytes: u64,
    sizes: &'a [Summary],
}

/// The world of one size.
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
        let worlds = open_worlds(&self.world)?;
        let sizes = worlds.sizes().iter().map(|world| Summary::new(world));
        let sizes = sizes.collect::<Result<Vec<_>>>().with_context(|| cannot_read(&self.world))?;
        let file_bytes = worlds.byte_len();
        if self.json {
            return print_json(&FileSummary { first: &sizes[0], file_bytes, sizes: &sizes });
        }
        let mut rows = rows_by_size(sizes.iter().map(Summary::rows));
        rows.extend((sizes.len() > 1).then(|| ("file bytes", file_bytes.to_string())));
        print_table(&rows)
    }
}

impl Summary {
    fn new(world: &World) -> Result<Self> {
        let mesh = Mesh::load(world)?;
        let stats = mesh.stats();
        Ok(Self {
            settings: world.settings().into(),
            tiles: stats.tiles,
            polygons: stats.polygons,
            area: stats.area,
            islands: mesh.island_count(),
            off_mesh_links: world.off_mesh_links().len(),
            bytes: world.byte_len(),
            index_bytes: world.index_byte_len(),
        })
    }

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
