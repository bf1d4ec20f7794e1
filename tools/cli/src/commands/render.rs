//! `navtile render`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::input::SizeChoice;
use crate::output::{Destination, print};
use crate::picture::{Cut, PictureFile, Scene};

const MAX_PANELS: usize = 25;

/// Draw a world's polygons, tile borders, portals and islands from above, a panel for each storey
#[derive(clap::Args)]
pub struct Render {
    /// The world file
    world: PathBuf,
    #[command(flatten)]
    agent: SizeChoice,
    /// The picture to write, .png or .svg
    #[arg(short, long, value_name = "FILE", value_parser = PictureFile::parser())]
    output: PictureFile,
    /// The picture's longer side; larger ones show more detail [default: follows from the world]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(64..=8000))]
    size: Option<u32>,
    /// A panel of the floor up to this height; may be repeated, and `inf` shows everything [default: the heights that uncover hidden floors]
    #[arg(long, value_name = "Y", allow_hyphen_values = true, value_parser = cut)]
    below: Vec<Cut>,
}

impl Render {
    pub fn execute(self) -> Result<()> {
        ensure!(self.below.len() <= MAX_PANELS, "a picture holds at most {MAX_PANELS} panels");
        let destination = Destination::new(self.output.path(), &[&self.world])?;
        let mesh = self.agent.load(&self.world)?;
        let cuts = if self.below.is_empty() { Cut::between_storeys(&mesh) } else { self.below };
        let drawing = Scene { size: self.size, cuts: &cuts, ..Scene::default() }.draw(&mesh)?;
        destination.write(&self.output.encode(&drawing)?)?;
        let [width, height] = drawing.size;
        print(format_args!("wrote {}, {width} x {height}", self.output.path().display()))?;
        if cuts.len() > 1 {
            for (number, cut) in (1..).zip(cuts) {
                print(format_args!("panel {number}: {cut}"))?;
            }
        }
        Ok(())
    }
}

fn cut(text: &str) -> Result<Cut, &'static str> {
    text.parse().ok().filter(|y: &f64| !y.is_nan()).map(Cut).ok_or("a height must be a number")
}
