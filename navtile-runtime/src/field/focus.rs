//! The heuristic of the reverse A*: the distance to a circle round all the points that have asked.

use navtile_core::Fine;

use crate::graph::FilteredGraph;

/// The default has no circle, and the search then runs as Dijkstra's.
#[derive(Clone, Copy, Default)]
pub struct Focus {
    centre: Fine,
    /// In sub-steps.
    radius: f64,
    /// The least cost of a sub-step.
    rate: f64,
    /// How far the nearest link is that may cost less than its span. No estimate is for more.
    max_distance: f64,
}

impl Focus {
    /// The least that a path from the circle to `point` can cost.
    #[inline]
    pub fn estimate(&self, point: Fine) -> f64 {
        self.rate * self.distance(point).min(self.max_distance)
    }

    #[inline]
    fn distance(&self, point: Fine) -> f64 {
        (self.centre.distance(point) - self.radius).max(0.0)
    }

    /// Widens the circle to hold `point`, and tells whether it had to. The radius at least doubles,
    /// so the open list is sorted anew only a few times, however many points ask.
    pub fn include(&mut self, graph: FilteredGraph, point: Fine) -> bool {
        let gap = self.distance(point);
        if self.radius == 0.0 {
            self.centre = point;
            self.radius = graph.settings.fine_span() as f64 / 4.0;
        } else if gap > 0.0 {
            let shift = (point - self.centre).as_dvec2().normalize() * (gap / 2.0);
            self.centre = self.centre + Fine::round(shift.x, shift.y);
            self.radius += self.radius.max(gap / 2.0 + 1.0);
        } else {
            return false;
        }
        self.rate = graph.costs().least;
        let ends = graph.off_mesh.shortcuts().iter().flat_map(|link| link.points);
        let distances = ends.map(|end| (self.distance(end) - graph.snap_margin()).max(0.0));
        self.max_distance = distances.fold(f64::INFINITY, f64::min);
        true
    }
}
