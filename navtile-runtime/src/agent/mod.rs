//! Keeps an agent on its path while it is pushed about, its goal moves and the mesh changes.

mod backoff;
mod catch_up;
mod corridor;
mod deferred;
mod escape;
mod footing;
mod range;
mod retrace;
mod travel;
mod update;

use glam::DVec3;
use navtile_core::Fine;

use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::{OffMeshId, PolygonId};
use crate::path::{Outcome, Path, PathOptions};
use crate::snapshot::Snapshot;
use crate::spatial::{Goal, Location, Range};
use backoff::Backoff;
use corridor::Corridor;
pub(crate) use deferred::Lead;
use travel::Journey;

/// What an agent should do next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Guidance {
    /// Go straight towards this corner. No wall is in between.
    Walk(DVec3),
    /// It stands at an off-mesh link: see [`Follower::take_off_mesh_link`].
    OffMeshLink {
        /// The link.
        link: OffMeshId,
        /// The link's [`user`](crate::OffMeshLink::user).
        user: u64,
        /// Where it leads.
        to: DVec3,
    },
    /// It is at its goal.
    Arrived,
    /// It has no goal.
    Idle,
    /// There is no path, or no more of a partial one, for this reason. [`Outcome::OffMesh`] is about
    /// the goal. It tries again when the goal moves, or a change may have opened a way.
    Waiting(Outcome<'static>),
    /// There is no floor under the agent, or its tile is not loaded.
    Lost,
}

/// One agent's location on the mesh and its path to a goal. Call [`Self::update`] once a frame.
///
/// It does not move the agent, and knows nothing of other agents.
#[derive(Clone, Debug, Default)]
pub struct Follower {
    options: PathOptions,
    reach: Option<f64>,
    at: Option<Location>,
    /// The goal's position, or the middle of its range.
    goal: Option<DVec3>,
    range: Option<Range>,
    /// Whether the range has moved or changed its size since the latest update.
    has_range_changed: bool,
    /// Where the path ended, if this update has dropped that end because its obstacle moved.
    dropped_end: Option<Fine>,
    /// The polygon on which the latest update found the agent in range.
    polygon_in_range: Option<PolygonId>,
    /// The filter that it uses in place of its query's.
    own_filter: Option<Filter>,
    corridor: Corridor,
    /// Why the path does not end at the goal.
    failure: Option<Outcome<'static>>,
    /// Whether that reason came with a path from elsewhere, and so may be out of date.
    is_failure_unchecked: bool,
    /// The goal that the path was made for. With none, a search is due.
    planned_goal: Option<DVec3>,
    /// The filter that the path was made for. With none, any will do.
    filter: Option<Filter>,
    /// The state of the mesh that the path was last checked against.
    revision: u64,
    /// How much a new search might save, in sub-steps: how far the path's ends have strayed, and
    /// what obstacles have uncovered.
    drift: f64,
    backoff: Backoff,
    /// Whether the latest guidance was [`Guidance::OffMeshLink`].
    is_at_link: bool,
    searches: u64,
    /// The position that the latest update was given.
    last_position: DVec3,
    /// How far the agent has risen since it was last on the floor, apart from walking.
    slip: f64,
    /// Whether it leaves searches for the whole path to its crowd.
    defers_searches: bool,
    /// Only a follower that [travels](Self::travel) has this.
    journey: Option<Box<Journey>>,
}

impl Follower {
    /// A follower with no goal. Its first update finds it on the mesh.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the options of its searches.
    pub fn set_options(&mut self, options: &PathOptions) -> Result<(), MeshError> {
        options.check()?;
        if self.options != *options {
            self.options = *options;
            self.replan();
        }
        Ok(())
    }

    /// Gives it a filter of its own, or with `None` lets it use that of the query it is updated with.
    pub fn set_filter(&mut self, filter: Option<&Filter>) {
        self.own_filter = filter.cloned();
    }

    /// Its own filter, if it has one.
    pub fn filter(&self) -> Option<&Filter> {
        self.own_filter.as_ref()
    }

    /// Sets how near in plan it must come to its goal or to a link, in world units. The default is
    /// the agent's radius, and it is never less than a sixteenth of a step. By default it must
    /// really enter a goal that is a range.
    pub fn set_reach(&mut self, reach: f64) -> Result<(), MeshError> {
        self.reach = Some(MeshError::at_least_zero("reach", reach)?);
        Ok(())
    }

