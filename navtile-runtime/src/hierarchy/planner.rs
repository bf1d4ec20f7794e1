//! The public face of long routes.

use std::fmt;
use std::sync::Arc;

use glam::DVec3;
use navtile_core::{Position, TileCoord};

use super::RouteError;
use super::cache::WorldCache;
use super::planning::Planning;
use super::route::{Planned, Route, Target};
use crate::error::SettingsMismatch;
use crate::filter::Filter;
use crate::format::World;
use crate::mesh::Mesh;
use crate::path::{Outcome, Path};
use crate::query::Query;

/// Plans [`Route`]s over a world file, whatever part of it is loaded. Keep one for each thread.
///
/// It sees all of a mesh's edits: obstacles, paints, doors, off-mesh links and re-baked tiles.
pub struct Planner {
    cache: WorldCache,
    /// It finds the paths over the loaded tiles, and holds the filter.
    pub(crate) query: Query,
    path: Path,
    pub(crate) slice: usize,
}

impl Planner {
    /// A planner for meshes that load their tiles from `world`. It reads nothing yet.
    pub fn new(world: impl Into<Arc<World>>) -> Self {
        let cache = WorldCache::new(world.into());
        Self { cache, query: Query::new(), path: Path::default(), slice: 2000 }
    }

    /// Sets the filter of all later routes and their paths. The default allows every area.
    pub fn set_filter(&mut self, filter: &Filter) {
        self.query.set_filter(filter);
    }

    /// The filter of its routes.
    pub fn filter(&self) -> &Filter {
        self.query.filter()
    }

    /// Sets the budget that one [`Follower::travel`](crate::Follower::travel) may spend on
    /// planning, as in [`Self::plan_slice`]. The default is 2,000.
    pub fn set_slice(&mut self, budget: usize) {
        self.slice = budget;
    }

    /// Plans the route afresh, from `from`. No tile needs to be loaded.
    pub fn plan(
        &mut self,
        mesh: &Mesh,
        route: &mut Route,
        from: impl Into<Position>,
    ) -> Result<Planned, RouteError> {
        let from = from.into();
        route.abandon_planning();
        loop {
            if let Some(planned) = self.plan_slice(mesh, route, from.0, usize::MAX)? {
                return Ok(planned);
            }
        }
    }

    /// As [`Self::plan`], but it stops after about `budget` steps, and the next call goes on. A step
    /// crosses one tile or one polygon, and reading a tile counts as sixteen.
    ///
    /// The first call fixes the start, the filter and the mesh's edits. The route holds the state,
    /// so one planner can take turns at many, and it keeps its old plan until the new one is ready.
    pub fn plan_slice(
        &mut self,
        mesh: &Mesh,
        route: &mut Route,
        from: impl Into<Position>,
        budget: usize,
    ) -> Result<Option<Planned>, RouteError> {
        self.plan_slice_with(mesh, route, from.into().0, None, budget)
    }

    /// As [`Self::plan_slice`], perhaps with another filter.
    pub(crate) fn plan_slice_with(
        &mut self,
        mesh: &Mesh,
        route: &mut Route,
        from: DVec3,
        filter: Option<&Filter>,
        budget: usize,
    ) -> Result<Option<Planned>, RouteError> {
        self.check_settings(mesh)?;
        let filter = filter.unwrap_or(self.query.filter());
        let mut planning = match route.planning.take() {
            Some(planning) => planning,
            None => Box::new(Planning::begin(&mut self.cache, mesh, filter, from, route.goal)?),
        };
        let Some(plan) = planning.resume(&mut self.cache, budget)? else {
            route.planning = Some(planning);
            return Ok(None);
        };
        let result = plan.result;
        route.set_plan(plan);
        Ok(Some(result))
    }

    pub(crate) fn check_settings(&self, mesh: &Mesh) -> Result<(), RouteError> {
        SettingsMismatch::check(mesh.settings(), "world", self.cache.world.settings())
            .map_err(RouteError::OtherSettings)
    }

    /// Whether a route should be planned again: it has no plan, the filter has changed, or an edit
    /// may have blocked it or opened a better way. It runs no search.
    ///
    /// An obstacle that parts no sides of its tile from each other does not count, since a path
    /// over the loaded tiles goes round it.
    pub fn is_outdated(&mut self, mesh: &Mesh, route: &mut Route) -> Result<bool, RouteError> {
        self.is_outdated_with(mesh, route, None)
    }

    pub(crate) fn is_outdated_with(
        &mut self,
        mesh: &Mesh,
        route: &mut Route,
        filter: Option<&Filter>,
    ) -> Result<bool, RouteError> {
        self.check_settings(mesh)?;
        let ahead = route.steps_ahead().len();
        let Some(plan) = &mut route.plan else { return Ok(true) };
        let steps = &plan.waypoints.steps;
        Ok(plan.watch.filter != *filter.unwrap_or(self.query.filter())
            || plan.watch.is_outdated(&mut self.cache, mesh, &steps[steps.len() - ahead..])?)
    }

    /// Gives the path from `from` along the route, as far as the loaded tiles go.
    ///
    /// The outcome is [`Outcome::Complete`] if that is to the goal, [`Outcome::Partial`] if not,
    /// and [`Outcome::NeedsTiles`] until the agent's own tile is loaded. [`Outcome::Unreachable`]
    /// and [`Outcome::OffMesh`] hold for the whole world.
    ///
    /// It plans the route first if that [is outdated](Self::is_outdated), or if the agent has lost it.
    pub fn follow(
        &mut self,
        mesh: &Mesh,
        route: &mut Route,
        from: impl Into<Position>,
    ) -> Result<Outcome<'_>, RouteError> {
        let from = from.into().0;
        let is_valid = !self.is_outdated(mesh, route)? && route.cost().is_some();
        let here = mesh.settings().tile_of(mesh.graph.plan(from)?);
        let mut target = if is_valid { self.find_path(mesh, route, from, here)? } else { None };
        if target.is_none() && !(is_valid && mesh.graph.is_unloaded(here)) {
            if let Some(failure) = self.plan(mesh, route, from)?.failure() {
                return Ok(failure);
            }
            target = self.find_path(mesh, route, from, here)?;
        }
        Ok(match target {
            Some(Target::Goal) => Outcome::Complete(&self.path),
            Some(Target::Exit(_)) => Outcome::Partial(&self.path),
            None => Outcome::NeedsTiles,
        })
    }

    /// Finds the path to the route's next target, and gives that target if there is one.
    fn find_path(
        &mut self,
        mesh: &Mesh,
        route: &mut Route,
        from: DVec3,
        here: TileCoord,
    ) -> Result<Option<Target>, RouteError> {
        while let Some(target) = route.advance(mesh, here) {
            let to = if let Target::Exit(exit) = target { exit.into() } else { route.goal };
            if let Some(path) = self.query.path(mesh, from, to)?.path() {
                self.path.clone_from(path);
                return Ok(Some(target));
            }
            if !route.fall_back(mesh) {
                break;
            }
        }
        Ok(None)
    }

    /// Makes routes treat a tile as having no floor, or no longer: for one that failed to load.
    pub fn set_avoided(&mut self, coord: TileCoord, is_avoided: bool) {
        self.cache.set_avoided(coord, is_avoided);
    }

    /// How many whole tiles it has read so far: those along its routes, and those that its searches
    /// could not cross by their summaries.
    pub fn tiles_read(&self) -> usize {
        self.cache.tiles_read
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner").field("world", &self.cache.world).finish_non_exhaustive()
    }
}
