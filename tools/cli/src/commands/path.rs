//! `navtile path`

use std::path::PathBuf;

use anyhow::{Context, Result};
use navtile::{DVec3, Goal, Query};

use crate::filter::FilterOptions;
use crate::input::{SavedEdits, SizeChoice};
use crate::output::{Destination, print, print_json};
use crate::picture::{Cut, PictureFile, Scene, plan};
use crate::reply::PathReply;

/// Find the shortest path between two positions
#[derive(clap::Args)]
pub struct FindPath {
    /// The world file
    world: PathBuf,
    /// The start; Y is up
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = position)]
    from: DVec3,
    /// The goal
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = position)]
    to: DVec3,
    /// End on any floor within this distance of the goal in plan, on its storey
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    within: Option<f64>,
    #[command(flatten)]
    agent: SizeChoice,
    #[command(flatten)]
    filter: FilterOptions,
    #[command(flatten)]
    edits: SavedEdits,
    /// Add the points that keep the path on hills and stairs
    #[arg(long)]
    drape: bool,
    /// Print the JSON object that `navtile run` would reply
    #[arg(long)]
    json: bool,
    /// Also draw the path and its surroundings, as .png or .svg
    #[arg(long, value_name = "FILE", value_parser = PictureFile::parser())]
    picture: Option<PictureFile>,
}

impl FindPath {
    pub fn execute(self) -> Result<()> {
        let mesh = self.agent.load_edited(&self.world, &self.edits)?;
        let mut query = Query::new();
        query.set_filter(&self.filter.to_filter()?);
        let goal = self.within.map_or(self.to.into(), |radius| Goal::within(self.to, radius));
        let outcome = query.path(&mesh, self.from, goal).context("cannot search for a path")?;

        if let Some(picture) = &self.picture {
            let destination = Destination::new(picture.path(), &self.edits.inputs(&self.world))?;
            let path = outcome.path().map_or(&[][..], |path| path.points());
            let highest = path.iter().fold(self.from.y.max(self.to.y), |y, point| y.max(point.y));
            let scene = Scene {
                path,
                cuts: &[Cut::over_head(&mesh, highest)],
                ends: Some([self.from, self.to].map(plan)),
                close_up: true,
                ..Scene::default()
            };
            destination.write(&picture.encode(&scene.draw(&mesh)?)?)?;
        }

        let mut reply = PathReply::from(outcome);
        if self.drape
            && let Some(path) = outcome.path()
        {
            let mut draped = Vec::new();
            mesh.drape(path, &mut draped)?;
            reply.drape(&draped);
        }
        if self.json { print_json(&reply) } else { print_text(&reply) }
    }
}

pub fn position(text: &str) -> Result<DVec3, String> {
    let number = |part: &str| part.trim().parse().map_err(|_| format!("{part:?} is not a number"));
    match text.split(',').collect::<Vec<_>>()[..] {
        [x, y, z] => Ok(DVec3::new(number(x)?, number(y)?, number(z)?)),
        _ => Err("a position is three numbers, as in 4,0,-2.5".into()),
    }
}

fn print_text(reply: &PathReply) -> Result<()> {
    match reply {
        PathReply::Complete { length, cost, points, .. } => {
            // The two are summed apart, so they can differ in their last digits on plain ground.
            if (cost - length).abs() > 1e-6 * length {
                print(format_args!("complete: length {length}, cost {cost}"))?;
            } else {
                print(format_args!("complete: length {length}"))?;
            }
            points.iter().try_for_each(|[x, y, z]| print(format_args!("{x},{y},{z}")))
        }
        PathReply::Unreachable => print("unreachable: no way joins the two ends"),
        PathReply::NeedsTiles => print("needs_tiles: the answer lies in tiles that are not loaded"),
        PathReply::OffMesh => print("off_mesh: an end is not on the walkable surface"),
    }
}
