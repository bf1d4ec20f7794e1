//! `navtile demo`

mod crowd;

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use navtile::{Baker, DVec2, Mesh, Obstacle, Path, Query, World};
use navtile_town as town;

use super::bake::{Baked, Contents, write_world};
use crate::input::open_world;
use crate::output::{Destination, print};
use crate::picture::{Scene, plan};

/// One call is too short to time well, so edits and searches are repeated.
const REPEATS: usize = 51;

/// Bake a built-in town, stream it in, block a path, find the way again and walk a crowd
#[derive(clap::Args)]
pub struct Demo {
    /// The directory for the world file and the picture
    #[arg(short, long, value_name = "DIR", default_value = "navtile-demo")]
    output: PathBuf,
}

impl Demo {
    pub fn execute(self) -> Result<()> {
        fs::create_dir_all(&self.output)
            .with_context(|| format!("cannot create the directory {}", self.output.display()))?;
        let world_path = self.output.join("town.nav");
        let picture_path = self.output.join("town.png");
        let picture = Destination::new(&picture_path, &[])?;
        let mut story = Story::default();

        story.bake(&Destination::new(&world_path, &[])?)?;
        let mut mesh = story.stream(&open_world(&world_path)?)?;
        let before =
            story.find_way(&mesh, "Found the shortest way over the river and up the hall")?;
        let wagon = town::wagon();
        story.drop_wagon(&mut mesh, &wagon)?;
        let after = story.find_way(&mesh, "Found the way again, by another bridge")?;
        let groups = story.walk_crowd(&mesh)?;

        let scene = Scene {
            path: after.points(),
            former_path: before.points(),
            obstacle: &wagon,
            groups: &groups,
            ends: Some([town::START, town::GOAL].map(plan)),
            size: Some(1600),
            ..Scene::default()
        };
        picture.write(&scene.draw(&mesh)?.to_png()?)?;

        print(format_args!(
            "{}\nSearches and the obstacle show the median of {REPEATS} calls, and the crowd its mean frame.\n\n\
             Picture: {} (first way dashed, wagon red, new way white, crowd yellow and pink)\n\
             Next:    navtile info {}",
            story.lines.join("\n"),
            picture_path.display(),
            world_path.display()
        ))
    }
}

/// The steps of the demo, each of which notes what it did and how long that took.
#[derive(Default)]
struct Story {
    lines: Vec<String>,
    query: Query,
}

impl Story {
    fn note(&mut self, time: Duration, text: String) {
        self.lines.push(format!("{:>9.1} µs  {text}", time.as_secs_f64() * 1e6));
    }

    fn bake(&mut self, destination: &Destination) -> Result<()> {
        let level = town::level()?;
        let start = Instant::now();
        let baker = Baker::new(level, &town::options())?.into();
        let Baked { polygons, tiles, .. } =
            write_world(&baker, Contents::default(), destination)?[0];
        let text = format!("Baked and saved a river town: {polygons} polygons in {tiles} tiles");
        self.note(start.elapsed(), text);
        Ok(())
    }

    fn stream(&mut self, world: &World) -> Result<Mesh> {
        let mut mesh = Mesh::for_world(world);
        let start = Instant::now();
        for coord in world.coords() {
            mesh.insert_tile(world.read_tile(coord)?.context("a tile of the town is missing")?)?;
        }
        let each = start.elapsed().div_f64(world.tile_count() as f64);
        self.note(each, "Streamed it back in: read, decoded and linked, for each tile".into());
        Ok(mesh)
    }

    fn find_way(&mut self, mesh: &Mesh, text: &str) -> Result<Path> {
        let time = median(|| {
            let start = Instant::now();
            self.query.path(mesh, town::START, town::GOAL)?;
            Ok(start.elapsed())
        })?;
        let outcome = self.query.path(mesh, town::START, town::GOAL)?;
        let path = outcome.path().context("there is no way across the town")?.clone();
        self.note(time, format!("{text}: {:.1} m", path.length()));
        Ok(path)
    }

    fn drop_wagon(&mut self, mesh: &mut Mesh, wagon: &[DVec2]) -> Result<()> {
        let obstacle = Obstacle::polygon(wagon.iter().copied());
        let untouched = mesh.digest();
        let time = median(|| {
            let start = Instant::now();
            let id = mesh.add_obstacle(&obstacle)?;
            let time = start.elapsed();
            mesh.remove_obstacle(id)?;
            Ok(time)
        })?;
        ensure!(mesh.digest() == untouched, "removing the wagon did not restore the mesh");
        mesh.add_obstacle(&obstacle)?;
        let tiles = mesh.rebuilt().len();
        self.note(time, format!("Dropped a wagon on its bridge; tiles rebuilt: {tiles}"));
        Ok(())
    }

    /// Gives the places of each group's agents, for the picture.
    fn walk_crowd(&mut self, mesh: &Mesh) -> Result<[Vec<DVec2>; 2]> {
        let crowd::Crossing { agents, seconds, step_time, pictured } = crowd::cross(mesh)?;
        let text =
            format!("Walked {agents} agents both ways over a bridge: all arrived in {seconds} s");
        self.note(step_time, text);
        Ok(pictured)
    }
}

fn median(mut measure: impl FnMut() -> Result<Duration>) -> Result<Duration> {
    let mut times = (0..REPEATS).map(|_| measure()).collect::<Result<Vec<_>>>()?;
    Ok(*times.select_nth_unstable(REPEATS / 2).1)
}
