//! A follower inside a crowd. The crowd moves the agent and runs its searches, so the follower only
//! repairs its path, and says when it needs a new one.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Follower;
use super::update::Move;
use crate::graph::{OffMeshId, TileGraph};
use crate::path::{Outcome, PathOptions};
use crate::query::Query;
use crate::snapshot::Snapshot;
use crate::spatial::Location;

/// An agent aims this many steps wide of a corner, so that it does not catch on the wall before it.
/// No gap is narrower than a step.
const CORNER_BERTH: f64 = 0.25;

/// What an agent steers by between two updates of its follower.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    pub corner: DVec3,
    /// The point in plan to head for.
    pub aim: DVec2,
    /// The length of the path beyond the corner.
    pub rest: f64,
    /// The normal of the next leg, towards the side from which the agent comes. It is zero if no
    /// leg follows on foot.
    near_side: DVec2,
    pub link: Option<LeadLink>,
}

/// An off-mesh link that leads on from a corner.
#[derive(Clone, Copy, Debug)]
pub struct LeadLink {
    pub id: OffMeshId,
    pub user: u64,
    pub to: DVec3,
}

impl Lead {
    /// The straight line to a goal, whatever is in the way.
    pub fn straight_to(goal: DVec3) -> Self {
        Self { corner: goal, aim: goal.xz(), rest: 0.0, near_side: DVec2::ZERO, link: None }
    }

    #[inline]
    pub fn distance(&self, position: DVec2) -> f64 {
        self.corner.xz().distance(position)
    }

    /// Whether the path ends at the corner.
    #[inline]
    pub fn is_last(&self) -> bool {
        self.rest == 0.0 && self.link.is_none()
    }

    /// Whether an agent may have the next corner in sight: it has crossed the line of the next leg,
    /// or is within half a `stride` of this corner.
    #[inline]
    pub fn is_passed(&self, position: DVec2, stride: f64) -> bool {
        let offset = position - self.corner.xz();
        let is_near = offset.length_squared() < 0.25 * stride * stride;
        offset.dot(self.near_side) < 0.0 || (is_near && self.rest > 0.0 && self.link.is_none())
    }
}

impl Follower {
    pub(crate) fn deferring() -> Self {
        Self { defers_searches: true, ..Self::default() }
    }

    pub(crate) fn options(&self) -> &PathOptions {
        &self.options
    }

    pub(crate) fn failure(&self) -> Option<Outcome<'static>> {
        self.failure
    }

    pub(crate) fn corridor_len(&self) -> usize {
        self.corridor.polygons.len()
    }

    /// Whether a change may have opened a better way than its path.
    pub(crate) fn has_doubt(&self) -> bool {
        self.backoff.has_doubt()
    }

    /// Whether it has seen the state of the mesh that has this revision.
    #[inline]
    pub(crate) fn is_up_to(&self, revision: u64) -> bool {
        self.revision == revision
    }

    /// Moves a goal that is beside an obstacle with that, and tells whether it has moved.
    pub(crate) fn track_goal(&mut self, mesh: &Snapshot) -> bool {
        let before = self.goal;
        self.track_obstacle(mesh);
        self.goal != before
    }

    /// As [`Self::update`], for an agent that has been slid to `at`. Tells whether it has an answer,
    /// and so needs no search.
    pub(crate) fn update_at(&mut self, mesh: &Snapshot, query: &mut Query, at: Location) -> bool {
        let guidance =
            self.with_own_filter(query, |it, query| it.advance(mesh, query, Move::To(at)));
        !matches!(guidance, Ok(None) | Err(_))
    }

    /// The nearest floor that an agent could walk to from `last`, or else the floor at `position`.
    pub(crate) fn find_floor(
        &mut self,
        mesh: &Snapshot,
        query: &mut Query,
        last: Option<Location>,
        position: DVec3,
    ) -> Option<Location> {
        self.at = last;
        self.replan();
        self.with_own_filter(query, |it, query| it.keep_footing(&mesh.graph, query, position))
            .ok()?;
        self.at
    }

    /// Takes the outcome of a search on `graph`, which may be an earlier state of the mesh, for a
    /// goal that was then at `aim`. The next update allows for all that has changed since.
    pub(crate) fn adopt(&mut self, graph: &TileGraph, outcome: Outcome, aim: DVec3) {
        self.clear_path();
        self.take_outcome(graph, outcome);
        self.at = outcome.path().and_then(|path| Some(path.locations(graph).next()?.0)).or(self.at);
        self.has_range_changed = self.range.is_some() && self.goal != Some(aim);
        self.planned_goal = Some(aim);
        self.filter.clone_from(&self.own_filter);
        self.revision = graph.revision;
    }

    /// What an agent at `position` should steer by, unless its path is over or it has none.
    pub(crate) fn lead(&self, graph: &TileGraph, position: DVec2) -> Option<Lead> {
        let stops = &self.corridor.stops;
        let (stop, next) = (stops.front()?, stops.get(1).map(|it| it.at.position()));
        let corner = stop.at.position();
        let link = stop.link.zip(next).map(|((id, user), to)| LeadLink { id, user, to });
        let (mut aim, mut near_side) = (corner.xz(), DVec2::ZERO);
        if let Some(next) = next.filter(|_| link.is_none()) {
            let (arrival, leg) = (aim - position, (next.xz() - aim).normalize_or_zero());
            let turn = arrival.perp_dot(leg);
            if turn != 0.0 {
                near_side = leg.perp() * turn.signum();
                let outward = -arrival.normalize().perp() * turn.signum();
                aim += outward * (CORNER_BERTH * graph.settings.step());
            }
        }
        let rest = graph.settings.length_to_world(self.corridor.length(stop.at.point));
        Some(Lead { corner, aim, rest, near_side, link })
    }

    /// Goes over the link that leads on from the next corner, and gives its far end.
    pub(crate) fn cross_link(&mut self) -> Option<Location> {
        self.is_at_link = self.corridor.stops.front()?.link.is_some();
        self.take_off_mesh_link().and(self.at)
    }
}
