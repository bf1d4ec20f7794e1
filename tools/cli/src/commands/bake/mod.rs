//! `navtile bake`

mod reading;
mod shard;
mod size;
mod survey;
mod write;

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use navtile::{
    Area, BakeOptions, Level, LevelFile, ReadError, ReadOptions, Shard, SizesBaker, SlopeAreas,
};

use self::reading::Reading;
use self::shard::{job, parse_shard};
use self::size::AgentSize;
pub use self::write::{Baked, Contents, write_world};
use crate::filter::parse_area;
use crate::input::cannot_read;
use crate::output::{Destination, Rounded, print_table, report, rows_by_size};
use crate::pruning::PruningOptions;
use crate::reply::SettingsReply;

/// Bake a level to a world file
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = "Lengths are in world units.")]
pub struct Bake {
    /// A 3D level (.obj, .gltf, .glb), a heightmap (.png), a grid (.map), a tile map (.tmx, .tmj, .json, .ldtk) or polygons (.geojson). Several 3D files make one level
    #[arg(value_name = "LEVEL", required = true)]
    levels: Vec<PathBuf>,
    /// The world file to write
    #[arg(short, long, value_name = "WORLD")]
    output: PathBuf,
    /// How far the agent's centre stays from walls [default: 0.4 for a 3D level; 0 for a flat or walkable one]
    #[arg(long)]
    radius: Option<f64>,
    /// The headroom that the agent needs [default: 1.8]
    #[arg(long)]
    height: Option<f64>,
    /// The highest step that the agent takes [default: 0.5 for each 1.8 of height]
    #[arg(long)]
    climb: Option<f64>,
    /// Bake for this size of agent; repeat it for several sizes in one file, numbered from 0. The height and the climb default as above
    #[arg(long = "agent", value_name = "RADIUS[,HEIGHT[,CLIMB]]", value_parser = AgentSize::parse, conflicts_with = "radius")]
    agents: Vec<AgentSize>,
    /// The steepest ground that the agent walks, in degrees [default: 45]
    #[arg(long)]
    slope: Option<f64>,
    /// Give an area id to 3D ground that is at least this steep, so that a filter can make climbing dear; may be repeated
    #[arg(long = "slope-area", value_name = "DEGREES=ID", value_parser = parse_slope_area)]
    slope_areas: Vec<(f64, Area)>,
    /// The width of a tile; for a grid, 1 to 255 whole cells [default: follows from the level and the agent]
    #[arg(long)]
    tile_size: Option<f64>,
    /// The width of a 3D level's voxels; smaller ones find narrower ways [default: follows from the radius]
    #[arg(long, conflicts_with = "walkable")]
    voxel: Option<f64>,
    /// Generate one-way links down ledges of up to this height, with area 254
    #[arg(long, value_name = "HEIGHT")]
    drop: Option<f64>,
    /// Generate two-way links over gaps of up to this width, with area 255
    #[arg(long, value_name = "WIDTH")]
    jump: Option<f64>,
    /// How many threads bake; the file is the same for any number [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Bake only part I of N, counting from 1, for `navtile merge` to join and to prune
    #[arg(long, value_name = "I/N", value_parser = parse_shard, conflicts_with_all = ["keep", "min_island"])]
    shard: Option<Shard>,
    /// Leave out the search's index: a smaller file and mesh, and slower long paths. For shards, give it to `navtile merge`
    #[arg(long, conflicts_with = "shard")]
    no_index: bool,
    #[command(flatten, next_help_heading = "Reading the level")]
    reading: Reading,
    #[command(flatten)]
    pruning: PruningOptions,
}

