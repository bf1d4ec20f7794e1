//! The exact test of whether a polygon holds a point.

use navtile_core::{Fine, Vertex};

use super::PolygonView;

/// Where a point lies in relation to a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Containment {
    Inside,
    OnBorder,
    Outside,
}

impl PolygonView<'_> {
    #[inline]
    pub fn containment(&self, point: Fine) -> Containment {
        let point = point - self.origin;
        let [low, high] = self.stored.bounds.map(Fine::from);
        if (point.x - low.x) | (point.z - low.z) | (high.x - point.x) | (high.z - point.z) < 0 {
            return Containment::Outside;
        }
        let mut from = Fine::from(self.edges[self.edges.len() - 1].from) - point;
        let mut least = i64::MAX;
        for edge in self.edges {
            let to = Fine::from(edge.from) - point;
            (from, least) = (to, least.min(from.x * to.z - from.z * to.x));
        }
        match least {
            1.. => Containment::Inside,
            0 => Containment::OnBorder,
            _ => Containment::Outside,
        }
    }
}

/// How far `point` is outside a box along each axis.
#[inline]
pub fn gap([low, high]: [Vertex; 2], point: Fine) -> Fine {
    (Fine::from(low) - point).upper(point - high.into()).upper(Fine::default())
}
