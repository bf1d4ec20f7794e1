//! Lower bounds from the landmarks: two points are at least as far apart as their distances differ.

use std::array::from_fn;

use super::Search;
use crate::graph::{Distances, LANDMARKS, Landmarks, TileGraph};

/// A search this short is over before looking round the goal would pay.
pub const UNGUIDED_STEPS: usize = 80;

/// How far the scout looks round the goal.
const SCOUT_STEPS: usize = 24;

/// Bounds on the goal's distances to the landmarks, widened for rounding.
#[derive(Clone, Copy)]
pub struct Guide {
    least: Distances,
    most: Distances,
}

impl Guide {
    /// From the corners that the goal sees from one of its polygons.
    fn seen(scout: &Search, mesh: &TileGraph, landmarks: &Landmarks) -> Self {
        let mut guide = Self { least: [0; LANDMARKS], most: [u16::MAX; LANDMARKS] };
        scout.corners_seen(mesh, |face, fan, distance| {
            let Some(mark) = face.slot.mark(fan) else { return };
            let corner = &landmarks.distances[mark as usize];
            let apart = (distance / landmarks.unit + 2.0) as u16;
            guide.least = from_fn(|i| guide.least[i].max(corner[i].saturating_sub(apart)));
            guide.most = from_fn(|i| guide.most[i].min(corner[i].saturating_add(apart)));
        });
        guide
    }

    /// A goal on a pinch has different distances on its two sides.
    fn either(self, other: Self) -> Self {
        let least = from_fn(|i| self.least[i].min(other.least[i]));
        Self { least, most: from_fn(|i| self.most[i].max(other.most[i])) }
    }

    /// No way from the corner at `mark` to the goal is shorter than this, in sub-steps.
    #[inline]
    pub fn least(&self, mesh: &TileGraph, mark: u32) -> f64 {
        let Some(landmarks) = mesh.landmarks() else { return 0.0 };
        let Some(corner) = landmarks.distances.get(mark as usize) else { return 0.0 };
        let gaps: Distances = from_fn(|i| {
            corner[i].saturating_sub(self.most[i]) | self.least[i].saturating_sub(corner[i])
        });
        f64::from(gaps.into_iter().fold(0, u16::max)) * landmarks.unit
    }
}

impl Search {
    /// Lets the landmarks, if there are any, guide the rest of the search.
    pub(super) fn take_guide(&mut self, mesh: &TileGraph) {
        // With slack, the guide would show in the path.
        let (Some(landmarks), &[(goal, _)], 0.0) =
            (mesh.landmarks(), &self.aim.goals[..], self.slack)
        else {
            return;
        };
        let scout = self.scout.get_or_insert_default();
        let guides = self.aim.homes.iter().map(|&(home, _)| {
            scout.begin_flood(mesh, goal, &[home]);
            scout.look_round(mesh, SCOUT_STEPS);
            Guide::seen(scout, mesh, landmarks)
        });
        self.guide = guides.reduce(Guide::either);
        let mut frontier = std::mem::take(&mut self.frontier);
        frontier.estimate_corners(|root| self.estimate(mesh, &self.roots[root as usize]));
        self.frontier = frontier;
    }
}
