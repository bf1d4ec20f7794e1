//! Decides when a search for goals brings in the landmarks and the corner graph. Each costs a fixed
//! time to set up, which only some searches earn back. No choice here changes a path.

use navtile_core::Fine;

use super::estimate::Estimator;
use crate::graph::TileGraph;
use crate::path::goals::Problem;

/// Up to this many tiles long, a path is found sooner by cones than by the corner graph.
const SHORT_TILES: i64 = 4;

/// A path that looked short goes to the graph after this many steps, which cost what the graph does.
const SHORT_STEPS: usize = 300;

/// Landmarks are too coarse to help a path that is within this share of the straight line.
const NEARLY_STRAIGHT: f64 = 0.005;

/// A search that is still nearly straight is looked at again after this many steps.
const STEPS_BETWEEN_LOOKS: usize = 32;

/// The spread of a search's estimates above the `least`. Among scattered trees a path is only
/// centimetres longer than the straight line, so the queue's first bands must be very narrow.
pub fn spread(least: f64) -> f64 {
    (least / 500.0).max(16.0 * Fine::PER_STEP as f64)
}

/// Whether to set the landmarks up at once, so that they can tell whether the graph is needed. Links
/// and new floor would make that slow.
pub fn starts_with_landmarks(graph: &TileGraph, problem: &Problem) -> bool {
    graph.corners.is_some()
        && graph.landmarks().is_some()
        && problem.goals.only_point().is_some()
        && graph.off_mesh.is_empty()
        && graph.unmeasured.len() == 0
}

/// How many steps cones get before the graph, if a path that costs at `least` this may be short.
pub fn steps_before_graph(graph: &TileGraph, least: f64) -> Option<usize> {
    (least <= (SHORT_TILES * graph.settings.fine_span()) as f64).then_some(SHORT_STEPS)
}

/// How many more steps to take without landmarks, if the search's `front` shows that the straight
/// line is still a good estimate.
pub fn steps_while_straight(graph: &TileGraph, estimator: &Estimator, front: f64) -> Option<usize> {
    let has_only_landmarks = graph.corners.is_none() && estimator.hops.shortcuts.is_empty();
    (has_only_landmarks && front < estimator.least() * (1.0 + NEARLY_STRAIGHT))
        .then_some(STEPS_BETWEEN_LOOKS)
}
