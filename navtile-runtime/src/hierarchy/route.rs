//! One agent's way to a far goal, and how far along it the agent has come.

use std::fmt;

use glam::DVec3;
use navtile_core::TileCoord;

use super::planning::Planning;
use super::watch::Watch;
use super::waypoints::{RouteStep, Waypoints};
use crate::mesh::Mesh;
use crate::path::{Crossing, Outcome};
use crate::snapshot::Snapshot;
use crate::spatial::Goal;

/// The answer to planning a route. It holds for the whole world, whatever is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Planned {
    /// The route has its waypoints.
    Found,
    /// There is no way.
    Unreachable,
    /// There is no allowed floor at an end.
    OffMesh,
}

impl Planned {
    /// The outcome of a path that fails for the same reason.
    pub(crate) fn failure(self) -> Option<Outcome<'static>> {
        match self {
            Self::Found => None,
            Self::Unreachable => Some(Outcome::Unreachable),
            Self::OffMesh => Some(Outcome::OffMesh),
        }
    }
}

/// What one planning gave.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub result: Planned,
    pub from: DVec3,
    pub(super) waypoints: Waypoints,
    pub(super) watch: Watch,
    /// How many steps the planning took.
    pub work: usize,
}

impl Plan {
    /// Whether the mesh has had no edit since the plan was last found to be up to date.
    pub fn is_on_edits_of(&self, mesh: &Mesh) -> bool {
        self.watch.is_current(mesh)
    }
}

/// Where an agent should walk to next.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    /// The point where the route leaves the loaded tiles.
    Exit(DVec3),
    Goal,
}

/// One agent's journey to a far goal. A [`Planner`](super::Planner) plans it and keeps it up to date.
///
/// A clone has the same plan, but no part in a planning that runs in slices.
pub struct Route {
    pub(crate) goal: Goal,
    pub(crate) plan: Option<Plan>,
    pub(super) planning: Option<Box<Planning>>,
    /// How many steps lie behind the agent.
    passed: usize,
    /// The step whose exit the latest path led to.
    target: usize,
}

impl Route {
    /// A route to `goal`, which may be a range, that has yet to be planned.
    pub fn new(goal: impl Into<Goal>) -> Self {
        let goal = match goal.into() {
            Goal::At(end) => end.position().into(),
            range => range,
        };
        Self { goal, plan: None, planning: None, passed: 0, target: 0 }
    }

    fn waypoints(&self) -> Option<&Waypoints> {
        self.plan.as_ref().filter(|plan| plan.result == Planned::Found).map(|plan| &plan.waypoints)
    }

    pub(super) fn steps_ahead(&self) -> &[RouteStep] {
        self.waypoints().map_or(&[], |it| &it.steps[self.passed..])
    }

    /// The tiles that lie ahead, in order. Give the first few to
    /// [`Streamer::prefetch`](crate::Streamer::prefetch).
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = TileCoord> {
        self.steps_ahead().iter().map(|step| step.coord)
    }

    /// Its cost from where it was last planned, in world units, if there is a way.
    pub fn cost(&self) -> Option<f64> {
        self.waypoints().map(|it| it.cost)
    }

    /// Its length in plan from where it was last planned, in world units, if there is a way.
    pub fn length(&self) -> Option<f64> {
        self.waypoints()?.distances.last().copied()
    }

    /// The waypoints: the start, each corner, each point where it enters another tile, and the goal.
    ///
    /// They are at the height of the floor. When it was planned, the straight line from each to the
    /// next ran over allowed floor, or was an off-mesh link.
    pub fn points(&self) -> &[DVec3] {
        self.waypoints().map_or(&[], |it| &it.points)
    }

    /// The off-mesh links that it takes, in order. Each names one of [`Self::points`].
    pub fn crossings(&self) -> &[Crossing] {
        self.waypoints().map_or(&[], |it| &it.crossings)
    }

    /// The point that is `distance` along it in plan, for a character that moves with nothing
    /// loaded. A distance beyond either end gives that end, and NaN gives the start.
    pub fn position_at(&self, distance: f64) -> Option<DVec3> {
        let Waypoints { points, distances, .. } = self.waypoints()?;
        let next = distances.partition_point(|&passed| passed <= distance);
        if next == 0 || next == points.len() {
            return points.get(next.saturating_sub(1)).copied();
        }
        let share = (distance - distances[next - 1]) / (distances[next] - distances[next - 1]);
        Some(points[next - 1].lerp(points[next], share))
    }

    /// Whether a planning in slices has begun and is not over.
    pub fn is_planning(&self) -> bool {
        self.planning.is_some()
    }

    /// Drops a planning that runs in slices, and keeps the last plan.
    pub(crate) fn abandon_planning(&mut self) {
        self.planning = None;
    }

    pub(super) fn set_plan(&mut self, plan: Plan) {
        self.plan = Some(plan);
        self.passed = 0;
        self.target = 0;
    }

    /// Records the progress of an agent in the tile `here`, and gives its next target: the furthest
    /// exit that an unbroken run of loaded tiles leads to.
    pub(crate) fn advance(&mut self, mesh: &Snapshot, here: TileCoord) -> Option<Target> {
        let Waypoints { steps, points, .. } = self.waypoints()?;
        let is_loaded = |&step: &usize| mesh.tile(steps[step].coord).is_some();
        // Paths cut corners, so the agent need not set foot in every tile.
        let gap = |&step: &usize| {
            let coord = steps[step].coord;
            u64::from(coord.x.abs_diff(here.x)) + u64::from(coord.z.abs_diff(here.z))
        };
        let passed = match gap(&self.passed) {
            0 => self.passed,
            _ => (self.passed..steps.len().min(self.target + 2)).min_by_key(gap)?,
        };
        let first = [self.target.max(passed), passed].into_iter().find(is_loaded);
        let target = first.and_then(|first| (first..steps.len()).take_while(is_loaded).last());
        let exit = target.map(|step| match step + 1 == steps.len() {
            true => Target::Goal,
            false => Target::Exit(points[steps[step].exit]),
        });
        self.passed = passed;
        self.target = target.unwrap_or(passed);
        exit
    }

    /// Gives up a target that a gap in the loaded tiles has cut off, and tells whether there was one.
    pub(crate) fn fall_back(&mut self, mesh: &Snapshot) -> bool {
        let to_target = self.steps_ahead().iter().take(self.target - self.passed);
        let has_gap = to_target.into_iter().any(|step| mesh.tile(step.coord).is_none());
        if has_gap {
            self.target = self.passed;
        }
        has_gap
    }
}

impl Clone for Route {
    fn clone(&self) -> Self {
        Self { plan: self.plan.clone(), planning: None, ..*self }
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route")
            .field("goal", &self.goal)
            .field("cost", &self.cost())
            .field("tiles", &self.tiles().len())
            .finish_non_exhaustive()
    }
}
