//! Tells whether the outcome of a search in slices still holds on a mesh that has changed meanwhile.

use super::Request;
use crate::filter::Filter;
use crate::graph::TileGraph;
use crate::path::result::Outcome;
use crate::path::savings::{MAX_LOSS, Trip};
use crate::snapshot::Snapshot;

impl Request {
    /// Carries the outcome over from the `old` mesh, on which it was found. Returns false if the
    /// changes since then call for a new search.
    pub fn carry_over(&mut self, old: &TileGraph, mesh: &Snapshot, filter: &Filter) -> bool {
        let (graph, problem) = (mesh.graph.filtered(filter), self.shortest.problem());
        if problem.goals.ranges.iter().flatten().any(|range| !range.is_current(mesh)) {
            return false;
        }
        if old.revision == graph.revision {
            return true;
        }
        let plan = |position| old.plan(position).expect("the ends have been checked");
        let mut uncovered = std::mem::take(&mut self.uncovered);
        let path = self.outcome().path();
        let points = path.map_or(&[][..], |path| &path.points);
        let cost = match self.outcome() {
            Outcome::Complete(path) => old.settings.length_to_fine(path.cost),
            Outcome::OverLimit => self.limit(old),
            _ => f64::INFINITY,
        };
        let savings = Self::goal_positions(&self.goals, problem, old, self.start())
            .enumerate()
            .map(|(number, goal)| {
                let goal = plan(goal);
                let end =
                    path.filter(|it| it.goal == number || it.missed.is_some()).and(points.last());
                let shortfall = end.map_or(old.snap_margin(), |&end| plan(end).distance(goal));
                let shortfall = problem
                    .goals
                    .range(number)
                    .map_or(shortfall, |it| it.bounds.radius.max(shortfall));
                let start = plan(points.first().copied().unwrap_or(self.start().position()));
                let corners = points.iter().skip(1).map(|&corner| plan(corner));
                Trip { start, goal, shortfall, cost, corners }.saving_since(
                    graph,
                    old.revision,
                    &mut uncovered,
                )
            });
        let saving = savings.fold(0.0, f64::max);
        self.uncovered = uncovered;
        match self.outcome() {
            _ if saving.is_infinite() || saving > MAX_LOSS * cost => false,
            Outcome::Complete(_) | Outcome::Partial(_) => {
                self.path.is_cheapest &= saving == 0.0;
                let mut links = self.path.crossings.iter();
                !links.any(|it| graph.changes.has_relinked(old.revision, it.link))
                    && ((self.path.is_intact(&graph) && !self.path.is_barred(graph))
                        || self.tracer.retrace(old, graph, &mut self.path).is_some())
            }
            outcome => outcome != Outcome::OverLimit || saving == 0.0,
        }
    }
}
