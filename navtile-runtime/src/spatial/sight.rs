//! The straight segment between two points of the mesh: whether it is clear, and what it costs.

use glam::DVec3;
use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::Location;
use super::cast::Crossed;
use crate::graph::{FilteredGraph, PolygonId, PolygonView, TileGraph};

/// The part of a segment that lies on a polygon, as fractions of the segment.
pub struct SegmentOverlap {
    /// This is greater than `exit` if the segment misses the polygon.
    pub entry: f64,
    pub exit: f64,
    /// The edge that the segment runs along, if any.
    pub along_edge: Option<usize>,
}

impl PolygonView<'_> {
    /// Clips a segment to the polygon. Each fraction is one division of exact integers, so two
    /// polygons agree on where the segment passes from one to the other.
    pub fn clip_segment(&self, [from, to]: [Fine; 2]) -> SegmentOverlap {
        let mut overlap = SegmentOverlap { entry: 0.0, exit: 1.0, along_edge: None };
        for k in 0..self.edges.len() {
            let depth = cross(self.edge_vector(k), from - self.point(self.edges[k].from));
            match cross(self.edge_vector(k), to - from) {
                0 if depth == 0 => overlap.along_edge = Some(k),
                0 if depth < 0 => overlap.entry = f64::INFINITY,
                0 => {}
                rate @ ..0 => overlap.exit = overlap.exit.min(-depth as f64 / rate as f64),
                rate => overlap.entry = overlap.entry.max(-depth as f64 / rate as f64),
            }
        }
        overlap
    }
}

impl TileGraph {
    /// Whether two positions at the same point in plan are within the agent's climb of each other.
    #[inline]
    pub fn is_same_storey(&self, here: DVec3, there: DVec3) -> bool {
        (here.y - there.y).abs() <= self.settings.agent().climb + self.settings.height_step()
    }
}

impl FilteredGraph<'_> {
    /// Goes straight from one location to another, and sets `crossed` to the polygons on the way.
    /// Gives the end, on the last of those, unless there is a wall or it is on another storey.
    /// `to` may be stale, and its height must then tell the storey.
    pub fn sight<C: Crossed>(
        self,
        [from, to]: [&Location; 2],
        crossed: &mut C,
    ) -> Option<Location> {
        crossed.truncate(0);
        crossed.push(from.polygon());
        match self.cast(self.polygon(from.polygon().index), [from.point, to.point], crossed) {
            (_, Some(_)) => None,
            (last, None) if last.id() == to.polygon() => Some(*to),
            (last, None) if self.resolve(to.polygon()).is_ok() => self
                .are_in_one_fan(&last, to.polygon().index, to.point)
                .then(|| self.location(&last, to.point)),
            (last, None) => Some(self.location(&last, to.point))
                .filter(|end| self.is_same_storey(end.position(), to.position())),
        }
    }

    /// The cost in sub-steps of a segment through the polygons that [`Self::sight`] gave for it.
    pub fn segment_cost(
        self,
        segment: [Fine; 2],
        crossed: impl IntoIterator<Item = PolygonId>,
    ) -> f64 {
        let (mut done, mut sum) = (0.0, 0.0);
        for polygon in crossed.into_iter().map(|id| self.polygon(id.index)) {
            let SegmentOverlap { exit, along_edge, .. } = polygon.clip_segment(segment);
            if exit > done {
                let saving =
                    along_edge.map_or(0.0, |k| self.saving(&polygon, k, segment, [done, exit]));
                sum += (exit - done) * self.filter.cost(polygon.area()) - saving;
                done = exit;
            }
        }
        sum * segment[0].distance(segment[1])
    }

    /// A segment along edge `k` pays for the cheaper of the two sides. Gives what that saves
    /// between two fractions of the segment.
    fn saving(
        self,
        polygon: &PolygonView,
        k: usize,
        [from, to]: [Fine; 2],
        [low, high]: [f64; 2],
    ) -> f64 {
        let fraction =
            |at| dot(at - from, to - from) as f64 / dot(to - from, to - from).max(1) as f64;
        let savings = polygon.openings(k).filter_map(|opening| {
            let beyond = self.polygon_near(polygon, opening.beyond);
            let [a, b] = opening.ends.map(|end| fraction(polygon.point(end)).clamp(low, high));
            let less = self.filter.cost(polygon.area()) - self.filter.cost(beyond.area());
            self.allows(&beyond).then(|| (a - b).abs() * less.max(0.0))
        });
        savings.sum()
    }
}
