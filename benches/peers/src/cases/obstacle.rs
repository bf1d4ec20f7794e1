//! Adds a cylinder at a random place on Aurora and removes it, each time until the mesh can be
//! queried. An operation is the two edits together.

use anyhow::{Context, Result, ensure};
use navtile::{Mesh, ObstacleId};

use super::common::{distance, narrow, random, settle};
use crate::level::{AGENT, Cells, Level};
use crate::peers::recast::Recast;
use crate::peers::tile_cache::TileCache;
use crate::report::Report;
use crate::rounds::{Comparison, Round};
use crate::scene::Cylinder;
use crate::trial::Trial;

const PLACES: usize = 1000;
const ROUNDS: usize = 9;

/// How far the checks look for floor, in metres.
const LOOK: f64 = 2.0;

pub fn run(trial: Trial) -> Result<Report> {
    let cells = Cells::read("Aurora")?;
    let level = Level::of_grid(&cells);
    let floor: Vec<_> = cells.all().filter(|&cell| cells.is_roomy(cell)).collect();
    let mut random = random();
    let places = Vec::from_iter((0..PLACES).map(|_| {
        let [x, z] = floor[random.usize(..floor.len())].map(|low| f64::from(low) + random.f64());
        [x, 0.0, z]
    }));
    compare(trial, &level, &[], &places)
}

/// Times a cylinder at each of `places`, among others that stand at `crowd` throughout.
pub fn compare(
    trial: Trial,
    level: &Level,
    crowd: &[[f64; 3]],
    places: &[[f64; 3]],
) -> Result<Report> {
    let baked = level.bake()?;
    let mut cache =
        crowded(TileCache::bake(&Recast::new(level, trial.peer_tile), crowd.len() + 1)?, crowd)?;
    let mut mesh = crowded(baked.mesh()?, crowd)?;
    let (digest, polygons) = (mesh.digest(), cache.detour().polygon_count());
    check(&mut mesh, places).context("navtile")?;
    check(&mut cache, places).context("DetourTileCache")?;

    let times = Comparison::run(
        trial.rounds(ROUNDS),
        |round| {
            // A new mesh, so that every round pays for the first edit of each tile.
            let mut mesh = crowded(baked.mesh()?, crowd)?;
            time(&mut mesh, places, round)?;
            ensure!(mesh.digest() == digest, "navtile did not restore the mesh");
            Ok(mesh.validate()?)
        },
        |round| time(&mut cache, places, round),
    )?;
    ensure!(cache.detour().polygon_count() == polygons, "DetourTileCache did not restore the mesh");
    Ok(Report::with_tails(&times).on(level.name).with("places", places.len()).with_both(
        "polygons",
        mesh.stats().polygons,
        polygons,
    ))
}

/// A mesh that takes cylinders, and can be queried as soon as an edit returns.
trait Carve {
    type Id;
    /// How much nearer than the agent's radius its floor may come to a cylinder, in metres.
    const SLACK: f64;

    fn add(&mut self, place: [f64; 3]) -> Result<Self::Id>;
    fn remove(&mut self, id: Self::Id) -> Result<()>;
    fn nearest_floor(&self, place: [f64; 3]) -> Result<Option<[f64; 3]>>;

    /// The distance to the nearest floor, up to [`LOOK`].
    fn gap(&self, place: [f64; 3]) -> Result<f64> {
        Ok(self.nearest_floor(place)?.map_or(LOOK, |floor| distance(floor, place).min(LOOK)))
    }
}

impl Carve for Mesh {
    type Id = ObstacleId;
    const SLACK: f64 = 0.001;

    fn add(&mut self, place: [f64; 3]) -> Result<ObstacleId> {
        let id = self.add_obstacle(&Cylinder::at(place).for_navtile())?;
        settle(self, self.rebuilt())?;
        Ok(id)
    }

    fn remove(&mut self, id: ObstacleId) -> Result<()> {
        self.remove_obstacle(id)?;
        settle(self, self.rebuilt())
    }

    fn nearest_floor(&self, place: [f64; 3]) -> Result<Option<[f64; 3]>> {
        Ok(self.nearest(place, LOOK)?.map(|floor| floor.position().into()))
    }
}

impl Carve for TileCache {
    type Id = u32;
    /// Its contours are simplified to either side, so it is only held to the cylinder itself.
    const SLACK: f64 = AGENT.radius;

    fn add(&mut self, place: [f64; 3]) -> Result<u32> {
        self.carve(Cylinder::at(place))
    }

    fn remove(&mut self, id: u32) -> Result<()> {
        TileCache::remove(self, id)?;
        self.rebuild()
    }

    fn nearest_floor(&self, place: [f64; 3]) -> Result<Option<[f64; 3]>> {
        let floor = self.detour().nearest(narrow(place), LOOK as f32)?;
        Ok(floor.map(|floor| floor.position.map(f64::from)))
    }
}

fn crowded<M: Carve>(mut mesh: M, crowd: &[[f64; 3]]) -> Result<M> {
    crowd.iter().try_for_each(|&place| mesh.add(place).map(drop))?;
    Ok(mesh)
}

fn time(mesh: &mut impl Carve, places: &[[f64; 3]], round: &mut Round) -> Result<()> {
    places
        .iter()
        .try_for_each(|&place| round.time(|| mesh.add(place).and_then(|id| mesh.remove(id))))
}

/// Each cylinder must clear the floor under it, and its removal must bring that floor back. Walls
/// and other cylinders hide some holes, but most must be seen to open and to end near the cylinder.
fn check<M: Carve>(mesh: &mut M, places: &[[f64; 3]]) -> Result<()> {
    let clear = Cylinder::RADIUS + AGENT.radius - M::SLACK;
    let mut seen = 0;
    for &place in places {
        let before = mesh.gap(place)?;
        let id = mesh.add(place)?;
        let during = mesh.gap(place)?;
        mesh.remove(id)?;
        let after = mesh.gap(place)?;
        ensure!(during >= clear, "floor is left {during} from the cylinder's centre at {place:?}");
        ensure!((after - before).abs() < 1e-3, "the floor at {place:?} did not come back");
        seen += usize::from(before < during && during < LOOK);
    }
    ensure!(2 * seen > places.len(), "only {seen} cylinders made a hole of their own size");
    Ok(())
}
