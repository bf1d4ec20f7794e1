//! Begins a request: snaps its ends, and asks the islands which goals are worth a search.

use glam::DVec3;
use navtile_core::Fine;

use super::{Request, Stage};
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::islands::Islands;
use crate::graph::{PolygonIndex, SnapFailure, TileGraph};
use crate::path::goals::SearchGoal;
use crate::path::result::Outcome;
use crate::snapshot::Snapshot;
use crate::spatial::{Goal, Location, Range};

impl Request {
    pub fn begin(&mut self, mesh: &Snapshot, filter: &Filter) -> Result<(), MeshError> {
        self.clear(mesh.graph.filtered(filter));
        self.path.missed = None;
        self.shortfall = 0.0;
        self.is_end_on_border = false;
        let start = self.start();
        let Self { shortest, goals, snapped, options, containing, range_floor, .. } = self;
        let (graph, islands, problem) =
            (mesh.graph.filtered(filter), mesh.islands(), shortest.reset());
        problem.goals.clear();
        problem.goals.ranges.clear();
        problem.slack = options.slack;
        let start = start.find(graph, &mut problem.starts)?;
        let island = |&index: &PolygonIndex| islands.of(&graph.polygon(index));
        let (mut snap_failure, mut has_floor, mut is_goal_open) = (start.err(), false, false);
        // The first range that the start lies in.
        let mut reached = None;
        for (number, &goal) in goals.iter().enumerate() {
            let is_joined = |index: &_| problem.starts.iter().any(|it| island(it) == island(index));
            if let Some(range) = Range::of(mesh, goal)? {
                range_floor.find(graph, &range);
                let floor = &range_floor.polygons;
                snap_failure = snap_failure.max(range_floor.failure(&graph, &range));
                let holds_start = start.is_ok_and(|it| range.contains(&graph.settings, it.point))
                    && problem.starts.iter().any(|&index| range_floor.includes(index));
                reached = reached.or(holds_start.then_some(number));
                problem.goals.ranges.resize(number, None);
                problem.goals.ranges.push(Some(range));
                if start.is_ok() {
                    has_floor |= !floor.is_empty();
                    is_goal_open |= floor.iter().any(|index| islands.is_open(island(index)));
                    problem.goals.add_range(number, floor.iter().copied().filter(is_joined));
                }
            }
            let Goal::At(goal) = goal else { continue };
            match goal.find(graph, containing)? {
                Ok(goal) if start.is_ok() => {
                    if containing.iter().any(is_joined) {
                        problem.goals.add(SearchGoal::point(goal.point, number), containing);
                        snapped[1] = goal.position();
                    }
                    has_floor = true;
                    is_goal_open |= is_open(&graph, &islands, &goal, containing);
                }
                found => snap_failure = snap_failure.max(found.err()),
            }
        }
        let are_open = is_goal_open
            && start.is_ok_and(|start| is_open(&graph, &islands, &start, &problem.starts));
        let failure = failure(snap_failure, has_floor, are_open);
        drop(islands);
        snapped[0] = start.map_or(DVec3::ZERO, |start| start.position());
        problem.start = start.map_or(Fine::default(), |start| start.point);
        self.stage = if start.is_err() {
            Stage::Failed(failure)
        } else if problem.goals.all.is_empty() {
            self.give_up(mesh, filter, failure)
        } else if let Some(number) = reached {
            self.steps_in_doubt = None;
            self.stay(number);
            Stage::Searching(failure)
        } else {
            self.steps_in_doubt = (!graph.are_islands_exact()).then_some(0);
            self.aim_at_centre(graph);
            self.begin_search(graph);
            Stage::Searching(failure)
        };
        Ok(())
    }
}

/// The outcome if there is no path. It depends on the worst failure of any end to snap, on whether the
/// start and some goal have floor, and on whether both [are open](is_open).
pub fn failure(snap: Option<SnapFailure>, has_floor: bool, are_open: bool) -> Outcome<'static> {
    match snap {
        Some(SnapFailure::Unloaded) => Outcome::NeedsTiles,
        Some(SnapFailure::NoFloor) if !has_floor => Outcome::OffMesh,
        _ if are_open => Outcome::NeedsTiles,
        _ => Outcome::Unreachable,
    }
}

/// Whether loading a tile could add to what an end reaches.
pub fn is_open(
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
