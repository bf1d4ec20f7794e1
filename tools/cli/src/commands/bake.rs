//! `navtile bake`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use navtile::{
    BakeOptions, Baker, DVec3, Level, LevelFile, ReadOptions, Shard, Triangles, UpAxis, WorldWriter,
};
use xxhash_rust::xxh3::xxh3_64;

use crate::input::cannot_read;
use crate::output::{Destination, Rounded, print_table, report};
use crate::reply::SettingsReply;

/// Bake a level to a world file
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = "Lengths are in world units.")]
pub struct Bake {
    /// A 3D level (.obj, .gltf, .glb), a grid (.map) or polygons (.geojson)
    level: PathBuf,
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
    /// The steepest ground that the agent walks, in degrees [default: 45]
    #[arg(long)]
    slope: Option<f64>,
    /// The width of a tile; for a grid, 1 to 255 whole cells [default: follows from the level and the agent]
    #[arg(long)]
    tile_size: Option<f64>,
    /// How many threads bake; the file is the same for any number [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Bake only part I of N, counting from 1, for `navtile merge` to join
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<Shard>,
    /// Leave out the search's index: a smaller file and mesh, and slower long paths. For shards, give it to `navtile merge`
    #[arg(long, conflicts_with = "shard")]
    no_index: bool,
    #[command(flatten, next_help_heading = "3D levels")]
    model: Model,
}

#[derive(clap::Args)]
struct Model {
    /// The width of a voxel; smaller ones find narrower ways [default: follows from the radius]
    #[arg(long, conflicts_with = "walkable")]
    voxel: Option<f64>,
    /// World units in one unit of the file; 0.01 turns centimetres into metres
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// The axis that points up in the file
    #[arg(long, value_name = "AXIS", default_value = "y", ignore_case = true)]
    up: Up,
    /// Leave out the node, mesh, object or group of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,
    /// Take only the node, mesh, object or group of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// The triangles are a ready navmesh: keep them and their joins, with no erosion
    #[arg(long)]
    walkable: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Up {
    Y,
    Z,
}

impl Model {
    fn read_options(&self) -> ReadOptions {
        ReadOptions {
            scale: self.scale,
            up: match self.up {
                Up::Y => UpAxis::Y,
                Up::Z => UpAxis::Z,
            },
            exclude: self.exclude.clone(),
            only: self.only.clone(),
            walkable: self.walkable,
        }
    }

    /// How a 3D level was read, as rows of a table. Its size shows a wrong scale or axis at once.
    fn rows(&self, level: &Level) -> Vec<(&'static str, String)> {
        let (Level::Triangles(triangles) | Level::Walkable(triangles)) = level else {
            return Vec::new();
        };
        let DVec3 { x, y, z } = extent(triangles);
        let kind = if self.walkable { ", taken as walkable" } else { "" };
        vec![
            ("triangles", format!("{}{kind}", triangles.len())),
            ("extent", format!("{x:.2} by {z:.2}, and {y:.2} high")),
            ("scale", self.scale.to_string()),
            ("up", format!("{:?}", self.read_options().up).to_lowercase()),
        ]
    }

    /// A level that lies on its side can still bake, with its walls for floor. It is then thin
    /// along Z, and more of it faces where the other axis would be up than faces up.
    fn doubt_about_up(&self, level: &Level) -> Option<&'static str> {
        let (Level::Triangles(triangles) | Level::Walkable(triangles)) = level else { return None };
        let (other_up, advice) = match self.up {
            Up::Y => (DVec3::Z, "if Z is up in the file, add --up z"),
            Up::Z => (DVec3::NEG_Z, "if Y is up in the file, leave out --up z"),
        };
        let facing = |way: DVec3| -> f64 {
            normals(triangles).filter(|it| it.dot(way) > 0.7 * it.length()).map(DVec3::length).sum()
        };
        let DVec3 { x, y, z } = extent(triangles);
        (1.5 * z < x.min(y) && facing(other_up) > facing(DVec3::Y)).then_some(advice)
    }
}

/// A whole level can be taken as walkable, but its floors then overlap and searches are very slow.
fn doubt_about_walkable(level: &Level) -> Option<&'static str> {
    let Level::Walkable(triangles) = level else { return None };
    let walls = normals(triangles).filter(|it| it.y.abs() < 0.2 * it.length());
    let all: f64 = normals(triangles).map(DVec3::length).sum();
    (walls.map(DVec3::length).sum::<f64>() > all / 4.0)
        .then_some("leave out --walkable, or choose the navmesh with --only")
}

/// Each is as long as twice its triangle's area.
fn normals(triangles: &Triangles) -> impl Iterator<Item = DVec3> {
    let corners = (0..triangles.len()).map(|index| triangles.corners(index));
    corners.map(|[a, b, c]| (b - a).cross(c - a))
}

