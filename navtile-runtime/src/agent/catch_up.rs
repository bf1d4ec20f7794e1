//! Decides what a change to the mesh or the filter means for a follower's path. Most changes
//! neither block the path nor could shorten it, and those cost no search.

use glam::DVec3;

use super::Follower;
use crate::error::MeshError;
use crate::path::{Outcome, Trip};
use crate::query::Query;
use crate::snapshot::Snapshot;

impl Follower {
    /// Brings the corridor up to date, or asks for a search. Tells whether anything has changed.
    pub(super) fn catch_up(
        &mut self,
        mesh: &Snapshot,
        query: &mut Query,
    ) -> Result<bool, MeshError> {
        let graph = &mesh.graph;
        let is_new_filter = self.filter.as_ref() != Some(&query.filter);
        let is_path_from_elsewhere = self.filter.is_none();
        let old_filter = is_new_filter.then(|| self.filter.replace(query.filter.clone())).flatten();
        let old_revision = std::mem::replace(&mut self.revision, graph.revision);
        let has_changed = old_filter.is_some() || old_revision != graph.revision;
        // A door may have been locked between the search for a path and its hand-over.
        let needs_check = has_changed || is_path_from_elsewhere;
        let Some(goal): Option<DVec3> = self.planned_goal.filter(|_| needs_check) else {
            return Ok(has_changed);
        };

        let Some(changes) = graph.changes.since(old_revision) else {
            self.replan();
            return Ok(true);
        };
        let links = self.corridor.stops.iter().filter_map(|stop| Some(stop.link?.0));
        if links.clone().any(|link| graph.changes.has_relinked(old_revision, link)) {
            self.replan();
            return Ok(true);
        }
        let may_be_barred =
            is_path_from_elsewhere || changes.clone().any(|it| it.kind.shuts_for(&query.filter));
        let polygons = self.corridor.polygons.iter().copied();
        query.uncovered.collect(graph.filtered(&query.filter), old_revision, changes);
        let needs_retracing = old_filter.is_some()
            || !self.corridor.is_intact(graph)
            || self.corridor.stops.iter().any(|stop| stop.is_by_mover)
            || (may_be_barred && graph.filtered(&query.filter).bars(polygons, links));
        if !has_changed && !needs_retracing {
            return Ok(false);
        }
        if needs_retracing && !self.retrace(mesh, query)? {
            self.replan();
            return Ok(true);
        }

        let (graph, here) = (graph.filtered(&query.filter), self.here());
        let (goal, stops) = (graph.plan(goal)?, &self.corridor.stops);
        let cost = match self.failure {
            None => self.corridor.cost(graph, here),
            Some(Outcome::OverLimit) => {
                graph.settings.length_to_fine(self.options.limit.unwrap_or(f64::INFINITY))
            }
            Some(_) => f64::INFINITY,
        };
        let shortfall = stops.back().map_or(graph.snap_margin(), |end| end.at.point.distance(goal));
        let shortfall = self.range.as_ref().map_or(shortfall, |it| it.bounds.radius.max(shortfall));
        let corners = stops.iter().map(|stop| stop.at.point);
        let trip = Trip { start: here.point, goal, shortfall, cost, corners };
        let saving = trip.saving_since(graph, old_revision, &mut query.uncovered);
        let filter_matters = old_filter.is_some_and(|old| {
            let is_dearer = || {
                self.failure.is_none()
                    && cost > self.corridor.cost(graph.graph.filtered(&old), here)
            };
            // Excluded paint may have been removed while the old filter still excluded it.
            let mut was_opened = || {
                trip.saving_since(graph.graph.filtered(&old), old_revision, &mut query.uncovered)
                    .is_infinite()
            };
            is_dearer() || was_opened() || trip.gains_from_filter(graph, &old)
        });
        let may_have_a_way = match self.failure {
            None => false,
            Some(Outcome::OverLimit) => saving > 0.0,
            Some(_) => saving.is_infinite(),
        };
        if filter_matters || may_have_a_way {
            self.replan();
        } else if saving.is_infinite() {
            self.backoff.doubt();
        } else if self.failure.is_none() {
            self.drift += saving;
        }
        Ok(true)
    }
}
