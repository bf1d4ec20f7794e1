//! One frame of a follower: it moves, repairs both ends of its corridor, and searches only if it must.

use glam::DVec3;
use navtile_core::geometry::{closest_on_segment, cross};
use navtile_core::{Fine, Position};

use super::{Follower, Guidance};
use crate::error::MeshError;
use crate::graph::TileGraph;
use crate::path::{MAX_LOSS, Outcome, PathOptions};
use crate::query::Query;
use crate::snapshot::Snapshot;
use crate::spatial::Location;

/// An agent this many sub-steps from a corner is on it. Positions that pass through `f32` miss.
const ON_CORNER: f64 = Fine::PER_STEP as f64 / 16.0;

/// An agent cuts a corner only if that makes the next two legs at most this many times as dear.
const MAX_CUT_RATIO: f64 = 1.005;

/// How an agent has moved since the latest update.
#[derive(Clone, Copy)]
pub(super) enum Move {
    /// It has tried to go to this position.
    Towards(DVec3),
    /// It is known to be at this location.
    To(Location),
}

impl Follower {
    /// Takes the agent's position, and tells it what to do.
    ///
    /// The follower [slides](Query::slide) from where it was towards `position`, so it never passes
    /// a wall. If an obstacle or the filter has taken its floor, it goes to the nearest floor that
    /// it could have walked to instead. If it has fallen or jumped to another storey, it is found
    /// there. [`Self::location`] tells where it ended up.
    ///
    /// It uses the filter of `query` unless it has [its own](Self::set_filter). If it searches, that
    /// ends any search that runs in slices there.
    pub fn update(
        &mut self,
        mesh: &Snapshot,
        query: &mut Query,
        position: impl Into<Position>,
    ) -> Result<Guidance, MeshError> {
        let step = Move::Towards(position.into().0);
        let guidance = self.with_own_filter(query, |it, query| it.advance(mesh, query, step))?;
        Ok(guidance.unwrap_or(Guidance::Idle))
    }

    /// Does some `work` with its own filter in the query, if it has one.
    pub(super) fn with_own_filter<T>(
        &mut self,
        query: &mut Query,
        work: impl FnOnce(&mut Self, &mut Query) -> T,
    ) -> T {
        // Swapping touches no count of owners, and leaves a search in slices as it is.
        let swap = |follower: &mut Self, query: &mut Query| {
            follower.own_filter.iter_mut().for_each(|it| std::mem::swap(it, &mut query.filter));
        };
        swap(self, query);
        let result = work(self, query);
        swap(self, query);
        result
    }

    /// Does the work of [`Self::update`], with the filter that is now in the query. It gives no
    /// guidance if it needs a search and defers those.
    pub(super) fn advance(
        &mut self,
        mesh: &Snapshot,
        query: &mut Query,
        step: Move,
    ) -> Result<Option<Guidance>, MeshError> {
        let graph = &mesh.graph;
        let (position, was_kept) = match step {
            Move::Towards(position) => {
                graph.plan(position)?;
                (position, self.keep_footing(graph, query, position)?)
            }
            Move::To(at) => {
                let last = self.at.and_then(|last| graph.filtered(&query.filter).refresh(&last));
                self.at = last.or(Some(at));
                (at.position(), true)
            }
        };
        self.is_at_link = false;
        let Some(before) = self.at else { return Ok(Some(self.lose())) };
        let has_obstacle = self.track_obstacle(mesh);
        if !has_obstacle {
            self.clear_path();
            self.replan();
            self.failure = Some(Outcome::OffMesh);
        }
        if self.revision != graph.revision {
            query.spare_uncovered.bring(&mut query.uncovered, |it| it.is_for(&query.filter));
        }
        let has_changed = self.catch_up(mesh, query)?;
        match step {
            Move::To(at) => self.at = Some(at),
            Move::Towards(_) if was_kept => self.move_to(mesh, query, position)?,
            Move::Towards(_) => {}
        }
        self.last_position = position;
        if self.at.is_none() {
            return Ok(Some(self.lose()));
        }
        let Some(goal) = self.goal else { return Ok(Some(Guidance::Idle)) };
        if !has_obstacle {
            return Ok(Some(Guidance::Waiting(Outcome::OffMesh)));
        }

        let is_kept = self.stop_in_range(mesh, query, !has_changed && !self.has_range_changed)
            || ((self.defers_searches || !self.backoff.tick())
                && self.planned_goal.is_some()
                && self.repair_start(mesh, query, before.point)?
                && self.repair_end(mesh, query, goal, has_changed)?
                && !self.has_strayed(graph, query)
                && !(self.is_failure_unchecked && self.is_at_end(graph)));
        if !is_kept && self.defers_searches {
            self.replan();
            return Ok(None);
        }
        if !is_kept {
            self.search(mesh, query, goal)?;
        }
        self.has_range_changed = false;
        self.planned_goal = Some(goal);
        self.at = Some(self.corridor.departure(graph, self.here()));
        Ok(Some(self.guide(graph, before.point)))
    }

