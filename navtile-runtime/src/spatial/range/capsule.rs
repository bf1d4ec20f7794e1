//! The points within a radius of a segment. Every range is a union of such convex pieces.

use glam::DVec2;
use navtile_core::Fine;
use navtile_core::geometry::{closest_on_segment, ring_edges};

use crate::graph::PolygonView;

/// Floor this many sub-steps beyond a radius is within it, so that floats do not decide a tangent.
const TOLERANCE: f64 = 1e-3;

/// Its measures are in sub-steps, from an origin that the caller chooses.
#[derive(Clone, Copy)]
pub struct Capsule {
    ends: [DVec2; 2],
    radius: f64,
}

impl Capsule {
    /// With equal ends it is a disc.
    pub fn new(ends: [Fine; 2], radius: f64, origin: Fine) -> Self {
        Self { ends: ends.map(|end| (end - origin).as_dvec2()), radius: radius + TOLERANCE }
    }

    /// The offset from `point` to the nearest point of its axis.
    fn offset_to_axis(&self, point: DVec2) -> DVec2 {
        match self.ends {
            [from, to] if from == to => from - point,
            ends => closest_on_segment(ends, point).1,
        }
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.offset_to_axis(point).length_squared() <= self.radius * self.radius
    }

    /// Whether the box round it meets another, which is given by its lowest and highest corner.
    pub fn may_meet(&self, [low, high]: [DVec2; 2]) -> bool {
        let [from, to] = self.ends;
        (from.min(to) - self.radius).cmple(high).all()
            && (from.max(to) + self.radius).cmpge(low).all()
    }

    /// The part of a segment that it holds, as fractions of the segment.
    pub fn clip(&self, [from, to]: [DVec2; 2]) -> Option<[f64; 2]> {
        let (run, axis) = (to - from, self.ends[1] - self.ends[0]);
        let in_disc = |centre: DVec2| {
            let (offset, length) = (centre - from, run.length());
            let (along, aside) = (run.dot(offset) / length, run.perp_dot(offset) / length);
            let half = ((self.radius - aside) * (self.radius + aside)).sqrt();
            (aside.abs() <= self.radius).then(|| [along - half, along + half].map(|it| it / length))
        };
        let in_slab = |normal: DVec2, [low, high]: [f64; 2]| {
            let (start, rate) = (normal.dot(from - self.ends[0]), normal.dot(run));
            if rate == 0.0 {
                return (low..=high).contains(&start).then_some([0.0, 1.0]);
            }
            let [a, b] = [low, high].map(|side| (side - start) / rate);
            Some([a.min(b), a.max(b)])
        };
        let common = |a: [f64; 2], b: [f64; 2]| {
            Some([a[0].max(b[0]), a[1].min(b[1])]).filter(|[low, high]| low <= high)
        };
        if axis == DVec2::ZERO {
            return common(in_disc(self.ends[0])?, [0.0, 1.0]);
        }
        let along = axis.normalize();
        let between_ends = in_slab(along, [0.0, axis.length()])
            .zip(in_slab(along.perp(), [-self.radius, self.radius]))
            .and_then(|(a, b)| common(a, b));
        let parts = [in_disc(self.ends[0]), in_disc(self.ends[1]), between_ends];
        let parts = parts.into_iter().filter_map(|part| common(part?, [0.0, 1.0]));
        parts.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// The point nearest to `from` that it shares with a polygon, whose tile's origin it must have.
    ///
    /// Both are convex, so that is its own nearest point, or else it lies on the polygon's border.
    pub fn nearest_on(&self, polygon: &PolygonView, from: DVec2) -> Option<DVec2> {
        let edges = ring_edges(polygon.edges)
            .map(|(edge, next)| [edge.from, next.from].map(|end| Fine::from(end).as_dvec2()));
        let offset = self.offset_to_axis(from);
        let own = from + offset * (1.0 - self.radius / offset.length()).max(0.0);
        if edges.clone().all(|[start, end]| (end - start).perp_dot(own - start) >= 0.0) {
            return Some(own);
        }
        let on_edges = edges.filter_map(|ends| {
            let [low, high] = self.clip(ends)?;
            Some(ends[0].lerp(ends[1], closest_on_segment(ends, from).0.clamp(low, high)))
        });
        on_edges.min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
    }
}
