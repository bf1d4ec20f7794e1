//! Bakes each level from its triangles to tiles with heights and loads them, on one thread.
//! Loading is counted because navtile builds its index then.

use anyhow::{Context, Result, ensure};
use navtile::DVec3;
use serde_json::json;

use super::common::{narrow, random};
use crate::level::{AGENT, Level, Surface, TILE_SIZE, VOXEL};
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::report::{Report, rounded};
use crate::rounds::{Comparison, Round, quantile};
use crate::trial::Trial;

/// Each level, and its number of rounds.
const LEVELS: [(&str, usize); 5] =
    [("nav_test", 21), ("dungeon", 21), ("undulating", 21), ("pandora", 11), ("Aurora", 5)];

/// How many places of each side's largest island are checked.
const PLACES: usize = 500;
/// The share of them that must pass. Voxels bridge cracks, and the sides differ at the margins.
const MIN_SHARE: f64 = 0.9;

pub fn run(trial: Trial) -> Result<Report> {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    Report::across(LEVELS, |name, rounds| one_thread.install(|| compare(trial, name, rounds)))
}

fn compare(trial: Trial, name: &'static str, rounds: usize) -> Result<Report> {
    let level = Level::read(name)?;
    let checked = Checked::bake(&level, trial)?;
    let times = Comparison::run(
        trial.rounds(rounds),
        |round| {
            let mesh = round.time(|| level.bake()?.into_mesh())?;
            ensure!(mesh.stats().polygons == checked.our_polygons, "navtile varies");
            Ok(())
        },
        |round| {
            let detour = round.time(|| Detour::bake(&Recast::new(&level, trial.peer_tile)))?;
            ensure!(detour.coords().len() == checked.their_tiles, "Recast varies");
            Ok(())
        },
    )?;
    Ok(checked.report(&level, &times))
}

/// What both sides made of a level, once each has been checked against it and against the other.
pub(super) struct Checked {
    pub our_polygons: usize,
    pub their_tiles: usize,
    their_polygons: usize,
    /// These three hold navtile's figure, and then Recast's.
    height_errors: [f64; 2],
    load_us: [f64; 2],
    island_areas: [f64; 2],
}

impl Checked {
    pub fn bake(level: &Level, trial: Trial) -> Result<Self> {
        let recast = Recast::new(level, trial.peer_tile);
        let (baked, tiles) = (level.bake()?, recast.bake_tiles()?);
        let mut loads = [Round::default(), Round::default()];
        let mesh = loads[0].time(|| baked.mesh())?;
        let detour = loads[1].time(|| Detour::load(&recast, tiles))?;
        let (ours, theirs) = (Surface::of_mesh(&mesh)?, Surface::largest(detour.islands())?);

        // On hills the floor can be far above or below a place that is level with its corners.
        let on_ours = |at: DVec3| Ok(mesh.nearest(at, TILE_SIZE)?.map(|floor| floor.position()));
        let on_theirs = |at: DVec3| {
            let floor = detour.nearest(narrow(at.into()), AGENT.radius as f32)?;
            Ok(floor.map(|floor| floor.position.map(f64::from).into()))
        };
        let our_error = check(level, &ours, on_ours, on_theirs).context("navtile")?;
        let their_error = check(level, &theirs, on_theirs, on_ours).context("Recast")?;
        Ok(Self {
            our_polygons: baked.polygon_count(),
            their_tiles: detour.coords().len(),
            their_polygons: detour.polygon_count(),
            height_errors: [our_error, their_error],
            load_us: loads.map(|load| load.mean()),
            island_areas: [ours.area(), theirs.area()],
        })
    }

    pub fn report(&self, level: &Level, times: &Comparison) -> Report {
        let [our_error, their_error] = self.height_errors.map(rounded);
        let [our_load, their_load] = self.load_us.map(rounded);
        let [ours, theirs] = self.island_areas;
        let [share, ours, theirs] = [ours / theirs, ours, theirs].map(rounded);
        Report::new(times)
            .with("triangles", level.triangles.len())
            .with_both("polygons", self.our_polygons, self.their_polygons)
            .with_both("median_height_error", our_error, their_error)
            .with_both("load_us", our_load, their_load)
            .with("largest_island", json!({ "navtile": ours, "other": theirs, "share": share }))
    }
}

/// One side's island must lie on the level's triangles, and the other side must have floor there.
/// Gives the median distance from the island to the triangles, in metres.
fn check(
    level: &Level,
    island: &Surface,
    on_own: impl Fn(DVec3) -> Result<Option<DVec3>>,
    on_other: impl Fn(DVec3) -> Result<Option<DVec3>>,
) -> Result<f64> {
    let mut random = random();
    let (mut errors, mut shared) = (Vec::new(), 0);
    for _ in 0..PLACES {
        let Some(at) = on_own(island.place(&mut random))? else { continue };
        errors.push(height_error(level, at));
        let is_near = |other: DVec3| other.distance(at) <= AGENT.climb + VOXEL;
        shared += usize::from(on_other(at)?.is_some_and(is_near));
    }
    let grounded = errors.iter().filter(|&&error| error <= AGENT.climb).count();
    let least = (MIN_SHARE * PLACES as f64) as usize;
    ensure!(grounded >= least, "only {grounded} of {PLACES} places are on the level's triangles");
    ensure!(shared >= least, "only {shared} of {PLACES} places are on the other side's mesh");
    Ok(quantile(errors, 0.5))
}

/// The distance to the nearest triangle straight above or below `at` that faces up.
fn height_error(level: &Level, at: DVec3) -> f64 {
    let errors = level.triangles.iter().filter_map(|triangle| {
        let [a, b, c] = triangle.map(|corner| DVec3::from(corner.map(f64::from)) - at);
        let weights = DVec3::new(b.cross(c).y, c.cross(a).y, a.cross(b).y);
        let rise = weights.dot(DVec3::new(a.y, b.y, c.y)) / weights.element_sum();
        (weights.min_element() >= 0.0).then_some(rise.abs())
    });
    errors.fold(f64::INFINITY, f64::min)
}
