//! Decides what a change to the mesh or the filter means for a follower's path. Most changes
//! neither block the path nor could shorten it, and those cost no search.

use glam::DVec3;

use super::Follower;
use crate::error::MeshError;
use crate::graph::TileGraph;
use crate::path::{Outcome, Trip};
use crate::query::Query;

impl Follower {
    /// Brings the corridor up to date, or asks for a search. Tells whether anything has changed.
    pub(super) fn catch_up(
        &mut self,
        graph: &TileGraph,
        query: &mut Query,
    ) -> Result<bool, MeshError> {
        let is_new_filter = self.filter.as_ref() != Some(&query.filter);
        let old_filter = is_new_filter.then(|| self.filter.replace(query.filter.clone())).flatten();
        let old_revision = std::mem::replace(&mut self.revision, graph.revision);
        let has_changed = old_filter.is_some() || old_revision != graph.revision;
        let Some(goal): Option<DVec3> = self.planned_goal.filter(|_| has_changed) else {
            return Ok(has_changed);
        };

        let (graph, here) = (graph.filtered(&query.filter), self.here());
        let needs_retracing = old_filter.is_some() || !self.corridor.is_intact(&graph);
        if needs_retracing && self.corridor.retrace(graph, here, &mut query.polygons).is_none() {
            self.replan();
            return Ok(true);
        }
        let (goal, stops) = (graph.plan(goal)?, &self.corridor.stops);
        let cost = match self.failure {
            None => self.corridor.cost(graph, here),
            Some(Outcome::OverLimit) => {
                graph.settings.length_to_fine(self.options.limit.unwrap_or(f64::INFINITY))
            }
            Some(_) => f64::INFINITY,
        };
        let shortfall = stops.back().map_or(graph.snap_margin(), |end| end.at.point.distance(goal));
        let corners = stops.iter().map(|stop| stop.at.point);
        let trip = Trip { start: here.point, goal, shortfall, cost, corners };
        let saving = trip.saving_since(graph, old_revision);
        let filter_matters = old_filter.is_some_and(|old| {
            let is_dearer = || {
                self.failure.is_none()
                    && cost > self.corridor.cost(graph.graph.filtered(&old), here)
            };
            // A door may have been removed while the old filter still shut it.
            let was_opened =
                || trip.saving_since(graph.graph.filtered(&old), old_revision).is_infinite();
            is_dearer() || was_opened() || trip.gains_from_filter(graph, &old)
        });
        if filter_matters
            || saving.is_infinite()
            || (saving > 0.0 && self.failure == Some(Outcome::OverLimit))
        {
            self.replan();
        } else if self.failure.is_none() {
            self.drift += saving;
        }
        Ok(true)
    }
}