    fn lose(&mut self) -> Guidance {
        self.relocate();
        Guidance::Lost
    }

    pub(super) fn here(&self) -> Location {
        self.at.expect("the agent is on the mesh")
    }

    fn reach(&self, graph: &TileGraph) -> f64 {
        let reach = self.reach.unwrap_or(graph.settings.agent().radius);
        graph.settings.length_to_fine(reach).max(ON_CORNER)
    }

    /// Drops the corners that the agent has passed since it was at `before`, and joins it to the
    /// next. Tells whether there is still a path.
    fn repair_start(
        &mut self,
        mesh: &Snapshot,
        query: &mut Query,
        before: Fine,
    ) -> Result<bool, MeshError> {
        let (graph, mut at) = (&mesh.graph, self.here());
        let Some(first) = self.corridor.stops.front() else { return Ok(true) };
        self.drift +=
            (at.point.distance(first.at.point) - before.distance(first.at.point)).max(0.0);
        let reach = self.reach(graph);
        while let Some(next) = self.corridor.stops.get(1).map(|stop| stop.at)
            && self.corridor.stops[0].link.is_none()
        {
            let corner = self.corridor.stops[0].at;
            let distance = at.point.distance(corner.point);
            if distance <= ON_CORNER && query.sight(graph, [&at, &corner]).is_some() {
                self.corridor.pop_front();
                at = *self.at.insert(self.corridor.departure(graph, corner));
                continue;
            }
            if !(unbends([before, at.point], corner.point, next.point)
                || (distance <= reach && query.can_cut(graph, [&at, &corner, &next])))
            {
                break;
            }
            self.corridor.pop_front();
        }
        if query.sight(graph, [&at, &self.corridor.stops[0].at]).is_some() {
            self.corridor.reroute(&query.polygons);
            return Ok(true);
        }
        // Only an agent that has kept to its leg may have missed it by rounding.
        let corner = self.corridor.stops[0].at;
        let leg = [before, corner.point].map(Fine::as_dvec2);
        if before != corner.point
            && closest_on_segment(leg, at.point.as_dvec2()).1.length() <= ON_CORNER
            && let Some(on_leg) = self.corridor.rejoin(graph, &at, ON_CORNER)
            && query.sight(graph, [&on_leg, &corner]).is_some()
        {
            self.at = Some(on_leg);
            self.corridor.reroute(&query.polygons);
            return Ok(true);
        }
        // The corner that is out of sight may not be on the best path to the one after it.
        if self.corridor.stops.len() > 1 && self.corridor.stops[0].link.is_none() {
            self.corridor.pop_front();
        }
        let to = self.corridor.stops[0].at;
        let Some(path) = query.path_with(mesh, at, [to], &self.repair_options())?.path() else {
            return Ok(false);
        };
        self.corridor.prepend(graph, path);
        Ok(true)
    }

