//! Keeps a follower's path ending at the nearest side of a range, as that moves.

use glam::DVec3;
use navtile_core::Fine;

use super::Follower;
use super::update::unbends;
use crate::error::MeshError;
use crate::query::Query;
use crate::snapshot::Snapshot;
use crate::spatial::{Goal, Range};

impl Follower {
    /// Makes a range the goal, or else the `position`.
    pub(super) fn aim_at(&mut self, position: DVec3, range: Option<Range>) {
        match (&self.range, &range) {
            (Some(old), Some(new)) if old != new => {
                self.drift += (new.bounds.radius - old.bounds.radius).abs();
                self.has_range_changed = true;
            }
            (Some(_), None) | (None, Some(_)) => {
                self.polygon_in_range = None;
                self.replan();
            }
            _ => {}
        }
        self.goal = Some(position);
        self.range = range;
    }

    /// Moves the range with its obstacle. Returns false if that has been removed.
    pub(super) fn track_obstacle(&mut self, mesh: &Snapshot) -> bool {
        let Some(old) =
            self.range.as_ref().filter(|it| !it.is_current(mesh) || self.has_range_changed)
        else {
            return true;
        };
        let Goal::Beside { .. } = old.goal else { return true };
        let Ok(Some(range)) = Range::of(mesh, old.goal) else { return false };
        self.aim_at(range.position, Some(range));
        // The obstacle may now cover the path's end, which is no reason to give up all the rest.
        if self.has_range_changed && self.failure.is_none() && self.corridor.stops.len() > 1 {
            self.dropped_end = self.drop_end();
        }
        true
    }

    /// Gives the path's end, and drops it unless it is the far end of a link.
    fn drop_end(&mut self) -> Option<Fine> {
        let end = self.corridor.before_last(0)?;
        self.corridor.pop_loose_end();
        Some(end.at.point)
    }

    /// Ends the path where the agent stands, if that is in range. Tells whether it did.
    pub(super) fn stop_in_range(
        &mut self,
        mesh: &Snapshot,
        query: &mut Query,
        is_as_before: bool,
    ) -> bool {
        let (Some(range), here) = (&self.range, self.here()) else { return false };
        let known = self.polygon_in_range.take().filter(|_| is_as_before);
        let is_in_range = range.contains(mesh.settings(), here.point)
            && (known == Some(here.polygon())
                || query.range_floor(&mesh.graph, range).includes(here.polygon().index));
        if is_in_range {
            self.polygon_in_range = Some(here.polygon());
            self.clear_path();
            self.corridor.push_back(here, None, &[here.polygon()]);
        }
        is_in_range
    }

    /// Searches from the path's last corner to a range that has moved. A corner that is now in
    /// range, or that the path no longer turns round, is dropped. Tells whether there is still a path.
    pub(super) fn repair_end_in_range(
        &mut self,
        mesh: &Snapshot,
        query: &mut Query,
    ) -> Result<bool, MeshError> {
        let (graph, options) = (&mesh.graph, self.repair_options());
        let old_end = self.dropped_end.take().or_else(|| self.drop_end());
        let (Some(goal), Some(old_end)) = (self.goal_as_given(), old_end) else { return Ok(false) };
        loop {
            let [corner, before] = [0, 1].map(|count| self.corridor.before_last(count));
            let [from, before] = [corner, before].map(|it| it.map_or(self.here(), |stop| stop.at));
            if corner.is_none() && self.defers_searches {
                return Ok(false);
            }
            let Some(path) = query.path_with(mesh, from, [goal], &options)?.path() else {
                return Ok(false);
            };
            let next = path.points.get(1).map(|&it| graph.plan(it)).transpose()?;
            let is_slack =
                next.is_none_or(|next| unbends([old_end, next], from.point, before.point));
            if is_slack && self.corridor.pop_loose_end() {
                continue;
            }
            if corner.is_none() && options == self.options {
                // That was a search for the whole path.
                self.drift = 0.0;
            } else if let Some(&end) = path.points.last() {
                // A range that has stepped over a wall may be nearer by another path altogether.
                let straight = from.point.distance(graph.plan(end)?);
                self.drift += graph.settings.length_to_fine(path.length) - straight;
            }
            if next.is_some() || corner.is_none() {
                self.corridor.append(graph, path);
            }
            return Ok(true);
        }
    }
}
