//! Begins a request: snaps its ends, and asks the islands which goals are worth a search.

use glam::DVec3;
use navtile_core::Fine;

use super::{Request, Stage};
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::islands::Islands;
use crate::graph::{PolygonIndex, SnapFailure, TileGraph};
use crate::path::goals::Goal;
use crate::path::result::Outcome;
use crate::snapshot::Snapshot;
use crate::spatial::Location;

impl Request {
    pub fn begin(&mut self, mesh: &Snapshot, filter: &Filter) -> Result<(), MeshError> {
        self.clear(mesh.graph.filtered(filter));
        self.path.missed = None;
        let Self { shortest, ends, snapped, options, containing, .. } = self;
        let (graph, islands, problem) =
            (mesh.graph.filtered(filter), mesh.islands(), shortest.reset());
        problem.goals.clear();
        problem.slack = options.slack;
        let start = ends[0].find(graph, &mut problem.starts)?;
        let island = |&index: &PolygonIndex| islands.of(&graph.polygon(index));
        let (mut snap_failure, mut has_floor, mut is_goal_open) = (start.err(), false, false);
        for (number, goal) in ends[1..].iter().enumerate() {
            match goal.find(graph, containing)? {
                Ok(goal) if start.is_ok() => {
                    let is_joined =
                        |index| problem.starts.iter().any(|it| island(it) == island(index));
                    if containing.iter().any(is_joined) {
                        problem.goals.add(Goal { point: goal.point, number }, containing);
                        snapped[1] = goal.position();
                    }
                    has_floor = true;
                    is_goal_open |= is_open(&graph, &islands, &goal, containing);
                }
                found => snap_failure = snap_failure.max(found.err()),
            }
        }
        let failure = match (start, snap_failure) {
            (_, Some(SnapFailure::Unloaded)) => Outcome::NeedsTiles,
            (Err(_), _) | (_, Some(SnapFailure::NoFloor)) if !has_floor => Outcome::OffMesh,
            (Ok(start), _)
                if is_goal_open && is_open(&graph, &islands, &start, &problem.starts) =>
            {
                Outcome::NeedsTiles
            }
            _ => Outcome::Unreachable,
        };
        drop(islands);
        snapped[0] = start.map_or(DVec3::ZERO, |start| start.position());
        problem.start = start.map_or(Fine::default(), |start| start.point);
        self.stage = if start.is_err() {
            Stage::Failed(failure)
        } else if problem.goals.all.is_empty() {
            self.give_up(mesh, filter, failure)
        } else {
            self.steps_in_doubt = (!graph.are_islands_exact()).then_some(0);
            self.begin_search(graph);
            Stage::Searching(failure)
        };
        Ok(())
    }
}

/// Whether loading a tile could add to what an end reaches.
fn is_open(
    graph: &TileGraph,
    islands: &Islands,
    end: &Location,
    containing: &[PolygonIndex],
) -> bool {
    let on_border = |value: i64| value % graph.settings.fine_span() == 0;
    // An end on a tile's border may also stand on floor beyond it that no portal leads to.
    containing.iter().any(|&index| islands.is_open(islands.of(&graph.polygon(index))))
        || ((on_border(end.point.x) || on_border(end.point.z)) && graph.is_unloaded_at(end.point))
}
