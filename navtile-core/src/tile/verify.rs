//! The check that is too slow for every load. A tile that fails it is wrong, but safe to query.

use super::{Polygon, Tile, TileError};
use crate::predicates::orient;
use crate::ring::ring_edges;

impl Tile {
    /// Checks that no two polygons of one layer overlap.
    pub fn verify(&self) -> Result<(), TileError> {
        let mut order: Vec<_> = self.polygons.iter().enumerate().collect();
        order.sort_by_key(|(_, polygon)| (polygon.layer, polygon.bounds[0].x));
        for (place, &(index, a)) in order.iter().enumerate() {
            let later = order[place + 1..].iter().map(|&(_, polygon)| polygon);
            let overlaps = later
                .take_while(|b| b.layer == a.layer && b.bounds[0].x < a.bounds[1].x)
                .filter(|b| b.bounds[0].z < a.bounds[1].z && a.bounds[0].z < b.bounds[1].z)
                .any(|b| !self.parts(a, b) && !self.parts(b, a));
            if overlaps {
                return Err(TileError::Polygon { index, fault: "overlaps another in its layer" });
            }
        }
        Ok(())
    }

    /// Whether all of `b` lies beyond one of the edges of `a`.
    fn parts(&self, a: &Polygon, b: &Polygon) -> bool {
        ring_edges(self.edges(a)).any(|(start, end)| {
            self.vertices(b).all(|v| orient(start.from.into(), end.from.into(), v.into()) <= 0)
        })
    }
}
