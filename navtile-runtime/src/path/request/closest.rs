//! Finds the point that a partial path leads to, when no goal can be reached.

use glam::DVec3;

use super::{Request, Stage};
use crate::filter::Filter;
use crate::path::goals::SearchGoal;
use crate::path::result::Outcome;
use crate::snapshot::Snapshot;
use crate::spatial::Location;

impl Request {
    /// Fails, or searches for the closest reachable point if that was asked for.
    pub(super) fn give_up(
        &mut self,
        mesh: &Snapshot,
        filter: &Filter,
        failure: Outcome<'static>,
    ) -> Stage {
        let closest = self.options.closest.then(|| self.closest(mesh, filter)).flatten();
        let Some((number, missed, goal)) = closest else { return Stage::Failed(failure) };
        let (graph, goals) = (mesh.graph.filtered(filter), &mut self.shortest.reset().goals);
        let own = graph.polygon(goal.polygon().index);
        graph.containing_polygons(&own, goal.point, &mut self.containing);
        goals.clear();
        goals.add(SearchGoal::point(goal.point, number), &self.containing);
        self.snapped[1] = goal.position();
        self.steps_in_doubt = None;
        self.shortfall = 0.0;
        self.begin_search(graph);
        self.path.missed = Some((missed, failure));
        Stage::SearchingClosest
    }

    /// The reachable point that is closest to any goal, with that goal's number and position.
    fn closest(&mut self, mesh: &Snapshot, filter: &Filter) -> Option<(usize, DVec3, Location)> {
        let start = self.start();
        let (graph, problem) = (mesh.graph.filtered(filter), self.shortest.problem());
        let mut reach =
            self.connectivity.reach(graph, mesh.islands(), problem.start, &problem.starts);
        let mut positions = Self::goal_positions(&self.goals, problem, &mesh.graph, start);
        let (number, closest) = reach.nearest(positions.clone(), f64::INFINITY)?;
        Some((number, positions.nth(number)?, closest))
    }
}