impl Bake {
    pub fn execute(self) -> Result<()> {
        // A wrong output is refused before a large level is read, and again once its files are known.
        self.destination(&self.levels)?;
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build()
            .context("cannot start the threads")?;
        let options = self.options()?;
        let read_options = self.reading.options()?;
        let LevelFile { level, paths, .. } = self.read(&read_options)?;
        let destination = self.destination(&paths)?;
        let name = self.name();
        let warn = |warning: &str| report(format_args!("warning: {name}: {warning}"));
        survey::doubts(&level, &read_options).for_each(|doubt| warn(&doubt));
        let mut rows = survey::rows(&level, &read_options);
        let (baker, baked) = threads
            .install(|| {
                let part = self.shard.map(|shard| (shard, level.digest()));
                let baker = self.baker(level, &options)?;
                let shard = part.and_then(|(shard, level)| {
                    Shard::new(shard.index(), shard.count(), job(level, &baker, &options))
                });
                write_world(
                    &baker,
                    Contents { shard, no_index: self.no_index, pruning: self.pruning.pruning() },
                    &destination,
                )
                .map(|baked| (baker, baked))
            })
            .with_context(|| format!("cannot bake {name}"))?;

        for (size, warnings) in baker.warnings().enumerate() {
            let prefix = if baked.len() > 1 { format!("size {size}: ") } else { String::new() };
            warnings.iter().for_each(|warning| warn(&format!("{prefix}{warning}")));
        }
        rows.extend(baker.voxel().map(|voxel| ("voxel", Rounded(voxel).to_string())));
        let size_rows = |(settings, baked): (_, &Baked)| {
            let mut rows = SettingsReply::from(settings).rows();
            rows.extend(self.shard.map(|shard| ("shard", shard.to_string())));
            rows.push(("tiles", baked.tiles.to_string()));
            rows.push(("polygons", baked.polygons.to_string()));
            rows.extend(
                self.drop.or(self.jump).map(|_| ("off-mesh links", baked.links.to_string())),
            );
            rows
        };
        rows.extend(rows_by_size(baker.settings().zip(&baked).map(size_rows)));
        rows.push(("wrote", self.output.display().to_string()));
        print_table(&rows)
    }

    fn baker(&self, level: Level, options: &BakeOptions) -> Result<SizesBaker> {
        let mut sizes = Vec::from_iter(self.agents.iter().map(|size| size.over(options)));
        if sizes.is_empty() {
            sizes.push(*options);
        }
        let agents = sizes.iter().map(|size| size.agent_for(&level));
        let agents = agents.collect::<Result<Vec<_>, _>>()?;
        let common =
            BakeOptions { radius: None, height: None, climb: None, slope: None, ..*options };
        Ok(SizesBaker::new(level, &agents, &common)?)
    }

    /// What messages call the level.
    fn name(&self) -> String {
        Vec::from_iter(self.levels.iter().map(|path| path.to_string_lossy())).join(", ")
    }

    fn destination(&self, inputs: &[PathBuf]) -> Result<Destination> {
        Destination::new(&self.output, &Vec::from_iter(inputs.iter().map(PathBuf::as_path)))
    }

    /// Reads the level, and reports the readers' warnings.
    fn read(&self, options: &ReadOptions) -> Result<LevelFile> {
        let file = LevelFile::read_all(&self.levels, options).map_err(|error| match error {
            ReadError::InFile { path, cause } => Error::new(cause).context(cannot_read(&path)),
            _ => Error::new(error).context(cannot_read(Path::new(&self.name()))),
        })?;
        for warning in file.level.warnings() {
            match &self.levels[..] {
                [path] => report(format_args!("warning: {}: {warning}", path.display())),
                // The warnings of several files each begin with their own path.
                _ => report(format_args!("warning: {warning}")),
            }
        }
        Ok(file)
    }

    fn options(&self) -> Result<BakeOptions> {
        let Self { radius, height, climb, slope, tile_size, voxel, drop, jump, .. } = *self;
        let slope_areas = SlopeAreas::new(self.slope_areas.iter().copied())?;
        Ok(BakeOptions { radius, height, climb, slope, tile_size, voxel, drop, jump, slope_areas })
    }
}

fn parse_slope_area(text: &str) -> Result<(f64, Area)> {
    let advice = "give a slope in degrees and an id, as in 20=1";
    let (degrees, id) = text.split_once('=').context(advice)?;
    Ok((degrees.trim().parse().context(advice)?, parse_area(id)?))
}