fn extent(triangles: &Triangles) -> DVec3 {
    let [low, high] = [DVec3::min, DVec3::max]
        .map(|pick| triangles.vertices().iter().copied().reduce(pick).unwrap_or_default());
    high - low
}

impl Bake {
    pub fn execute(self) -> Result<()> {
        // A wrong output is refused before a large level is read, and again once its files are known.
        Destination::new(&self.output, &[&self.level])?;
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build()
            .context("cannot start the threads")?;
        let LevelFile { level, paths, .. } =
            LevelFile::read(&self.level, &self.model.read_options())
                .with_context(|| cannot_read(&self.level))?;
        let inputs = Vec::from_iter(paths.iter().map(PathBuf::as_path));
        let destination = Destination::new(&self.output, &inputs)?;
        let name = self.level.display();
        for warning in level.warnings() {
            report(format_args!("warning: {name}: {warning}"));
        }
        if let Some(advice) = self.model.doubt_about_up(&level) {
            report(format_args!("warning: {name}: the level seems to lie on its side: {advice}"));
        }
        if let Some(advice) = doubt_about_walkable(&level) {
            report(format_args!("warning: {name}: it has too much wall for a navmesh: {advice}"));
        }
        let mut rows = self.model.rows(&level);
        let (baker, baked) = threads
            .install(|| {
                let part = self.shard.map(|shard| (shard, level.digest()));
                let baker = Baker::new(level, &self.options())?;
                let shard = part.and_then(|(shard, level)| {
                    Shard::new(shard.index(), shard.count(), job(level, &baker))
                });
                write_world(&baker, Contents { shard, no_index: self.no_index }, &destination)
                    .map(|baked| (baker, baked))
            })
            .with_context(|| format!("cannot bake {name}"))?;

        for warning in baker.warnings() {
            report(format_args!("warning: {name}: {warning}"));
        }
        rows.extend(baker.voxel().map(|voxel| ("voxel", Rounded(voxel).to_string())));
        rows.extend(SettingsReply::from(baker.settings()).rows());
        rows.extend(self.shard.map(|shard| ("shard", shard.to_string())));
        rows.extend([
            ("tiles", baked.tiles.to_string()),
            ("polygons", baked.polygons.to_string()),
            ("wrote", self.output.display().to_string()),
        ]);
        print_table(&rows)
    }

    fn options(&self) -> BakeOptions {
        let Self { radius, height, climb, slope, tile_size, .. } = *self;
        BakeOptions { radius, height, climb, slope, tile_size, voxel: self.model.voxel }
    }
}

/// The job is not known until the level has been read.
fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let parse =
        |(index, count): (&str, &str)| Shard::new(index.parse().ok()?, count.parse().ok()?, 0);
    text.split_once('/').and_then(parse).ok_or("expected I/N with I from 1 to N, such as 2/8")
}

/// Hashes what the tiles depend on besides their settings.
fn job(level: u64, baker: &Baker) -> u64 {
    let numbers = [level, baker.voxel().map_or(0, f64::to_bits)].map(u64::to_le_bytes);
    xxh3_64(&[numbers.as_flattened(), env!("CARGO_PKG_VERSION").as_bytes()].concat())
}

/// What went into a world file.
#[derive(Default)]
pub struct Baked {
    pub tiles: usize,
    pub polygons: usize,
}

/// What is to go into a world file. The default is the whole world, with its index.
#[derive(Default)]
pub struct Contents {
    shard: Option<Shard>,
    no_index: bool,
}

/// Bakes every tile, or the shard's share, straight into the file. Shows progress if standard error
/// is a terminal.
pub fn write_world(
    baker: &Baker,
    Contents { shard, no_index }: Contents,
    destination: &Destination,
) -> Result<Baked> {
    let cannot_write = || destination.cannot_write();
    let mut writer =
        WorldWriter::create(destination.path(), baker.settings()).with_context(cannot_write)?;
    if no_index {
        writer = writer.without_index();
    }
    let coords = baker.coords();
    let coords = &coords[shard.map_or(0..coords.len(), |shard| shard.share(coords.len()))];
    shard.into_iter().for_each(|shard| writer.set_shard(shard));
    let progress = ProgressBar::new(coords.len() as u64)
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} tiles, {eta} left")?)
        .with_finish(ProgressFinish::AndClear);

    let mut baked = Baked::default();
    baker.bake_each(coords, |tile| {
        baked.tiles += usize::from(!tile.is_empty());
        baked.polygons += tile.polygons().len();
        progress.inc(1);
        writer.add(&tile).with_context(cannot_write)
    })?;
    let radius = baker.settings().agent().radius;
    ensure!(baked.tiles > 0 || shard.is_some(), "it has no floor for an agent of radius {radius}");
    writer.finish().with_context(cannot_write)?;
    Ok(baked)
}