    /// Sets or moves the goal. A small move only changes the end of the path, so a chaser can call
    /// this every frame. A goal [beside](Goal::Beside) an obstacle moves with that by itself.
    pub fn set_goal(&mut self, mesh: &Snapshot, goal: impl Into<Goal>) -> Result<(), MeshError> {
        let goal = goal.into();
        if let Goal::At(end) = goal {
            mesh.graph.plan(end.position())?;
            self.aim_at(end.position(), None);
        } else if let Some(range) = Range::of(mesh, goal)? {
            self.aim_at(range.position, Some(range));
        }
        Ok(())
    }

    /// Follows a path that was found elsewhere, such as in slices or on another thread. Its end
    /// becomes the goal, or the range that it leads to, or the goal that it missed. The agent may have moved
    /// since. Fails if one of its tiles has changed.
    pub fn set_path(&mut self, mesh: &Snapshot, path: &Path) -> Result<(), MeshError> {
        mesh.graph.are_current(path.corridor().iter().copied())?;
        let range = path.range.map(|goal| Range::of(mesh, goal)).transpose()?.flatten();
        self.stop();
        if let Some(&end) = path.points.last() {
            let goal = path.missed.map_or(end, |(goal, _)| goal);
            let goal = range.as_ref().map_or(goal, |it| it.position);
            self.range = range;
            self.polygon_in_range = None;
            self.failure = path.missed.map(|(_, why)| why);
            self.is_failure_unchecked = self.failure.is_some();
            self.corridor.append(&mesh.graph, path);
            self.goal = Some(goal);
            self.planned_goal = mesh.holds(path).then_some(goal);
            self.filter = None;
            self.revision = mesh.graph.revision;
        }
        Ok(())
    }

    /// Drops the goal. Updates still keep the agent on the mesh.
    pub fn stop(&mut self) {
        self.corridor.clear();
        self.replan();
        self.goal = None;
        self.range = None;
        self.journey = None;
        self.failure = None;
        self.is_failure_unchecked = false;
        self.drift = 0.0;
        self.is_at_link = false;
    }

    /// Makes the next update search afresh.
    pub fn replan(&mut self) {
        self.planned_goal = None;
    }

    /// Makes the next update find the agent wherever it is, after a teleport.
    pub fn relocate(&mut self) {
        self.corridor.clear();
        self.replan();
        self.at = None;
        self.journey = None;
        self.is_at_link = false;
    }

    /// After [`Guidance::OffMeshLink`], puts it at the link's far end and gives that. Otherwise it
    /// does nothing. Move the agent there in your own time, and only then update again.
    pub fn take_off_mesh_link(&mut self) -> Option<DVec3> {
        std::mem::take(&mut self.is_at_link).then(|| {
            self.corridor.pop_front();
            let landing = self.corridor.stops[0].at;
            self.corridor.reroute(&[landing.polygon()]);
            self.last_position = self.at.insert(landing).position();
            self.last_position
        })
    }

    /// Where the latest update left the agent on the mesh.
    pub fn location(&self) -> Option<Location> {
        self.at
    }

    /// The goal's position, or the middle of its range.
    pub fn goal(&self) -> Option<DVec3> {
        self.goal
    }

    /// The goal, with its range if it has one.
    pub fn goal_as_given(&self) -> Option<Goal> {
        self.range.as_ref().map(|range| range.goal).or(self.goal.map(Goal::from))
    }

    /// Whether it has a path, and that ends at the goal.
    pub fn is_complete(&self) -> bool {
        self.failure.is_none()
            && !self.corridor.stops.is_empty()
            && !self.journey.as_ref().is_some_and(|journey| journey.is_under_way())
    }

    /// The corners ahead and the path's end, each with any off-mesh link that leads on from it.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = (DVec3, Option<OffMeshId>)> {
        self.corridor.stops.iter().map(|stop| (stop.at.position(), stop.link.map(|(link, _)| link)))
    }

    /// The polygons ahead, from the agent's on.
    pub fn corridor(&self) -> impl Iterator<Item = PolygonId> {
        let mut last = None;
        self.corridor.polygons.iter().copied().filter(move |&id| last.replace(id) != Some(id))
    }

    /// How many times it has searched for the whole path.
    pub fn searches(&self) -> u64 {
        self.searches
    }
}
