//! Hierarchical pathfinding: long routes over ground that is not loaded.
//!
//! The [`Planner`] searches a coarse graph of tile entrances, as HPA* does, and refines the route
//! into a path as tiles arrive. `summarise.rs` computes that graph, `writer.rs` stores it in a
//! world file, `cache.rs` reads it back and allows for obstacles, and `search.rs` searches it.

mod cache;
mod indexer;
mod prune;
mod search;
mod set_writer;
mod summarise;
mod writer;

use std::fmt;
use std::hash::BuildHasher;
use std::sync::Arc;

use glam::DVec3;
use navtile_core::{Position, TileCoord};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::error::{MeshError, SettingsMismatch};
use crate::format::{Entrance, World, WorldError};
use crate::mesh::Mesh;
use crate::path::{Outcome, Path};
use crate::query::Query;
use cache::{IslandKey, ObstacleSet, Obstruction, SummaryCache};
pub use prune::Pruning;
use search::{RouteSearch, SearchResult};
pub use set_writer::WorldSetWriter;
pub use writer::WorldWriter;

/// One try at planning a route.
struct Attempt {
    from_goal: bool,
    heuristic_weight: f64,
    max_nodes: usize,
}

/// The attempts, in turn. The search from the goal gives no route: it only finds out early that the
/// goal is walled in. The greedy ones keep a route across a vast world from visiting most of it.
const ATTEMPTS: [Attempt; 4] = [
    Attempt { from_goal: false, heuristic_weight: 1.0, max_nodes: 40_000 },
    Attempt { from_goal: true, heuristic_weight: 2.0, max_nodes: 40_000 },
    Attempt { from_goal: false, heuristic_weight: 1.2, max_nodes: 100_000 },
    Attempt { from_goal: false, heuristic_weight: 2.0, max_nodes: usize::MAX },
];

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
    /// The mesh is not of the planner's world.
    #[error("the mesh and the world have other settings: the mesh's {0}")]
    OtherSettings(SettingsMismatch),
}

/// One tile of a route.
#[derive(Clone, Debug)]
struct RouteStep {
    coord: TileCoord,
    exit: StepExit,
    /// The obstacles on the tile when the route was planned. If they change, so may the route.
    obstacles: ObstacleSet,
}

/// Where a route leaves a tile.
#[derive(Clone, Copy, Debug)]
enum StepExit {
    /// An entrance, and how far along the tile's side the route crosses it, in sub-steps.
    Entrance(Entrance, i64),
    /// The start of an off-mesh link, or else the goal.
    Point(DVec3),
}

/// One agent's journey to a far goal. [`Planner::follow`] plans it and keeps it up to date.
#[derive(Clone, Debug)]
pub struct Route {
    goal: DVec3,
    steps: Vec<RouteStep>,
    /// What the search had to go round. If any of it goes, a shorter way may have opened.
    obstructions: Vec<Obstruction>,
    /// Tells whether the mesh has the off-mesh links that the search knew of.
    links_digest: u64,
    cost: f64,
    /// How many steps lie behind the agent.
    passed: usize,
    /// The step whose exit the latest path led to.
    target: usize,
}

impl Route {
    /// A route to `goal` that has yet to be planned.
    pub fn new(goal: impl Into<Position>) -> Self {
        Self {
            goal: goal.into().0,
            steps: Vec::new(),
            obstructions: Vec::new(),
            links_digest: 0,
            cost: 0.0,
            passed: 0,
            target: 0,
        }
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

    /// Records the progress of an agent in the tile `here`, and gives its next target: the furthest
    /// exit that an unbroken run of loaded tiles leads to.
    fn advance(&mut self, mesh: &Mesh, here: TileCoord) -> Option<DVec3> {
        let is_loaded = |&step: &usize| mesh.tile(self.steps[step].coord).is_some();
        // Paths cut corners, so the agent need not set foot in every tile.
        let gap = |&step: &usize| {
            let coord = self.steps[step].coord;
            u64::from(coord.x.abs_diff(here.x)) + u64::from(coord.z.abs_diff(here.z))
        };
        let passed = (self.passed..=self.target).min_by_key(gap)?;
        let first = [self.target, passed].into_iter().find(is_loaded)?;
        let target = (first..self.steps.len()).take_while(is_loaded).last()?;
        self.passed = passed;
        self.target = target;
        let RouteStep { coord, exit, .. } = self.steps[target];
        match exit {
            StepExit::Entrance(entrance, along) => entrance.position(mesh.tile(coord)?, along),
            StepExit::Point(position) => Some(position),
        }
    }
}

/// Plans [`Route`]s from the summaries in a world file. Keep one for each thread.
///
/// It sees all of a mesh's obstacles and off-mesh links, whether or not their tiles are loaded. It
/// allows every area, and counts only length and the links' costs.
pub struct Planner {
    cache: SummaryCache,
    query: Query,
    path: Path,
}

impl Planner {
    /// A planner for meshes that load their tiles from `world`. It reads nothing yet.
    pub fn new(world: impl Into<Arc<World>>) -> Self {
        Self { cache: SummaryCache::new(world.into()), query: Query::new(), path: Path::default() }
    }

