//! Long routes over ground that is not loaded, refined into paths as it arrives.

mod atlas;
mod search;
pub mod summary;

use std::fmt;
use std::sync::Arc;

use glam::DVec3;
use navtile_core::TileCoord;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::MeshError;
use crate::format::{World, WorldError};
use crate::graph::OffMeshId;
use crate::hierarchy::summary::Door;
use crate::mesh::Mesh;
use crate::query::{Outcome, Path, Query};
use atlas::{Atlas, Cover, Island};
use search::{Ending, Search};

/// The searches that are tried in turn: whether from the goal, the estimate's weight, and the most
/// nodes. The one from the goal only finds out early that it is walled in. The greedy ones keep a
/// route across a vast world from visiting most of it.
const ATTEMPTS: [(bool, f64, usize); 4] =
    [(false, 1.0, 40_000), (true, 2.0, 40_000), (false, 1.2, 100_000), (false, 2.0, usize::MAX)];

/// Why a route could not be planned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    /// A position was refused.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// A summary or a tile could not be read.
    #[error(transparent)]
    World(#[from] WorldError),
    /// The mesh is not of the planner's world. This names the first setting that differs.
    #[error("the mesh and the world have other settings: their {0} differs")]
    OtherSettings(&'static str),
}

/// One tile of a route.
#[derive(Clone, Debug)]
struct Step {
    coord: TileCoord,
    exit: Exit,
    /// The obstacles that it was planned round.
    cover: Cover,
}

#[derive(Clone, Copy, Debug)]
enum Exit {
    /// With the place along the side, in sub-steps.
    Door(Door, i64),
    /// The start of an off-mesh link, or else the goal.
    Point(DVec3, Option<OffMeshId>),
}

/// One agent's journey to a far goal. [`Planner::follow`] plans it and keeps it up to date.
#[derive(Clone, Debug)]
pub struct Route {
    goal: DVec3,
    steps: Vec<Step>,
    cost: f64,
    /// How many steps lie behind the agent.
    passed: usize,
    /// The step whose exit the latest path led to.
    target: usize,
}

impl Route {
    /// A route to `goal` that has yet to be planned.
    pub fn new(goal: impl Into<DVec3>) -> Self {
        Self { goal: goal.into(), steps: Vec::new(), cost: 0.0, passed: 0, target: 0 }
    }

    /// The tiles that lie ahead, in order. Give the first few to
    /// [`Streamer::prefetch`](crate::Streamer::prefetch).
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = TileCoord> {
        self.steps[self.passed..].iter().map(|step| step.coord)
    }

    /// An estimate of its cost from where it was last planned, in world units, if there is a way.
    pub fn cost(&self) -> Option<f64> {
        (!self.steps.is_empty()).then_some(self.cost)
    }

    /// Picks the furthest exit that an unbroken run of loaded tiles leads to, for an agent in the
    /// tile `here`.
    fn aim(&mut self, mesh: &Mesh, here: TileCoord) -> Option<DVec3> {
        let is_loaded = |&step: &usize| mesh.tile(self.steps[step].coord).is_some();
        // Paths cut corners, so the agent need not set foot in every tile.
        let gap = |&step: &usize| {
            let coord = self.steps[step].coord;
            u64::from(coord.x.abs_diff(here.x)) + u64::from(coord.z.abs_diff(here.z))
        };
        let passed = (self.passed..=self.target).min_by_key(gap)?;
        let first = [self.target, passed].into_iter().find(is_loaded)?;
        let target = (first..self.steps.len()).take_while(is_loaded).last()?;
        (self.passed, self.target) = (passed, target);
        match self.steps[target].exit {
            Exit::Door(door, along) => door.position(mesh.tile(self.steps[target].coord)?, along),
            Exit::Point(position, _) => Some(position),
        }
    }
}

/// Plans [`Route`]s from the summaries in a world file. Keep one for each thread.
///
/// It sees all of a mesh's obstacles and off-mesh links, whether or not their tiles are loaded. It
/// allows every area, and counts only length and the links' costs.
pub struct Planner {
    atlas: Atlas,
    query: Query,
    path: Path,
}

impl Planner {
    /// A planner for meshes that load their tiles from `world`. It reads nothing yet.
    pub fn new(world: impl Into<Arc<World>>) -> Self {
        Self { atlas: Atlas::new(world.into()), query: Query::new(), path: Path::default() }
    }

    /// Gives the path from `from` along the route, as far as the loaded tiles go.
    ///
    /// The outcome is [`Outcome::Complete`] if that is to the goal, [`Outcome::Partial`] if not,
    /// and [`Outcome::NeedsTiles`] until the agent's own tile is loaded. [`Outcome::Unreachable`]
    /// and [`Outcome::OffMesh`] hold for the whole world.
    ///
    /// It plans the route first if it has no plan, if an obstacle or a link on it has changed, or
    /// if the agent has lost it.
    pub fn follow(
        &mut self,
        mesh: &Mesh,
        route: &mut Route,
        from: impl Into<DVec3>,
    ) -> Result<Outcome<'_>, RouteError> {
        if let Some((name, ..)) = mesh.settings().difference(self.atlas.world.settings()) {
            return Err(RouteError::OtherSettings(name));
        }
        let from = from.into();
        let here = mesh.settings().tile_of(mesh.graph.plan(from)?);
        let holds = self.holds(mesh, route);
        if !(holds && self.refine(mesh, route, from, here)?) {
            if holds && mesh.graph.lacks(here) {
                return Ok(Outcome::NeedsTiles);
            }
            if let Some(failure) = self.plan(mesh, route, from)? {
                return Ok(failure);
            }
            if !self.refine(mesh, route, from, here)? {
                return Ok(Outcome::NeedsTiles);
            }
        }
        let is_last = route.target + 1 == route.steps.len();
        Ok(if is_last { Outcome::Complete(&self.path) } else { Outcome::Partial(&self.path) })
    }

    /// Makes routes treat a tile as having no floor, or no longer: for one that failed to load.
    pub fn set_avoided(&mut self, coord: TileCoord, is_avoided: bool) {
        self.atlas.set_avoided(coord, is_avoided);
    }

    /// How many whole tiles it has read so far: those at the ends of routes and links, and those
    /// under or beside obstacles.
    pub fn tiles_read(&self) -> usize {
        self.atlas.tiles_read
    }

    /// Whether the route has a plan, and the ground ahead is as it was then.
    fn holds(&self, mesh: &Mesh, route: &Route) -> bool {
        !route.steps.is_empty() && route.steps[route.passed..].iter().all(|step| {
            !matches!(step.exit, Exit::Point(_, Some(link)) if mesh.off_mesh_state(link).is_err())
                && step.cover.is_still(mesh, [step.coord])
                && !self.atlas.avoided.contains(&step.coord)
        })
    }

    /// Tells whether it found a path.
    fn refine(
        &mut self,
        mesh: &Mesh,
        route: &mut Route,
        from: DVec3,
        here: TileCoord,
    ) -> Result<bool, MeshError> {
        let Some(to) = route.aim(mesh, here) else { return Ok(false) };
        let path = self.query.path(mesh, from, to)?.path();
        Ok(path.map(|path| self.path.clone_from(path)).is_some())
    }

    /// Gives the reason if there is no way.
    fn plan(
        &mut self,
        mesh: &Mesh,
        route: &mut Route,
        from: DVec3,
    ) -> Result<Option<Outcome<'static>>, RouteError> {
        let ends = [self.atlas.anchors(mesh, from)?, self.atlas.anchors(mesh, route.goal)?];
        *route = Route::new(route.goal);
        if ends.iter().any(Vec::is_empty) {
            return Ok(Some(Outcome::OffMesh));
        }
        if !self.islands_meet(mesh, from, route.goal)? {
            return Ok(Some(Outcome::Unreachable));
        }
        for (is_reversed, weight, budget) in ATTEMPTS {
            let [starts, goals] = [is_reversed, !is_reversed].map(|end| &ends[usize::from(end)]);
            let search = Search::new(&mut self.atlas, mesh, goals, is_reversed, weight);
            match search.run(starts, budget)? {
                Ending::Found(steps, cost) if !is_reversed => {
                    (route.steps, route.cost) = (steps, mesh.settings().length_to_world(cost));
                    return Ok(None);
                }
                Ending::Exhausted => break,
                _ => {}
            }
        }
        Ok(Some(Outcome::Unreachable))
    }

    /// Whether the ends are on one island as baked, or links lead from the one's to the other's.
    fn islands_meet(&mut self, mesh: &Mesh, from: DVec3, to: DVec3) -> Result<bool, RouteError> {
        let (mut stack, goals) = (self.atlas.islands(mesh, from)?, self.atlas.islands(mesh, to)?);
        if stack.iter().any(|island| goals.contains(island)) {
            return Ok(true);
        }
        let mut leads = FxHashMap::<Island, FxHashSet<Island>>::default();
        for (_, link) in mesh.off_mesh_links() {
            let (a, b) = (self.atlas.islands(mesh, link.from)?, self.atlas.islands(mesh, link.to)?);
            for (from, to) in [(&a, &b), (&b, &a)].into_iter().take(1 + link.two_way as usize) {
                from.iter().for_each(|&island| leads.entry(island).or_default().extend(to));
            }
        }
        while let Some(island) = stack.pop() {
            if goals.contains(&island) {
                return Ok(true);
            }
            stack.extend(leads.remove(&island).into_iter().flatten());
        }
        Ok(false)
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner").field("world", &self.atlas.world).finish_non_exhaustive()
    }
}
