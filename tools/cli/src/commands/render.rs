//! `navtile render`

use std::path::PathBuf;

use anyhow::Result;

use crate::input::load_world;
use crate::output::{Destination, print};
use crate::picture::{PictureFile, Scene};

/// Draw a world's polygons, tile borders, portals and islands from above
#[derive(clap::Args)]
pub struct Render {
    /// The world file
    world: PathBuf,
    /// The picture to write, .png or .svg
    #[arg(short, long, value_name = "FILE", value_parser = PictureFile::parser())]
    output: PictureFile,
    /// The picture's longer side; larger ones show more detail [default: follows from the world]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(64..=8000))]
    size: Option<u32>,
}

impl Render {
    pub fn execute(self) -> Result<()> {
        let destination = Destination::new(self.output.path(), &[&self.world])?;
        let (_, mesh) = load_world(&self.world)?;
        let drawing = Scene { size: self.size, ..Scene::default() }.draw(&mesh)?;
        destination.write(&self.output.encode(&drawing)?)?;
        let [width, height] = drawing.size;
        print(format_args!("wrote {}, {width} x {height}", self.output.path().display()))
    }
}
