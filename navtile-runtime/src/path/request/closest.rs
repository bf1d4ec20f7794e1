//! Finds the point that a partial path leads to, when no goal can be reached.

use super::{Request, Stage};
use crate::filter::Filter;
use crate::path::goals::Goal;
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
        let Some((number, goal)) = closest else { return Stage::Failed(failure) };
        let (graph, goals) = (mesh.graph.filtered(filter), &mut self.shortest.reset().goals);
        let own = graph.polygon(goal.polygon().index);
        graph.containing_polygons(&own, goal.point, &mut self.containing);
        goals.clear();
        goals.add(Goal { point: goal.point, number }, &self.containing);
        self.snapped[1] = goal.position();
        self.steps_in_doubt = None;
        self.begin_search(graph);
        self.path.missed = Some((self.ends[1 + number].position(), failure));
        Stage::SearchingClosest
    }

    /// The reachable point that is closest to any goal, with that goal's number.
    fn closest(&mut self, mesh: &Snapshot, filter: &Filter) -> Option<(usize, Location)> {
        let (graph, problem) = (mesh.graph.filtered(filter), self.shortest.problem());
        let mut reach =
            self.connectivity.reach(graph, mesh.islands(), problem.start, &problem.starts);
        reach.nearest(self.ends[1..].iter().map(|goal| goal.position()), f64::INFINITY)
    }
}
