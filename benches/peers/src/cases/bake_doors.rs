//! Bakes real levels for a person, so that doors of 0.9 m are open. navtile has its defaults, and
//! Recast the coarsest voxel at which it opens the same doors.

use std::f32::consts::TAU;

use anyhow::{Result, bail, ensure};
use navtile::{Agent, BakeOptions, Outcome, Query};

use super::common::random;
use crate::level::{Level, Surface, split_quad};
use crate::peers::detour::Detour;
use crate::peers::recast::{Recast, Resolution};
use crate::report::{Report, rounded};
use crate::rounds::Comparison;
use crate::trial::Trial;

/// Each level, and its number of rounds.
const LEVELS: [(&str, usize); 2] = [("nav_test", 3), ("dungeon", 3)];

/// The doors stand in walls 0.2 m thick, at this many random angles and offsets.
const POSES: usize = 40;
const DOOR_WIDTH: f32 = 0.9;

/// The width of navtile's default tile, in metres.
const TILE_SIZE: f32 = 16.0;
/// This is the coarsest height that divides both a person's height and climb.
const VOXEL_HEIGHT: f32 = 0.1;

/// A wall with a door across a yard, and a point on each side of it.
struct Door {
    level: Level,
    ends: [[f32; 3]; 2],
}

pub fn run(trial: Trial) -> Result<Report> {
    let mut random = random();
    let doors = Vec::from_iter((0..POSES).map(|_| Door::random(&mut random)));
    for door in &doors {
        ensure!(door.is_open_for_navtile()?, "navtile closes a door");
    }
    let resolution = coarsest_resolution(&doors, trial)?;
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let compare = |name, rounds| one_thread.install(|| compare(trial, resolution, name, rounds));
    Ok(Report::across(LEVELS, compare)?.with("peer_voxel", rounded(resolution.voxel.into())))
}

/// Recast rounds the radius up to whole voxels, so only the voxels that divide it are worth trying.
fn coarsest_resolution(doors: &[Door], trial: Trial) -> Result<Resolution> {
    'voxels: for parts in 1..=32_u8 {
        let voxel = Agent::PERSON.radius as f32 / f32::from(parts);
        let resolution = Resolution { agent: Agent::PERSON, voxel, voxel_height: VOXEL_HEIGHT };
        for Door { level, ends: [from, to] } in doors {
            let mut detour = Detour::bake(&recast(level, trial, resolution))?;
            // A coarse voxel may leave no floor at an end, which closes the door as well.
            let has_floor = [from, to].into_iter().all(|end| detour.locate(*end).is_ok());
            if !has_floor || detour.path(*from, *to)?.is_none() {
                continue 'voxels;
            }
        }
        return Ok(resolution);
    }
    bail!("Recast opens the doors at no voxel")
}

fn recast(level: &Level, trial: Trial, resolution: Resolution) -> Recast {
    let same_size = (TILE_SIZE / resolution.voxel).round() as i32;
    let tile_voxels = if trial.is_main() { same_size } else { trial.peer_tile };
    Recast::with_resolution(level, tile_voxels, resolution)
}

fn compare(
    trial: Trial,
    resolution: Resolution,
    name: &'static str,
    rounds: usize,
) -> Result<Report> {
    let level = Level::read(name)?;
    let (mut mesh, mut detour) = (None, None);
    let times = Comparison::run(
        trial.rounds(rounds),
        |round| {
            mesh = Some(round.time(|| level.bake_with(&BakeOptions::default())?.into_mesh())?);
            Ok(())
        },
        |round| {
            detour = Some(round.time(|| Detour::bake(&recast(&level, trial, resolution)))?);
            Ok(())
        },
    )?;
    let (Some(mesh), Some(detour)) = (mesh, detour) else { bail!("no round was run") };
    let (ours, theirs) = (Surface::of_mesh(&mesh)?, Surface::largest(detour.islands())?);
    let [ours, theirs] = [ours.area(), theirs.area()];
    ensure!((0.8..1.25).contains(&(ours / theirs)), "the largest islands are {ours} and {theirs}");
    Ok(Report::new(&times)
        .with_both("polygons", mesh.stats().polygons, detour.polygon_count())
        .with_both("largest_island", rounded(ours), rounded(theirs)))
}

impl Door {
    fn random(random: &mut fastrand::Rng) -> Self {
        let (sin, cos) = libm::sincosf(TAU * random.f32());
        let [dx, dz] = [random.f32(), random.f32()];
        let at = |x: f32, y: f32, z: f32| [cos * x - sin * z + dx, y, sin * x + cos * z + dz];
        let yard = [[-4.5, -3.0], [-4.5, 3.0], [4.5, 3.0], [4.5, -3.0]];
        let mut triangles = split_quad(yard.map(|[x, z]| at(x, 0.0, z))).to_vec();
        for (post, end) in [(DOOR_WIDTH / 2.0, 3.0), (-DOOR_WIDTH / 2.0, -3.0)] {
            for side in [[-0.1, end], [-0.1, post], [0.1, post], [0.1, end]].windows(2) {
                let corners = [(0, 0.0), (0, 2.4), (1, 2.4), (1, 0.0)];
                triangles.extend(split_quad(corners.map(|(k, y)| at(side[k][0], y, side[k][1]))));
            }
        }
        let level = Level { name: "door", triangles, ..Level::default() };
        Self { level, ends: [at(-2.0, 0.0, 0.0), at(2.0, 0.0, 0.0)] }
    }

    fn is_open_for_navtile(&self) -> Result<bool> {
        let mesh = self.level.bake_with(&BakeOptions::default())?.into_mesh()?;
        let [from, to] = self.ends.map(|end| end.map(f64::from));
        Ok(matches!(Query::new().path(&mesh, from, to)?, Outcome::Complete(_)))
    }
}
