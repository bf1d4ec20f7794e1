//! One polygon of a mesh, in exact world coordinates.

use navtile::{Fine, PolygonId, Snapshot, Tile};

use super::{dot, orient, segment_distance, sides};

/// Counter-clockwise corners, in sub-steps from the world's origin.
#[derive(Debug)]
pub struct Convex(pub Vec<Fine>);

/// A numerator and a positive denominator.
type Fraction = (i128, i128);

fn less(a: Fraction, b: Fraction) -> bool {
    a.0 * b.1 < b.0 * a.1
}

impl Convex {
    pub fn of(mesh: &Snapshot, id: PolygonId) -> Self {
        let (tile, polygon) = mesh.polygon(id).unwrap();
        let origin = tile.settings().origin(tile.coord());
        Self(tile.vertices(polygon).map(|vertex| origin + vertex.into()).collect())
    }

    pub fn all_of(tile: &Tile) -> impl Iterator<Item = Self> + '_ {
        let origin = tile.settings().origin(tile.coord());
        let corners = move |polygon| tile.vertices(polygon).map(move |v| origin + v.into());
        tile.polygons().iter().map(move |polygon| Self(corners(polygon).collect()))
    }

    /// Whether `point` is inside or on the boundary.
    pub fn contains(&self, point: Fine) -> bool {
        sides(&self.0).all(|(a, b)| orient(a, b, point) >= 0)
    }

    /// In sub-steps; zero inside.
    pub fn distance(&self, point: Fine) -> f64 {
        if self.contains(point) {
            return 0.0;
        }
        let offset = |corner: Fine| (corner - point).as_dvec2();
        let to_side = |(a, b)| segment_distance(offset(point), offset(a), offset(b));
        sides(&self.0).map(to_side).fold(f64::INFINITY, f64::min)
    }

    /// Whether the two lie on either side of a common stretch of edge, longer than a point.
    pub fn adjoins(&self, other: &Self) -> bool {
        sides(&self.0).any(|(a, b)| {
            sides(&other.0).any(|(c, d)| {
                let along = |point| dot(point - a, b - a);
                let in_line = orient(a, b, c) == 0 && orient(a, b, d) == 0;
                in_line && along(d).max(0) < along(c).min(along(b))
            })
        })
    }

    /// Whether every point from `a` to `b` is in one of `polygons`.
    pub fn cover(polygons: &[Self], a: Fine, b: Fine) -> bool {
        let parts: Vec<_> = polygons.iter().filter_map(|polygon| polygon.clip(a, b)).collect();
        let mut reached = (0, 1);
        while let Some(part) = parts.iter().find(|p| !less(reached, p[0]) && less(reached, p[1])) {
            reached = part[1];
        }
        reached.0 == reached.1
    }

    /// The fractions of the way from `a` to `b` between which the segment is inside.
    pub fn clip(&self, a: Fine, b: Fine) -> Option<[Fraction; 2]> {
        let (mut enter, mut leave) = ((0, 1), (1, 1));
        for (c, d) in sides(&self.0) {
            let (at_a, at_b) = (orient(c, d, a), orient(c, d, b));
            match (at_a < 0, at_b < 0) {
                (true, true) => return None,
                (true, false) if less(enter, (-at_a, at_b - at_a)) => enter = (-at_a, at_b - at_a),
                (false, true) if less((at_a, at_a - at_b), leave) => leave = (at_a, at_a - at_b),
                _ => {}
            }
        }
        (!less(leave, enter)).then_some([enter, leave])
    }
}
