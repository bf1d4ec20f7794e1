//! Bounds a point's distances to the landmarks, from those of the vertices that it sees.

use navtile_core::Fine;

use super::cone::View;
use super::engine::{ConeSearch, Objective};
use crate::graph::{DistanceRange, Landmarks, PolygonIndex, TileGraph};
use crate::path::goals::{Rays, sees};

#[derive(Clone)]
struct Narrower(DistanceRange);

impl Default for Narrower {
    fn default() -> Self {
        Self(DistanceRange::UNKNOWN)
    }
}

impl Objective for Narrower {
    const TURNS_CORNERS: bool = false;

    fn visit(search: &mut ConeSearch<Self>, view: View, rays: Option<Rays>) -> bool {
        let Some(landmarks) = view.tile.graph.landmarks() else { return true };
        let (ranges, point) = (view.tile.loaded.fan_ranges(landmarks), search.tree.root(0).point);
        let seen = ranges.seen_from(landmarks, &view.polygon(), point, |to| sees(rays, to));
        search.objective.0 = search.objective.0.intersection(&seen);
        // Sight across floor that was not measured says nothing of the measured distances.
        view.tile.loaded.is_unmeasured()
    }
}

#[derive(Clone, Default)]
pub struct RangeScan(ConeSearch<Narrower>);

impl RangeScan {
    /// The range of a point of a measured polygon, after a look at about `steps` polygons round it.
    /// It is widened for the rounding of the distances that it will be compared with.
    pub fn range(
        &mut self,
        graph: &TileGraph,
        landmarks: &Landmarks,
        index: PolygonIndex,
        point: Fine,
        steps: usize,
    ) -> DistanceRange {
        let polygon = graph.polygon(index);
        self.0.objective.0 = polygon.loaded.fan_ranges(landmarks).at(landmarks, &polygon, point);
        if steps > 0 {
            self.0.begin(graph.unfiltered(), point, &[index], 0.0);
            self.0.advance(graph.unfiltered(), steps);
        }
        self.0.objective.0.widened(2)
    }
}