    /// Moves the path's end to the goal. Tells whether there is still a path.
    fn repair_end(
        &mut self,
        mesh: &Snapshot,
        query: &mut Query,
        goal: DVec3,
        has_changed: bool,
    ) -> Result<bool, MeshError> {
        let (graph, planned_goal) = (&mesh.graph, self.planned_goal.unwrap_or(goal));
        let has_moved = planned_goal != goal || self.has_range_changed;
        // A change to the mesh cannot move the end that a range has, as it can a point that snapped.
        if !has_moved && (!has_changed || self.failure.is_some() || self.range.is_some()) {
            return Ok(true);
        }
        self.drift += graph.settings.length_to_fine(planned_goal.distance(goal));
        let Some(last) = self.corridor.before_last(0) else { return Ok(false) };
        if self.failure.is_some() {
            // The closest point may have moved on, so the path has strayed by the time it ends.
            self.drift = self.drift.max(self.reach(graph));
            return self.retry(mesh, query, goal);
        }
        if self.range.is_some() {
            // The repair of a path of one leg starts from the agent, and so cannot stray.
            let may_repair = self.corridor.stops.len() == 1 || !self.has_strayed(graph, query);
            return Ok(may_repair && self.repair_end_in_range(mesh, query)?);
        }
        // A goal that had to snap to the mesh may have got floor of its own.
        if planned_goal == goal && last.at.point == graph.plan(goal)? {
            return Ok(true);
        }
        let Ok(end) = graph.filtered(query.filter()).snap(goal)? else { return Ok(false) };
        if end.position() == last.at.position() {
            return Ok(true);
        }
        if self.has_strayed(graph, query) {
            return Ok(false);
        }
        if self.corridor.pop_loose_end() {
            while let Some(corner) = self.corridor.before_last(0)
                && let from = self.corridor.before_last(1).map_or(self.here(), |stop| stop.at)
                && unbends([last.at.point, end.point], corner.at.point, from.point)
                && self.corridor.pop_loose_end()
            {}
        }
        let from = self.corridor.before_last(0).map_or(self.here(), |stop| stop.at);
        if let Some(end) = query.sight(graph, [&from, &end]) {
            self.corridor.push_back(end, None, &query.polygons);
            return Ok(true);
        }
        if self.defers_searches && self.corridor.stops.is_empty() {
            return Ok(false);
        }
        let Some(path) = query.path_with(mesh, from, [end], &self.repair_options())?.path() else {
            return Ok(false);
        };
        // A goal that has stepped over a wall may be nearer by another path altogether.
        self.drift += graph.settings.length_to_fine(path.length) - from.point.distance(end.point);
        self.corridor.append(graph, path);
        Ok(true)
    }

    /// Tells whether a partial path is worth keeping. The islands refuse most searches at once.
    fn retry(&self, mesh: &Snapshot, query: &mut Query, goal: DVec3) -> Result<bool, MeshError> {
        let options = PathOptions { closest: false, ..self.options };
        let goal = self.goal_as_given().unwrap_or(goal.into());
        Ok(!self.defers_searches
            && !self.is_at_end(&mesh.graph)
            && query.path_with(mesh, self.here(), [goal], &options)?.path().is_none())
    }

    /// The options of a search that replaces a leg or two.
    pub(super) fn repair_options(&self) -> PathOptions {
        PathOptions { clearance: self.options.clearance, ..PathOptions::default() }
    }

    /// A repair keeps the path on the same side of every wall, so after enough of them another
    /// path may be much shorter.
    fn has_strayed(&self, graph: &TileGraph, query: &Query) -> bool {
        let is_straight = || {
            self.corridor.stops.len() == 1
                && self.failure.is_none()
                && self.range.is_none()
                && graph.off_mesh.shortcuts().is_empty()
                && !query.filter().has_costs()
        };
        let here = self.here().point;
        // The first test spares most frames the sum.
        self.corridor
            .stops
            .back()
            .is_some_and(|end| self.drift > MAX_LOSS * here.distance(end.at.point))
            && !is_straight()
            && self.drift > MAX_LOSS * self.corridor.length(here)
    }

