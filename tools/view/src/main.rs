//! `navtile-view`: look at a navigation mesh, and edit it.

mod app;
mod camera;
mod dialog;
mod document;
mod gpu;
mod job;
mod naming;
mod palette;
mod reading;
mod scenery;
mod sketch;
mod solids;
mod tools;

use std::path::PathBuf;

use clap::Parser;

/// Look at a navigation mesh, and edit it.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A level (.obj, .gltf, .glb, .png, .tmx, .tmj, .ldtk, .map, .geojson) or a world file [default: a built-in town]
    file: Option<PathBuf>,
    /// Also print the status line whenever it changes
    #[arg(long)]
    verbose: bool,
}

fn main() -> anyhow::Result<()> {
    let Arguments { file, verbose } = Arguments::parse();
    navtile_interrupt::clean_up_on_interrupt()?;
    let options = eframe::NativeOptions {
        viewport: eframe::egui::ViewportBuilder::default().with_inner_size([1280.0, 800.0]),
        depth_buffer: 24,
        ..Default::default()
    };
    let source = file.map_or(job::Source::Town, |path| job::Source::File(path, Default::default()));
    eframe::run_native(
        "navtile-view",
        options,
        Box::new(move |creation| Ok(Box::new(app::App::new(creation, source, verbose)?))),
    )
    .map_err(|error| anyhow::anyhow!("cannot open a window: {error}"))
}
