//! landmass's agents, on the polygons that Recast bakes. They run in a process of their own, which
//! Cargo builds when it is first needed.

#[path = "../../landmass/src/messages.rs"]
mod messages;

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use navtile::DVec2;
use navtile_testing::crowd::{Arena, RADIUS, SPEED};
use serde::Serialize;

use super::detour::Detour;
use crate::plan::{edges, plan};
use crate::walkers::{FRAME, Walkers};
use messages::{Positions, Setup, Step};

const MANIFEST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/landmass/Cargo.toml");

pub struct Landmass {
    process: Child,
    answers: BufReader<ChildStdout>,
    next_step: Step,
    positions: Positions,
}

impl Landmass {
    /// Puts an agent at the start of each trip.
    pub fn new(arena: &Arena) -> Result<Self> {
        let (setup, program) = (setup(arena)?, std::env::current_exe()?);
        let mut process = Command::new(env!("CARGO"))
            .args(["run", "--quiet", "--release", "--manifest-path", MANIFEST, "--target-dir"])
            .arg(program.with_file_name("landmass"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot run Cargo to start landmass")?;
        let answers = BufReader::new(process.stdout.take().context("landmass has no output")?);
        let mut this = Self { process, answers, next_step: Step::default(), positions: Vec::new() };
        this.ask(&setup)?;
        Ok(this)
    }

    fn ask(&mut self, message: &impl Serialize) -> Result<()> {
        let input = self.process.stdin.as_mut().context("landmass has no input")?;
        writeln!(input, "{}", serde_json::to_string(message)?).context("landmass has stopped")?;
        let mut answer = String::new();
        ensure!(self.answers.read_line(&mut answer)? > 0, "landmass has stopped");
        self.positions = serde_json::from_str(&answer)?;
        Ok(())
    }
}

impl Drop for Landmass {
    /// Waiting closes the process's input, which ends it. `ask` has reported any failure.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}

fn narrow(point: DVec2) -> [f32; 2] {
    point.as_vec2().to_array()
}

fn setup(arena: &Arena) -> Result<Setup> {
    let islands = Detour::of_arena(arena)?.islands();
    let island = islands.iter().max_by_key(|it| it.len()).context("the arena has no floor")?;
    let (mut vertices, mut numbers, mut polygons) = (Vec::new(), HashMap::new(), Vec::new());
    for corners in island {
        let mut ring = Vec::from_iter(corners.iter().copied().map(plan));
        if edges(&ring).map(|[a, b]| a.perp_dot(b)).sum::<f64>() < 0.0 {
            ring.reverse();
        }
        let number = |corner: DVec2| {
            *numbers.entry(corner.to_array().map(f64::to_bits)).or_insert_with(|| {
                vertices.push(narrow(corner));
                vertices.len() - 1
            })
        };
        polygons.push(ring.into_iter().map(number).collect());
    }
    Ok(Setup {
        vertices,
        polygons,
        starts: arena.trips.iter().map(|trip| narrow(trip.start)).collect(),
        radius: RADIUS as f32,
        speed: SPEED as f32,
        dt: FRAME as f32,
    })
}

impl Walkers for Landmass {
    fn set_goal(&mut self, agent: usize, goal: DVec2) -> Result<()> {
        self.next_step.goals.push((agent, narrow(goal)));
        Ok(())
    }

    fn remove(&mut self, agent: usize) -> Result<()> {
        self.next_step.removed.push(agent);
        self.positions[agent] = None;
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let step = std::mem::take(&mut self.next_step);
        self.ask(&step)
    }

    fn position(&self, agent: usize) -> Option<DVec2> {
        self.positions[agent].map(|position| position.map(f64::from).into())
    }
}
