//! Shares the work between a search and the check that there is any path, where the islands cannot
//! tell.

use super::Request;
use crate::graph::FilteredGraph;
use crate::path::SearchEnd;
use crate::path::goals::Problem;

/// A search takes this many steps between two turns of the check that there is any path.
const STEPS_PER_TURN: usize = 128;

/// One-way links seldom part two places, so under them alone the check only takes a glance until the
/// search has taken this many steps.
const PATIENCE: usize = 1024;

/// A search is long after this many steps, and the check then gets a greater share of the work.
const LONG_SEARCH: usize = 2048;

/// Under a limit the check takes at most this many steps, so that the limit still bounds the work.
const MAX_LIMITED_CHECK: usize = 4096;

impl Request {
    /// Runs the search, by turns with the check that there is any path while that is in doubt.
    pub(super) fn advance(&mut self, graph: FilteredGraph, mut budget: usize) -> Option<SearchEnd> {
        while let Some(given) = self.steps_in_doubt {
            let turn = budget.min(STEPS_PER_TURN);
            let (end, given) = (self.search(graph, turn), given + turn);
            self.steps_in_doubt = Some(given);
            let most = if self.options.limit.is_some() { MAX_LIMITED_CHECK } else { usize::MAX };
            let due = match end {
                None if given < STEPS_PER_TURN => 0,
                None if given < PATIENCE && graph.allows_all() => STEPS_PER_TURN / 16,
                None => most.min(given / 8 + given.saturating_sub(LONG_SEARCH) / 2),
                // Otherwise the outcome would depend on which of the two had been quicker.
                Some(SearchEnd::OverLimit) => most,
                Some(_) => {
                    self.steps_in_doubt = None;
                    return end;
                }
            };
            match self.check_connectivity(graph, due) {
                Some(false) => return Some(SearchEnd::Exhausted),
                Some(true) => self.steps_in_doubt = None,
                None => {}
            }
            budget -= turn;
            if end.is_some() || budget == 0 {
                return end;
            }
        }
        self.search(graph, budget)
    }

    /// Whether there is any path, if `steps` in all are enough to tell.
    fn check_connectivity(&mut self, graph: FilteredGraph, steps: usize) -> Option<bool> {
        let (connectivity, problem) = (&mut self.connectivity, self.shortest.problem());
        if steps == 0 {
            return None;
        }
        if connectivity.steps() == 0 {
            connectivity.begin(graph, problem.start, &problem.starts);
            let Problem { goals, .. } = problem;
            connectivity.ask(graph, goals.all[0].point, goals.polygons.iter().map(|it| it.0));
        }
        connectivity.advance_to(graph, steps)
    }
}