    /// Gives the path from `from` along the route, as far as the loaded tiles go.
    ///
    /// The outcome is [`Outcome::Complete`] if that is to the goal, [`Outcome::Partial`] if not,
    /// and [`Outcome::NeedsTiles`] until the agent's own tile is loaded. [`Outcome::Unreachable`]
    /// and [`Outcome::OffMesh`] hold for the whole world.
    ///
    /// It plans the route first if it has no plan, if the agent has lost it, if an obstacle on it
    /// has changed, if one that its search went round has gone, or if the links have changed.
    pub fn follow(
        &mut self,
        mesh: &Mesh,
        route: &mut Route,
        from: impl Into<Position>,
    ) -> Result<Outcome<'_>, RouteError> {
        SettingsMismatch::check(mesh.settings(), "world", self.cache.world.settings())
            .map_err(RouteError::OtherSettings)?;
        let from = from.into().0;
        let here = mesh.settings().tile_of(mesh.graph.plan(from)?);
        let is_valid = self.is_valid(mesh, route);
        if !(is_valid && self.refine(mesh, route, from, here)?) {
            if is_valid && mesh.graph.is_unloaded(here) {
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
        self.cache.set_avoided(coord, is_avoided);
    }

    /// How many whole tiles it has read so far: those at the ends of routes and links, and those
    /// under or beside obstacles.
    pub fn tiles_read(&self) -> usize {
        self.cache.tiles_read
    }

    /// Whether the route has a plan, the ground ahead is as it was then, and no way has opened.
    fn is_valid(&self, mesh: &Mesh, route: &Route) -> bool {
        let is_unchanged = |step: &RouteStep| {
            step.obstacles.is_same(mesh, [step.coord]) && !self.cache.avoided.contains(&step.coord)
        };
        !route.steps.is_empty()
            && route.steps[route.passed..].iter().all(is_unchanged)
            && route.obstructions.iter().all(|it| self.cache.still_has(mesh, it))
            && route.links_digest == links_digest(mesh)
    }

    /// Finds the path to the route's next target, and tells whether there is one.
    fn refine(
        &mut self,
        mesh: &Mesh,
        route: &mut Route,
        from: DVec3,
        here: TileCoord,
    ) -> Result<bool, MeshError> {
        let Some(to) = route.advance(mesh, here) else { return Ok(false) };
        let path = self.query.path(mesh, from, to)?.path();
        Ok(path.map(|path| self.path.clone_from(path)).is_some())
    }

    /// Plans the route afresh. If there is no way, it gives the outcome that says why.
    fn plan(
        &mut self,
        mesh: &Mesh,
        route: &mut Route,
        from: DVec3,
    ) -> Result<Option<Outcome<'static>>, RouteError> {
        self.cache.obstructed.clear();
        let first = self.cache.endpoints(mesh, from)?;
        let last = self.cache.endpoints(mesh, route.goal)?;
        *route = Route::new(route.goal);
        if first.is_empty() || last.is_empty() {
            return Ok(Some(Outcome::OffMesh));
        }
        if !self.islands_meet(mesh, from, route.goal)? {
            return Ok(Some(Outcome::Unreachable));
        }
        for attempt in ATTEMPTS {
            let (starts, goals) = if attempt.from_goal { (&last, &first) } else { (&first, &last) };
            match RouteSearch::new(&mut self.cache, mesh, goals, &attempt).run(starts)? {
                SearchResult::Found { steps, cost } if !attempt.from_goal => {
                    route.steps = steps;
                    route.obstructions = self.cache.obstructions(mesh);
                    route.links_digest = links_digest(mesh);
                    route.cost = mesh.settings().length_to_world(cost);
                    return Ok(None);
                }
                SearchResult::Exhausted => break,
                _ => {}
            }
        }
        Ok(Some(Outcome::Unreachable))
    }

    /// Whether the ends are on one island as baked, or on islands that off-mesh links connect.
    /// This refuses most unreachable goals without searching a whole island.
    fn islands_meet(&mut self, mesh: &Mesh, from: DVec3, to: DVec3) -> Result<bool, RouteError> {
        let (mut stack, goals) = (self.cache.islands(mesh, from)?, self.cache.islands(mesh, to)?);
        if stack.iter().any(|island| goals.contains(island)) {
            return Ok(true);
        }
        let mut linked = FxHashMap::<IslandKey, FxHashSet<IslandKey>>::default();
        for (_, link) in mesh.off_mesh_links() {
            let (a, b) = (self.cache.islands(mesh, link.from)?, self.cache.islands(mesh, link.to)?);
            for (from, to) in [(&a, &b), (&b, &a)].into_iter().take(1 + link.two_way as usize) {
                from.iter().for_each(|&island| linked.entry(island).or_default().extend(to));
            }
        }
        while let Some(island) = stack.pop() {
            if goals.contains(&island) {
                return Ok(true);
            }
            stack.extend(linked.remove(&island).into_iter().flatten());
        }
        Ok(false)
    }
}

/// A hash of the handles of a mesh's off-mesh links. A link never changes under its handle.
fn links_digest(mesh: &Mesh) -> u64 {
    mesh.off_mesh_links().fold(0, |digest, (id, _)| FxBuildHasher.hash_one((digest, id)))
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner").field("world", &self.cache.world).finish_non_exhaustive()
    }
}