    /// Drops the path, with all that is known against it.
    pub(super) fn clear_path(&mut self) {
        self.corridor.clear();
        self.dropped_end = None;
        self.drift = 0.0;
        self.failure = None;
        self.is_failure_unchecked = false;
        self.backoff.settle();
    }

    fn search(&mut self, mesh: &Snapshot, query: &mut Query, goal: DVec3) -> Result<(), MeshError> {
        self.clear_path();
        let goal = self.goal_as_given().unwrap_or(goal.into());
        let outcome = query.path_with(mesh, self.here(), [goal], &self.options)?;
        self.take_outcome(&mesh.graph, outcome);
        Ok(())
    }

    /// Takes the outcome of a search for the whole path, when it has none.
    pub(super) fn take_outcome(&mut self, graph: &TileGraph, outcome: Outcome) {
        self.searches += 1;
        self.failure = match outcome {
            Outcome::Complete(path) | Outcome::Partial(path) => {
                self.corridor.append(graph, path);
                path.missed.map(|(_, why)| why)
            }
            Outcome::Unreachable => Some(Outcome::Unreachable),
            Outcome::OverLimit => Some(Outcome::OverLimit),
            Outcome::NeedsTiles => Some(Outcome::NeedsTiles),
            Outcome::OffMesh => Some(Outcome::OffMesh),
        };
    }

    fn is_at_end(&self, graph: &TileGraph) -> bool {
        self.corridor.stops.len() == 1
            && self.here().point.distance(self.corridor.stops[0].at.point) <= self.reach(graph)
    }

    /// Whether an agent that is near the end of its path may stop there. Short of a range it may not,
    /// unless it was given a reach, or rests as near to the end as rounding lets it.
    fn may_stop(&self, before: Fine) -> bool {
        let (here, end) = (self.here().point, self.corridor.stops[0].at.point);
        self.range.is_none()
            || self.failure.is_some()
            || self.reach.is_some()
            || here == end
            || (here == before && here.distance(end) <= ON_CORNER)
    }

    fn guide(&mut self, graph: &TileGraph, before: Fine) -> Guidance {
        let is_done = self.is_at_end(graph) && self.may_stop(before);
        let Some(next) = self.corridor.stops.front().filter(|_| !is_done) else {
            return self.failure.map_or(Guidance::Arrived, Guidance::Waiting);
        };
        match next.link {
            Some((link, user))
                if self.here().point.distance(next.at.point) <= self.reach(graph) =>
            {
                self.is_at_link = true;
                Guidance::OffMeshLink { link, user, to: self.corridor.stops[1].at.position() }
            }
            _ => Guidance::Walk(next.at.position()),
        }
    }
}

/// Whether the turn at `corner`, between a moving end and `other`, straightens during the move.
pub(super) fn unbends(ends: [Fine; 2], corner: Fine, other: Fine) -> bool {
    let [before, after] = ends.map(|end| cross(corner - end, other - corner).signum());
    before * after <= 0
}

impl Query {
    /// Whether an agent may skip the middle of three locations. Dear ground bars that as a wall does,
    /// or it would walk beside a road for the whole of the next leg.
    fn can_cut(&mut self, graph: &TileGraph, [at, corner, next]: [&Location; 3]) -> bool {
        if self.sight(graph, [at, next]).is_none() {
            return false;
        }
        let Query { filter, polygons, .. } = self;
        let graph = graph.filtered(filter);
        if graph.costs().are_uniform() {
            return true;
        }
        let cut = graph.segment_cost([at.point, next.point], polygons.iter().copied());
        let round = [corner, next].into_iter().try_fold((*at, 0.0), |(from, cost), to| {
            let end = graph.sight([&from, to], polygons)?;
            Some((end, cost + graph.segment_cost([from.point, to.point], polygons.iter().copied())))
        });
        round.is_none_or(|(_, cost)| cut <= MAX_CUT_RATIO * cost)
    }

    /// Tests the sight between two locations, and leaves the polygons between them in the query.
    fn sight(&mut self, graph: &TileGraph, ends: [&Location; 2]) -> Option<Location> {
        graph.filtered(&self.filter).sight(ends, &mut self.polygons)
    }
}
