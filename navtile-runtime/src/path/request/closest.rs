//! Finds the point that a partial path leads to, when no goal can be reached.

use super::{Request, Stage};
use crate::filter::Filter;
use crate::graph::PolygonView;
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
    ///
    /// It tries the closest point of the start's island. If that cannot be reached, the check has
    /// ruled out all that is shut in with it, and the closest of the rest is tried.
    fn closest(&mut self, mesh: &Snapshot, filter: &Filter) -> Option<(usize, Location)> {
        let (graph, islands) = (mesh.graph.filtered(filter), mesh.islands());
        let (problem, connectivity) = (self.shortest.problem(), &mut self.connectivity);
        let is_by_island = graph.are_islands_exact();
        connectivity.begin(graph, problem);
        let mut widening = 1;
        loop {
            let is_candidate = |polygon: &PolygonView| {
                let island = islands.of(polygon);
                problem.starts.iter().any(|&it| islands.of(&graph.polygon(it)) == island)
                    && (is_by_island
                        || graph.allows(polygon) && connectivity.may_reach(graph, polygon))
            };
            let nearest = self.ends[1..].iter().enumerate().filter_map(|(number, goal)| {
                let found = graph.nearest(goal.position(), f64::INFINITY, is_candidate).ok()??;
                Some((found.position().distance(goal.position()), number, found))
            });
            let (_, number, found) = nearest.min_by(|a, b| a.0.total_cmp(&b.0))?;
            if is_by_island {
                return Some((number, found));
            }
            connectivity.ask(graph, found.point, [found.polygon().index]);
            if connectivity.advance_to(graph, usize::MAX)? {
                return Some((number, found));
            }
            // Doubling bounds the number of tries, however many rooms are shut.
            connectivity.widen_start(graph, widening);
            widening *= 2;
        }
    }
}
