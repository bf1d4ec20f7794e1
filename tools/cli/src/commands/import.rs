//! `navtile import`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use navtile::{DetourImport, WorldWriter};

use crate::output::{Destination, print_table, report};
use crate::reply::SettingsReply;

/// Convert a Detour navmesh to a world file
#[derive(clap::Args)]
#[command(
    after_help = "Each combination of Detour's area and flags becomes an area, and is listed."
)]
pub struct Import {
    /// A RecastDemo or recast4j set, or a TrinityCore .mmap with .mmtile files. A .mmap alone brings in all of its tiles from its folder
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The world file to write
    #[arg(short, long, value_name = "WORLD")]
    output: PathBuf,
    /// Leave out the search's index: a smaller file and mesh, and slower long paths
    #[arg(long)]
    no_index: bool,
}

impl Import {
    pub fn execute(self) -> Result<()> {
        // A wrong output is refused before a large navmesh is read, and again once its files are known.
        self.destination(&self.files)?;
        let import = DetourImport::read(&self.files)?;
        let destination = self.destination(import.paths())?;
        import.warnings().iter().for_each(|warning| report(format_args!("warning: {warning}")));

        let cannot_write = || destination.cannot_write();
        let mut writer = WorldWriter::create(destination.path(), import.settings())
            .with_context(cannot_write)?;
        if self.no_index {
            writer = writer.without_index();
        }
        let (mut tiles, mut polygons) = (0, 0);
        import.bake_each(&import.coords(), |tile| {
            tiles += usize::from(!tile.is_empty());
            polygons += tile.polygons().len();
            writer.add(&tile).with_context(cannot_write)
        })?;
        ensure!(tiles > 0, "there is no floor: the polygons have no area, or face downward");
        for link in import.off_mesh_links() {
            writer.add_off_mesh_link(link).with_context(cannot_write)?;
        }
        writer.finish().map_err(|error| destination.cannot_finish(error))?;

        let mut rows = SettingsReply::from(import.settings()).rows();
        rows.push(("tiles", tiles.to_string()));
        rows.push(("polygons", polygons.to_string()));
        rows.push(("off-mesh links", import.off_mesh_links().len().to_string()));
        rows.extend(import.areas().iter().map(|it| {
            let (id, area, flags, count) = (it.id.0, it.detour_area, it.flags, it.polygons);
            (
                "area",
                format!(
                    "{id} is Detour's area {area} with flags {flags:#06x} ({count} of its polygons)"
                ),
            )
        }));
        rows.push(("wrote", self.output.display().to_string()));
        print_table(&rows)
    }

    fn destination(&self, inputs: &[PathBuf]) -> Result<Destination> {
        Destination::new(&self.output, &Vec::from_iter(inputs.iter().map(PathBuf::as_path)))
    }
}
