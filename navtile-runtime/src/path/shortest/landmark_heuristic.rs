//! Estimates the distance from a corner to the goal by the landmarks (the ALT heuristic): two
//! points are at least as far apart as their distances to any landmark differ.

use std::array::from_fn;

use super::flood::VisibilityFlood;
use crate::graph::{Distances, LANDMARKS, Landmarks, TileGraph};
use crate::path::goals::Goals;

/// How many polygons are scanned round the goal for corners that it sees.
const GOAL_SCAN_STEPS: usize = 24;

/// Bounds on the goal's distances to the landmarks, widened for rounding.
#[derive(Clone, Copy)]
pub struct LandmarkHeuristic {
    least: Distances,
    most: Distances,
}

impl LandmarkHeuristic {
    /// Gives nothing unless there is one goal, and the graph has landmarks that can be used.
    pub fn new(graph: &TileGraph, goals: &Goals, scan: &mut VisibilityFlood) -> Option<Self> {
        let landmarks = graph.landmarks().filter(|_| goals.all.len() == 1)?;
        let sides = goals.polygons.iter().map(|&(index, goal)| {
            scan.begin(graph.unfiltered(), goal.point, &[index], f64::INFINITY);
            scan.run_in_sight(graph.unfiltered(), GOAL_SCAN_STEPS);
            Self::seen(scan, graph, landmarks)
        });
        sides.reduce(Self::either)
    }

    /// Derives the bounds from the corners that the goal sees from one of its polygons.
    fn seen(scan: &VisibilityFlood, graph: &TileGraph, landmarks: &Landmarks) -> Self {
        let mut bounds = Self { least: [0; LANDMARKS], most: [u16::MAX; LANDMARKS] };
        scan.corners_seen(graph, |polygon, corner, distance| {
            let Some(row) = polygon.loaded.landmark_row(corner) else { return };
            let corner = &landmarks.distances[row as usize];
            let apart = (distance / landmarks.unit + 2.0) as u16;
            bounds.least = from_fn(|i| bounds.least[i].max(corner[i].saturating_sub(apart)));
            bounds.most = from_fn(|i| bounds.most[i].min(corner[i].saturating_add(apart)));
        });
        bounds
    }

    /// A goal on a pinch has different distances on its two sides.
    fn either(self, other: Self) -> Self {
        let least = from_fn(|i| self.least[i].min(other.least[i]));
        Self { least, most: from_fn(|i| self.most[i].max(other.most[i])) }
    }

    /// No path from the corner of this `row` to the goal is shorter than this, in sub-steps.
    #[inline]
    pub fn estimate(&self, graph: &TileGraph, row: u32) -> f64 {
        let Some(landmarks) = graph.landmarks() else { return 0.0 };
        let Some(corner) = landmarks.distances.get(row as usize) else { return 0.0 };
        let gaps: Distances = from_fn(|i| {
            corner[i].saturating_sub(self.most[i]) | self.least[i].saturating_sub(corner[i])
        });
        f64::from(gaps.into_iter().fold(0, u16::max)) * landmarks.unit
    }
}
